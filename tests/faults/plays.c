#include "plays.h"

#include "callbacks.h"
#include "support/toy_blocks.h"

#define BOX(...) (&(wick_box){__VA_ARGS__})
#define ARRAY(items) items, COUNT_OF(items), sizeof *(items)
#define RECORD(value) host_record(h, &(value), sizeof(value))

static void set_cell(host *h, int32_t x, int32_t y, int32_t z, uint32_t state) {
    h->chunks[z / 16 * SIDE + x / 16].sections[y / 16].states[wick_cell_index(x, y, z)] =
        (uint16_t)state;
}

static void build_land(host *h) {
    for (int32_t i = 0; i < 16 * SIDE * 16 * SIDE; i++)
        set_cell(h, i % (16 * SIDE), 3, i / (16 * SIDE), i % 61 ? TOY_STONE : TOY_LOW_SLAB);
    set_cell(h, 17, 4, 17, TOY_TORCH);
    set_cell(h, 30, 20, 2, UNKNOWN_STATE);
    h->chunks[4].sections[0].payloads[1] = 41;
}

static void load_chunks(host *h, int count) {
    for (int32_t i = 0; i < count; i++)
        DO(worlds, load_chunk, h->the.world, i % SIDE, i / SIDE, 0, 0);
}

static void open_world(host *h, uint32_t flags, uint64_t kept_bytes) {
    host_open(h, kept_bytes);
    build_land(h);
    const wick_supplier supplier = trapped_supplier(h);
    DO(worlds, create_world,
       SIZED(wick_world_options, WICK_WORLD_BOUNDED | flags, 0, HEIGHT, &supplier,
             .max_chunk_x = SIDE - 1, .max_chunk_z = SIDE - 1, .area_chunks = 4),
       &h->the.world);
}

static void light_jobs(host *h) {
    open_world(h, 0, 0);
    const wick_supplier supplier = trapped_supplier(h);
    const wick_light_job job = {sizeof job, 0, 0, HEIGHT, &supplier, h, trapped_deliver};
    // Far enough apart to be lit by different threads.
    const wick_chunk_pos apart[] = {{0, 0}, {1, 0}, {20, 0}, {42, 1}};
    DO(light, light_chunks, &job, ARRAY(apart));
    DO(light, light_chunk, &job, 1, 1);
    const wick_view large_state = {sizeof large_state, .state = TOY_TORCH + 1000 * TOY_STATES};
    uint8_t array[WICK_LIGHT_BYTES];
    uint32_t level;
    DO(light, light_section, &large_state, WICK_BLOCK_LIGHT, 0, array, &level);
    RECORD(level);
    STEP(h->wick.core.export_engine(h->wick.engine, trapped_write, start_saving(h), &h->error));
}

static void query_light(host *h) {
    const wick_block_pos places[] = {{17, 5, 17}, {2, 2, 2}, {40, 4, 20}};
    uint8_t levels[COUNT_OF(places)];
    DO(light, get_levels, h->the.world, WICK_BLOCK_LIGHT, ARRAY(places), levels);
    RECORD(levels);
    int32_t height;
    DO(light, get_sky_height, h->the.world, 20, 40, &height);
    RECORD(height);
    wick_light_packet packet = {.size = sizeof packet};
    DO(light, get_packet, h->the.world, 1, 1, 0, &packet);
    for (int kind = 0; kind < 2; kind++)
        host_record(h, packet.arrays[kind], packet.array_counts[kind] * WICK_LIGHT_BYTES);
}

static void live_light(host *h, uint64_t kept_bytes) {
    open_world(h, 0, kept_bytes);
    DO(worlds, exclude_chunk, h->the.world, 2, 2);
    load_chunks(h, CHUNKS - 1);
    host_tick(h, 3);
    DO(light, wait_for_chunk, h->the.world, 1, 2, NULL);
    host_settle(h);
    set_cell(h, 15, 4, 15, TOY_LAMP);
    const wick_block_change lamp[] = {{15, 4, 15, WICK_CHANGE_STATES, TOY_AIR, TOY_LAMP}};
    DO(worlds, blocks_changed, h->the.world, ARRAY(lamp));
    host_settle(h);
    RECORD(h->chunks[0].light);
    DO(light, add_light, h->the.world, 2, 5, 2, 9, &h->the.lamp);
    host_settle(h);
    RECORD(h->chunks[0].light);
    uint32_t trusted;
    DO(worlds, unload_chunk, h->the.world, 2, 0, &trusted);
    assert_true(trusted);
    DO(worlds, load_chunk, h->the.world, 2, 0, WICK_LOAD_TRUSTED, 1);
    set_cell(h, 33, 20, 3, TOY_STONE);
    DO(worlds, section_changed, h->the.world, 2, 1, 0);
    DO(light, move_light, h->the.lamp, 3, 5, 20);
    host_tick(h, 1);
    host_swap(h);
    host_settle(h);
    query_light(h);
    DO(light, remove_light, h->the.lamp);
    STEP(h->wick.core.registry_changed(h->wick.engine, &h->error));
    host_settle(h);
}

