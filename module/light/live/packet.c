// get_packet: a chunk's light as the masks and arrays of the game's light packets.

#include "light/live/queries.h"

struct packet_buffer {
    section_set masks[2], empty_masks[2];
    _Alignas(64) uint8_t arrays[][WICK_LIGHT_BYTES];
};

static size_t buffer_bytes(const live_world *live) {
    return sizeof(struct packet_buffer) +
           (size_t)live->kinds * live->section_count * WICK_LIGHT_BYTES;
}

void packet_free(world *w) {
    mem_free(&w->engine->services, live_of(w)->packet, buffer_bytes(live_of(w)));
}

static wick_status fill_packet(world *w, int32_t x, int32_t z, bool changes,
                               wick_light_packet *packet, wick_error *error) {
    live_world *live = live_of(w);
    if (!live->packet)
        live->packet = mem_alloc(&w->engine->services, buffer_bytes(live));
    struct packet_buffer *buffer = live->packet;
    if (!buffer)
        return fail_memory(error);
    chunk *at;
    TRY(query_chunk(w, x, z, &at, error));
    chunk_light *state = light_of(at);
    memset(buffer, 0, sizeof *buffer);
    *packet = (wick_light_packet){.mask_words = ((uint32_t)live->section_count + 63) / 64};
    uint8_t(*next)[WICK_LIGHT_BYTES] = buffer->arrays;
    for (uint32_t kind = 0; kind < 2; kind++) {
        packet->masks[kind] = buffer->masks[kind].words;
        packet->empty_masks[kind] = buffer->empty_masks[kind].words;
        packet->arrays[kind] = (const uint8_t *)next;
        for (int i = 0; i < live->section_count && kind < live->kinds; i++) {
            if (changes && !section_set_has(&state->packet_changes[kind], i))
                continue;
            const uint64_t digest = *digest_of(at, i, kind);
            section_set_add(digest == 0 ? &buffer->empty_masks[kind] : &buffer->masks[kind], i);
            if (digest == 0)
                continue;
            if (digest_is_level(digest))
                memset(*next++, (int)digest * 0x11, WICK_LIGHT_BYTES);
            else
                live_of_engine(w->engine)->planes->pack(state->cache->light[kind][i], *next++);
            packet->array_counts[kind]++;
        }
        if (changes)
            state->packet_changes[kind] = (section_set){0};
    }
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
