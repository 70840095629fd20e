// A map in chunks 0 and 1. In a live clone of it an edit adds a wall, and a pipeline makes chunks 2
// and 3.

#include "frozen/scenes.h"

enum { MIN_Y = -16, HEIGHT = 32, LAST_CHUNK = 3, WALL_Y = 10 };

static uint32_t bedrock_at(uint32_t cell) {
    return (cell * 7 + cell / 256) % 5 ? STONE : LOG;
}

static wick_handle make_map(host *h, const wick_codec *codec) {
    const wick_store_options options = {.size = sizeof options,
                                        .flags = WICK_WORLD_BOUNDED,
                                        .min_y = MIN_Y,
                                        .height = HEIGHT,
                                        .max_chunk_x = LAST_CHUNK,
                                        .codec = codec};
    wick_handle store;
    CALL(stores.create_store, &options, &store);
    uint32_t states[WICK_SECTION_CELLS];
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        states[cell] = bedrock_at(cell);
    const wick_view view = {.size = sizeof view, .bits = 32, .data = states};
    CALL(stores.set_section, store, 0, -1, 0, &view);
    CALL(stores.set_block, store, 8, 0, 8, TORCH);
    CALL(stores.set_block, store, 17, 0, 1, CHEST);
    CALL(stores.set_payload, store, 17, 0, 1, "gems", 4);
    CALL(stores.set_biomes, store, 1, 0, 0, (uint32_t[WICK_SECTION_BIOMES]){[5] = DESERT});
    CALL(stores.set_heightmap, store, 1, 0, 0, (int32_t[WICK_HEIGHTMAP_COLUMNS]){[3] = 7});
    CALL(stores.set_chunk_data, store, 1, 0, "chunk", 5);
    CALL(stores.set_store_data, store, "store", 5);
    CALL(stores.relight, store);
    CALL(stores.compact, store);
    return store;
}

static uint32_t block_at(host *h, wick_handle store, int32_t x, int32_t y, int32_t z) {
    uint32_t state;
    CALL(stores.get_block, store, x, y, z, &state);
    return state;
}

static uint32_t level_at(host *h, wick_handle store, uint32_t kind, int32_t x, int32_t y,
                         int32_t z) {
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    CALL(stores.get_light, store, kind, x >> 4, y >> 4, z >> 4, array, &level);
    return level == WICK_LEVEL_MIXED ? wick_nibble(array, wick_cell_index(x, y, z)) : level;
}

static void check_the_hosts_bytes(host *h, wick_handle store) {
    char text[3][8] = {""};
    uint32_t length;
    CALL(stores.get_payload, store, 17, 0, 1, text[0], sizeof *text - 1, &length);
    CALL(stores.get_chunk_data, store, 1, 0, text[1], sizeof *text - 1, &length);
    CALL(stores.get_store_data, store, text[2], sizeof *text - 1, &length);
    assert_string_equal(text[0], "gems");
    assert_string_equal(text[1], "chunk");
    assert_string_equal(text[2], "store");
}

void check_store(host *h, wick_handle store) {
    wick_store_info info = {.size = sizeof info};
    CALL(stores.store_info, store, &info);
    assert_true(info.min_y == MIN_Y && info.height == HEIGHT && info.max_chunk_x == LAST_CHUNK);
    wick_stored_chunk chunks[2];
    uint32_t total;
    CALL(stores.list_chunks, store, ARRAY(chunks), &total);
    assert_int_equal(total, info.chunks);
    assert_int_equal(chunks[1].x, 1);
    assert_int_equal(chunks[1].flags,
                     WICK_STORED_CONTENT | WICK_STORED_LIGHT | WICK_STORED_TRUSTED);

    uint32_t values[WICK_SECTION_CELLS];
    CALL(stores.get_section, store, 0, -1, 0, values);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        assert_int_equal(values[cell], bedrock_at(cell));
    assert_int_equal(block_at(h, store, 17, 0, 1), CHEST);
    CALL(stores.get_biomes, store, 1, 0, 0, values);
    assert_true(values[4] == PLAINS && values[5] == DESERT);
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    CALL(stores.get_heightmap, store, 1, 0, 0, heights);
    assert_true(heights[2] == 0 && heights[3] == 7);
    assert_int_equal(level_at(h, store, WICK_BLOCK_LIGHT, 17, 0, 8), TORCH_LIGHT - 9);
    assert_int_equal(level_at(h, store, WICK_SKY_LIGHT, 8, 0, 8), 15);
    assert_int_equal(level_at(h, store, WICK_SKY_LIGHT, 8, -1, 8), 0);
    check_the_hosts_bytes(h, store);
}

// Stone below y 0. The note is the cube's x.
wick_status raise_ground(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    uint32_t *blocks = task->blocks(task);
    for (uint32_t i = 0; blocks && i < task->side * task->side * -MIN_Y; i++)
        blocks[i] = STONE;
    return blocks ? task->publish(task, &task->x, sizeof task->x) : WICK_NO_MEMORY;
}

