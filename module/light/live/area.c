// Chooses an area's members, and the role of each chunk around them. A neighbour's kept light
// serves as the area's border wherever it can, so that every chunk's light is spread once. A
// neighbour that has only arrived is left out: its own area will add its light later.

#include "light/live/area.h"

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/dynamic_lights.h"
#include "light/live/fetch.h"
#include "light/live/queue.h"
#include "light/live/update.h"

// Whether light from an earlier reading of the chunk's blocks may lie in or around it.
static bool has_older_light(const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (at->neighbours[i] && live_of(at->neighbours[i])->departed)
            return true;
    return live_of(at)->reading != READ_NEVER;
}

static void note_reading(chunk *at) {
    live_of(at)->reading = has_older_light(at) ? READ_AHEAD : READ_ONCE;
}

static wick_status fetch_for_area(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    bool read;
    const wick_status status = fetch_all_masks(w, at, builder, &read, error);
    if (read)
        note_reading(at);
    return status;
}

// It will be read as it is now, whatever has been reported.
static wick_status prepare_arrival(world *w, chunk *at, arena *scratch, wick_error *error) {
    dynamic_source *sources;
    uint32_t count;
    cache_drop_masks(w, at);
    if (!cache_get(w, at) || !dynamic_sources_list(at, scratch, &sources, &count) ||
        !dynamic_sources_replace(w, at, sources, count))
        return fail_memory(error);
    work_remove(w, at, WORK_CHANGES | WORK_CHECKS);
    live_of(at)->reading = READ_NEVER;
    note_reading(at);
    return WICK_OK;
}

// Trusted light gets its digests now, so that only what really changes is sent.
static wick_status prepare_relight(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    TRY(fetch_for_area(w, at, builder, error));
    for (int slot = 0; slot < slot_count(w); slot++) {
        const light_planes *unused;
        const wick_status status = live_of(at)->digests[slot] == DIGEST_TRUSTED
                                       ? fetch_light(w, at, slot, &unused, error)
                                       : WICK_OK;
        if (status != WICK_OK)
            return status == WICK_NOT_READY ? WICK_OK : status;
    }
    return WICK_OK;
}

static void add_chunk(area_plan *plan, chunk *at, job_role role) {
    plan->chunks[plan->count++] = at;
    live_of(at)->role = (uint8_t)role;
}

static bool can_join(const chunk *at) {
    return at && live_of(at)->work & WORK_RELIGHT && live_of(at)->role == ROLE_NONE &&
           !live_of(at)->isolated && !job_around(at);
}

typedef struct rectangle {
    wick_chunk_pos low, high;
} rectangle;

// Widens the rectangle for a chunk, unless a side would then be longer than `side`.
static bool widen(rectangle *r, const chunk *at, int32_t side) {
    const rectangle wider = {
        {at->x < r->low.x ? at->x : r->low.x, at->z < r->low.z ? at->z : r->low.z},
        {at->x > r->high.x ? at->x : r->high.x, at->z > r->high.z ? at->z : r->high.z}};
    if (wider.high.x - wider.low.x >= side || wider.high.z - wider.low.z >= side)
        return false;
    *r = wider;
    return true;
}

// Large changes next to a member are taken as it joins, so that they do not undo its light at once.
static wick_status prepare_member(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    for (int i = 0; i < NEIGHBOURHOOD && !live_world_of(w)->starved; i++)
        if (has_light(at->neighbours[i]) && live_of(at->neighbours[i])->work & WORK_BLOCKS)
            TRY(take_large_change(w, at->neighbours[i], builder, error));
    return has_light(at) ? prepare_relight(w, at, builder, error)
                         : prepare_arrival(w, at, builder->scratch, error);
}

// Breadth first, which makes squares out of a dense field. A supplier may be slow, so the area
// stops growing when the time is up.
static wick_status add_members(world *w, area_plan *plan, uint32_t max_members,
                               const budget *allowed, mask_builder *builder, wick_error *error) {
    const chunk *first = plan->chunks[0];
    rectangle bounds = {{first->x, first->z}, {first->x, first->z}};
    int32_t side = 1;
    while ((uint32_t)(side * side) < 8 * max_members)
        side++;
    for (uint32_t next = 0; next < plan->count; next++) {
        chunk *at = plan->chunks[next];
        if (next > 0 && has_light(at) && allowed && budget_time_left(allowed) == 0) {
            while (plan->count > next)
                live_of(plan->chunks[--plan->count])->role = ROLE_NONE;
            break;
        }
        TRY(prepare_member(w, at, builder, error));
        for (int i = 0; i < NEIGHBOURHOOD && plan->count < max_members; i++)
            if (can_join(at->neighbours[i]) && widen(&bounds, at->neighbours[i], side))
                add_chunk(plan, at->neighbours[i], ROLE_MEMBER);
    }
    return WICK_OK;
}

