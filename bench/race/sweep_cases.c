// Cases `sweep-cells` and `sweep-lights`: the most that one more changed cell, or one more carried
// light, multiplies the cost of a tick.

#include <string.h>

#include "live/places.h"
#include "race/changes.h"

#define MOST_CELLS 4096U
#define MOST_LIGHTS 100U
#define MOST_RUNGS 256U
#define SWEEP_PLACES 4U
#define CARRIED_LEVEL 14U
// Enough for the harness's fewest rounds. Whatever then looks like the worst step is timed again.
#define BRIEF_SECONDS 1e-3
#define THOROUGH_SECONDS 0.1

typedef struct sweep {
    race both;
    race_row row;
    row_label label; // of that row
    uint32_t most;
    // Changes the load, before the row is run for that count.
    bool (*set_count)(race *both, uint32_t count, mc_error *why);

    uint32_t rung_count;
    struct rung {
        uint32_t count;
        double cost[2]; // by side
        bool thorough;
    } rungs[MOST_RUNGS];
} sweep;

// Every count to 100, and then steps of a 32nd. A cliff between two rungs shows as well as one
// between two neighbouring counts.
static uint32_t next_count(const bench *run, uint32_t count, uint32_t most) {
    const uint32_t next = run->check_only ? count * 64 : count + (count < 100 ? 1 : count / 32);
    return next > most && count < most ? most : next;
}

static bool time_rung(sweep *self, struct rung *rung, bool thorough, mc_error *why) {
    race_row row = self->row;
    row.seconds = thorough ? THOROUGH_SECONDS : BRIEF_SECONDS;
    bench_result result;
    if (!self->set_count(&self->both, rung->count, why) ||
        !race_measure(&self->both, &row, &result, why))
        return false;
    *rung = (struct rung){rung->count, {result.wick, result.baseline}, thorough};
    return true;
}

static double step_after(const struct rung *rung, size_t side) {
    return rung[1].cost[side] / rung[0].cost[side];
}

// Sets `*worst` to the rung before a side's worst step.
static bool find_worst_step(sweep *self, size_t side, struct rung **worst, mc_error *why) {
    for (;;) {
        struct rung *found = self->rungs;
        for (struct rung *each = found; each + 1 < self->rungs + self->rung_count; each++)
            found = step_after(each, side) > step_after(found, side) ? each : found;
        *worst = found;
        if (found[0].thorough && found[1].thorough)
            return true;
        if (!time_rung(self, &found[found->thorough], true, why))
            return false;
    }
}

static bool report_worst_step(sweep *self, mc_error *why) {
    bench *run = self->both.run;
    double steps[2] = {0, 0};
    char where[128] = "";
    for (size_t side = 0; side < self->both.side_count; side++) {
        struct rung *worst;
        if (!find_worst_step(self, side, &worst, why))
            return false;
        steps[side] = step_after(worst, side);
        const size_t length = strlen(where);
        snprintf(where + length, sizeof where - length, "%s %u to %u, %.1f to %.1f us",
                 side ? "; baseline" : "at", worst[0].count, worst[1].count, worst[0].cost[side],
                 worst[1].cost[side]);
    }
    bench_report(run, self->row.label, "times", (bench_result){steps[0], steps[1]});
    bench_note(run, self->row.label, where);
    return true;
}

static bool time_ladder(sweep *self, mc_error *why) {
    bench *run = self->both.run;
    for (uint32_t count = 1; count <= self->most; count = next_count(run, count, self->most)) {
        struct rung *rung = &self->rungs[self->rung_count++];
        rung->count = count;
        if (!time_rung(self, rung, false, why))
            return false;
    }
    if (!run->check_only)
        return report_worst_step(self, why);
    bench_note(run, self->row.label, self->both.side_count > 1 ? "same output" : "ran");
    return true;
}

static bool ladder_is_wanted(const bench *run, const char *label) {
    return run->profile_seconds == 0 && row_is_wanted(run, label);
}

// The rows for the two ends, which can be profiled, and then the worst step between them.
static bool time_sweep(sweep *self, race_land land, const char *name, mc_error *why) {
    const uint32_t ends[] = {1, self->most};
    self->row.label = self->label.text;
    for (size_t i = 0; i < 2; i++) {
        self->label = label_on(land, "%s-of-%u", name, ends[i]);
        if (!self->set_count(&self->both, ends[i], why) || !race_time(&self->both, &self->row, why))
            return false;
    }
    self->label = label_on(land, "%s-worst", name);
    return !ladder_is_wanted(self->both.run, self->label.text) || time_ladder(self, why);
}

static bool set_cell_count(race *both, uint32_t count, mc_error *why) {
    (void)why;
    ((change_plan *)both->plan)->count = count;
    return true;
}

static bool sweep_cells(bench *run, race_land land, const char *name, change_kind kind,
                        mc_error *why) {
    change_plan plan;
    sweep self = {.most = MOST_CELLS, .set_count = set_cell_count};
    bool swept = change_plan_make(&plan, land.blocks, kind, MOST_CELLS,
                                  run->check_only ? 1 : SWEEP_PLACES, why);
    if (swept && plan.place_count > 0) {
        swept = race_open(&self.both, run, land.blocks, FIXTURE_TERRAIN, 0, why);
        self.both.plan = &plan;
        self.row = change_row_for(&plan, NULL);
        swept = swept && race_each(&self.both, racer_light_all, why) &&
                time_sweep(&self, land, name, why);
    } else if (swept && row_is_wanted(run, label_on(land, "%s", name).text)) {
        bench_note(run, label_on(land, "%s", name).text, "this world has no place for it");
    }
    race_close(&self.both);
    change_plan_free(&plan);
    return swept;
}

