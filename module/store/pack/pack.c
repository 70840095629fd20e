// Packing works on a snapshot, so the store and its world go on meanwhile. A part keeps the frame
// that is made for it, so the next pack encodes only what has changed.

#include <stdlib.h>
#include <xxhash.h>

#include "store/calls.h"
#include "store/changes.h"
#include "store/pack/header.h"
#include "store/pack/record.h"
#include "store/supplier.h"

typedef struct packer {
    store *snapshot;
    uint32_t level;
    chunk_list chunks;
    cold_frame *(*frames)[PARTS]; // by chunk; NULL where there is nothing to write
    entry *entries;
    name_table names;
    writer head, records;
} packer;

// Encodes without the lock, which the caller holds before and after.
static wick_status encode_unlocked(clone_group *group, chunk_part *from, uint32_t level,
                                   const wick_chunk_light *computed, cold_frame **out,
                                   wick_error *error) {
    TRY(part_decode(group, from, error));
    part_pin(group, from);
    group_unlock(group, WICK_OK);
    const wick_status status = part_encode(group, from, level, computed, out, error);
    group_lock(group);
    part_unpin(group, from);
    group->encodes += status == WICK_OK && !computed;
    return status;
}

// At the small level, light's own frame only tells whether there is any.
static wick_status take_frame(packer *job, size_t index, part_kind which, wick_error *error) {
    clone_group *group = job->snapshot->group;
    const wick_stored_chunk *at = &job->chunks.items[index];
    chunk_part *from = pages_part(&job->snapshot->pages, at->x, at->z, which);
    const bool usual = group->options.codec || (which == LIGHT && job->level == WICK_PACK_SMALL);
    const uint32_t level = usual ? WICK_PACK_DEFAULT : job->level;
    if (!from->cold || from->cold->repeats != level) {
        cold_frame *fresh;
        TRY(encode_unlocked(group, from, level, NULL, &fresh, error));
        part_set_frame(group, from, fresh);
    }
    job->frames[index][which] = from->cold->plain_length ? ref_retain(from->cold) : NULL;
    return WICK_OK;
}

static wick_status take_frames(void *context, size_t index, wick_error *error) {
    packer *job = context;
    const wick_stored_chunk *at = &job->chunks.items[index];
    wick_status status = WICK_OK;
    group_lock(job->snapshot->group);
    for (part_kind which = 0; which < PARTS && status == WICK_OK; which++)
        if (at->flags >> which & 1)
            status = take_frame(job, index, which, error);
    return group_unlock(job->snapshot->group, blame_chunk(status, at->x, at->z, error));
}

static wick_status take_difference(void *context, const wick_chunk_light *computed,
                                   wick_error *error) {
    packer *job = context;
    clone_group *group = job->snapshot->group;
    const wick_stored_chunk *at =
        bsearch(&(wick_stored_chunk){computed->x, computed->z, 0}, job->chunks.items,
                job->chunks.count, sizeof *at, compare_positions);
    cold_frame **slot = &job->frames[at - job->chunks.items][LIGHT];
    frame_drop(&group->engine->services, *slot);
    *slot = NULL;
    group_lock(group);
    chunk_part *from = pages_part(&job->snapshot->pages, at->x, at->z, LIGHT);
    const wick_status status = encode_unlocked(group, from, job->level, computed, slot, error);
    return group_unlock(group, blame_chunk(status, at->x, at->z, error));
}

// A reader will not have the blank chunks, so the light must be computed without them.
static wick_status list_lit(packer *job, chunk_list *lit, wick_error *error) {
    store *s = job->snapshot;
    for (size_t i = 0; i < job->chunks.count; i++) {
        const wick_stored_chunk *at = &job->chunks.items[i];
        if (job->frames[i][LIGHT] && !chunk_list_add(lit, &s->group->engine->services, *at))
            return fail_memory(error);
        if (!job->frames[i][LIGHT] && !job->frames[i][CONTENT])
            TRY(change_whole(s, at->x, at->z, NULL, error));
    }
    return WICK_OK;
}

static wick_status leave_out_light(packer *job, wick_error *error) {
    clone_group *group = job->snapshot->group;
    chunk_list lit = {0};
    group_lock(group);
    wick_status status = group_unlock(group, list_lit(job, &lit, error));
    const store_light_job light = {.blocks = job->snapshot,
                                   .engine = group->engine,
                                   .only_written = true,
                                   .deliver = take_difference,
                                   .context = job};
    if (status == WICK_OK)
        status = store_light(&light, &lit, error);
    chunk_list_free(&lit, &group->engine->services);
    return status;
}

