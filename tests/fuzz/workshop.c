#include "fuzz/workshop.h"

#include <xxhash.h>

#include "support/toy_blocks.h"

// How much of a large thing is used.
enum { TICKS = 3, UNITS = 4, CHUNKS = 4, SECTIONS = 3, EVENTS = 64 };

void workshop_open_with(workshop *shop, const wick_registry *registry) {
    const common_options common = fuzz_options();
    fuzz_require(session_open(&shop->wick, &common, registry, NULL));
#define BIND(name, table) session_bind(&shop->wick, name, &shop->table, sizeof shop->table, NULL)
    fuzz_require(BIND(WICK_WORLD_API, worlds) && BIND(WICK_EDIT_API, edits) &&
                 BIND(WICK_STORE_API, stores) && BIND(WICK_GEN_API, gen) &&
                 BIND(WICK_LAYERS_API, layers) && BIND(WICK_PLANE_API, planes));
}

void workshop_open(workshop *shop) {
    const wick_registry registry = stateless_registry();
    workshop_open_with(shop, &registry);
}

void workshop_close(workshop *shop) {
    session_close(&shop->wick);
    fuzz_require(shop->wick.memory.live_bytes == 0);
}

wick_status append_to_buffer(void *target, const void *bytes, uint64_t length) {
    return mc_put_bytes(target, bytes, length) ? WICK_OK : WICK_NO_MEMORY;
}

mc_buffer with_checksum(mc_span input) {
    const uint64_t checksum = XXH3_64bits(input.bytes, input.size);
    mc_buffer sealed = {0};
    mc_put_bytes(&sealed, input.bytes, input.size);
    mc_put_bytes(&sealed, &checksum, sizeof checksum);
    return sealed;
}

void give_without_checksum(fuzz_sink *sink, mc_buffer sealed) {
    sealed.size -= sizeof(uint64_t);
    fuzz_give(sink, sealed);
}

wick_handle make_world(workshop *shop, wick_handle store) {
    const wick_world_options options = {.size = sizeof options,
                                        .height = 32,
                                        .supplier = store ? NULL : &stateless_callbacks.supplier,
                                        .store = store};
    wick_handle world;
    MUST(shop, worlds.create_world, &options, &world);
    for (int32_t x = 0; x < 2; x++)
        MUST(shop, worlds.load_chunk, world, x, 0, 0, (uint32_t)x);
    return world;
}

wick_handle make_buffer(workshop *shop, uint32_t tracking, bool many) {
    const wick_buffer_options options = {.size = sizeof options, .tracking = tracking};
    wick_handle made;
    MUST(shop, edits.create_buffer, &options, &made);
    if (many)
        MUST(shop, edits.fill, made, &(wick_box){0, 16, 0, 47, 31, 15}, TOY_GLASS);
    for (int32_t i = 0; i < (many ? 300 : 3); i++)
        MUST(shop, edits.set_block, made, i % 16, i / 16, 0, 3 + i % 5);
    MUST(shop, edits.set_block, made, 17, 1, 1, TOY_LAMP);
    MUST(shop, edits.set_payload, made, 17, 1, 1, "new", 3);
    MUST(shop, edits.fill_biome, made, &(wick_box){0, 0, 0, 4, 0, 0}, 2);
    if (many)
        return made;
    MUST(shop, edits.set_extent, made, &(wick_box){0, 0, 0, 20, 3, 3});
    MUST(shop, edits.add_entity, made, 0.5, 1, 0.5, "cow", 3);
    return made;
}

wick_handle make_store(workshop *shop, const wick_codec *codec) {
    const wick_store_options options = {.size = sizeof options,
                                        .flags = WICK_WORLD_BOUNDED,
                                        .height = 32,
                                        .max_chunk_x = 1,
                                        .codec = codec};
    const uint32_t biomes[WICK_SECTION_BIOMES] = {1, 2};
    const int32_t heights[WICK_HEIGHTMAP_COLUMNS] = {5};
    wick_handle store;
    MUST(shop, stores.create_store, &options, &store);
    MUST(shop, stores.set_block, store, 1, 2, 3, TOY_STONE);
    MUST(shop, stores.set_section, store, 1, 1, 0,
         &(wick_view){.size = sizeof(wick_view), .state = TOY_STONE});
    MUST(shop, stores.set_biomes, store, 0, 1, 0, biomes);
    MUST(shop, stores.set_payload, store, 1, 2, 3, "chest", 5);
    MUST(shop, stores.set_chunk_data, store, 0, 0, "chunk", 5);
    MUST(shop, stores.set_store_data, store, "store", 5);
    MUST(shop, stores.set_heightmap, store, 1, 0, 0, heights);
    return store;
}

void tick_world(workshop *shop, wick_handle world, uint64_t units) {
    MUST(shop, worlds.tick, world, &(wick_tick){.size = sizeof(wick_tick), .units = units}, NULL);
}

static void poll_world(workshop *shop, wick_handle world) {
    wick_event events[EVENTS];
    uint32_t count;
    MUST(shop, worlds.poll_events, world, events, EVENTS, sizeof *events, &count);
    for (uint32_t i = 0; i < count; i++)
        stateless_read(events[i].data, events[i].data_bytes);
}

