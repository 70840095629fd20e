// A store's height is fixed when it is made, so each dimension is walked twice: first to measure
// it, and then to pack it.

#include "commands/pack/pack_chunks.h"

#include <stdlib.h>
#include <unistd.h>

#include "anvil/compression.h"
#include "anvil/reader.h"
#include "pack/convert/import.h"
#include "pack/region_writer.h"
#include "pack/world_path.h"
#include "support/file.h"
#include "support/folder.h"

// Of a store that gets no chunk, where the world's settings state none.
#define DEFAULT_HEIGHT ((mc_height){-4, 24})

typedef struct dimension_walk {
    packing *job;
    const anvil_dimension *dimension;
    packed_dimension *packed;
    mc_height height;
    bool has_sky;
    anvil_reader *reader;
    chunk_converter converter;
    progress meter;
    mc_buffer stored;
    anvil_inflater inflater;
    bool in_store[REGION_CHUNKS]; // of the region under way, by slot
    mc_error *why;
} dimension_walk;

// One region file of one of the dimension's folders.
typedef struct region_walk {
    size_t folder;
    region_file file;
    char world_folder[PATH_MAX], world_path[PATH_MAX];
    bool has_member; // for its verbatim chunks
} region_walk;

static bool is_sound(mc_outcome outcome) {
    return outcome != MC_DAMAGED && outcome != MC_FAILED;
}

// Nothing outside the selection is read, so an arena comes quickly out of a large or damaged world.
static chunk_area selected_in(const dimension_walk *walk, region_pos position) {
    return area_overlap(area_of_region(position), walk->job->space->options->selection.area);
}

static bool measure_region(dimension_walk *walk, region_pos position) {
    const chunk_area area = selected_in(walk, position);
    if (area_is_empty(area))
        return true;
    region_file region;
    bool done = is_sound(region_open(&region, walk->dimension->folder, position, walk->why));
    for (int32_t z = area.min_z; done && z <= area.max_z; z++)
        for (int32_t x = area.min_x; done && x <= area.max_x; x++) {
            mc_chunk *chunk;
            const mc_outcome outcome =
                anvil_read_chunk(walk->reader, &region, x, z, 0, &chunk, walk->why);
            done = outcome != MC_FAILED;
            walk->meter.total += outcome != MC_ABSENT;
            if (outcome == MC_OK) {
                walk->height = mc_height_union(walk->height, chunk->height);
                walk->has_sky |= anvil_has_sky(walk->dimension, chunk->data_version);
            }
            free(chunk);
        }
    region_close(&region);
    return done;
}

static bool create_store(dimension_walk *walk, store_ref *store) {
    for (size_t i = 0; i < walk->dimension->region_count; i++)
        if (!measure_region(walk, walk->dimension->regions[i]))
            return false;
    if (walk->height.section_count == 0) {
        const mc_height declared = walk->dimension->declared_height;
        walk->height = declared.section_count ? declared : DEFAULT_HEIGHT;
        walk->has_sky = walk->dimension->sky != ANVIL_SKY_NO;
    }
    const wick_store_options options = {.size = sizeof options,
                                        .flags = walk->has_sky ? 0 : WICK_WORLD_NO_SKY,
                                        .min_y = walk->height.first_section * 16,
                                        .height = walk->height.section_count * 16,
                                        .air = MC_AIR};
    wick_error error;
    return store_ok(store->api->create_store(store->engine, &options, &store->handle, &error),
                    &error, walk->why);
}

static bool read_nbt(dimension_walk *walk, const region_walk *region, int32_t x, int32_t z,
                     verbatim_chunk *chunk) {
    stored_chunk stored;
    *chunk = (verbatim_chunk){.slot = region_slot(x, z),
                              .timestamp = region->file.timestamps[region_slot(x, z)]};
    return (region_read(&region->file, x, z, &walk->stored, &stored, walk->why) == MC_OK &&
            anvil_inflate(&walk->inflater, stored.compression, stored.bytes, ANVIL_MAX_CHUNK_BYTES,
                          &chunk->nbt, walk->why) == MC_OK) ||
           mc_error_prefix(walk->why, "%s: chunk %d, %d", region->file.path, x, z);
}

static void note_version(packing *job, int32_t version) {
    if (version > job->newest_version)
        job->newest_version = version;
}

