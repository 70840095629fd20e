"""generate.py ABI OUT: writes the package dev.wick.raw under OUT, from the headers in ABI/wick.

Clang gives every size, offset and constant. Files that would not change are left alone, so that
Maven compiles nothing again.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import (  # type: ignore
    Cursor, CursorKind, Diagnostic, Index, TranslationUnit, Type, TypeKind)

# These hold inline C and no part of the ABI. linked_loader.h is their compiled form.
INLINE_HEADERS = {"loader.h", "library.h"}
INTEGERS = {1: "byte", 2: "short", 4: "int", 8: "long"}
RESERVED_WORDS = {"new", "default", "final", "class", "package", "native", "function", "struct"}
PREAMBLE = """\
// Generated from Wick's headers by generate_raw.py.
package dev.wick.raw;

import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;

"""


def camel(name: str) -> str:
    word = re.sub(r"_(.)", lambda match: match[1].upper(), name)
    return word + "_" if word in RESERVED_WORDS else word


def pascal(name: str) -> str:
    return "".join(part.capitalize() for part in name.split("_"))


def javadoc(cursor: Cursor) -> str:
    lines = [line.strip().lstrip("/").strip() for line in (cursor.raw_comment or "").splitlines()]
    return "".join(f"/// {line}\n" for line in lines)


def java_type(c_type: Type) -> str:
    plain = c_type.get_canonical()
    if plain.kind == TypeKind.VOID:
        return "void"
    if plain.kind in (TypeKind.POINTER, TypeKind.CONSTANTARRAY, TypeKind.RECORD):
        return "MemorySegment"
    if plain.kind in (TypeKind.FLOAT, TypeKind.DOUBLE):
        return str(plain.spelling).removeprefix("const ")
    return INTEGERS[plain.get_size()]


def layout(c_type: Type) -> str:
    plain = c_type.get_canonical()
    if plain.kind == TypeKind.POINTER:
        return "ADDRESS"
    if plain.kind == TypeKind.CONSTANTARRAY:
        return f"MemoryLayout.sequenceLayout({plain.element_count}, {layout(plain.element_type)})"
    if plain.kind == TypeKind.RECORD:
        return pascal(plain.get_declaration().spelling) + ".LAYOUT"
    return "JAVA_" + java_type(plain).upper()


def is_function_pointer(c_type: Type) -> bool:
    return bool(c_type.get_canonical().get_pointee().kind == TypeKind.FUNCTIONPROTO)


@dataclass
class Signature:
    result: str
    parameters: list[str]
    arguments: list[str]
    descriptor: str

    @staticmethod
    def of(cursor: Cursor, function: Type) -> "Signature":
        types = list(function.argument_types())
        names = [camel(child.spelling) for child in cursor.get_children()
                 if child.kind == CursorKind.PARM_DECL]
        if any(c_type.get_canonical().kind == TypeKind.RECORD for c_type in types):
            raise SystemExit(f"{cursor.spelling} takes a struct by value")
        result = java_type(function.get_result())
        layouts = [layout(c_type) for c_type in types]
        if result != "void":
            layouts.insert(0, layout(function.get_result()))
        factory = "ofVoid" if result == "void" else "of"
        parameters = [f"{java_type(c_type)} {name}"
                      for c_type, name in zip(types, names, strict=True)]
        return Signature(result, parameters, names,
                         f"FunctionDescriptor.{factory}({', '.join(layouts)})")

    def downcall(self, name: str, first: str, address: str, holder: str) -> str:
        """A static method that takes `first` and the parameters, and calls `address`."""
        result = "" if self.result == "void" else f"return ({self.result}) "
        return f"""\
