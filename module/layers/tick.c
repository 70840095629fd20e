// Nothing that the host can see changes until every viewer is served, so a tick can be tried again.

#include "layers/tick.h"

#include "base/sized.h"
#include "layers/entities.h"
#include "layers/outbox.h"
#include "layers/serving.h"
#include "layers/viewers.h"

enum { VIEWERS_WORTH_A_LANE = 64, LANE_WRITERS = 5 };

typedef struct tick_work {
    audience *crowd;
    bulletin news;
    entity **movers;
    size_t lane_count;
} tick_work;

static writer *lane_writer(lane *of, int which) {
    writer *const all[LANE_WRITERS] = {&of->events, &of->spans, &of->spots, &of->sorting,
                                       &of->holes};
    return all[which];
}

static wick_status serve_lane(void *context, size_t index, wick_error *error) {
    const tick_work *tick = context;
    audience *crowd = tick->crowd;
    lane own = crowd->lanes[index]; // a copy shares no cache line with another thread's
    for (int i = 0; i < LANE_WRITERS; i++) {
        lane_writer(&own, i)->services = audience_memory(crowd);
        writer_recycle(lane_writer(&own, i));
    }
    own.byte_count = 0;
    serving work = {.crowd = crowd, .news = &tick->news, .movers = tick->movers, .lane = &own};
    const size_t first = crowd->viewer_count * index / tick->lane_count;
    const size_t end = crowd->viewer_count * (index + 1) / tick->lane_count;
    if (first < end)
        crowd->engine->kernels.layers->serve_route(&work, crowd->route + first, end - first);
    crowd->lanes[index] = own;
    for (int i = 0; i < LANE_WRITERS; i++)
        if (lane_writer(&own, i)->failed)
            return fail_memory(error);
    return WICK_OK;
}

static bool prepare(tick_work *tick) {
    audience *crowd = tick->crowd;
    crowd->delivery_count = 0;
    arena_return(&crowd->engine->arenas, crowd->scratch);
    crowd->scratch = arena_borrow(&crowd->engine->arenas);
    if (!crowd->scratch)
        return false;
    uint32_t number = 0;
    LAYERS_EACH(at, crowd) {
        at->number = number++;
        memset(at->has_messages, 0, sizeof at->has_messages);
        at->widest_radius = 0;
        at->has_movers = false;
    }
    crowd->deliveries = arena_alloc(crowd->scratch, crowd->viewer_count * sizeof(wick_delivery));
    tick->movers = entities_index(crowd);
    return crowd->deliveries && tick->movers && viewers_plan_route(crowd) &&
           bulletin_build(crowd, &tick->news);
}

static void settle(audience *crowd) {
    viewers_settle(crowd);
    outbox_clear(&crowd->outbox);
    entities_settle(crowd);
    for (layer *at = layer_after(crowd, NULL), *next; at; at = next) {
        next = layer_after(crowd, at);
        if (at->destroyed)
            layer_free(at);
    }
    crowd->delivery_count = (uint32_t)crowd->viewer_count;
}

wick_status tick_run(audience *crowd, wick_deliveries *theirs, wick_error *error) {
    wick_deliveries ours = {.stride = sizeof(wick_delivery), .event_stride = sizeof(wick_event)};
    TRY(sized_write(theirs, &ours, sizeof ours, "wick_deliveries", error));
    tick_work tick = {.crowd = crowd,
                      .lane_count = share_count(crowd, crowd->viewer_count, VIEWERS_WORTH_A_LANE)};
    if (!prepare(&tick))
        return fail_memory(error);
    TRY(tasks_parallel_for(&crowd->engine->tasks, tick.lane_count, serve_lane, &tick, error));
    settle(crowd);
    ours.count = crowd->delivery_count;
    ours.items = crowd->deliveries;
    for (size_t i = 0; i < tick.lane_count; i++)
        ours.byte_count += crowd->lanes[i].byte_count;
    return sized_write(theirs, &ours, sizeof ours, "wick_deliveries", error);
}

void tick_free(audience *crowd) {
    arena_return(&crowd->engine->arenas, crowd->scratch);
    map_free(&crowd->message_grid.tiles, audience_memory(crowd));
    map_free(&crowd->sphere_grid.tiles, audience_memory(crowd));
    map_free(&crowd->mover_grid.tiles, audience_memory(crowd));
    for (size_t i = 0; i < MAX_LANES; i++)
        for (int which = 0; which < LANE_WRITERS; which++)
            writer_free(lane_writer(&crowd->lanes[i], which));
}
