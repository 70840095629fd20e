#include "pack/extract_chunks.h"

#include <stdlib.h>
#include <time.h>

#include "minecraft/chunk/versions.h"
#include "pack/member.h"

bool extract_verbatim_chunks(const wick_pack_member *member, region_pos position,
                             region_writer *writer, uint64_t *count, mc_error *why) {
    member_reader reader = {.stored = {member->bytes, member->length}};
    mc_buffer storage = {0};
    verbatim_chunk next;
    bool done;
    do {
        done = member_read_chunk(&reader, &storage, &next, why) ||
               mc_error_prefix(why, "the pack's member %s", member->name);
        const wick_chunk_pos at = region_chunk_at(position, next.slot);
        const outgoing_chunk chunk = {at.x, at.z, next.nbt, .timestamp = next.timestamp};
        done = done && (!next.nbt.bytes || region_writer_put(writer, &chunk, why));
        *count += next.nbt.bytes != NULL;
    } while (done && next.nbt.bytes);
    mc_buffer_free(&storage);
    member_reader_free(&reader);
    return done && region_writer_flush(writer, why);
}

typedef struct listed_chunk {
    wick_stored_chunk at;
    bool has_summary; // only fresh chunks and their neighbours get one
    chunk_summary summary;
} listed_chunk;

typedef struct exporter {
    chunk_converter *converter;
    region_writer *writers;
    bool only_terrain, ends_in_air;
    listed_chunk *chunks;
    size_t count;
    mc_buffer nbt;
    extracted_chunks *counts;
} exporter;

// A store takes every chunk that it lacks for air. That holds for a world that began in a store.
// Around chunks that came from the game, by `pack` or a server's import, it has yet to generate
// terrain.
static bool find_what_lies_beyond(exporter *job, const wick_stored_chunk *all, uint32_t count,
                                  mc_error *why) {
    bool is_from_game = job->converter->dictionary.was_read;
    for (uint32_t i = 0; !is_from_game && i < count; i++)
        if (!export_has_template(job->converter, &all[i], &is_from_game, why))
            return false;
    job->ends_in_air = !is_from_game;
    return true;
}

static bool list_chunks(exporter *job, mc_error *why) {
    uint32_t total;
    if (!CONVERTER_CALL(job->converter, why, list_chunks, NULL, 0, 0, &total))
        return false;
    wick_stored_chunk *all = calloc((size_t)total + 1, sizeof *all);
    job->chunks = calloc((size_t)total + 1, sizeof *job->chunks);
    if (!all || !job->chunks) {
        free(all);
        return mc_fail(why, "out of memory");
    }
    const bool done =
        CONVERTER_CALL(job->converter, why, list_chunks, all, total, sizeof *all, &total) &&
        find_what_lies_beyond(job, all, total, why);
    for (uint32_t i = 0; done && i < total; i++)
        if (all[i].flags & WICK_STORED_CONTENT || job->ends_in_air)
            job->chunks[job->count++].at = all[i];
    qsort(job->chunks, job->count, sizeof *job->chunks, region_order_compare);
    free(all);
    return done;
}

static bool summarise(exporter *job, listed_chunk *chunk, mc_error *why) {
    chunk->has_summary =
        chunk->has_summary || export_summary(job->converter, &chunk->at, &chunk->summary, why);
    return chunk->has_summary;
}

// The game never spreads light out of a chunk that is marked as lit, so the mark needs eight
// finished neighbours. In any other chunk it only adds light, so none is written that may be too
// bright.
static bool plan_light(exporter *job, const wick_stored_chunk *at, mc_encode_options *options,
                       mc_section_set *sky, mc_error *why) {
    const bool is_trusted = at->flags & WICK_STORED_TRUSTED;
    bool all_full = true;
    for (int i = 0; is_trusted && i < 9; i++) {
        const listed_chunk key = {.at = {.x = at->x + i % 3 - 1, .z = at->z + i / 3 - 1}};
        listed_chunk *near =
            bsearch(&key, job->chunks, job->count, sizeof key, region_order_compare);
        if (near && !summarise(job, near, why))
            return false;
        all_full &= near && near->summary.is_full;
        if (near)
            mc_section_set_merge(sky, &near->summary.near_blocks);
    }
    options->is_lit = is_trusted && all_full;
    options->with_light = is_trusted && (all_full || job->ends_in_air);
    options->sky_sections = sky;
    return true;
}

