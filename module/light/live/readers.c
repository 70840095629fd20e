// The reader's side of published light.

#include "light/live/readers.h"

#include "light/live/publication.h"
#include "light/live/queries.h"

static wick_status check_published(const world *w, wick_error *error) {
    if (!live_world_of(w)->published)
        return fail(error, WICK_INVALID, "the world was not made with WICK_WORLD_PUBLISHED");
    return WICK_OK;
}

// A success leaves the publication locked.
static wick_status lock_chunk(const world *w, int32_t x, int32_t z, const cache_entry **out,
                              wick_error *error) {
    TRY(check_published(w, error));
    publication_lock(w);
    *out = map_get(&live_world_of(w)->published->entries, map_key(x, z));
    if (*out && (*out)->version)
        return WICK_OK;
    publication_unlock(w);
    return fail(error, WICK_NOT_READY, "chunk %d, %d is not loaded, or has not been lit yet", x, z);
}

// Returns a slot's level, or WICK_LEVEL_MIXED and a share of its light.
static uint8_t take_slot(const cache_entry *cache, int slot, const section_light **cached) {
    *cached = ref_retain(cache->light[slot]);
    return *cached ? WICK_LEVEL_MIXED : (uint8_t)live_of(cache->owner)->digests[slot];
}

static wick_status take_snapshot(const world *w, int32_t x, int32_t z, uint64_t since,
                                 light_snapshot *out, wick_error *error) {
    const cache_entry *cache;
    TRY(lock_chunk(w, x, z, &cache, error));
    const live_world *world_light = live_world_of(w);
    out->version = cache->version;
    out->section_count = world_light->section_count;
    for (uint32_t kind = 0; kind < 2; kind++)
        for (int i = 0; i < world_light->section_count; i++)
            out->levels[kind][i] =
                kind < world_light->kinds && cache->versions[slot_of(i, kind)] > since
                    ? take_slot(cache, slot_of(i, kind), &out->cached[kind][i])
                    : WICK_LEVEL_ABSENT;
    publication_unlock(w);
    return WICK_OK;
}

static void release_snapshot(const world *w, const light_snapshot *taken) {
    for (uint32_t kind = 0; kind < 2; kind++)
        for (int i = 0; i < taken->section_count; i++)
            if (taken->levels[kind][i] == WICK_LEVEL_MIXED)
                section_light_release(&live_engine_of(w->engine)->memory, taken->cached[kind][i]);
}

static void snapshot_pack(const world *w, const light_snapshot *from, uint32_t kind, int section,
                          uint8_t *array) {
    light_planes buffer;
    if (from->levels[kind][section] == WICK_LEVEL_MIXED)
        live_engine_of(w->engine)->planes->pack(
            section_light_read(from->cached[kind][section], &buffer), array);
    else
        memset(array, from->levels[kind][section] * 0x11, WICK_LIGHT_BYTES);
}

static bool needs_array(uint8_t level) {
    return level != 0 && level != WICK_LEVEL_ABSENT;
}

static size_t array_bytes(const light_snapshot *from) {
    size_t count = 0;
    for (int i = 0; i < from->section_count; i++)
        count += (size_t)needs_array(from->levels[0][i]) + needs_array(from->levels[1][i]);
    return count * WICK_LIGHT_BYTES;
}

// The arrays come first, where the buffer is best aligned.
static wick_light_packet packet_build(const world *w, const light_snapshot *from, void *buffer) {
    const size_t words = ((size_t)from->section_count + 63) / 64;
    wick_light_packet packet = {.mask_words = (uint32_t)words, .version = from->version};
    uint8_t *next = buffer;
    uint64_t *masks = memset(next + array_bytes(from), 0, 4 * words * sizeof *masks);
    for (uint32_t kind = 0; kind < 2; kind++, masks += 2 * words) {
        packet.masks[kind] = masks;
        packet.empty_masks[kind] = masks + words;
        packet.arrays[kind] = next;
        for (int i = 0; i < from->section_count; i++) {
            const uint8_t level = from->levels[kind][i];
            if (level == WICK_LEVEL_ABSENT)
                continue;
            masks[(level == 0 ? words : 0) + (size_t)i / 64] |= UINT64_C(1) << i % 64;
            if (level == 0)
                continue;
            snapshot_pack(w, from, kind, i, next);
            next += WICK_LIGHT_BYTES;
            packet.array_counts[kind]++;
        }
    }
    return packet;
}

const published_hooks reader_hooks = {
    .take = take_snapshot, .pack = snapshot_pack, .release = release_snapshot};