static void live_light_with_a_cache(host *h) {
    live_light(h, 0);
}

static void live_light_without_one(host *h) {
    live_light(h, WICK_NO_CACHE);
}

static void record_saved(host *h) {
    host_record(h, h->saved.bytes, h->saved.length);
}

static void fill_buffer(host *h) {
    const uint32_t payload = 7;
    DO(edits, create_buffer, NULL, &h->the.buffer);
    DO(edits, fill, h->the.buffer, BOX(16, 0, 16, 31, 15, 31), TOY_GLASS);
    DO(edits, fill_biome, h->the.buffer, BOX(12, 0, 16, 20, 3, 19), 9);
    DO(edits, set_block, h->the.buffer, 14, 16, 16, TOY_LAMP);
    DO(edits, set_payload, h->the.buffer, 18, 0, 16, &payload, sizeof payload);
}

static void buffers(host *h) {
    open_world(h, WICK_WORLD_UNLIT, 0);
    load_chunks(h, CHUNKS);
    fill_buffer(h);
    const wick_cell cells[] = {{1, 1, 1, TOY_ORE}, {17, 1, 17, TOY_WATER}, {1, 2, 1, TOY_AIR}};
    DO(edits, set_blocks, h->the.buffer, ARRAY(cells));
    DO(edits, replace, h->the.buffer, h->the.world, BOX(8, 0, 0, 20, 8, 8), TOY_STONE, TOY_ORE);
    DO(edits, unset, h->the.buffer, BOX(20, 8, 20, 21, 9, 21));
    wick_handle clipboard;
    DO(edits, create_buffer, SIZED(wick_buffer_options, .tracking = WICK_TRACK_LINKED), &clipboard);
    DO(edits, copy, clipboard, h->the.world, BOX(14, 0, 16, 18, 4, 18), 0);
    DO(edits, paste, h->the.buffer, clipboard, 3, 14, 5, WICK_WITHOUT_AIR);
    DO(edits, paste, h->the.buffer, h->the.buffer, 16, 0, 0, 0);
    DO(edits, save_buffer, h->the.buffer, trapped_write, start_saving(h));
    DO(edits, destroy_buffer, h->the.buffer);
    DO(edits, load_buffer, h->saved.bytes, h->saved.length, &h->the.buffer);
    host_swap(h);
    DO(edits, save_buffer, h->the.buffer, trapped_write, start_saving(h));
    record_saved(h);
}

static void edits(host *h) {
    open_world(h, 0, 0);
    load_chunks(h, CHUNKS - 1);
    fill_buffer(h);
    // Enough chunks to be written by several threads.
    for (int32_t i = 0; i < CHUNKS; i++)
        DO(edits, set_block, h->the.buffer, i % SIDE * 16 + 8, 3, i / SIDE * 16 + 8, TOY_AIR);
    DO(edits, flush, h->the.world, h->the.buffer, 0, &h->the.edit);
    host_settle(h);
    RECORD(h->chunks[4].sections);
    host_swap(h);
    load_chunks(h, CHUNKS);
    DO(edits, sync, h->the.edit);
    host_settle(h);
    DO(edits, save_edit, h->the.edit, trapped_write, start_saving(h));
    DO(edits, release_edit, h->the.edit);
    DO(edits, load_edit, h->the.world, h->saved.bytes, h->saved.length, &h->the.edit);
    // Undo must leave this alone, and say so once.
    set_cell(h, 20, 8, 20, TOY_ORE);
    DO(worlds, block_changed, h->the.world, 20, 8, 20);
    DO(edits, undo, h->the.edit, 0);
    host_settle(h);
}

static void create_store(host *h, const wick_codec *codec) {
    DO(stores, create_store,
       SIZED(wick_store_options, WICK_WORLD_BOUNDED, 0, HEIGHT, .max_chunk_x = 1,
             .decoded_bytes = WICK_NO_CACHE, .codec = codec),
       &h->the.store);
}

static void pack(host *h, uint32_t level) {
    DO(stores, pack, h->the.store, level, trapped_write, start_saving(h));
    record_saved(h);
}

