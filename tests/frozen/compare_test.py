"""compare_test.py RELEASED COMPILER...: compare.py finds each kind of break, and allows growth."""

import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from compare import breaks
from grow import grown
from headers import fixed_structs

RELEASED, COMPILER = Path(sys.argv[1]), sys.argv[2:]

# A header, some text of it, and what takes its place.
Change = tuple[str, str, str]
NEXT_MINOR = ("base.h", "WICK_ABI_MINOR 0U", "WICK_ABI_MINOR 1U")

BREAKS: list[tuple[Change, str]] = [
    (("base.h", "WICK_BUSY 9", "WICK_BUSY 19"), "WICK_BUSY was `9` and is `19`"),
    (("base.h", "#define WICK_BUSY", "#define WICK_LATER"), "WICK_BUSY is gone"),
    (("base.h", "WICK_ABI_MAJOR 1U", "WICK_ABI_MAJOR 2U"), "WICK_ABI_MAJOR was"),
    (("gen.h", '"wick.gen/1"', '"wick.gen/2"'), "WICK_GEN_API was"),
    (("registry.h", "(1U << (kind))", "(2U << (kind))"), "WICK_BLOCK_HEIGHTMAP was"),
    (("world.h", "typedef struct wick_tick {", "#undef WICK_OK\ntypedef struct wick_tick {"),
     "WICK_OK is gone"),
    (("base.h", "uint64_t wick_handle", "int64_t wick_handle"), "wick_handle was"),
    (("base.h", "const void *bytes, uint64_t", "const void *bytes, uint32_t"), "wick_write_fn was"),
    (("supplier.h", "15U) << 8", "15U) << 9"), "wick_cell_index was"),
    (("event.h", "int32_t x, y, z;", "int32_t x, z, y;"), "`int32_t z` in place of `int32_t y`"),
    (("event.h", "uint32_t detail;", "int32_t detail;"), "in place of `uint32_t detail`"),
    (("event.h", "uint32_t detail;", "uint32_t extra;"), "`uint32_t extra` in place of"),
    (("event.h", "uint64_t total;", ""), "wick_event has lost fields"),
    (("event.h", "uint64_t value;", "uint64_t more, value;"), "`uint64_t more` in place of"),
    (("event.h", "const void *data", "void *data"), "in place of `const void * data`"),
    (("registry.h", "faces[6][16]", "faces[16][6]"), "wick_block_info has"),
    (("registry.h", "uint32_t size;\n    void", "uint32_t size, hole;\n    void"),
     "wick_registry has `uint32_t hole`"),
    (("supplier.h", "uint32_t reserved;", "uint32_t used;"), "in place of `uint32_t reserved`"),
    (("plane.h", "wick_tile_info", "wick_tile_facts"), "wick_tile_info is gone"),
    (("core.h", "(const char *name);", "(const char *name, uint32_t length);"), "find_table"),
    (("core.h", "const void *(*find_table)", "void *(*find_table)"), "find_table"),
    (("core.h", "uint64_t bytes, uint64_t alignment", "uint64_t alignment, uint64_t bytes"),
     "wick_services has"),
    (("core.h", "    const void *(*find_table)", "void (*first)(void); const void *(*find_table)"),
     "wick_core_api has `void ( * first )"),
    (("base.h", "} wick_error;", "uint32_t more; } wick_error;"), "wick_error must never grow"),
    (("edit.h", "} wick_box;", "uint32_t more; } wick_box;"), "wick_box must never grow"),
    (("layers.h", "} wick_span;", "uint64_t more; } wick_span;"), "wick_span must never grow"),
    (("event.h", "} wick_event;", "uint32_t more; } wick_event;"), "wick_event ends in padding"),
    (("light.h", "} wick_block_pos;", "void *more; } wick_block_pos;"), "more follows a hole"),
    (("core.h", "typedef struct wick_services", "#pragma pack(4)\ntypedef struct wick_services"),
     "wick_services.context has moved"),
    (("event.h", "} wick_event;",
      "} wick_event; typedef struct wick_new { void *a; uint32_t b; } wick_new;"),
     "wick_new ends in padding"),
]

ADDITIONS: list[Change] = [
    ("base.h", "#define WICK_OK 0", "#define WICK_OK 0\n#define WICK_NEW 13"),
    ("event.h", "} wick_event;", "uint32_t more, reserved; } wick_event;"),
    ("world.h", "} wick_world_api;", "void (*more)(void); } wick_world_api;"),
    ("event.h", "} wick_event;", "} wick_event; typedef struct wick_new { void *a; } wick_new;"),
]


class CompareTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.today = Path(folder.name)

    def copy(self, *changes: Change) -> None:
        shutil.copytree(RELEASED, self.today, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for name, before, after in changes:
            text = (self.today / name).read_text("utf-8")
            self.assertIn(before, text)
            (self.today / name).write_text(text.replace(before, after), "utf-8")

    def complaints(self) -> str:
        return "\n".join(breaks(COMPILER, RELEASED, self.today))

    def test_each_break_is_named(self) -> None:
        for change, words in BREAKS:
            with self.subTest(change):
                self.copy(NEXT_MINOR, change)
                self.assertIn(words, self.complaints())

    def test_a_lost_header_is_named(self) -> None:
        self.copy()
        (self.today / "loader.h").unlink()
        self.assertEqual(self.complaints(), "loader.h is gone")

    def test_an_addition_needs_only_a_higher_minor(self) -> None:
        for change in ADDITIONS:
            with self.subTest(change):
                self.copy(change)
                self.assertIn("WICK_ABI_MINOR must be above 0", self.complaints())
                self.copy(NEXT_MINOR, change)
                self.assertEqual(self.complaints(), "")

    def test_every_struct_may_grow_at_once(self) -> None:
        self.copy()
        fixed = fixed_structs(RELEASED)
        for path in self.today.iterdir():
            path.write_text(grown(path.read_text("utf-8"), fixed), "utf-8")
        self.assertEqual(self.complaints(), "")

    def test_comments_and_spacing_are_free(self) -> None:
        self.copy(("event.h", "int32_t x, y, z;", "int32_t x; // east\nint32_t  y,z;"))
        self.assertEqual(self.complaints(), "")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
