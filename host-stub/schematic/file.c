#include "schematic/file.h"

#include "anvil/compression.h"

bool schematic_read(const char *path, block_table *blocks, schematic *parsed, problem *why) {
    *parsed = (schematic){0};
    buffer contents = {0};
    nbt_value root;
    const bool read =
        nbt_load_file(path, SCHEMATIC_MAX_BYTES, &contents, &root, why) &&
        (schematic_parse(root, blocks, parsed, why) || problem_prefix(why, "%s", path));
    buffer_free(&contents);
    return read;
}
