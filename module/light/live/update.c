// Applies a chunk's reported changes. It compares the host's blocks with the cached masks to find
// the cells that really changed. A few, among clean and complete chunks, are propagated
// incrementally at once; otherwise the 3x3 chunks around are marked dirty for a relight job.

#include "light/live/update.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"
#include "light/live/fetch.h"
#include "light/live/pending_events.h"
#include "light/live/queue.h"
#include "light/live/relight.h"

// Past these, full propagation of the nine chunks is as cheap, and can go to a worker.
enum { MAX_CHANGED_CELLS = 48, MAX_WHOLE_SECTIONS = 2 };

typedef struct change_list {
    changed_cell list[MAX_CHANGED_CELLS];
    uint32_t count;        // which may be more than the list holds
    bool blocking_changed; // some opacity or shape has changed, and not only emission
    section_set sections;
} change_list;

// Leaves `list` uninitialised, as it is large and this runs for every block change.
static void begin_changes(change_list *found, bool blocking_changed) {
    found->count = 0;
    found->blocking_changed = blocking_changed;
    found->sections = (section_set){0};
}

static void add_change(change_list *found, changed_cell next) {
    section_set_add(&found->sections, next.section);
    if (found->count < MAX_CHANGED_CELLS)
        found->list[found->count] = next;
    found->count++;
}

ALWAYS_INLINE bool is_clean(const chunk_light *state, bool only_block_light) {
    if (only_block_light)
        return state->complete && !state->block_dirty &&
               !(state->job && job_has_block_light(state->job));
    return state->complete && !state->dirty && !state->job;
}

// Whether the light of the 3x3 chunks is exactly that of their cached masks.
ALWAYS_INLINE bool window_is_clean(const world *w, const chunk *centre, bool only_block_light) {
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const chunk *at = centre->neighbours[i];
        if (chunk_loaded(at) ? !is_clean(light_of(at), only_block_light)
                             : !chunk_side_excluded(w, centre, i))
            return false;
    }
    return true;
}

// Caches all that the window needs. Returns WICK_NOT_READY, with `error` untouched, if incremental
// propagation is not possible there.
static wick_status fetch_window(world *w, chunk *centre, mask_builder *builder,
                                chunk_window *window, wick_error *error) {
    *window = (chunk_window){.section_count = live_of(w)->section_count,
                             .shapes = &w->engine->registry->shapes,
                             .entered_face = w->extent.entered_face,
                             .shared = &live_of_engine(w->engine)->shared,
                             .services = &w->engine->services};
    size_t dynamic_count = 0;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *at = centre->neighbours[i];
        if (!chunk_loaded(at))
            continue;
        cache_entry *cache = light_of(at)->cache;
        if (cache && cache->has_light && cache->has_masks) {
            cache_touch(w, cache);
            live_of(w)->counters.hits++;
        } else {
            TRY(fetch_light(w, at, error));
            cache = light_of(at)->cache;
            if (!cache->has_masks)
                TRY(fetch_masks(w, at, builder, error));
        }
        window->masks[i] = cache->masks;
        dynamic_count += cache->dynamic_count;
    }
    // Building a neighbour's masks may have marked it dirty.
    if (light_of(centre)->dirty)
        return WICK_NOT_READY;
    dynamic_source *dynamic = arena_alloc(builder->scratch, dynamic_count * sizeof *dynamic);
    if (!dynamic)
        return fail_memory(error);
    window->dynamic = dynamic;
    for (int i = 0; i < NEIGHBOURHOOD && dynamic_count > 0; i++)
        if (window->masks[i])
            window->dynamic_count += copy_dynamic_sources(light_of(centre->neighbours[i])->cache, i,
                                                          dynamic + window->dynamic_count);
    return WICK_OK;
}

// Gives the written sections their new digests and events, and frees those that became uniform.
static void commit_written(world *w, chunk *centre, uint32_t kind, const written_section *written) {
    live_engine *common = live_of_engine(w->engine);
    int64_t added = 0;
    for (; written; written = written->next) {
        chunk *at = centre->neighbours[written->column];
        light_planes **light = &light_of(at)->cache->light[kind][written->section];
        const uint64_t digest = common->planes->digest(*light);
        added += written->was_shared - digest_is_level(digest);
        if (digest_is_level(digest)) {
            mem_free(&w->engine->services, *light, sizeof(light_planes));
            *light = &common->shared.of[digest];
        }
        pending_add_section(w, at, kind, written->section, digest);
    }
    cache_account(w, added * (int64_t)sizeof(light_planes));
}

