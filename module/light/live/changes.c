// Lists the cells of a chunk that have changed.

#include "light/live/changes.h"

#include "light/live/cache.h"
#include "light/live/dynamic_lights.h"
#include "light/live/fetch.h"

enum { MAX_REACH = 15 };

// The chunks within reach of a cell.
static unsigned reach_of(uint32_t cell) {
    const int x = (int)(cell & 15), z = (int)(cell >> 4 & 15);
    const int to_x[3] = {x + 1, 0, 16 - x}, to_z[3] = {z + 1, 0, 16 - z};
    unsigned reach = 0;
#pragma GCC unroll 9
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        reach |= (unsigned)(to_x[i % 3] + to_z[i / 3] <= MAX_REACH) << i;
    return reach;
}

// NULL without memory.
static changed_section *section_in(change_list *found, int section, arena *scratch) {
    changed_section **link = &found->sections;
    while (*link && (*link)->section > section)
        link = &(*link)->next;
    if (*link && (*link)->section == section)
        return *link;
    changed_section *added = arena_alloc(scratch, sizeof *added);
    if (!added)
        return NULL;
    added->next = *link;
    added->section = section;
    added->masks = NULL;
    added->cells = NULL;
    added->whole = added->shaped = false;
    added->count = added->shade_columns = 0;
    found->section_count++;
    return *link = added;
}

// Returns the cell's section, or NULL without memory.
static changed_section *add_cell(change_list *found, int section, uint32_t cell, bool shaped,
                                 arena *scratch) {
    changed_section *in = section_in(found, section, scratch);
    if (in && in->count == FEW_CELLS && !in->cells) {
        in->cells = arena_alloc(scratch, sizeof *in->cells);
        if (!in->cells)
            return NULL;
        *in->cells = no_cells;
        for (int i = 0; i < FEW_CELLS; i++)
            bit_plane_set(in->cells, in->few[i].cell);
    }
    if (!in)
        return NULL;
    if (in->cells)
        bit_plane_set(in->cells, cell);
    else
        in->few[in->count] = (changed_cells){(uint16_t)section, (uint16_t)cell, shaped, NULL};
    in->count++;
    in->shaped |= shaped;
    found->reach |= reach_of(cell);
    return in;
}

static changed_section *add_block(change_list *found, int section, uint32_t cell, traits before,
                                  traits after, arena *scratch) {
    found->blocking_changed |= traits_shape(before ^ after) || traits_opacity(before ^ after);
    return add_cell(found, section, cell, traits_shape(before ^ after) != 0, scratch);
}

// The columns that are transparent from top to bottom, four rows in each word.
static uint64_t open_columns(const block_masks *masks, uint32_t word) {
    uint64_t open = UINT64_MAX;
    for (uint32_t y = 0; y < 16 && open; y++)
        open &= bit_plane_word(masks->transparent, y * 4 + word);
    return open;
}

static void add_many_blocks(change_list *found, changed_section *in, const block_masks *before) {
    for (uint32_t word = 0; word < 4; word++) {
        in->shade_columns += (uint32_t)__builtin_popcountll(open_columns(before, word) ^
                                                            open_columns(in->masks, word));
        uint64_t outline = 0;
        for (uint32_t y = 0; y < 16; y++)
            outline |= bit_plane_word(in->cells, y * 4 + word);
        // The two ends of a row reach furthest.
        for (uint32_t z = word * 4; outline && found->reach != WHOLE_NEIGHBOURHOOD;
             z++, outline >>= 16) {
            const unsigned row = outline & 0xFFFF;
            if (row)
                found->reach |= reach_of(z << 4 | (uint32_t)__builtin_ctz(row)) |
                                reach_of(z << 4 | (uint32_t)(31 - __builtin_clz(row)));
        }
    }
    in->shaped = !masks_have_same_shapes(before, in->masks);
    found->blocking_changed |= in->shaped || !masks_have_same_opacity(before, in->masks);
}

typedef struct comparison {
    world *w;
    const cache_entry *cache;
    const chunk_lease *lease;
    mask_builder *builder;
    change_list *found;
    uint32_t differing; // cells
    int large_left;     // until sections need not be compared cell by cell
} comparison;

static void mark_whole(change_list *found, changed_section *in) {
    in->whole = found->blocking_changed = true;
    found->reach = WHOLE_NEIGHBOURHOOD;
}

static wick_status read_again(const comparison *c, int section, const block_masks **out,
                              wick_error *error) {
    c->builder->earlier = c->cache->masks[section];
    const wick_status status = build_section_masks(
        c->builder, c->lease, c->w->extent.min_section - 1 + section, 1, out, error);
    c->builder->earlier = NULL;
    return status;
}

