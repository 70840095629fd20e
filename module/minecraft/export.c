// export_chunk. The chunk is encoded while the store is held, and written after that.

#include "minecraft/blocks/history.h"
#include "minecraft/calls.h"
#include "minecraft/chunk/encode.h"
#include "minecraft/chunk/palette.h"
#include "minecraft/chunk/skeleton.h"
#include "minecraft/names.h"
#include "minecraft/template/dictionary.h"
#include "minecraft/template/template.h"
#include "world/stored_chunk.h"

typedef struct exporter {
    game *game;
    const wick_store_api *stores;
    wick_handle store;
    int32_t x, z;
    store_form form;

    mc_segment_table shared; // from the store's data, once a template needs it
    bool has_shared;
    bool has_foreign_blocks; // which may count for any heightmap
    mc_buffer data, skeleton, nbt;
    mc_paletted section;

    wick_status status; // of the first call that failed, with its message in `error`
    wick_error error;
    mc_error why;
} exporter;

// Makes a call on the store, whose first two arguments and last are supplied.
#define STORE_CALL(job, why, call, ...)                                                            \
    game_passes(                                                                                   \
        &(job)->status,                                                                            \
        (job)->stores->call((job)->game->engine, (job)->store, __VA_ARGS__, &(job)->error),        \
        &(job)->error, why)

static bool read_section(void *context, int32_t y, bool biomes, mc_paletted *out, mc_error *why) {
    exporter *job = context;
    if (!(biomes ? STORE_CALL(job, why, get_biomes, job->x, y, job->z, out->cells)
                 : STORE_CALL(job, why, get_section, job->x, y, job->z, out->cells)))
        return false;
    mc_paletted_build(out, biomes ? WICK_SECTION_BIOMES : WICK_SECTION_CELLS);
    return true;
}

static bool find_name(exporter *job, uint32_t kind, uint32_t id, int32_t data_version,
                      mc_state_name *out, mc_error *why) {
    return game_passes(&job->status,
                       host_name_of(job->game, kind, id, data_version, out, &job->error),
                       &job->error, why);
}

static bool put_state(void *context, uint32_t state, int32_t data_version, mc_buffer *out,
                      mc_error *why) {
    static const char vanilla[] = "minecraft:";
    exporter *job = context;
    mc_state_name name;
    if (!find_name(job, WICK_NAME_STATE, state, data_version, &name, why))
        return false;
    job->has_foreign_blocks |=
        state >= WICK_FIRST_STAND_IN || strncmp(name.bytes, vanilla, sizeof vanilla - 1) != 0;
    mc_put_entry(out, name.bytes, data_version);
    return true;
}

static bool name_biome(void *context, uint32_t biome, int32_t data_version, mc_state_name *out,
                       mc_error *why) {
    return find_name(context, WICK_NAME_BIOME, biome, data_version, out, why);
}

static bool read_light(void *context, uint32_t kind, int32_t y, uint8_t *array, uint32_t *level,
                       mc_error *why) {
    exporter *job = context;
    return STORE_CALL(job, why, get_light, kind, job->x, y, job->z, array, level);
}

static bool list_payloads(void *context, int32_t y, wick_payload_fn take, void *taker,
                          mc_error *why) {
    exporter *job = context;
    return STORE_CALL(job, why, list_payloads, job->x, y, job->z, take, taker);
}

static bool read_heightmap(void *context, uint32_t kind, int32_t *heights, bool *is_known,
                           mc_error *why) {
    exporter *job = context;
    *is_known = !job->has_foreign_blocks;
    return !*is_known || STORE_CALL(job, why, get_heightmap, kind, job->x, job->z, heights);
}

static bool make_room(mc_buffer *room, uint32_t size, mc_error *why) {
    mc_buffer_clear(room);
    return mc_put_room(room, size) || mc_fail_memory(why, "out of memory");
}

