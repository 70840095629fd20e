#include "anvil/region_edit.h"

#include <stdlib.h>
#include <unistd.h>

#include "anvil/compression.h"
#include "anvil/sector_map.h"
#include "minecraft/base/bytes.h"
#include "minecraft/chunk/versions.h"
#include "support/folder.h"
#include "support/replacement.h"

#define COMPRESSION_AT (REGION_CHUNK_HEAD_BYTES - 1)
#define RUN_BYTES ((size_t)64 << 10)

typedef struct edited_chunk edited_chunk;

typedef struct region_job {
    const region_edit *edit;
    const region_file *old;
    const char *folder;
    const char *model; // for the permissions of new files
    metadata_mode how;
    replacement *files; // the .mcc files, and last the region
    size_t file_count;
    bool is_replaced[REGION_CHUNKS]; // its sectors, that is
} region_job;

bool region_edit_put(region_edit *edit, int32_t x, int32_t z, const stored_chunk *chunk,
                     mc_error *why) {
    size_t size = REGION_CHUNK_HEAD_BYTES + chunk->bytes.size;
    bool external = chunk->external || region_sectors_for(size) > REGION_MAX_SECTORS;
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return mc_fail(why, "out of memory");
    mc_store_be32(bytes, external ? 1 : (uint32_t)chunk->bytes.size + 1);
    bytes[COMPRESSION_AT] = (uint8_t)(chunk->compression | (external ? REGION_EXTERNAL : 0));
    memcpy(bytes + REGION_CHUNK_HEAD_BYTES, chunk->bytes.bytes, chunk->bytes.size);
    edited_chunk *slot = &edit->chunks[region_slot(x, z)];
    free(slot->bytes);
    *slot = (edited_chunk){bytes, size, .timestamp = chunk->timestamp};
    return true;
}

void region_edit_remove(region_edit *edit, int32_t x, int32_t z) {
    edited_chunk *slot = &edit->chunks[region_slot(x, z)];
    free(slot->bytes);
    *slot = (edited_chunk){.is_removed = true};
}

const char *region_obstacle(const stored_chunk *chunk, size_t nbt_size, int32_t data_version) {
    _Static_assert(ANVIL_MAX_CHUNK_BYTES >> 20 == 64, "the message states it");
    if (nbt_size > ANVIL_MAX_CHUNK_BYTES || chunk->bytes.size > ANVIL_MAX_CHUNK_BYTES)
        return "outgrow the limit of 64 MiB";
    if (data_version < MC_VERSION_EXTERNAL_CHUNKS && !chunk->external &&
        region_sectors_for(REGION_CHUNK_HEAD_BYTES + chunk->bytes.size) > REGION_MAX_SECTORS)
        return "need a .mcc file, which 1.14 does not read";
    return NULL;
}

bool region_edit_is_empty(const region_edit *edit) {
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        if (edit->chunks[slot].bytes || edit->chunks[slot].is_removed)
            return false;
    return true;
}

void region_edit_free(region_edit *edit) {
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        free(edit->chunks[slot].bytes);
    memset(edit, 0, sizeof *edit);
}

static bool is_external(const edited_chunk *chunk) {
    return chunk->bytes && chunk->bytes[COMPRESSION_AT] & REGION_EXTERNAL;
}

static replacement *begin_file(region_job *job, const char *path, mc_error *why) {
    replacement *file = &job->files[job->file_count++];
    return replacement_begin(file, path, job->model, job->how, why) ? file : NULL;
}

static bool draft_external(region_job *job, unsigned slot, mc_error *why) {
    const edited_chunk *chunk = &job->edit->chunks[slot];
    size_t size = chunk->size - REGION_CHUNK_HEAD_BYTES;
    const wick_chunk_pos at = region_chunk_at(job->old->position, slot);
    char path[PATH_MAX];
    if (!region_external_path(path, job->folder, at.x, at.z, why))
        return false;
    replacement *file = begin_file(job, path, why);
    return file && replacement_write(file, 0, chunk->bytes + REGION_CHUNK_HEAD_BYTES, size, why) &&
           replacement_sync(file, size, why);
}

static bool copy_kept_sectors(const region_file *old, const sector_map *map, replacement *file,
                              mc_error *why) {
    for (size_t first = REGION_HEADER_SECTORS, count; (count = sector_map_next_kept(map, &first));
         first += count) {
        uint64_t start = (uint64_t)first * REGION_SECTOR_BYTES;
        uint64_t end = start + (uint64_t)count * REGION_SECTOR_BYTES;
        end = end < old->size ? end : old->size;
        if (start < end && !replacement_copy(file, old->descriptor, start, end - start, why))
            return false;
    }
    return true;
}

// Sectors that follow one another, and wait to be written. A write for each chunk would cost the
// kernel more than a small chunk's light costs us.
typedef struct sector_run {
    replacement *file;
    uint64_t offset;
    mc_buffer bytes;
} sector_run;

static bool flush_run(sector_run *run, mc_error *why) {
    size_t size = run->bytes.size;
    run->bytes.size = 0;
    return replacement_write(run->file, run->offset, run->bytes.bytes, size, why);
}