static void write_to_store(host *h) {
    static const uint32_t biomes[WICK_SECTION_BIOMES] = {3, 4};
    static const int32_t heights[WICK_HEIGHTMAP_COLUMNS] = {5};
    const uint32_t payload = 7;
    const wick_handle store = h->the.store;
    DO(stores, set_section, store, 0, 0, 0,
       SIZED(wick_view, .bits = 16, .data = h->chunks[4].sections[0].states));
    DO(stores, set_block, store, 17, 20, 3, FORGOTTEN_STATE);
    DO(stores, set_biomes, store, 1, 0, 0, biomes);
    DO(stores, set_payload, store, 2, 0, 0, &payload, sizeof payload);
    DO(stores, set_chunk_data, store, 1, 0, "chunk", 5);
    DO(stores, set_store_data, store, "store", 5);
    DO(stores, set_heightmap, store, 0, 0, 0, heights);
    DO(stores, set_light, store, WICK_BLOCK_LIGHT, 0, 0, 0, NULL, 3);
}

static void stores(host *h, const wick_codec *codec) {
    host_open(h, 0);
    build_land(h);
    create_store(h, codec);
    write_to_store(h);
    DO(stores, relight, h->the.store);
    wick_handle clone;
    DO(stores, clone_store, h->the.store, &clone);
    DO(stores, pin_chunk, clone, 0, 0);
    DO(stores, set_block, clone, 1, 9, 1, TOY_LAMP);
    DO(stores, remove_chunk, clone, 1, 0);
    DO(stores, compact, clone);
    host_swap(h);
    DO(stores, reset_store, clone, h->the.store);
    DO(stores, list_payloads, clone, 0, 0, 0, trapped_take, h);
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    DO(stores, get_heightmap, clone, 1, 1, 0, heights);
    RECORD(heights);
    DO(stores, destroy_store, h->the.store);
    h->the.store = clone;
    pack(h, codec ? WICK_PACK_SMALL : WICK_PACK_FAST);
    DO(stores, pack_info, h->saved.bytes, h->saved.length, SIZED(wick_pack_info, .flags = 0));
    h->forgetful = true;
    DO(stores, unpack, h->saved.bytes, h->saved.length,
       SIZED(wick_unpack_options, WICK_UNPACK_DECODE, .codec = codec, .missing = trapped_missing,
             .context = h),
       &h->the.store);
    pack(h, WICK_PACK_DEFAULT);
}

static void stores_with_our_codecs(host *h) {
    stores(h, NULL);
}

static void stores_with_the_hosts_codec(host *h) {
    const wick_codec codec = trapped_codec(h);
    stores(h, &codec);
}

static void start_generating(host *h, uint64_t budget) {
    DO(gen, create_pipeline, h->the.world,
       SIZED(wick_pipeline_options, WICK_PIPELINE_BIOMES, 16, STAGES, sizeof(wick_stage),
             trapped_stages, budget, budget),
       &h->the.pipeline);
    // The last lies above the world, and comes as an event.
    const wick_cube_request cubes[] = {{0, 0, 0, .stage = WICK_LAST_STAGE},
                                       {1, 0, 0, WICK_LAST_STAGE, .priority = 1},
                                       {0, 1, 0, .stage = 1},
                                       {1, 2, 0, .stage = WICK_LAST_STAGE}};
    DO(gen, request, h->the.pipeline, ARRAY(cubes));
}

static void generation(host *h) {
    static const uint32_t supplied[WICK_SECTION_CELLS] = {TOY_ORE};
    open_world(h, WICK_WORLD_UNLIT, 0);
    load_chunks(h, 1);
    start_generating(h, WICK_NO_CACHE);
    DO(gen, supply, h->the.pipeline, 1, 0, 0, 0, supplied, NULL);
    host_tick(h, 8);
    host_swap(h);
    host_settle(h);
    load_chunks(h, 2);
    host_settle(h);
}

// A pipeline feeds a store's world, which is edited, swapped, reset and packed.
static void all_together(host *h) {
    host_open(h, WICK_NO_CACHE);
    const wick_codec codec = trapped_codec(h);
    create_store(h, &codec);
    DO(worlds, create_world, SIZED(wick_world_options, .store = h->the.store), &h->the.world);
    load_chunks(h, 2);
    start_generating(h, 0);
    host_tick(h, 8);
    host_swap(h);
    host_settle(h);
    wick_handle pristine;
    DO(stores, clone_store, h->the.store, &pristine);
    DO(worlds, unload_chunk, h->the.world, 1, 0, NULL);
    DO(stores, compact, h->the.store);
    const uint32_t payload = 7;
    DO(edits, create_buffer, NULL, &h->the.buffer);
    DO(edits, fill, h->the.buffer, BOX(1, 0, 0, 20, 1, 2), TOY_TORCH);
    DO(edits, fill_biome, h->the.buffer, BOX(12, 0, 0, 20, 3, 3), 9);
    DO(edits, set_payload, h->the.buffer, 2, 0, 0, &payload, sizeof payload);
    DO(edits, flush, h->the.world, h->the.buffer, 0, &h->the.edit);
    host_tick(h, 1);
    host_swap(h);
    load_chunks(h, 2);
    DO(stores, set_block, h->the.store, 16, 20, 8, TOY_LAMP);
    host_settle(h);
    pack(h, WICK_PACK_DEFAULT);
    DO(edits, undo, h->the.edit, 0);
    host_settle(h);
    pack(h, WICK_PACK_DEFAULT);
    DO(stores, reset_store, h->the.store, pristine);
    host_settle(h);
    pack(h, WICK_PACK_DEFAULT);
    DO(worlds, destroy_world, h->the.world);
}

