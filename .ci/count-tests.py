"""Sums up meson's testlog.json by cmocka test, where meson itself counts whole programs."""

import json
import os
import re
import sys
from collections.abc import Iterator

MARKER = re.compile(r"\[ *(RUN|OK|FAILED|SKIPPED) *\] (.*)")
OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped", "SKIPPED": "skipped"}

# A name, an outcome and the lines that were printed.
Test = tuple[str, str, list[str]]


def cmocka_tests(output: str) -> Iterator[Test]:
    """A test that never ends has failed."""
    name = ""
    printed: list[str] = []
    for line in output.splitlines():
        marker = MARKER.search(line)
        if not marker:
            printed.append(line)
        elif marker[1] == "RUN":
            name, printed = marker[2], []
        elif name:
            yield name, OUTCOMES.get(marker[1], "failed"), printed + [line[: marker.start()]]
            name = ""
    if name:
        yield name, "failed", printed


def tests_of(program: dict[str, str]) -> list[Test]:
    output = program.get("stdout") or ""
    prefix = program["name"] + ": "
    tests = [(prefix + name, outcome, lines) for name, outcome, lines in cmocka_tests(output)]
    outcome = OUTCOMES.get(program["result"], "failed")
    # A program can fail after its last test has passed, as it does on a leak.
    if not tests or (outcome == "failed" and all(test[1] != "failed" for test in tests)):
        tests.append((program["name"], outcome, output.splitlines()))
    return tests


def main(path: str) -> int:
    tests = []
    if os.path.exists(path):
        with open(path, encoding="utf-8") as log:
            tests = [test for line in log for test in tests_of(json.loads(line))]
    counts = {"passed": 0, "failed": 0, "skipped": 0}
    for name, outcome, printed in tests:
        counts[outcome] += 1
        if outcome == "failed":
            print(f"failed: {name}")
        elif outcome == "skipped":
            print(f"skipped: {name} ({' '.join(printed).strip() or 'no reason given'})")
    if not tests:
        print("no test ran")
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 1 if counts["failed"] or not tests else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
