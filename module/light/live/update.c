#include "light/live/update.h"

#include "light/kernel/mend.h"
#include "light/kernel/retouch.h"
#include "light/live/cache.h"
#include "light/live/fetch.h"
#include "light/live/lamps.h"
#include "light/live/news.h"
#include "light/live/queue.h"
#include "light/live/relight.h"

// Past these, lighting the nine chunks afresh is as cheap, and can go to a worker.
enum { MOST_TOUCHES = 48, MOST_WHOLE_SECTIONS = 2 };

typedef struct touches {
    touch list[MOST_TOUCHES];
    uint32_t count; // which may be more than the list holds
    bool passage;   // whether any changes how light passes, not only what emits it
    section_set sections;
} touches;

static void begin_touches(touches *found, bool passage) {
    found->count = 0;
    found->passage = passage;
    found->sections = (section_set){0};
}

static void add_touch(touches *found, touch next) {
    section_set_add(&found->sections, next.section);
    if (found->count < MOST_TOUCHES)
        found->list[found->count] = next;
    found->count++;
}

ALWAYS_INLINE bool is_clean(const record *r, bool block_light_alone) {
    if (block_light_alone)
        return r->complete && !r->block_dirty && !(r->job && job_has_block_light(r->job));
    return r->complete && !r->dirty && !r->job;
}

// Whether the light of the 3x3 is exactly that of its shadow.
ALWAYS_INLINE bool window_is_clean(const world *w, const chunk *centre, bool block_light_alone) {
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const chunk *at = centre->neighbours[i];
        if (chunk_loaded(at) ? !is_clean(record_of(at), block_light_alone)
                             : !chunk_side_excluded(w, centre, i))
            return false;
    }
    return true;
}

// Returns WICK_NOT_READY, with `error` untouched, if the light there cannot be mended.
static wick_status open_window(world *w, chunk *centre, surveyor *work, window *around,
                               wick_error *error) {
    *around = (window){.section_count = live_of(w)->section_count,
                       .shapes = &w->engine->registry->shapes,
                       .entered_face = w->extent.entered_face,
                       .shared = &live_of_engine(w->engine)->shared,
                       .services = &w->engine->services};
    size_t spark_count = 0;
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        chunk *at = centre->neighbours[i];
        if (!chunk_loaded(at))
            continue;
        kept *cache = record_of(at)->cache;
        if (cache && cache->has_light && cache->has_terrain) {
            cache_refresh(w, cache);
            live_of(w)->counters.hits++;
        } else {
            TRY(fetch_light(w, at, error));
            cache = record_of(at)->cache;
            if (!cache->has_terrain)
                TRY(fetch_terrain(w, at, work, error));
        }
        around->terrain[i] = cache->terrain;
        spark_count += cache->spark_count;
    }
    // Reading a neighbour's terrain may have dirtied it.
    if (record_of(centre)->dirty)
        return WICK_NOT_READY;
    spark *sparks = arena_alloc(work->scratch, spark_count * sizeof *sparks);
    if (!sparks)
        return fail_memory(error);
    around->sparks = sparks;
    for (int i = 0; i < NEIGHBOURHOOD && spark_count > 0; i++)
        if (around->terrain[i])
            around->spark_count += copy_sparks(record_of(centre->neighbours[i])->cache, i,
                                               sparks + around->spark_count);
    return WICK_OK;
}

static void take_mended(world *w, chunk *centre, uint32_t kind, const mended *written) {
    live_engine *common = live_of_engine(w->engine);
    int64_t added = 0;
    for (; written; written = written->next) {
        chunk *at = centre->neighbours[written->column];
        glow **light = &record_of(at)->cache->light[kind][written->section];
        const uint64_t digest = common->glows->digest(*light);
        added += written->was_shared - digest_is_level(digest);
        if (digest_is_level(digest)) {
            mem_free(&w->engine->services, *light, sizeof(glow));
            *light = &common->shared.of[digest];
        }
        news_of_section(w, at, kind, written->section, digest);
    }
    cache_account(w, added * (int64_t)sizeof(glow));
}