// Whether there is no block light in or beside the changed sections, and nothing to emit any.
static bool stays_dark(const chunk *centre, const change_list *found) {
    const cache_entry *cache = light_of(centre)->cache;
    if (cache->dynamic_count)
        return false;
    SECTIONS_EACH (index, &found->sections) {
        uint64_t light = cache->masks[index]->emissions;
        for (int step = -1; step <= 1; step++)
            light |= *digest_of(centre, index + step, WICK_BLOCK_LIGHT);
        for (int i = 1; i < NEIGHBOURHOOD && !light; i += 2)
            if (chunk_loaded(centre->neighbours[i]))
                light |= *digest_of(centre->neighbours[i], index, WICK_BLOCK_LIGHT);
        if (light)
            return false;
    }
    return true;
}

// Half-updated light is of no use. The chunk counts as partial until it has been relit, so that the
// host gets an event then.
static void forget_light(world *w, chunk *at) {
    pending_drop_light(w, at);
    light_of(at)->complete = false;
}

static wick_status propagate_changes(world *w, chunk *centre, const change_list *found,
                                     mask_builder *builder, wick_error *error) {
    if (found->count > MAX_CHANGED_CELLS || !window_is_clean(w, centre, false))
        return WICK_NOT_READY;
    chunk_window window;
    TRY(fetch_window(w, centre, builder, &window, error));
    window.changes = found->list;
    window.change_count = found->count;
    window.blocking_changed = found->blocking_changed;
    for (uint32_t kind = 0; kind < (found->blocking_changed ? live_of(w)->kinds : 1); kind++) {
        if (kind == WICK_BLOCK_LIGHT && stays_dark(centre, found))
            continue;
        window.kind = kind;
        window.dynamic_count = kind == WICK_BLOCK_LIGHT ? window.dynamic_count : 0;
#pragma GCC unroll 9
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            window.light[i] =
                window.masks[i] ? light_of(centre->neighbours[i])->cache->light[kind] : NULL;
        written_section *written;
        const bool ok =
            w->engine->kernels.light->propagate_incremental(&window, builder->scratch, &written);
        commit_written(w, centre, kind, written);
        if (ok)
            continue;
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            if (window.masks[i])
                forget_light(w, centre->neighbours[i]);
        return fail_memory(error);
    }
    live_of(w)->counters.updates++;
    return WICK_OK;
}

static void add_block_change(change_list *found, int index, uint32_t cell, traits before,
                             traits after) {
    add_change(found, (changed_cell){(uint16_t)index, (uint16_t)cell,
                                     traits_shape(before) != traits_shape(after)});
    found->blocking_changed |= traits_shape(before ^ after) || traits_opacity(before ^ after);
}

static wick_status reread_section(world *w, cache_entry *cache, const chunk_lease *lease, int index,
                                  mask_builder *builder, change_list *found, wick_error *error) {
    const block_masks *before = cache->masks[index], *after;
    TRY(build_section_masks(builder, lease, w->extent.min_section - 1 + index, 1, &after, error));
    bit_plane differing;
    // Unverified masks need the exact count, to compare with the number of changes reported.
    const uint32_t enough = cache->verified ? MAX_CHANGED_CELLS + 1 : SECTION_CELLS;
    uint32_t left = masks_compare(before, after, enough, &differing);
    if (left == 0)
        return WICK_OK;
    if (found->count + left > MAX_CHANGED_CELLS) {
        section_set_add(&found->sections, index);
        found->count += left;
        left = 0;
    }
    for (uint32_t word = 0; left > 0; word++) {
        for (uint64_t bits = bit_plane_word(&differing, word); bits; bits &= bits - 1, left--) {
            const uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            add_block_change(found, index, cell, masks_traits_at(before, cell),
                             masks_traits_at(after, cell));
        }
    }
    return cache_put_masks(w, cache, index, after) ? WICK_OK : fail_memory(error);
}

static wick_status reread_cell(world *w, cache_entry *cache, const chunk_lease *lease,
                               uint32_t listed, mask_builder *builder, change_list *found,
                               wick_error *error) {
    const int index = (int)(listed / SECTION_CELLS);
    const uint32_t cell = listed % SECTION_CELLS;
    const traits before = masks_traits_at(cache->masks[index], cell);
    traits after;
    TRY(read_cell_traits(builder, lease, w->extent.min_section - 1 + index, cell, &after, error));
    if (after == before)
        return WICK_OK;
    add_block_change(found, index, cell, before, after);
    block_masks *buffer = arena_peek(builder->scratch, MASKS_MAX_BYTES);
    const shape_table *shapes = &w->engine->registry->shapes;
    if (!buffer ||
        !cache_put_masks(w, cache, index,
                         masks_with_cell(cache->masks[index], cell, after, shapes, buffer)))
        return fail_memory(error);
    return WICK_OK;
}

