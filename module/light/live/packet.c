// Builds light packets, and keeps the one record of changes that get_packet has for all viewers.

#include "light/live/packet.h"

#include "light/live/queries.h"

// get_packet's buffer, which grows to the largest packet that the world has given.
struct packet_buffer {
    size_t bytes; // with this header
    _Alignas(64) uint8_t room[];
};

void snapshot_pack(const world *w, const light_snapshot *from, uint32_t kind, int section,
                   uint8_t *array) {
    light_planes buffer;
    if (from->levels[kind][section] == WICK_LEVEL_MIXED)
        live_engine_of(w->engine)->planes->pack(block_read(from->blocks[kind][section], &buffer),
                                                array);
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
wick_light_packet packet_build(const world *w, const light_snapshot *from, void *buffer) {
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

void packet_free(world *w) {
    struct packet_buffer *buffer = live_world_of(w)->packet;
    if (buffer)
        mem_free(&w->engine->services, buffer, buffer->bytes);
}

static void *room_for(world *w, const light_snapshot *from) {
    live_world *live = live_world_of(w);
    const size_t bytes = sizeof *live->packet + array_bytes(from) + WICK_LIGHT_BYTES;
    if (!live->packet || live->packet->bytes < bytes) {
        struct packet_buffer *larger = mem_alloc(&w->engine->services, bytes);
        if (!larger)
            return NULL;
        packet_free(w);
        larger->bytes = bytes;
        live->packet = larger;
    }
    return live->packet->room;
}

// A later whole packet leaves the record of changes alone: it is for a new viewer, and the others
// still need them.
static wick_status fill_packet(world *w, int32_t x, int32_t z, bool changes,
                               wick_light_packet *packet, wick_error *error) {
    chunk *at;
    TRY(query_chunk(w, x, z, changes, &at, error));
    live_chunk *live = live_of(at);
    light_snapshot snapshot;
    snapshot.version = 0;
    snapshot.section_count = live_world_of(w)->section_count;
    for (uint32_t kind = 0; kind < 2; kind++) {
        memset(snapshot.levels[kind], WICK_LEVEL_ABSENT, (size_t)snapshot.section_count);
        for (int i = 0; i < snapshot.section_count && kind < live_world_of(w)->kinds; i++) {
            if (changes && !section_set_has(&live->packet_changes[kind], i))
                continue;
            const uint64_t digest = live->digests[slot_of(i, kind)];
            snapshot.levels[kind][i] = digest_is_level(digest) ? (uint8_t)digest : WICK_LEVEL_MIXED;
            if (!digest_is_level(digest))
                snapshot.blocks[kind][i] = live->cache->light[slot_of(i, kind)];
        }
    }
    void *buffer = room_for(w, &snapshot);
    if (!buffer)
        return fail_memory(error);
    *packet = packet_build(w, &snapshot, buffer);
    if (changes || !live->had_packet)
        live->packet_changes[0] = live->packet_changes[1] = (section_set){0};
    live->had_packet = true;
    return WICK_OK;
}

wick_status query_packet(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                         uint32_t flags, wick_light_packet *theirs, wick_error *error) {
    uint32_t size;
    TRY(sized_check(theirs, "wick_light_packet", &size, error));
    if (flags & ~WICK_PACKET_CHANGES)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the packet flags 0x%x",
                    flags);
    world *w;
    TRY(live_enter(engine, handle, &w, error));
    wick_light_packet packet;
    wick_status status = fill_packet(w, x, z, flags & WICK_PACKET_CHANGES, &packet, error);
    if (status == WICK_OK)
        status = sized_write(theirs, &packet, sizeof packet, "wick_light_packet", error);
    return world_leave(w, status);
}