// So that the records are not moved as they grow. A frame's own size is about that of its record.
static void reserve_records(packer *job) {
    size_t bytes = 0;
    for (size_t i = 0; i < job->chunks.count; i++)
        bytes += frame_size(job->frames[i][CONTENT]) + frame_size(job->frames[i][LIGHT]);
    write_span(&job->records, bytes);
    job->records.length = 0;
}

// Returns the number of entries.
static size_t write_records(packer *job) {
    writer *out = &job->records;
    size_t count = 0;
    for (size_t i = 0; i < job->chunks.count && !out->failed; i++) {
        const wick_stored_chunk *at = &job->chunks.items[i];
        const size_t start = out->length;
        uint32_t flags = at->flags & WICK_STORED_TRUSTED;
        for (part_kind which = 0; which < PARTS; which++) {
            if (!job->frames[i][which])
                continue;
            record_write(job->frames[i][which], which, &job->names, out);
            flags |= 1U << which;
        }
        const size_t length = out->length - start;
        if (length > 0)
            job->entries[count++] = (entry){.x = at->x,
                                            .z = at->z,
                                            .flags = flags,
                                            .length = (uint32_t)length,
                                            .checksum = XXH3_64bits(out->bytes + start, length)};
    }
    return count;
}

static wick_status encode_all(packer *job, wick_error *error) {
    const clone_group *group = job->snapshot->group;
    TRY(tasks_parallel_for(&group->engine->tasks, job->chunks.count, take_frames, job, error));
    if (job->level == WICK_PACK_SMALL)
        TRY(leave_out_light(job, error));
    names_number(&job->names, WICK_NAME_STATE, group->options.air, &job->records.failed);
    names_number(&job->names, WICK_NAME_BIOME, group->options.biome, &job->records.failed);
    reserve_records(job);
    const size_t count = write_records(job);
    if (job->records.failed)
        return fail_memory(error);
    const pack_contents contents = {.group = group,
                                    .level = job->level,
                                    .data = job->snapshot->data,
                                    .names = &job->names,
                                    .entries = job->entries,
                                    .count = count,
                                    .record_bytes = job->records.length};
    return directory_write(&contents, &job->head, error);
}

static wick_status encode_snapshot(packer *job, wick_error *error) {
    clone_group *group = job->snapshot->group;
    const host_services *services = &group->engine->services;
    group_lock(group);
    const bool listed = pages_list(&job->snapshot->pages, services, &job->chunks);
    group_unlock(group, WICK_OK);
    const size_t room = job->chunks.count + 1;
    job->frames = mem_alloc_zeroed(services, room * sizeof *job->frames);
    job->entries = mem_alloc(services, room * sizeof *job->entries);
    const wick_status status =
        listed && job->frames && job->entries ? encode_all(job, error) : fail_memory(error);
    for (size_t i = 0; job->frames && i < job->chunks.count; i++)
        for (part_kind which = 0; which < PARTS; which++)
            frame_drop(services, job->frames[i][which]);
    mem_free(services, job->frames, room * sizeof *job->frames);
    mem_free(services, job->entries, room * sizeof *job->entries);
    chunk_list_free(&job->chunks, services);
    return status;
}

wick_status store_pack(wick_engine *engine, wick_handle handle, uint32_t level, wick_write_fn write,
                       void *context, wick_error *error) {
    if (!write)
        return fail(error, WICK_INVALID, "pack needs a function to write with");
    if (level > WICK_PACK_SMALL)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the pack level %u", level);
    store *snapshot;
    TRY(store_snapshot(engine, handle, &snapshot, error));
    packer job = {.snapshot = snapshot,
                  .level = level,
                  .names = {.services = &engine->services, .registry = engine->registry},
                  .head.services = &engine->services,
                  .records.services = &engine->services};
    wick_status status = encode_snapshot(&job, error);
    store_destroy(snapshot);
    if (status == WICK_OK)
        status =
            pack_output(&engine->services, job.head.bytes, job.head.length, write, context, error);
    if (status == WICK_OK)
        status = pack_output(&engine->services, job.records.bytes, job.records.length, write,
                             context, error);
    names_free(&job.names);
    writer_free(&job.head);
    writer_free(&job.records);
    return status;
}