static bool sweep_both_changes(bench *run, race_land land, mc_error *why) {
    return sweep_cells(run, land, "crater", DIG_CRATER, why) &&
           sweep_cells(run, land, "pile", PLACE_STONES, why);
}

// Players in one chunk, each of whom carries a light and steps to and fro.
typedef struct crowd {
    wick_block_pos homes[MOST_LIGHTS];
    wick_handle lights[2][MOST_LIGHTS]; // by side
    uint32_t count;
} crowd;

static bool set_light_count(race *both, uint32_t count, mc_error *why) {
    crowd *players = both->plan;
    for (size_t side = 0; side < both->side_count; side++) {
        live_world *live = &both->sides[side].world.live;
        wick_handle *lights = players->lights[side];
        for (uint32_t i = players->count; i < count; i++) {
            const wick_block_pos at = players->homes[i];
            if (!LIVE_CALL(live, why, live->wick.light.add_light, live->handle, at.x, at.y, at.z,
                           CARRIED_LEVEL, &lights[i]))
                return false;
        }
        for (uint32_t i = count; i < players->count; i++)
            if (!LIVE_CALL(live, why, live->wick.light.remove_light, lights[i]))
                return false;
    }
    players->count = count;
    return race_each(both, racer_tick, why);
}

static bool move_crowd(racer *side, int32_t offset, mc_error *why) {
    const crowd *players = side->race->plan;
    const wick_handle *lights = players->lights[side - side->race->sides];
    live_world *live = &side->world.live;
    for (uint32_t i = 0; i < players->count; i++) {
        const wick_block_pos at = players->homes[i];
        if (!LIVE_CALL(live, why, live->wick.light.move_light, lights[i], at.x ^ offset, at.y,
                       at.z))
            return false;
    }
    return racer_tick(side, why);
}

static bool step_aside(racer *side, mc_error *why) {
    return move_crowd(side, 1, why);
}

static bool step_back(racer *side, mc_error *why) {
    return move_crowd(side, 0, why);
}

static bool step_to_and_fro(racer *side, mc_error *why) {
    return step_aside(side, why) && step_back(side, why);
}

static bool lights_shine(racer *side, mc_error *why) {
    const crowd *players = side->race->plan;
    for (const wick_block_pos *at = players->homes; at < players->homes + players->count; at++)
        if (host_world_light(&side->world.world, WICK_BLOCK_LIGHT, at->x, at->y, at->z) <
            CARRIED_LEVEL)
            return mc_fail(why, "the light at %d, %d, %d does not shine", at->x, at->y, at->z);
    return true;
}

static bool check_crowd(race *both, mc_error *why) {
    return race_each(both, step_aside, why) && race_compare_sides(both, why) &&
           race_each(both, step_back, why) && race_compare_sides(both, why) &&
           race_each(both, lights_shine, why);
}

// Each stands in a column of its own, and holds the light at the height of its head.
static uint32_t gather_crowd(crowd *players, const terrain *land, wick_block_pos place) {
    const int32_t top = land->area.min_y + (int32_t)land->area.height;
    uint32_t count = 0;
    for (int32_t i = 0; i < 256 && count < MOST_LIGHTS; i++) {
        const int32_t column = i * 157 % 256;
        wick_block_pos at = {(place.x & ~15) + column % 16, 0, (place.z & ~15) + column / 16};
        if (on_the_ground(land, &at) && ++at.y < top)
            players->homes[count++] = at;
    }
    return count;
}

static bool sweep_lights(bench *run, race_land land, mc_error *why) {
    const places chosen = find_places(land.blocks, on_the_ground, MAX_PLACES);
    crowd players = {.count = 0};
    size_t place = 0;
    while (place < chosen.count &&
           gather_crowd(&players, land.blocks, chosen.at[place]) < MOST_LIGHTS)
        place++;
    if (place == chosen.count) {
        bench_note(run, label_on(land, "crowd").text, "this world has no place for it");
        return true;
    }
    sweep self = {
        .row = {.unit = "us/tick", .items = 2, .run = step_to_and_fro, .check = check_crowd},
        .most = MOST_LIGHTS,
        .set_count = set_light_count};
    bool swept = race_open(&self.both, run, land.blocks, FIXTURE_TERRAIN, 0, why);
    self.both.plan = &players;
    swept = swept && race_each(&self.both, racer_light_all, why) &&
            time_sweep(&self, land, "crowd", why);
    race_close(&self.both);
    return swept;
}

static bool run_sweep_cells(bench *run, mc_error *why) {
    return on_each_land(run, sweep_both_changes, why);
}

static bool run_sweep_lights(bench *run, mc_error *why) {
    return on_each_land(run, sweep_lights, why);
}

const bench_case sweep_cells_case = {"sweep-cells", "the worst step from 1 to 4,096 changed cells",
                                     run_sweep_cells};
const bench_case sweep_lights_case = {"sweep-lights", "the worst step from 1 to 100 carried lights",
                                      run_sweep_lights};