static bool add_to_run(sector_run *run, uint32_t location, const uint8_t *bytes, size_t size,
                       mc_error *why) {
    static const uint8_t padding[REGION_SECTOR_BYTES];
    uint64_t offset = (uint64_t)(location >> 8) * REGION_SECTOR_BYTES;
    if (offset != run->offset + run->bytes.size || run->bytes.size >= RUN_BYTES) {
        if (!flush_run(run, why))
            return false;
        run->offset = offset;
    }
    return (mc_put_bytes(&run->bytes, bytes, size) &&
            mc_put_bytes(&run->bytes, padding, -size % REGION_SECTOR_BYTES)) ||
           mc_fail(why, "out of memory");
}

static bool place_chunk(const edited_chunk *chunk, sector_map *map, sector_run *run,
                        uint32_t *location, mc_error *why) {
    size_t size = is_external(chunk) ? REGION_CHUNK_HEAD_BYTES : chunk->size;
    *location = sector_map_take(map, (uint32_t)region_sectors_for(size));
    return *location ? add_to_run(run, *location, chunk->bytes, size, why)
                     : mc_fail(why, "%s: the file is too large to add to", run->file->path);
}

static bool place_chunks(const region_job *job, sector_map *map, replacement *file, mc_error *why) {
    uint8_t header[REGION_HEADER_SECTORS][REGION_SECTOR_BYTES] = {{0}};
    sector_run run = {.file = file};
    bool done = true;
    for (unsigned slot = 0; done && slot < REGION_CHUNKS; slot++) {
        const edited_chunk *chunk = &job->edit->chunks[slot];
        uint32_t location = job->old->locations[slot];
        if (chunk->is_removed)
            continue;
        if (job->is_replaced[slot])
            done = place_chunk(chunk, map, &run, &location, why);
        mc_store_be32(header[0] + 4 * slot, location);
        mc_store_be32(header[1] + 4 * slot,
                      chunk->timestamp ? chunk->timestamp : job->old->timestamps[slot]);
    }
    done = done && flush_run(&run, why) && replacement_write(file, 0, header, sizeof header, why);
    mc_buffer_free(&run.bytes);
    return done;
}

// Then only its .mcc file changes, and the region is the same whether or not that was done before.
static bool stays_external(const region_job *job, unsigned slot) {
    const edited_chunk *chunk = &job->edit->chunks[slot];
    uint32_t location = job->old->locations[slot];
    uint8_t head[REGION_CHUNK_HEAD_BYTES];
    return is_external(chunk) && location >> 8 >= REGION_HEADER_SECTORS && (location & 0xFF) > 0 &&
           pread(job->old->descriptor, head, sizeof head,
                 (off_t)(location >> 8) * REGION_SECTOR_BYTES) == sizeof head &&
           memcmp(head, chunk->bytes, sizeof head) == 0;
}

static bool draft_region(region_job *job, mc_error *why) {
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        job->is_replaced[slot] = job->edit->chunks[slot].is_removed ||
                                 (job->edit->chunks[slot].bytes && !stays_external(job, slot));
    char path[PATH_MAX];
    sector_map map;
    if (!region_path(path, job->folder, job->old->position, why) ||
        !sector_map_create(&map, job->old, job->is_replaced, why))
        return false;
    replacement *file = begin_file(job, path, why);
    bool done = file && copy_kept_sectors(job->old, &map, file, why) &&
                place_chunks(job, &map, file, why) &&
                replacement_sync(file, (uint64_t)map.end * REGION_SECTOR_BYTES, why);
    sector_map_free(&map);
    return done;
}

static bool write_files(region_job *job, mc_error *why) {
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        if (is_external(&job->edit->chunks[slot]) && !draft_external(job, slot, why))
            return false;
    if (!draft_region(job, why))
        return false;
    // Games before 1.16 and most editors take no lock.
    if (!region_is_unchanged(job->old))
        return mc_fail(why, "%s: another program changed it meanwhile, so it is left alone",
                       job->old->path);
    for (size_t i = 0; i < job->file_count; i++)
        if (!replacement_publish(&job->files[i], why) ||
            !folder_sync_parent(job->files[i].path, why))
            return false;
    return true;
}

bool region_edit_write(const region_edit *edit, const region_file *old, const char *copy_folder,
                       mc_error *why) {
    size_t most_files = 1;
    for (unsigned slot = 0; slot < REGION_CHUNKS; slot++)
        most_files += is_external(&edit->chunks[slot]);
    region_job job = {.edit = edit,
                      .old = old,
                      .folder = copy_folder ? copy_folder : old->folder,
                      .model = old->descriptor >= 0 ? old->path : edit->model,
                      .how = copy_folder ? METADATA_OF_COPY : METADATA_OF_ORIGINAL,
                      .files = malloc(most_files * sizeof *job.files)};
    if (!job.files)
        return mc_fail(why, "out of memory");
    bool done = write_files(&job, why);
    for (size_t i = 0; i < job.file_count; i++)
        replacement_end(&job.files[i]);
    free(job.files);
    return done;
}
