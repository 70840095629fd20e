// Since 1.1. A clipboard is built, painted and turned. It is being pasted into a clone of the map
// that publishes its light, and from which a copy is queued.

#include "frozen/scenes.h"

#if WICK_ABI_MINOR >= 1

static wick_status chest_to_log(void *context, uint32_t mirror, uint32_t turns, uint32_t *state) {
    (void)context;
    if (*state == CHEST && mirror == WICK_MIRROR_NONE && turns == 1)
        *state = LOG;
    return WICK_OK;
}

// A row from x 0 to 3 has a chest, a gap and two stones, of which the brush makes torches.
static wick_handle make_clipboard(host *h) {
    wick_handle row, turned;
    const wick_dense_box cells = {.size = sizeof cells,
                                  .flags = WICK_DENSE_SKIP,
                                  .indices = (const uint8_t[]){1, 9, 0, 0},
                                  .palette = (const uint32_t[]){STONE, CHEST},
                                  .palette_count = 2,
                                  .index_bytes = 1,
                                  .skipped = 9};
    CALL(edits.create_buffer, NULL, &row);
    CALL(edits.set_box, row, WICK_LIST_BLOCKS, &(wick_box){0, 0, 0, 3, 0, 0}, &cells);
    const wick_weighted_state pattern[] = {{.state = TORCH, .weight = 1}, {.state = LOG}};
    const wick_mask_term mask[] = {
        {.kind = WICK_MASK_STATES, .state_count = 1, .states = (const uint32_t[]){CHEST}},
        {.kind = WICK_MASK_NOT}};
    const wick_brush brush = {.size = sizeof brush,
                              .pattern = pattern,
                              .pattern_count = COUNT_OF(pattern),
                              .pattern_stride = sizeof *pattern,
                              .mask = mask,
                              .mask_count = COUNT_OF(mask),
                              .mask_stride = sizeof *mask};
    const wick_region ball = {.size = sizeof ball, .kind = WICK_REGION_SPHERE, .radius = 3};
    CALL(edits.paint, row, 0, &ball, &brush);
    CALL(edits.set_origin, row, 2, 0, 0);
    CALL(edits.set_extent, row, &(wick_box){0, 0, 0, 4, 1, 0});
    CALL(edits.add_entity, row, 1.5, 0, 0.25, "cow", 3);
    const wick_transform how = {.size = sizeof how, .turns = 1, .map_state = chest_to_log};
    CALL(edits.transform, row, &how, &turned);
    CALL(edits.destroy_buffer, row);
    return turned;
}

void check_clipboard(host *h, wick_handle buffer) {
    wick_box extent;
    CALL(edits.get_extent, buffer, &extent);
    assert_memory_equal(&extent, (&(wick_box){-1, 0, 0, -1, 1, 4}), sizeof extent);
    uint32_t states[4], length;
    CALL(edits.get_box, buffer, WICK_LIST_BLOCKS, &(wick_box){-1, 0, 0, -1, 0, 3}, STATES, states,
         COUNT_OF(states));
    assert_memory_equal(states, ((uint32_t[]){LOG, STATES, TORCH, TORCH}), sizeof states);
    int32_t x, y, z;
    CALL(edits.get_origin, buffer, &x, &y, &z);
    assert_true(x == -1 && y == 0 && z == 2);
    double position[3];
    char name[4] = "";
    CALL(edits.get_entity, buffer, 0, position, name, sizeof name - 1, &length);
    assert_true(position[0] == -0.25 && position[1] == 0 && position[2] == 1.5);
    assert_string_equal(name, "cow");
}

// The chunks whose light has changed since the host last asked.
static uint32_t read_changes(host *h, wick_chunk_pos *chunks, uint32_t capacity) {
    uint32_t total;
    CALL(light.read_changes, h->kept.shown_world, h->kept.shown_version, chunks, capacity,
         sizeof *chunks, &total, &h->kept.shown_version);
    return total;
}

