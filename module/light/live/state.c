// Saves and restores live light across a swap.

#include "light/live/state.h"

#include <stdlib.h>

#include "base/handover.h"
#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/dynamic_lights.h"
#include "light/live/eviction.h"
#include "light/live/job.h"
#include "light/live/publication.h"
#include "light/live/queue.h"

// A chunk's saved flags, and the byte that stands for a digest that is a hash.
enum {
    STALE = 1 << 0,
    LIT_EVENT = 1 << 1,
    UNLENDABLE = 1 << 2,
    HAD_PACKET = 1 << 3,
    HAS_ENTRY = 1 << 4,
    HASH = 0xFF,
};

enum { POSITION_BYTES = 2 * sizeof(int32_t) };

// A byte for each slot, and then the hashes. Neither side has a branch that depends on a digest.
static void save_digests(const world *w, const live_chunk *live, writer *out) {
    const size_t count = (size_t)slot_count(w);
    uint8_t *restrict tags = write_span(out, count * (1 + sizeof *live->digests));
    if (!tags)
        return;
    uint8_t *next = tags + count;
    for (size_t slot = 0; slot < count; slot++) {
        const uint64_t digest = live->digests[slot];
        const bool hashed = digest > DIGEST_UNKNOWN;
        tags[slot] = (uint8_t)(digest | -(uint64_t)hashed);
        memcpy(next, &digest, sizeof digest);
        next += hashed * sizeof digest;
    }
    out->length = (size_t)(next - out->bytes);
}

// By kind, the sections whose light is held and cannot be lent. Returns whether the entry is
// needed.
static bool find_unlendable(const world *w, const chunk *at, section_set held[2]) {
    const live_chunk *live = live_of(at);
    held[0] = held[1] = (section_set){0};
    // With no event waiting, one slot answers for all, and the entry need not be read.
    if (!live->cache || !has_light(at) || (!live->lit_event && slot_is_lendable(w, at, 0)))
        return false;
    for (int section = 0, end = live_world_of(w)->section_count; section < end; section++)
        for (uint32_t kind = 0; kind < 2; kind++)
            held[kind].words[section / 64] |=
                (uint64_t)(live->cache->light[slot_of(section, kind)] != NULL) << section % 64;
    for (uint32_t kind = 0; kind < 2; kind++)
        SECTIONS_EACH (section, &held[kind])
            if (slot_is_lendable(w, at, slot_of(section, kind)))
                section_set_remove(&held[kind], section);
    return live->lit_event || live->state == STATE_WITHHELD || live->cache->version ||
           !section_set_empty(&held[0]) || !section_set_empty(&held[1]);
}

static void save_entry(const world *w, const live_chunk *live, const section_set held[2],
                       writer *out) {
    const int count = live_world_of(w)->section_count;
    for (uint32_t kind = 0; kind < 2; kind++) {
        section_set_save(&live->unpolled[kind], count, out);
        SECTIONS_EACH (section, &live->unpolled[kind])
            write_u64(out, live->cache->host_digests[slot_of(section, kind)]);
        section_set_save(&held[kind], count, out);
        SECTIONS_EACH (section, &held[kind])
            section_light_save(live->cache->light[slot_of(section, kind)], out);
    }
    if (!live_world_of(w)->published)
        return;
    write_u64(out, live->cache->version);
    if (live->cache->version)
        write_bytes(out, live->cache->versions, (size_t)slot_count(w) * sizeof(uint64_t));
}

