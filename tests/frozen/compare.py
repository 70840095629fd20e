"""compare.py RELEASED TODAY COMPILER...: fails unless a folder of headers has only grown."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from headers import Headers, compile_text, fixed_structs, includes, read_headers

MINOR = "WICK_ABI_MINOR"


def changed_texts(old: dict[str, str], new: dict[str, str]) -> Iterator[str]:
    for name, text in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif new[name] != text and name != MINOR:
            yield f"{name} was `{text}` and is `{new[name]}`"


def changed_fields(old: Headers, new: Headers, fixed: set[str]) -> Iterator[str]:
    for name, before in old.structs.items():
        now = new.structs.get(name)
        if now is None:
            yield f"{name} is gone"
            continue
        for was, field in zip(before, now):
            if was != field:
                yield f"{name} has `{field.declaration}` in place of `{was.declaration}`"
                break
        if len(now) < len(before):
            yield f"{name} has lost fields"
        elif len(now) > len(before) and name in fixed:
            yield f"{name} must never grow"


def layout_assertions(old: Headers, new: Headers) -> Iterator[tuple[str, str]]:
    """Yields each condition with what it means if it is false."""
    for name, now in new.structs.items():
        before = old.structs.get(name, [])
        end = "0"
        for index, field in enumerate(now):
            offset, subject = f"offsetof({name}, {field.name})", f"{name}.{field.name}"
            if index < len(before):
                yield f"{offset} == offsetof(old_{name}, {field.name})", f"{subject} has moved"
            elif before:
                yield f"{offset} == {end}", f"{subject} follows a hole"
            end = f"{offset} + sizeof((({name} *)0)->{field.name})"
        yield f"sizeof({name}) == {end}", f"{name} ends in padding"


def changed_layout(compiler: list[str], old: Headers, new: Headers, today: Path) -> list[str]:
    """Has the compiler lay out both versions, the released one under other names."""
    text = "#include <stddef.h>\n#include <stdint.h>\n"
    text += re.sub(r"\bwick_", "old_wick_", old.code) + includes(today)
    for condition, meaning in layout_assertions(old, new):
        text += f'_Static_assert({condition}, "{meaning}");\n'
    worked, output = compile_text(compiler, ["-fsyntax-only"], text)
    return [] if worked else [line for line in output.splitlines() if "error" in line] or [output]


def wrong_minor(old: Headers, new: Headers) -> Iterator[str]:
    was, now = (int(each.macros[MINOR].rstrip("U")) for each in (old, new))
    grown = (old.macros, old.structs, old.others) != (new.macros, new.structs, new.others)
    if grown and now <= was:
        yield f"the headers differ from the release's, so {MINOR} must be above {was}"


def breaks(compiler: list[str], released: Path, today: Path) -> list[str]:
    old, new = read_headers(compiler, released), read_headers(compiler, today)
    files = (path.name for path in released.iterdir())
    found = [
        *(f"{name} is gone" for name in files if not (today / name).exists()),
        *changed_texts(old.macros, new.macros),
        *changed_texts(old.others, new.others),
        *changed_fields(old, new, fixed_structs(released)),
    ]
    return found or changed_layout(compiler, old, new, today) or list(wrong_minor(old, new))


def main(released: str, today: str, *compiler: str) -> int:
    found = breaks(list(compiler), Path(released), Path(today))
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
