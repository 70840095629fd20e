"""grow.py HEADERS OUTPUT DEPFILE: writes the headers of a next minor, in which all has grown.

They come as one file with the usual include guards, so forcing it on a source shuts the real out.
"""

import re
import sys
from pathlib import Path

from headers import fixed_structs, header_names


def grown(text: str, fixed: set[str]) -> str:
    def add_field(end: re.Match[str]) -> str:
        if end[1] in fixed:
            return end[0]
        field = "wick_status (*later)(void)" if end[1].endswith("_api") else "uint32_t later[2]"
        return f"    {field};\n{end[0]}"

    text = re.sub(r"^\} (wick_\w+);", add_field, text, flags=re.MULTILINE)
    return re.sub(r"(#define WICK_ABI_MINOR) (\d+)", lambda m: f"{m[1]} {int(m[2]) + 1}", text)


def joined(folder: Path) -> str:
    seen = set()

    def take(name: str) -> str:
        if name in seen:
            return ""
        seen.add(name)
        return re.sub(r'#include "(.*)"', lambda m: take(m[1]), (folder / name).read_text("utf-8"))

    return "".join(take(name) for name in header_names(folder))


def main(folder: Path, output: Path, depfile: Path) -> None:
    output.write_text(grown(joined(folder), fixed_structs(folder)), "utf-8")
    inputs = (str(folder / name).replace(" ", "\\ ") for name in header_names(folder))
    depfile.write_text(f"{output}: {' '.join(inputs)}\n", "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
