// The transitions of a chunk's light_state.

#include "light/live/chunk_state.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"
#include "light/live/events.h"
#include "light/live/job.h"
#include "light/live/publication.h"
#include "light/live/queue.h"

// Whether it has light, or a job is giving it some.
static bool has_or_gets_light(const chunk *at) {
    return has_light(at) || (at && live_of(at)->job);
}

unsigned missing_neighbours(const world *w, const chunk *at) {
    unsigned missing = 0;
    for (unsigned left = neighbours_without_light(at); left; left &= left - 1)
        missing |= chunk_side_excluded(w, at, __builtin_ctz(left)) ? 0 : left & -left;
    return missing;
}

static void set_state(world *w, chunk *at, light_state now) {
    live_chunk *live = live_of(at);
    if (now == STATE_PARTIAL && live->state < STATE_PARTIAL && w->flags & WICK_WORLD_COMPLETE_ONLY)
        now = STATE_WITHHELD;
    if (now == live->state)
        return;
    if (now >= STATE_PARTIAL && live->state < STATE_PARTIAL) {
        mark_all_light(w, at);
        publication_show(w, live->cache);
    }
    live->state = (uint8_t)now;
    if (now >= STATE_PARTIAL)
        mark_chunk_lit(w, at);
}

static void make_partial(world *w, chunk *at) {
    if (at && live_of(at)->state == STATE_COMPLETE)
        set_state(w, at, STATE_PARTIAL);
}

static bool any_work_around(const chunk *at, unsigned work) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (at->neighbours[i] && live_of(at->neighbours[i])->work & work)
            return true;
    return false;
}

static bool can_be_complete(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const chunk *next = at->neighbours[i];
        if (has_light(next) ? live_of(next)->work & WORK_CHECKS : !chunk_side_excluded(w, at, i))
            return false;
    }
    return true;
}

// One that a job is changing, or that waits to be relit, is reviewed when that job ends.
void state_review(world *w, chunk *at) {
    if (has_light(at) && live_of(at)->state != STATE_COMPLETE && !live_of(at)->job &&
        !(live_of(at)->work & WORK_RELIGHT) && can_be_complete(w, at))
        set_state(w, at, STATE_COMPLETE);
}

void state_review_around(world *w, chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        state_review(w, at->neighbours[i]);
}

chunk *unsettled_by(const world *w, const chunk *at) {
    if (live_world_of(w)->queued == 0 && list_empty(&live_world_of(w)->jobs))
        return NULL;
    const live_chunk *own = live_of(at);
    if (own->work || (own->job && own->role != ROLE_BORDER && own->role != ROLE_RING))
        return (chunk *)at;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const live_chunk *next = at->neighbours[i] ? live_of(at->neighbours[i]) : NULL;
        if (next && (next->work & (WORK_CHANGES | WORK_CHECKS) ||
                     (next->state == STATE_ARRIVED && own->state != STATE_COMPLETE)))
            return at->neighbours[i];
    }
    return NULL;
}

uint32_t chunk_flags(const world *w, const chunk *at) {
    if (!chunk_loaded(at))
        return 0;
    const live_chunk *live = live_of(at);
    const bool complete = live->state == STATE_COMPLETE, settled = !unsettled_by(w, at);
    const bool lit =
        chunk_shown(at) && (!live_world_of(w)->published || (live->cache && live->cache->version));
    const bool storable = complete && settled && !list_linked(&at->pending_events.link) &&
                          !dynamic_lights_reach(w, at);
    return WICK_CHUNK_LOADED | (lit ? WICK_CHUNK_LIT : 0) | (complete ? WICK_CHUNK_COMPLETE : 0) |
           (settled ? WICK_CHUNK_SETTLED : 0) | (storable ? WICK_CHUNK_STORABLE : 0);
}

void state_missing_chunk_changed(world *w, chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        make_partial(w, at->neighbours[i]);
}

void state_change_reaches(world *w, chunk *at, unsigned reach) {
    if (!(missing_neighbours(w, at) & reach))
        return;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (reach >> i & 1 && has_light(at->neighbours[i]) &&
            missing_neighbours(w, at->neighbours[i]))
            make_partial(w, at->neighbours[i]);
}

// Light that its neighbours may have had from an excluded chunk must go: from all of them if its
// blocks have changed, and otherwise from those that have seen it loaded or are partial.
static void on_exclusion(world *w, chunk *at, bool changed) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *next = at->neighbours[i];
        if (!has_or_gets_light(next) || !live_of(next)->departed)
            continue;
        if (changed || live_of(next)->departed & bit_seen_from(i))
            make_partial(w, next);
        if (live_of(next)->state != STATE_COMPLETE)
            work_check_borders(w, next, w->change_number);
    }
    state_review_around(w, at);
}

wick_status state_changed(world *w, chunk *at, const change *what, wick_error *error) {
    TRY(mark_stale_around(w, at, error));
    if (at->presence == EXCLUDED)
        on_exclusion(w, at, true);
    else if (!has_light(at))
        state_missing_chunk_changed(w, at);
    // A chunk that has only arrived will be read as it is then.
    if (has_or_gets_light(at)) {
        change_merge(&live_of(at)->changed, what);
        work_add(w, at, WORK_BLOCKS, w->change_number);
    }
    return WICK_OK;
}