static bool read_shared_segments(exporter *job, mc_error *why) {
    mc_buffer data = {.allocator = &job->game->allocator};
    uint32_t size;
    job->has_shared = STORE_CALL(job, why, get_store_data, NULL, 0, &size) &&
                      make_room(&data, size, why) &&
                      STORE_CALL(job, why, get_store_data, data.bytes, size, &size) &&
                      mc_dictionary_read_segments(mc_span_of(&data), &job->shared, why);
    mc_buffer_free(&data);
    return job->has_shared;
}

// `*root` is not there for a chunk that never came from the game. It lasts until the next call.
static bool read_skeleton(exporter *job, int32_t x, int32_t z, mc_template_form *form,
                          mc_nbt_value *root, mc_error *why) {
    uint32_t size;
    if (!STORE_CALL(job, why, get_chunk_data, x, z, NULL, 0, &size) ||
        !make_room(&job->data, size, why) ||
        !STORE_CALL(job, why, get_chunk_data, x, z, job->data.bytes, size, &size))
        return false;
    mc_reader data;
    *form = mc_template_open(mc_span_of(&job->data), &data);
    *root = (mc_nbt_value){0};
    if (*form == MC_NO_TEMPLATE ||
        ((*form == MC_SKELETON_TEMPLATE || job->has_shared || read_shared_segments(job, why)) &&
         mc_template_expand(&job->shared, &data, NULL, NULL, &job->skeleton, why) &&
         mc_nbt_parse(mc_span_of(&job->skeleton), root, why)))
        return true;
    job->status = job->status == WICK_OK ? WICK_DAMAGED : job->status;
    return false;
}

// The game never spreads light out of a chunk that is marked as lit, so the mark needs eight
// finished neighbours. The store takes any that it lacks for air, which lets too much sky in.
static bool may_mark_as_lit(exporter *job, const uint32_t flags[NEIGHBOURHOOD], bool *may,
                            mc_error *why) {
    *may = flags[CENTRE] & WICK_STORED_TRUSTED;
    for (int i = 0; *may && i < NEIGHBOURHOOD; i++) {
        mc_template_form form;
        mc_nbt_value root = {0};
        *may = flags[i] & WICK_STORED_CONTENT;
        if (*may && !read_skeleton(job, job->x + i % 3 - 1, job->z + i / 3 - 1, &form, &root, why))
            return false;
        *may = *may && (root.type == MC_NBT_END || mc_chunk_is_full(root));
    }
    return true;
}

static wick_status has_blocks(exporter *job, int32_t x, int32_t y, int32_t z, bool *found,
                              wick_error *error) {
    wick_engine *engine = job->game->engine;
    TRY(job->stores->get_section(engine, job->store, x, y, z, job->section.cells, error));
    mc_paletted_build(&job->section, WICK_SECTION_CELLS);
    for (uint32_t i = 0; !*found && i < job->section.count; i++) {
        traits described;
        TRY(registry_traits(engine->registry, job->section.values[i], &described, error));
        *found = !(traits_flags(described) & WICK_BLOCK_AIR);
    }
    return WICK_OK;
}

// The game keeps sky light for the sections that hold a block, or touch one that does.
static wick_status find_sky_sections(exporter *job, mc_section_set *sky, wick_error *error) {
    const dimension *extent = &job->form.extent;
    for (int32_t y = extent->min_section;
         extent->sky && y < extent->min_section + extent->section_count; y++) {
        bool found = false;
        for (int i = 0; !found && i < NEIGHBOURHOOD; i++)
            TRY(has_blocks(job, job->x + i % 3 - 1, y, job->z + i / 3 - 1, &found, error));
        if (found)
            mc_section_set_add_around(sky, y);
    }
    return WICK_OK;
}

// Light is that of the host's version, in which a few blocks may differ from the chunk's.
static bool has_same_light(const exporter *job, mc_nbt_value skeleton) {
    int64_t version;
    return !mc_nbt_integer(mc_nbt_find(skeleton, "DataVersion"), &version) ||
           mc_version_range((int32_t)version) == mc_version_range(job->game->data_version);
}

