#include "session/arena.h"

#include "session/heap.h"

bool arena_open(arena *memory, mc_error *why) {
    atomic_init(&memory->allocations, 0);
    atomic_init(&memory->live_bytes, 0);
    atomic_init(&memory->peak_bytes, 0);
    return heap_create(&memory->heap, why);
}

void arena_close(arena *memory) {
    heap_destroy(&memory->heap);
}

void *arena_allocate(void *context, uint64_t bytes, uint64_t alignment) {
    arena *memory = context;
    void *block = heap_allocate(&memory->heap, bytes, alignment);
    if (!block)
        return NULL;
    atomic_fetch_add(&memory->allocations, 1);
    uint64_t live = atomic_fetch_add(&memory->live_bytes, bytes) + bytes;
    uint64_t peak = atomic_load(&memory->peak_bytes);
    while (live > peak && !atomic_compare_exchange_weak(&memory->peak_bytes, &peak, live))
        continue;
    return block;
}

void arena_deallocate(void *context, void *block, uint64_t bytes, uint64_t alignment) {
    arena *memory = context;
    atomic_fetch_sub(&memory->live_bytes, bytes);
    heap_free(&memory->heap, block, bytes, alignment);
}

arena_statistics arena_measure(const arena *memory) {
    arena_statistics statistics = {.allocations = atomic_load(&memory->allocations),
                                   .live_bytes = atomic_load(&memory->live_bytes),
                                   .peak_bytes = atomic_load(&memory->peak_bytes)};
    heap_measure((heap *)&memory->heap, &statistics);
    return statistics;
}
