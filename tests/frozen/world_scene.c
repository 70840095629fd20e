// A floor at y 0, and a house across chunks 0 and 1: a roof, with a torch and a chest under it.

#include "frozen/scenes.h"

static const wick_box roof = {12, 6, 0, 19, 6, 15};

static void build_house(host *h) {
    host_memory *m = &h->kept;
    const wick_buffer_options options = {.size = sizeof options, .world = m->world};
    const wick_cell furniture[] = {{.x = 15, .y = 1, .z = 8, .value = TORCH},
                                   {.x = 16, .y = 1, .z = 8, .value = CHEST}};
    CALL(edits.create_buffer, &options, &m->house);
    CALL(edits.fill, m->house, &roof, STONE);
    CALL(edits.set_blocks, m->house, ARRAY(furniture));
    CALL(edits.set_payload, m->house, 16, 1, 8, "gold", 4);
    CALL(edits.fill_biome, m->house, &(wick_box){16, 0, 8, 16, 0, 8}, DESERT);
    CALL(edits.flush, m->world, m->house, 0, &m->house_edit);
    CALL(edits.sync, m->house_edit);
}

void world_begin(host *h) {
    host_memory *m = &h->kept;
    const wick_world_options options = {.size = sizeof options,
                                        .flags = WICK_WORLD_BOUNDED,
                                        .height = 16,
                                        .supplier = &h->supplier,
                                        .max_chunk_x = CHUNKS - 1};
    CALL(worlds.create_world, &options, &m->world);
    for (int x = 0; x < CHUNKS; x++)
        memset(m->chunks[x].cells, STONE, 256);
    CALL(worlds.load_chunk, m->world, 0, 0, 0, 0);
    CALL(worlds.load_chunk, m->world, 1, 0, 0, WICK_MAX_PRIORITY);
    build_house(h);

    // This edit waits for chunk 2.
    wick_handle far;
    CALL(edits.create_buffer, NULL, &far);
    CALL(edits.set_block, far, 44, 1, 14, TORCH);
    CALL(edits.flush, m->world, far, 0, &m->far_edit);
    CALL(edits.destroy_buffer, far);
    host_settle(h, m->world);

    // No tick has seen these.
    CALL(light.add_light, m->world, 2, 5, 2, 9, &m->lamp);
    const wick_block_change changes[] = {
        {.x = 2, .y = 9, .z = 14},
        {.x = 30, .y = 1, .z = 2, .flags = WICK_CHANGE_STATES, .new_state = TORCH}};
    m->chunks[0].cells[wick_cell_index(2, 9, 14)] = STONE;
    m->chunks[1].cells[wick_cell_index(30, 1, 2)] = TORCH;
    CALL(worlds.blocks_changed, m->world, ARRAY(changes));
}

// Each level is its source's, less the steps from there.
static const wick_block_pos samples[] = {{.x = 18, .y = 1, .z = 8},  // 3 from the house's torch
                                         {.x = 2, .y = 5, .z = 4},   // 2 from the lamp
                                         {.x = 34, .y = 1, .z = 2},  // 4 from the noticed torch
                                         {.x = 44, .y = 3, .z = 14}, // 2 from the far torch
                                         {.x = 2, .y = 8, .z = 14}}; // under the noticed stone
static const uint8_t expected[2][COUNT_OF(samples)] = {
    [WICK_BLOCK_LIGHT] = {11, 7, 10, 12, 0}, [WICK_SKY_LIGHT] = {13, 15, 15, 15, 14}};

static void check_live_light(host *h) {
    for (uint32_t kind = 0; kind < 2; kind++) {
        uint8_t asked[COUNT_OF(samples)];
        CALL(light.get_levels, h->kept.world, kind, ARRAY(samples), asked);
        assert_memory_equal(asked, expected[kind], sizeof asked);
        for (size_t i = 0; i < COUNT_OF(samples); i++) {
            const wick_block_pos *at = &samples[i];
            assert_int_equal(
                wick_nibble(h->levels[at->x / 16][kind], wick_cell_index(at->x, at->y, at->z)),
                expected[kind][i]);
        }
    }
    wick_light_packet packet = {.size = sizeof packet};
    CALL(light.get_packet, h->kept.world, 1, 0, 0, &packet);
    // The floor keeps block light out of the section below, and none reaches the one above.
    assert_int_equal(packet.masks[WICK_BLOCK_LIGHT][0], 2);
    assert_int_equal(packet.array_counts[WICK_BLOCK_LIGHT], 1);
    assert_memory_equal(packet.arrays[WICK_BLOCK_LIGHT], h->levels[1][WICK_BLOCK_LIGHT],
                        WICK_LIGHT_BYTES);
    wick_light_stats stats = {.size = sizeof stats};
    CALL(light.light_stats, h->kept.world, &stats);
    assert_true(stats.sections_told >= CHUNKS * 2 * 3);
}

