#include "commands/serve/chunk_packets.h"

#include "minecraft/protocol/chunk_encoding.h"

// Gives the protocol's state id of each cell.
static void to_protocol_ids(server *self, const host_section *section,
                            uint32_t cells[WICK_SECTION_CELLS]) {
    host_section_unpack(section, cells);
    for (uint32_t i = 0, state = MC_AIR, id = 0; i < WICK_SECTION_CELLS; i++) {
        if (cells[i] != state)
            id = mc_block_id(&self->ids, state = cells[i]);
        cells[i] = id;
    }
}

// Adds what has changed in a chunk's light since a version, which may be nothing.
static bool put_light(mc_buffer *out, server *self, int32_t x, int32_t z, uint32_t form,
                      uint64_t since) {
    const uint32_t capacity = WICK_ENCODED_LIGHT_BYTES(self->source.options.height);
    uint32_t length;
    if (!mc_buffer_reserve(out, out->size + capacity))
        return true; // the buffer has failed, which its owner sees
    if (!SERVER_CALL(self, self->live.wick.minecraft.encode_light, self->live.handle, x, z,
                     MC_PROTOCOL_VERSION, form, &since, out->bytes + out->size, capacity, &length))
        return false;
    out->size += length;
    return true;
}

bool put_chunk(mc_buffer *out, server *self, const host_chunk *chunk) {
    const size_t packet = mc_begin_packet(out, MC_OUT_CHUNK);
    mc_put_fields(out, "iibb", chunk->x, chunk->z, MC_NBT_COMPOUND,
                  MC_NBT_END); // with no heightmaps
    const size_t sections = mc_begin_sized(out);
    for (uint32_t i = 0; i < chunk->section_count; i++) {
        uint32_t cells[WICK_SECTION_CELLS];
        to_protocol_ids(self, &chunk->sections[i], cells);
        mc_put_section(out, cells);
    }
    mc_end_sized(out, sections);
    mc_put_varint(out, 0); // block entities
    const bool done = put_light(out, self, chunk->x, chunk->z, WICK_LIGHT_IN_CHUNK, 0);
    mc_end_sized(out, packet);
    return done;
}

bool put_light_changes(mc_buffer *out, server *self, int32_t x, int32_t z, uint64_t since) {
    const size_t packet = mc_begin_packet(out, MC_OUT_LIGHT);
    const bool done = put_light(out, self, x, z, WICK_LIGHT_UPDATE, since);
    mc_end_sized(out, packet);
    return done;
}

void put_section_blocks(mc_buffer *out, server *self, const host_chunk *chunk, uint32_t index) {
    uint32_t cells[WICK_SECTION_CELLS];
    to_protocol_ids(self, &chunk->sections[index], cells);
    const int32_t y = self->world.min_section + (int32_t)index;
    mc_put_section_update(out, chunk->x, y, chunk->z, cells);
}
