#include "workloads.h"

#include "callbacks.h"

#define BOX(...) (&(wick_box){__VA_ARGS__})
#define ARRAY(items) items, COUNT_OF(items), sizeof *(items)
#define PAYLOAD "\3\3\3\3", 4 // what payload_bytes gives for 3
#define RECORD(value) driver_record(d, &(value), sizeof(value))

static void build_land(driver *d) {
    for (int32_t i = 0; i < 16 * SIDE * 16 * SIDE; i++)
        model_set(&d->world->blocks, i % (16 * SIDE), 3, i / (16 * SIDE),
                  i % 61 ? TOY_STONE : TOY_LOW_SLAB);
    model_set(&d->world->blocks, 17, 4, 17, TOY_TORCH);
    model_set(&d->world->blocks, 30, 20, 2, UNKNOWN_STATE);
    d->world->blocks.payloads[model_index(&d->world->blocks, 17, 0, 16)] = 41;
}

static void load_chunks(driver *d, int count) {
    for (int32_t i = 0; i < count; i++)
        DO(worlds, load_chunk, d->latest.world, i % SIDE, i / SIDE, 0, 0);
}

static void open_world(driver *d, uint32_t flags, uint64_t kept_bytes) {
    driver_open(d, kept_bytes);
    build_land(d);
    DO(worlds, create_world,
       SIZED(wick_world_options, WICK_WORLD_BOUNDED | flags, 0, HEIGHT, &d->world->supplier,
             .max_chunk_x = SIDE - 1, .max_chunk_z = SIDE - 1, .area_chunks = 4),
       &d->latest.world);
}

static void light_jobs(driver *d) {
    open_world(d, 0, 0);
    const wick_light_job job = {sizeof job, 0, 0, HEIGHT, &d->world->supplier, d, deliver_light};
    // Far enough apart to be lit by different threads.
    const wick_chunk_pos apart[] = {{0, 0}, {1, 0}, {20, 0}, {42, 1}};
    DO(light, light_chunks, &job, ARRAY(apart));
    DO(light, light_chunk, &job, 1, 1);
    const wick_view large_state = {sizeof large_state, .state = TOY_TORCH + 1000 * TOY_STATES};
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    DO(light, light_section, &large_state, WICK_BLOCK_LIGHT, 0, array, &level);
    RECORD(level);
    STEP(d->host->loader.core.export_engine(d->host->loader.engine, append_bytes, start_saving(d),
                                            &d->error));
}

static void query_light(driver *d) {
    const wick_block_pos places[] = {{17, 5, 17}, {2, 2, 2}, {40, 4, 20}};
    uint8_t levels[COUNT_OF(places)];
    DO(light, get_levels, d->latest.world, WICK_BLOCK_LIGHT, ARRAY(places), levels);
    RECORD(levels);
    int32_t height;
    DO(light, get_sky_height, d->latest.world, 20, 40, &height);
    RECORD(height);
    wick_light_packet packet = {.size = sizeof packet};
    DO(light, get_packet, d->latest.world, 1, 1, 0, &packet);
    for (int kind = 0; kind < 2; kind++)
        driver_record(d, packet.arrays[kind], packet.array_counts[kind] * WICK_LIGHT_BYTES);
}