// Updates the cached masks from the host's blocks where changes were reported, and lists the cells
// that differ.
static wick_status reread_blocks(world *w, chunk *at, mask_builder *builder, change_list *found,
                                 wick_error *error) {
    cache_entry *cache = light_of(at)->cache;
    const change *what = &light_of(at)->changed;
    if (section_set_empty(&what->sections))
        return WICK_OK;
    chunk_lease lease;
    TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &lease, error));
    wick_status status = WICK_OK;
    if (what->listed_count > 0 && what->listed_count == what->cells) {
        for (uint32_t i = 0; i < what->listed_count && status == WICK_OK; i++)
            status = reread_cell(w, cache, &lease, what->listed[i], builder, found, error);
    } else {
        SECTIONS_EACH (index, &what->sections)
            if (status == WICK_OK)
                status = reread_section(w, cache, &lease, index, builder, found, error);
    }
    lease_end(&lease);
    return status;
}

// Lists as changed the cells of `these` sources that are not among the `others`.
static void add_missing_sources(const dynamic_source *these, uint32_t count,
                                const dynamic_source *others, uint32_t other_count,
                                change_list *found) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t k = 0;
        while (k < other_count && memcmp(&these[i], &others[k], sizeof *these) != 0)
            k++;
        if (k == other_count)
            add_change(found, (changed_cell){these[i].section, these[i].cell, false});
    }
}

// Updates the snapshot of the chunk's dynamic lights, and lists the cells that differ.
static wick_status reread_dynamic_lights(world *w, chunk *at, change_list *found,
                                         wick_error *error) {
    cache_entry *cache = light_of(at)->cache;
    dynamic_source before[MAX_CHANGED_CELLS];
    const uint32_t count = cache->dynamic_count;
    if (count <= MAX_CHANGED_CELLS)
        copy_dynamic_sources(cache, 0, before);
    if (!dynamic_lights_snapshot(w, at, cache))
        return fail_memory(error);
    if (count > MAX_CHANGED_CELLS) {
        found->count += count;
        return WICK_OK;
    }
    add_missing_sources(before, count, cache->dynamic, cache->dynamic_count, found);
    add_missing_sources(cache->dynamic, cache->dynamic_count, before, count, found);
    return WICK_OK;
}

// More changes were reported than cells differ, so the masks may have been built between a change
// and its report, and hide it. Rebuilding them, which marks the 3x3 chunks dirty, ends that doubt.
static wick_status verify_masks(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    cache_drop_masks(w, at);
    TRY(fetch_masks(w, at, builder, error));
    light_of(at)->cache->verified = true;
    return WICK_OK;
}

// These two return WICK_NOT_READY if the 3x3 chunks need full propagation.

static wick_status update_from_masks(world *w, chunk *at, mask_builder *builder,
                                     wick_error *error) {
    const chunk_light *state = light_of(at);
    cache_get(w, at);
    change_list found;
    begin_changes(&found, false);
    TRY(reread_blocks(w, at, builder, &found, error));
    if (found.count < state->changed.cells && !state->cache->verified)
        return verify_masks(w, at, builder, error);
    if (state->dynamic_changed)
        TRY(reread_dynamic_lights(w, at, &found, error));
    const wick_status status =
        found.count ? propagate_changes(w, at, &found, builder, error) : WICK_OK;
    if (status != WICK_NOT_READY || state->dynamic_changed || !window_is_clean(w, at, true) ||
        !stays_dark(at, &found))
        return status;
    for (int i = 0; i < NEIGHBOURHOOD && w->extent.sky; i++)
        mark_sky_dirty(w, at->neighbours[i], state->changed_since);
    return WICK_OK;
}

// For a chunk with no cached masks. If its blocks were never read, its trusted light is all from
// before the change, so it can be updated by treating whole sections as changed.
static wick_status update_without_masks(world *w, chunk *at, mask_builder *builder,
                                        wick_error *error) {
    chunk_light *state = light_of(at);
    change_list found;
    begin_changes(&found, true);
    SECTIONS_EACH (index, &state->changed.sections)
        add_change(&found, (changed_cell){(uint16_t)index, WHOLE_SECTION, true});
    if (state->blocks_read || state->dynamic_changed || found.count > MAX_WHOLE_SECTIONS)
        return WICK_NOT_READY;
    clear_changed(w, at, false);
    return propagate_changes(w, at, &found, builder, error);
}

wick_status update_chunk(world *w, chunk *at, mask_builder *builder, wick_error *error) {
    if (!at || !light_of(at)->has_change)
        return WICK_OK;
    const wick_status status = has_masks(at) ? update_from_masks(w, at, builder, error)
                                             : update_without_masks(w, at, builder, error);
    clear_changed(w, at, status != WICK_OK);
    if (status == WICK_OK || status == WICK_NOT_READY)
        return WICK_OK;
    cache_drop_masks(w, at);
    return status;
}
