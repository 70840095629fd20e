#include "every_call.h"

#include "callbacks.h"

typedef struct caller {
    driver *d;
    objects latest;
    call_checker *check;
    void *context;
    size_t calls;
    wick_error error;

    // Room for answers.
    wick_handle made;
    uint32_t number, states[WICK_SECTION_CELLS];
    int32_t heights[WICK_HEIGHTMAP_COLUMNS];
    uint8_t bytes[WICK_LIGHT_BYTES];
} caller;

#define TRY(table, name, ...)                                                                      \
    report(c, #table "." #name,                                                                    \
           c->d->host->table.name(c->d->host->loader.engine, __VA_ARGS__, &c->error))
#define ROOM(type) (&(type){.size = sizeof(type)})
// An array of one.
#define ONE(type, ...) &(type){__VA_ARGS__}, 1, sizeof(type)

enum { NOTICES = 4 };

static void report(caller *c, const char *name, wick_status status) {
    c->check(c->context, name, status, &c->error);
    c->error.status = WICK_OK;
    c->calls++;
}

static caller *start_calling(caller *c, driver *d, call_checker *check, void *context) {
    *c = (caller){d, .check = check, .context = context};
    pthread_mutex_lock(&d->lock);
    c->latest = d->shared;
    pthread_mutex_unlock(&d->lock);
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
    TRY(loader.core, engine_info, ROOM(wick_engine_info));
    TRY(loader.core, export_engine, append_bytes, &c->d->saved);
    wick_loader *wick = &c->d->host->loader;
    report(c, "registry_changed", wick->core.registry_changed(wick->engine, &c->error));
    wick_engine *next = NULL;
    report(c, "prepare_engine",
           wick->core.prepare_engine(&wick->options, &wick->core, wick->engine, &next, &c->error));
    report(c, "take_over",
           wick->core.take_over(&wick->options, &wick->core, wick->engine, &next, &c->error));
    wick->core.destroy_engine(next, NULL);
    report(c, "destroy_engine", wick->core.destroy_engine(wick->engine, &c->error));
    // Finding a table, and making or importing an engine, take none.
    expect_all(c, wick->core.size, 3, "core");
}

static void call_worlds(caller *c) {
    TRY(worlds, create_world,
        SIZED(wick_world_options, .height = HEIGHT, .supplier = &c->d->world->supplier), &c->made);
    TRY(worlds, set_supplier, c->latest.world, &c->d->world->supplier);
    TRY(worlds, load_chunk, c->latest.world, 0, 0, 0, 0);
    TRY(worlds, set_priority, c->latest.world, 0, 0, 1);
    TRY(worlds, unload_chunk, c->latest.world, 2, 2, NULL);
    TRY(worlds, exclude_chunk, c->latest.world, 2, 2);
    TRY(worlds, include_chunk, c->latest.world, 2, 2);
    TRY(worlds, tick_worlds, NULL, NULL);
    TRY(worlds, worlds_with_events, &c->made, 1, &c->number);
    TRY(worlds, tick, c->latest.world, NULL, NULL);
    TRY(worlds, poll_events, c->latest.world, NULL, 0, 0, &c->number);
    TRY(worlds, world_stats, c->latest.world, ROOM(wick_world_stats));
    TRY(worlds, destroy_world, c->latest.world);
    expect_all(c, c->d->host->worlds.size, NOTICES, "worlds");
}

static void call_light(caller *c) {
    const wick_light_job job = {sizeof job,   0, 0, HEIGHT, &c->d->world->supplier, c->d,
                                deliver_light};
    TRY(light, light_section, SIZED(wick_view, .state = 1), 0, 0, c->bytes, &c->number);
    TRY(light, light_chunk, &job, 0, 0);
    TRY(light, light_chunks, &job, ONE(wick_chunk_pos, 0));
    TRY(light, get_level, c->latest.world, 0, 0, 0, 0, &c->number);
    TRY(light, get_levels, c->latest.world, 0, ONE(wick_block_pos, 0), c->bytes);
    TRY(light, get_light, c->latest.world, 0, 0, 0, 0, c->bytes, &c->number);
    TRY(light, get_sky_height, c->latest.world, 0, 0, c->heights);
    TRY(light, get_packet, c->latest.world, 0, 0, 0, ROOM(wick_light_packet));
    TRY(light, get_chunk_flags, c->latest.world, 0, 0, &c->number);
    TRY(light, wait_for_chunk, c->latest.world, 0, 0, NULL);
    TRY(light, add_light, c->latest.world, 0, 0, 0, 1, &c->made);
    TRY(light, move_light, c->latest.lamp, 1, 1, 1);
    TRY(light, set_light_level, c->latest.lamp, 2);
    TRY(light, remove_light, c->latest.lamp);
    TRY(light, light_stats, c->latest.world, ROOM(wick_light_stats));
    TRY(light, read_level, c->latest.world, 0, 0, 0, 0, &c->number);
    TRY(light, read_light, c->latest.world, 0, 0, 0, 0, c->bytes, &c->number, NULL);
    TRY(light, read_packet, c->latest.world, 0, 0, 0, c->bytes, 0, ROOM(wick_light_packet));
    TRY(light, read_changes, c->latest.world, 0, NULL, 0, 0, &c->number, &(uint64_t){0});
    expect_all(c, c->d->host->light.size, 0, "light");
}