static void live_light(driver *d, uint64_t kept_bytes) {
    open_world(d, 0, kept_bytes);
    DO(worlds, exclude_chunk, d->latest.world, 2, 2);
    load_chunks(d, CHUNKS - 1);
    driver_tick(d, 3);
    DO(light, wait_for_chunk, d->latest.world, 1, 2, NULL);
    driver_settle(d);
    model_set(&d->world->blocks, 15, 4, 15, TOY_LAMP);
    const wick_block_change lamp[] = {{15, 4, 15, WICK_CHANGE_STATES, TOY_AIR, TOY_LAMP}};
    DO(worlds, blocks_changed, d->latest.world, ARRAY(lamp));
    driver_settle(d);
    driver_record_light(d, 0);
    DO(light, add_light, d->latest.world, 2, 5, 2, 9, &d->latest.lamp);
    driver_settle(d);
    driver_record_light(d, 0);
    uint32_t trusted;
    DO(worlds, unload_chunk, d->latest.world, 2, 0, &trusted);
    assert_true(trusted);
    DO(worlds, load_chunk, d->latest.world, 2, 0, WICK_LOAD_TRUSTED, 1);
    model_set(&d->world->blocks, 33, 20, 3, TOY_STONE);
    DO(worlds, section_changed, d->latest.world, 2, 1, 0);
    DO(light, move_light, d->latest.lamp, 3, 5, 20);
    driver_tick(d, 1);
    driver_swap(d);
    driver_settle(d);
    query_light(d);
    DO(light, remove_light, d->latest.lamp);
    STEP(d->host->loader.core.registry_changed(d->host->loader.engine, &d->error));
    driver_settle(d);
}

static void live_light_with_a_cache(driver *d) {
    live_light(d, 0);
}

static void live_light_without_one(driver *d) {
    live_light(d, WICK_NO_CACHE);
}

static void record_saved(driver *d) {
    driver_record(d, d->saved.bytes, d->saved.length);
}

static void fill_buffer(driver *d) {
    DO(edits, create_buffer, NULL, &d->latest.buffer);
    DO(edits, fill, d->latest.buffer, BOX(16, 0, 16, 31, 15, 31), TOY_GLASS);
    DO(edits, fill_biome, d->latest.buffer, BOX(12, 0, 16, 20, 3, 19), 9);
    DO(edits, set_block, d->latest.buffer, 14, 16, 16, TOY_LAMP);
    DO(edits, set_payload, d->latest.buffer, 18, 0, 16, PAYLOAD);
}

static void buffers(driver *d) {
    open_world(d, WICK_WORLD_UNLIT, 0);
    load_chunks(d, CHUNKS);
    fill_buffer(d);
    const wick_cell cells[] = {{1, 1, 1, TOY_ORE}, {17, 1, 17, TOY_WATER}, {1, 2, 1, TOY_AIR}};
    DO(edits, set_blocks, d->latest.buffer, ARRAY(cells));
    DO(edits, replace, d->latest.buffer, d->latest.world, BOX(8, 0, 0, 20, 8, 8), TOY_STONE,
       TOY_ORE);
    DO(edits, unset, d->latest.buffer, BOX(20, 8, 20, 21, 9, 21));
    wick_handle clipboard;
    DO(edits, create_buffer, SIZED(wick_buffer_options, .tracking = WICK_TRACK_LINKED), &clipboard);
    DO(edits, copy, clipboard, d->latest.world, BOX(14, 0, 16, 18, 4, 18), 0);
    DO(edits, paste, d->latest.buffer, clipboard, 3, 14, 5, WICK_WITHOUT_AIR);
    DO(edits, paste, d->latest.buffer, d->latest.buffer, 16, 0, 0, 0);
    DO(edits, save_buffer, d->latest.buffer, append_bytes, start_saving(d));
    DO(edits, destroy_buffer, d->latest.buffer);
    DO(edits, load_buffer, d->saved.bytes, d->saved.length, &d->latest.buffer);
    driver_swap(d);
    DO(edits, save_buffer, d->latest.buffer, append_bytes, start_saving(d));
    record_saved(d);
}

