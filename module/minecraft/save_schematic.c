// An edit buffer out as a schematic file.

#include <stdio.h>

#include "base/map.h"
#include "base/sized.h"
#include "minecraft/blocks/history.h"
#include "minecraft/blocks/translation.h"
#include "minecraft/calls.h"
#include "minecraft/gzip.h"
#include "minecraft/names.h"
#include "minecraft/schematic/schematic.h"

enum { LISTED_AT_ONCE = 256, MOST_NAME_BYTES = 256 };

typedef struct save_job {
    game *self;
    const wick_edit_api *edits;
    wick_handle buffer;
    wick_box extent;
    mc_schematic schematic;
    uint32_t losses;
    mc_buffer scratch, file;
} save_job;

#define BUFFER_CALL(job, name, ...)                                                                \
    (job)->edits->name((job)->self->engine, (job)->buffer, __VA_ARGS__)

static wick_status read_place(save_job *job, wick_error *error) {
    mc_schematic *to = &job->schematic;
    const wick_box *box = &job->extent;
    int32_t origin[3];
    const wick_status status = BUFFER_CALL(job, get_extent, &job->extent, error);
    TRY(status == WICK_ABSENT ? fail(error, WICK_ABSENT, "the buffer has no block and no extent")
                              : status);
    TRY(BUFFER_CALL(job, get_origin, &origin[0], &origin[1], &origin[2], error));
    const int64_t low[3] = {box->min_x, box->min_y, box->min_z};
    const int64_t size[3] = {box->max_x - low[0] + 1, box->max_y - low[1] + 1,
                             box->max_z - low[2] + 1};
    for (int axis = 0; axis < 3; axis++) {
        if (!mc_is_in_a_world((double)low[axis]) || !mc_is_in_a_world(origin[axis]) ||
            !mc_is_in_a_world((double)(low[axis] - origin[axis])))
            return fail(error, WICK_INVALID, "the buffer or its origin lies outside any world");
        to->corner[axis] = (int32_t)low[axis];
        to->offset[axis] = to->corner[axis] - origin[axis];
    }
    mc_error why;
    return mc_schematic_set_size(to, size, &why) ? WICK_OK : game_failure(&why, WICK_LIMIT, error);
}

// Other editors refuse a state unless it has exactly the properties of its version.
static wick_status name_in_file(const save_job *job, uint32_t kind, uint32_t id, mc_state_name *out,
                                wick_error *error) {
    const int32_t version = job->schematic.data_version;
    if (kind == WICK_NAME_BIOME)
        return host_name_of(job->self, kind, id, version, out, error);
    mc_state_name today;
    mc_state state;
    mc_error why;
    TRY(host_name_of(job->self, kind, id, MC_NEWEST_VERSION, &today, error));
    if (!mc_state_parse(&state, mc_state_name_text(&today), &why) ||
        !mc_translate_state(&job->self->catalogue, mc_state_name_text(&today), version,
                            MC_FOR_MODDED, out, &why))
        return game_failure(&why, WICK_INVALID, error);
    return version == job->self->data_version || mc_has_block(state.name, version)
               ? WICK_OK
               : fail(error, WICK_INVALID, "the game of data version %d has no %.*s", version,
                      MC_SHOWN(state.name));
}

// The map has each index plus two, so that neither the first nor MC_VOID is NULL.
static wick_status find_index(save_job *job, uint32_t kind, map *known, uint32_t id,
                              uint32_t *index, wick_error *error) {
    const uintptr_t found = (uintptr_t)map_get(known, id);
    *index = (uint32_t)found - 2;
    if (found)
        return WICK_OK;
    mc_state_name name;
    TRY(name_in_file(job, kind, id, &name, error));
    return mc_schematic_intern(&job->schematic, kind, mc_state_name_text(&name), index, NULL) &&
                   map_put(known, &job->self->engine->services, id, (void *)(uintptr_t)(*index + 2))
               ? WICK_OK
               : fail_memory(error);
}