// A job in flight is saved as work to do.
static void save_chunk_light(const world *w, const chunk *at, writer *out) {
    const int count = live_world_of(w)->section_count;
    const live_chunk *live = live_of(at);
    section_set held[2];
    const bool has_entry = find_unlendable(w, at, held);
    write_u8(out, (uint8_t)(live->stale * STALE | live->lit_event * LIT_EVENT |
                            live->unlendable * UNLENDABLE | live->may_have_viewers * HAD_PACKET |
                            has_entry * HAS_ENTRY));
    if (!chunk_loaded(at))
        return;
    const uint8_t work = live->work | (live->role == ROLE_MEMBER ? WORK_RELIGHT : 0);
    write_u8(out, live->state);
    write_u8(out, work);
    write_u8(out, live->reading);
    write_u16(out, live->departed);
    if (work)
        write_u64(out, w->light->oldest_unlit(at));
    if (work & WORK_BLOCKS)
        change_save(&live->changed, &w->extent, out);
    if (work & WORK_CHECKS)
        section_set_save(&live->unchecked, count, out);
    save_digests(w, live, out);
    section_set_save(&live->packet_changes[0], count, out);
    section_set_save(&live->packet_changes[1], count, out);
    write_u32(out, live->source_count);
    for (uint32_t i = 0; i < live->source_count; i++) {
        const dynamic_source *next = &live->sources[i];
        write_u16(out, next->section);
        write_u16(out, next->cell);
        write_u8(out, (uint8_t)next->level);
    }
    if (has_entry)
        save_entry(w, live, held, out);
}

// `*position` is the offset in `out` at which the chunk's x and z go.
static void save_chunk(const world *w, const chunk *at, size_t *position, writer *out) {
    if (!out->failed)
        memcpy(out->bytes + *position, (int32_t[]){at->x, at->z}, POSITION_BYTES);
    *position += POSITION_BYTES;
    save_chunk_light(w, at, out);
    uint32_t count = 0;
    for (const dynamic_light *light = live_of(at)->dynamic_lights; light; light = light->next)
        count++;
    write_u32(out, count);
    for (const dynamic_light *light = live_of(at)->dynamic_lights; light; light = light->next) {
        write_u64(out, light->handle);
        write_i32(out, light->at.x);
        write_i32(out, light->at.y);
        write_i32(out, light->at.z);
        write_u8(out, (uint8_t)light->level);
    }
}

// Records are cold, and so are the entries that they point to. This fetches the record that comes
// two after `link` in a list, and the entry of the one before that if its light will be saved.
static void prefetch_for_saving(const world *w, const list *head, const list *link,
                                size_t link_offset) {
    if (link->next == head)
        return;
    if (link->next->next != head)
        prefetch_bytes((const char *)link->next->next - link_offset, (unsigned)w->chunk_bytes);
    const chunk *next = (const chunk *)((const char *)link->next - link_offset);
    if (live_of(next)->cache && (live_of(next)->lit_event || !slot_is_lendable(w, next, 0)))
        prefetch_bytes(live_of(next)->cache,
                       sizeof(cache_entry) + 3 * (unsigned)slot_count(w) * sizeof(uint64_t));
}

// Queued chunks come last and in order, so that they are queued in the same order again.
static void save_world(world *w, writer *out) {
    jobs_finish_reads(w);
    const live_world *live = live_world_of(w);
    const live_counters *c = &live->counters;
    const uint64_t counters[] = {c->computed,  c->updates,  c->hits,    c->misses,
                                 c->evictions, c->borrowed, c->emitted, live->picks};
    write_u64(out, w->handle);
    write_bytes(out, counters, sizeof counters);
    write_u64(out, live->published ? live->published->version : 0);
    write_u32(out, (uint32_t)w->chunks.count);
    size_t position = out->length;
    write_span(out, w->chunks.count * POSITION_BYTES);
    const size_t start = out->length;
    size_t done = 0;
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (list_linked(&live_of(at)->by_age))
            continue;
        prefetch_for_saving(w, &w->all_chunks, link, offsetof(chunk, link));
        writer_extrapolate(out, start, done++, w->chunks.count);
        save_chunk(w, at, &position, out);
    }
    LIST_EACH (link, &live->by_age) {
        prefetch_for_saving(w, &live->by_age, link,
                            offsetof(chunk, light) + offsetof(live_chunk, by_age));
        writer_extrapolate(out, start, done++, w->chunks.count);
        save_chunk(w, chunk_of(CONTAINER_OF(link, live_chunk, by_age)), &position, out);
    }
}

