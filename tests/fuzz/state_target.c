// The input is a swap's state, without its checksum. It is imported, everything that has a handle
// is used, and the engine must then survive another swap.

#include <dlfcn.h>

#include "fuzz/workshop.h"
#include "minecraft/nbt/writer.h"

// The table of handles follows the magic number and the version.
enum { HANDLE_COUNT_AT = 12, LEAST_PART_BYTES = 32, MOST_HANDLES = 32, EVENTS = 16 };

static void use_pipeline(workshop *shop, wick_handle pipeline) {
    wick_cube_info info = {.size = sizeof info};
    if (!WORKS(shop, gen.cube_info, pipeline, 0, 0, 0, &info))
        return;
    for (int32_t x = 0; x < 5; x += 2) {
        const wick_cube_request wanted = {
            .x = x, .z = x == 4, .stage = WICK_LAST_STAGE, .flags = WICK_REQUEST_AGAIN};
        (void)WORKS(shop, gen.request, pipeline, &wanted, 1, sizeof wanted);
    }
    (void)WORKS(shop, gen.retry, pipeline);
    (void)WORKS(shop, gen.cancel, pipeline, 1, 0, 0);
    MUST(shop, gen.set_budgets, pipeline, 20000, 2000);
}

static void use_audience(workshop *shop, wick_handle audience, const wick_handle *all,
                         uint32_t count) {
    wick_deliveries made = {.size = sizeof made};
    if (!WORKS(shop, layers.tick, audience, &made))
        return;
    for (const wick_delivery *share = made.items; share && share < made.items + made.count; share++)
        for (uint32_t i = 0; i < share->span_count; i++)
            stateless_read(share->spans[i].bytes, share->spans[i].length);
    for (uint32_t i = 0; i < count; i++) {
        const wick_viewer_move move = {all[i], 20, 0, 0};
        (void)WORKS(shop, layers.move_viewers, audience, &move, 1, sizeof move);
        if (i % 2)
            (void)WORKS(shop, layers.destroy_layer, audience, all[i]);
    }
    (void)WORKS(shop, layers.tick, audience, &made);
}

static void use_plane(workshop *shop, wick_handle plane) {
    wick_event events[EVENTS];
    uint32_t count;
    if (!WORKS(shop, planes.set_tile, plane, 0, 0, 7))
        return;
    const wick_plane_area corner = {.size = sizeof corner, .width = 1, .height = 1};
    uint8_t pixel[4];
    MUST(shop, planes.compose, plane, &corner, pixel, sizeof pixel);
    MUST(shop, planes.poll_events, plane, events, EVENTS, sizeof *events, &count);
}

static void use_all(workshop *shop, const mc_buffer *state) {
    wick_handle all[MOST_HANDLES];
    uint32_t count;
    memcpy(&count, state->bytes + HANDLE_COUNT_AT, sizeof count);
    count = count < MOST_HANDLES ? count : MOST_HANDLES;
    memcpy(all, state->bytes + HANDLE_COUNT_AT + sizeof count, count * sizeof *all);
    for (uint32_t i = 0; i < count; i++) {
        use_world(shop, all[i]);
        use_buffer(shop, all[i]);
        use_edit(shop, all[i]);
        use_store(shop, all[i]);
        use_pipeline(shop, all[i]);
        use_audience(shop, all[i], all, count);
        use_plane(shop, all[i]);
        (void)WORKS(shop, wick.light.move_light, all[i], 18, 3, 3);
        (void)WORKS(shop, planes.move_light, all[i], 0, 0);
        (void)WORKS(shop, planes.remove_ambient, all[i]);
    }
    const wick_tick tick = {.size = sizeof tick, .units = 24};
    for (uint32_t i = 0; i < count; i++)
        (void)WORKS(shop, worlds.tick, all[i], &tick, NULL);
}

static bool import(workshop *shop, const mc_buffer *state) {
    wick_loader *loader = &shop->wick.loader;
    wick_engine *engine;
    if (loader->core.import_engine(&loader->options, state->bytes, state->size, &engine,
                                   &shop->error) != WICK_OK)
        return false;
    loader->core.destroy_engine(loader->engine, NULL);
    loader->engine = engine;
    return true;
}

