#include "pack/regions.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "anvil/compressor.h"
#include "anvil/layout.h"
#include "anvil/lock.h"
#include "anvil/region_edit.h"
#include "pack/settings.h"
#include "support/file.h"
#include "support/folder.h"

bool sidecar_folder(const char *regions, sidecar_kind kind, char folder[PATH_MAX]) {
    const char *name = basename(regions);
    return strcmp(name, "region") == 0 && path_format(folder, NULL, "%.*s%s", (int)(name - regions),
                                                      regions, sidecar_folders[kind]);
}

typedef struct exporter {
    chunk_converter converter;
    unsigned compression;
    anvil_compressor compressor;
    nbt_output nbt;
    region_edit chunks, sidecars[SIDECAR_KINDS]; // of the region that is under converter
    unpacked_world *result;
} exporter;

// The name comes from a file, so it must not lead out of the world.
static bool is_plain_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon && colon > name && colon[1] && !strchr(colon + 1, ':') && !strstr(name, "..") &&
           name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-./:")] == '\0';
}

// A world that has settings of its own decides its layout.
static bool is_namespaced(const chunk_converter *converter, const char *world) {
    char path[PATH_MAX];
    if (!settings_exist(world))
        return converter->dictionary.is_namespaced;
    return (path_format(path, NULL, "%s/" SETTINGS_FOLDER, world) && path_is_folder(path)) ||
           (path_format(path, NULL, "%s/dimensions/minecraft/overworld", world) &&
            path_is_folder(path));
}

static bool choose_folder(const chunk_converter *converter, const char *world, char *folder,
                          problem *why) {
    const char *name = converter->dictionary.dimension;
    if (!is_plain_name(name) && !layout_is_numbered_dimension(name))
        name = converter->has_sky ? ANVIL_OVERWORLD : ANVIL_NETHER;
    return layout_place(world, name, is_namespaced(converter, world), folder, why);
}

static int compare_by_region(const void *left, const void *right) {
    const wick_stored_chunk *a = left, *b = right;
    return a->z >> 5 != b->z >> 5 ? (a->z >> 5) - (b->z >> 5) : (a->x >> 5) - (b->x >> 5);
}

static bool put_nbt(exporter *job, region_edit *edit, const wick_stored_chunk *at, nbt_span nbt,
                    uint32_t timestamp, problem *why) {
    stored_chunk stored = {.compression = job->compression, .timestamp = timestamp};
    return anvil_compress(&job->compressor, job->compression, nbt, &stored.bytes, why) &&
           region_edit_put(edit, at->x, at->z, &stored, why);
}

// A folder of sidecars is ours from when the first of them is counted.
static bool put_sidecar(exporter *job, const wick_stored_chunk *at, const sidecar *next,
                        problem *why) {
    char folder[PATH_MAX];
    uint64_t *count = &job->result->sidecars[next->kind];
    if (!sidecar_folder(job->result->folder, next->kind, folder))
        return problem_set(why, "%s: the path is too long", job->result->folder);
    if (*count == 0 && !folder_require_empty(folder, why))
        return false;
    ++*count;
    return put_nbt(job, &job->sidecars[next->kind], at, next->nbt, next->timestamp, why);
}

static bool put_chunk(exporter *job, const wick_stored_chunk *at, problem *why) {
    exported made;
    if (!export_chunk(&job->converter, at, &job->nbt, &made, why))
        return false;
    job->result->chunks[made.kind]++;
    const bool is_exact = made.kind == EXPORT_EXACT;
    sidecar sidecars[SIDECAR_KINDS];
    if (!sidecars_read(made.sidecars, sidecars, why))
        return problem_prefix(why, "chunk %d, %d", at->x, at->z);
    // Points of interest follow from the blocks, and the game finds them again where it has none.
    for (sidecar_kind kind = 0; kind < SIDECAR_KINDS; kind++)
        if (sidecars[kind].nbt.bytes && (kind != SIDECAR_POI || is_exact) &&
            !put_sidecar(job, at, &sidecars[kind], why))
            return false;
    return put_nbt(job, &job->chunks, at, nbt_written(&job->nbt),
                   is_exact ? made.timestamp : (uint32_t)time(NULL), why);
}

static bool write_edit(const region_edit *edit, const char *folder, region_pos position,
                       problem *why) {
    if (region_edit_is_empty(edit))
        return true;
    region_file absent;
    anvil_outcome outcome = region_open(&absent, folder, position, why);
    bool done =
        outcome == ANVIL_ABSENT
            ? folder_make(folder, ACCESSPERMS, why) && region_edit_write(edit, &absent, NULL, why)
            : outcome == ANVIL_OK && problem_set(why, "%s has appeared meanwhile", absent.path);
    region_close(&absent);
    return done;
}

