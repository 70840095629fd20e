// Chooses how a chunk's changes reach the light, and cuts long updates into pieces.

#include "light/live/update.h"

#include <limits.h>

#include "light/live/cache.h"
#include "light/live/changes.h"
#include "light/live/chunk_state.h"
#include "light/live/fetch.h"
#include "light/live/queue.h"
#include "light/live/window.h"

enum {
    SECTIONS_PER_PIECE = 12,
    // Rough costs, in microseconds: a section with a large change, with a small one, and under a
    // new or removed roof; and a chunk that is lit from darkness.
    LARGE_SECTION_COST = 12,
    SMALL_SECTION_COST = 3,
    SHADED_SECTION_COST = 4,
    RELIGHT_COST = 12,
};

// The sections of open air right below one.
static int air_below(const live_chunk *live, int section) {
    int below = section - 1;
    while (below >= 0 && (live->cache->masks[below] == &air_masks ||
                          live->digests[slot_of(below, WICK_SKY_LIGHT)] == 15))
        below--;
    return section - 1 - below;
}

// Whether there is no block light in or beside the changed sections, none on its way, and nothing
// to emit any.
static bool stays_dark(const chunk *at, const change_list *found) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const live_chunk *next = has_light(at->neighbours[i]) ? live_of(at->neighbours[i]) : NULL;
        if (next && (next->job || next->work & (WORK_CHECKS | WORK_PUBLISH) ||
                     (next->work & WORK_RELIGHT && !next->sky_only)))
            return false;
    }
    const live_chunk *own = live_of(at);
    for (const changed_section *in = found->sections; in; in = in->next) {
        const int slot = slot_of(in->section, WICK_BLOCK_LIGHT);
        uint64_t light = own->source_count | own->digests[slot - 2] | own->digests[slot] |
                         own->digests[slot + 2] |
                         (in->masks ? in->masks : own->cache->masks[in->section])->emissions;
        for (int i = 1; i < NEIGHBOURHOOD; i += 2)
            light |= has_light(at->neighbours[i]) ? live_of(at->neighbours[i])->digests[slot] : 0;
        if (light)
            return false;
    }
    return true;
}

static int propagation_cost(const world *w, const chunk *at, const change_list *found) {
    int cost = 0;
    for (const changed_section *in = found->sections; in; in = in->next) {
        cost += in->count >= LARGE_CHANGE ? LARGE_SECTION_COST : SMALL_SECTION_COST;
        if (in->shade_columns >= LARGE_CHANGE && w->extent.sky)
            cost += SHADED_SECTION_COST * air_below(live_of(at), in->section);
    }
    return cost;
}

// Neighbours that have large changes of their own share the cost. It is never less than that of one
// chunk, so no state of the neighbours turns a small change into a relight.
static int relight_cost(const chunk *at) {
    int clean = 0, sharing = 1;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (i == CENTRE || !has_light(at->neighbours[i]))
            continue;
        const live_chunk *next = live_of(at->neighbours[i]);
        clean += !(next->work & WORK_RELIGHT);
        sharing += next->work & WORK_BLOCKS && next->changed.cells >= LARGE_CHANGE;
    }
    return RELIGHT_COST + RELIGHT_COST * clean / sharing;
}

// A relight would lose the light that has come from missing chunks.
static bool may_relight_around(const world *w, const chunk *at) {
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (has_light(at->neighbours[i]) && stand_in_sides(w, at->neighbours[i]))
            return false;
    return true;
}

// Lists the changes only as exactly as their propagation needs: so many large ones end in a
// relight.
static wick_status list_changes(world *w, chunk *at, mask_builder *builder, change_list *found,
                                wick_error *error) {
    const live_chunk *live = live_of(at);
    const bool may_relight = live->changed.cells >= LARGE_CHANGE && live->reading != READ_AHEAD &&
                             w->extent.sky && may_relight_around(w, at);
    return list_block_changes(w, at,
                              may_relight ? relight_cost(at) / LARGE_SECTION_COST + 1 : INT_MAX,
                              builder, found, error);
}

static bool calls_for_relight(const world *w, const chunk *at, const change_list *found) {
    if (found->read_ahead)
        return may_relight_around(w, at);
    const int cost = propagation_cost(w, at, found);
    return cost > RELIGHT_COST && cost > relight_cost(at) && may_relight_around(w, at) &&
           (w->extent.sky || !stays_dark(at, found));
}

// Ends READ_AHEAD. The caller must then make all light nearby agree with this one reading.
static wick_status read_afresh(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    cache_drop_masks(w, at);
    bool read;
    TRY(fetch_all_masks(w, at, builder, &read, error));
    live_of(at)->reading = READ_ONCE;
    return WICK_OK;
}

static wick_status relight_for(world *w, chunk *at, const change_list *found, mask_builder *builder,
                               wick_error *error) {
    const bool sky_only = !found->read_ahead && stays_dark(at, found);
    TRY(found->read_ahead ? read_afresh(w, at, builder, error)
                          : take_block_changes(w, at, found, error));
    (sky_only ? work_relight_sky_around : work_relight_around)(w, at, live_of(at)->changed_since);
    work_remove(w, at, WORK_BLOCKS);
    return WICK_OK;
}