static bool put_verbatim(dimension_walk *walk, region_walk *region, const verbatim_chunk *chunk) {
    spool *out = &walk->job->out;
    uint8_t head[VERBATIM_HEAD_BYTES];
    verbatim_chunk_head(chunk, head);
    note_version(walk->job, chunk_data_version(chunk->nbt));
    if (!region->has_member &&
        !spool_add(out, MEMBER_CHUNKS, region->world_path, (mc_span){0}, walk->why))
        return false;
    region->has_member = true;
    return spool_compress(out, (mc_span){head, sizeof head}, false, walk->why) &&
           spool_compress(out, chunk->nbt, false, walk->why);
}

// NBT that makes no sense to Wick may still do so to the game or a mod, so it is kept.
static bool put_other_terrain(dimension_walk *walk, region_walk *region, int32_t x, int32_t z,
                              mc_outcome outcome) {
    packing *job = walk->job;
    if (outcome == MC_DAMAGED && job->counts.unreadable++ == 0)
        job->first_unreadable = *walk->why;
    job->counts.unfinished += outcome == MC_UNFINISHED;
    job->counts.outdated += outcome == MC_OUTDATED;
    verbatim_chunk chunk;
    return read_nbt(walk, region, x, z, &chunk) &&
           (outcome != MC_DAMAGED || mc_nbt_parse(chunk.nbt, &(mc_nbt_value){0}, &(mc_error){0})) &&
           put_verbatim(walk, region, &chunk);
}

static bool put_terrain(dimension_walk *walk, region_walk *region, int32_t x, int32_t z) {
    const unsigned slot = region_slot(x, z);
    mc_chunk *chunk;
    const mc_outcome outcome = anvil_read_chunk(walk->reader, &region->file, x, z,
                                                MC_KEEP_NBT | MC_KEEP_LIGHT, &chunk, walk->why);
    walk->in_store[slot] = outcome == MC_OK;
    walk->packed->chunks++;
    progress_advance(&walk->meter, 1);
    const bool done =
        outcome == MC_OK
            ? import_chunk(&walk->converter, chunk, region->file.timestamps[slot], walk->why)
            : outcome != MC_FAILED && put_other_terrain(walk, region, x, z, outcome);
    free(chunk);
    return done;
}

static bool put_sidecar(dimension_walk *walk, region_walk *region, int32_t x, int32_t z) {
    verbatim_chunk chunk;
    walk->job->counts.sidecars[region->folder]++;
    if (!read_nbt(walk, region, x, z, &chunk))
        return false;
    if (!walk->in_store[chunk.slot])
        return put_verbatim(walk, region, &chunk);
    const sidecar attached = {(sidecar_kind)region->folder, chunk.timestamp, chunk.nbt};
    return sidecar_attach(&walk->converter, x, z, &attached, walk->why) ||
           mc_error_prefix(walk->why, "%s: chunk %d, %d", region->file.path, x, z);
}

// The game reads a .mcc file only for the chunk of its name, which is in the pack now.
static bool mark_external(dimension_walk *walk, const region_walk *region, int32_t x, int32_t z) {
    char path[PATH_MAX];
    return region_external_path(path, region->file.folder, x, z, walk->why) &&
           (access(path, F_OK) != 0 ||
            (region_external_path(path, region->world_folder, x, z, walk->why) &&
             packing_mark(walk->job, path)));
}

static bool put_chunk(dimension_walk *walk, region_walk *region, int32_t x, int32_t z) {
    return (region->folder == TERRAIN_FOLDER ? put_terrain : put_sidecar)(walk, region, x, z) &&
           mark_external(walk, region, x, z);
}

static bool put_chunks(dimension_walk *walk, region_walk *region) {
    const region_pos position = region->file.position;
    const chunk_area area = selected_in(walk, position);
    bool has_any = false, has_all = true;
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++) {
        const wick_chunk_pos at = region_chunk_at(position, slot);
        if (region->file.locations[slot] == 0)
            continue;
        has_any = true;
        if (!area_holds(area, at.x, at.z))
            has_all = false;
        else if (!put_chunk(walk, region, at.x, at.z))
            return false;
    }
    return (!region->has_member ||
            spool_compress(&walk->job->out, (mc_span){0}, true, walk->why)) &&
           (!has_any || !has_all || packing_mark(walk->job, region->world_path));
}

// Gives the path of another of a dimension's folders from that of its regions.
static bool folder_beside(const char *regions, size_t folder, char path[PATH_MAX]) {
    const char *name = basename(regions);
    if (folder == TERRAIN_FOLDER)
        return path_format(path, NULL, "%s", regions);
    return strcmp(name, chunk_folder_names[TERRAIN_FOLDER]) == 0 &&
           path_format(path, NULL, "%.*s%s", (int)(name - regions), regions,
                       chunk_folder_names[folder]);
}

