#include "pack/regions.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "anvil/compressor.h"
#include "anvil/dimension.h"
#include "anvil/region_edit.h"
#include "pack/timestamps.h"
#include "support/file.h"
#include "support/folder.h"

typedef struct exporter {
    bridge way;
    unsigned compression;
    anvil_compressor compressor;
    nbt_output nbt;
    unpacked_world *result;
} exporter;

// The name comes from a file, so it must not lead out of the world.
static bool is_plain_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon && colon > name && colon[1] && !strchr(colon + 1, ':') && !strstr(name, "..") &&
           name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-./:")] == '\0';
}

static bool choose_folder(const bridge *way, const char *world, char *folder, problem *why) {
    const char *name = way->spellings.dimension;
    bool is_named = is_plain_name(name);
    if (strcmp(name, ANVIL_END) == 0)
        return path_format(folder, why, "%s/DIM1/region", world);
    if (strcmp(name, ANVIL_NETHER) == 0 || (!is_named && !way->has_sky))
        return path_format(folder, why, "%s/DIM-1/region", world);
    if (strcmp(name, ANVIL_OVERWORLD) == 0 || !is_named)
        return path_format(folder, why, "%s/region", world);
    int colon = (int)strcspn(name, ":");
    return path_format(folder, why, "%s/dimensions/%.*s/%s/region", world, colon, name,
                       name + colon + 1);
}

static bool refuse_entry(void *context, const char *folder, const char *name, problem *why) {
    (void)context;
    return problem_set(why, "%s is not empty: it has %s, and nothing is overwritten", folder, name);
}

static int compare_by_region(const void *left, const void *right) {
    const wick_stored_chunk *a = left, *b = right;
    return a->z >> 5 != b->z >> 5 ? (a->z >> 5) - (b->z >> 5) : (a->x >> 5) - (b->x >> 5);
}

static bool put_chunk(exporter *job, const wick_stored_chunk *at, region_edit *edit,
                      timestamps *saved, problem *why) {
    exported made;
    stored_chunk stored = {.compression = job->compression};
    if (!bridge_export(&job->way, at, &job->nbt, &made, why))
        return false;
    job->result->chunks[made.kind]++;
    timestamps_set(saved, at->x, at->z,
                   made.kind == EXPORT_EXACT ? made.timestamp : (uint32_t)time(NULL));
    return anvil_compress(&job->compressor, job->compression, nbt_written(&job->nbt), &stored.bytes,
                          why) &&
           region_edit_put(edit, at->x, at->z, &stored, why);
}

static bool write_region(exporter *job, const wick_stored_chunk *chunks, size_t count,
                         problem *why) {
    region_file absent;
    region_edit edit = {0};
    timestamps saved = {.folder = job->result->folder};
    region_pos position = {chunks->x >> 5, chunks->z >> 5};
    anvil_outcome outcome = region_open(&absent, job->result->folder, position, why);
    bool done = outcome == ANVIL_ABSENT ||
                (outcome == ANVIL_OK && problem_set(why, "%s has appeared meanwhile", absent.path));
    for (size_t i = 0; done && i < count; i++)
        done = put_chunk(job, &chunks[i], &edit, &saved, why);
    done = done && region_edit_write(&edit, &absent, NULL, why) && timestamps_write(&saved, why);
    job->result->regions += done;
    region_edit_free(&edit);
    region_close(&absent);
    return done;
}

static bool write_regions(exporter *job, problem *why) {
    uint32_t count;
    if (!BRIDGE_CALL(&job->way, why, list_chunks, NULL, 0, 0, &count))
        return false;
    wick_stored_chunk *chunks = calloc((size_t)count + 1, sizeof *chunks);
    if (!chunks)
        return problem_set(why, "out of memory");
    bool done = BRIDGE_CALL(&job->way, why, list_chunks, chunks, count, sizeof *chunks, &count);
    qsort(chunks, count, sizeof *chunks, compare_by_region);
    for (size_t first = 0, end = 0; done && first < count; first = end) {
        while (end < count && compare_by_region(&chunks[first], &chunks[end]) == 0)
            end++;
        done = write_region(job, chunks + first, end - first, why);
    }
    free(chunks);
    return done;
}

static bool write_world(exporter *job, const char *world, problem *why) {
    unpacked_world *result = job->result;
    result->height = job->way.height;
    result->has_sky = job->way.has_sky;
    if (!choose_folder(&job->way, world, result->folder, why) ||
        !folder_each(result->folder, refuse_entry, NULL, why) ||
        !folder_make(result->folder, 0777, why))
        return false;
    if (write_regions(job, why))
        return true;
    unpacked_world_remove(result, world);
    return false;
}

bool pack_to_regions(store_ref *scratch, block_table *blocks, const char *path, const char *world,
                     unsigned compression, unpacked_world *result, problem *why) {
    *result = (unpacked_world){0};
    if (!pack_file_open(scratch, path, why))
        return false;
    exporter job = {.compression = compression, .result = result};
    bool done = (bridge_open(&job.way, scratch, blocks, why) || problem_prefix(why, "%s", path)) &&
                write_world(&job, world, why);
    bridge_close(&job.way);
    anvil_compressor_free(&job.compressor);
    buffer_free(&job.nbt.bytes);
    scratch->api->destroy_store(scratch->engine, scratch->handle, NULL);
    return done;
}

static bool remove_region(void *context, const char *folder, const char *name, problem *why) {
    (void)context;
    char path[PATH_MAX];
    const char *dot = strrchr(name, '.');
    if (dot && (!strcmp(dot, ".mca") || !strcmp(dot, ".mcc")) &&
        path_format(path, why, "%s/%s", folder, name))
        unlink(path);
    return true;
}

void unpacked_world_remove(const unpacked_world *made, const char *world) {
    char path[PATH_MAX];
    if (!made->folder[0] || !path_format(path, NULL, "%s", made->folder))
        return;
    folder_each(path, remove_region, NULL, NULL);
    for (char *slash;
         strlen(path) > strlen(world) && rmdir(path) == 0 && (slash = strrchr(path, '/'));)
        *slash = '\0';
}