static void call_edits(caller *c) {
    const wick_box box = {0};
    TRY(edits, create_buffer, NULL, &c->made);
    TRY(edits, buffer_info, c->latest.buffer, ROOM(wick_buffer_info));
    TRY(edits, set_block, c->latest.buffer, 0, 0, 0, 1);
    TRY(edits, set_blocks, c->latest.buffer, ONE(wick_cell, 0));
    TRY(edits, fill, c->latest.buffer, &box, 1);
    TRY(edits, replace, c->latest.buffer, c->latest.world, &box, 1, 2);
    TRY(edits, unset, c->latest.buffer, &box);
    TRY(edits, fill_biome, c->latest.buffer, &box, 1);
    TRY(edits, set_payload, c->latest.buffer, 0, 0, 0, "1234", 4);
    TRY(edits, get_block, c->latest.buffer, 0, 0, 0, &c->number);
    TRY(edits, get_biome, c->latest.buffer, 0, 0, 0, &c->number);
    TRY(edits, get_payload, c->latest.buffer, 0, 0, 0, NULL, 0, &c->number);
    TRY(edits, list_cells, c->latest.buffer, 0, &(uint64_t){0}, ONE(wick_cell, 0), &c->number);
    TRY(edits, copy, c->latest.buffer, c->latest.world, &box, 0);
    TRY(edits, paste, c->latest.buffer, c->latest.buffer, 1, 1, 1, 0);
    TRY(edits, flush, c->latest.world, c->latest.buffer, 0, NULL);
    TRY(edits, sync, c->latest.edit);
    TRY(edits, cancel, c->latest.edit);
    TRY(edits, undo, c->latest.edit, 0);
    TRY(edits, redo, c->latest.edit, 0);
    TRY(edits, edit_info, c->latest.edit, ROOM(wick_edit_info));
    TRY(edits, save_buffer, c->latest.buffer, append_bytes, &c->d->saved);
    TRY(edits, load_buffer, "bytes", 5, &c->made);
    TRY(edits, save_edit, c->latest.edit, append_bytes, &c->d->saved);
    TRY(edits, load_edit, c->latest.world, "bytes", 5, &c->made);
    TRY(edits, set_section, c->latest.buffer, 0, 0, 0, SIZED(wick_view, .state = 1));
    TRY(edits, set_box, c->latest.buffer, 0, &box, SIZED(wick_dense_box, .indices = c->states));
    TRY(edits, get_box, c->latest.buffer, 0, &box, 0, c->states, 1);
    TRY(edits, set_origin, c->latest.buffer, 0, 0, 0);
    TRY(edits, get_origin, c->latest.buffer, c->heights, c->heights + 1, c->heights + 2);
    TRY(edits, set_extent, c->latest.buffer, &box);
    TRY(edits, get_extent, c->latest.buffer, &(wick_box){0});
    TRY(edits, add_entity, c->latest.buffer, 0, 0, 0, "1234", 4);
    TRY(edits, get_entity, c->latest.buffer, 0, (double[3]){0}, NULL, 0, &c->number);
    TRY(edits, transform, c->latest.buffer, ROOM(wick_transform), &c->made);
    TRY(edits, paint, c->latest.buffer, 0, ROOM(wick_region), ROOM(wick_brush));
    TRY(edits, queue_copy, c->latest.buffer, c->latest.world, &box, 0, 0, NULL);
    TRY(edits, queue_replace, c->latest.buffer, c->latest.world, &box, 1, 2, 0, NULL);
    TRY(edits, release_edit, c->latest.edit);
    TRY(edits, clear_buffer, c->latest.buffer);
    TRY(edits, destroy_buffer, c->latest.buffer);
    expect_all(c, c->d->host->edits.size, 0, "edits");
}