static bool put_region(dimension_walk *walk, size_t folder, region_pos position) {
    char path[PATH_MAX];
    region_walk region = {.folder = folder};
    if (area_is_empty(selected_in(walk, position)) ||
        !folder_beside(walk->dimension->folder, folder, path) || !path_is_folder(path))
        return true;
    if (!folder_beside(walk->packed->location, folder, region.world_folder) ||
        !region_path(region.world_path, region.world_folder, position, NULL))
        return mc_fail(walk->why, "%s: the path is too long", path);
    const bool done =
        is_sound(region_open(&region.file, path, position, walk->why)) && put_chunks(walk, &region);
    region_close(&region.file);
    return done;
}

static bool note_region(void *positions, const char *folder, const char *name, mc_error *why) {
    (void)folder;
    region_pos position;
    return !region_parse_name(name, &position) ||
           mc_put_bytes(positions, &position, sizeof position) || mc_fail(why, "out of memory");
}

// Entities may lie in a region that has no terrain, so all three folders are listed.
static bool put_regions(dimension_walk *walk) {
    char path[PATH_MAX];
    mc_buffer listed = {0};
    bool done = true;
    for (size_t folder = 0; done && folder < CHUNK_FOLDERS; folder++)
        done = !folder_beside(walk->dimension->folder, folder, path) ||
               folder_each(path, note_region, &listed, walk->why);
    region_pos *positions = (region_pos *)listed.bytes;
    const size_t count = listed.size / sizeof *positions;
    if (count > 0)
        qsort(positions, count, sizeof *positions, region_pos_compare);
    for (size_t i = 0; done && i < count; i++) {
        if (i > 0 && region_pos_compare(&positions[i - 1], &positions[i]) == 0)
            continue;
        memset(walk->in_store, 0, sizeof walk->in_store);
        done = put_region(walk, TERRAIN_FOLDER, positions[i]);
        for (size_t folder = 0; done && folder < SIDECAR_KINDS; folder++)
            done = put_region(walk, folder, positions[i]);
    }
    mc_buffer_free(&listed);
    return done;
}

static bool fill_store(dimension_walk *walk, const store_ref *store, mc_span settings) {
    mc_dictionary *known = &walk->converter.dictionary;
    bool done = converter_open(&walk->converter, store, walk->job->space->blocks, walk->why);
    known->is_namespaced = world_path_within(walk->packed->location, "/dimensions") != NULL;
    if (settings.size > 0)
        mc_put_bytes(&known->settings, settings.bytes, settings.size);
    done = done && (!known->settings.failed || mc_fail(walk->why, "out of memory")) &&
           put_regions(walk) && import_finish(&walk->converter, walk->dimension->name, walk->why);
    note_version(walk->job, known->data_version);
    progress_erase();
    converter_close(&walk->converter);
    return done;
}

static bool pack_dimension(packing *job, size_t index, mc_span settings) {
    packed_dimension *packed = &job->dimensions[index];
    dimension_walk walk = {job, &job->space->world.dimensions[index], packed,
                           .meter = progress_start("Packing", "chunks", 0), .why = job->why};
    store_ref store = job->module;
    const mc_span location = {(const uint8_t *)packed->location, strlen(packed->location)};
    walk.reader =
        anvil_reader_create(job->space->blocks, walk.dimension->declared_height, job->why);
    const bool done = walk.reader && create_store(&walk, &store) &&
                      fill_store(&walk, &store, settings) &&
                      spool_add_store(&job->out, packed->name, &store, job->why) &&
                      spool_add(&job->out, MEMBER_LOCATION, packed->name, location, job->why);
    job->counts.chunks += packed->chunks;
    if (store.handle)
        store.api->destroy_store(store.engine, store.handle, NULL);
    anvil_reader_destroy(walk.reader);
    anvil_inflater_free(&walk.inflater);
    mc_buffer_free(&walk.stored);
    return done;
}

bool pack_chunks(packing *job, mc_span settings) {
    for (size_t i = 0; i < job->space->world.dimension_count; i++)
        if (!pack_dimension(job, i, settings))
            return false;
    return job->counts.chunks > 0 || !world_options_select_chunks(job->space->options) ||
           mc_fail(job->why, "%s: found no chunk between those corners", job->space->options->path);
}
