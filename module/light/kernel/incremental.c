// Incremental propagation. Changed cells open dirty regions; then, from 15 down, each level is
// computed again in those regions and wherever the level above has changed. A cell that is newly
// reached gets the level. One that holds it and is no longer reached falls by one, and is tried
// again at the next. So adding and removing light are one pass, which goes only as far as the light
// really changes.

#include "light/kernel/incremental.h"

#include "light/kernel/identical_layers.h"
#include "light/kernel/window_sections.h"

// The cells that emit `level`, or get it through partial opacity; or NULL. It may use `buffer`.
static const bit_plane *gather_seeds(const incremental_pass *pass, const window_section *sec,
                                     step_input s, int level, bit_plane *buffer) {
    const chunk_window *window = pass->window;
    const block_masks *masks = sec->masks;
    if (!(sec->seed_levels >> level & 1) && !masks->partial_opacities)
        return NULL;
    const bool emits = window->kind == WICK_BLOCK_LIGHT && masks->emissions >> level & 1;
    const bit_plane *emitters = emits ? masks_emitters(masks, level) : &no_cells;
    if (window->dynamic_count == 0 && !masks->partial_opacities)
        return emitters;
    *buffer = *emitters;
    for (const dynamic_source *at = window->dynamic; at < window->dynamic + window->dynamic_count;
         at++)
        if (at->level == level && at->column == sec->id.column && at->section == sec->id.section)
            bit_plane_set(buffer, at->cell);
    add_partial_seeds(s, masks, level, buffer);
    return buffer;
}

ALWAYS_INLINE window_section **activate(window_section **next, window_section *sec, int level,
                                        unsigned layers) {
    *next = sec;
    next += (sec->active[level & 1] == 0) & (layers != 0);
    sec->active[level & 1] |= layers;
    return next;
}

// Activates for `level` the layers that touch a change. The changed layers themselves are activated
// even if they are solid, as the levels in them may still be falling.
ALWAYS_INLINE void activate_around(incremental_pass *pass, window_section *sec, int level,
                                   layer_changes change) {
    if (level == 0)
        return;
    window_section **next = pass->active[level & 1] + pass->active_count[level & 1];
    next = activate(next, sec, level,
                    change.layers | ((change.layers << 1 | change.layers >> 1) & sec->enterable));
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        if (change.beyond[face] && sec->next_to[face] == pass->unknown)
            link_neighbour(pass, sec, face);
        next = activate(next, sec->next_to[face], level,
                        change.beyond[face] & sec->next_to[face]->enterable);
    }
    pass->active_count[level & 1] = (size_t)(next - pass->active[level & 1]);
}

// Only the slow path handles seeds and occlusion.
ALWAYS_INLINE void step(incremental_pass *pass, window_section *sec, int level, bool slow) {
    step_input s = {.light = writable(pass, sec),
                    .passable = sec->masks->passable,
                    .layers = sec->active[level & 1]};
    sec->active[level & 1] = 0;
    if (!s.light)
        return;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        s.beside[face] = *sec->beside[face];
    bit_plane buffer;
    if (slow) {
        s.occlusion = sec->occlusion;
        s.seeds = gather_seeds(pass, sec, s, level, &buffer);
    }
    const vec mutable_cells = vec_load(sec->mutable_cells);
    layer_changes change =
        step_with_shortcut(s, level, &mutable_cells, sec->layer_memo, pass->offsets);
    if (change.layers)
        mark_written(pass, sec, s.light);
    change.layers |= slow && sec->masks->partial_opacities ? s.layers : 0;
    activate_around(pass, sec, level - 1, change);
}

__attribute__((noinline)) static void step_slowly(incremental_pass *pass, window_section *sec,
                                                  int level){
#define STEP_SLOWLY(constant) step(pass, sec, constant, true)
    WITH_CONSTANT_LEVEL(level, STEP_SLOWLY)}

ALWAYS_INLINE void step_active(incremental_pass *pass, int level) {
    for (window_section **next = pass->active[level & 1],
                        **end = next + pass->active_count[level & 1];
         next < end; next++) {
        if (!(*next)->prepared)
            prepare_section(pass, *next);
        if ((*next)->slow_levels >> level & 1)
            step_slowly(pass, *next, level);
        else
            step(pass, *next, level, false);
    }
    pass->active_count[level & 1] = 0;
}

__attribute__((noinline)) static void activate_around_outlined(incremental_pass *pass,
                                                               window_section *sec, int level,
                                                               const layer_changes *change) {
    activate_around(pass, sec, level, *change);
}

// The cells of a layer that touch a cell of another section whose sky light is below 15.
ALWAYS_INLINE vec beside_neighbour_shade(const window_section *sec, int y) {
    const wavefront shade = {
        .north = vec_and_not(vec_ones(), at_least(*sec->beside[WICK_FACE_NORTH], y, 15)),
        .south = vec_and_not(vec_ones(), at_least(*sec->beside[WICK_FACE_SOUTH], y, 15)),
        .west = vec_and_not(vec_ones(), at_least(*sec->beside[WICK_FACE_WEST], y, 15)),
        .east = vec_and_not(vec_ones(), at_least(*sec->beside[WICK_FACE_EAST], y, 15))};
    return wavefront_reach(shade, NULL, y);
}

