#!/usr/bin/env python3
"""blocks_test.py BUILD COMPILER...: checks every block of code in the README and the docs.

The tag of a block's fence chooses its check, and a block without a known tag fails.
docs/architecture.md lists the tags. The blocks of a page run in order, in one folder.
"""

import functools
import json
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True
from sandbox import ROOT, Failure, Sandbox  # noqa: E402

FENCE = re.compile(r"^ *(```+|~~~+)(.*?)\n(.*?)(?:^ *\1 *$|\Z)", re.M | re.S)
# Times, and the engine's account of its processor and its memory.
VARYING = re.compile(r"(?<=Took )[\d.,]+ \w+|^Wick \S+ \(.*", re.M)
SUFFIXES = {"c": "*.[ch]", "cpp": "*.cpp", "meson": "meson.build", "ini": "*.wrap",
            "cmake": "CMakeLists.txt", "java": "*.java"}


class Block(NamedTuple):
    line: int
    tag: str
    detail: str  # the rest of the fence's line
    text: str


def blocks_of_page(page: str) -> Iterator[Block]:
    for fence in FENCE.finditer(page):
        tag, _, detail = fence[2].strip().partition(" ")
        yield Block(page.count("\n", 0, fence.start()) + 1, tag, detail, fence[3])
    prose = FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), page)
    for indented in re.finditer(r"\n\n(    |\t)", prose):
        yield Block(prose.count("\n", 0, indented.end()) + 1, "", "", "")


def blocks_of_manual(page: str) -> Iterator[Block]:
    for display in re.finditer(r"^\.Bd .*?\n(.*?)^\.Ed", page, re.M | re.S):
        tag = "sh" if display[1].startswith("wick-host") else "scenario"
        yield Block(page.count("\n", 0, display.start()) + 1, tag, "", display[1])


def squeezed(code: str) -> str:
    return f" {' '.join(code.split())} "


@functools.cache
def sources(pattern: str) -> list[str]:
    folders = [path for path in ROOT.glob("[!.]*") if not path.name.startswith(("build", "dist"))]
    paths = [path for folder in folders for path in folder.rglob(pattern)]
    return [squeezed(path.read_text("utf-8")) for path in paths if "node_modules" not in path.parts]


def check_excerpt(block: Block, _: Sandbox) -> None:
    """All its paragraphs are in one file of the build, in order."""
    paragraphs = [re.escape(squeezed(text).strip()) for text in block.text.split("\n\n")]
    pattern = re.compile(".* ".join(paragraphs) + " ")
    if not any(pattern.search(source) for source in sources(SUFFIXES[block.tag])):
        raise Failure(f"it is not an excerpt of any {SUFFIXES[block.tag]}")


def help_for(words: list[str], box: Sandbox) -> tuple[str, list[str]]:
    """The real command's help, and those of the words that it must mention."""
    options = [word.split("=")[0] for word in words if word.startswith("--")]
    programs = (word.split("/")[-1] for word in words)
    bench = next((i for i, name in enumerate(programs) if name in ("bench", "wick-bench")), None)
    if bench is not None:
        cases = " ".join(words[bench + 1 :]).partition("--")[0].split()
        listed = re.findall(r"^  (\S+)", box.run('"$WICK_BENCH" --help'), re.M)
        return " ".join(listed), cases + options
    if words[:2] in (["./dev", "host"], ["./dev", "demo"]):
        return help_for(["wick-host", *words[1 + (words[1] == "host") :]], box)
    if words[0] == "./dev":
        return box.run(f"{shlex.quote(str(ROOT / 'dev'))} --help"), [words[1], *options]
    if words[0] == "wick-host":
        return box.run(f"wick-host {words[1]} --help"), options
    if words[0] == "meson":
        listed = json.loads((box.build / "meson-info/intro-buildoptions.json").read_text("utf-8"))
        settings = " ".join(f"-D{option['name']}" for option in listed)
        wanted = [word.split("=")[0] for word in words if word.startswith("-D")]
        return box.run(f"meson {words[1]} --help") + settings, options + wanted
    if words[0] == "sudo":
        return help_for(words[1:], box)
    if words[0] in ("kill", "perf"):
        return "", []
    raise Failure(f"this test knows nothing of {words[0]}")