static void tick_audience(host *h) {
    wick_deliveries all = {.size = sizeof all};
    DO(layers, tick, h->the.audience, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        const wick_delivery *next = &all.items[i];
        for (uint32_t k = 0; k < next->event_count; k++)
            host_record(h, &next->events[k], offsetof(wick_event, data));
        const wick_destination room[] = {{h->saved.bytes, sizeof h->saved.bytes}};
        DO(layers, copy, h->the.audience, i, ARRAY(room));
        host_record(h, h->saved.bytes, next->byte_count);
    }
}

static void gather_audience(host *h) {
    wick_handle chunks;
    DO(layers, create_audience, NULL, &h->the.audience);
    DO(layers, create_layer, h->the.audience, WICK_LAYER_CHUNKS, &chunks);
    DO(layers, create_layer, h->the.audience, WICK_LAYER_ENTITIES, &h->the.layer);
    wick_sight sight = {sizeof sight, WICK_SIGHT_DISC, 2, 1, &h->the.layer, .chunk_layer = chunks};
    for (uint64_t tag = 0; tag < 3; tag++, sight.x += 20)
        DO(layers, create_viewer, h->the.audience, &sight, tag, &h->the.viewer);
    const wick_entity entities[] = {{1, h->the.layer, 5, 5}, {2, h->the.layer, 60, 0}};
    DO(layers, place_entities, h->the.audience, ARRAY(entities));
    tick_audience(h);
    const wick_message messages[] = {
        {WICK_TO_ALL, 3, "all", chunks, .except_viewer = h->the.viewer},
        {WICK_TO_CHUNK, 5, "chunk", chunks, .chunk_x = 1},
        {WICK_TO_RADIUS, 6, "radius", h->the.layer, .radius = 30},
        {WICK_TO_ENTITY, 6, "entity", .entity = 2},
    };
    DO(layers, send, h->the.audience, ARRAY(messages));
    sight.distance = 3;
    DO(layers, set_sight, h->the.audience, h->the.viewer, &sight);
}

static void furnish_plane(host *h) {
    DO(planes, create_plane, SIZED(wick_plane_options, 4, 4, .cells_per_tile = 4), &h->the.plane);
    DO(planes, set_tile, h->the.plane, 1, 1, 1);
    DO(planes, add_light, h->the.plane, SIZED(wick_plane_light_options, 2, 2, 3, 0xFF8000),
       &h->the.plane_light);
    DO(planes, set_light, h->the.plane_light, SIZED(wick_plane_light_options, 9, 9, 12, 0x4080FF));
    DO(planes, add_ambient, h->the.plane, SIZED(wick_ambient_options, 1, 1, 0x202020),
       &h->the.ambient);
}

static void draw_plane(host *h) {
    uint8_t pixels[16 * 16 * 4];
    DO(planes, compose, h->the.plane, NULL, pixels, sizeof pixels);
    RECORD(pixels);
    const wick_plane_viewer viewers[] = {{1, 1, 40}};
    DO(planes, view_canvas, h->the.plane, ARRAY(viewers), NULL, pixels, sizeof pixels);
    RECORD(pixels);
    wick_event events[4];
    uint32_t count;
    DO(planes, poll_events, h->the.plane, ARRAY(events), &count);
    RECORD(count);
}

static void layers_and_planes(host *h) {
    host_open(h, 0);
    gather_audience(h);
    furnish_plane(h);
    host_swap(h);
    const wick_viewer_move moves[] = {{h->the.viewer, -30, 0, 9}};
    DO(layers, move_viewers, h->the.audience, ARRAY(moves));
    tick_audience(h);
    DO(layers, destroy_layer, h->the.audience, h->the.layer);
    tick_audience(h);
    draw_plane(h);
}

#define PLAY(run)                                                                                  \
    { #run, run }
const play plays[PLAYS] = {
    PLAY(light_jobs),
    PLAY(live_light_with_a_cache),
    PLAY(live_light_without_one),
    PLAY(buffers),
    PLAY(edits),
    PLAY(stores_with_our_codecs),
    PLAY(stores_with_the_hosts_codec),
    PLAY(generation),
    PLAY(all_together),
    PLAY(layers_and_planes),
};