wick_status live_save(wick_engine *engine, writer *out, wick_error *error) {
    (void)error;
    LIST_EACH (link, &engine_worlds(engine)->all)
        if (live_world_of(CONTAINER_OF(link, world, link)))
            save_world(CONTAINER_OF(link, world, link), out);
    return WICK_OK;
}

bool live_rehearse(world *w, chunk *at) {
    return cache_get(w, at) != NULL;
}

static void restore_digests(const world *w, live_chunk *live, reader *in) {
    const size_t count = (size_t)slot_count(w);
    const uint8_t *restrict tags = read_span(in, count);
    if (!tags)
        return;
#pragma GCC unroll 4
    for (size_t slot = 0; slot < count; slot++)
        live->digests[slot] = tags[slot];
    for (size_t first = 0; first < count; first += sizeof(uint64_t)) {
        // Of the tags, only HASH has its top bit set.
        uint64_t eight = 0;
        if (count - first >= sizeof eight)
            memcpy(&eight, tags + first, sizeof eight);
        else
            for (size_t i = first; i < count; i++)
                eight |= (uint64_t)tags[i] << (i - first) * 8;
        for (eight &= UINT64_C(0x8080808080808080); eight; eight &= eight - 1)
            live->digests[first + (size_t)__builtin_ctzll(eight) / 8] = read_u64(in);
    }
}

static wick_status restore_sources(world *w, chunk *at, reader *in, wick_error *error) {
    const uint32_t count = read_count(in, 2 * sizeof(uint16_t) + 1);
    if (!dynamic_sources_replace(w, at, NULL, count))
        return fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        dynamic_source *next = &live_of(at)->sources[i];
        next->column = 0;
        next->section = read_u16(in);
        next->cell = read_u16(in);
        next->level = read_u8(in);
        read_expect(in, next->section >= 1 && next->section <= w->extent.section_count &&
                            next->cell < SECTION_CELLS && next->level >= 1 && next->level <= 15);
    }
    return WICK_OK;
}

// If all its light is compressed, the entry starts as evicted. What was passed may not be.
static wick_status restore_entry(world *w, chunk *at, reader *in, wick_error *error) {
    const int count = live_world_of(w)->section_count;
    live_chunk *live = live_of(at);
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return fail_memory(error);
    bool compressed = true;
    for (uint32_t kind = 0; kind < 2; kind++) {
        live->unpolled[kind] = section_set_restore(in, count);
        SECTIONS_EACH (section, &live->unpolled[kind])
            cache->host_digests[slot_of(section, kind)] = read_u64(in);
        const section_set held = section_set_restore(in, count);
        reader ahead = *in;
        if (in->passes)
            SECTIONS_EACH (section, &held)
                __builtin_prefetch(read_address(&ahead), 1);
        SECTIONS_EACH (section, &held) {
            section_light *cached = NULL;
            TRY(section_light_restore(&live_engine_of(w->engine)->memory, in, &cached, error));
            cache_put_light(w, cache, slot_of(section, kind), cached);
            compressed &= !cached || is_compressed(cached);
        }
    }
    publication *published = live_world_of(w)->published;
    cache->version = published ? read_u64(in) : 0;
    if (published && cache->version) {
        read_bytes(in, cache->versions, (size_t)slot_count(w) * sizeof(uint64_t));
        list_append(&published->by_version, &cache->version_link);
    }
    if (compressed)
        cache_mark_evicted(w, cache);
    return WICK_OK;
}