static void call_stores(caller *c) {
    TRY(stores, create_store, SIZED(wick_store_options, .height = HEIGHT), &c->made);
    TRY(stores, clone_store, c->latest.store, &c->made);
    TRY(stores, reset_store, c->latest.store, c->latest.store);
    TRY(stores, store_info, c->latest.store, ROOM(wick_store_info));
    TRY(stores, list_chunks, c->latest.store, NULL, 0, 0, &c->number);
    TRY(stores, pin_chunk, c->latest.store, 0, 0);
    TRY(stores, view_blocks, c->latest.store, 0, 0, 0, ROOM(wick_view));
    TRY(stores, unpin_chunk, c->latest.store, 0, 0);
    TRY(stores, compact, c->latest.store);
    TRY(stores, get_block, c->latest.store, 0, 0, 0, &c->number);
    TRY(stores, get_section, c->latest.store, 0, 0, 0, c->states);
    TRY(stores, get_biomes, c->latest.store, 0, 0, 0, c->states);
    TRY(stores, list_payloads, c->latest.store, 0, 0, 0, take_payload, c->d);
    TRY(stores, get_payload, c->latest.store, 0, 0, 0, NULL, 0, &c->number);
    TRY(stores, get_chunk_data, c->latest.store, 0, 0, NULL, 0, &c->number);
    TRY(stores, get_store_data, c->latest.store, NULL, 0, &c->number);
    TRY(stores, get_light, c->latest.store, 0, 0, 0, 0, c->bytes, &c->number);
    TRY(stores, get_heightmap, c->latest.store, 0, 0, 0, c->heights);
    TRY(stores, set_block, c->latest.store, 0, 0, 0, 1);
    TRY(stores, set_section, c->latest.store, 0, 0, 0, SIZED(wick_view, .state = 1));
    TRY(stores, set_biomes, c->latest.store, 0, 0, 0, c->states);
    TRY(stores, set_payload, c->latest.store, 0, 0, 0, "1234", 4);
    TRY(stores, set_chunk_data, c->latest.store, 0, 0, "1234", 4);
    TRY(stores, set_store_data, c->latest.store, "1234", 4);
    TRY(stores, set_heightmap, c->latest.store, 0, 0, 0, NULL);
    TRY(stores, set_light, c->latest.store, 0, 0, 0, 0, NULL, 1);
    TRY(stores, trust_light, c->latest.store, 0, 0);
    TRY(stores, remove_chunk, c->latest.store, 0, 0);
    TRY(stores, relight, c->latest.store);
    TRY(stores, pack, c->latest.store, 0, append_bytes, &c->d->saved);
    TRY(stores, unpack, "bytes", 5, NULL, &c->made);
    TRY(stores, pack_info, "bytes", 5, ROOM(wick_pack_info));
    TRY(stores, list_members, "bytes", 5, NULL, 0, 0, &c->number);
    TRY(stores, join_members, ONE(wick_pack_member, .name = ""), append_bytes, &c->d->saved);
    TRY(stores, destroy_store, c->latest.store);
    expect_all(c, c->d->host->stores.size, 0, "stores");
}

static void call_gen(caller *c) {
    TRY(gen, create_pipeline, c->latest.world,
        SIZED(wick_pipeline_options, .stage_count = STAGES, sizeof(wick_stage), test_stages),
        &c->made);
    TRY(gen, set_stage, c->latest.pipeline, 0, test_stages[0].run, NULL);
    TRY(gen, request, c->latest.pipeline, ONE(wick_cube_request, 0));
    TRY(gen, cancel, c->latest.pipeline, 0, 0, 0);
    TRY(gen, retry, c->latest.pipeline);
    TRY(gen, supply, c->latest.pipeline, 0, 0, 0, WICK_LAST_STAGE, NULL, NULL);
    TRY(gen, set_budgets, c->latest.pipeline, 0, 0);
    TRY(gen, cube_info, c->latest.pipeline, 0, 0, 0, ROOM(wick_cube_info));
    TRY(gen, pipeline_stats, c->latest.pipeline, ROOM(wick_pipeline_stats));
    TRY(gen, stage_stats, c->latest.pipeline, 0, ROOM(wick_stage_stats));
    TRY(gen, destroy_pipeline, c->latest.pipeline);
    expect_all(c, c->d->host->gen.size, 0, "gen");
}

