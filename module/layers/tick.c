// A tick: index the movers and messages, serve the shards in parallel, and commit. Nothing that the
// host can see changes before the commit, so a failed tick can be tried again.

#include "layers/tick.h"

#include "base/sized.h"
#include "layers/entities.h"
#include "layers/outbox.h"
#include "layers/shard.h"
#include "layers/viewers.h"

enum { VIEWERS_PER_SHARD = 64, SHARD_WRITERS = 5 };

typedef struct tick_work {
    audience *a;
    message_buffer buffer;
    entity **movers;
    size_t shard_count;
} tick_work;

static writer *shard_writer(shard *of, int which) {
    writer *const all[SHARD_WRITERS] = {&of->events, &of->spans, &of->chunks, &of->sorting,
                                        &of->holes};
    return all[which];
}

static wick_status serve_shard(void *context, size_t index, wick_error *error) {
    const tick_work *tick = context;
    audience *a = tick->a;
    shard own = a->shards[index]; // a copy shares no cache line with another thread's
    for (int i = 0; i < SHARD_WRITERS; i++) {
        shard_writer(&own, i)->services = audience_services(a);
        writer_recycle(shard_writer(&own, i));
    }
    own.byte_count = own.spheres_tested = 0;
    shard_task work = {.a = a, .buffer = &tick->buffer, .movers = tick->movers, .shard = &own};
    const size_t first = a->viewer_count * index / tick->shard_count;
    const size_t end = a->viewer_count * (index + 1) / tick->shard_count;
    if (first < end)
        a->engine->kernels.layers->serve_viewers(&work, a->order + first, end - first);
    a->shards[index] = own;
    for (int i = 0; i < SHARD_WRITERS; i++)
        if (shard_writer(&own, i)->failed)
            return fail_memory(error);
    return WICK_OK;
}

// A server may have an audience for each of thousands of arenas, so a small one keeps little.
static void reset_scratch(audience *a) {
    const size_t items = a->viewer_count + a->entities.count + a->outbox.count;
    const bool small = items < 512 && a->outbox.sent_bytes < 32 << 10;
    a->scratch.block_bytes = small ? 8 << 10 : 256 << 10;
    arena_shrink(&a->scratch, small ? 128 << 10 : 16 << 20);
}

static void free_shards(audience *a, size_t first) {
    for (size_t i = first; i < MAX_SHARDS; i++) {
        if (!a->shards[i].events.services)
            continue;
        for (int which = 0; which < SHARD_WRITERS; which++)
            writer_free(shard_writer(&a->shards[i], which));
        a->shards[i] = (shard){0};
    }
}

static bool prepare(tick_work *tick) {
    audience *a = tick->a;
    a->delivery_count = 0;
    reset_scratch(a);
    free_shards(a, tick->shard_count);
    uint32_t number = 0;
    LAYERS_EACH(at, a) {
        at->number = number++;
        memset(at->has_messages, 0, sizeof at->has_messages);
        at->has_movers = false;
    }
    a->deliveries = arena_alloc(&a->scratch, a->viewer_count * sizeof(wick_delivery));
    tick->movers = entities_index(a);
    return a->deliveries && tick->movers && viewers_sort(a) &&
           message_buffer_build(a, &tick->buffer);
}

static void commit(audience *a) {
    viewers_commit(a);
    outbox_clear(&a->outbox);
    entities_commit(a);
    for (layer *at = layer_after(a, NULL), *next; at; at = next) {
        next = layer_after(a, at);
        if (at->destroyed)
            layer_free(at);
    }
    a->delivery_count = (uint32_t)a->viewer_count;
}

wick_status tick_run(audience *a, wick_deliveries *theirs, wick_error *error) {
    wick_deliveries ours = {.stride = sizeof(wick_delivery), .event_stride = sizeof(wick_event)};
    TRY(sized_write(theirs, &ours, sizeof ours, "wick_deliveries", error));
    audience_sweep(a);
    tick_work tick = {.a = a, .shard_count = count_shards(a, a->viewer_count, VIEWERS_PER_SHARD)};
    if (!prepare(&tick))
        return fail_memory(error);
    TRY(tasks_parallel_for(&a->engine->tasks, tick.shard_count, serve_shard, &tick, error));
    commit(a);
    ours.count = a->delivery_count;
    ours.items = a->deliveries;
    for (size_t i = 0; i < tick.shard_count; i++)
        ours.byte_count += a->shards[i].byte_count;
    return sized_write(theirs, &ours, sizeof ours, "wick_deliveries", error);
}

void tick_free(audience *a) {
    arena_shrink(&a->scratch, 0);
    map_free(&a->message_grid.tiles, audience_services(a));
    map_free(&a->sphere_grid.tiles, audience_services(a));
    map_free(&a->mover_grid.tiles, audience_services(a));
    free_shards(a, 0);
}