static void edits(driver *d) {
    open_world(d, 0, 0);
    load_chunks(d, CHUNKS - 1);
    fill_buffer(d);
    // Enough chunks to be written by several threads.
    for (int32_t i = 0; i < CHUNKS; i++)
        DO(edits, set_block, d->latest.buffer, i % SIDE * 16 + 8, 3, i / SIDE * 16 + 8, TOY_AIR);
    DO(edits, flush, d->latest.world, d->latest.buffer, 0, &d->latest.edit);
    driver_settle(d);
    driver_record_world(d);
    driver_swap(d);
    load_chunks(d, CHUNKS);
    DO(edits, sync, d->latest.edit);
    driver_settle(d);
    DO(edits, save_edit, d->latest.edit, append_bytes, start_saving(d));
    DO(edits, release_edit, d->latest.edit);
    DO(edits, load_edit, d->latest.world, d->saved.bytes, d->saved.length, &d->latest.edit);
    // Undo must leave this alone, and say so once.
    model_set(&d->world->blocks, 20, 8, 20, TOY_ORE);
    DO(worlds, block_changed, d->latest.world, 20, 8, 20);
    DO(edits, undo, d->latest.edit, 0);
    driver_settle(d);
}

static void create_store(driver *d, const wick_codec *codec) {
    DO(stores, create_store,
       SIZED(wick_store_options, WICK_WORLD_BOUNDED, 0, HEIGHT, .max_chunk_x = 1,
             .decoded_bytes = WICK_NO_CACHE, .codec = codec),
       &d->latest.store);
}

static void pack(driver *d, uint32_t level) {
    DO(stores, pack, d->latest.store, level, append_bytes, start_saving(d));
    record_saved(d);
}

static void join_saved(driver *d) {
    static uint8_t copy[1 << 20];
    wick_pack_member member;
    uint32_t total;
    require(d->saved.length <= sizeof copy, "the pack is too long");
    memcpy(copy, d->saved.bytes, d->saved.length);
    DO(stores, list_members, copy, d->saved.length, &member, 1, sizeof member, &total);
    DO(stores, join_members, &member, total, sizeof member, append_bytes, start_saving(d));
    record_saved(d);
}

static void write_to_store(driver *d) {
    static const uint32_t biomes[WICK_SECTION_BIOMES] = {3, 4};
    static const int32_t heights[WICK_HEIGHTMAP_COLUMNS] = {5};
    const wick_handle store = d->latest.store;
    static uint16_t states[WICK_SECTION_CELLS];
    model_read_section(&d->world->blocks, 1, 0, 1, states);
    DO(stores, set_section, store, 0, 0, 0, SIZED(wick_view, .bits = 16, .data = states));
    DO(stores, set_block, store, 17, 20, 3, FORGOTTEN_STATE);
    DO(stores, set_biomes, store, 1, 0, 0, biomes);
    DO(stores, set_payload, store, 2, 0, 0, PAYLOAD);
    DO(stores, set_chunk_data, store, 1, 0, "chunk", 5);
    DO(stores, set_store_data, store, "store", 5);
    DO(stores, set_heightmap, store, 0, 0, 0, heights);
    DO(stores, set_light, store, WICK_BLOCK_LIGHT, 0, 0, 0, NULL, 3);
}

static void stores(driver *d, const wick_codec *codec) {
    driver_open(d, 0);
    build_land(d);
    create_store(d, codec);
    write_to_store(d);
    DO(stores, relight, d->latest.store);
    wick_handle clone;
    DO(stores, clone_store, d->latest.store, &clone);
    DO(stores, pin_chunk, clone, 0, 0);
    DO(stores, set_block, clone, 1, 9, 1, TOY_LAMP);
    DO(stores, remove_chunk, clone, 1, 0);
    DO(stores, compact, clone);
    driver_swap(d);
    DO(stores, reset_store, clone, d->latest.store);
    DO(stores, list_payloads, clone, 0, 0, 0, take_payload, d);
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    DO(stores, get_heightmap, clone, 1, 1, 0, heights);
    RECORD(heights);
    DO(stores, destroy_store, d->latest.store);
    d->latest.store = clone;
    pack(d, codec ? WICK_PACK_SMALL : WICK_PACK_FAST);
    DO(stores, pack_info, d->saved.bytes, d->saved.length, SIZED(wick_pack_info, .flags = 0));
    d->host->quirks.unknown_name = FORGOTTEN_STATE;
    DO(stores, unpack, d->saved.bytes, d->saved.length,
       SIZED(wick_unpack_options, WICK_UNPACK_DECODE, .codec = codec, .missing = note_missing,
             .context = d),
       &d->latest.store);
    pack(d, WICK_PACK_DEFAULT);
    join_saved(d);
}

