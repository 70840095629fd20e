// The input is a data pack: a zip archive if it starts like one, and else the text of both a
// dimension and its type in a folder. A dimension's settings are then read through it.

#include <zip.h>

#include "anvil/dimension.h"
#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"
#include "support/file.h"

#define DIMENSION "data/my/dimension/moon.json"
#define TYPE "data/my/dimension_type/cave.json"
#define NAMES_TYPE "\"type\": \"my:cave\""
#define IS_TYPE "\"has_skylight\": false, \"min_y\": -128, \"height\": 512"

static bool run(mc_span input, mc_error *why) {
    const bool is_zip = input.size > 0 && input.bytes[0] == 'P';
    write_file(is_zip ? "w/datapacks/a.zip" : "w/datapacks/a/" DIMENSION, input.bytes, input.size);
    if (!is_zip)
        write_file("w/datapacks/a/" TYPE, input.bytes, input.size);
    enable_data_packs("w/level.dat", (const char *const[]){is_zip ? "file/a.zip" : "file/a", NULL});

    anvil_dimension moon = {.name = "my:moon", .world_folder = "w"};
    anvil_read_settings(&moon);
    const mc_height height = moon.declared_height;
    fuzz_require(height.first_section >= MC_LOWEST_SECTION &&
                 (int64_t)height.first_section + height.section_count <= MC_HIGHEST_SECTION + 1);
    return height.section_count > 0 ||
           mc_fail(why, "it gives no height: %s", moon.settings_fault.message);
}

static mc_buffer make_zip(zip_int32_t method) {
    static const char *const files[][2] = {{DIMENSION, "{" NAMES_TYPE "}"},
                                           {TYPE, "{" IS_TYPE "}"}};
    zip_t *zip = zip_open("seed.zip", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (size_t i = 0; i < 2; i++) {
        zip_source_t *text = zip_source_buffer(zip, files[i][1], strlen(files[i][1]), 0);
        fuzz_require(zip_file_add(zip, files[i][0], text, 0) == (zip_int64_t)i &&
                     zip_set_file_compression(zip, i, method, 0) == 0);
    }
    mc_buffer bytes = {0};
    fuzz_require(zip_close(zip) == 0 && file_read_all("seed.zip", 4096, &bytes, NULL));
    return bytes;
}

static void make_seeds(fuzz_sink *sink) {
    fuzz_give(sink, make_zip(ZIP_CM_STORE));
    fuzz_give(sink, make_zip(ZIP_CM_DEFLATE));
    fuzz_give_text(sink, "{" NAMES_TYPE ", " IS_TYPE "}");
    fuzz_give_text(sink, "\xEF\xBB\xBF{\"type\": {" IS_TYPE "}, \"generator\": [1.5, null]}");
}

const fuzz_target datapack_target = {"datapack", make_seeds, run};
