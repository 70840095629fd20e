// import_chunk. The chunk is converted with no lock held, and then replaces the store's in one
// step.

#include "base/sized.h"
#include "minecraft/calls.h"
#include "minecraft/chunk/contents.h"
#include "minecraft/chunk/palette.h"
#include "minecraft/names.h"
#include "minecraft/template/template.h"
#include "world/heightmap.h"
#include "world/stored_chunk.h"

typedef struct importer {
    game *game;
    store_form form;
    wick_import_options options;
    map told; // the stand-ins that the host has heard of, by kind and id
    section_scratch *space;
    wick_status status; // of a failure that is not the bytes' fault
    mc_chunk_splitter splitter;
    whole_section sections[];
} importer;

static wick_status stand_in(importer *job, uint32_t kind, mc_text name, uint32_t *id,
                            wick_error *error) {
    wick_engine *engine = job->game->engine;
    TRY(chunk_access_of(engine)->stand_in(engine, name.bytes, (uint32_t)name.length, id, error));
    const uint64_t key = (uint64_t)kind << 32 | *id;
    if (map_get(&job->told, key))
        return WICK_OK;
    if (!map_put(&job->told, &engine->services, key, job))
        return fail_memory(error);
    CALL_HOST(
        engine->services.tracker, CALLBACK_MISSING,
        job->options.missing(job->options.context, kind, name.bytes, (uint32_t)name.length, *id));
    return WICK_OK;
}

// Only the host's own ids are cached, as it must hear of a stand-in in each call.
static wick_status resolve(importer *job, cache_topic topic, mc_text question, mc_text name,
                           uint32_t *id, wick_error *error) {
    const uint32_t kind = topic == ID_OF_BIOME ? WICK_NAME_BIOME : WICK_NAME_STATE;
    const wick_status status = host_id_of(job->game, kind, name, id, error);
    if (status == WICK_OK)
        name_cache_add(&job->game->names, topic, question, (mc_text){(const char *)id, sizeof *id});
    return status == WICK_ABSENT && job->options.missing ? stand_in(job, kind, name, id, error)
                                                         : status;
}

static bool find_cached(const importer *job, cache_topic topic, mc_text question, uint32_t *id) {
    const mc_text answer = name_cache_find(&job->game->names, topic, question);
    if (answer.bytes)
        memcpy(id, answer.bytes, sizeof *id);
    return answer.bytes != NULL;
}

static bool find_id(importer *job, cache_topic topic, mc_text question, const mc_state *parsed,
                    uint32_t *id, mc_error *why) {
    mc_state_name name;
    wick_error error;
    return mc_state_format(parsed, &name, why) &&
           game_passes(&job->status,
                       resolve(job, topic, question, mc_state_name_text(&name), id, &error), &error,
                       why);
}

static bool state_of(void *context, mc_nbt_value entry, uint32_t *state, mc_error *why) {
    const cache_topic topic = entry.type == MC_NBT_STRING ? ID_OF_STRING : ID_OF_COMPOUND;
    const mc_text question = mc_span_text(entry.payload);
    mc_state parsed;
    return ((topic == ID_OF_STRING || entry.type == MC_NBT_COMPOUND) &&
            find_cached(context, topic, question, state)) ||
           (mc_parse_entry(entry, &parsed, why) &&
            find_id(context, topic, question, &parsed, state, why));
}

static bool biome_of(void *context, mc_text name, uint32_t *biome, mc_error *why) {
    mc_state parsed;
    return find_cached(context, ID_OF_BIOME, name, biome) ||
           (mc_state_init(&parsed, name, why) &&
            find_id(context, ID_OF_BIOME, name, &parsed, biome, why));
}

static wick_status check_all_air(const importer *job, wick_error *error) {
    bit_plane air;
    TRY(select_flagged(&job->space->front, job->game->engine->registry, WICK_BLOCK_AIR, &air,
                       error));
    const dimension *extent = &job->form.extent;
    return memcmp(&air, &all_cells, sizeof air) == 0
               ? WICK_OK
               : fail(error, WICK_INVALID, "it has blocks outside the store, whose y is %d to %d",
                      extent->min_section * 16,
                      (extent->min_section + extent->section_count) * 16 - 1);
}

static wick_status pack_blocks(importer *job, int32_t y, wick_view blocks, wick_error *error) {
    section_scratch *space = job->space;
    TRY(view_check(&blocks, error));
    TRY(unpacked_load(&space->front, &blocks, error));
    const int32_t index = y - job->form.extent.min_section;
    if (index < 0 || index >= job->form.extent.section_count)
        return check_all_air(job, error);
    return packed_from_unpacked(&job->sections[index].blocks, &job->game->engine->services,
                                &space->front, &space->packed)
               ? WICK_OK
               : fail_memory(error);
}

static bool take_blocks(void *context, int32_t y, const wick_view *blocks, mc_error *why) {
    importer *job = context;
    wick_error error;
    return game_passes(&job->status, pack_blocks(job, y, *blocks, &error), &error, why);
}

static bool take_biomes(void *context, int32_t y, const uint32_t *biomes, mc_error *why) {
    importer *job = context;
    (void)why;
    memcpy(job->sections[y - job->form.extent.min_section].biomes, biomes,
           sizeof job->sections->biomes);
    return true;
}

