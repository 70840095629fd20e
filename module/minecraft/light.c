// encode_light: published light goes straight into the host's packet, with no lock on the world.

#include "minecraft/calls.h"
#include "minecraft/protocol/light_packet.h"
#include "world/published.h"
#include "world/world.h"

typedef struct taken_light {
    const world *from;
    light_snapshot snapshot;
} taken_light;

static void write_array(void *context, uint32_t kind, uint32_t index, uint8_t *array) {
    const taken_light *taken = context;
    taken->from->light->published->pack(taken->from, &taken->snapshot, kind, (int)index, array);
}

static wick_status check_form(uint32_t protocol, uint32_t form, uint64_t since, wick_error *error) {
    if (!mc_is_known_protocol(protocol))
        return fail(error, WICK_UNSUPPORTED,
                    "%u is not the protocol of a release from 1.14 (477) to 26.3 (777)", protocol);
    if (form > WICK_LIGHT_IN_CHUNK)
        return fail(error, WICK_UNSUPPORTED, "%u is not a form of light packet", form);
    if (form == WICK_LIGHT_IN_CHUNK && !mc_chunk_packet_has_light(protocol))
        return fail(error, WICK_INVALID,
                    "in protocol %u a chunk's packet has no light: send Update Light before it",
                    protocol);
    if (form == WICK_LIGHT_IN_CHUNK && since != 0)
        return fail(error, WICK_INVALID,
                    "a chunk's packet has all of its light, so the version must be 0");
    return WICK_OK;
}

wick_status minecraft_encode_light(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                   uint32_t protocol, uint32_t form, uint64_t *version, void *bytes,
                                   uint32_t capacity, uint32_t *length, wick_error *error) {
    world *w;
    TRY(world_find(engine, handle, &w, error));
    if (!length || (!bytes && capacity))
        return fail(error, WICK_INVALID,
                    "encode_light needs somewhere to put the bytes and their length");
    const uint64_t since = version ? *version : 0;
    TRY(check_form(protocol, form, since, error));
    if (!w->light)
        return fail(error, WICK_INVALID, "the world was made with WICK_WORLD_UNLIT");
    taken_light taken;
    taken.from = w;
    TRY(w->light->published->take(w, x, z, since, &taken.snapshot, error));
    const mc_light_packet packet = {.protocol = protocol,
                                    .has_position = form == WICK_LIGHT_UPDATE,
                                    .x = x,
                                    .z = z,
                                    .first_section = w->extent.min_section - 1,
                                    .section_count = (uint32_t)taken.snapshot.section_count,
                                    .levels = {taken.snapshot.levels[0], taken.snapshot.levels[1]},
                                    .write_array = write_array,
                                    .context = &taken};
    *length = (uint32_t)mc_write_light_packet(&packet, NULL);
    const bool fits = *length <= capacity;
    if (fits && *length > 0)
        mc_write_light_packet(&packet, bytes);
    if (fits && version && taken.snapshot.version > since)
        *version = taken.snapshot.version;
    w->light->published->release(w, &taken.snapshot);
    return fits ? WICK_OK
                : fail(error, WICK_LIMIT, "the light takes %u bytes, and there is room for %u",
                       *length, capacity);
}