def check_shell(block: Block, box: Sandbox) -> None:
    if block.detail != "options":
        box.run(block.text)
        return
    for command in re.split(r"\n|&&", block.text.strip()):
        known, wanted = help_for(shlex.split(command, comments=True), box)
        for word in set(wanted) - set(re.findall(r"[\w-]+", known)):
            raise Failure(f"'{word}' is unknown in: {command}")


def check_console(block: Block, box: Sandbox) -> None:
    """Each command prints the lines below it."""
    before, *exchanges = re.split(r"^\$ ", block.text, flags=re.M)
    if before or not exchanges:
        raise Failure("it does not open with '$ '")
    for exchange in exchanges:
        command, _, expected = exchange.partition("\n")
        result = box.attempt(command)
        if result.returncode not in ((0, 1, 2) if expected else (0,)):
            raise Failure(f"status {result.returncode} from {command}:\n{result.stdout}")
        if VARYING.sub("", result.stdout) != VARYING.sub("", expected):
            raise Failure(f"{command} prints:\n{result.stdout}")


def check_states(block: Block, box: Sandbox) -> None:
    """All lines spell one state."""
    states = block.text.split()
    expects = "".join(f"expect state 0 0 0 {state}\n" for state in states)
    box.run("wick-host run " + box.write("states", f"world 0 16\nset 0 0 0 {states[0]}\n{expects}"))


def file_check(command: str) -> Callable[[Block, Sandbox], None]:
    """Saves the block, under the name on its fence if it has one, and gives it to the command."""

    def check(block: Block, box: Sandbox) -> None:
        box.run(f"{command} {box.write(block.detail or 'sample', block.text)}")

    return check


CHECKS: dict[str, Callable[[Block, Sandbox], None]] = {
    **dict.fromkeys(SUFFIXES, check_excerpt),
    "sh": check_shell,
    "console": check_console,
    "scenario": file_check("wick-host run"),
    "scene": file_check("wick-host plane"),
    "tsv": file_check("wick-host render world --scale 1 --out table.png --blocks"),
    "states": check_states,
    "diagram": lambda block, box: None,
}

# Each must fail, or the checks prove nothing.
WRONG_PAGES = [
    "```\nwick-host --help\n```",
    "Text\n\n    wick-host --help\n",
    "~~~c\nwick_close(&wick, 0);\n~~~",
    "```sh\nwick-host verify absent\ntrue\n```",
    "```sh options\n./dev bench chunks\n```",
    "```sh options\n./dev host serve --prot 1\n```",
    "```sh options\nmeson setup build -Dhots=disabled\n```",
    "```console\n$ wick-host --version\nwick-host 0.1\n```",
    "```scenario\nworld 0 16\nexpect state 0 0 0 stone\n```",
    "```scene\nmap\naa\nend\nlamp 0 0\n```",
    "```tsv\nstate\temission\topacity\na:b\t16\t0\n```",
    "```states\nfurnace\nfurnace[lit=true]\n```",
]


def failures_of(blocks: Iterator[Block], box: Sandbox) -> Iterator[str]:
    box.renew()
    for block in blocks:
        try:
            if block.tag not in CHECKS:
                raise Failure(f"a block needs a fence with one of the tags {', '.join(CHECKS)}")
            CHECKS[block.tag](block, box)
        except Failure as failure:
            yield f"{block.line}: {failure}"


def main(build: str, *compiler: str) -> int:
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        box = Sandbox(Path(scratch), Path(build), list(compiler))
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/*.1")]
        for path in sorted(pages):
            find = blocks_of_page if path.suffix == ".md" else blocks_of_manual
            failures = failures_of(find(path.read_text(encoding="utf-8")), box)
            found += [f"{path.relative_to(ROOT)}:{failure}" for failure in failures]
        for page in WRONG_PAGES:
            if not list(failures_of(blocks_of_page(page), box)):
                found.append(f"this test misses the mistake in:\n{page}")
    print("\n".join(found))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