// The last part gets all that is left, so that one mutation can change its length.
static mc_buffer mended(mc_span input) {
    mc_buffer copy = {0};
    mc_put_bytes(&copy, input.bytes, input.size);
    mc_span rest = mc_span_of(&copy);
    fuzz_take(&rest, HANDLE_COUNT_AT);
    fuzz_take(&rest, sizeof(wick_handle) * __builtin_bswap32(fuzz_take_number(&rest, 4)));
    while (rest.size > 0) {
        fuzz_take(&rest, fuzz_take_number(&rest, 1) + sizeof(uint32_t));
        uint8_t *field = copy.bytes + (copy.size - rest.size);
        if (rest.size < sizeof(uint64_t))
            break;
        uint64_t length = __builtin_bswap64(fuzz_take_number(&rest, sizeof length));
        if (length > rest.size || rest.size - length < LEAST_PART_BYTES)
            length = rest.size;
        memcpy(field, &length, sizeof length);
        fuzz_take(&rest, length);
    }
    mc_buffer sealed = with_checksum(mc_span_of(&copy));
    mc_buffer_free(&copy);
    return sealed;
}

static bool run(mc_span input, mc_error *why) {
    workshop shop;
    workshop_open(&shop);
    const fuzz_callbacks **forced = dlsym(shop.wick.loader.library, FUZZ_CALLBACKS_SYMBOL);
    fuzz_require(forced);
    *forced = &stateless_callbacks;
    mc_buffer state = mended(input), again = {0};
    const bool imported = import(&shop, &state);
    if (imported) {
        use_all(&shop, &state);
        MUST(&shop, wick.loader.core.export_engine, append_to_buffer, &again);
        if (!import(&shop, &again))
            fuzz_fail(__FILE__, __LINE__, shop.error.message);
    }
    *forced = NULL;
    mc_buffer_free(&state);
    mc_buffer_free(&again);
    workshop_close(&shop);
    return imported || mc_fail(why, "%s", shop.error.message);
}

static void build_light(workshop *shop) {
    const wick_handle world = make_world(shop, 0);
    wick_handle light;
    MUST(shop, worlds.exclude_chunk, world, 0, 1);
    MUST(shop, wick.light.add_light, world, 3, 3, 3, 9, &light);
    MUST(shop, worlds.section_changed, world, 1, 0, 0);
}

static void build_untold_light(workshop *shop) {
    const wick_handle world = make_world(shop, 0);
    MUST(shop, worlds.unload_chunk, world, 1, 0, NULL);
    tick_world(shop, world, 100);
    MUST(shop, worlds.block_changed, world, 15, 1, 1);
}

static void build_edits(workshop *shop) {
    const wick_handle world = make_world(shop, 0), made = make_buffer(shop, WICK_TRACK_AUTO, false);
    wick_handle edit;
    MUST(shop, edits.set_block, made, 33, 0, 0, 1);
    MUST(shop, edits.flush, world, made, 0, &edit);
    (void)WORKS(shop, edits.sync, edit);
    MUST(shop, edits.flush, world, made, WICK_EDIT_FAIL_IF_UNLOADED, &edit);
    (void)WORKS(shop, edits.sync, edit);
    MUST(shop, edits.flush, world, made, 0, NULL);
    MUST(shop, edits.queue_replace, made, world, &(wick_box){0, 0, 0, 33, 0, 0}, 1, 2, 0, NULL);
}

static void build_stores(workshop *shop) {
    const wick_handle store = make_store(shop, &stateless_callbacks.codec);
    wick_handle clone;
    MUST(shop, stores.set_light, store, WICK_BLOCK_LIGHT, 0, 0, 0, NULL, 3);
    MUST(shop, stores.clone_store, store, &clone);
    MUST(shop, stores.pin_chunk, clone, 0, 0);
    make_world(shop, store);
}

static void build_compressed_store(workshop *shop) {
    make_store(shop, NULL);
}