// One log in the cube and one just east of it. Their y is the sum of three notes: 3 times its x.
wick_status plant_logs(void *context, const wick_gen_task *task, wick_error *error) {
    (void)context, (void)error;
    int32_t y = 0;
    for (size_t i = 0; i < task->input_count; i++) {
        const wick_gen_input *input =
            (const void *)((const char *)task->inputs + i * task->input_stride);
        if (input->slab[0] != STONE || input->note_bytes != sizeof y)
            return WICK_INVALID;
        y += *(const int32_t *)input->note;
    }
    const wick_gen_write logs[] = {{.x = task->min_x + 8, .y = y, .z = 8, .state = LOG},
                                   {.x = task->min_x + 16, .y = y, .z = 8, .state = LOG}};
    return task->write(task, ARRAY(logs));
}

static void make_pipeline(host *h) {
    const wick_stage_need needs[] = {{.min_x = -1}, {.min_x = 1, .max_x = 1}};
    const wick_stage stages[] = {{.name = "ground", .run = raise_ground, .slab_layers = 1},
                                 {.name = "logs",
                                  .run = plant_logs,
                                  .needs = needs,
                                  .need_count = COUNT_OF(needs),
                                  .need_stride = sizeof *needs,
                                  .reach_x = 1}};
    const wick_pipeline_options options = {.size = sizeof options,
                                           .flags = WICK_PIPELINE_COLUMNS,
                                           .side = 16,
                                           .stage_count = COUNT_OF(stages),
                                           .stage_stride = sizeof *stages,
                                           .stages = stages};
    CALL(gen.create_pipeline, h->kept.arena_world, &options, &h->kept.pipeline);
}

void stores_begin(host *h) {
    host_memory *m = &h->kept;
    m->map = make_map(h, NULL);
    m->coded = make_map(h, &h->codec);
    CALL(stores.pin_chunk, m->map, 1, 0);
    CALL(stores.clone_store, m->map, &m->arena);
    const wick_world_options options = {.size = sizeof options, .store = m->arena};
    CALL(worlds.create_world, &options, &m->arena_world);
    for (int32_t x = 0; x <= LAST_CHUNK; x++)
        CALL(worlds.load_chunk, m->arena_world, x, 0, 0, 0);
    make_pipeline(h);
    const wick_cube_request first[] = {{.x = 2, .stage = WICK_LAST_STAGE}, {.x = 3}};
    CALL(gen.request, m->pipeline, ARRAY(first));
    host_settle(h, m->arena_world);

    // A short tick leaves these two half done.
    wick_handle wall;
    CALL(edits.create_buffer, NULL, &wall);
    CALL(edits.fill, wall, &(wick_box){0, WALL_Y, 0, 31, WALL_Y, 0}, LOG);
    CALL(edits.flush, m->arena_world, wall, 0, &m->wall_edit);
    const wick_cube_request second[] = {{.x = 3, .stage = WICK_LAST_STAGE}};
    CALL(gen.request, m->pipeline, ARRAY(second));
    const wick_tick tick = {.size = sizeof tick, .units = 2};
    CALL(worlds.tick, m->arena_world, &tick, NULL);
}

static void check_generated(host *h) {
    const host_memory *m = &h->kept;
    assert_int_equal(host_heard(h, WICK_EVENT_CUBE_READY, m->pipeline, 2)->detail, 1);
    for (int32_t x = 2; x <= LAST_CHUNK; x++) {
        assert_int_equal(block_at(h, m->arena, x * 16, -1, 0), STONE);
        assert_int_equal(block_at(h, m->arena, x * 16 + 8, 3 * x, 8), LOG);
        assert_int_equal(block_at(h, m->arena, x * 16, 3 * (x - 1), 8), LOG);
        assert_int_equal(level_at(h, m->arena, WICK_SKY_LIGHT, x * 16 + 8, 0, 8), 14);
    }
    wick_cube_info cube = {.size = sizeof cube};
    CALL(gen.cube_info, m->pipeline, 3, 0, 0, &cube);
    assert_true(cube.finished && cube.stages_run == 3);
    // The logs of cubes 1 to 4 reach cubes 2 and 3, and need the ground of cubes 0 to 5.
    wick_stage_stats ground = {.size = sizeof ground};
    CALL(gen.stage_stats, m->pipeline, 0, &ground);
    assert_int_equal(ground.runs - ground.repeats, 6);
}

void stores_finish(host *h) {
    const host_memory *m = &h->kept;
    wick_pipeline_stats stats = {.size = sizeof stats};
    CALL(gen.pipeline_stats, m->pipeline, &stats);
    assert_true(stats.requests == 1 && stats.finished_cubes == 1);
    host_settle(h, m->arena_world);
    host_poll(h, m->arena_world);
    check_generated(h);
    host_heard(h, WICK_EVENT_EDIT_LIT, m->wall_edit, 0);
    for (int32_t x = 0; x < 32; x++) {
        assert_int_equal(block_at(h, m->arena, x, WALL_Y, 0), LOG);
        assert_int_equal(level_at(h, m->arena, WICK_SKY_LIGHT, x, WALL_Y - 1, 0), 14);
    }
    check_the_hosts_bytes(h, m->arena);

    check_store(h, m->map);
    check_store(h, m->coded);
    // Only a chunk that is still pinned lends a view.
    wick_view view = {.size = sizeof view};
    CALL(stores.view_blocks, m->map, 1, -1, 0, &view);
    assert_true(view.bits == 0 && view.state == AIR);
    // Only a store of the same family can be the model.
    CALL(stores.reset_store, m->arena, m->map);
    assert_int_equal(block_at(h, m->arena, 0, WALL_Y, 0), AIR);
}
