#include "race/changes.h"

#include <stdlib.h>

#include "harness/memory.h"
#include "live/places.h"

#define SEARCH_HEIGHT 40 // above and below a place

typedef struct candidate {
    uint32_t rank; // the square of its distance, and then its order
    wick_block_change change;
} candidate;

static int by_rank(const void *left, const void *right) {
    const uint32_t a = ((const candidate *)left)->rank, b = ((const candidate *)right)->rank;
    return (a > b) - (a < b);
}

static bool can_take(const terrain *land, change_kind kind, uint32_t state) {
    return kind == DIG_CRATER ? is_opaque_state(land, state)
                              : mc_blocks_is_air(land->blocks, state);
}

static bool plan_place(change_plan *plan, const terrain *land, change_kind kind, uint32_t state,
                       wick_block_pos at) {
    const int32_t reach = plan->capacity > 1 ? SEARCH_HEIGHT : 0;
    candidate *found = bench_allocate(256 * (2 * (size_t)reach + 1), sizeof *found);
    uint32_t count = 0;
    for (int32_t y = at.y - reach; y <= at.y + reach; y++)
        for (int32_t i = 0; i < 256 && (uint32_t)(y - land->area.min_y) < land->area.height; i++) {
            const int32_t x = (at.x & ~15) + i % 16, z = (at.z & ~15) + i / 16;
            const int32_t dx = x - at.x, dy = y - at.y, dz = z - at.z;
            const uint32_t before = terrain_state_at(land, x, y, z);
            if (!can_take(land, kind, before))
                continue;
            found[count] = (candidate){(uint32_t)(dx * dx + dy * dy + dz * dz) << 16 | count,
                                       {x, y, z, WICK_CHANGE_STATES, before, state}};
            count++;
        }
    qsort(found, count, sizeof *found, by_rank);
    const bool enough = count >= plan->capacity;
    for (uint32_t i = 0; enough && i < plan->capacity; i++) {
        const size_t slot = plan->place_count * plan->capacity + i;
        plan->changes[slot] = plan->reversals[slot] = found[i].change;
        plan->reversals[slot].old_state = state;
        plan->reversals[slot].new_state = found[i].change.old_state;
    }
    free(found);
    return enough;
}

bool change_plan_make(change_plan *plan, const terrain *land, change_kind kind, uint32_t capacity,
                      size_t wanted_places, mc_error *why) {
    static const char *const names[] = {
        [DIG_CRATER] = "air", [PLACE_STONES] = "stone", [PLACE_TORCHES] = "torch"};
    *plan = (change_plan){
        .changes = bench_allocate(wanted_places * capacity, sizeof *plan->changes),
        .reversals = bench_allocate(wanted_places * capacity, sizeof *plan->reversals),
        .capacity = capacity,
        .count = capacity};
    uint32_t state;
    if (!mc_blocks_parse(land->blocks, names[kind], &state, why))
        return false;
    const places chosen = find_places(land, on_the_ground, MAX_PLACES);
    for (size_t i = 0; i < chosen.count && plan->place_count < wanted_places; i++)
        plan->place_count += plan_place(plan, land, kind, state, chosen.at[i]);
    return true;
}

void change_plan_free(change_plan *plan) {
    free(plan->changes);
    free(plan->reversals);
}

bool racer_change(racer *side, const wick_block_change *changes, uint32_t count, mc_error *why) {
    live_world *live = &side->world.live;
    uint32_t old_state;
    for (const wick_block_change *each = changes; each < changes + count; each++)
        if (!host_world_set(live->world, each->x, each->y, each->z, each->new_state, &old_state,
                            why))
            return false;
    return LIVE_CALL(live, why, live->api.blocks_changed, live->handle, changes, count,
                     sizeof *changes) &&
           racer_tick(side, why);
}

// Even steps are changes, and odd ones their reversals.
static bool take_step(racer *side, size_t step, mc_error *why) {
    const change_plan *plan = side->race->plan;
    const wick_block_change *all = step % 2 ? plan->reversals : plan->changes;
    return racer_change(side, all + step / 2 * plan->capacity, plan->count, why);
}

static bool change_and_reverse(racer *side, mc_error *why) {
    const change_plan *plan = side->race->plan;
    for (size_t step = 0; step < 2 * plan->place_count; step++)
        if (!take_step(side, step, why))
            return false;
    return true;
}

static bool check_every_step(race *both, mc_error *why) {
    const change_plan *plan = both->plan;
    for (size_t step = 0; step < 2 * plan->place_count; step++) {
        for (size_t i = 0; i < both->side_count; i++)
            if (!take_step(&both->sides[i], step, why))
                return false;
        // Light from the blocks alone takes long to compute, so it vouches for the first change.
        if (!race_compare_sides(both, why) ||
            (step == 0 && !fixture_verify(&both->sides[0].world, why)))
            return false;
    }
    return true;
}

race_row change_row_for(const change_plan *plan, const char *label) {
    return (race_row){label, "us/pair", (double)plan->place_count, .run = change_and_reverse,
                      .check = check_every_step};
}