// Whether all the light that will be read without asking is there, and no planes for uniform light.
static bool is_sound(const world *w, const live_chunk *live) {
    const cache_entry *cache = live->cache;
    const bool needs_all = live->state == STATE_WITHHELD || (cache && cache->version);
    if (needs_all && !cache)
        return false;
    for (int slot = 0; slot < slot_count(w) && cache; slot++) {
        const bool unpolled = section_set_has(&live->unpolled[slot % 2], slot / 2);
        if ((unpolled && !live->lit_event) ||
            (digest_is_level(live->digests[slot]) ? cache->light[slot] != NULL
                                                  : (unpolled || needs_all) && !cache->light[slot]))
            return false;
    }
    return true;
}

static wick_status restore_chunk_light(world *w, chunk *at, reader *in, wick_error *error) {
    const int count = live_world_of(w)->section_count;
    live_chunk *live = live_of(at);
    const uint8_t flags = read_u8(in);
    live->stale = flags & STALE;
    if (!chunk_loaded(at) || !read_expect(in, live->state == STATE_UNLOADED))
        return WICK_OK;
    const uint8_t state = read_u8(in), work = read_u8(in), reading = read_u8(in);
    if (!read_expect(in,
                     state >= STATE_ARRIVED && state <= STATE_COMPLETE && work < 2 * WORK_PUBLISH &&
                         reading <= READ_AHEAD &&
                         (state != STATE_ARRIVED || (work & WORK_RELIGHT && !(flags & HAS_ENTRY)))))
        return WICK_OK;
    live->state = state;
    live->reading = reading;
    live->lit_event = flags & LIT_EVENT;
    live->unlendable = flags & UNLENDABLE;
    live->may_have_viewers = flags & HAD_PACKET;
    live->departed = read_u16(in);
    if (work) {
        live->work_since = live->changed_since = read_u64(in);
        work_add(w, at, work, live->work_since);
    }
    if (work & WORK_BLOCKS)
        live->changed = change_restore(in, &w->extent);
    if (work & WORK_CHECKS)
        live->unchecked = section_set_restore(in, count);
    restore_digests(w, live, in);
    live->packet_changes[0] = section_set_restore(in, count);
    live->packet_changes[1] = section_set_restore(in, count);
    TRY(restore_sources(w, at, in, error));
    if (flags & HAS_ENTRY)
        TRY(restore_entry(w, at, in, error));
    read_expect(in, is_sound(w, live));
    return WICK_OK;
}

static wick_status restore_dynamic_lights(world *w, reader *in, wick_error *error) {
    for (uint32_t left = read_count(in, sizeof(wick_handle)); left > 0 && !in->failed; left--) {
        const wick_handle handle = read_u64(in);
        wick_block_pos at;
        at.x = read_i32(in);
        at.y = read_i32(in);
        at.z = read_i32(in);
        dynamic_light *light;
        TRY(dynamic_light_create(w, at, read_u8(in), &light, error));
        light->has_shone = true;
        if (read_expect(in, handle_claim(&w->engine->handles, handle, HANDLE_LIGHT, light)))
            light->handle = handle;
    }
    return WICK_OK;
}

typedef struct versioned_entry {
    uint64_t version;
    list *link;
} versioned_entry;

static int compare_versions(const void *left, const void *right) {
    const versioned_entry *a = left, *b = right;
    return (a->version > b->version) - (a->version < b->version);
}

static wick_status sort_by_version(world *w, wick_error *error) {
    publication *published = live_world_of(w)->published;
    const size_t bytes = published->entries.count * sizeof(versioned_entry);
    versioned_entry *entries = mem_alloc(&w->engine->services, bytes);
    if (!entries)
        return fail_memory(error);
    size_t count = 0;
    for (list *link; (link = list_pop(&published->by_version));)
        entries[count++] =
            (versioned_entry){CONTAINER_OF(link, cache_entry, version_link)->version, link};
    qsort(entries, count, sizeof *entries, compare_versions);
    for (size_t i = 0; i < count; i++)
        list_append(&published->by_version, entries[i].link);
    mem_free(&w->engine->services, entries, bytes);
    return WICK_OK;
}

