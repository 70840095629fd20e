#!/usr/bin/env python3
"""reference_test.py COMPILER...: the reference has all that the compiler sees in the headers."""

import re
import sys
from html.parser import HTMLParser
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path += [str(ROOT / "release" / "reference"), str(ROOT / "tests" / "frozen")]
from generate import page  # noqa: E402
from headers import header_names, read_headers  # noqa: E402


class Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.ids: list[str] = []
        self.links: list[tuple[str, str]] = []  # the id before each, and where it leads
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.text += " " * (tag in ("p", "li", "pre", "div"))
        for name, value in attrs:
            if name == "id":
                self.ids.append(value or "")
            elif name == "href":
                self.links.append((self.ids[-1] if self.ids else "", (value or "")[1:]))

    def handle_data(self, data: str) -> None:
        self.text += data


def main(compiler: list[str]) -> list[str]:
    folder = ROOT / "abi" / "wick"
    found, headers = Page(page(folder)), read_headers(compiler, folder)
    members = [(f"{name}.{field.name}", field.declaration)
               for name, fields in headers.structs.items() for field in fields]
    calls = {name for name, code in members if "_api." in name and "(" in code}
    calls |= {"wick_open", "wick_bind", "wick_swap", "wick_close", "wick_linked_open"}
    names = {name for name, value in headers.macros.items() if value}
    names |= {*headers.structs, *headers.others, *calls}
    ids, text = set(found.ids), " ".join(found.text.split())
    index = {target for place, target in found.links if place == "calls"}
    comments = [" ".join(line.replace("`", "").split()) for name in header_names(folder)
                for line in re.findall(r"// (?:- |\d\. )?(.*)", (folder / name).read_text("utf-8"))]
    return [
        *(f"{name} is not described" for name in names - ids),
        *(f"{name} is not in the index" for name in calls - index),
        *(f"{name} is in the index, but is no call" for name in index if "wick_" not in name),
        *(f"{name} is an id twice" for name in ids if found.ids.count(name) > 1),
        *(f"the link to {target} leads nowhere" for _, target in found.links if target not in ids),
        *(f"a comment is lost: {comment}" for comment in comments if comment not in text),
    ]


if __name__ == "__main__":
    sys.exit("\n".join(main(sys.argv[1:])) or 0)