public static {self.result} {name}({", ".join([first, *self.parameters])}) {{
    try {{
        {result}{holder}.HANDLE.invokeExact({", ".join([address, *self.arguments])});
    }} catch (Throwable thrown) {{
        throw Linkage.unchecked(thrown);
    }}
}}
"""

    def holder(self, name: str, access: str) -> str:
        """A class of its own links the call on first use, and lets the JIT inline it."""
        return f"""\
{access}static final class {name} {{
    private static final MethodHandle HANDLE = Linkage.downcall({self.descriptor});
    private {name}() {{}}
}}
"""


def indent(members: list[str]) -> str:
    return re.sub(r"(?m)^(?=.)", "    ", "\n".join(members))


def function_interface(name: str, cursor: Cursor, pointer: Type) -> str:
    signature = Signature.of(cursor, pointer.get_canonical().get_pointee())
    members = [
        f"{signature.result} apply({', '.join(signature.parameters)}) throws Exception;\n",
        f"""\
/// Makes a C function that lasts as long as `arena`. What `function` throws goes to `onFailure`,
/// and C gets `WICK_HOST_FAILED`, NULL or 0.
static MemorySegment stub({name} function, Consumer<Throwable> onFailure, Arena arena) {{
    return Linkage.upcall({name}.class, function, {signature.descriptor}, onFailure, arena);
}}
""",
        signature.downcall("invoke", "MemorySegment function", "function", "Downcall"),
        signature.holder("Downcall", ""),
    ]
    return (f"{javadoc(cursor)}@FunctionalInterface\n"
            f"public interface {name} {{\n{indent(members)}}}\n")


def field_members(field: Cursor, is_table: bool) -> Iterator[str]:
    name, kind, value = camel(field.spelling), java_type(field.type), layout(field.type)
    offset = field.spelling.upper() + "_OFFSET"
    yield f"public static final long {offset} = {field.get_field_offsetof() // 8};\n"
    if is_table and is_function_pointer(field.type):
        signature = Signature.of(field, field.type.get_canonical().get_pointee())
        holder = pascal(field.spelling) + "Call"
        yield javadoc(field) + signature.downcall(
            name, "MemorySegment struct", f"struct.get(ADDRESS, {offset})", holder)
        yield signature.holder(holder, "private ")
    elif field.type.get_canonical().kind in (TypeKind.CONSTANTARRAY, TypeKind.RECORD):
        yield (f"{javadoc(field)}public static MemorySegment {name}(MemorySegment struct) {{\n"
               f"    return struct.asSlice({offset}, {field.type.get_size()});\n}}\n")
    else:
        yield (f"{javadoc(field)}public static {kind} {name}(MemorySegment struct) {{\n"
               f"    return struct.get({value}, {offset});\n}}\n")
        yield (f"public static void {name}(MemorySegment struct, {kind} value) {{\n"
               f"    struct.set({value}, {offset}, value);\n}}\n")
        if field.type.kind == TypeKind.POINTER and is_function_pointer(field.type):
            yield function_interface(pascal(field.spelling), field, field.type)


def struct_class(struct: Cursor) -> str:
    name, size = pascal(struct.spelling), struct.type.get_size()
    fields = list(struct.type.get_fields())
    parts, end = [], 0
    for field in fields:
        offset = field.get_field_offsetof() // 8
        if offset > end:
            parts.append(f"MemoryLayout.paddingLayout({offset - end})")
        parts.append(f'{layout(field.type)}.withName("{field.spelling}")')
        end = offset + field.type.get_size()
    if size > end:
        parts.append(f"MemoryLayout.paddingLayout({size - end})")
    listed = ",\n        ".join(parts)
    set_size = "    size(struct, BYTES);\n" if fields[0].spelling == "size" else ""
    members = [
        f"private {name}() {{}}\n",
        f"public static final int BYTES = {size};\n",
        f"public static final StructLayout LAYOUT = MemoryLayout.structLayout(\n"
        f'        {listed}).withName("{struct.spelling}");\n',
        "/// Allocates one that is zero, but for its `size` if it has one.\n"
        "public static MemorySegment allocate(SegmentAllocator allocator) {\n"
        f"    MemorySegment struct = allocator.allocate(BYTES, {struct.type.get_align()})"
        f".fill((byte) 0);\n{set_size}    return struct;\n}}\n",
        "/// The struct that a pointer from C leads to. Nothing checks that there is one.\n"
        "public static MemorySegment at(MemorySegment pointer) {\n"
        "    return Linkage.bytesAt(pointer, BYTES);\n}\n",
        "/// An element of an array whose stride is `BYTES`.\n"
        "public static MemorySegment element(MemorySegment array, long index) {\n"
        "    return array.asSlice(index * BYTES, BYTES);\n}\n",
    ]
    for field in fields:
        members += field_members(field, struct.spelling.endswith("_api"))
    return f"{javadoc(struct)}public final class {name} {{\n{indent(members)}}}\n"


def loader_class(functions: list[Cursor]) -> str:
    members = ["private WickLinked() {}\n"]
    for function in functions:
        name = function.spelling.removeprefix("wick_linked_")
        signature, holder = Signature.of(function, function.type), pascal(name) + "Call"
        address = f'library.findOrThrow("{function.spelling}")'
        members.append(javadoc(function)
                       + signature.downcall(camel(name), "SymbolLookup library", address, holder))
        members.append(signature.holder(holder, "private "))
    return ("/// The calls of `linked_loader.h`, in the `library` libwick-loader.\n"
            f"public final class WickLinked {{\n{indent(members)}}}\n")


def parse(abi: Path, source: str) -> list[Cursor]:
    """The declarations and macros of `source` and of Wick's headers."""
    unit = Index.create().parse(
        "wick.c", ["-std=c99", "-fparse-all-comments", f"-I{abi}"], [("wick.c", source)],
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    errors = [str(found) for found in unit.diagnostics if found.severity >= Diagnostic.Error]
    if errors:
        raise SystemExit("\n".join(errors))
    return [cursor for cursor in unit.cursor.get_children()
            if cursor.spelling.lower().startswith("wick_")]


def constants_class(abi: Path, includes: str, macros: list[Cursor]) -> str:
    members, numbers = ["private Abi() {}\n"], []
    for macro in macros:
        name, *tokens = [token.spelling for token in macro.get_tokens()]
        if not tokens:
            continue
        text = re.sub(r"\b(\d+)U\b", r"\1", " ".join(tokens))
        if tokens[0].startswith('"'):
            members.append(f"public static final String {name} = {tokens[0]};\n")
        elif call := re.fullmatch(r"\( ([a-z_]+) \) (.+)", text):
            members.append(f"public static int {name}(int {call[1]}) {{\n"
                           f"    return {call[2]};\n}}\n")
        else:
            numbers.append(name)
    # Clang works the values out, as those of enums.
    enums = "".join(
        f"enum wick_{name} {{ V{name} = (long long){name}, S{name} = sizeof {name} }};\n"
        for name in numbers)
    for cursor in parse(abi, includes + enums):
        if cursor.kind == CursorKind.ENUM_DECL:
            value, size = [child.enum_value for child in cursor.get_children()]
            literal = f"{value % 2 ** (8 * size):#x}" + ("L" if size == 8 else "")
            name = cursor.spelling.removeprefix("wick_")
            members.append(f"public static final {INTEGERS[size]} {name} = {literal};\n")
    return ("/// The macros of the headers, which say what they mean.\n"
            f"public final class Abi {{\n{indent(members)}}}\n")


def classes(abi: Path) -> dict[str, str]:
    headers = sorted({path.name for path in (abi / "wick").glob("*.h")} - INLINE_HEADERS)
    includes = "".join(f"#include <wick/{name}>\n" for name in headers)
    found, macros, functions = {}, [], []
    for cursor in parse(abi, includes):
        name = pascal(cursor.spelling)
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            macros.append(cursor)
        elif cursor.kind == CursorKind.FUNCTION_DECL and not cursor.is_definition():
            functions.append(cursor)
        elif cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition():
            found[name] = struct_class(cursor)
        elif cursor.kind == CursorKind.TYPEDEF_DECL and is_function_pointer(cursor.type):
            found[name] = function_interface(name, cursor, cursor.type)
    return found | {"WickLinked": loader_class(functions),
                    "Abi": constants_class(abi, includes, macros)}


def main(abi: str, out: str) -> None:
    folder = Path(out, "dev", "wick", "raw")
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / f"{name}.java": PREAMBLE + text for name, text in classes(Path(abi)).items()}
    for path in set(folder.iterdir()) - set(files):
        path.unlink()
    for path, text in files.items():
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
