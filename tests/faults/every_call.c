#include "every_call.h"

#include "callbacks.h"

typedef struct caller {
    host *h;
    objects the;
    wick_supplier supplier;
    call_judge *judge;
    void *context;
    size_t calls;
    wick_error error;

    // Room for answers.
    wick_handle made;
    uint32_t number, states[WICK_SECTION_CELLS];
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    uint8_t bytes[WICK_LIGHT_BYTES];
} caller;

#define CALL(table, name, ...)                                                                     \
    report(c, #table "." #name, c->h->table.name(c->h->wick.engine, __VA_ARGS__, &c->error))
#define ROOM(type) (&(type){.size = sizeof(type)})
// An array of one.
#define ONE(type, ...) &(type){__VA_ARGS__}, 1, sizeof(type)

enum { NOTICES = 4 };

static void report(caller *c, const char *name, wick_status status) {
    c->judge(c->context, name, status, &c->error);
    c->error.status = WICK_OK;
    c->calls++;
}

static caller *start_calling(caller *c, host *h, call_judge *judge, void *context) {
    *c = (caller){h, .supplier = trapped_supplier(h), .judge = judge, .context = context};
    pthread_mutex_lock(&h->lock);
    c->the = h->shown;
    pthread_mutex_unlock(&h->lock);
    return c;
}

// A table is its size and then its calls.
static void expect_all(caller *c, uint32_t table_size, size_t left_out, const char *name) {
    if (c->calls + left_out != table_size / sizeof(void (*)(void)) - 1) {
        fprintf(stderr, "%s lacks a call of the table %s\n", __FILE__, name);
        abort();
    }
    c->calls = 0;
}

static void call_core(caller *c) {
    CALL(wick.core, engine_info, ROOM(wick_engine_info));
    CALL(wick.core, export_engine, trapped_write, &c->h->saved);
    wick_loader *wick = &c->h->wick;
    report(c, "registry_changed", wick->core.registry_changed(wick->engine, &c->error));
    report(c, "destroy_engine", wick->core.destroy_engine(wick->engine, &c->error));
    // Finding a table, and making or importing an engine, take none.
    expect_all(c, wick->core.size, 3, "core");
}

static void call_worlds(caller *c) {
    CALL(worlds, create_world,
         SIZED(wick_world_options, .height = HEIGHT, .supplier = &c->supplier), &c->made);
    CALL(worlds, set_supplier, c->the.world, &c->supplier);
    CALL(worlds, load_chunk, c->the.world, 0, 0, 0, 0);
    CALL(worlds, set_priority, c->the.world, 0, 0, 1);
    CALL(worlds, unload_chunk, c->the.world, 2, 2, NULL);
    CALL(worlds, exclude_chunk, c->the.world, 2, 2);
    CALL(worlds, tick, c->the.world, NULL, NULL);
    CALL(worlds, poll_events, c->the.world, NULL, 0, 0, &c->number);
    CALL(worlds, world_stats, c->the.world, ROOM(wick_world_stats));
    CALL(worlds, destroy_world, c->the.world);
    expect_all(c, c->h->worlds.size, NOTICES, "worlds");
}

static void call_light(caller *c) {
    const wick_light_job job = {sizeof job, 0, 0, HEIGHT, &c->supplier, c->h, trapped_deliver};
    CALL(light, light_section, SIZED(wick_view, .state = 1), 0, 0, c->bytes, &c->number);
    CALL(light, light_chunk, &job, 0, 0);
    CALL(light, light_chunks, &job, ONE(wick_chunk_pos, 0));
    CALL(light, get_level, c->the.world, 0, 0, 0, 0, &c->number);
    CALL(light, get_levels, c->the.world, 0, ONE(wick_block_pos, 0), c->bytes);
    CALL(light, get_light, c->the.world, 0, 0, 0, 0, c->bytes, &c->number);
    CALL(light, get_sky_height, c->the.world, 0, 0, c->heights);
    CALL(light, get_packet, c->the.world, 0, 0, 0, ROOM(wick_light_packet));
    CALL(light, get_chunk_flags, c->the.world, 0, 0, &c->number);
    CALL(light, wait_for_chunk, c->the.world, 0, 0, NULL);
    CALL(light, add_light, c->the.world, 0, 0, 0, 1, &c->made);
    CALL(light, move_light, c->the.lamp, 1, 1, 1);
    CALL(light, set_light_level, c->the.lamp, 2);
    CALL(light, remove_light, c->the.lamp);
    CALL(light, light_stats, c->the.world, ROOM(wick_light_stats));
    expect_all(c, c->h->light.size, 0, "light");
}

static void call_edits(caller *c) {
    const wick_box box = {0};
    CALL(edits, create_buffer, NULL, &c->made);
    CALL(edits, buffer_info, c->the.buffer, ROOM(wick_buffer_info));
    CALL(edits, set_block, c->the.buffer, 0, 0, 0, 1);
    CALL(edits, set_blocks, c->the.buffer, ONE(wick_cell, 0));
    CALL(edits, fill, c->the.buffer, &box, 1);
    CALL(edits, replace, c->the.buffer, c->the.world, &box, 1, 2);
    CALL(edits, unset, c->the.buffer, &box);
    CALL(edits, fill_biome, c->the.buffer, &box, 1);
    CALL(edits, set_payload, c->the.buffer, 0, 0, 0, "1234", 4);
    CALL(edits, get_block, c->the.buffer, 0, 0, 0, &c->number);
    CALL(edits, get_biome, c->the.buffer, 0, 0, 0, &c->number);
    CALL(edits, get_payload, c->the.buffer, 0, 0, 0, NULL, 0, &c->number);
    CALL(edits, list_cells, c->the.buffer, 0, &(uint64_t){0}, ONE(wick_cell, 0), &c->number);
    CALL(edits, copy, c->the.buffer, c->the.world, &box, 0);
    CALL(edits, paste, c->the.buffer, c->the.buffer, 1, 1, 1, 0);
    CALL(edits, flush, c->the.world, c->the.buffer, 0, NULL);
    CALL(edits, sync, c->the.edit);
    CALL(edits, cancel, c->the.edit);
    CALL(edits, undo, c->the.edit, 0);
    CALL(edits, redo, c->the.edit, 0);
    CALL(edits, edit_info, c->the.edit, ROOM(wick_edit_info));
    CALL(edits, save_buffer, c->the.buffer, trapped_write, &c->h->saved);
    CALL(edits, load_buffer, "bytes", 5, &c->made);
    CALL(edits, save_edit, c->the.edit, trapped_write, &c->h->saved);
    CALL(edits, load_edit, c->the.world, "bytes", 5, &c->made);
    CALL(edits, release_edit, c->the.edit);
    CALL(edits, clear_buffer, c->the.buffer);
    CALL(edits, destroy_buffer, c->the.buffer);
    expect_all(c, c->h->edits.size, 0, "edits");
}

static void call_stores(caller *c) {
    CALL(stores, create_store, SIZED(wick_store_options, .height = HEIGHT), &c->made);
    CALL(stores, clone_store, c->the.store, &c->made);
    CALL(stores, reset_store, c->the.store, c->the.store);
    CALL(stores, store_info, c->the.store, ROOM(wick_store_info));
    CALL(stores, list_chunks, c->the.store, NULL, 0, 0, &c->number);
    CALL(stores, pin_chunk, c->the.store, 0, 0);
    CALL(stores, view_blocks, c->the.store, 0, 0, 0, ROOM(wick_view));
    CALL(stores, unpin_chunk, c->the.store, 0, 0);
    CALL(stores, compact, c->the.store);
    CALL(stores, get_block, c->the.store, 0, 0, 0, &c->number);
    CALL(stores, get_section, c->the.store, 0, 0, 0, c->states);
    CALL(stores, get_biomes, c->the.store, 0, 0, 0, c->states);
    CALL(stores, list_payloads, c->the.store, 0, 0, 0, trapped_take, c->h);
    CALL(stores, get_payload, c->the.store, 0, 0, 0, NULL, 0, &c->number);
    CALL(stores, get_chunk_data, c->the.store, 0, 0, NULL, 0, &c->number);
    CALL(stores, get_store_data, c->the.store, NULL, 0, &c->number);
    CALL(stores, get_light, c->the.store, 0, 0, 0, 0, c->bytes, &c->number);
    CALL(stores, get_heightmap, c->the.store, 0, 0, 0, c->heights);
    CALL(stores, set_block, c->the.store, 0, 0, 0, 1);
    CALL(stores, set_section, c->the.store, 0, 0, 0, SIZED(wick_view, .state = 1));
    CALL(stores, set_biomes, c->the.store, 0, 0, 0, c->states);
    CALL(stores, set_payload, c->the.store, 0, 0, 0, "1234", 4);
    CALL(stores, set_chunk_data, c->the.store, 0, 0, "1234", 4);
    CALL(stores, set_store_data, c->the.store, "1234", 4);
    CALL(stores, set_heightmap, c->the.store, 0, 0, 0, NULL);
    CALL(stores, set_light, c->the.store, 0, 0, 0, 0, NULL, 1);
    CALL(stores, trust_light, c->the.store, 0, 0);
    CALL(stores, remove_chunk, c->the.store, 0, 0);
    CALL(stores, relight, c->the.store);
    CALL(stores, pack, c->the.store, 0, trapped_write, &c->h->saved);
    CALL(stores, unpack, "bytes", 5, NULL, &c->made);
    CALL(stores, pack_info, "bytes", 5, ROOM(wick_pack_info));
    CALL(stores, destroy_store, c->the.store);
    expect_all(c, c->h->stores.size, 0, "stores");
}

static void call_gen(caller *c) {
    CALL(gen, create_pipeline, c->the.world,
         SIZED(wick_pipeline_options, .stage_count = STAGES, sizeof(wick_stage), trapped_stages),
         &c->made);
    CALL(gen, set_stage, c->the.pipeline, 0, trapped_stages[0].run, NULL);
    CALL(gen, request, c->the.pipeline, ONE(wick_cube_request, 0));
    CALL(gen, cancel, c->the.pipeline, 0, 0, 0);
    CALL(gen, retry, c->the.pipeline);
    CALL(gen, supply, c->the.pipeline, 0, 0, 0, WICK_LAST_STAGE, NULL, NULL);
    CALL(gen, set_budgets, c->the.pipeline, 0, 0);
    CALL(gen, cube_info, c->the.pipeline, 0, 0, 0, ROOM(wick_cube_info));
    CALL(gen, pipeline_stats, c->the.pipeline, ROOM(wick_pipeline_stats));
    CALL(gen, stage_stats, c->the.pipeline, 0, ROOM(wick_stage_stats));
    CALL(gen, destroy_pipeline, c->the.pipeline);
    expect_all(c, c->h->gen.size, 0, "gen");
}

static void call_layers(caller *c) {
    CALL(layers, create_audience, NULL, &c->made);
    CALL(layers, create_layer, c->the.audience, WICK_LAYER_CHUNKS, &c->made);
    CALL(layers, create_viewer, c->the.audience, ROOM(wick_sight), 0, &c->made);
    CALL(layers, set_sight, c->the.audience, c->the.viewer, ROOM(wick_sight));
    CALL(layers, move_viewers, c->the.audience, ONE(wick_viewer_move, .viewer = c->the.viewer));
    CALL(layers, place_entities, c->the.audience, ONE(wick_entity, 1, .layer = c->the.layer));
    CALL(layers, send, c->the.audience, ONE(wick_message, .layer = c->the.layer));
    CALL(layers, tick, c->the.audience, ROOM(wick_deliveries));
    CALL(layers, copy, c->the.audience, 0, ONE(wick_destination, 0));
    CALL(layers, chunk_viewers, c->the.audience, c->the.layer, 0, 0, NULL, 0, &c->number);
    CALL(layers, destroy_viewer, c->the.audience, c->the.viewer);
    CALL(layers, destroy_layer, c->the.audience, c->the.layer);
    CALL(layers, destroy_audience, c->the.audience);
    expect_all(c, c->h->layers.size, 0, "layers");
}

static void call_planes(caller *c) {
    CALL(planes, create_plane, NULL, &c->made);
    CALL(planes, plane_info, c->the.plane, ROOM(wick_plane_info));
    CALL(planes, set_tile, c->the.plane, 0, 0, 1);
    CALL(planes, set_tiles, c->the.plane, ONE(wick_tile_edit, 0));
    CALL(planes, set_door, c->the.plane, 0, 0, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    CALL(planes, set_object, c->the.plane, 0, 0, 1);
    CALL(planes, set_objects, c->the.plane, ONE(wick_object_edit, 0));
    CALL(planes, clear_objects, c->the.plane, NULL);
    CALL(planes, get_tile, c->the.plane, 0, 0, ROOM(wick_tile_info));
    CALL(planes, get_object, c->the.plane, 0, 0, &c->number);
    CALL(planes, add_light, c->the.plane, ROOM(wick_plane_light_options), &c->made);
    CALL(planes, set_light, c->the.plane_light, ROOM(wick_plane_light_options));
    CALL(planes, move_light, c->the.plane_light, 1, 1);
    CALL(planes, light_canvas, c->the.plane_light, ROOM(wick_plane_canvas));
    CALL(planes, remove_light, c->the.plane_light);
    CALL(planes, add_ambient, c->the.plane, ROOM(wick_ambient_options), &c->made);
    CALL(planes, set_ambient, c->the.ambient, ROOM(wick_ambient_options));
    CALL(planes, ambient_canvas, c->the.ambient, NULL, c->bytes, sizeof c->bytes);
    CALL(planes, remove_ambient, c->the.ambient);
    CALL(planes, compose, c->the.plane, NULL, c->bytes, sizeof c->bytes);
    CALL(planes, view_canvas, c->the.plane, ONE(wick_plane_viewer, 0), NULL, c->bytes,
         sizeof c->bytes);
    CALL(planes, view_mask, c->the.plane, ONE(wick_plane_viewer, 0), NULL, c->bytes,
         sizeof c->bytes);
    CALL(planes, line_of_sight, c->the.plane, 0, 0, 1, 1, &c->number);
    CALL(planes, poll_events, c->the.plane, NULL, 0, 0, &c->number);
    CALL(planes, destroy_plane, c->the.plane);
    expect_all(c, c->h->planes.size, 0, "planes");
}

// What ends an object comes after the calls on it.
void make_all_but_notices(host *h, call_judge *judge, void *context) {
    caller room, *c = start_calling(&room, h, judge, context);
    call_planes(c);
    call_layers(c);
    call_gen(c);
    call_edits(c);
    call_light(c);
    call_worlds(c);
    call_stores(c);
    call_core(c);
}

void make_notices(host *h, call_judge *judge, void *context) {
    caller room, *c = start_calling(&room, h, judge, context);
    CALL(worlds, block_changed, c->the.world, 0, 0, 0);
    CALL(worlds, blocks_changed, c->the.world,
         ONE(wick_block_change, 1, 1, 1, WICK_CHANGE_STATES, 200, 300));
    CALL(worlds, section_changed, c->the.world, 1, 0, 0);
    CALL(worlds, chunk_changed, c->the.world, 0, 0);
}
