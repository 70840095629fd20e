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

static bool get_light(server *self, int32_t x, int32_t z, uint32_t flags,
                      wick_light_packet *light) {
    light->size = sizeof *light;
    return SERVER_CALL(self, self->live.wick.light.get_packet, self->live.handle, x, z, flags,
                       light);
}

bool put_chunk(mc_buffer *out, server *self, const host_chunk *chunk) {
    wick_light_packet light;
    if (!get_light(self, chunk->x, chunk->z, 0, &light))
        return false;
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
    mc_put_light(out, &light);
    mc_end_sized(out, packet);
    return true;
}

bool put_light_changes(mc_buffer *out, server *self, int32_t x, int32_t z) {
    wick_light_packet light;
    if (!get_light(self, x, z, WICK_PACKET_CHANGES, &light))
        return false;
    uint64_t changed = 0;
    for (uint32_t i = 0; i < 2 * light.mask_words; i++)
        changed |= light.masks[i % 2][i / 2] | light.empty_masks[i % 2][i / 2];
    if (changed) {
        const size_t packet = mc_begin_packet(out, MC_OUT_LIGHT);
        mc_put_fields(out, "vv", x, z);
        mc_put_light(out, &light);
        mc_end_sized(out, packet);
    }
    return true;
}

void put_section_blocks(mc_buffer *out, server *self, const host_chunk *chunk, uint32_t index) {
    uint32_t cells[WICK_SECTION_CELLS];
    to_protocol_ids(self, &chunk->sections[index], cells);
    const int32_t y = self->world.min_section + (int32_t)index;
    mc_put_section_update(out, chunk->x, y, chunk->z, cells);
}