static bool encode_fresh(exporter *job, listed_chunk *listed, mc_error *why) {
    const wick_stored_chunk *at = &listed->at;
    const int32_t of_level = job->writers[TERRAIN_FOLDER].rules->level_version,
                  of_chunks = job->converter->dictionary.data_version;
    const int32_t version = of_level != LEVEL_DAT_NO_VERSION ? of_level
                            : of_chunks > 0                  ? of_chunks
                                                             : ENCODE_DEFAULT_VERSION;
    mc_encode_options options = {.data_version = version < (int32_t)WICK_NEWEST_DATA_VERSION
                                                     ? version
                                                     : (int32_t)WICK_NEWEST_DATA_VERSION,
                                 .with_light = true,
                                 .is_lit = at->flags & WICK_STORED_TRUSTED};
    if (version < MC_VERSION_CUSTOM_HEIGHT) {
        if (!summarise(job, listed, why))
            return false;
        job->counts->too_tall += listed->summary.is_tall;
    }
    mc_section_set sky = {0};
    return (job->only_terrain || plan_light(job, at, &options, &sky, why)) &&
           export_fresh(job->converter, at, &options, &job->nbt, why);
}

// Points of interest follow from the blocks, and the game finds them again where it has none.
static bool put_sidecars(exporter *job, const wick_stored_chunk *at, const exported *made,
                         mc_error *why) {
    sidecar found[SIDECAR_KINDS];
    if (!sidecars_read(made->sidecars, found, why))
        return mc_error_prefix(why, "chunk %d, %d", at->x, at->z);
    for (sidecar_kind kind = 0; kind < SIDECAR_KINDS; kind++) {
        if (!found[kind].nbt.bytes || (kind == SIDECAR_POI && made->kind != EXPORT_EXACT))
            continue;
        job->counts->sidecars[kind]++;
        const outgoing_chunk chunk = {
            .x = at->x, .z = at->z, .nbt = found[kind].nbt, .timestamp = found[kind].timestamp};
        if (!region_writer_put(&job->writers[kind], &chunk, why))
            return false;
    }
    return true;
}

static bool put_chunk(exporter *job, listed_chunk *listed, mc_error *why) {
    const wick_stored_chunk *at = &listed->at;
    exported made;
    if (!export_original(job->converter, at, &job->nbt, &made, why) ||
        (!job->only_terrain && !put_sidecars(job, at, &made, why)))
        return false;
    const bool is_fresh = made.kind != EXPORT_EXACT;
    if (is_fresh && !encode_fresh(job, listed, why))
        return false;
    job->counts->stored[made.kind]++;
    const outgoing_chunk chunk = {at->x, at->z, mc_span_of(&job->nbt),
                                  is_fresh ? (uint32_t)time(NULL) : made.timestamp, is_fresh};
    return region_writer_put(&job->writers[TERRAIN_FOLDER], &chunk, why);
}

bool extract_stored_chunks(chunk_converter *converter, region_writer writers[CHUNK_FOLDERS],
                           bool only_terrain, extracted_chunks *counts, mc_error *why) {
    exporter job = {
        .converter = converter, .writers = writers, .only_terrain = only_terrain, .counts = counts};
    bool done = list_chunks(&job, why);
    for (size_t i = 0; done && i < job.count; i++)
        done = put_chunk(&job, &job.chunks[i], why);
    for (size_t i = 0; done && i < CHUNK_FOLDERS; i++)
        done = region_writer_flush(&writers[i], why);
    free(job.chunks);
    mc_buffer_free(&job.nbt);
    return done;
}
