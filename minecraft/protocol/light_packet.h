// A chunk's light as each protocol from 1.14 on carries it. docs/minecraft.md has the forms.

#ifndef MC_PROTOCOL_LIGHT_PACKET_H
#define MC_PROTOCOL_LIGHT_PACKET_H

#include <stdbool.h>
#include <stddef.h>

#include <wick/light.h>

typedef struct mc_light_packet {
    uint32_t protocol;
    bool has_position; // as Update Light has, and the light in a chunk's packet has not
    int32_t x, z;
    int32_t first_section; // the one below the world
    uint32_t section_count;
    // By kind, then by section: a level, WICK_LEVEL_MIXED, or WICK_LEVEL_ABSENT to leave it out.
    const uint8_t *levels[2];
    // Writes the WICK_LIGHT_BYTES of a section that is not 0 throughout, at any alignment.
    void (*write_array)(void *context, uint32_t kind, uint32_t index, uint8_t *array);
    void *context;
} mc_light_packet;

// Whether it is that of a release from 1.14 to 26.3, or of a snapshot between two with one form.
bool mc_is_known_protocol(uint32_t protocol);
// Whether a chunk's own packet ends in its light, as from 1.18.
bool mc_chunk_packet_has_light(uint32_t protocol);

// Returns the count of bytes, and writes them unless `bytes` is NULL. A packet that would tell of
// no section has none.
size_t mc_write_light_packet(const mc_light_packet *packet, uint8_t *bytes);

#endif
