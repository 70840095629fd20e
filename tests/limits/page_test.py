#!/usr/bin/env python3
"""docs/limits.md has every limit in the code, with its value and its status or message."""

import os
import re
import sys
from pathlib import Path

ROOT = Path(os.environ["WICK_TESTS"], "..").resolve()
UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
# These size the program's own tables, or follow from a format. No input can pass them.
NOT_LIMITS = {"MAX_OPTIONS", "MAX_LENGTH_BYTES", "MC_INDICES_MAX_BITS", "REGION_MAX_SECTORS"}
# It has a test of its own, handles_test.c.
STATUSES = {"WICK_MAX_HANDLES": {"WICK_LIMIT"}}


def sources(*folders: str) -> str:
    paths = [path for folder in folders for path in sorted((ROOT / folder).rglob("*.[ch]"))]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def definitions(code: str) -> list[tuple[str, str]]:
    """The names and expressions of macros and enumerators."""
    macros = re.findall(r"^#define (\w+) +(.+?)(?: *//.*)?$", code, re.M)
    enums = " ".join(re.findall(r"\benum \{.*?\}", code, re.S))
    return macros + re.findall(r"(\w+) = ([^,}]+)", enums)


def evaluate(expression: str, known: dict[str, str]) -> int:
    plain = re.sub(r"\(\w+_t\)|(?<=[0-9A-F])U(LL)?\b", "", expression)
    plain = plain.replace("UINT16_MAX", "65535")
    plain = re.sub(r"\b[A-Z]\w+", lambda name: str(evaluate(known[name[0]], known)), plain)
    return int(eval(plain.replace("/", "//"), {"__builtins__": {}}))


def stated(cell: str, name: str) -> int | None:
    number = re.fullmatch(r"±?([\d,]+)(?:\^(\d+))? ?([KMG]iB|)", cell)
    if not number:
        return None
    value: int = int(number[1].replace(",", "")) ** int(number[2] or 1) * UNITS[number[3]]
    return value >> 20 if name.endswith("_MIB") else value


class Code:
    def __init__(self) -> None:
        self.host = sources("host-stub", "minecraft")
        abi = sources("abi")
        self.defined = definitions(abi + self.host + sources("module"))
        self.known = dict(self.defined)
        self.required = {name for name, _ in definitions(abi + self.host) if "MAX_" in name}
        self.statuses = dict(STATUSES)
        test = (ROOT / "tests/limits/module_test.c").read_text(encoding="utf-8")
        for name, status in re.findall(r"REFUSED\w*\((WICK_MAX_\w+), (\w+)", test):
            self.statuses.setdefault(name, set()).add(status)

    def check_row(self, name: str, value: str, refusal: str) -> list[str]:
        values = {evaluate(text, self.known) for other, text in self.defined if other == name}
        found = []
        if values != {stated(value, name)}:
            found.append(f"{name} is {sorted(values)}, not {value}")
        if name.startswith("WICK_MAX_") and self.statuses.get(name) != {refusal.strip("`")}:
            found.append(f"no test shows that {name} gives {refusal} and nothing else")
        return found

    def check(self, page: str) -> list[str]:
        rows = re.findall(r"^\|.*?\| (.*?) \|.*\| (.*?) \| `(\w+)` \|$", page, re.M)
        found = []
        for value, refusal, name in rows:
            found += self.check_row(name, value, refusal)
        missing = self.required - NOT_LIMITS - {name for _, _, name in rows}
        found += [f"the page lacks {name}" for name in sorted(missing)]
        for words in re.findall(r'^\|.*"(.*?)"', page, re.M):
            if words not in self.host:
                found.append(f'wick-host never says "{words}"')
        return found


def main() -> int:
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    code = Code()
    found = code.check(page)
    for right, wrong in [
        ("| 16,383 |", "| 16,384 |"),
        ("`WICK_INVALID` |", "`WICK_LIMIT` |"),
        ("`MC_NBT_MAX_DEPTH`", ""),
        ("nests more than", "nests deeper than"),
    ]:
        if len(code.check(page.replace(right, wrong))) <= len(code.check(page)):
            found.append(f"this test misses '{wrong}' in place of '{right}'")
    print("\n".join(found))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