typedef struct section_share {
    uint32_t level;
    const section_light *cached; // or NULL
    uint64_t version;
} section_share;

static wick_status take_section(const world *w, uint32_t kind, int32_t x, int32_t section_y,
                                int32_t z, section_share *out, wick_error *error) {
    const cache_entry *cache;
    TRY(lock_chunk(w, x, z, &cache, error));
    *out = (section_share){0};
    const int slot = slot_at(w, kind, section_y, &out->level);
    if (slot >= 0) {
        out->level = take_slot(cache, slot, &out->cached);
        out->version = cache->versions[slot];
    }
    publication_unlock(w);
    return WICK_OK;
}

wick_status read_level(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x, int32_t y,
                       int32_t z, uint32_t *level, wick_error *error) {
    TRY(query_check(kind, level, error));
    world *w;
    TRY(live_find(engine, handle, &w, error));
    *level = WICK_LEVEL_NOT_READY;
    section_share found;
    TRY(take_section(w, kind, x >> 4, y >> 4, z >> 4, &found, error));
    light_planes buffer;
    *level = found.cached ? light_level_at(section_light_read(found.cached, &buffer),
                                           wick_cell_index(x, y, z))
                          : found.level;
    section_light_release(&live_engine_of(engine)->memory, found.cached);
    return WICK_OK;
}

wick_status read_light(wick_engine *engine, wick_handle handle, uint32_t kind, int32_t x,
                       int32_t section_y, int32_t z, uint8_t *array, uint32_t *level,
                       uint64_t *version, wick_error *error) {
    TRY(query_check(kind, array && level, error));
    world *w;
    TRY(live_find(engine, handle, &w, error));
    *level = WICK_LEVEL_NOT_READY;
    section_share found;
    TRY(take_section(w, kind, x, section_y, z, &found, error));
    *level = found.level;
    if (version)
        *version = found.version;
    light_planes buffer;
    if (found.cached)
        live_engine_of(engine)->planes->pack(section_light_read(found.cached, &buffer), array);
    section_light_release(&live_engine_of(engine)->memory, found.cached);
    return WICK_OK;
}

wick_status read_packet(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                        uint64_t since, void *bytes, uint32_t capacity, wick_light_packet *theirs,
                        wick_error *error) {
    uint32_t size;
    TRY(sized_check(theirs, "wick_light_packet", &size, error));
    world *w;
    TRY(live_find(engine, handle, &w, error));
    if (!bytes || (uintptr_t)bytes % sizeof(uint64_t) != 0)
        return fail(error, WICK_INVALID, "read_packet needs bytes that are aligned to 8");
    const uint32_t needed = WICK_PACKET_BYTES((uint32_t)w->extent.section_count * 16);
    if (capacity < needed)
        return fail(error, WICK_LIMIT,
                    "this world's packets take %u bytes, and there is room for %u", needed,
                    capacity);
    light_snapshot snapshot;
    TRY(take_snapshot(w, x, z, since, &snapshot, error));
    const wick_light_packet packet = packet_build(w, &snapshot, bytes);
    release_snapshot(w, &snapshot);
    return sized_write(theirs, &packet, sizeof packet, "wick_light_packet", error);
}

wick_status read_changes(wick_engine *engine, wick_handle handle, uint64_t since,
                         wick_chunk_pos *chunks, uint32_t capacity, uint32_t stride,
                         uint32_t *count, uint64_t *version, wick_error *error) {
    TRY(query_check(WICK_BLOCK_LIGHT, count && version, error));
    TRY(strided_check(chunks, capacity, stride, FIELD_END(wick_chunk_pos, z), "the array of chunks",
                      error));
    world *w;
    TRY(live_find(engine, handle, &w, error));
    TRY(check_published(w, error));
    const publication *published = live_world_of(w)->published;
    uint32_t found = 0;
    publication_lock(w);
    for (const list *link = published->by_version.previous; link != &published->by_version;
         link = link->previous, found++) {
        const cache_entry *cache = CONTAINER_OF(link, cache_entry, version_link);
        if (cache->version <= since)
            break;
        const wick_chunk_pos at = {cache->owner->x, cache->owner->z};
        if (found < capacity)
            sized_put((char *)chunks + (size_t)found * stride, stride, &at, sizeof at);
    }
    const uint64_t latest = published->version;
    publication_unlock(w);
    *count = found;
    if (found > capacity)
        return fail(error, WICK_LIMIT, "%u chunks have changed, and the array has room for %u",
                    found, capacity);
    *version = latest;
    return WICK_OK;
}