// Whether a change of direct `sky` light (level 15) in a layer needs no propagation: each cell that
// lost it touches one that has it, and so holds 14, and every cell that the changed ones could
// light has 15 too.
ALWAYS_INLINE bool sky_change_is_local(const window_section *sec, const block_masks *below, int y,
                                       vec changed, vec sky) {
    static const uint16_t inner[16] = {0,      0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE,
                                       0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE,
                                       0x7FFE, 0x7FFE, 0x7FFE, 0};
    const block_masks *floor = y > 0 ? sec->masks : below;
    if (sec->slow_levels || floor->partial_opacities)
        return false;
    const vec beside = cells_beside(changed), passable = bit_plane_layer(sec->masks->passable, y);
    const vec shaded_beside = vec_and_not(vec_and(beside, passable), sky);
    const vec unlit = vec_and_not(changed, vec_or(sky, vec_and(cells_beside(sky), passable)));
    const vec dim_below =
        vec_and_not(vec_and(changed, bit_plane_layer(floor->passable, (y - 1) & 15)),
                    bit_plane_layer(floor->transparent, (y - 1) & 15));
    if (vec_any(vec_or(vec_or(shaded_beside, unlit), dim_below)))
        return false;
    return !vec_any(vec_and_not(changed, vec_load(inner))) ||
           !vec_any(vec_and(changed, beside_neighbour_shade(sec, y)));
}

// Updates direct sky light (level 15) in the centre chunk, from the highest dirty region down to
// where nothing changes.
static void update_direct_sky(incremental_pass *pass) {
    int highest = -1, lowest = pass->window->section_count * 16;
    for (const dirty_region *region = pass->dirty; region < pass->dirty + pass->dirty_count;
         region++) {
        const int floor = region->section->id.section * 16;
        const int top = floor + 31 - __builtin_clz(region->reach.layers);
        const int bottom = floor + __builtin_ctz(region->reach.layers) - 1;
        if (region->levels >> 15) {
            highest = top > highest ? top : highest;
            lowest = bottom < lowest ? bottom : lowest;
        }
    }
    bool goes_on = true;
    for (int section = highest >> 4, y = (highest & 15) + 1; section >= 0 && goes_on;
         section--, y = 16) {
        window_section *sec = window_section_at(pass, WINDOW_CENTRE, section);
        light_planes *light = sec ? writable(pass, sec) : NULL;
        if (!light)
            return;
        if (!sec->prepared)
            prepare_section(pass, sec);
        const bit_plane *roofs =
            sec->occlusion ? &sec->occlusion->blocked[WICK_FACE_UP] : &no_cells;
        const block_masks *below =
            section > 0 ? pass->window->masks[WINDOW_CENTRE][section - 1] : &solid_masks;
        vec sky = at_least(y == 16 ? *sec->beside[WICK_FACE_UP] : light, y & 15, 15);
        change_tracker changes = {vec_zero(), vec_zero(), vec_zero()};
        bool written = false;
        while (y > 0 && goes_on) {
            y--;
            sky = vec_and_not(vec_and(sky, bit_plane_layer(sec->masks->transparent, y)),
                              bit_plane_layer(roofs, y));
            const vec wrong = vec_xor(sky, at_least(light, y, 15));
            const bool changed = vec_any(wrong);
            if (changed)
                update_levels(light, y, 15, vec_and(wrong, sky), vec_and_not(wrong, sky));
            tracker_add(&changes, changed && sky_change_is_local(sec, below, y, wrong, sky)
                                      ? vec_zero()
                                      : wrong);
            written |= changed;
            goes_on = changed || section * 16 + y > lowest;
        }
        if (written)
            mark_written(pass, sec, light);
        const layer_changes change = tracker_finish(changes, y);
        if (change.layers)
            activate_around_outlined(pass, sec, 14, &change);
    }
}

// Widens a dirty region for one changed cell. That cell restarts from 0, so that an opaque one need
// not fall through every level. It can then be wrong at its emission or under the sky, and its
// dimmer neighbours at their own levels. If light can enter it, a second region keeps it dirty
// until it is lit, as its brightest neighbour may first fall by any amount.
static void add_changed_cell(incremental_pass *pass, dirty_region *region,
                             const changed_cell *changed) {
    window_section *sec = region->section;
    if (changed->cell == WHOLE_SECTION) {
        region->levels = 0xFFFF;
        region->reach = (layer_changes){
            ALL_LAYERS, {1U << 15, 1, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS}};
        return;
    }
    const unsigned own = 1U << light_level_at(*sec->light, changed->cell);
    unsigned levels = own;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool leaves = cell_on_side(changed->cell, face);
        levels |= 1U << light_level_at(leaves ? *sec->beside[face] : *sec->light,
                                       cell_beyond(changed->cell, face));
        region->reach.beyond[face] |= (unsigned)leaves << (cell_beyond(changed->cell, face) >> 8);
    }
    region->levels |= changed->shaped || sec->masks->partial_opacities
                          ? 0xFFFF
                          : (levels & ((own - 1) | 1U << 15)) | sec->seed_levels;
    region->reach.layers |= 1U << (changed->cell >> 8);
    if (levels >= 4 && bit_plane_test(sec->masks->passable, changed->cell))
        pass->dirty[pass->dirty_count++] =
            (dirty_region){sec,
                           (uint16_t)((1U << (31 - __builtin_clz(levels))) - 1),
                           changed->cell,
                           {.layers = 1U << (changed->cell >> 8)}};
}

