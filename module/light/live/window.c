// Joins the kernel of incremental propagation to the cache.

#include "light/live/window.h"

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/dynamic_lights.h"
#include "light/live/events.h"
#include "light/live/fetch.h"
#include "light/live/publication.h"
#include "light/live/queue.h"

typedef struct window_context {
    chunk_window window;
    world *w;
    chunk *centre;
    mask_builder *builder;
    const light_planes *const *uniform;
    unsigned used; // the chunks whose light has been read, a bit for each
    wick_status status;
    wick_error *error;
} window_context;

static const block_masks *const no_masks[MAX_SECTIONS + 2];

static const block_masks *masks_for_window(void *context, int column, int section) {
    window_context *c = context;
    chunk *at = c->centre->neighbours[column];
    const block_masks *masks;
    c->status = fetch_masks(c->w, at, section, c->builder, &masks, c->error);
    if (c->status != WICK_OK)
        return NULL;
    c->window.masks[column] = live_of(at)->cache->masks;
    return masks;
}

__attribute__((noinline)) static const light_planes *fetch_for_window(window_context *c, chunk *at,
                                                                      int slot) {
    const light_planes *light;
    c->status = fetch_light(c->w, at, slot, &light, c->error);
    return c->status == WICK_OK ? light : NULL;
}

static const light_planes *light_for_window(void *context, int column, int section) {
    window_context *c = context;
    chunk *at = c->centre->neighbours[column];
    const live_chunk *live = live_of(at);
    const int slot = slot_of(section, c->window.kind);
    c->used |= 1U << column;
    if (digest_is_level(live->digests[slot]))
        return c->uniform[live->digests[slot]];
    const section_light *cached =
        live->cache && !live->cache->has_compressed ? live->cache->light[slot] : NULL;
    if (!cached)
        return fetch_for_window(c, at, slot);
    __builtin_prefetch(cached); // for is_writable
    return planes_of(cached);
}

static light_planes *planes_for_window(void *context) {
    window_context *c = context;
    section_light *cached = section_light_create(&live_engine_of(c->w->engine)->memory);
    return cached ? planes_of(cached) : NULL;
}

static bool is_writable(void *context, int column, int section) {
    const window_context *c = context;
    const section_light *cached =
        live_of(c->centre->neighbours[column])->cache->light[slot_of(section, c->window.kind)];
    return cached && !ref_is_shared(cached);
}

// Light is changed in place, which saves copying it, where nobody else reads it, nothing else can
// be wrong with it, and only a lack of memory can stop the propagation halfway.
static bool may_change_in_place(const live_chunk *live) {
    return live->cache && live->cache->holds_all && live->cache->has_all_masks &&
           live->reading == READ_ONCE && !(live->work & WORK_CHECKS);
}

// False without memory.
static bool open_window(window_context *c) {
    chunk_window *window = &c->window;
    chunk *const *neighbours = c->centre->neighbours;
    size_t source_count = 0;
    bool in_place = !live_world_of(c->w)->published;
    memset(window->missing, 0, sizeof window->missing);
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (!has_light(neighbours[i])) {
            window->masks[i] = NULL;
            continue;
        }
        const live_chunk *live = live_of(neighbours[i]);
        window->masks[i] = live->cache ? live->cache->masks : no_masks;
        source_count += live->source_count;
        if (!may_change_in_place(live))
            in_place = false;
        if (live->departed &&
            (window->missing[i] = (uint16_t)missing_neighbours(c->w, neighbours[i])))
            in_place = false;
    }
    window->is_writable = in_place ? is_writable : NULL;
    window->dynamic = NULL;
    window->dynamic_count = 0;
    if (source_count == 0)
        return true;
    dynamic_source *sources = arena_alloc(c->builder->scratch, source_count * sizeof *sources);
    window->dynamic = sources;
    for (int i = 0; i < NEIGHBOURHOOD && sources; i++)
        if (window->masks[i])
            window->dynamic_count +=
                dynamic_sources_copy(c->centre->neighbours[i], i, sources + window->dynamic_count);
    return sources != NULL;
}

// Whether light of one kind can be wrong at all where cells have changed. In the dark, only a
// source can make it.
static bool may_be_wrong(const window_context *c, const changed_cells *changed, bool only_borders) {
    static const uint8_t column_beyond[FACES] = {CENTRE, CENTRE, 1, 7, 3, 5};
    const uint32_t kind = c->window.kind;
    const live_chunk *own = live_of(c->centre);
    const int section = changed->section;
    const uint64_t digest = own->digests[slot_of(section, kind)];
    if (digest != 0)
        return !(only_borders && kind == WICK_SKY_LIGHT && digest == 15);
    const bool many = changed->cell == MANY_CELLS;
    unsigned faces = many ? (1U << FACES) - 1 : sides_of_cell(changed->cell);
    faces &= ~((only_borders || section == 0) << WICK_FACE_DOWN |
               (only_borders || section + 1 == c->window.section_count) << WICK_FACE_UP);
    for (; faces; faces &= faces - 1) {
        const unsigned face = (unsigned)__builtin_ctz(faces), column = column_beyond[face];
        const int beyond = section + (face == WICK_FACE_UP) - (face == WICK_FACE_DOWN);
        if (c->window.masks[column] &&
            live_of(c->centre->neighbours[column])->digests[slot_of(beyond, kind)])
            return true;
    }
    const block_masks *masks = c->window.masks[CENTRE][section];
    return !only_borders && kind == WICK_BLOCK_LIGHT &&
           (own->source_count || !masks || masks->emissions);
}

