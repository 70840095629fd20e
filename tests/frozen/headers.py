"""Reads the declarations of a folder of Wick's headers, as the C preprocessor gives them."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# These are compiled into the host, and no module sees what they declare.
HOST_ONLY = {"loader.h", "library.h"}
TOKEN = re.compile(r'"[^"]*"|\w+|\S')


@dataclass(frozen=True)
class Field:
    name: str
    declaration: str


@dataclass
class Headers:
    code: str  # preprocessed, with no macro and nothing from the system's headers
    macros: dict[str, str]
    structs: dict[str, list[Field]]
    others: dict[str, str]  # typedefs and inline functions


def header_names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("*.h") if path.name not in HOST_ONLY)


def fixed_structs(folder: Path) -> set[str]:
    """The structs whose comment says that they never grow."""
    text = "".join((folder / name).read_text("utf-8") for name in header_names(folder))
    found = re.findall(r"((?:^//.*\n)+)typedef struct (\w+) \{", text, re.MULTILINE)
    return {name for comment, name in found if re.search(r"never[\s/]+grows", comment)}


def compile_text(compiler: list[str], options: list[str], text: str) -> tuple[bool, str]:
    """Returns whether it worked, and the output or the complaints."""
    command = [*compiler, "-std=c11", *options, "-x", "c", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return (True, done.stdout) if done.returncode == 0 else (False, done.stderr)


def includes(folder: Path) -> str:
    return "".join(f'#include "{folder.resolve() / name}"\n' for name in header_names(folder))


def respaced(text: str) -> str:
    return " ".join(TOKEN.findall(text))


def own_lines(preprocessed: str, folder: Path) -> Iterator[str]:
    own = False
    for line in preprocessed.splitlines():
        marker = re.match(r'# \d+ "(.*)"', line)
        if marker:
            own = Path(marker[1]).parent == folder.resolve()
        elif own:
            yield line


def declarations(code: str) -> Iterator[str]:
    """Cuts at each semicolon outside braces, and after the body of each function."""
    depth, tokens = 0, []
    for token in TOKEN.findall(code):
        tokens.append(token)
        depth += (token == "{") - (token == "}")
        if depth == 0 and (token == ";" or (token == "}" and tokens[0] == "static")):
            yield " ".join(tokens)
            tokens = []


def declared_name(declaration: str) -> str:
    pointer_to_function = re.match(r"[\w *]+ \( \* (\w+) \)", declaration)
    name = pointer_to_function or re.search(r"(\w+)(?: [(\[;]|$)", declaration)
    if not name:
        raise ValueError(f"cannot find the name in `{declaration}`")
    return name[1]


def fields(body: str) -> Iterator[Field]:
    for member in body.split(" ;")[:-1]:
        first, *rest = [member.strip()] if "(" in member else member.strip().split(" , ")
        name = declared_name(first)
        yield Field(name, first)
        base = re.split(rf" (?:\*|{name}\b)", first)[0]
        for declarator in rest:
            yield Field(declared_name(declarator), f"{base} {declarator}")


def read_headers(compiler: list[str], folder: Path) -> Headers:
    worked, output = compile_text(compiler, ["-E", "-dD"], includes(folder))
    if not worked:
        raise ValueError(f"{folder} cannot be preprocessed:\n{output}")
    headers = Headers("", {}, {}, {})
    for line in own_lines(output, folder):
        directive = re.match(r"#(define|undef) (\w+)(.*)", line)
        if directive and directive[1] == "define":
            headers.macros[directive[2]] = respaced(directive[3])
        elif directive:
            headers.macros.pop(directive[2], None)
        elif not line.startswith("#"):
            headers.code += line + "\n"
    for declaration in declarations(headers.code):
        struct = re.fullmatch(r"typedef struct (\w+) \{(.*)\} \1 ;", declaration)
        if struct:
            headers.structs[struct[1]] = list(fields(struct[2]))
        else:
            headers.others[declared_name(declaration)] = declaration
    return headers
