// A schematic file into a new edit buffer.

#include "base/sized.h"
#include "minecraft/blocks/history.h"
#include "minecraft/calls.h"
#include "minecraft/gzip.h"
#include "minecraft/names.h"
#include "minecraft/schematic/schematic.h"

// Files from before they stated a version are of this one.
#define VERSION_1_13_2 1631

typedef struct load_job {
    game *self;
    const wick_edit_api *edits;
    wick_schematic_load_options options;
    mc_schematic schematic;
    const uint32_t *ids[2]; // the host's, by WICK_NAME_* and then by index
    int32_t corner[3];      // in the buffer
    wick_handle buffer;
} load_job;

#define BUFFER_CALL(job, name, ...)                                                                \
    (job)->edits->name((job)->self->engine, (job)->buffer, __VA_ARGS__)

static wick_status find_id(const load_job *job, uint32_t kind, mc_text name, uint32_t *id,
                           wick_error *error) {
    // Only in 1.13 did a name mean another block than it does now.
    const int32_t version =
        job->schematic.data_version ? job->schematic.data_version : VERSION_1_13_2;
    mc_state state;
    mc_state_name today;
    if (kind == WICK_NAME_STATE && version < (int32_t)WICK_OLDEST_DATA_VERSION &&
        mc_state_parse(&state, name, NULL)) {
        mc_upgrade(&state, version);
        mc_remove_qualifier(&state);
        name = mc_state_format(&state, &today, NULL) ? mc_state_name_text(&today) : name;
    }
    wick_status status = host_id_of(job->self, kind, name, id, error);
    if (status != WICK_ABSENT || !job->options.substitute)
        return status;
    CALL_HOST(job->self->engine->services.tracker, CALLBACK_MISSING,
              status = job->options.substitute(job->options.context, kind, name.bytes,
                                               (uint32_t)name.length, id));
    return status == WICK_OK || status == WICK_ABSENT
               ? status
               : fail(error, WICK_HOST_FAILED, "the substitute callback failed (status %d)",
                      status);
}

static wick_status find_ids(load_job *job, uint32_t kind, wick_error *error) {
    const mc_names *names = &job->schematic.palettes[kind];
    uint32_t *ids = mc_schematic_cells(&job->schematic, mc_names_count(names) + 1, NULL);
    if (!ids)
        return fail_memory(error);
    job->ids[kind] = ids;
    for (uint32_t i = 0; i < mc_names_count(names); i++) {
        const mc_name_entry *entry = mc_names_at(names, i);
        TRY(find_id(job, kind, (mc_text){entry->name, entry->length}, &ids[i], error));
    }
    return WICK_OK;
}

// A buffer has one biome for each cube of its grid, and a file one for each cell. So the corner
// moves up to three cells, until the grid lies where most of the file's biomes change.
static void align_with_biomes(load_job *job) {
    const mc_schematic *from = &job->schematic;
    const size_t width = (size_t)from->size[0], length = (size_t)from->size[2];
    const size_t steps[3] = {1, width * length, width};
    size_t changes[3][4] = {{0}}, cell = 0;
    for (size_t y = 0; y < (from->has_flat_biomes ? 1 : (size_t)from->size[1]); y++)
        for (size_t z = 0; z < length; z++)
            for (size_t x = 0; x < width; x++, cell++)
                for (size_t axis = 0, at[3] = {x, y, z}; axis < 3; axis++)
                    changes[axis][(at[axis] + (uint32_t)job->corner[axis]) % 4] +=
                        at[axis] > 0 && from->biomes[cell] != from->biomes[cell - steps[axis]];
    for (int axis = 0; axis < 3; axis++) {
        int32_t best = 0;
        for (int32_t phase = 1; phase < 4; phase++)
            best = changes[axis][phase] > changes[axis][best] ? phase : best;
        job->corner[axis] -= best;
    }
}

