// get_packet: builds light packets in a buffer of the world's.

#include "light/live/packet.h"

#include "light/live/chunk_state.h"
#include "light/live/events.h"
#include "light/live/queries.h"

// get_packet's buffer for one kind of light, which grows to the largest packet that the world has
// given. Most arrays of a packet are open sky, as they were in the last, and are left as they are.
typedef struct kind_buffer {
    uint8_t (*arrays)[WICK_LIGHT_BYTES];
    uint64_t *digests; // of what each array holds
    size_t capacity;
    section_set mask, empty_mask;
} kind_buffer;

struct packet_buffer {
    kind_buffer kinds[2];
};

static size_t buffer_bytes(size_t capacity) {
    return capacity * (WICK_LIGHT_BYTES + sizeof(uint64_t));
}

void packet_free(world *w) {
    struct packet_buffer *buffer = live_world_of(w)->packet;
    for (uint32_t kind = 0; kind < 2 && buffer; kind++)
        mem_free(&w->engine->services, buffer->kinds[kind].arrays,
                 buffer_bytes(buffer->kinds[kind].capacity));
    mem_free(&w->engine->services, buffer, sizeof *buffer);
}

static bool reserve_arrays(const host_services *services, kind_buffer *buffer, size_t count) {
    if (count <= buffer->capacity)
        return true;
    void *larger = mem_alloc(services, buffer_bytes(count));
    if (!larger)
        return false;
    mem_free(services, buffer->arrays, buffer_bytes(buffer->capacity));
    buffer->arrays = larger;
    buffer->digests = memset(buffer->arrays + count, 0, count * sizeof *buffer->digests);
    buffer->capacity = count;
    return true;
}

// Fills the buffer with some sections' light, and sets `*count` to that of its arrays. False
// without memory.
static bool fill_kind(const world *w, const live_chunk *live, uint32_t kind, section_set sections,
                      kind_buffer *buffer, uint32_t *count) {
    const int words = (live_world_of(w)->section_count + 63) / 64;
    const light_planes_kernels *kernels = live_engine_of(w->engine)->planes;
    uint16_t slots[MAX_SECTIONS + 2];
    uint32_t found = 0;
    for (int word = 0; word < words; word++) {
        uint64_t lit = 0;
        for (uint64_t left = sections.words[word]; left; left &= left - 1) {
            const int slot = slots[found] =
                (uint16_t)slot_of(word * 64 + __builtin_ctzll(left), kind);
            lit |= live->digests[slot] ? left & -left : 0;
            found += live->digests[slot] != 0;
        }
        buffer->mask.words[word] = lit;
        buffer->empty_mask.words[word] = sections.words[word] & ~lit;
    }
    if (!reserve_arrays(&w->engine->services, buffer, found))
        return false;
    for (uint32_t i = 0; i < found; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `found` were written.
        const uint64_t digest = live->digests[slots[i]];
        if (digest == buffer->digests[i])
            continue;
        buffer->digests[i] = digest;
        if (digest_is_level(digest)) {
            // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): `found` arrays are reserved.
            memset(buffer->arrays[i], (int)digest * 0x11, WICK_LIGHT_BYTES);
            continue;
        }
        const uint8_t *packed = i > 0 && digest == buffer->digests[i - 1]
                                    ? buffer->arrays[i - 1]
                                    : find_event_array(w, digest);
        if (packed)
            kernels->copy((light_planes *)buffer->arrays[i], (const light_planes *)packed);
        else
            kernels->pack(planes_of(live->cache->light[slots[i]]), buffer->arrays[i]);
    }
    *count = found;
    return true;
}

// Whether a viewer that has the chunk already may lack some of its changes, lit or not. A whole
// packet is then for a new viewer, and must leave the record of changes to the others.
static bool owes_changes(const world *w, const chunk *at) {
    const live_chunk *live = chunk_shown(at) ? live_of(at) : NULL;
    return live && live->may_have_viewers &&
           (!section_set_empty(&live->packet_changes[0]) ||
            !section_set_empty(&live->packet_changes[1]) || unsettled_by(w, at) ||
            w->notices.count > 0);
}

static wick_status fill_packet(world *w, int32_t x, int32_t z, bool changes,
                               wick_light_packet *packet, wick_error *error) {
    live_world *world_light = live_world_of(w);
    if (!world_light->packet)
        world_light->packet = mem_alloc_zeroed(&w->engine->services, sizeof *world_light->packet);
    if (!world_light->packet)
        return fail_memory(error);
    const bool resets = changes || !owes_changes(w, world_chunk(w, x, z));
    chunk *at;
    TRY(query_chunk(w, x, z, changes, &at, error));
    live_chunk *live = live_of(at);
    *packet = (wick_light_packet){.mask_words = ((uint32_t)world_light->section_count + 63) / 64};
    for (uint32_t kind = 0; kind < 2; kind++) {
        kind_buffer *buffer = &world_light->packet->kinds[kind];
        const section_set sections =
            changes ? live->packet_changes[kind] : section_set_below(world_light->section_count);
        if (kind < world_light->kinds &&
            !fill_kind(w, live, kind, sections, buffer, &packet->array_counts[kind]))
            return fail_memory(error);
        packet->masks[kind] = buffer->mask.words;
        packet->empty_masks[kind] = buffer->empty_mask.words;
        // Never NULL, so that a host can copy no arrays from it.
        packet->arrays[kind] = buffer->arrays ? buffer->arrays[0] : (const uint8_t *)buffer;
    }
    if (resets)
        live->packet_changes[0] = live->packet_changes[1] = (section_set){0};
    live->may_have_viewers = true;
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