static void stores_with_our_codecs(driver *d) {
    stores(d, NULL);
}

static void stores_with_the_hosts_codec(driver *d) {
    stores(d, &copying_codec);
}

static void start_generating(driver *d, uint64_t budget) {
    DO(gen, create_pipeline, d->latest.world,
       SIZED(wick_pipeline_options, WICK_PIPELINE_BIOMES, 16, STAGES, sizeof(wick_stage),
             test_stages, budget, budget),
       &d->latest.pipeline);
    // The last lies above the world, and comes as an event.
    const wick_cube_request cubes[] = {{0, 0, 0, .stage = WICK_LAST_STAGE},
                                       {1, 0, 0, WICK_LAST_STAGE, .priority = 1},
                                       {0, 1, 0, .stage = 1},
                                       {1, 2, 0, .stage = WICK_LAST_STAGE}};
    DO(gen, request, d->latest.pipeline, ARRAY(cubes));
}

static void generation(driver *d) {
    static const uint32_t supplied[WICK_SECTION_CELLS] = {TOY_ORE};
    open_world(d, WICK_WORLD_UNLIT, 0);
    load_chunks(d, 1);
    start_generating(d, WICK_NO_CACHE);
    DO(gen, supply, d->latest.pipeline, 1, 0, 0, 0, supplied, NULL);
    driver_tick(d, 8);
    driver_swap(d);
    driver_settle(d);
    load_chunks(d, 2);
    driver_settle(d);
}

// A pipeline feeds a store's world, which is edited, swapped, reset and packed.
static void all_together(driver *d) {
    driver_open(d, WICK_NO_CACHE);
    create_store(d, &copying_codec);
    DO(worlds, create_world, SIZED(wick_world_options, .store = d->latest.store), &d->latest.world);
    load_chunks(d, 2);
    start_generating(d, 0);
    driver_tick(d, 8);
    driver_swap(d);
    driver_settle(d);
    wick_handle pristine;
    DO(stores, clone_store, d->latest.store, &pristine);
    DO(worlds, unload_chunk, d->latest.world, 1, 0, NULL);
    DO(stores, compact, d->latest.store);
    DO(edits, create_buffer, NULL, &d->latest.buffer);
    DO(edits, fill, d->latest.buffer, BOX(1, 0, 0, 20, 1, 2), TOY_TORCH);
    DO(edits, fill_biome, d->latest.buffer, BOX(12, 0, 0, 20, 3, 3), 9);
    DO(edits, set_payload, d->latest.buffer, 2, 0, 0, PAYLOAD);
    DO(edits, flush, d->latest.world, d->latest.buffer, 0, &d->latest.edit);
    driver_tick(d, 1);
    driver_swap(d);
    load_chunks(d, 2);
    DO(stores, set_block, d->latest.store, 16, 20, 8, TOY_LAMP);
    driver_settle(d);
    pack(d, WICK_PACK_DEFAULT);
    DO(edits, undo, d->latest.edit, 0);
    driver_settle(d);
    pack(d, WICK_PACK_DEFAULT);
    DO(stores, reset_store, d->latest.store, pristine);
    driver_settle(d);
    pack(d, WICK_PACK_DEFAULT);
    DO(worlds, destroy_world, d->latest.world);
}

static void tick_audience(driver *d) {
    wick_deliveries all = {.size = sizeof all};
    DO(layers, tick, d->latest.audience, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        const wick_delivery *next = &all.items[i];
        for (uint32_t k = 0; k < next->event_count; k++)
            driver_record(d, &next->events[k], offsetof(wick_event, data));
        static uint8_t bytes[1 << 16];
        const wick_destination room[] = {{bytes, sizeof bytes}};
        DO(layers, copy, d->latest.audience, i, ARRAY(room));
        driver_record(d, bytes, next->byte_count);
    }
}

