#include "edit/house.h"

#include <stdlib.h>

#include "harness/memory.h"
#include "schematic/file.h"

enum { WIDTH = 17, HEIGHT = 12, LENGTH = 12, EAVES = 5 };

// A box of one state. Later ones overwrite earlier ones.
typedef struct part {
    int low[3], high[3];
    const char *state;
} part;

static const part parts[] = {
    {{0, 0, 0}, {16, 0, 11}, "grass_block"},
    {{1, 0, 1}, {15, 0, 10}, "cobblestone"},
    {{2, 0, 2}, {14, 0, 9}, "spruce_planks"},
    {{1, 1, 1}, {15, 4, 10}, "white_terracotta"},
    {{1, 1, 1}, {15, 1, 10}, "stone_bricks"},
    {{1, 5, 1}, {15, 5, 10}, "oak_log[axis=x]"},
    {{2, 1, 2}, {14, 5, 9}, "air"},
    {{1, 1, 1}, {1, 5, 1}, "oak_log"},
    {{15, 1, 1}, {15, 5, 1}, "oak_log"},
    {{1, 1, 10}, {1, 5, 10}, "oak_log"},
    {{15, 1, 10}, {15, 5, 10}, "oak_log"},
    {{8, 5, 2}, {8, 5, 9}, "oak_log[axis=z]"},
    {{3, 2, 1}, {5, 3, 1}, "glass_pane[east=true,west=true]"},
    {{10, 2, 10}, {13, 3, 10}, "glass_pane[east=true,west=true]"},
    {{1, 2, 4}, {1, 3, 7}, "glass_pane[north=true,south=true]"},
    {{8, 1, 1}, {8, 1, 1}, "oak_door[half=lower]"},
    {{8, 2, 1}, {8, 2, 1}, "oak_door[half=upper]"},
    {{3, 1, 0}, {5, 1, 0}, "oak_leaves"},
    {{11, 1, 0}, {14, 1, 0}, "poppy"},
    {{0, 1, 2}, {0, 1, 9}, "oak_fence[north=true,south=true]"},
    {{2, 1, 9}, {5, 3, 9}, "bookshelf"},
    {{6, 1, 4}, {10, 1, 7}, "red_carpet"},
    {{14, 1, 2}, {14, 1, 3}, "barrel"},
    {{13, 1, 9}, {13, 1, 9}, "crafting_table"},
    {{2, 1, 3}, {3, 1, 4}, "oak_slab[type=top]"},
    {{8, 4, 5}, {8, 4, 5}, "lantern[hanging=true]"},
    {{9, 3, 0}, {9, 3, 0}, "wall_torch"},
    {{14, 1, 6}, {15, 11, 6}, "bricks"},
};

static bool put(house_plan *house, mc_blocks *blocks, const part *box, mc_error *why) {
    uint32_t state;
    if (!mc_blocks_parse(blocks, box->state, &state, why))
        return false;
    for (int y = box->low[1]; y <= box->high[1]; y++)
        for (int z = box->low[2]; z <= box->high[2]; z++)
            for (int x = box->low[0]; x <= box->high[0]; x++)
                house->states[house_index(house, x, y, z)] = state;
    return true;
}

static bool put_roof(house_plan *house, mc_blocks *blocks, mc_error *why) {
    for (int z = 0; z < LENGTH / 2; z++) {
        const int y = EAVES + z, far = LENGTH - 1 - z;
        const part layer[] = {
            {{1, y, z}, {1, y, far}, "birch_planks"},
            {{WIDTH - 2, y, z}, {WIDTH - 2, y, far}, "birch_planks"},
            {{0, y, z}, {WIDTH - 1, y, z}, "spruce_stairs[facing=south]"},
            {{0, y, far}, {WIDTH - 1, y, far}, "spruce_stairs[facing=north]"},
            {{0, y - 1, z}, {0, y - 1, z}, "spruce_stairs[facing=north,half=top]"},
            {{0, y - 1, far}, {0, y - 1, far}, "spruce_stairs[facing=south,half=top]"},
        };
        for (size_t i = 0; i < sizeof layer / sizeof *layer; i++)
            if (!put(house, blocks, &layer[i], why))
                return false;
    }
    return true;
}

static bool build_cottage(mc_blocks *blocks, house_plan *house, mc_error *why) {
    *house = (house_plan){.width = WIDTH, .height = HEIGHT, .length = LENGTH};
    house->states = bench_allocate((size_t)WIDTH * HEIGHT * LENGTH, sizeof *house->states);
    bool built = put_roof(house, blocks, why);
    for (size_t i = 0; i < sizeof parts / sizeof *parts && built; i++)
        built = put(house, blocks, &parts[i], why);
    return built;
}

static bool read_house(session *wick, const wick_edit_api *edits, const char *path,
                       house_plan *house, mc_error *why) {
    wick_handle buffer;
    wick_box box;
    if (!schematic_load(wick, path, NULL,
                        &(wick_schematic_info){.size = sizeof(wick_schematic_info)}, &buffer,
                        why) ||
        !SESSION_CALL(wick, why, edits->get_extent, buffer, &box))
        return false;
    *house = (house_plan){box.max_x - box.min_x + 1, box.max_y - box.min_y + 1,
                          box.max_z - box.min_z + 1, NULL};
    const size_t cells = house_index(house, 0, house->height, 0);
    house->states = bench_allocate(cells, sizeof *house->states);
    return SESSION_CALL(wick, why, edits->get_box, buffer, WICK_LIST_BLOCKS, &box, MC_AIR,
                        house->states, cells);
}

bool house_load(mc_blocks *blocks, house_plan *house, mc_error *why) {
    const char *path = getenv("WICK_SCHEMATIC");
    if (!path || !*path)
        return build_cottage(blocks, house, why);
    common_options common = cli_defaults();
    common.minecraft_data_version = WICK_NEWEST_DATA_VERSION;
    session wick;
    wick_edit_api edits;
    if (!session_open(&wick, &common, mc_blocks_registry(blocks), why))
        return false;
    const bool read = session_bind(&wick, WICK_EDIT_API, &edits, sizeof edits, why) &&
                      read_house(&wick, &edits, path, house, why);
    session_close(&wick);
    return read;
}