static wick_status propagate_kind(window_context *c, const window_request *request,
                                  incremental_result *result) {
    changed_cells *changes = arena_alloc(c->builder->scratch, request->count * sizeof *changes);
    if (!changes)
        return fail_memory(c->error);
    c->window.changes = changes;
    c->window.change_count = 0;
    for (uint32_t i = 0; i < request->count; i++)
        if (may_be_wrong(c, &request->changes[i], request->only_borders))
            changes[c->window.change_count++] = request->changes[i];
    if (c->window.change_count == 0 ||
        c->w->engine->kernels.light->propagate_incremental(&c->window, c->builder->scratch, result))
        return WICK_OK;
    return c->status != WICK_OK ? c->status : fail_memory(c->error);
}

static void take_section(world *w, chunk *at, int slot, const written_section *written) {
    live_engine *engine_light = live_engine_of(w->engine);
    const uint64_t digest = engine_light->planes->digest(written->light);
    section_light *cached = section_light_of(written->light);
    const bool changed = digest != live_of(at)->digests[slot];
    if (!written->in_place && (!changed || digest_is_level(digest)))
        section_light_release(&engine_light->memory, cached);
    if (changed)
        set_light(w, at, slot, digest, digest_is_level(digest) ? NULL : cached);
}

// Half-updated light cannot be undone where it was changed in place.
static void repair_window(world *w, chunk *centre, uint64_t since) {
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (has_light(centre->neighbours[i])) {
            work_check_borders(w, centre->neighbours[i], since);
            work_add(w, centre->neighbours[i], WORK_REPAIR, since);
        }
    }
}

// Queues what the kernel has left undone.
static void queue_the_rest(world *w, chunk *centre, const incremental_result *result,
                           uint64_t since) {
    if (!section_set_empty(&result->unfinished)) {
        section_set_merge(&live_of(centre)->unchecked, &result->unfinished);
        work_add(w, centre, WORK_REPAIR, since);
    }
    for (unsigned left = result->edges_reached; left; left &= left - 1)
        work_check_borders(w, centre->neighbours[__builtin_ctz(left)], since);
}

static void mark_used(world *w, chunk *centre, unsigned used) {
    for (; used; used &= used - 1) {
        chunk *at = centre->neighbours[__builtin_ctz(used)];
        cache_entry *cache = live_of(at)->cache;
        if (!cache)
            continue;
        cache_touch(w, cache);
        cache->updates += cache->updates < 2;
        live_world_of(w)->counters.hits++;
        if (w->store)
            cache_leave_to_store(w, at);
    }
}

wick_status window_propagate(world *w, chunk *centre, const window_request *request,
                             mask_builder *builder, wick_error *error) {
    // Field by field: zeroing it all first would be a large part of a small change's time.
    window_context c;
    c.window.section_count = live_world_of(w)->section_count;
    c.window.kind = WICK_BLOCK_LIGHT;
    c.window.blocking_changed = request->blocking_changed;
    c.window.shapes = &w->engine->registry->shapes;
    c.window.entered_face = w->extent.entered_face;
    c.window.context = &c;
    c.window.fetch_masks = masks_for_window;
    c.window.fetch_light = light_for_window;
    c.window.new_planes = planes_for_window;
    c.w = w;
    c.centre = centre;
    c.builder = builder;
    c.uniform = live_engine_of(w->engine)->uniform;
    c.used = 0;
    c.status = WICK_OK;
    c.error = error;
    wick_status status = open_window(&c) ? WICK_OK : fail_memory(error);
    const uint32_t kinds = request->blocking_changed ? live_world_of(w)->kinds : 1;
    static const incremental_result nothing;
    incremental_result results[2] = {nothing, nothing};
    for (; c.window.kind < kinds && status == WICK_OK; c.window.kind++)
        status = propagate_kind(&c, request, &results[c.window.kind]);
    publication_lock(w);
    for (uint32_t kind = 0; kind < kinds; kind++) {
        for (const written_section *at = results[kind].written; at; at = at->next) {
            if (status == WICK_OK || c.window.is_writable)
                take_section(w, centre->neighbours[at->column], slot_of(at->section, kind), at);
            else
                section_light_release(&live_engine_of(w->engine)->memory,
                                      section_light_of(at->light));
        }
    }
    publication_unlock(w);
    if (status != WICK_OK && c.window.is_writable)
        repair_window(w, centre, request->since);
    TRY(status);
    for (uint32_t kind = 0; kind < kinds; kind++)
        queue_the_rest(w, centre, &results[kind], request->since);
    mark_used(w, centre, c.used);
    return WICK_OK;
}
