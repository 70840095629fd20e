// Cases `crater`, `live-torch` and `get-level`: changes and queries in a lit world.

#include <stdlib.h>

#include "live/places.h"
#include "race/changes.h"

#define NO_PLACE "this world has no place for it"
#define QUERIES 4096U

// With --check, a few places will do.
static size_t places_for(const bench *run) {
    return run->check_only ? 2 : MAX_PLACES;
}

static bool time_plan(bench *run, race_land land, void *plan, const race_row *row, mc_error *why) {
    if (row->items == 0) {
        bench_note(run, row->label, NO_PLACE);
        return true;
    }
    race both;
    bool timed = race_open(&both, run, land.blocks, FIXTURE_TERRAIN, 0, why);
    both.plan = plan;
    timed = timed && race_each(&both, racer_light_all, why) && race_time(&both, row, why);
    race_close(&both);
    return timed;
}

static bool time_change(bench *run, race_land land, row_label label, change_kind kind,
                        uint32_t cells, mc_error *why) {
    if (!row_is_wanted(run, label.text))
        return true;
    change_plan plan;
    bool timed = change_plan_make(&plan, land.blocks, kind, cells, places_for(run), why);
    const race_row row = change_row_for(&plan, label.text);
    timed = timed && time_plan(run, land, &plan, &row, why);
    change_plan_free(&plan);
    return timed;
}

static bool time_craters(bench *run, race_land land, mc_error *why) {
    static const uint32_t sizes[] = {48, 49, 100, 500};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (!time_change(run, land, label_on(land, "%u-cells", sizes[i]), DIG_CRATER, sizes[i],
                         why))
            return false;
    return time_change(run, land, label_on(land, "49-stones"), PLACE_STONES, 49, why);
}

// Leaves the places whose light shares no chunk with that of an earlier one.
static void keep_distant_places(change_plan *plan) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->place_count; i++) {
        const wick_block_change *at = &plan->changes[i];
        bool distant = true;
        for (const wick_block_change *other = plan->changes; other < plan->changes + kept; other++)
            distant &=
                abs((at->x >> 4) - (other->x >> 4)) > 2 || abs((at->z >> 4) - (other->z >> 4)) > 2;
        plan->changes[kept] = *at;
        plan->reversals[kept] = plan->reversals[i];
        kept += distant;
    }
    plan->place_count = kept;
}

static bool load_as_trusted(racer *side, mc_error *why) {
    const change_plan *plan = side->race->plan;
    fixture *world = &side->world;
    const wick_block_change *first = plan->changes;
    if (host_world_get(&world->world, first->x, first->y, first->z) == first->new_state &&
        !racer_change(side, plan->reversals, (uint32_t)plan->place_count, why))
        return false;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&world->world.chunks, &cursor));) {
        if (!live_unload(&world->live, chunk->x, chunk->z, why))
            return false;
        if (!chunk->trusted)
            return mc_fail(why, "the settled chunk %d, %d is not trusted", chunk->x, chunk->z);
    }
    return racer_forget_blocks(side, why) && racer_light_all(side, why);
}

static bool place_torches(racer *side, mc_error *why) {
    const change_plan *plan = side->race->plan;
    for (size_t i = 0; i < plan->place_count; i++)
        if (!racer_change(side, &plan->changes[i], 1, why))
            return false;
    return true;
}

static bool time_first_torch(bench *run, race_land land, mc_error *why) {
    const row_label label = label_on(land, "first-trusted");
    if (!row_is_wanted(run, label.text))
        return true;
    change_plan plan;
    bool timed = change_plan_make(&plan, land.blocks, PLACE_TORCHES, 1, places_for(run), why);
    keep_distant_places(&plan);
    const race_row row = {label.text, "us/torch", (double)plan.place_count,
                          .prepare = load_as_trusted, .run = place_torches};
    timed = timed && time_plan(run, land, &plan, &row, why);
    change_plan_free(&plan);
    return timed;
}

static bool time_torches(bench *run, race_land land, mc_error *why) {
    return time_change(run, land, label_on(land, "ground"), PLACE_TORCHES, 1, why) &&
           time_first_torch(run, land, why);
}

typedef struct query_plan {
    wick_block_pos at[QUERIES];
    uint32_t kinds;
} query_plan;

static bool query_levels(racer *side, mc_error *why) {
    const query_plan *plan = side->race->plan;
    live_world *live = &side->world.live;
    for (uint32_t i = 0; i < QUERIES; i++) {
        const wick_block_pos at = plan->at[i];
        const uint32_t kind = i & (plan->kinds - 1);
        uint32_t level;
        if (!LIVE_CALL(live, why, live->wick.light.get_level, live->handle, kind, at.x, at.y, at.z,
                       &level))
            return false;
        if (side->race->checking && level != host_world_light(live->world, kind, at.x, at.y, at.z))
            return mc_fail(why, "the level at %d, %d, %d differs from the events", at.x, at.y,
                           at.z);
    }
    return true;
}

static bool check_levels(race *both, mc_error *why) {
    return race_each(both, query_levels, why) && race_compare_sides(both, why) &&
           fixture_verify(&both->sides[0].world, why);
}

// From -4 to 3.
static int32_t next_offset(uint32_t *random) {
    *random = *random * 1664525U + 1013904223U;
    return (int32_t)(*random >> 29) - 4;
}

// As mobs ask: a run of cells around one place, and then around the next.
static bool time_levels(bench *run, race_land land, mc_error *why) {
    const row_label label = label_on(land, "nearby");
    if (!row_is_wanted(run, label.text))
        return true;
    const queue_area *area = &land.blocks->area;
    const places chosen = find_places(land.blocks, on_the_ground, MAX_PLACES);
    const bool fits = chosen.count > 0 && area->width > 2;
    query_plan plan = {.kinds = area->flags & WICK_WORLD_NO_SKY ? 1 : 2};
    uint32_t random = 1;
    for (size_t i = 0; fits && i < QUERIES; i++) {
        plan.at[i] = chosen.at[i * chosen.count / QUERIES];
        plan.at[i].x += next_offset(&random);
        plan.at[i].y += next_offset(&random);
        plan.at[i].z += next_offset(&random);
    }
    const race_row row = {label.text, "ns/query", fits ? QUERIES : 0, .run = query_levels,
                          .check = check_levels};
    return time_plan(run, land, &plan, &row, why);
}

static bool run_crater(bench *run, mc_error *why) {
    return on_each_land(run, time_craters, why);
}

static bool run_live_torch(bench *run, mc_error *why) {
    return on_each_land(run, time_torches, why);
}

static bool run_get_level(bench *run, mc_error *why) {
    return on_each_land(run, time_levels, why);
}

const bench_case crater_case = {"crater", "dig and fill craters, and pile stones", run_crater};
const bench_case live_torch_case = {"live-torch", "a torch, and the first among trusted chunks",
                                    run_live_torch};
const bench_case get_level_case = {"get-level", "ask for the light of nearby cells", run_get_level};