static bool encode(exporter *job, const uint32_t flags[NEIGHBOURHOOD], mc_error *why) {
    mc_section_set sky = {0};
    mc_encode_options options = {.data_version = job->game->data_version, .sky_sections = &sky};
    mc_template_form form;
    mc_nbt_value skeleton;
    if (!may_mark_as_lit(job, flags, &options.is_lit, why) ||
        !read_skeleton(job, job->x, job->z, &form, &skeleton, why))
        return false;
    options.with_light = options.is_lit = options.is_lit && has_same_light(job, skeleton);
    if (options.is_lit &&
        !game_passes(&job->status, find_sky_sections(job, &sky, &job->error), &job->error, why))
        return false;
    // A full template is from `wick-host pack`, which leaves numbered biomes out of the store.
    const mc_chunk_source source = {.context = job,
                                    .x = job->x,
                                    .z = job->z,
                                    .height = game_height(&job->form.extent),
                                    .air = job->form.air,
                                    .biomes_version =
                                        form == MC_FULL_TEMPLATE ? 0 : job->game->data_version,
                                    .blank_biome = job->form.biome,
                                    .read_section = read_section,
                                    .put_state = put_state,
                                    .name_biome = name_biome,
                                    .read_light = read_light,
                                    .list_payloads = list_payloads,
                                    .read_heightmap = read_heightmap};
    return mc_encode_chunk(&source, skeleton, &options, &job->nbt, why);
}

static wick_status encode_held(void *context, const uint32_t flags[NEIGHBOURHOOD]) {
    exporter *job = context;
    if (!(flags[CENTRE] & WICK_STORED_CONTENT))
        return fail(&job->error, WICK_ABSENT, "the store has no content for it");
    if (!encode(job, flags, &job->why))
        return game_failure(&job->why, job->status != WICK_OK ? job->status : WICK_INVALID,
                            &job->error);
    return job->nbt.size <= WICK_MAX_NBT_BYTES
               ? WICK_OK
               : fail(&job->error, WICK_LIMIT, "its NBT has more than the limit of %u bytes",
                      WICK_MAX_NBT_BYTES);
}

static wick_status export_with(exporter *job, wick_write_fn write, void *context,
                               wick_error *error) {
    wick_engine *engine = job->game->engine;
    const wick_status status = chunk_access_of(engine)->hold(engine, job->store, job->x, job->z,
                                                             encode_held, job, &job->error);
    if (status != WICK_OK)
        return fail(error, status, "chunk %d, %d: %s", job->x, job->z, job->error.message);
    return write_to_callback(&engine->services, write, context, job->nbt.bytes, job->nbt.size,
                             "the chunk", error);
}

wick_status minecraft_export_chunk(wick_engine *engine, wick_handle store, int32_t x, int32_t z,
                                   wick_write_fn write, void *context, wick_error *error) {
    game *self;
    TRY(game_find(engine, &self, error));
    if (!write)
        return fail(error, WICK_INVALID, "export_chunk needs a function to write with");
    store_form form;
    TRY(chunk_access_of(engine)->form_of(engine, store, x, z, &form, error));
    exporter *job = mem_alloc_zeroed(&engine->services, sizeof *job);
    if (!job)
        return fail_memory(error);
    job->game = self;
    job->stores = engine->features[FEATURE_STORE]->table;
    job->store = store;
    job->x = x;
    job->z = z;
    job->form = form;
    job->data = job->skeleton = job->nbt = job->shared.bytes = job->shared.ends =
        (mc_buffer){.allocator = &self->allocator};
    const wick_status status = export_with(job, write, context, error);
    mc_buffer_free(&job->data);
    mc_buffer_free(&job->skeleton);
    mc_buffer_free(&job->nbt);
    mc_segments_free(&job->shared);
    mem_free(&engine->services, job, sizeof *job);
    return status;
}
