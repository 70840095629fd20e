#include "commands/pack/gather.h"

#include <stdlib.h>

#include "anvil/compression.h"
#include "anvil/layout.h"
#include "anvil/reader.h"
#include "pack/convert/import.h"
#include "pack/regions.h"
#include "pack/settings.h"
#include "support/file.h"

typedef struct gathering {
    const workspace *space;
    const anvil_dimension *dimension;
    gathered *counts;
    anvil_height height;
    bool has_sky;
    anvil_reader *reader;
    chunk_converter *converter; // NULL in the first walk, which only measures
    progress meter;
    buffer stored; // of a sidecar
    anvil_inflater inflater;
    problem *why;
} gathering;

static bool is_sound(anvil_outcome outcome) {
    return outcome != ANVIL_DAMAGED && outcome != ANVIL_FAILED;
}

static void measure_chunk(gathering *job, anvil_outcome outcome, const anvil_chunk *chunk) {
    job->counts->unfinished += outcome == ANVIL_UNFINISHED;
    job->counts->outdated += outcome == ANVIL_OUTDATED;
    if (!chunk)
        return;
    job->counts->chunks++;
    job->height = anvil_height_union(job->height, chunk->height);
    job->has_sky |= anvil_has_sky(job->dimension, chunk->data_version);
}

static bool take_chunk(gathering *job, const region_file *region, int32_t x, int32_t z,
                       bool *is_packed) {
    anvil_chunk *chunk;
    anvil_outcome outcome =
        anvil_read_chunk(job->reader, region, x, z,
                         job->converter ? ANVIL_KEEP_NBT | ANVIL_KEEP_LIGHT : 0, &chunk, job->why);
    *is_packed = job->converter && chunk;
    if (!job->converter)
        measure_chunk(job, outcome, chunk);
    progress_advance(&job->meter, *is_packed);
    bool done = *is_packed ? import_chunk(job->converter, chunk,
                                          region->timestamps[region_slot(x, z)], job->why)
                           : is_sound(outcome);
    free(chunk);
    return done;
}

static bool take_sidecar(gathering *job, const region_file *region, sidecar_kind kind, int32_t x,
                         int32_t z) {
    stored_chunk stored;
    nbt_span nbt;
    anvil_outcome outcome = region_read(region, x, z, &job->stored, &stored, job->why);
    if (outcome == ANVIL_ABSENT)
        return true;
    if (outcome == ANVIL_OK)
        outcome = anvil_inflate(&job->inflater, stored.compression, stored.bytes,
                                WICK_MAX_DATA_BYTES, &nbt, job->why);
    job->counts->sidecars[kind]++;
    return (outcome == ANVIL_OK &&
            sidecar_attach(job->converter, x, z, &(sidecar){kind, stored.timestamp, nbt},
                           job->why)) ||
           problem_prefix(job->why, "%s: chunk %d, %d", region->path, x, z);
}

// `is_packed` is by slot.
static bool walk_sidecars(gathering *job, region_pos position, sidecar_kind kind,
                          const bool *is_packed) {
    char folder[PATH_MAX];
    if (!sidecar_folder(job->dimension->folder, kind, folder))
        return true;
    region_file region;
    bool done = is_sound(region_open(&region, folder, position, job->why));
    for (int32_t slot = 0; done && slot < REGION_CHUNKS; slot++)
        done = !is_packed[slot] ||
               take_sidecar(job, &region, kind, position.x * REGION_SIDE + slot % REGION_SIDE,
                            position.z * REGION_SIDE + slot / REGION_SIDE);
    region_close(&region);
    return done;
}

// Nothing outside the selection is read, so an arena comes quickly out of a large or damaged world.
static bool walk_region(gathering *job, region_pos position) {
    const chunk_area area =
        area_overlap(area_of_region(position), job->space->options->selection.area);
    if (area_is_empty(area))
        return true;
    region_file region;
    bool is_packed[REGION_CHUNKS] = {false};
    bool done = is_sound(region_open(&region, job->dimension->folder, position, job->why));
    for (int32_t z = area.min_z; done && z <= area.max_z; z++)
        for (int32_t x = area.min_x; done && x <= area.max_x; x++)
            done = take_chunk(job, &region, x, z, &is_packed[region_slot(x, z)]);
    region_close(&region);
    for (sidecar_kind kind = 0; done && job->converter && kind < SIDECAR_KINDS; kind++)
        done = walk_sidecars(job, position, kind, is_packed);
    return done;
}

static bool walk(gathering *job) {
    for (size_t i = 0; i < job->dimension->region_count; i++)
        if (!walk_region(job, job->dimension->regions[i]))
            return false;
    return true;
}

static bool create_store(const gathering *job, store_ref *store) {
    if (job->counts->chunks == 0)
        return problem_set(job->why, "%s: found no finished chunk to pack", job->dimension->folder);
    const wick_store_options options = {.size = sizeof options,
                                        .flags = job->has_sky ? 0 : WICK_WORLD_NO_SKY,
                                        .min_y = job->height.first_section * 16,
                                        .height = job->height.section_count * 16,
                                        .air = BLOCK_AIR};
    wick_error error;
    return store_ok(store->api->create_store(store->engine, &options, &store->handle, &error),
                    &error, job->why);
}

static bool take_settings(const anvil_dimension *dimension, dictionary *kept, problem *why) {
    char folder[PATH_MAX];
    kept->is_namespaced =
        strchr(dimension->name, ':') &&
        layout_place(dimension->world_folder, dimension->name, true, folder, NULL) &&
        path_is_same(folder, dimension->folder);
    return settings_gather(dimension->world_folder, &kept->settings, why);
}

static bool fill_store(gathering *job, const store_ref *store) {
    chunk_converter converter;
    job->converter = &converter;
    job->meter = progress_start("Packing", "chunks", job->counts->chunks);
    bool done = converter_open(&converter, store, job->space->blocks, job->why) &&
                take_settings(job->dimension, &converter.dictionary, job->why) && walk(job) &&
                import_finish(&converter, job->dimension->name, job->why);
    job->counts->has_settings = converter.dictionary.settings.bytes.size > 0;
    progress_erase();
    converter_close(&converter);
    job->converter = NULL;
    return done;
}

bool gather_world(const workspace *space, store_ref *store, gathered *counts, problem *why) {
    *counts = (gathered){0};
    gathering job = {space, space->world.dimensions, counts, .why = why};
    job.reader = anvil_reader_create(space->blocks, job.dimension->declared_height, why);
    bool done = job.reader && walk(&job) && create_store(&job, store) && fill_store(&job, store);
    anvil_reader_destroy(job.reader);
    anvil_inflater_free(&job.inflater);
    buffer_free(&job.stored);
    return done || problem_prefix(why, "nothing was packed");
}
