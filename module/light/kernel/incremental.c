// Incremental propagation. Changed cells open dirty regions; then, from 15 down, each level is
// computed again in those regions and wherever the level above has changed. A cell that is newly
// reached gets the level. One that holds it and is no longer reached falls by one, and is tried
// again at the next. So adding and removing light are one pass, which goes only as far as the light
// really changes.

#include "light/kernel/incremental.h"

#include "light/kernel/identical_layers.h"
#include "light/kernel/window_sections.h"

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
    if (change.beyond[0] | change.beyond[1] | change.beyond[2] | change.beyond[3] |
        change.beyond[4] | change.beyond[5]) {
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++) {
            if (change.beyond[face] && sec->next_to[face] == pass->unknown)
                link_neighbour(pass, sec, face);
            next = activate(next, sec->next_to[face], level,
                            change.beyond[face] & sec->next_to[face]->enterable);
        }
    }
    pass->active_count[level & 1] = (size_t)(next - pass->active[level & 1]);
}

__attribute__((noinline)) static void write_trial(incremental_pass *pass, window_section *sec,
                                                  unsigned layers) {
    light_planes *light = begin_writing(pass, sec);
    if (light && !sec->id.in_place)
        keep_trial(light, pass->trial, layers);
}

// Only the slow path handles seeds and occlusion.
ALWAYS_INLINE void step(incremental_pass *pass, window_section *sec, int level, bool slow) {
    step_input s = {
        .light = sec->target, .passable = sec->masks->passable, .layers = sec->active[level & 1]};
    sec->active[level & 1] = 0;
    if (!s.light)
        s.light = begin_trial(pass->trial, *sec->light, s.layers);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        s.beside[face] = *sec->beside[face];
    bit_plane buffer;
    if (slow) {
        s.occlusion = sec->occlusion;
        const step_input copy = s; // so that `s` can stay in registers
        if (sec->seed_levels >> level & 1 || sec->masks->partial_opacities || sec->stand_ins)
            s.seeds = gather_seeds(pass, sec, &copy, level, &buffer);
    }
    const vec mutable_cells = vec_load(sec->mutable_cells);
    layer_changes change =
        step_with_shortcut(s, level, &mutable_cells, sec->layer_memo, pass->offsets);
    if (change.layers && !sec->id.light)
        write_trial(pass, sec, change.layers);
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

// For callers outside the steps, which need no copy of it for each level. It prepares the section.
__attribute__((noinline)) static void activate_around_outlined(incremental_pass *pass,
                                                               window_section *sec, int level,
                                                               const layer_changes *change) {
    if (!sec->prepared)
        prepare_section(pass, sec);
    activate_around(pass, sec, level, *change);
}

// Makes a section of the centre ready to be written to. Most changes of one block in the open end
// without a step, so it is prepared later, if at all. But stand-ins must be found from the light as
// it was, before any write.
ALWAYS_INLINE void open_section(incremental_pass *pass, window_section *sec) {
    window_light(pass, WINDOW_CENTRE, sec->id.section);
    if (!sec->prepared && pass->window->missing[WINDOW_CENTRE])
        prepare_section(pass, sec);
    if (!sec->occlusion_known)
        find_occlusion(pass, sec);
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

// Those of the cells whose direct `sky` light (level 15) has `changed` that need propagation. One
// needs none if it has that light or touches a cell that has, and so holds 14, and every cell that
// it could light has 15 too. `dim_below` has the cells above one that dims the sky.
ALWAYS_INLINE vec sky_changes_that_spread(vec changed, vec sky, vec passable, vec dim_below) {
    const vec lit = vec_or(sky, vec_and(cells_beside(sky), passable));
    const vec beside_shade = vec_or(cells_beside(vec_and_not(passable, sky)), dim_below);
    return vec_and_not(changed, vec_and_not(lit, beside_shade));
}

// Updates direct sky light (level 15) in one section, from its highest dirty layer down to where
// nothing changes. Returns whether its lowest layer has changed.
static bool update_sky_in(incremental_pass *pass, window_section *sec) {
    static const uint16_t inner_cells[16] = {0,      0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE,
                                             0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE,
                                             0x7FFE, 0x7FFE, 0x7FFE, 0};
    open_section(pass, sec);
    const bit_plane *roofs = sec->occlusion ? &sec->occlusion->blocked[WICK_FACE_UP] : &no_cells;
    const block_masks *below =
        sec->id.section > 0 ? window_masks(pass, WINDOW_CENTRE, sec->id.section - 1) : &solid_masks;
    const int lowest = __builtin_ctz(sec->sky_dirty);
    int y = 32 - __builtin_clz(sec->sky_dirty);
    // Above the highest section there is only the sky.
    vec sky = y < 16 ? at_least(*sec->light, y, 15)
              : sec->id.section + 1 < pass->window->section_count
                  ? at_least(*window_light(pass, WINDOW_CENTRE, sec->id.section + 1), 0, 15)
                  : vec_ones();
    const bit_plane *transparent = sec->masks->transparent, *passable = sec->masks->passable;
    const vec border = vec_and_not(vec_ones(), vec_load(inner_cells));
    const vec always_spread = vec_splat16(sec->slow_levels ? 0xFFFF : 0);
    const light_planes *light = *sec->light;
    light_planes *written = NULL;
    change_tracker changes = {vec_zero(), vec_zero(), vec_zero()};
    bool changed = false;
    while (y > 0 && (changed || y > lowest)) {
        y--;
        sky = vec_and_not(vec_and(sky, bit_plane_layer(transparent, y)), bit_plane_layer(roofs, y));
        const vec wrong = vec_xor(sky, at_least(light, y, 15));
        changed = vec_any(wrong);
        if (!changed) {
            tracker_add(&changes, wrong);
            continue;
        }
        if (!written && !(light = written = writable(pass, sec)))
            return false;
        update_levels(written, y, 15, vec_and(wrong, sky), vec_and_not(wrong, sky));
        const vec dim_below =
            y > 0
                ? vec_and_not(bit_plane_layer(passable, y - 1), bit_plane_layer(transparent, y - 1))
                : vec_and_not(
                      bit_plane_layer(below->partial_opacities ? &all_cells : below->passable, 15),
                      bit_plane_layer(below->transparent, 15));
        vec spreading = sky_changes_that_spread(wrong, sky, bit_plane_layer(passable, y),
                                                vec_or(dim_below, always_spread));
        if (vec_any(vec_and(wrong, border))) {
            if (!sec->prepared)
                prepare_section(pass, sec);
            spreading = vec_or(spreading, vec_and(wrong, beside_neighbour_shade(sec, y)));
        }
        tracker_add(&changes, spreading);
    }
    const layer_changes change = tracker_finish(changes, y);
    if (change.layers)
        activate_around_outlined(pass, sec, 14, &change);
    return changed;
}

// Updates direct sky light in the centre chunk's dirty regions, and as far below as it changes.
static void update_direct_sky(incremental_pass *pass) {
    int highest = -1, lowest = pass->window->section_count, followed = 0;
    for (const dirty_region *region = pass->dirty; region < pass->dirty + pass->dirty_count;
         region++) {
        if (!(region->levels >> 15))
            continue;
        // A shape's bottom face decides the layer below it.
        const int section = region->section->id.section;
        region->section->sky_dirty |= region->reach.layers | region->reach.layers >> 1;
        window_section *below = region->reach.layers & 1 && section > 0
                                    ? window_section_at(pass, WINDOW_CENTRE, section - 1)
                                    : NULL;
        if (below)
            below->sky_dirty |= 1U << 15;
        highest = section > highest ? section : highest;
        lowest = section - 1 < lowest ? section - 1 : lowest;
    }
    const uint16_t *index = pass->index + WINDOW_CENTRE * pass->window->section_count;
    bool falls = false;
    for (int section = highest; section >= 0 && (falls || section >= lowest); section--) {
        if (falls && ++followed > MAX_SKY_SECTIONS) {
            section_set_add(&pass->result->unfinished, section);
            falls = false;
        }
        window_section *sec =
            falls || index[section] ? window_section_at(pass, WINDOW_CENTRE, section) : NULL;
        if (sec && falls)
            sec->sky_dirty |= 1U << 15;
        falls = sec && sec->sky_dirty && update_sky_in(pass, sec);
    }
}

// Widens a dirty region for one changed cell. That cell restarts from 0, so that an opaque one need
// not fall through every level. It can then be wrong at its emission or under the sky, and its
// dimmer neighbours at their own levels. If light can enter it, a second region keeps it dirty
// until it is lit, as its brightest neighbour may first fall by any amount.
static void add_changed_cell(incremental_pass *pass, dirty_region *region,
                             const changed_cells *changed) {
    window_section *sec = region->section;
    const unsigned own = 1U << light_level_at(*sec->light, changed->cell);
    unsigned levels = own;
    const unsigned sides = sides_of_cell(changed->cell);
    if (sides && !sec->prepared)
        prepare_section(pass, sec);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const uint32_t next = cell_beyond(changed->cell, face);
        const light_planes *light = *sec->light;
        if (__builtin_expect(sides >> face & 1, 0)) {
            light = *sec->beside[face];
            region->reach.beyond[face] |= 1U << (next >> 8);
        }
        levels |= 1U << light_level_at(light, next);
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
                           {.layers = 1U << (changed->cell >> 8)},
                           NULL};
}

// The lowest level among some cells of a layer that have light, or 16.
ALWAYS_INLINE unsigned lowest_level(const light_planes *light, int y, vec cells) {
    cells = vec_and(cells, at_least(light, y, 1));
    if (!vec_any(cells))
        return 16;
    unsigned level = 0;
#pragma GCC unroll 4
    for (int bit = 3; bit >= 0; bit--) {
        const vec clear = vec_and_not(cells, vec_load(light->bits[y][bit]));
        const bool any = vec_any(clear);
        level |= (unsigned)!any << bit;
        cells = vec_or(clear, vec_and(cells, vec_splat16(any ? 0 : 0xFFFF)));
    }
    return level;
}

// The lowest level of a lit cell that touches a lit one of `cells` in layer `y`, or 16.
static unsigned lowest_beside(const window_section *sec, const bit_plane *cells, int y) {
    const light_planes *light = *sec->light;
    const vec lit = vec_and(bit_plane_layer(cells, y), at_least(light, y, 1));
    if (!vec_any(lit))
        return 16;
    const unsigned levels[] = {
        lowest_level(light, y, cells_beside(lit)),
        lowest_level(y == 0 ? *sec->beside[WICK_FACE_DOWN] : light, (y - 1) & 15, lit),
        lowest_level(y == 15 ? *sec->beside[WICK_FACE_UP] : light, (y + 1) & 15, lit),
        lowest_level(*sec->beside[WICK_FACE_NORTH], y, vec_rows_up(vec_zero(), lit)),
        lowest_level(*sec->beside[WICK_FACE_SOUTH], y, vec_rows_down(vec_zero(), lit)),
        lowest_level(*sec->beside[WICK_FACE_WEST], y, vec_shl16(lit, 15)),
        lowest_level(*sec->beside[WICK_FACE_EAST], y, vec_shr16(lit, 15))};
    unsigned lowest = 16;
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        lowest = levels[i] < lowest ? levels[i] : lowest;
    return lowest;
}

// As add_changed_cell, for many cells at once or for any of the section's.
__attribute__((noinline)) static void
add_changed_plane(incremental_pass *pass, dirty_region *region, const changed_cells *changed) {
    window_section *sec = region->section;
    if (!sec->prepared)
        prepare_section(pass, sec);
    layer_changes reach = {ALL_LAYERS,
                           {1U << 15, 1, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS}};
    unsigned lowest = 0;
    if (changed->cells) {
        change_tracker cells = {vec_zero(), vec_zero(), vec_zero()};
        for (int y = 15; y >= 0; y--)
            tracker_add(&cells, bit_plane_layer(changed->cells, y));
        reach = tracker_finish(cells, 0);
    }
    if (changed->cells && !changed->shaped && !sec->masks->partial_opacities) {
        lowest = 15;
        for (unsigned left = reach.layers; left && lowest > 1; left &= left - 1) {
            const unsigned level = lowest_beside(sec, changed->cells, __builtin_ctz(left));
            lowest = level < lowest ? level : lowest;
        }
        pass->dirty[pass->dirty_count++] =
            (dirty_region){sec, 0x7FFF, MANY_CELLS, {.layers = reach.layers}, changed->cells};
    }
    region->levels |= (uint16_t)(0xFFFFU << lowest) | sec->seed_levels;
    region->reach.layers |= reach.layers;
    for (int face = 0; face < FACES && (changed->cells || changed->shaped); face++)
        region->reach.beyond[face] |= reach.beyond[face];
}

// The layers in which light can enter one of the region's `until_all_lit` cells, and has not.
static unsigned unlit_layers(const dirty_region *region) {
    const window_section *sec = region->section;
    unsigned layers = 0;
    for (unsigned left = region->reach.layers; left; left &= left - 1) {
        const int y = __builtin_ctz(left);
        const vec open = vec_and(bit_plane_layer(region->until_all_lit, y),
                                 bit_plane_layer(sec->masks->passable, y));
        layers |= (unsigned)vec_any(vec_and_not(open, at_least(*sec->light, y, 1))) << y;
    }
    return layers;
}

static void zero_cell(incremental_pass *pass, window_section *sec, uint32_t cell) {
    light_planes *light = light_level_at(*sec->light, cell) > 0 ? writable(pass, sec) : NULL;
    for (int bit = 0; bit < 4 && light; bit++)
        light->bits[cell >> 8][bit][cell >> 4 & 15] &= (uint16_t) ~(1U << (cell & 15));
}

__attribute__((noinline)) static void zero_cells(incremental_pass *pass, window_section *sec,
                                                 const bit_plane *cells) {
    for (int y = 0; y < 16; y++) {
        const vec lit = vec_and(bit_plane_layer(cells, y), at_least(*sec->light, y, 1));
        light_planes *light = vec_any(lit) ? writable(pass, sec) : NULL;
        for (int bit = 0; bit < 4 && light; bit++)
            vec_store(light->bits[y][bit], vec_and_not(vec_load(light->bits[y][bit]), lit));
    }
}

static void open_dirty_regions(incremental_pass *pass) {
    const chunk_window *window = pass->window;
    dirty_region *region = NULL; // shared by the changed cells of one section
    for (const changed_cells *changed = window->changes;
         changed < window->changes + window->change_count; changed++) {
        window_section *sec = window_section_at(pass, WINDOW_CENTRE, changed->section);
        if (!sec)
            return;
        open_section(pass, sec);
        if (!region || region->section != sec) {
            region = &pass->dirty[pass->dirty_count++];
            *region = (dirty_region){.section = sec, .until_lit = MANY_CELLS};
        }
        if (changed->cell == MANY_CELLS)
            add_changed_plane(pass, region, changed);
        else
            add_changed_cell(pass, region, changed);
    }
    for (const changed_cells *changed = window->changes;
         changed < window->changes + window->change_count; changed++) {
        window_section *sec = window_section_at(pass, WINDOW_CENTRE, changed->section);
        if (changed->cell != MANY_CELLS)
            zero_cell(pass, sec, changed->cell);
        else if (changed->cells)
            zero_cells(pass, sec, changed->cells);
    }
}

// Activates the regions that are dirty at `level`, and returns the levels of all that remain.
static unsigned activate_dirty_regions(incremental_pass *pass, int level) {
    unsigned levels = 0;
    for (dirty_region *region = pass->dirty; region < pass->dirty + pass->dirty_count; region++) {
        if (region->levels && region->until_lit != MANY_CELLS &&
            light_level_at(*region->section->light, region->until_lit))
            region->levels = 0;
        if (region->levels && region->until_all_lit &&
            !(region->reach.layers = unlit_layers(region)))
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
    for (int level = 15 - sky; level >= 1 && !pass->failed; level--) {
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

// Whether a written section has changed beside the cells that the pass leaves alone.
__attribute__((noinline)) static bool reaches_edge(const window_section *sec) {
    if (sec->id.column == WINDOW_CENTRE || !sec->prepared)
        return false;
    vec changed = vec_zero();
    for (int y = 0; y < 16; y++)
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            changed = vec_or(changed, vec_xor(vec_load(sec->before->bits[y][bit]),
                                              vec_load(sec->id.light->bits[y][bit])));
    const vec edge = vec_and_not(vec_ones(), vec_load(sec->mutable_cells));
    return vec_any(vec_and(changed, cells_beside(edge)));
}

bool PER_CPU(propagate_incremental)(const chunk_window *window, arena *scratch,
                                    incremental_result *out) {
    const size_t count = WINDOW_COLUMNS * (size_t)window->section_count;
    const ptrdiff_t column = window->section_count;
    window_section unknown, absent;
    unknown.enterable = unknown.active[0] = unknown.active[1] = 0;
    absent.enterable = absent.active[0] = absent.active[1] = 0;
    light_planes trial;
    incremental_pass pass;
    pass.window = window;
    pass.scratch = scratch;
    pass.result = out;
    pass.dark = &all_dark;
    pass.trial = &trial;
    memcpy(pass.offsets, (ptrdiff_t[FACES]){-1, 1, -5 * column, 5 * column, -column, column},
           sizeof pass.offsets);
    pass.unknown = &unknown;
    pass.absent = &absent;
    pass.section_count = pass.active_count[0] = pass.active_count[1] = pass.dirty_count = 0;
    pass.failed = false;

    const size_t zeroed =
        count * (sizeof *pass.index + sizeof *pass.fetched) + 5 * 5 * (size_t)column;
    pass.light = arena_alloc(scratch, count * sizeof *pass.light + zeroed);
    pass.sections = arena_alloc(scratch, (3 * count + 2) * sizeof(window_section *));
    pass.dirty = arena_alloc(scratch, (2 * window->change_count + POINT_SOURCE_REGIONS) *
                                          sizeof(dirty_region));
    if (!pass.light || !pass.sections || !pass.dirty)
        return false;
    pass.index = memset(pass.light + count, 0, zeroed);
    pass.fetched = (bool *)(pass.index + count);
    pass.layer_memo = (uint8_t *)(pass.fetched + count);
    pass.active[0] = pass.sections + count;
    pass.active[1] = pass.active[0] + count + 1;
    if (!(window->kind == WICK_SKY_LIGHT ? update_sky_column(&pass) : update_point_sources(&pass)))
        open_dirty_regions(&pass);
    if (pass.dirty_count == 0 || pass.failed)
        return !pass.failed;
    propagate_levels(&pass);
    for (const written_section *at = out->written; at && !window->is_writable; at = at->next)
        out->edges_reached |= (unsigned)reaches_edge((const window_section *)at) << at->column;
    return !pass.failed;
}