void clipboard_begin(host *h) {
    host_memory *m = &h->kept;
    m->clipboard = make_clipboard(h);
    wick_handle store, placed;
    CALL(stores.clone_store, m->map, &store);
    const wick_world_options options = {
        .size = sizeof options, .flags = WICK_WORLD_PUBLISHED, .store = store};
    CALL(worlds.create_world, &options, &m->shown_world);
    for (int32_t x = 0; x < 4; x++)
        CALL(worlds.load_chunk, m->shown_world, x, 0, 0, 0);
    host_settle(h, m->shown_world);
    wick_chunk_pos chunks[4];
    assert_int_equal(read_changes(h, chunks, COUNT_OF(chunks)), 4);

    // No tick has seen these.
    CALL(edits.create_buffer, NULL, &placed);
    CALL(edits.paste, placed, m->clipboard, 62, 5, 8, WICK_PASTE_AT_ORIGIN);
    CALL(edits.flush, m->shown_world, placed, 0, NULL);
    CALL(edits.create_buffer, NULL, &m->copied);
    CALL(edits.queue_copy, m->copied, m->shown_world, &(wick_box){62, 5, 6, 62, 5, 9},
         WICK_WITHOUT_AIR, 0, NULL);
}

void clipboard_finish(host *h) {
    const host_memory *m = &h->kept;
    if (!m->clipboard) // the scenes were begun by 1.0
        return;
    check_clipboard(h, m->clipboard);
    const wick_tick tick = {.size = sizeof tick, .flags = WICK_TICK_WAIT};
    wick_worlds_report report = {.size = sizeof report};
    CALL(worlds.tick_worlds, &tick, &report);
    assert_true(report.ticked_worlds > 0 && report.pending_worlds == 0);
    wick_buffer_info copied = {.size = sizeof copied};
    CALL(edits.buffer_info, m->copied, &copied);
    assert_int_equal(copied.blocks, 3);

    const uint64_t since = m->shown_version;
    wick_chunk_pos chunks[4];
    assert_int_equal(read_changes(h, chunks, COUNT_OF(chunks)), 1);
    assert_int_equal(chunks->x, 3);
    static uint64_t room[WICK_PACKET_BYTES(32) / sizeof(uint64_t)];
    wick_light_packet packet = {.size = sizeof packet};
    CALL(light.read_packet, m->shown_world, 3, 0, since, room, sizeof room, &packet);
    assert_int_equal(packet.version, m->shown_version);
    uint32_t level;
    CALL(light.read_level, m->shown_world, WICK_BLOCK_LIGHT, 60, 5, 9, &level);
    assert_int_equal(level, TORCH_LIGHT - 2);
}

bytes join_members(host *h) {
    bytes map = {0}, joined = {0};
    CALL(stores.pack, h->kept.map, WICK_PACK_DEFAULT, bytes_add, &map);
    const wick_pack_member members[] = {
        {.name = "notes.txt", .bytes = "keep", .length = 4, .kind = WICK_MEMBER_DATA},
        {.name = "map", .bytes = map.data, .length = map.length}};
    CALL(stores.join_members, ARRAY(members), bytes_add, &joined);
    free(map.data);
    return joined;
}

void check_members(host *h, bytes pack) {
    wick_pack_member members[2];
    uint32_t total;
    CALL(stores.list_members, pack.data, pack.length, ARRAY(members), &total);
    assert_true(total == 2 && members[0].kind == WICK_MEMBER_DATA && members[0].length == 4);
    assert_string_equal(members[0].name, "notes.txt");
    assert_memory_equal(members[0].bytes, "keep", 4);
    const wick_unpack_options options = {.size = sizeof options, .dimension = members[1].name};
    wick_handle store;
    CALL(stores.unpack, pack.data, pack.length, &options, &store);
    check_store(h, store);
}

#endif