static bool take_payload(void *context, int32_t y, uint32_t cell, mc_span bytes, mc_error *why) {
    importer *job = context;
    const host_services *services = &job->game->engine->services;
    if (bytes.size > WICK_MAX_PAYLOAD_BYTES) {
        job->status = WICK_LIMIT;
        return mc_fail(why, "a block entity has more than the limit of %u bytes",
                       WICK_MAX_PAYLOAD_BYTES);
    }
    payload *made = payload_make(services, bytes.bytes, (uint32_t)bytes.size);
    return (made && payload_put(&job->sections[y - job->form.extent.min_section].payloads, services,
                                cell, made)) ||
           mc_fail_memory(why, "out of memory");
}

// Fills the sections, and gives the chunk's data.
static wick_status convert(importer *job, int32_t x, int32_t z, mc_span nbt, mc_buffer *data,
                           wick_error *error) {
    const mc_chunk_sink sink = {.context = job,
                                .x = x,
                                .z = z,
                                .height = game_height(&job->form.extent),
                                .biomes_version = job->game->data_version,
                                .blank_biome = job->form.biome,
                                .state_of = state_of,
                                .biome_of = biome_of,
                                .take_blocks = take_blocks,
                                .take_biomes = take_biomes,
                                .take_payload = take_payload};
    mc_buffer skeleton = {.allocator = data->allocator};
    mc_error why;
    const mc_outcome outcome = mc_split_chunk(&job->splitter, nbt, &sink, &skeleton, &why);
    if (outcome == MC_OK)
        mc_put_skeleton_template(data, mc_span_of(&skeleton));
    mc_buffer_free(&skeleton);
    if (outcome == MC_UNFINISHED)
        return fail(error, WICK_NOT_READY, "the game has not finished generating it");
    if (outcome != MC_OK)
        return game_failure(&why,
                            job->status != WICK_OK   ? job->status
                            : outcome == MC_OUTDATED ? WICK_UNSUPPORTED
                                                     : WICK_DAMAGED,
                            error);
    if (data->size > WICK_MAX_DATA_BYTES)
        return fail(error, WICK_LIMIT, "its other tags have more than the limit of %u bytes",
                    WICK_MAX_DATA_BYTES);
    return data->failed ? fail_memory(error) : WICK_OK;
}

static size_t importer_bytes(const store_form *form) {
    return sizeof(importer) + (size_t)form->extent.section_count * sizeof(whole_section);
}

static void importer_destroy(importer *job) {
    wick_engine *engine = job->game->engine;
    for (int32_t i = 0; i < job->form.extent.section_count; i++) {
        packed_fill(&job->sections[i].blocks, &engine->services, 0);
        payload_list_release(&engine->services, job->sections[i].payloads);
    }
    map_free(&job->told, &engine->services);
    section_scratch_return(engine, job->space);
    mem_free(&engine->services, job, importer_bytes(&job->form));
}

// NULL when memory is refused.
static importer *importer_create(game *self, const store_form *form,
                                 const wick_import_options *options) {
    importer *job = mem_alloc(&self->engine->services, importer_bytes(form));
    if (!job)
        return NULL;
    memset(job, 0, offsetof(importer, splitter));
    job->game = self;
    job->form = *form;
    job->options = *options;
    for (int32_t i = 0; i < form->extent.section_count; i++) {
        job->sections[i] = (whole_section){.blocks.state = form->air};
        for (uint32_t cube = 0; cube < WICK_SECTION_BIOMES; cube++)
            job->sections[i].biomes[cube] = form->biome;
    }
    job->space = section_scratch_borrow(self->engine);
    if (job->space)
        return job;
    importer_destroy(job);
    return NULL;
}

wick_status minecraft_import_chunk(wick_engine *engine, wick_handle store, int32_t x, int32_t z,
                                   const void *nbt, uint64_t length,
                                   const wick_import_options *theirs, wick_error *error) {
    game *self;
    TRY(game_find(engine, &self, error));
    wick_import_options options = {0};
    if (theirs)
        TRY(sized_read(&options, sizeof options, theirs, "wick_import_options", error));
    if (!nbt)
        return fail(error, WICK_INVALID, "import_chunk needs the chunk's NBT");
    if (length > WICK_MAX_NBT_BYTES)
        return fail(error, WICK_LIMIT, "the chunk's NBT has more than the limit of %u bytes",
                    WICK_MAX_NBT_BYTES);
    const chunk_access *chunks = chunk_access_of(engine);
    store_form form;
    TRY(chunks->form_of(engine, store, x, z, &form, error));
    importer *job = importer_create(self, &form, &options);
    if (!job)
        return fail_memory(error);
    mc_buffer data = {.allocator = &self->allocator};
    wick_status status = convert(job, x, z, (mc_span){nbt, (size_t)length}, &data, error);
    if (status == WICK_OK)
        status = chunks->replace(engine, store, x, z, job->sections, data.bytes,
                                 (uint32_t)data.size, error);
    else
        error_prefix(error, "chunk %d, %d", x, z);
    mc_buffer_free(&data);
    importer_destroy(job);
    return status;
}
