#include "fleet.h"

static wick_status (*model_acquire)(void *context, int32_t x, int32_t z, uint32_t access,
                                    void **chunk);
static _Atomic uint64_t reads, last_read;

// Coming back to the same chunk is free, so that the time does not depend on how light reads it.
static wick_status timed_acquire(void *context, int32_t x, int32_t z, uint32_t access,
                                 void **chunk) {
    const uint64_t which = (uintptr_t)context + (uint64_t)(x * 16 + z);
    reads += atomic_exchange(&last_read, which) != which;
    return model_acquire(context, x, z, access, chunk);
}

uint64_t fleet_clock(void *context) {
    (void)context;
    must_fail(AT_CLOCK);
    return 1000 + reads * READ_NANOSECONDS;
}

fleet fleet_open(host_options options) {
    options.now = fleet_clock;
    return (fleet){.host = host_open(options)};
}

void fleet_close(fleet *all) {
    host_close(all->host);
    for (int i = 0; i < all->count; i++)
        world_free(all->worlds[i]);
    free(all->worlds);
}

void fleet_add(fleet *all, int count, int side, uint32_t supplier_flags) {
    test_world **more = must_allocate((size_t)all->count + (size_t)count, sizeof(test_world *));
    for (int i = 0; i < all->count; i++)
        more[i] = all->worlds[i];
    free(all->worlds);
    all->worlds = more;
    while (count-- > 0) {
        test_world *w = all->worlds[all->count++] = world_new(
            (model){.width = side, .depth = side, .height = 16, .views = VIEWS_OF_16_BITS}, true,
            false);
        for (size_t i = model_index(&w->blocks, 0, 0, 0); i < model_index(&w->blocks, 0, 2, 0); i++)
            w->blocks.cells[i] = TOY_STONE;
        w->supplier.flags = supplier_flags;
        model_acquire = w->supplier.acquire;
        w->supplier.acquire = timed_acquire;
        world_attach(w, all->host);
        world_load_all(w);
        world_settle(w);
    }
}

static void toggle_in(test_world *w, wick_chunk_pos at) {
    const int32_t x = at.x * 16 + 8, z = at.z * 16 + 8;
    world_set(w, x, 2, z, model_get(&w->blocks, x, 2, z) == TOY_AIR ? TOY_TORCH : TOY_AIR);
}

void toggle_torch(test_world *w) {
    toggle_in(w, (wick_chunk_pos){0, 0});
}

void toggle_torches(test_world *w) {
    for (int i = 0; i < w->blocks.width * w->blocks.depth; i++)
        toggle_in(w, model_chunk_pos(&w->blocks, i));
}

wick_world_stats stats_of(test_world *w) {
    wick_world_stats stats = {.size = sizeof stats};
    assert_ok(WORLD_CALL(w, worlds.world_stats, &stats));
    return stats;
}