typedef struct chunk_tally {
    uint32_t loaded, complete;
} chunk_tally;

// A chunk whose claim has ended with its job may have waited only for that to be complete.
static wick_status finish_world(world *w, const chunk_tally *restored, reader *in, uint32_t version,
                                wick_error *error) {
    if (!read_expect(in, restored->loaded == w->loaded_count))
        return WICK_OK;
    if (version == 1)
        TRY(finish_world_v1(w, error));
    if (live_world_of(w)->published)
        TRY(sort_by_version(w, error));
    if (restored->complete < restored->loaded)
        LIST_EACH (link, &w->all_chunks)
            state_review(w, CONTAINER_OF(link, chunk, link));
    cache_trim(w);
    return WICK_OK;
}

// Prefetches the record of the chunk that comes next, and returns it if there is one. It is most
// often the one that follows `previous`, and then needs no look-up.
static chunk *fetch_next_record(const world *w, const chunk *previous, reader positions) {
    const int32_t x = read_i32(&positions), z = read_i32(&positions);
    if (positions.failed)
        return NULL;
    const list *link = previous->link.next;
    chunk *next = link == &w->all_chunks ? NULL : CONTAINER_OF(link, chunk, link);
    if (!next || next->x != x || next->z != z)
        next = world_chunk(w, x, z);
    if (next)
        prefetch_bytes(next, w->chunk_bytes);
    if (live_world_of(w)->published)
        map_prefetch(&live_world_of(w)->published->entries, map_key(x, z));
    return next != previous ? next : NULL;
}

// Version 1 has each chunk's position before the rest of it, and version 2 all positions first.
static wick_status restore_chunks(world *w, chunk_tally *restored, reader *in, uint32_t version,
                                  wick_error *error) {
    uint32_t left = read_count(in, POSITION_BYTES);
    reader positions = {.left = version == 1 ? 0 : (size_t)left * POSITION_BYTES};
    positions.next = read_span(in, positions.left);
    for (chunk *at = NULL, *next; left > 0 && !in->failed; left--, at = next) {
        if (at) {
            read_span(&positions, POSITION_BYTES);
            at->pins++;
        } else {
            TRY(world_restore_chunk(w, version == 1 ? in : &positions, &at, error));
        }
        next = fetch_next_record(w, at, positions);
        wick_status status =
            (version == 1 ? restore_chunk_v1 : restore_chunk_light)(w, at, in, error);
        if (status == WICK_OK)
            status = restore_dynamic_lights(w, in, error);
        restored->loaded += live_of(at)->state != STATE_UNLOADED;
        restored->complete += live_of(at)->state == STATE_COMPLETE;
        world_unpin_chunk(w, at);
        TRY(status);
    }
    return WICK_OK;
}

static wick_status restore_world(world *w, reader *in, uint32_t version, wick_error *error) {
    live_counters *c = &live_world_of(w)->counters;
    uint64_t *const counters[] = {
        &c->computed,  &c->updates,  &c->hits,    &c->misses,
        &c->evictions, &c->borrowed, &c->emitted, &live_world_of(w)->picks};
    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
        *counters[i] = read_u64(in);
    const uint64_t published_version = version > 1 ? read_u64(in) : 0;
    publication *published = live_world_of(w)->published;
    if (published) {
        published->version = published_version;
        if (!map_reserve(&published->entries, &w->engine->services, w->loaded_count))
            return fail_memory(error);
    }
    chunk_tally restored = {0};
    TRY(restore_chunks(w, &restored, in, version, error));
    return finish_world(w, &restored, in, version, error);
}

wick_status live_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    LIST_EACH (link, &engine_worlds(engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        if (live_world_of(w) && read_expect(in, read_u64(in) == w->handle))
            TRY(restore_world(w, in, version, error));
    }
    return reader_status(in, "a world's light", error);
}