static wick_status read_cells(save_job *job, uint32_t kind, uint32_t **out, size_t *voids,
                              wick_error *error) {
    const size_t count = mc_volume(job->schematic.size);
    uint32_t *cells = *out = mc_schematic_cells(&job->schematic, count, NULL);
    if (!cells)
        return fail_memory(error);
    wick_status status =
        BUFFER_CALL(job, get_box, kind == WICK_NAME_STATE ? WICK_LIST_BLOCKS : WICK_LIST_BIOMES,
                    &job->extent, MC_VOID, cells, count, error);
    map known = {0};
    uint32_t id = MC_VOID, index = MC_VOID;
    for (size_t i = 0; i < count && status == WICK_OK; i++) {
        if (cells[i] == MC_VOID) {
            ++*voids;
            continue;
        }
        if (cells[i] != id)
            status = find_index(job, kind, &known, id = cells[i], &index, error);
        cells[i] = index;
    }
    map_free(&known, &job->self->engine->services);
    return status;
}

// No format can leave a cell without a biome.
static wick_status read_biomes(save_job *job, wick_error *error) {
    size_t voids = 0;
    TRY(read_cells(job, WICK_NAME_BIOME, &job->schematic.biomes, &voids, error));
    if (voids > 0) {
        job->schematic.biomes = NULL;
        job->losses |= WICK_LOST_BIOMES;
    }
    return WICK_OK;
}

static wick_status read_payload(save_job *job, const uint32_t *cells, wick_cell cell,
                                wick_error *error) {
    mc_schematic *to = &job->schematic;
    const wick_box *box = &job->extent;
    uint32_t length;
    if (!mc_buffer_reserve(&job->scratch, cell.value))
        return fail_memory(error);
    TRY(BUFFER_CALL(job, get_payload, cell.x, cell.y, cell.z, job->scratch.bytes, cell.value,
                    &length, error));
    if (length != cell.value || cell.x < box->min_x || cell.x > box->max_x || cell.y < box->min_y ||
        cell.y > box->max_y || cell.z < box->min_z || cell.z > box->max_z)
        return fail(error, WICK_BUSY, "the buffer changed while it was being saved");
    const mc_nbt_value nbt = {MC_NBT_COMPOUND, {job->scratch.bytes, length}};
    if (!mc_is_compound(nbt.payload))
        return fail(error, WICK_INVALID, "the payload at %d, %d, %d is not a compound of NBT",
                    cell.x, cell.y, cell.z);
    const int32_t at[3] = {cell.x - box->min_x, cell.y - box->min_y, cell.z - box->min_z};
    const uint32_t index = cells[((size_t)at[1] * to->size[2] + at[2]) * to->size[0] + at[0]];
    return mc_schematic_add_block_entity(to, at, index, (mc_nbt_value){0}, nbt, NULL)
               ? WICK_OK
               : fail_memory(error);
}

static wick_status read_blocks(save_job *job, wick_error *error) {
    mc_region region = {0};
    memcpy(region.size, job->schematic.size, sizeof region.size);
    TRY(read_cells(job, WICK_NAME_STATE, &region.cells, &(size_t){0}, error));
    wick_cell listed[LISTED_AT_ONCE];
    uint64_t cursor = 0;
    for (uint32_t count = LISTED_AT_ONCE; count == LISTED_AT_ONCE;) {
        TRY(BUFFER_CALL(job, list_cells, WICK_LIST_PAYLOADS, &cursor, listed, LISTED_AT_ONCE,
                        sizeof *listed, &count, error));
        for (uint32_t i = 0; i < count; i++)
            TRY(read_payload(job, region.cells, listed[i], error));
    }
    return mc_schematic_add_region(&job->schematic, region, NULL) ? WICK_OK : fail_memory(error);
}

static wick_status read_entity(save_job *job, uint32_t index, wick_error *error) {
    double at[3];
    uint32_t length = 0, room;
    do {
        if (!mc_buffer_reserve(&job->scratch, room = length))
            return fail_memory(error);
        TRY(BUFFER_CALL(job, get_entity, index, at, job->scratch.bytes, room, &length, error));
    } while (length > room);
    const mc_nbt_value nbt = {MC_NBT_COMPOUND, {job->scratch.bytes, length}};
    if (!mc_is_compound(nbt.payload))
        return fail(error, WICK_INVALID, "entity %u is not a compound of NBT", index);
    for (int axis = 0; axis < 3; axis++)
        if (!mc_is_in_a_world(at[axis]) ||
            !mc_is_in_a_world(at[axis] -= job->schematic.corner[axis]))
            return fail(error, WICK_INVALID, "entity %u lies outside any world", index);
    return mc_schematic_add_entity(&job->schematic, at, (mc_nbt_value){0}, nbt, NULL)
               ? WICK_OK
               : fail_memory(error);
}

