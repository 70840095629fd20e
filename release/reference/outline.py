"""Reads a public header as its declarations, each with its comments.

It relies on the layout that clang-format gives the headers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path


class Kind(Enum):
    NOTE = "note"  # a comment that stands alone
    CONSTANT = "constant"
    TYPE = "type"
    STRUCT = "struct"
    FIELD = "field"
    CALL = "call"  # a function, or a member that points to one


@dataclass
class Entry:
    kind: Kind
    name: str = ""
    code: str = ""
    comment: list[str] = field(default_factory=list)
    members: list["Entry"] = field(default_factory=list)


@dataclass
class Header:
    name: str
    entries: list[Entry]


SCAFFOLDING = re.compile(r'#(?!define \w+(\(.*?\))? +\S)|extern "C"|\}$')
# Parts of loader.h that hosts do not use.
PRIVATE = re.compile(r"wick_loader_\w+|wick_binding")


def split_comment(line: str) -> tuple[str, list[str]]:
    code, slashes, comment = line.partition("//")
    return code.rstrip(), [comment.removeprefix(" ")] if slashes else []


def read_statement(first: str, lines: Iterator[str]) -> tuple[str, list[str]]:
    """Gives its code and the comments beside it. A function's body is skipped."""
    code, comment = split_comment(first)
    while code.endswith("\\") or not (code.startswith("#") or code.endswith((";", "{"))):
        more_code, more_comment = split_comment(next(lines))
        code, comment = code.removesuffix("\\") + more_code, comment + more_comment
    if code.startswith("static"):
        while next(lines) != "}":
            pass
        code = code.removeprefix("static inline ").removesuffix(" {") + ";"
    return " ".join(code.split()).replace("( ", "("), comment


def classify(code: str, in_struct: bool) -> Entry:
    if match := re.fullmatch(r"#define (\w+)\s*(.*)", code):
        return Entry(Kind.CONSTANT, match[1], match[2])
    if match := re.fullmatch(r"typedef struct (\w+) \{", code):
        return Entry(Kind.STRUCT, match[1])
    pointer = re.match(r"[^(]*\(\*(\w+)\)\(", code)
    match = pointer or re.search(r"(\w+)(?:\(|(?:\[.*\])?;)", code)
    if not match:
        raise ValueError(f"cannot find the name in `{code}`")
    if code.startswith("typedef"):
        return Entry(Kind.TYPE, match[1], code)
    return Entry(Kind.FIELD if in_struct and not pointer else Kind.CALL, match[1], code)


def read_entries(lines: Iterator[str], in_struct: bool) -> Iterator[Entry]:
    comment: list[str] = []
    for line in map(str.strip, lines):
        if line.startswith("//"):
            comment += split_comment(line)[1]
        elif in_struct and line.startswith("}"):
            break
        elif not line or SCAFFOLDING.match(line):
            if comment:
                yield Entry(Kind.NOTE, comment=comment)
            comment = []
        else:
            code, beside = read_statement(line, lines)
            entry = classify(code, in_struct)
            entry.comment, comment = comment + [""] * bool(comment and beside) + beside, []
            if entry.kind is Kind.STRUCT:
                entry.members = list(read_entries(lines, True))
            if not PRIVATE.fullmatch(entry.name):
                yield entry
    if comment:
        yield Entry(Kind.NOTE, comment=comment)


def read_header(path: Path) -> Header:
    text = path.read_text("utf-8")
    # A comment above several constants is about them all, so it is set apart from the first.
    text = re.sub(r"^(//.*\n)(?=(#define .*\n){2})", r"\1\n", text, flags=re.MULTILINE)
    entries = list(read_entries(iter(text.splitlines()), False))
    return Header(path.name, entries)