static wick_box box_of(const load_job *job, const int32_t min[3], const int32_t size[3]) {
    const int32_t x = job->corner[0] + min[0], y = job->corner[1] + min[1],
                  z = job->corner[2] + min[2];
    return (wick_box){x, y, z, x + size[0] - 1, y + size[1] - 1, z + size[2] - 1};
}

static wick_status set_cells(const load_job *job, uint32_t kind, const wick_box *box,
                             const uint32_t *cells, wick_error *error) {
    const wick_dense_box dense = {.size = sizeof dense,
                                  .flags = WICK_DENSE_SKIP,
                                  .indices = cells,
                                  .palette = job->ids[kind],
                                  .palette_count = mc_names_count(&job->schematic.palettes[kind]),
                                  .skipped = MC_VOID};
    return BUFFER_CALL(job, set_box, kind == WICK_NAME_STATE ? WICK_LIST_BLOCKS : WICK_LIST_BIOMES,
                       box, &dense, error);
}

static wick_status set_listed(const load_job *job, wick_error *error) {
    wick_cell *cells = (wick_cell *)job->schematic.listed.bytes;
    const size_t count = job->schematic.listed.size / sizeof *cells;
    for (size_t i = 0; i < count; i++)
        cells[i] =
            (wick_cell){cells[i].x + job->corner[0], cells[i].y + job->corner[1],
                        cells[i].z + job->corner[2], job->ids[WICK_NAME_STATE][cells[i].value]};
    return count ? BUFFER_CALL(job, set_blocks, cells, (uint32_t)count, sizeof *cells, error)
                 : WICK_OK;
}

static wick_status set_regions(const load_job *job, wick_error *error) {
    const mc_schematic *from = &job->schematic;
    const mc_region *regions = (const mc_region *)from->regions.bytes;
    const mc_placed_nbt *payloads = (const mc_placed_nbt *)from->block_entities.bytes;
    for (size_t i = 0, next = 0; i < from->regions.size / sizeof *regions; i++) {
        const wick_box box = box_of(job, regions[i].min, regions[i].size);
        TRY(regions[i].cells ? set_cells(job, WICK_NAME_STATE, &box, regions[i].cells, error)
                             : set_listed(job, error));
        for (; next < regions[i].block_entities_end; next++) {
            const mc_placed_nbt *each = &payloads[next];
            TRY(BUFFER_CALL(job, set_payload, job->corner[0] + (int32_t)each->at[0],
                            job->corner[1] + (int32_t)each->at[1],
                            job->corner[2] + (int32_t)each->at[2], from->nbt.bytes + each->offset,
                            (uint32_t)each->length, error));
        }
    }
    return WICK_OK;
}

static wick_status set_biomes(const load_job *job, const wick_box *extent, wick_error *error) {
    if (!job->schematic.has_flat_biomes)
        return set_cells(job, WICK_NAME_BIOME, extent, job->schematic.biomes, error);
    for (wick_box layer = *extent; layer.min_y <= extent->max_y;
         layer.min_y = (layer.min_y | 3) + 1) {
        layer.max_y = layer.min_y;
        TRY(set_cells(job, WICK_NAME_BIOME, &layer, job->schematic.biomes, error));
    }
    return WICK_OK;
}

static wick_status fill_buffer(load_job *job, wick_error *error) {
    const mc_schematic *from = &job->schematic;
    const int32_t *corner = job->corner,
                  given[3] = {job->options.x, job->options.y, job->options.z};
    const bool is_placed = job->options.flags & WICK_SCHEMATIC_AT_CORNER;
    memcpy(job->corner, is_placed ? given : from->corner, sizeof job->corner);
    if (from->biomes && !is_placed)
        align_with_biomes(job);
    const wick_box extent = box_of(job, (int32_t[3]){0}, from->size);
    TRY(BUFFER_CALL(job, set_extent, &extent, error));
    TRY(BUFFER_CALL(job, set_origin, corner[0] - from->offset[0], corner[1] - from->offset[1],
                    corner[2] - from->offset[2], error));
    TRY(set_regions(job, error));
    if (from->biomes)
        TRY(set_biomes(job, &extent, error));
    const mc_placed_nbt *entities = (const mc_placed_nbt *)from->entities.bytes;
    for (size_t i = 0; i < from->entities.size / sizeof *entities; i++)
        TRY(BUFFER_CALL(job, add_entity, corner[0] + entities[i].at[0],
                        corner[1] + entities[i].at[1], corner[2] + entities[i].at[2],
                        from->nbt.bytes + entities[i].offset, (uint32_t)entities[i].length, error));
    return WICK_OK;
}