static void zero_cell(incremental_pass *pass, window_section *sec, uint32_t cell) {
    light_planes *light = light_level_at(*sec->light, cell) > 0 ? writable(pass, sec) : NULL;
    if (!light)
        return;
    for (int bit = 0; bit < 4; bit++)
        light->bits[cell >> 8][bit][cell >> 4 & 15] &= (uint16_t) ~(1U << (cell & 15));
    mark_written(pass, sec, light);
}

static void open_dirty_regions(incremental_pass *pass) {
    const chunk_window *window = pass->window;
    dirty_region *region = NULL; // shared by the changed cells of one section
    for (const changed_cell *changed = window->changes;
         changed < window->changes + window->change_count; changed++) {
        window_section *sec = window_section_at(pass, WINDOW_CENTRE, changed->section);
        if (!sec)
            return;
        if (!sec->prepared)
            prepare_section(pass, sec);
        if (!region || region->section != sec) {
            region = &pass->dirty[pass->dirty_count++];
            *region = (dirty_region){.section = sec, .until_lit = WHOLE_SECTION};
        }
        add_changed_cell(pass, region, changed);
    }
    for (const changed_cell *changed = window->changes;
         changed < window->changes + window->change_count; changed++)
        if (changed->cell != WHOLE_SECTION)
            zero_cell(pass, window_section_at(pass, WINDOW_CENTRE, changed->section),
                      changed->cell);
}

// Activates the regions that are dirty at `level`, and returns the levels of all that remain.
static unsigned activate_dirty_regions(incremental_pass *pass, int level) {
    unsigned levels = 0;
    for (dirty_region *region = pass->dirty; region < pass->dirty + pass->dirty_count; region++) {
        if (region->levels && region->until_lit != WHOLE_SECTION &&
            light_level_at(*region->section->light, region->until_lit))
            region->levels = 0;
        if (region->levels >> level & 1)
            activate_around_outlined(pass, region->section, level, &region->reach);
        levels |= region->levels;
    }
    return levels;
}

static void propagate_levels(incremental_pass *pass) {
    const bool sky = pass->window->kind == WICK_SKY_LIGHT;
    if (sky)
        update_direct_sky(pass);
    unsigned dirty_levels = 0;
    for (const dirty_region *region = pass->dirty; region < pass->dirty + pass->dirty_count;
         region++)
        dirty_levels |= region->levels;
    for (int level = 15 - sky; level >= 1 && !pass->out_of_memory; level--) {
        if (dirty_levels >> level & 1)
            dirty_levels = activate_dirty_regions(pass, level);
#define STEP_ACTIVE(constant) step_active(pass, constant)
        if (pass->active_count[level & 1] > 0) {
            WITH_CONSTANT_LEVEL(level, STEP_ACTIVE)
        } else if (!(dirty_levels & ((1U << level) - 2))) {
            return;
        }
    }
}

bool PER_CPU(propagate_incremental)(const chunk_window *window, arena *scratch,
                                    written_section **out) {
    const size_t count = WINDOW_COLUMNS * (size_t)window->section_count;
    const ptrdiff_t column = window->section_count;
    window_section unknown, absent;
    unknown.enterable = unknown.active[0] = unknown.active[1] = 0;
    absent.enterable = absent.active[0] = absent.active[1] = 0;
    incremental_pass pass = {.window = window,
                             .scratch = scratch,
                             .dark = &window->shared->of[0],
                             .offsets = {-1, 1, -5 * column, 5 * column, -column, column},
                             .unknown = &unknown,
                             .absent = &absent};
    *out = NULL;
    const size_t zeroed = count * sizeof *pass.index + 5 * 5 * (size_t)column;
    pass.index = arena_alloc(scratch, zeroed);
    pass.sections = arena_alloc(scratch, (3 * count + 2) * sizeof(window_section *));
    pass.dirty = arena_alloc(scratch, (2 * window->change_count + POINT_SOURCE_REGIONS) *
                                          sizeof(dirty_region));
    if (!pass.index || !pass.sections || !pass.dirty)
        return false;
    memset(pass.index, 0, zeroed);
    pass.layer_memo = (uint8_t *)(pass.index + count);
    pass.active[0] = pass.sections + count;
    pass.active[1] = pass.active[0] + count + 1;
    if (!PER_CPU(update_point_sources)(&pass))
        open_dirty_regions(&pass);
    if (pass.dirty_count > 0)
        propagate_levels(&pass);
    mem_free(window->services, pass.spare, sizeof(light_planes));
    *out = pass.written;
    return !pass.out_of_memory;
}
