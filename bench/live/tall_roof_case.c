// Case `tall-roof`: ticks of 1 ms while holes open and close in a roof 4,000 blocks up.

#include <math.h>

#include "blocks/table.h"
#include "live/fixture.h"
#include "live/places.h"
#include "support/clock.h"

enum { SIDE = 7, MIN_Y = -2032, HEIGHT = 4064, CHECK_HEIGHT = 512, ROUNDS = 5, HOLES = 16 };
#define BUDGET_SECONDS 0.001

static bool in_the_roof(const terrain *land, wick_block_pos *at) {
    at->y = land->area.min_y + (int32_t)land->area.height - 60;
    return true;
}

static bool set_holes(fixture *f, int32_t side, uint32_t state, mc_error *why) {
    const places holes = find_places(f->land, in_the_roof, HOLES);
    for (const wick_block_pos *at = holes.at; at < holes.at + holes.count; at++)
        for (int32_t i = 0; i < side * side; i++)
            if (!live_set(&f->live, at->x + i % side, at->y, at->z + i / side, state, why))
                return false;
    return true;
}

static bool tick_until_settled(fixture *f, double *longest, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits,
                              .nanoseconds = (uint64_t)(BUDGET_SECONDS * 1e9)};
    live_world *live = &f->live;
    for (wick_tick_report report = {.size = sizeof report, .pending = 1}; report.pending > 0;) {
        const double start = clock_seconds();
        if (!LIVE_CALL(live, why, live->api.tick, live->handle, &limits, &report))
            return false;
        *longest = fmax(*longest, clock_seconds() - start);
        if (!live_poll(live, why))
            return false;
    }
    return true;
}

// Sets `*best` to the longest tick of the round in which that is shortest.
static bool play_rounds(bench *run, fixture *f, int32_t side, uint32_t stone, double *best,
                        mc_error *why) {
    *best = INFINITY;
    for (int round = 0; round < (run->check_only ? 1 : ROUNDS); round++) {
        double longest = 0;
        for (int closes = 0; closes < 2; closes++) {
            if (!set_holes(f, side, closes ? stone : MC_AIR, why) ||
                !tick_until_settled(f, &longest, why))
                return false;
            if ((run->outputs_differed = round == 0 && !fixture_verify(f, why)))
                return false;
        }
        *best = fmin(*best, longest);
    }
    return true;
}

static bool time_holes(bench *run, const terrain *land, const char *label, int32_t side,
                       uint32_t stone, mc_error *why) {
    if (!row_is_wanted(run, label))
        return true;
    fixture f;
    double longest;
    const bool played = fixture_open(&f, run, land, FIXTURE_TERRAIN, 0, why) &&
                        fixture_light_all(&f, why) &&
                        play_rounds(run, &f, side, stone, &longest, why);
    fixture_close(&f);
    if (played && run->check_only)
        bench_note(run, label, "ran");
    else if (played)
        bench_report(run, label, "% of budget",
                     (bench_result){.wick = 100 * longest / BUDGET_SECONDS});
    return played;
}

static bool run_case(bench *run, mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    if (!blocks)
        return false;
    const queue_area area = {.width = SIDE,
                             .depth = SIDE,
                             .min_y = MIN_Y,
                             .height = run->check_only ? CHECK_HEIGHT : HEIGHT};
    terrain *land = terrain_create(blocks, &area);
    uint32_t stone;
    wick_block_pos roof;
    bool timed = mc_blocks_parse(blocks, "stone", &stone, why) && in_the_roof(land, &roof);
    if (timed) {
        terrain_fill_layers(land, MIN_Y, MIN_Y + 3, stone);
        terrain_fill_layers(land, roof.y, roof.y, stone);
        timed = time_holes(run, land, "1x1", 1, stone, why) &&
                time_holes(run, land, "4x4", 4, stone, why) &&
                time_holes(run, land, "12x12", 12, stone, why);
    }
    terrain_destroy(land);
    return timed;
}

const bench_case tall_roof_case = {"tall-roof", "ticks of 1 ms under a roof 4,000 blocks up",
                                   run_case};