static wick_status parse(load_job *job, mc_span bytes, wick_error *error) {
    mc_buffer inflated = {.allocator = &job->self->allocator};
    mc_error why;
    wick_status status =
        is_gzip(bytes) ? gzip_inflate(bytes, WICK_MAX_SCHEMATIC_BYTES, &inflated, error) : WICK_OK;
    if (status == WICK_OK &&
        !mc_schematic_read(&job->schematic, is_gzip(bytes) ? mc_span_of(&inflated) : bytes, &why))
        status = game_failure(&why, job->schematic.is_too_large ? WICK_LIMIT : WICK_DAMAGED, error);
    mc_buffer_free(&inflated);
    return status;
}

static wick_status report(const load_job *job, wick_schematic_info *theirs, wick_error *error) {
    const mc_schematic *from = &job->schematic;
    const bool is_unconverted = from->nbt.size > 0 && from->data_version != job->self->data_version;
    const wick_schematic_info info = {.format = from->format,
                                      .data_version = (uint32_t)from->data_version,
                                      .losses = is_unconverted ? WICK_LOST_CONVERSION : 0};
    if (theirs)
        return sized_write(theirs, &info, sizeof info, "wick_schematic_info", error);
    if (is_unconverted)
        log_line(&job->self->engine->services, WICK_LOG_WARNING,
                 "a schematic's block entities and entities are of data version %d, and are not "
                 "converted to %d",
                 from->data_version, job->self->data_version);
    return WICK_OK;
}

static wick_status load(load_job *job, mc_span bytes, wick_schematic_info *info,
                        wick_error *error) {
    TRY(parse(job, bytes, error));
    TRY(find_ids(job, WICK_NAME_STATE, error));
    TRY(find_ids(job, WICK_NAME_BIOME, error));
    TRY(job->edits->create_buffer(job->self->engine, NULL, &job->buffer, error));
    TRY(fill_buffer(job, error));
    return report(job, info, error);
}

wick_status minecraft_load_schematic(wick_engine *engine, const void *bytes, uint64_t length,
                                     const wick_schematic_load_options *options,
                                     wick_schematic_info *info, wick_handle *buffer,
                                     wick_error *error) {
    load_job job = {0};
    TRY(game_find(engine, &job.self, error));
    if (!bytes || !buffer)
        return fail(error, WICK_INVALID,
                    "load_schematic needs bytes, and somewhere to put the buffer");
    if (options)
        TRY(sized_read(&job.options, sizeof job.options, options, "wick_schematic_load_options",
                       error));
    if (job.options.flags & ~WICK_SCHEMATIC_AT_CORNER)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the flags 0x%x",
                    job.options.flags);
    if (!mc_is_in_a_world(job.options.x) || !mc_is_in_a_world(job.options.y) ||
        !mc_is_in_a_world(job.options.z))
        return fail(error, WICK_INVALID, "the corner lies outside any world");
    if (length > WICK_MAX_SCHEMATIC_BYTES)
        return fail(error, WICK_LIMIT, "it is larger than the limit of %u bytes",
                    WICK_MAX_SCHEMATIC_BYTES);
    job.edits = engine->features[FEATURE_EDIT]->table;
    mc_schematic_init(&job.schematic, &job.self->allocator);
    const wick_status status = load(&job, (mc_span){bytes, (size_t)length}, info, error);
    mc_schematic_free(&job.schematic);
    if (status == WICK_OK)
        *buffer = job.buffer;
    else if (job.buffer)
        BUFFER_CALL(&job, destroy_buffer, NULL);
    return status;
}