// Calls may fail, as a chunk may be missing or damaged.
void use_world(workshop *shop, wick_handle world) {
    wick_world_stats stats = {.size = sizeof stats};
    if (!WORKS(shop, worlds.world_stats, world, &stats))
        return;
    const wick_tick tick = {.size = sizeof tick, .units = UNITS};
    wick_light_packet packet = {.size = sizeof packet};
    for (int i = 0; i < TICKS; i++) {
        poll_world(shop, world);
        (void)WORKS(shop, worlds.tick, world, &tick, NULL);
        if (i == 0 && WORKS(shop, wick.light.get_packet, world, 0, 0, WICK_PACKET_CHANGES, &packet))
            stateless_read(packet.arrays[0], (uint64_t)packet.array_counts[0] * WICK_LIGHT_BYTES);
        if (i == 0)
            (void)WORKS(shop, worlds.block_changed, world, 1, 1, 1);
        if (i == 1 && WORKS(shop, worlds.unload_chunk, world, 1, 0, NULL))
            (void)WORKS(shop, worlds.load_chunk, world, 2, 0, WICK_LOAD_TRUSTED, 0);
    }
}

void use_buffer(workshop *shop, wick_handle handle) {
    wick_buffer_info info = {.size = sizeof info};
    if (!WORKS(shop, edits.buffer_info, handle, &info))
        return;
    for (uint32_t list = WICK_LIST_BLOCKS; list <= WICK_LIST_PAYLOADS; list++) {
        wick_cell cells[EVENTS];
        uint64_t cursor = 0;
        uint32_t count, state;
        MUST(shop, edits.list_cells, handle, list, &cursor, cells, EVENTS, sizeof *cells, &count);
        if (count == 0 || list != WICK_LIST_BLOCKS)
            continue;
        const wick_cell *last = &cells[count - 1];
        MUST(shop, edits.get_block, handle, last->x, last->y, last->z, &state);
        fuzz_require(state == last->value);
    }
    wick_handle turned;
    if (info.chunks <= CHUNKS &&
        WORKS(shop, edits.transform, handle, &(wick_transform){sizeof(wick_transform), .turns = 1},
              &turned))
        MUST(shop, edits.destroy_buffer, turned);
    (void)WORKS(shop, edits.set_block, handle, 1, 0, 0, TOY_WATER);
    (void)WORKS(shop, edits.unset, handle, &(wick_box){2, 0, 0, 3, 20, 3});
    if (info.chunks <= CHUNKS)
        (void)WORKS(shop, edits.paste, handle, handle, 1, 0, 0, WICK_WITHOUT_AIR);
}

void use_edit(workshop *shop, wick_handle edit) {
    wick_edit_info info = {.size = sizeof info};
    if (!WORKS(shop, edits.edit_info, edit, &info) || info.chunks > CHUNKS)
        return;
    (void)WORKS(shop, edits.sync, edit);
    if (WORKS(shop, edits.undo, edit, 0))
        (void)WORKS(shop, edits.sync, edit);
    (void)WORKS(shop, edits.redo, edit, WICK_EDIT_FORCE);
}

static void read_chunk(workshop *shop, wick_handle store, wick_stored_chunk at,
                       const wick_store_info *info) {
    uint32_t numbers[WICK_SECTION_CELLS], length;
    (void)WORKS(shop, stores.get_chunk_data, store, at.x, at.z, numbers, sizeof numbers, &length);
    for (uint32_t kind = 0; kind < 2; kind++)
        (void)WORKS(shop, stores.get_heightmap, store, kind, at.x, at.z, (int32_t *)numbers);
    for (int32_t i = 0; i < SECTIONS && i < (int32_t)info->height / 16; i++) {
        const int32_t y = info->min_y / 16 + i;
        (void)WORKS(shop, stores.get_section, store, at.x, y, at.z, numbers);
        (void)WORKS(shop, stores.get_biomes, store, at.x, y, at.z, numbers);
        (void)WORKS(shop, stores.list_payloads, store, at.x, y, at.z, stateless_take_payload, NULL);
        (void)WORKS(shop, stores.get_light, store, i % 2, at.x, y, at.z, (uint8_t *)numbers,
                    &length);
    }
}

void use_store(workshop *shop, wick_handle store) {
    wick_store_info info = {.size = sizeof info};
    if (!WORKS(shop, stores.store_info, store, &info))
        return;
    wick_stored_chunk chunks[CHUNKS];
    uint32_t count;
    MUST(shop, stores.list_chunks, store, chunks, CHUNKS, sizeof *chunks, &count);
    for (uint32_t i = 0; i < count && i < CHUNKS; i++)
        read_chunk(shop, store, chunks[i], &info);
    if (count > 0)
        (void)WORKS(shop, stores.set_block, store, 16 * chunks->x, info.min_y, 16 * chunks->z,
                    TOY_LAMP);
    (void)WORKS(shop, stores.unpin_chunk, store, 0, 0);
}
