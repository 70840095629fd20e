// Since 1.1. A torch goes through a schematic and a chunk's NBT, in an engine that knows the game.

#include "frozen/scenes.h"

#if WICK_ABI_MINOR >= 1

#include <wick/minecraft.h>

enum { DATA_VERSION = 4189 };

static const char *const names[][STATES] = {
    [WICK_NAME_STATE] = {[AIR] = "minecraft:air", [TORCH] = "minecraft:torch"},
    [WICK_NAME_BIOME] = {"minecraft:plains"}};

void check_minecraft(const char *module) {
    host *h = host_open_with(module, names,
                             (wick_engine_options){.minecraft_data_version = DATA_VERSION});
    wick_minecraft_api game;
    if (!h->wick.core.find_table(WICK_MINECRAFT_API)) {
        host_close(h);
        skip();
    }
    assert_ok(wick_bind(&h->wick, WICK_MINECRAFT_API, &game, sizeof game, &error));
#define GAME(call, ...) assert_ok(game.call(h->wick.engine, __VA_ARGS__, &error))

    wick_handle buffer, store;
    bytes file = {0}, nbt = {0};
    CALL(edits.create_buffer, NULL, &buffer);
    CALL(edits.set_block, buffer, 1, 2, 3, TORCH);
    const wick_schematic_save_options saving = {.size = sizeof saving,
                                                .format = WICK_SCHEMATIC_SPONGE_2};
    GAME(save_schematic, buffer, &saving, bytes_add, &file, NULL);
    const wick_schematic_load_options loading = {
        .size = sizeof loading, .flags = WICK_SCHEMATIC_AT_CORNER, .y = 7};
    wick_schematic_info info = {.size = sizeof info};
    GAME(load_schematic, file.data, file.length, &loading, &info, &buffer);
    assert_true(info.format == saving.format && info.data_version == DATA_VERSION);
    uint32_t state;
    CALL(edits.get_block, buffer, 0, 7, 0, &state);
    assert_int_equal(state, TORCH);

    const wick_store_options options = {.size = sizeof options, .height = 16};
    CALL(stores.create_store, &options, &store);
    CALL(stores.set_block, store, 1, 2, 3, TORCH);
    GAME(export_chunk, store, 0, 0, bytes_add, &nbt);
    const wick_import_options importing = {.size = sizeof importing};
    GAME(import_chunk, store, 1, 0, nbt.data, nbt.length, &importing);
    CALL(stores.get_block, store, 17, 2, 3, &state);
    assert_int_equal(state, TORCH);
    free(file.data);
    free(nbt.data);
    host_close(h);
}

#endif
