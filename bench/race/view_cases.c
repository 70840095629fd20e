// Cases `view`, `join` and `ticking-thread`: chunks arrive in a player's view.

#include "race/race.h"
#include "world/supplier.h"

#define LEAST_ROWS 12U
#define JOIN_CHUNKS_PER_TICK 8

typedef struct view_plan {
    int32_t side;            // of the view, in chunks
    int32_t rows;            // that it moves east in one run
    int32_t chunks_per_tick; // that arrive
} view_plan;

typedef struct view_setting {
    bool by_rows;
    unsigned workers;
    bool wall_clock;
    bool background_reads; // on Wick's side; 1.0 has none
} view_setting;

// With --check, a small view will do.
static view_plan plan_view(const bench *run, const terrain *land) {
    if (run->check_only)
        return (view_plan){.side = 5, .rows = 2};
    // Every run crosses the terrain a whole number of times, and so is the same work.
    const uint32_t width = land->area.width;
    return (view_plan){.side = 21, .rows = (int32_t)((LEAST_ROWS + width - 1) / width * width)};
}

static const view_plan *plan_of(const racer *side) {
    return side->race->plan;
}

static bool load_view(racer *side, mc_error *why) {
    const int32_t length = plan_of(side)->side;
    for (int32_t i = 0; i < length * length; i++)
        if (!fixture_load(&side->world, i % length, i / length, 0, why))
            return false;
    return fixture_settle(&side->world, why);
}

// Making and freeing the host's blocks is no cost of light.
static bool make_rows_ahead(racer *side, mc_error *why) {
    const view_plan *plan = plan_of(side);
    const int32_t west = *(int32_t *)side->state;
    host_world *world = &side->world.world;
    for (int32_t i = 0; i < plan->rows * plan->side; i++) {
        const int32_t row = i / plan->side, z = i % plan->side;
        host_chunk *behind = host_world_find(world, west - 1 - row, z);
        if (behind)
            host_world_forget(world, behind);
        if (!fixture_ensure(&side->world, west + plan->side + row, z, why))
            return false;
    }
    return true;
}

static bool move_view(racer *side, mc_error *why) {
    const view_plan *plan = plan_of(side);
    int32_t *west = side->state;
    for (int32_t i = 0; i < plan->rows * plan->side; i++) {
        const int32_t x = *west + i / plan->side, z = i % plan->side;
        if (!live_unload(&side->world.live, x, z, why) ||
            !live_load(&side->world.live, x + plan->side, z, why) ||
            ((i + 1) % plan->chunks_per_tick == 0 && !racer_tick(side, why)))
            return false;
    }
    *west += plan->rows;
    return true;
}

// This host changes no chunk until the ticks have ended, so workers may read at any time.
static bool allow_background_reads(racer *side, mc_error *why) {
    live_world *live = &side->world.live;
    wick_supplier supplier = host_world_supplier(live->world);
    supplier.flags |= WICK_SUPPLIER_BACKGROUND_READS;
    return LIVE_CALL(live, why, live->api.set_supplier, live->handle, &supplier);
}

static bool time_view(bench *run, race_land land, const char *name, view_setting setting,
                      mc_error *why) {
    const row_label label = label_on(land, "%s", name);
    if (!row_is_wanted(run, label.text))
        return true;
    view_plan plan = plan_view(run, land.blocks);
    plan.chunks_per_tick = setting.by_rows ? plan.side : 1;
    const race_row row = {.label = label.text,
                          .unit = "us/chunk",
                          .items = plan.rows * plan.side,
                          .wall_clock = setting.wall_clock,
                          .prepare = make_rows_ahead,
                          .run = move_view};
    race both;
    int32_t west[2] = {0, 0};
    bool timed = race_open(&both, run, land.blocks, FIXTURE_ENDLESS, setting.workers, why) &&
                 (!setting.background_reads || allow_background_reads(&both.sides[0], why));
    both.plan = &plan;
    both.sides[0].state = &west[0];
    both.sides[1].state = &west[1];
    timed = timed && race_each(&both, load_view, why) && race_time(&both, &row, why);
    race_close(&both);
    return timed;
}

static bool time_views(bench *run, race_land land, mc_error *why) {
    return time_view(run, land, "chunk-a-tick", (view_setting){0}, why) &&
           time_view(run, land, "row-a-tick", (view_setting){.by_rows = true}, why);
}

// The wall clock also counts the time for which a call waits for a worker.
static bool time_ticking_thread(bench *run, race_land land, mc_error *why) {
    return time_view(run, land, "in-calls", (view_setting){true, 1, .wall_clock = true}, why) &&
           time_view(run, land, "cpu", (view_setting){true, .workers = 1}, why) &&
           time_view(run, land, "background-reads", (view_setting){true, 1, true, true}, why);
}

static bool leave(racer *side, mc_error *why) {
    return fixture_unload_all(&side->world, why) && racer_forget_blocks(side, why);
}

// Ring by ring from the middle, each ring in one turn around it.
static bool join(racer *side, mc_error *why) {
    const int32_t length = plan_of(side)->side;
    int32_t x = 0, z = 0, step_x = 0, step_z = -1;
    for (int32_t loaded = 1; loaded <= length * length; loaded++) {
        if (!live_load(&side->world.live, length / 2 + x, length / 2 + z, why) ||
            (loaded % JOIN_CHUNKS_PER_TICK == 0 && !racer_tick(side, why)))
            return false;
        if (x == z || (x < 0 && x == -z) || (x > 0 && x == 1 - z)) {
            const int32_t turned = -step_z;
            step_z = step_x;
            step_x = turned;
        }
        x += step_x;
        z += step_z;
    }
    return racer_tick(side, why);
}

static bool time_join(bench *run, race_land land, mc_error *why) {
    const row_label label = label_on(land, "eight-a-tick");
    if (!row_is_wanted(run, label.text))
        return true;
    view_plan plan = plan_view(run, land.blocks);
    const race_row row = {label.text, "us/chunk", plan.side * plan.side, .prepare = leave,
                          .run = join};
    race both;
    bool timed = race_open(&both, run, land.blocks, FIXTURE_ENDLESS, 0, why);
    both.plan = &plan;
    timed = timed && race_each(&both, load_view, why) && race_time(&both, &row, why);
    race_close(&both);
    return timed;
}

static bool run_view(bench *run, mc_error *why) {
    return on_each_land(run, time_views, why);
}

static bool run_join(bench *run, mc_error *why) {
    return on_each_land(run, time_join, why);
}

static bool run_ticking_thread(bench *run, mc_error *why) {
    return on_each_land(run, time_ticking_thread, why);
}

const bench_case view_case = {"view", "a view of 21 by 21 chunks moves", run_view};
const bench_case join_case = {"join", "a joining player's chunks arrive", run_join};
const bench_case ticking_thread_case = {
    "ticking-thread", "its share of a moving view, with a worker", run_ticking_thread};