// The host may not have polled the event that its light is stale, and stored light never includes
// dynamic lights. A host that can lend no light has none to publish.
static bool may_trust(const world *w, const chunk *at) {
    return !any_work_around(at, WORK_CHANGES | WORK_REPAIR) && !live_of(at)->stale &&
           !dynamic_lights_reach(w, at) && (!live_world_of(w)->published || w->supplier.view_light);
}

// Its light must still flow into partial neighbours, and may predate the module's reading of any.
static void on_trusted_load(world *w, chunk *at) {
    live_of(at)->state = STATE_COMPLETE;
    live_of(at)->departed = LIT_ELSEWHERE;
    live_of(at)->may_have_viewers = true;
    if (live_world_of(w)->published)
        work_add(w, at, WORK_PUBLISH, w->change_number);
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *next = at->neighbours[i];
        if (i == CENTRE || !has_or_gets_light(next))
            continue;
        live_chunk *live = live_of(next);
        if (live->reading != READ_NEVER)
            live->reading = READ_AHEAD;
        live->sky_only = false;
        if (live->role == ROLE_MEMBER ||
            (live->state != STATE_COMPLETE && !(live->work & WORK_RELIGHT)))
            work_check_borders(w, next, w->change_number);
    }
}

static void on_load(world *w, chunk *at, bool trusted) {
    live_chunk *live = live_of(at);
    trusted = trusted && may_trust(w, at);
    const uint64_t digest = trusted ? DIGEST_TRUSTED : DIGEST_UNKNOWN;
    for (int i = 0, count = live_world_of(w)->section_count; i < count; i++) {
        live->digests[slot_of(i, WICK_BLOCK_LIGHT)] = digest;
        live->digests[slot_of(i, WICK_SKY_LIGHT)] = w->extent.sky ? digest : 0;
    }
    if (trusted) {
        on_trusted_load(w, at);
    } else {
        live->state = STATE_ARRIVED;
        work_add(w, at, WORK_RELIGHT, w->change_number);
    }
}

// An unload alters no light. But work that is not done can no longer be exact beside the chunk, and
// what the host has stored for it is stale unless it has polled every change.
static void on_unload(world *w, chunk *at) {
    live_chunk *live = live_of(at);
    if (chunk_shown(at) && (live->lit_event || unsettled_by(w, at)))
        mark_stale(w, at);
    for (int i = 0; i < NEIGHBOURHOOD && has_or_gets_light(at); i++) {
        chunk *next = at->neighbours[i];
        if (i == CENTRE || !has_or_gets_light(next))
            continue;
        live_of(next)->departed |= bit_seen_from(i);
        if (live->work & WORK_CHANGES ||
            (live_world_of(w)->queued > 0 && any_work_around(next, WORK_CHECKS)))
            make_partial(w, next);
    }
    work_remove(w, at, ~0U);
    live->state = STATE_UNLOADED;
    job_forget(w, at);
    cache_entry_free(w, cache_detach(w, at));
    dynamic_sources_replace(w, at, NULL, 0);
    if (!live->stale)
        list_remove(&at->pending_events.link);
    *live = (live_chunk){.dynamic_lights = live->dynamic_lights, .stale = live->stale};
    if (live_world_of(w)->recent == at)
        live_world_of(w)->recent = NULL;
}

void state_presence_changed(world *w, chunk *at, presence before, uint32_t flags) {
    if (before == LOADED)
        on_unload(w, at);
    if (before == EXCLUDED)
        state_missing_chunk_changed(w, at);
    if (at->presence == LOADED)
        on_load(w, at, flags & WICK_LOAD_TRUSTED && before != EXCLUDED);
    if (at->presence == EXCLUDED)
        on_exclusion(w, at, false);
}

// A partial neighbour may hold stand-ins for a chunk that has now arrived, which may be outdated.
static void on_first_light(world *w, chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *next = at->neighbours[i];
        if (has_light(next) && live_of(next)->departed && live_of(next)->state != STATE_COMPLETE &&
            !(live_of(next)->work & WORK_RELIGHT))
            work_check_borders(w, next, live_of(at)->job_since);
    }
}

// A chunk that is lit from darkness loses its stand-ins, and its neighbours keep what those gave.
static void on_relight(world *w, chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD && stand_in_sides(w, at); i++)
        if (has_light(at->neighbours[i]))
            live_of(at->neighbours[i])->departed |= LIT_ELSEWHERE;
}

void state_relit(world *w, chunk *const *members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        (has_light(members[i]) ? on_relight : on_first_light)(w, members[i]);
    // All have light before any is judged.
    for (uint32_t i = 0; i < count; i++)
        if (!has_light(members[i]))
            live_of(members[i])->state = STATE_WITHHELD;
    for (uint32_t i = 0; i < count; i++) {
        set_state(w, members[i], can_be_complete(w, members[i]) ? STATE_COMPLETE : STATE_PARTIAL);
        if (chunk_shown(members[i]))
            publication_show(w, live_of(members[i])->cache);
    }
}