// A complete chunk that touches the members only at a corner gives them nothing that its own
// neighbours do not have, unless those start dark.
static void add_neighbours(area_plan *plan, bool with_corners) {
    for (uint32_t m = 0; m < plan->member_count; m++) {
        for (int i = 0; i < NEIGHBOURHOOD; i++) {
            chunk *at = plan->chunks[m]->neighbours[i];
            if (!has_light(at))
                continue;
            live_chunk *live = live_of(at);
            if (live->reading == READ_IN_PARTS)
                live->reading = READ_AHEAD;
            if (live->role == ROLE_NONE && live->state != STATE_COMPLETE)
                add_chunk(plan, at, ROLE_RISING);
            else if (live->role == ROLE_NONE &&
                     (with_corners || i % 2 == 1 || live->work & WORK_RELIGHT))
                add_chunk(plan, at, ROLE_BORDER);
        }
    }
}

// Moves a chunk to the ring if its light is outdated or not to be had, and says in `*changed`
// whether that, or anything else, may alter the roles of others.
static wick_status settle_role(world *w, chunk *at, bool *changed, wick_error *error) {
    live_chunk *live = live_of(at);
    if (live->role == ROLE_RISING || live->role == ROLE_BORDER) {
        const wick_status status =
            live->work & WORK_RELIGHT ? WICK_NOT_READY : fetch_all_light(w, at, false, error);
        if (status != WICK_NOT_READY)
            return status;
        if (live->role == ROLE_RISING)
            work_add(w, at, WORK_RELIGHT, w->change_number);
        live->role = ROLE_RING;
        *changed = true;
    }
    // Starting from darkness would move what the checks were to find to its borders.
    if (live->work & WORK_CHECKS) {
        work_relight_in_place_of_checks(w, at);
        *changed = true;
    }
    return WICK_OK;
}

static wick_status add_surroundings(world *w, area_plan *plan, mask_builder *builder,
                                    wick_error *error) {
    for (bool changed = true, again = false; changed; again = true) {
        changed = false;
        add_neighbours(plan, again);
        for (uint32_t i = 0; i < plan->count; i++)
            TRY(settle_role(w, plan->chunks[i], &changed, error));
    }
    for (uint32_t i = plan->member_count; i < plan->count; i++) {
        TRY(fetch_for_area(w, plan->chunks[i], builder, error));
        cache_prefetch_tables(w, plan->chunks[i]);
    }
    plan->sky_only = true;
    for (uint32_t i = 0; i < plan->member_count; i++)
        plan->sky_only &= live_of(plan->chunks[i])->sky_only;
    // A ring chunk takes none of the members' block light now, so it must later.
    for (uint32_t i = plan->member_count; i < plan->count; i++)
        live_of(plan->chunks[i])->sky_only &= plan->sky_only;
    return WICK_OK;
}

void area_abandon(const area_plan *plan) {
    for (uint32_t i = 0; i < plan->count; i++) {
        live_of(plan->chunks[i])->isolated |= i < plan->member_count;
        live_of(plan->chunks[i])->role = ROLE_NONE;
    }
}

wick_status area_plan_around(world *w, chunk *first, uint32_t max_members, const budget *allowed,
                             mask_builder *builder, area_plan *out, wick_error *error) {
    *out = (area_plan){
        .chunks = arena_alloc(builder->scratch, NEIGHBOURHOOD * max_members * sizeof(chunk *))};
    if (!out->chunks)
        return fail_memory(error);
    add_chunk(out, first, ROLE_MEMBER);
    wick_status status =
        add_members(w, out, live_of(first)->isolated ? 1 : max_members, allowed, builder, error);
    out->member_count = out->count;
    if (status == WICK_OK)
        status = add_surroundings(w, out, builder, error);
    if (status != WICK_OK)
        area_abandon(out);
    return status;
}
