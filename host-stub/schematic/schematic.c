#include "schematic/schematic.h"

#include <stdlib.h>

#include "anvil/compression.h"
#include "schematic/reading.h"

static bool has(nbt_value root, const char *name) {
    return nbt_find(root, name).type != NBT_END;
}

static bool read_root(nbt_value root, block_table *blocks, schematic *plan, problem *why) {
    if (nbt_find(root, "Schematic").type == NBT_COMPOUND)
        root = nbt_find(root, "Schematic");
    if (nbt_find(root, "Blocks").type == NBT_BYTE_ARRAY)
        return problem_set(why, "it is an MCEdit schematic, with the numeric ids of before 1.13");
    if (has(root, "Width"))
        return read_sponge(root, blocks, plan, why);
    if (has(root, "size"))
        return read_structure(root, blocks, plan, why);
    return problem_set(why, "it is neither a Sponge schematic nor a structure file");
}

bool schematic_read(const char *path, block_table *blocks, schematic *plan, problem *why) {
    *plan = (schematic){0};
    buffer contents = {0};
    nbt_value root;
    const bool read = nbt_load_file(path, SCHEMATIC_MAX_BYTES, &contents, &root, why) &&
                      (read_root(root, blocks, plan, why) || problem_prefix(why, "%s", path));
    buffer_free(&contents);
    if (!read)
        schematic_free(plan);
    return read;
}

void schematic_free(schematic *plan) {
    free(plan->states);
    free(plan->biomes);
    buffer_free(&plan->listed);
    buffer_free(&plan->payloads);
    buffer_free(&plan->payload_bytes);
    *plan = (schematic){0};
}