// Java reads only valid UTF-8 from NBT, and no character of four bytes.
static void copy_name(char name[MOST_NAME_BYTES], const char *given) {
    snprintf(name, MOST_NAME_BYTES, "%s", given && *given ? given : "Unnamed");
    for (char *at = name; *at; at++)
        *at = (uint8_t)*at >= 0xF0 ? '?' : *at;
    message_sanitize(name);
}

static wick_status encode(save_job *job, const char *given_name, wick_error *error) {
    TRY(read_place(job, error));
    TRY(read_blocks(job, error));
    wick_buffer_info info = {.size = sizeof info};
    TRY(BUFFER_CALL(job, buffer_info, &info, error));
    if (info.biomes > 0)
        TRY(read_biomes(job, error));
    for (uint32_t i = 0; i < info.entities; i++)
        TRY(read_entity(job, i, error));
    char name[MOST_NAME_BYTES];
    copy_name(name, given_name);
    mc_error why;
    uint32_t losses;
    mc_buffer_clear(&job->scratch);
    if (!mc_schematic_write(&job->schematic, name, &job->scratch, &losses, &why))
        return game_failure(&why, WICK_LIMIT, error);
    job->losses |= losses;
    return job->scratch.failed ? fail_memory(error)
                               : gzip_deflate(mc_span_of(&job->scratch), &job->file, error);
}

static wick_status report(const save_job *job, wick_schematic_info *theirs, wick_error *error) {
    const mc_schematic *saved = &job->schematic;
    const bool is_unconverted =
        saved->nbt.size > 0 && saved->data_version != job->self->data_version;
    const wick_schematic_info info = {.format = saved->format,
                                      .data_version = (uint32_t)saved->data_version,
                                      .losses = job->losses |
                                                (is_unconverted ? WICK_LOST_CONVERSION : 0)};
    if (theirs)
        return sized_write(theirs, &info, sizeof info, "wick_schematic_info", error);
    static const char *const sayings[] = {
        "has block entities or entities that are not converted to its data version",
        "lacks the buffer's biomes", "has only the highest biome of each column",
        "lacks the buffer's origin"};
    for (size_t bit = 0; bit < sizeof sayings / sizeof *sayings; bit++)
        if (info.losses >> bit & 1)
            log_line(&job->self->engine->services, WICK_LOG_WARNING, "a saved schematic %s",
                     sayings[bit]);
    return WICK_OK;
}

wick_status minecraft_save_schematic(wick_engine *engine, wick_handle buffer,
                                     const wick_schematic_save_options *theirs, wick_write_fn write,
                                     void *context, wick_schematic_info *info, wick_error *error) {
    game *self;
    TRY(game_find(engine, &self, error));
    wick_schematic_save_options options = {0};
    if (theirs)
        TRY(sized_read(&options, sizeof options, theirs, "wick_schematic_save_options", error));
    if (!write)
        return fail(error, WICK_INVALID, "save_schematic needs a write callback");
    if (options.format == WICK_SCHEMATIC_SPONGE_1 || options.format > WICK_SCHEMATIC_LITEMATICA)
        return fail(error, WICK_UNSUPPORTED, "this module does not write the schematic format %u",
                    options.format);
    if (options.data_version &&
        (options.data_version < WICK_OLDEST_DATA_VERSION || options.data_version >= INT32_MAX))
        return fail(error, WICK_UNSUPPORTED, "%u is not a data version of 1.14 or later",
                    options.data_version);
    const mc_buffer empty = {.allocator = &self->allocator};
    save_job job = {self, engine->features[FEATURE_EDIT]->table, buffer, .scratch = empty,
                    .file = empty};
    mc_schematic_init(&job.schematic, &self->allocator);
    job.schematic.format = options.format ? options.format : WICK_SCHEMATIC_SPONGE_3;
    job.schematic.data_version =
        options.data_version ? (int32_t)options.data_version : self->data_version;
    wick_status status = encode(&job, options.name, error);
    if (status == WICK_OK)
        status = report(&job, info, error);
    if (status == WICK_OK)
        status = game_write(self, write, context, &job.file, error);
    mc_schematic_free(&job.schematic);
    mc_buffer_free(&job.scratch);
    mc_buffer_free(&job.file);
    return status;
}