wick_status take_large_change(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    const live_chunk *live = live_of(at);
    if (!(live->work & WORK_BLOCKS) || live->changed.cells < LARGE_CHANGE)
        return WICK_OK;
    const arena_mark start = arena_position(builder->scratch);
    change_list found;
    wick_status status = list_changes(w, at, builder, &found, error);
    if (status == WICK_OK && calls_for_relight(w, at, &found))
        status = relight_for(w, at, &found, builder, error);
    arena_rewind(builder->scratch, start);
    return status;
}

// Ends READ_AHEAD where a relight would lose light that has come from missing chunks.
static wick_status check_everything(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    TRY(read_afresh(w, at, builder, error));
    const uint64_t since = live_of(at)->changed_since;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (has_light(at->neighbours[i]))
            work_check_borders(w, at->neighbours[i], since);
    work_add(w, at, WORK_REPAIR, since);
    work_remove(w, at, WORK_BLOCKS);
    state_change_reaches(w, at, WHOLE_NEIGHBOURHOOD);
    return WICK_OK;
}

static void leave_for_later(world *w, chunk *at, const changed_section *first) {
    for (const changed_section *in = first; in; in = in->next) {
        section_set_add(&live_of(at)->unchecked, in->section);
        work_add(w, at, WORK_REPAIR, live_of(at)->changed_since);
    }
}

// The masks have moved on already, so whatever is not propagated now must be recorded.
static wick_status propagate_changes(world *w, chunk *at, const change_list *found,
                                     mask_builder *builder, wick_error *error) {
    changed_cells changes[SECTIONS_PER_PIECE * FEW_CELLS];
    window_request request = {.changes = changes,
                              .blocking_changed = found->blocking_changed,
                              .since = live_of(at)->changed_since};
    const changed_section *in = found->sections;
    for (int left = SECTIONS_PER_PIECE; in && left > 0; in = in->next, left--) {
        if (in->whole || in->cells)
            changes[request.count++] =
                (changed_cells){(uint16_t)in->section, MANY_CELLS, in->whole || in->shaped,
                                in->whole ? NULL : in->cells};
        for (uint32_t i = 0; !in->whole && !in->cells && i < in->count; i++)
            changes[request.count++] = in->few[i];
    }
    const wick_status status = window_propagate(w, at, &request, builder, error);
    leave_for_later(w, at, status == WICK_OK ? in : found->sections);
    live_world_of(w)->counters.updates += status == WICK_OK;
    return status;
}

static wick_status apply_changes(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    change_list found;
    TRY(list_changes(w, at, builder, &found, error));
    if (calls_for_relight(w, at, &found))
        return relight_for(w, at, &found, builder, error);
    if (found.read_ahead)
        return check_everything(w, at, builder, error);
    TRY(take_block_changes(w, at, &found, error));
    wick_status status = live_of(at)->work & WORK_DYNAMIC
                             ? take_dynamic_changes(w, at, builder->scratch, &found, error)
                             : WICK_OK;
    const unsigned taken = status == WICK_OK ? WORK_CHANGES : WORK_BLOCKS;
    if (found.sections)
        state_change_reaches(w, at, found.reach);
    if (status != WICK_OK)
        leave_for_later(w, at, found.sections);
    else if (found.sections)
        status = propagate_changes(w, at, &found, builder, error);
    work_remove(w, at, taken);
    return status;
}

// From the top down, the way that the sky falls.
static wick_status check_sections(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    live_chunk *live = live_of(at);
    changed_cells changes[SECTIONS_PER_PIECE];
    window_request request = {.changes = changes,
                              .blocking_changed = true,
                              .only_borders = !(live->work & WORK_REPAIR),
                              .since = live->work_since};
    const section_set before = live->unchecked;
    for (int section = live_world_of(w)->section_count - 1;
         section >= 0 && request.count < SECTIONS_PER_PIECE; section--) {
        if (section_set_has(&before, section))
            changes[request.count++] =
                (changed_cells){(uint16_t)section, MANY_CELLS, !request.only_borders, NULL};
        section_set_remove(&live->unchecked, section);
    }
    const wick_status status = window_propagate(w, at, &request, builder, error);
    if (status != WICK_OK) {
        live->unchecked = before;
    } else if (section_set_empty(&live->unchecked)) {
        work_remove(w, at, WORK_CHECKS);
        state_review_around(w, at);
    }
    return status;
}

wick_status update_chunk(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    const wick_status status = live_of(at)->work & WORK_CHECKS
                                   ? check_sections(w, at, builder, error)
                                   : apply_changes(w, at, builder, error);
    // Light that it needs is not to be had, so it must be computed.
    if (status != WICK_NOT_READY)
        return status;
    work_relight_in_place_of_checks(w, at);
    state_review_around(w, at);
    return WICK_OK;
}
