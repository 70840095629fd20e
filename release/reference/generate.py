"""generate.py HEADERS OUTPUT: writes the reference of the ABI as one page that needs no other."""

import re
import sys
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template

from outline import Entry, Header, Kind, read_header

# These come first, and the features' headers follow by name.
FOUNDATIONS = ["base", "core", "loader", "linked_loader", "registry", "supplier", "event", "world"]
LIST_ITEM = re.compile(r"(-|\d+\.) ")


def is_table(entry: Entry) -> bool:
    return entry.kind is Kind.STRUCT and entry.name.endswith("_api")


def calls_of(header: Header) -> Iterator[tuple[str, str, str]]:
    """Yields the name, the anchor and the place of each call that a host can make."""
    for entry in header.entries:
        if entry.kind is Kind.CALL:
            yield entry.name, entry.name, header.name
        for member in entry.members if is_table(entry) else []:
            if member.kind is Kind.CALL:
                yield member.name, f"{entry.name}.{member.name}", entry.name


class Renderer:
    """Renders one header, with links to all that any header declares."""

    def __init__(self, header: Header, headers: list[Header]) -> None:
        self.header = header
        self.anchors: dict[str, str] = {}
        # A name that several tables have means this header's. A plain word is left alone.
        for each in [*headers, header]:
            self.anchors |= {name: anchor for name, anchor, _ in calls_of(each) if "_" in name}
            self.anchors |= {entry.name: entry.name for entry in each.entries if entry.name}
            self.anchors[each.name] = each.name

    def linked(self, text: str, own_name: str = "") -> str:
        def link(word: re.Match[str]) -> str:
            if word[0] == own_name:
                return f"<b>{word[0]}</b>"
            anchor = self.anchors.get(word[0])
            return f'<a href="#{anchor}">{word[0]}</a>' if anchor else word[0]

        return re.sub(r"\w+(?:\.h\b)?", link, escape(text, quote=False))

    def sentences(self, text: str) -> str:
        text = re.sub(r"`(.+?)`", r"<code>\1</code>", self.linked(text))
        return re.sub(r"\b(Threads?|Lifetime|Default):", r"<em>\1:</em>", text)

    def prose(self, comment: list[str]) -> str:
        html = ""
        for paragraph in filter(None, "\n".join(comment).split("\n\n")):
            pieces = re.split(r"\n(?=- |\d+\. )", paragraph)
            if paragraph.startswith("  "):
                html += f"<pre>{self.linked(paragraph)}</pre>"
            elif not LIST_ITEM.match(pieces[0]):
                html += f"<p>{self.sentences(pieces[0])}</p>"
            items = [piece.split(" ", 1) for piece in pieces if LIST_ITEM.match(piece)]
            if items:
                tag = "ul" if items[0][0] == "-" else "ol"
                listed = "".join(f"<li>{self.sentences(text)}</li>" for _, text in items)
                html += f"<{tag}>{listed}</{tag}>"
        return html

    def row(self, entry: Entry, anchor: str) -> str:
        if entry.kind is Kind.CONSTANT:
            code = f"<b>{entry.name}</b> {self.linked(entry.code)}"
        else:
            code = self.linked(entry.code, entry.name)
        return (
            f'<div class="row" id="{anchor}"><code>{code}</code>'
            f"<div>{self.prose(entry.comment)}</div></div>"
        )

    def entries(self, entries: list[Entry], scope: str = "") -> Iterator[str]:
        for in_rows, run in groupby(entries, lambda e: e.kind in (Kind.CONSTANT, Kind.FIELD)):
            if in_rows:
                yield f'<div class="rows">{"".join(self.row(e, scope + e.name) for e in run)}</div>'
            else:
                yield from (self.block(entry, scope) for entry in run)

    def block(self, entry: Entry, scope: str) -> str:
        text = self.prose(entry.comment)
        if entry.kind is Kind.NOTE:
            return text
        anchor, level = scope + entry.name, "h4" if scope else "h3"
        title = f'<{level}><a href="#{anchor}">{entry.name}</a></{level}>'
        if entry.kind is Kind.STRUCT:
            members = "\n".join(self.entries(entry.members, entry.name + "."))
            body = f'{text}<div class="members">{members}</div>'
        else:
            body = f'<pre class="signature">{self.linked(entry.code, entry.name)}</pre>{text}'
        return f'<article id="{anchor}">{title}{body}</article>'

    def section(self) -> str:
        name, body = self.header.name, "\n".join(self.entries(self.header.entries))
        return f'<section id="{name}"><h2>wick/{name}</h2>\n{body}</section>'


def page(folder: Path) -> str:
    rest = sorted({path.stem for path in folder.glob("*.h")} - {*FOUNDATIONS, "library"})
    headers = [read_header(folder / f"{name}.h") for name in FOUNDATIONS + rest]
    constants = {entry.name: entry.code for entry in headers[0].entries}
    calls = sorted(call for header in headers for call in calls_of(header))
    return Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
        version=".".join(constants[f"WICK_ABI_{part}"].rstrip("U") for part in ("MAJOR", "MINOR")),
        contents="\n".join(f'<a href="#{each.name}">{each.name}</a>' for each in headers),
        index="\n".join(
            f'<li><a href="#{anchor}">{name}</a> <small>{place.removeprefix("wick_")}</small></li>'
            for name, anchor, place in calls
        ),
        sections="\n".join(Renderer(header, headers).section() for header in headers),
    )


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(page(Path(sys.argv[1])), "utf-8")
