#!/usr/bin/env python3
"""Includes point one way, and minecraft/ is fit to be linked into the module."""

import graphlib
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAY_INCLUDE = {"abi": "abi", "minecraft": "abi", "module": "minecraft", "host-stub": "minecraft"}
# The module's other folders are features.
NOT_FEATURES = {"base", "section", "world", "entry"}
# All that minecraft/ may call outside itself: no files, no printing, no threads and no exit.
PURE_CALLS = r"mc_\w+|mem\w+|bcmp|str(len|chr|c?spn|cmp|str|tod)|v?snprintf|tolower|XXH\w+"


def check_includes() -> Iterator[str]:
    # Its nodes are files and folders, and outside the module also pairs of a source and its header.
    graph: dict[Path, set[Path]] = defaultdict(set)
    for top, other in MAY_INCLUDE.items():
        for path in [found.relative_to(ROOT) for found in (ROOT / top).rglob("*.[ch]")]:
            for name in re.findall(r'#include "(.*)"', (ROOT / path).read_text("utf-8")):
                places = [path.parent / name, Path(top, name), Path(name)]
                target = next((place for place in places if (ROOT / place).exists()), path)
                folders = {path.parts[1], target.parts[1]}
                if ".." in name or target.parts[0] not in (top, other) or (
                        top == target.parts[0] == "module" and len(folders - NOT_FEATURES) > 1):
                    yield f"{path} must not include {name}"
                graph[path].add(target)
                if top != "module" and (ROOT / path).with_suffix(".c").exists():
                    graph[path.with_suffix("")].add(target.with_suffix(""))
                depth = 2 if top == "module" else -1
                graph[Path(*path.parts[:depth])].add(Path(*target.parts[:depth]))
    try:
        graphlib.TopologicalSorter({key: used - {key} for key, used in graph.items()}).prepare()
    except graphlib.CycleError as error:
        yield "includes form a circle: " + " <- ".join(map(str, error.args[1]))


def check_symbols(library: str) -> Iterator[str]:
    table = subprocess.check_output(["nm", "--format=sysv", "-A", library], text=True)
    # Other names with a leading underscore or a dot are the compiler's and the sanitizers'.
    symbols = re.findall(r"(\w+\.c)\.o:([a-zA-Z]\w*)[.\d]* *\|.*?\| *(\w) *\|.*\|(.*)",
                         re.sub(r":__(\w+)_chk\b", r":\1", table))
    if not symbols:
        yield f"{library} has no symbols"
    for source, name, kind, section in symbols:
        allocates = source.endswith("memory.c") and re.fullmatch("(m|c|re)alloc|free", name)
        if kind == "U" and not allocates and not re.fullmatch(PURE_CALLS, name):
            yield f"{source} uses {name}"
        if re.match(r"\.t?(bss|data)(?!\.rel\.ro)", section):
            yield f"{source} has the mutable global {name}"


if __name__ == "__main__":
    sys.exit("\n".join([*check_includes(), *check_symbols(sys.argv[1])]) or 0)