static void build_pipeline(workshop *shop, uint64_t units, int32_t z) {
    const wick_stage_need above = {.stage = 0, .max_y = 1}, beside = {.stage = 1, .max_x = 1};
    wick_stage stages[] = {
        {.flags = WICK_STAGE_LAYERED, .slab_layers = 1},
        {.needs = &above, .need_count = 1, .need_stride = sizeof above},
        {.needs = &beside, .need_count = 1, .need_stride = sizeof beside, .reach_x = 1}};
    for (int i = 0; i < 3; i++)
        stages[i].run = stateless_callbacks.stage.run;
    const wick_pipeline_options options = {.size = sizeof options,
                                           .side = 16,
                                           .stages = stages,
                                           .stage_count = 3,
                                           .stage_stride = sizeof *stages};
    const wick_cube_request requests[] = {{.x = -5, .stage = 0},
                                          {.x = 3, .z = z, .stage = WICK_LAST_STAGE},
                                          {.x = 1, .y = 1, .stage = WICK_LAST_STAGE}};
    const wick_handle world = make_world(shop, 0);
    wick_handle pipeline;
    MUST(shop, worlds.unload_chunk, world, 0, 0, NULL);
    MUST(shop, gen.create_pipeline, world, &options, &pipeline);
    MUST(shop, gen.request, pipeline, requests, 3, sizeof *requests);
    static const uint32_t blocks[WICK_SECTION_CELLS];
    if (z == 1)
        MUST(shop, gen.supply, pipeline, 2, 0, 0, 0, blocks, NULL);
    tick_world(shop, world, units);
}

static void build_young_pipeline(workshop *shop) {
    build_pipeline(shop, 3, 0);
}

static void build_old_pipeline(workshop *shop) {
    build_pipeline(shop, 1000, 0);
}

static void build_pipeline_with_blocks(workshop *shop) {
    build_pipeline(shop, 1000, 1);
}

static void build_audience(workshop *shop) {
    wick_handle audience, chunks, entities, viewer;
    MUST(shop, layers.create_audience, NULL, &audience);
    MUST(shop, layers.create_layer, audience, WICK_LAYER_CHUNKS, &chunks);
    MUST(shop, layers.create_layer, audience, WICK_LAYER_ENTITIES, &entities);
    const wick_sight sight = {.size = sizeof sight,
                              .distance = 1,
                              .chunk_layer = chunks,
                              .entity_layers = &entities,
                              .entity_layer_count = 1};
    const wick_entity entity = {.id = 1, .layer = entities};
    wick_deliveries made = {.size = sizeof made};
    MUST(shop, layers.create_viewer, audience, &sight, 0, &viewer);
    MUST(shop, layers.place_entities, audience, &entity, 1, sizeof entity);
    MUST(shop, layers.tick, audience, &made);
    MUST(shop, layers.create_viewer, audience, &sight, 0, &viewer);
    for (uint32_t to = WICK_TO_ALL; to <= WICK_TO_ENTITY; to++) {
        const wick_message message = {.to = to,
                                      .bytes = "hi",
                                      .length = 2,
                                      .layer = chunks,
                                      .except_viewer = to % 2 ? viewer : 0,
                                      .entity = 1,
                                      .radius = 5};
        MUST(shop, layers.send, audience, &message, 1, sizeof message);
    }
}

static void build_plane(workshop *shop) {
    const wick_plane_options options = {
        .size = sizeof options, .width = 2, .height = 2, .cells_per_tile = 2};
    const wick_plane_light_options light = {.size = sizeof light, .radius = 3, .colour = 0xFF};
    const wick_ambient_options ambient = {.size = sizeof ambient, .colour = 0xFF00};
    wick_handle plane, handle;
    MUST(shop, planes.create_plane, &options, &plane);
    MUST(shop, planes.set_door, plane, 0, 0, WICK_SIDE_EAST, WICK_DOOR_OPEN);
    MUST(shop, planes.set_object, plane, 1, 1, 1);
    MUST(shop, planes.add_light, plane, &light, &handle);
    MUST(shop, planes.add_ambient, plane, &ambient, &handle);
}

static void make_seeds(fuzz_sink *sink) {
    static void (*const builders[])(workshop *) = {
        build_light,        build_untold_light,         build_edits,
        build_stores,       build_compressed_store,     build_young_pipeline,
        build_old_pipeline, build_pipeline_with_blocks, build_audience,
        build_plane};
    for (size_t i = 0; i < sizeof builders / sizeof *builders; i++) {
        workshop shop;
        mc_buffer state = {0};
        workshop_open(&shop);
        builders[i](&shop);
        MUST(&shop, wick.loader.core.export_engine, append_to_buffer, &state);
        give_without_checksum(sink, state);
        workshop_close(&shop);
    }
}

const fuzz_target state_target = {"state", make_seeds, run};