// Whether there is no block light in or beside the touched sections, and nothing to emit any.
static bool stays_dark(const chunk *centre, const touches *found) {
    const kept *cache = record_of(centre)->cache;
    if (cache->spark_count)
        return false;
    SECTIONS_EACH (index, &found->sections) {
        uint64_t light = cache->terrain[index]->emissions;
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

// Half-mended light is of no use. The chunk counts as partial until it has been lit again, so that
// the host hears of it then.
static void forget_light(world *w, chunk *at) {
    news_abandon(w, at);
    record_of(at)->complete = false;
}

static wick_status mend_window(world *w, chunk *centre, const touches *found, surveyor *work,
                               wick_error *error) {
    if (found->count > MOST_TOUCHES || !window_is_clean(w, centre, false))
        return WICK_NOT_READY;
    window around;
    TRY(open_window(w, centre, work, &around, error));
    around.touches = found->list;
    around.touch_count = found->count;
    around.passage = found->passage;
    for (uint32_t kind = 0; kind < (found->passage ? live_of(w)->kinds : 1); kind++) {
        if (kind == WICK_BLOCK_LIGHT && stays_dark(centre, found))
            continue;
        around.kind = kind;
        around.spark_count = kind == WICK_BLOCK_LIGHT ? around.spark_count : 0;
#pragma GCC unroll 9
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            around.light[i] =
                around.terrain[i] ? record_of(centre->neighbours[i])->cache->light[kind] : NULL;
        mended *written;
        const bool whole = w->engine->kernels.light->mend(&around, work->scratch, &written);
        take_mended(w, centre, kind, written);
        if (whole)
            continue;
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            if (around.terrain[i])
                forget_light(w, centre->neighbours[i]);
        return fail_memory(error);
    }
    live_of(w)->counters.updates++;
    return WICK_OK;
}

static void touch_block(touches *found, int index, uint32_t cell, traits before, traits after) {
    add_touch(found, (touch){(uint16_t)index, (uint16_t)cell,
                             traits_shape(before) != traits_shape(after)});
    found->passage |= traits_shape(before ^ after) || traits_opacity(before ^ after);
}

static wick_status reread_section(world *w, kept *cache, const chunk_lease *blocks, int index,
                                  surveyor *work, touches *found, wick_error *error) {
    const terrain *before = cache->terrain[index], *after;
    TRY(survey_sections(work, blocks, w->extent.min_section - 1 + index, 1, &after, error));
    bit_plane differing;
    // Unless the terrain is proven, the count is held against the changes that were reported.
    const uint32_t enough = cache->proven ? MOST_TOUCHES + 1 : SECTION_CELLS;
    uint32_t left = terrain_compare(before, after, enough, &differing);
    if (left == 0)
        return WICK_OK;
    if (found->count + left > MOST_TOUCHES) {
        section_set_add(&found->sections, index);
        found->count += left;
        left = 0;
    }
    for (uint32_t word = 0; left > 0; word++) {
        for (uint64_t bits = bit_plane_word(&differing, word); bits; bits &= bits - 1, left--) {
            const uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            touch_block(found, index, cell, terrain_traits_at(before, cell),
                        terrain_traits_at(after, cell));
        }
    }
    return cache_put_terrain(w, cache, index, after) ? WICK_OK : fail_memory(error);
}

static wick_status reread_cell(world *w, kept *cache, const chunk_lease *blocks, uint32_t listed,
                               surveyor *work, touches *found, wick_error *error) {
    const int index = (int)(listed / SECTION_CELLS);
    const uint32_t cell = listed % SECTION_CELLS;
    const traits before = terrain_traits_at(cache->terrain[index], cell);
    traits after;
    TRY(survey_cell(work, blocks, w->extent.min_section - 1 + index, cell, &after, error));
    if (after == before)
        return WICK_OK;
    touch_block(found, index, cell, before, after);
    terrain *room = arena_peek(work->scratch, TERRAIN_MAX_BYTES);
    const shape_table *shapes = &w->engine->registry->shapes;
    if (!room ||
        !cache_put_terrain(w, cache, index,
                           terrain_retouch(cache->terrain[index], cell, after, shapes, room)))
        return fail_memory(error);
    return WICK_OK;
}

// Moves the shadow of what was reported on to the host's blocks.
static wick_status reread(world *w, chunk *at, surveyor *work, touches *found, wick_error *error) {
    kept *cache = record_of(at)->cache;
    const change *what = &record_of(at)->changed;
    if (section_set_empty(&what->sections))
        return WICK_OK;
    chunk_lease blocks;
    TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &blocks, error));
    wick_status status = WICK_OK;
    if (what->listed_count > 0 && what->listed_count == what->cells) {
        for (uint32_t i = 0; i < what->listed_count && status == WICK_OK; i++)
            status = reread_cell(w, cache, &blocks, what->listed[i], work, found, error);
    } else {
        SECTIONS_EACH (index, &what->sections)
            if (status == WICK_OK)
                status = reread_section(w, cache, &blocks, index, work, found, error);
    }
    lease_end(&blocks);
    return status;
}