static wick_status compare_section(comparison *c, int section, wick_error *error) {
    arena *scratch = c->builder->scratch;
    const block_masks *before = c->cache->masks[section], *after;
    TRY(read_again(c, section, &after, error));
    if (c->large_left <= 0 && !masks_have_same_opacity(before, after)) {
        changed_section *in = section_in(c->found, section, scratch);
        if (!in)
            return fail_memory(error);
        in->masks = after;
        mark_whole(c->found, in);
        return WICK_OK;
    }
    bit_plane *differing = arena_alloc(scratch, sizeof *differing);
    if (!differing)
        return fail_memory(error);
    const uint32_t count = c->builder->mask_kernels->compare(before, after, differing);
    const bool unverified = section_set_has(&c->cache->unverified, section);
    c->differing += count;
    if (count == 0 && !unverified)
        return WICK_OK;
    changed_section *in = section_in(c->found, section, scratch);
    if (!in)
        return fail_memory(error);
    in->masks = count ? after : NULL;
    c->large_left -= count >= LARGE_CHANGE;
    if (unverified)
        mark_whole(c->found, in);
    if (count > FEW_CELLS) {
        in->cells = differing;
        in->count = count;
        add_many_blocks(c->found, in, before);
    }
    for (uint32_t cell = 0; in->count < count; cell++) {
        cell = bit_plane_next(differing, cell);
        add_block(c->found, section, cell, masks_traits_at(before, cell),
                  masks_traits_at(after, cell), scratch);
    }
    return WICK_OK;
}

static const block_masks *latest_masks(const comparison *c, int section) {
    for (const changed_section *in = c->found->sections; in; in = in->next)
        if (in->section == section && in->masks)
            return in->masks;
    return c->cache->masks[section];
}

static wick_status compare_cell(comparison *c, uint32_t listed, wick_error *error) {
    const int section = (int)((listed & ~LISTED_EMISSION_ONLY) / SECTION_CELLS);
    const uint32_t cell = listed % SECTION_CELLS;
    arena *scratch = c->builder->scratch;
    const block_masks *masks = latest_masks(c, section);
    const traits before = masks_traits_at(masks, cell);
    traits after;
    TRY(read_cell_traits(c->builder, c->lease, c->w->extent.min_section - 1 + section, cell, &after,
                         error));
    if (after == before) {
        // The masks may have been built after the change, so only the notice can say what it was.
        if (!section_set_has(&c->cache->unverified, section))
            return WICK_OK;
        const bool anything = !(listed & LISTED_EMISSION_ONLY);
        c->found->blocking_changed |= anything;
        return add_cell(c->found, section, cell, anything, scratch) ? WICK_OK : fail_memory(error);
    }
    c->differing++;
    changed_section *in = add_block(c->found, section, cell, before, after, scratch);
    block_masks *buffer = arena_peek(scratch, MASKS_MAX_BYTES);
    if (!in || !buffer)
        return fail_memory(error);
    in->masks = c->builder->mask_kernels->with_cell(
        masks, cell, after, &c->w->engine->registry->shapes, c->builder->entered_face, buffer);
    arena_alloc(scratch, in->masks->bytes);
    return WICK_OK;
}

wick_status list_block_changes(world *w, chunk *at, int enough_large, mask_builder *builder,
                               change_list *found, wick_error *error) {
    *found = (change_list){0};
    const live_chunk *live = live_of(at);
    const change *what = &live->changed;
    if (section_set_empty(&what->sections))
        return WICK_OK;
    SECTIONS_EACH (section, &what->sections) {
        // Without old masks nothing can be shown to differ.
        found->read_ahead =
            live->reading == READ_AHEAD && !(live->cache && live->cache->masks[section]);
        if (found->read_ahead)
            return WICK_OK;
        const block_masks *unused;
        TRY(fetch_masks(w, at, section, builder, &unused, error));
    }
    chunk_lease lease;
    TRY(world_lease_chunk(w, at->x, at->z, WICK_ACCESS_READ, &lease, error));
    comparison c = {.w = w,
                    .cache = live->cache,
                    .lease = &lease,
                    .builder = builder,
                    .found = found,
                    .large_left = enough_large};
    wick_status status = WICK_OK;
    if (what->listed_count > 0 && what->listed_count == what->cells) {
        for (uint32_t i = 0; i < what->listed_count && status == WICK_OK; i++)
            status = compare_cell(&c, what->listed[i], error);
    } else {
        SECTIONS_EACH (section, &what->sections)
            if (status == WICK_OK)
                status = compare_section(&c, section, error);
    }
    lease_end(&lease);
    found->read_ahead = live->reading == READ_AHEAD && c.differing < what->cells;
    return status;
}

wick_status take_block_changes(world *w, chunk *at, const change_list *found, wick_error *error) {
    cache_entry *cache = live_of(at)->cache;
    for (const changed_section *in = found->sections; in; in = in->next) {
        if (in->masks && !cache_put_masks(w, cache, in->section, in->masks)) {
            cache_drop_masks(w, at);
            return fail_memory(error);
        }
        if (in->whole)
            section_set_remove(&cache->unverified, in->section);
    }
    return WICK_OK;
}

wick_status take_dynamic_changes(world *w, chunk *at, arena *scratch, change_list *found,
                                 wick_error *error) {
    const live_chunk *live = live_of(at);
    dynamic_source *now;
    uint32_t count;
    if (!dynamic_sources_list(at, scratch, &now, &count))
        return fail_memory(error);
    for (uint32_t i = 0, k = 0; i < live->source_count || k < count;) {
        const int order = i == live->source_count ? 1
                          : k == count            ? -1
                                       : dynamic_sources_compare(&live->sources[i], &now[k]);
        const dynamic_source *only = order < 0 ? &live->sources[i] : order > 0 ? &now[k] : NULL;
        if (only && !add_cell(found, only->section, only->cell, false, scratch))
            return fail_memory(error);
        i += order <= 0;
        k += order >= 0;
    }
    return dynamic_sources_replace(w, at, now, count) ? WICK_OK : fail_memory(error);
}
