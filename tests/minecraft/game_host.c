#include "game_host.h"

uint32_t game_id(game_host *game, uint32_t kind, const char *name) {
    const mc_name_entry *entry =
        mc_names_add(&game->names[kind], &game->arena, mc_text_of(name), NULL, NULL);
    require(entry, "out of memory");
    return entry->number;
}

const char *game_name(const game_host *game, uint32_t kind, uint32_t id) {
    const mc_name_entry *entry = mc_names_at(&game->names[kind], id);
    require(entry, "the host has no id %u", id);
    return entry->name;
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    MAY_FAIL(AT_NAME_OF);
    const mc_name_entry *entry = mc_names_at(&((game_host *)context)->names[kind], id);
    if (!entry)
        return WICK_ABSENT;
    *length = entry->length;
    memcpy(name, entry->name, entry->length < capacity ? entry->length : capacity);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    MAY_FAIL(AT_ID_OF);
    game_host *game = context;
    const mc_text text = {name, length};
    const mc_name_entry *entry =
        game->learns[kind] ? mc_names_add(&game->names[kind], &game->arena, text, NULL, NULL)
                           : mc_names_find(&game->names[kind], text);
    if (entry)
        *id = entry->number;
    return entry ? WICK_OK : WICK_ABSENT;
}

game_host *game_open(uint32_t data_version, const char *const *states,
                     wick_status (*describe)(void *context, uint32_t state,
                                             wick_block_info *info)) {
    game_host *game = must_allocate(1, sizeof *game);
    game_id(game, WICK_NAME_STATE, "minecraft:air");
    game_id(game, WICK_NAME_BIOME, "minecraft:plains");
    for (; states && *states; states++)
        game_id(game, WICK_NAME_STATE, *states);
    const wick_registry registry = {.size = sizeof registry,
                                    .context = game,
                                    .describe = describe,
                                    .name_of = name_of,
                                    .id_of = id_of};
    game->host =
        host_open((host_options){.registry = &registry, .minecraft_data_version = data_version});
    return game;
}

void game_close(game_host *game) {
    host_close(game->host);
    mc_arena_free(&game->arena);
    free(game);
}

char *game_add_table(game_host *game, const char *version) {
    char path[4096], name[512], *rows = NULL;
    snprintf(path, sizeof path, "%s/states/%s.tsv", data_folder(), version);
    FILE *file = fopen(path, "r");
    require(file && fgets(name, sizeof name, file) && getdelim(&rows, &(size_t){0}, '\0', file) > 0,
            "cannot read %s", path);
    fclose(file);
    for (const char *row = rows; *row; row += strcspn(row, "\n") + 1) {
        const char *state = row + strcspn(row, "\t") + 1;
        snprintf(name, sizeof name, "%.*s", (int)strcspn(state, "\t"), state);
        assert_int_equal(game_id(game, WICK_NAME_STATE, name), strtoul(row, NULL, 10));
    }
    return rows;
}

wick_handle game_store(game_host *game, int32_t min_y, uint32_t height) {
    return store_of(game->host, (wick_store_options){.min_y = min_y, .height = height});
}

wick_handle game_publish(game_host *game, wick_handle store, int32_t x, int32_t z) {
    wick_handle world;
    assert_ok(GAME_CALL(game, worlds.create_world,
                        SIZED(wick_world_options, .flags = WICK_WORLD_PUBLISHED, .store = store),
                        &world));
    assert_ok(GAME_CALL(game, worlds.load_chunk, world, x, z, 0, 0));
    game_settle(game, world);
    return world;
}

void game_settle(game_host *game, wick_handle world) {
    assert_ok(GAME_CALL(game, worlds.tick, world, SIZED(wick_tick, .flags = WICK_TICK_WAIT), NULL));
}

const char *game_block_at(game_host *game, wick_handle store, int32_t x, int32_t y, int32_t z) {
    uint32_t state;
    assert_ok(GAME_CALL(game, stores.get_block, store, x, y, z, &state));
    return game_name(game, WICK_NAME_STATE, state);
}

byte_buffer game_export(game_host *game, wick_handle store, int32_t x, int32_t z) {
    byte_buffer nbt = {0};
    assert_ok(GAME_CALL(game, minecraft.export_chunk, store, x, z, append_bytes, &nbt));
    return nbt;
}