static void touch_missing(const spark *these, uint32_t count, const spark *others,
                          uint32_t other_count, touches *found) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t k = 0;
        while (k < other_count && memcmp(&these[i], &others[k], sizeof *these) != 0)
            k++;
        if (k == other_count)
            add_touch(found, (touch){these[i].section, these[i].cell, false});
    }
}

// Likewise for the chunk's lamps.
static wick_status respark(world *w, chunk *at, touches *found, wick_error *error) {
    kept *cache = record_of(at)->cache;
    spark before[MOST_TOUCHES];
    const uint32_t count = cache->spark_count;
    if (count <= MOST_TOUCHES)
        copy_sparks(cache, 0, before);
    if (!lamps_to_sparks(w, at, cache))
        return fail_memory(error);
    if (count > MOST_TOUCHES) {
        found->count += count;
        return WICK_OK;
    }
    touch_missing(before, count, cache->sparks, cache->spark_count, found);
    touch_missing(cache->sparks, cache->spark_count, before, count, found);
    return WICK_OK;
}

// More changes were reported than the terrain shows, so it may have been read after one was made
// and before it was reported. Lighting all around from one fresh reading ends that doubt.
static wick_status prove_terrain(world *w, chunk *at, surveyor *work, wick_error *error) {
    cache_drop_terrain(w, at);
    TRY(fetch_terrain(w, at, work, error));
    record_of(at)->cache->proven = true;
    return WICK_OK;
}

// These two return WICK_NOT_READY if the light around must be computed again.

static wick_status update_from_shadow(world *w, chunk *at, surveyor *work, wick_error *error) {
    const record *r = record_of(at);
    cache_use(w, at);
    touches found;
    begin_touches(&found, false);
    TRY(reread(w, at, work, &found, error));
    if (found.count < r->changed.cells && !r->cache->proven)
        return prove_terrain(w, at, work, error);
    if (r->lamps_moved)
        TRY(respark(w, at, &found, error));
    const wick_status status = found.count ? mend_window(w, at, &found, work, error) : WICK_OK;
    if (status != WICK_NOT_READY || r->lamps_moved || !window_is_clean(w, at, true) ||
        !stays_dark(at, &found))
        return status;
    for (int i = 0; i < NEIGHBOURHOOD && w->extent.sky; i++)
        mark_sky_dirty(w, at->neighbours[i], r->changed_since);
    return WICK_OK;
}

// Trusted light is all from before the change, so it can be mended without the old terrain.
static wick_status update_unread(world *w, chunk *at, surveyor *work, wick_error *error) {
    record *r = record_of(at);
    touches found;
    begin_touches(&found, true);
    SECTIONS_EACH (index, &r->changed.sections)
        add_touch(&found, (touch){(uint16_t)index, WHOLE_SECTION, true});
    if (r->surveyed || r->lamps_moved || found.count > MOST_WHOLE_SECTIONS)
        return WICK_NOT_READY;
    clear_changed(w, at, false);
    return mend_window(w, at, &found, work, error);
}

wick_status update_chunk(world *w, chunk *at, surveyor *work, wick_error *error) {
    if (!at || !record_of(at)->has_change)
        return WICK_OK;
    const wick_status status = has_terrain(at) ? update_from_shadow(w, at, work, error)
                                               : update_unread(w, at, work, error);
    clear_changed(w, at, status != WICK_OK);
    if (status == WICK_OK || status == WICK_NOT_READY)
        return WICK_OK;
    cache_drop_terrain(w, at);
    return status;
}
