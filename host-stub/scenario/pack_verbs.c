// The scenario's line that opens a pack: its chunks become the host's own, all unloaded.

#include <stdlib.h>

#include "pack/file.h"
#include "scenario/named_file.h"

typedef struct pack_import {
    scenario *s;
    session wick;
    store_ref store;
} pack_import;

#define STORE_CALL(job, why, call, ...)                                                            \
    SESSION_CALL(&(job)->wick, why, (job)->wick.stores.call, (job)->store.handle, __VA_ARGS__)

static wick_status keep_payload(void *extras, uint32_t cell, const void *bytes, uint32_t length) {
    return host_extras_set_payload(extras, cell, bytes, length) ? WICK_OK : WICK_NO_MEMORY;
}

static bool copy_section(pack_import *job, host_chunk *chunk, uint32_t index, mc_error *why) {
    const int32_t y = job->s->world.min_section + (int32_t)index;
    uint32_t states[WICK_SECTION_CELLS];
    if (!STORE_CALL(job, why, get_section, chunk->x, y, chunk->z, states))
        return false;
    host_extras *extras = host_chunk_ensure_extras(chunk, index);
    if (!extras || !host_section_pack(&chunk->sections[index], states))
        return mc_fail(why, "out of memory");
    return STORE_CALL(job, why, get_biomes, chunk->x, y, chunk->z, extras->biomes) &&
           STORE_CALL(job, why, list_payloads, chunk->x, y, chunk->z, keep_payload, extras);
}

static bool copy_trusted_light(pack_import *job, host_chunk *chunk, mc_error *why) {
    uint8_t array[WICK_LIGHT_BYTES];
    for (uint32_t i = 0, level; i < 2 * (chunk->section_count + 2); i++) {
        const int32_t y = job->s->world.min_section - 1 + (int32_t)(i / 2);
        if (!STORE_CALL(job, why, get_light, i % 2, chunk->x, y, chunk->z, array, &level))
            return false;
        if (level != WICK_LEVEL_ABSENT &&
            !host_chunk_store_light(chunk, i % 2, i / 2, level, array))
            return mc_fail(why, "out of memory");
    }
    chunk->trusted = true;
    return true;
}

static bool copy_chunk(pack_import *job, const wick_stored_chunk *at, mc_error *why) {
    host_chunk *chunk = host_world_ensure(&job->s->world, at->x, at->z, why);
    for (uint32_t i = 0; chunk && i < chunk->section_count; i++)
        if (!copy_section(job, chunk, i, why))
            return false;
    return chunk && (!(at->flags & WICK_STORED_TRUSTED) || copy_trusted_light(job, chunk, why));
}

static bool copy_store(pack_import *job, mc_error *why) {
    wick_store_info info = {.size = sizeof info};
    if (!STORE_CALL(job, why, store_info, &info))
        return false;
    if (info.air != MC_AIR)
        return mc_fail(why, "the pack's unwritten chunks are not air, as a scenario's are");
    job->s->options = (wick_world_options){.size = sizeof job->s->options,
                                           .flags = info.flags,
                                           .min_y = info.min_y,
                                           .height = info.height,
                                           .min_chunk_x = info.min_chunk_x,
                                           .min_chunk_z = info.min_chunk_z,
                                           .max_chunk_x = info.max_chunk_x,
                                           .max_chunk_z = info.max_chunk_z};
    job->s->world = host_world_empty(info.min_y, info.height);
    uint32_t count = (uint32_t)info.chunks;
    wick_stored_chunk *chunks = calloc((size_t)count + 1, sizeof *chunks);
    if (!chunks)
        return mc_fail(why, "out of memory");
    bool done = STORE_CALL(job, why, list_chunks, chunks, count, sizeof *chunks, &count);
    for (uint32_t i = 0; done && i < count; i++)
        done = copy_chunk(job, &chunks[i], why);
    free(chunks);
    return done;
}

// The scenario's engine needs the world's extent, so the pack is read with one of its own.
static bool play_world_pack(scenario *s, words *line, mc_error *why) {
    char path[PATH_MAX];
    pack_import job = {.s = s};
    if (!take_file(s, line, path, why) ||
        !session_open(&job.wick, &s->common, mc_blocks_registry(s->blocks), why))
        return false;
    job.store = store_ref_of(&job.wick, 0);
    const bool copied = pack_file_open(&job.store, path, why) && copy_store(&job, why);
    session_close(&job.wick);
    return copied && scenario_start_engine(s, why);
}

const verb pack_verbs[] = {
    {"world pack FILE", play_world_pack},
    {0},
};