static void call_layers(caller *c) {
    TRY(layers, create_audience, NULL, &c->made);
    TRY(layers, create_layer, c->latest.audience, WICK_LAYER_CHUNKS, &c->made);
    TRY(layers, create_viewer, c->latest.audience, ROOM(wick_sight), 0, &c->made);
    TRY(layers, set_sight, c->latest.audience, c->latest.viewer, ROOM(wick_sight));
    TRY(layers, move_viewers, c->latest.audience,
        ONE(wick_viewer_move, .viewer = c->latest.viewer));
    TRY(layers, place_entities, c->latest.audience, ONE(wick_entity, 1, .layer = c->latest.layer));
    TRY(layers, send, c->latest.audience, ONE(wick_message, .layer = c->latest.layer));
    TRY(layers, tick, c->latest.audience, ROOM(wick_deliveries));
    TRY(layers, copy, c->latest.audience, 0, ONE(wick_destination, 0));
    TRY(layers, chunk_viewers, c->latest.audience, c->latest.layer, 0, 0, NULL, 0, &c->number);
    TRY(layers, destroy_viewer, c->latest.audience, c->latest.viewer);
    TRY(layers, destroy_layer, c->latest.audience, c->latest.layer);
    TRY(layers, destroy_audience, c->latest.audience);
    expect_all(c, c->d->host->layers.size, 0, "layers");
}

static void call_planes(caller *c) {
    TRY(planes, create_plane, NULL, &c->made);
    TRY(planes, plane_info, c->latest.plane, ROOM(wick_plane_info));
    TRY(planes, set_tile, c->latest.plane, 0, 0, 1);
    TRY(planes, set_tiles, c->latest.plane, ONE(wick_tile_edit, 0));
    TRY(planes, set_door, c->latest.plane, 0, 0, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    TRY(planes, set_object, c->latest.plane, 0, 0, 1);
    TRY(planes, set_objects, c->latest.plane, ONE(wick_object_edit, 0));
    TRY(planes, clear_objects, c->latest.plane, NULL);
    TRY(planes, get_tile, c->latest.plane, 0, 0, ROOM(wick_tile_info));
    TRY(planes, get_object, c->latest.plane, 0, 0, &c->number);
    TRY(planes, add_light, c->latest.plane, ROOM(wick_plane_light_options), &c->made);
    TRY(planes, set_light, c->latest.plane_light, ROOM(wick_plane_light_options));
    TRY(planes, move_light, c->latest.plane_light, 1, 1);
    TRY(planes, light_canvas, c->latest.plane_light, ROOM(wick_plane_canvas));
    TRY(planes, remove_light, c->latest.plane_light);
    TRY(planes, add_ambient, c->latest.plane, ROOM(wick_ambient_options), &c->made);
    TRY(planes, set_ambient, c->latest.ambient, ROOM(wick_ambient_options));
    TRY(planes, ambient_canvas, c->latest.ambient, NULL, c->bytes, sizeof c->bytes);
    TRY(planes, remove_ambient, c->latest.ambient);
    TRY(planes, compose, c->latest.plane, NULL, c->bytes, sizeof c->bytes);
    TRY(planes, view_canvas, c->latest.plane, ONE(wick_plane_viewer, 0), NULL, c->bytes,
        sizeof c->bytes);
    TRY(planes, view_mask, c->latest.plane, ONE(wick_plane_viewer, 0), NULL, c->bytes,
        sizeof c->bytes);
    TRY(planes, line_of_sight, c->latest.plane, 0, 0, 1, 1, &c->number);
    TRY(planes, poll_events, c->latest.plane, NULL, 0, 0, &c->number);
    TRY(planes, destroy_plane, c->latest.plane);
    expect_all(c, c->d->host->planes.size, 0, "planes");
}

// What ends an object comes after the calls on it.
void make_all_but_notices(driver *d, call_checker *check, void *context) {
    caller room, *c = start_calling(&room, d, check, context);
    call_planes(c);
    call_layers(c);
    call_gen(c);
    call_edits(c);
    call_light(c);
    call_worlds(c);
    call_stores(c);
    call_core(c);
}

void make_notices(driver *d, call_checker *check, void *context) {
    caller room, *c = start_calling(&room, d, check, context);
    TRY(worlds, block_changed, c->latest.world, 0, 0, 0);
    TRY(worlds, blocks_changed, c->latest.world,
        ONE(wick_block_change, 1, 1, 1, WICK_CHANGE_STATES, 200, 300));
    TRY(worlds, section_changed, c->latest.world, 1, 0, 0);
    TRY(worlds, chunk_changed, c->latest.world, 0, 0);
}
