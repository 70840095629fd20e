#include "schematic/file.h"

#include "anvil/compression.h"

bool schematic_read(const char *path, mc_blocks *blocks, mc_schematic *parsed, mc_error *why) {
    *parsed = (mc_schematic){0};
    mc_buffer contents = {0};
    mc_nbt_value root;
    const bool read =
        nbt_load_file(path, SCHEMATIC_MAX_BYTES, &contents, &root, why) &&
        (mc_schematic_parse(root, blocks, parsed, why) || mc_error_prefix(why, "%s", path));
    mc_buffer_free(&contents);
    return read;
}