static bool write_region(exporter *job, const wick_stored_chunk *chunks, size_t count,
                         problem *why) {
    const region_pos position = {chunks->x >> 5, chunks->z >> 5};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = put_chunk(job, &chunks[i], why);
    done = done && write_edit(&job->chunks, job->result->folder, position, why);
    region_edit_free(&job->chunks);
    for (sidecar_kind kind = 0; kind < SIDECAR_KINDS; kind++) {
        char folder[PATH_MAX];
        if (done && sidecar_folder(job->result->folder, kind, folder))
            done = write_edit(&job->sidecars[kind], folder, position, why);
        region_edit_free(&job->sidecars[kind]);
    }
    job->result->regions += done;
    return done;
}

static bool write_regions(exporter *job, problem *why) {
    uint32_t count;
    if (!CONVERTER_CALL(&job->converter, why, list_chunks, NULL, 0, 0, &count))
        return false;
    wick_stored_chunk *chunks = calloc((size_t)count + 1, sizeof *chunks);
    if (!chunks)
        return problem_set(why, "out of memory");
    bool done =
        CONVERTER_CALL(&job->converter, why, list_chunks, chunks, count, sizeof *chunks, &count);
    qsort(chunks, count, sizeof *chunks, compare_by_region);
    for (size_t first = 0, end = 0; done && first < count; first = end) {
        while (end < count && compare_by_region(&chunks[first], &chunks[end]) == 0)
            end++;
        done = write_region(job, chunks + first, end - first, why);
    }
    free(chunks);
    return done;
}

static bool write_settings(exporter *job, const char *world, problem *why) {
    const nbt_value files = {NBT_COMPOUND, nbt_written(&job->converter.dictionary.settings)};
    job->result->settings = settings_exist(world) ? SETTINGS_OF_WORLD
                            : files.payload.size  ? SETTINGS_OF_PACK
                                                  : SETTINGS_NOWHERE;
    return job->result->settings != SETTINGS_OF_PACK || settings_restore(files, world, why);
}

static bool write_world(exporter *job, const char *world, problem *why) {
    unpacked_world *result = job->result;
    result->height = job->converter.height;
    result->has_sky = job->converter.has_sky;
    anvil_lock lock;
    if (!choose_folder(&job->converter, world, result->folder, why) ||
        !folder_require_empty(result->folder, why) ||
        !anvil_lock_if_lockable(&lock, world, LOCK_TO_WRITE_PART, why))
        return false;
    bool done = folder_make(result->folder, ACCESSPERMS, why) && write_regions(job, why) &&
                write_settings(job, world, why);
    if (!done)
        unpacked_world_remove(result, world);
    anvil_unlock(&lock);
    return done;
}

bool pack_to_regions(store_ref *scratch, block_table *blocks, const char *path, const char *world,
                     unsigned compression, unpacked_world *result, problem *why) {
    *result = (unpacked_world){0};
    if (!pack_file_open(scratch, path, why))
        return false;
    exporter job = {.compression = compression, .result = result};
    bool done =
        (converter_open(&job.converter, scratch, blocks, why) || problem_prefix(why, "%s", path)) &&
        write_world(&job, world, why);
    converter_close(&job.converter);
    anvil_compressor_free(&job.compressor);
    buffer_free(&job.nbt.bytes);
    scratch->api->destroy_store(scratch->engine, scratch->handle, NULL);
    return done;
}

static bool remove_file(void *context, const char *folder, const char *name, problem *why) {
    (void)context;
    char path[PATH_MAX];
    const char *dot = strrchr(name, '.');
    if (dot && (!strcmp(dot, ".mca") || !strcmp(dot, ".mcc") || !strcmp(dot, ".dat")) &&
        path_format(path, why, "%s/%s", folder, name))
        unlink(path);
    return true;
}

// Overwrites `path`.
static void remove_folder(char *path, const char *world) {
    folder_each(path, remove_file, NULL, NULL);
    for (char *slash;
         strlen(path) > strlen(world) && rmdir(path) == 0 && (slash = strrchr(path, '/'));)
        *slash = '\0';
}

void unpacked_world_remove(const unpacked_world *made, const char *world) {
    char path[PATH_MAX];
    if (made->settings == SETTINGS_OF_PACK) {
        if (path_format(path, NULL, "%s/" SETTINGS_LEVEL, world))
            unlink(path);
        if (path_format(path, NULL, "%s/" SETTINGS_FOLDER, world))
            remove_folder(path, world);
    }
    for (sidecar_kind kind = 0; kind < SIDECAR_KINDS; kind++)
        if (made->sidecars[kind] > 0 && sidecar_folder(made->folder, kind, path))
            remove_folder(path, world);
    if (made->folder[0] && path_format(path, NULL, "%s", made->folder))
        remove_folder(path, world);
}