static wick_status note_level(void *context, const wick_chunk_light *light) {
    ((uint32_t *)context)[light->x] = wick_light_at(light, WICK_BLOCK_LIGHT, 2, 1, 2);
    return WICK_OK;
}

static void check_light_from_blocks(host *h) {
    uint32_t levels[CHUNKS] = {0};
    const wick_light_job job = {.size = sizeof job,
                                .height = 16,
                                .supplier = &h->supplier,
                                .context = levels,
                                .deliver = note_level};
    const wick_chunk_pos chunks[] = {{.x = 1}, {.x = 2}};
    CALL(light.light_chunks, &job, ARRAY(chunks));
    assert_int_equal(levels[1], TORCH_LIGHT - 9);
    assert_int_equal(levels[2], TORCH_LIGHT - 4);
}

void check_house_buffer(host *h, wick_handle buffer) {
    enum { ROOF_CELLS = 8 * 16 };
    wick_buffer_info info = {.size = sizeof info};
    CALL(edits.buffer_info, buffer, &info);
    assert_int_equal(info.blocks, ROOF_CELLS + 2);
    assert_int_equal(info.biomes, 1);
    wick_cell cells[ROOF_CELLS + 3];
    uint64_t cursor = 0;
    uint32_t count, value;
    CALL(edits.list_cells, buffer, WICK_LIST_BLOCKS, &cursor, ARRAY(cells), &count);
    assert_int_equal(count, info.blocks);
    for (const wick_cell *at = cells; at < cells + count; at++) {
        if (at->y == roof.min_y)
            assert_true(at->value == STONE && at->x >= roof.min_x && at->x <= roof.max_x);
        else
            assert_true(at->y == 1 && at->z == 8 && at->value == (at->x == 15 ? TORCH : CHEST));
    }
    CALL(edits.get_biome, buffer, 16, 0, 8, &value);
    assert_int_equal(value, DESERT);
    char payload[8] = "";
    CALL(edits.get_payload, buffer, 16, 1, 8, payload, sizeof payload - 1, &value);
    assert_string_equal(payload, "gold");
}

static void check_house(const host *h, bool stands) {
    const own_chunk *west = &h->kept.chunks[0], *east = &h->kept.chunks[1];
    assert_int_equal(west->cells[wick_cell_index(12, 6, 0)], stands ? STONE : AIR);
    assert_int_equal(west->cells[wick_cell_index(15, 1, 8)], stands ? TORCH : AIR);
    assert_int_equal(east->cells[wick_cell_index(16, 1, 8)], stands ? CHEST : AIR);
    assert_int_equal(east->biomes[wick_biome_index(16, 0, 8)], stands ? DESERT : PLAINS);
    assert_int_equal(east->payload_length, stands ? 4 : 0);
    assert_memory_equal(east->payload, "gold", east->payload_length);
}

void check_house_undo(host *h, wick_handle edit) {
    check_house(h, true);
    CALL(edits.undo, edit, 0);
    CALL(edits.sync, edit);
    check_house(h, false);
    wick_edit_info info = {.size = sizeof info};
    CALL(edits.edit_info, edit, &info);
    assert_true(info.run == WICK_RUN_BACKWARD && info.phase == WICK_PHASE_WRITTEN);
    assert_int_equal(info.chunks_done, 2);
    CALL(edits.redo, edit, 0);
    CALL(edits.sync, edit);
    check_house(h, true);
}

void world_finish(host *h) {
    const host_memory *m = &h->kept;
    wick_world_stats stats = {.size = sizeof stats};
    CALL(worlds.world_stats, m->world, &stats);
    assert_true(stats.loaded_chunks == 2 && stats.ticks == 1);
    assert_true(stats.pending > 0 && stats.waiting > 0);

    host_poll(h, m->world);
    host_heard(h, WICK_EVENT_EDIT_WRITTEN, m->house_edit, 0);
    assert_int_equal(host_heard(h, WICK_EVENT_HEIGHTMAP, m->house_edit, 1)->data_bytes,
                     WICK_HEIGHTMAP_COLUMNS * sizeof(int32_t));
    host_heard(h, WICK_EVENT_EDIT_WANTS_CHUNK, m->far_edit, 2);
    CALL(worlds.load_chunk, m->world, 2, 0, 0, 0);
    host_settle(h, m->world);
    host_poll(h, m->world);
    host_heard(h, WICK_EVENT_EDIT_LIT, m->far_edit, 0);

    check_live_light(h);
    check_light_from_blocks(h);
    check_house_buffer(h, m->house);
    check_house_undo(h, m->house_edit);
    CALL(light.remove_light, m->lamp);
}