static void populate_audience(driver *d) {
    wick_handle chunks;
    DO(layers, create_audience, NULL, &d->latest.audience);
    DO(layers, create_layer, d->latest.audience, WICK_LAYER_CHUNKS, &chunks);
    DO(layers, create_layer, d->latest.audience, WICK_LAYER_ENTITIES, &d->latest.layer);
    wick_sight sight = {sizeof sight,     WICK_SIGHT_DISC,      2, 1,
                        &d->latest.layer, .chunk_layer = chunks};
    for (uint64_t tag = 0; tag < 3; tag++, sight.x += 20)
        DO(layers, create_viewer, d->latest.audience, &sight, tag, &d->latest.viewer);
    const wick_entity entities[] = {{1, d->latest.layer, 5, 5}, {2, d->latest.layer, 60, 0}};
    DO(layers, place_entities, d->latest.audience, ARRAY(entities));
    tick_audience(d);
    const wick_message messages[] = {
        {WICK_TO_ALL, 3, "all", chunks, .except_viewer = d->latest.viewer},
        {WICK_TO_CHUNK, 5, "chunk", chunks, .chunk_x = 1},
        {WICK_TO_RADIUS, 6, "radius", d->latest.layer, .radius = 30},
        {WICK_TO_ENTITY, 6, "entity", .entity = 2},
    };
    DO(layers, send, d->latest.audience, ARRAY(messages));
    sight.distance = 3;
    DO(layers, set_sight, d->latest.audience, d->latest.viewer, &sight);
}

static void populate_plane(driver *d) {
    DO(planes, create_plane, SIZED(wick_plane_options, 4, 4, .cells_per_tile = 4),
       &d->latest.plane);
    DO(planes, set_tile, d->latest.plane, 1, 1, 1);
    DO(planes, add_light, d->latest.plane, SIZED(wick_plane_light_options, 2, 2, 3, 0xFF8000),
       &d->latest.plane_light);
    DO(planes, set_light, d->latest.plane_light,
       SIZED(wick_plane_light_options, 9, 9, 12, 0x4080FF));
    DO(planes, add_ambient, d->latest.plane, SIZED(wick_ambient_options, 1, 1, 0x202020),
       &d->latest.ambient);
}

static void draw_plane(driver *d) {
    uint8_t pixels[16 * 16 * 4];
    DO(planes, compose, d->latest.plane, NULL, pixels, sizeof pixels);
    RECORD(pixels);
    const wick_plane_viewer viewers[] = {{1, 1, 40}};
    DO(planes, view_canvas, d->latest.plane, ARRAY(viewers), NULL, pixels, sizeof pixels);
    RECORD(pixels);
    wick_event events[4];
    uint32_t count;
    DO(planes, poll_events, d->latest.plane, ARRAY(events), &count);
    RECORD(count);
}

static void layers_and_planes(driver *d) {
    driver_open(d, 0);
    populate_audience(d);
    populate_plane(d);
    driver_swap(d);
    const wick_viewer_move moves[] = {{d->latest.viewer, -30, 0, 9}};
    DO(layers, move_viewers, d->latest.audience, ARRAY(moves));
    tick_audience(d);
    DO(layers, destroy_layer, d->latest.audience, d->latest.layer);
    tick_audience(d);
    draw_plane(d);
}

#define WORKLOAD(run)                                                                              \
    { #run, run }
const workload workloads[WORKLOADS] = {
    WORKLOAD(light_jobs),
    WORKLOAD(live_light_with_a_cache),
    WORKLOAD(live_light_without_one),
    WORKLOAD(buffers),
    WORKLOAD(edits),
    WORKLOAD(stores_with_our_codecs),
    WORKLOAD(stores_with_the_hosts_codec),
    WORKLOAD(generation),
    WORKLOAD(all_together),
    WORKLOAD(layers_and_planes),
};
