// The input is a data pack: a zip archive if it starts like one, and else the text of both a
// dimension and its type in a folder. A dimension's settings are then read through it.

#include <libdeflate.h>

#include "anvil/dimension.h"
#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"

#define DIMENSION "data/my/dimension/moon.json"
#define TYPE "data/my/dimension_type/cave.json"
#define NAMES_TYPE "\"type\": \"my:cave\""
#define IS_TYPE "\"has_skylight\": false, \"min_y\": -128, \"height\": 512"

// The fuzzer cannot mend an entry's checksum, so in this program every checksum is 0.
FUZZ_WRAP(libdeflate_crc32);
uint32_t wrap_libdeflate_crc32(uint32_t crc, const void *bytes, size_t size) {
    (void)crc, (void)bytes, (void)size;
    return 0;
}

static bool run(nbt_span input, problem *why) {
    const bool is_zip = input.size > 0 && input.bytes[0] == 'P';
    write_file(is_zip ? "w/datapacks/a.zip" : "w/datapacks/a/" DIMENSION, input.bytes, input.size);
    if (!is_zip)
        write_file("w/datapacks/a/" TYPE, input.bytes, input.size);
    enable_data_packs("w/level.dat", (const char *const[]){is_zip ? "file/a.zip" : "file/a", NULL});

    anvil_dimension moon = {.name = "my:moon", .world_folder = "w"};
    anvil_read_settings(&moon);
    const anvil_height height = moon.declared_height;
    fuzz_require(height.first_section >= ANVIL_LOWEST_SECTION &&
                 (int64_t)height.first_section + height.section_count <= ANVIL_HIGHEST_SECTION + 1);
    return height.section_count > 0 ||
           problem_set(why, "it gives no height: %s", moon.settings_fault.message);
}

static void put_little(buffer *out, uint64_t number, size_t size) {
    put_number(out, __builtin_bswap64(number) >> (64 - 8 * size), size);
}

// What a file's head and its entry in the directory have in common.
static void put_facts(buffer *out, const char *name, const char *text, bool deflated) {
    put_little(out, 20, 4); // the version that is needed, and no flags
    put_little(out, deflated ? 8 : 0, 2);
    put_little(out, 0, 8); // the time, and the checksum
    put_little(out, strlen(text) + (deflated ? 5 : 0), 4);
    put_little(out, strlen(text), 4);
    put_little(out, strlen(name), 4); // and no extra field
}

static void put_file(buffer *zip, buffer *directory, const char *name, const char *text,
                     bool deflated) {
    put_bytes(directory, "PK\1\2\24", 6);
    put_facts(directory, name, text, deflated);
    put_little(directory, 0, 6); // no comment, the first disk, and attributes
    put_little(directory, 0, 4);
    put_little(directory, zip->size, 4);
    put_bytes(directory, name, strlen(name));

    put_bytes(zip, "PK\3\4", 4);
    put_facts(zip, name, text, deflated);
    put_bytes(zip, name, strlen(name));
    if (deflated) { // as one literal block, which leaves the text open to the fuzzer
        put_little(zip, 1, 1);
        put_little(zip, strlen(text), 2);
        put_little(zip, ~strlen(text), 2);
    }
    put_bytes(zip, text, strlen(text));
}

static buffer make_zip(bool deflated) {
    buffer zip = {0}, directory = {0};
    put_file(&zip, &directory, DIMENSION, "{" NAMES_TYPE "}", deflated);
    put_file(&zip, &directory, TYPE, "{" IS_TYPE "}", deflated);
    const size_t directory_at = zip.size;
    put_bytes(&zip, directory.bytes, directory.size);
    put_bytes(&zip, "PK\5\6\0\0\0\0\2\0\2\0", 12);
    put_little(&zip, directory.size, 4);
    put_little(&zip, directory_at, 4);
    put_bytes(&zip, "\2\0hi", 4);
    buffer_free(&directory);
    return zip;
}

static void make_seeds(fuzz_sink *sink) {
    fuzz_give(sink, make_zip(false));
    fuzz_give(sink, make_zip(true));
    fuzz_give_text(sink, "{" NAMES_TYPE ", " IS_TYPE "}");
    fuzz_give_text(sink, "\xEF\xBB\xBF{\"type\": {" IS_TYPE "}, \"generator\": [1.5, null]}");
}

const fuzz_target datapack_target = {"datapack", make_seeds, run};
