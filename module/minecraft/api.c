// The table wick.minecraft/1, and the life of its state.

#include "base/sized.h"
#include "minecraft/calls.h"
#include "minecraft/names.h"
#include "world/encoding.h"

static wick_status describe_state(wick_engine *engine, uint32_t state, wick_block_info *theirs,
                                  wick_error *error) {
    TRY(registry_check(engine, error));
    traits found;
    TRY(registry_traits(engine->registry, state, &found, error));
    wick_block_info info = {.emission = traits_emission(found),
                            .opacity = traits_opacity(found),
                            .flags = traits_flags(found)};
    if (traits_shape(found))
        memcpy(info.faces, shape_at(&engine->registry->shapes, traits_shape(found))->faces,
               sizeof info.faces);
    return sized_write(theirs, &info, sizeof info, "wick_block_info", error);
}

static wick_status find_name(wick_engine *engine, uint32_t kind, const char *name, uint32_t length,
                             uint32_t *id, wick_error *error) {
    game *self;
    TRY(game_find(engine, &self, error));
    if (!name || !id)
        return fail(error, WICK_INVALID, "find_name needs a name, and somewhere to put the id");
    if (kind >= NAME_KINDS)
        return fail(error, WICK_UNSUPPORTED, "%u is not a kind of name", kind);
    return host_id_of(self, kind, (mc_text){name, length}, id, error);
}

static const wick_minecraft_api table = {
    .size = sizeof table,
    .describe_state = describe_state,
    .find_name = find_name,
    .import_chunk = minecraft_import_chunk,
    .export_chunk = minecraft_export_chunk,
    .load_schematic = minecraft_load_schematic,
    .save_schematic = minecraft_save_schematic,
    .turn_buffer = minecraft_turn_buffer,
    .turn_state = minecraft_turn_state,
    .turn_entity = minecraft_turn_entity,
    .place_entity = minecraft_place_entity,
    .encode_light = minecraft_encode_light,
};

static void *allocate(void *services, size_t bytes) {
    return mem_alloc(services, bytes);
}

static void deallocate(void *services, void *memory, size_t bytes) {
    mem_free(services, memory, bytes);
}

static wick_status check_options(const wick_engine *engine, wick_error *error) {
    const uint32_t version = engine->minecraft_data_version;
    if (version < WICK_OLDEST_DATA_VERSION || version > WICK_NEWEST_DATA_VERSION)
        return fail(error, WICK_UNSUPPORTED,
                    "minecraft_data_version is %u, and this module knows the data versions from %u "
                    "(1.14) to %u (26.3)",
                    version, WICK_OLDEST_DATA_VERSION, WICK_NEWEST_DATA_VERSION);
    if (!engine->registry || !engine->registry->host.name_of)
        return fail(error, WICK_INVALID,
                    "minecraft_data_version needs a registry with a name_of callback");
    return WICK_OK;
}

static wick_status create_game(wick_engine *engine, wick_error *error) {
    if (!engine->minecraft_data_version)
        return WICK_OK;
    TRY(check_options(engine, error));
    game *self = mem_alloc(&engine->services, sizeof *self);
    if (!self)
        return fail_memory(error);
    *self = (game){.engine = engine,
                   .data_version = (int32_t)engine->minecraft_data_version,
                   .allocator = {&engine->services, allocate, deallocate},
                   .arena.allocator = &self->allocator};
    name_cache_init(&self->names, &self->allocator);
    engine->state[FEATURE_MINECRAFT] = engine->registry->game = self;
    engine->registry->hooks = &minecraft_hooks;
    return mc_catalogue_open(&self->catalogue, &self->arena, NULL) ? WICK_OK : fail_memory(error);
}

static void destroy_game(wick_engine *engine) {
    game *self = engine->state[FEATURE_MINECRAFT];
    if (!self)
        return;
    engine->registry->hooks = NULL;
    name_cache_free(&self->names);
    mc_arena_free(&self->arena);
    mem_free(&engine->services, self, sizeof *self);
}

const feature minecraft_feature = {
    .id = FEATURE_MINECRAFT,
    .name = WICK_MINECRAFT_API,
    .table = &table,
    .create = create_game,
    .destroy = destroy_game,
};
