// Point-source updates: the fast path of incremental propagation when only emission has changed, as
// when a torch is placed, broken or carried.
//
// A source's footprint is the light that it alone would give in the dark. With no shapes or partial
// opacity nearby, that grows by one step a level inside a known diamond, which needs no lists and
// no look at the existing light. Adding a source raises the existing light to its footprint. After
// removing one, only cells no brighter than its footprint can have depended on it: they go dark,
// and the light that borders on them flows back in.

#include "light/kernel/window_sections.h"

#include <stdlib.h>

// A footprint spans 14 layers each way, its border one more, and a step reads one beyond that.
enum { MIDDLE = 16, LAYERS = 2 * MIDDLE + 1 };

// Of more shaped cells in a section, one is nearly always within reach.
enum { MAX_SHAPES_SEARCHED = 24 };

// One layer of all nine chunks, by x and then z, so that rows run on from one chunk into the next.
// A footprint never reaches the window's outermost cells, so a step reads only zeros past them.
typedef struct window_layer {
    vec of[WINDOW_COLUMNS];
} window_layer;

// A chunk that the footprint may reach.
typedef struct footprint_column {
    int column;   // of the window
    int slot;     // in a window_layer
    int distance; // from the source to its nearest cell in the same layer
    const block_masks *const *sections;
} footprint_column;

typedef struct footprint {
    // The cells that hold some level or more, by the parity of that level.
    window_layer reached[2][LAYERS];
    window_layer passable[LAYERS];
    // The upper three bits of each cell's level as a Gray code, as in single_section.c. The lowest
    // bit follows from the cell's position, as every step changes the parity of x + y + z.
    window_layer gray[3][LAYERS];
    window_layer outline[3]; // the OR of all layers, between two of zeros
    const chunk_window *window;
    footprint_column columns[WINDOW_COLUMNS];
    int column_count;
    int reached_count; // the first so many have light; in a cave, few do
    int level;
    int base_y;          // the window's y of layer 0
    int lowest, highest; // layers that may hold light; one more each way is cleared
    unsigned parity;     // of x + y + z where the level is even
} footprint;

// Layers of a footprint, both ends included.
typedef struct layer_range {
    int first, last;
} layer_range;

static int min(int a, int b) {
    return a < b ? a : b;
}

static int max(int a, int b) {
    return a > b ? a : b;
}

// The distance from a coordinate in the centre chunk to the chunk before it (side 0), to itself (1)
// or to the one after it (2).
ALWAYS_INLINE int distance_on_axis(int coordinate, int side) {
    return side == 0 ? coordinate + 1 : side == 2 ? 16 - coordinate : 0;
}

ALWAYS_INLINE int distance_to(const changed_cells *source, int column) {
    return distance_on_axis(source->cell & 15, column % 3) +
           distance_on_axis(source->cell >> 4 & 15, column / 3);
}

static int height_of(const changed_cells *source) {
    return source->section * 16 + (source->cell >> 8);
}

// Whether no partly opaque cell, shaped cell or stand-in can lie within `reach` steps. It fetches
// the masks that the footprint needs.
static bool is_unobstructed(incremental_pass *pass, const changed_cells *source, int reach) {
    const chunk_window *window = pass->window;
    const int x = source->cell & 15, z = source->cell >> 4 & 15, y = height_of(source);
    if (window_masks(pass, WINDOW_CENTRE, source->section)->shaped_count > MAX_SHAPES_SEARCHED)
        return false;
#pragma GCC unroll 9
    for (int column = 0; column < WINDOW_COLUMNS; column++) {
        const int left = reach - distance_to(source, column);
        if (left < 0 || !window->masks[column])
            continue;
        if (window->missing[column])
            return false;
        const int last = min((y + left) >> 4, window->section_count - 1);
        for (int section = max(y - left, 0) >> 4; section <= last; section++) {
            const block_masks *masks = window_masks(pass, column, section);
            if (masks->partial_opacities || masks->shaped_count > MAX_SHAPES_SEARCHED)
                return false;
            for (size_t i = 0; i < masks->shaped_count; i++) {
                const int cell = masks->shaped[i].cell;
                if (abs((column % 3 - 1) * 16 + (cell & 15) - x) +
                        abs((column / 3 - 1) * 16 + (cell >> 4 & 15) - z) +
                        abs(section * 16 + (cell >> 8) - y) <=
                    reach)
                    return false;
            }
        }
    }
    return true;
}

ALWAYS_INLINE void clear_layer(footprint *f, int layer) {
    fill_vectors(&f->reached[0][layer], WINDOW_COLUMNS, vec_zero());
    fill_vectors(&f->reached[1][layer], WINDOW_COLUMNS, vec_zero());
}

ALWAYS_INLINE void init_column_layer(footprint *f, const footprint_column *col, int layer) {
    const int y = f->base_y + layer;
    // A section whose masks were not fetched is out of reach.
    const block_masks *masks = col->sections[y >> 4] ? col->sections[y >> 4] : &solid_masks;
    f->passable[layer].of[col->slot] = bit_plane_layer(masks->passable, y & 15);
    f->gray[0][layer].of[col->slot] = f->gray[1][layer].of[col->slot] =
        f->gray[2][layer].of[col->slot] = vec_zero();
}

// Adds a layer to the footprint, and clears the one `beyond` it.
static void add_layer(footprint *f, int layer, int beyond) {
    clear_layer(f, beyond);
    for (const footprint_column *col = f->columns, *end = col + f->reached_count; col < end; col++)
        init_column_layer(f, col, layer);
}

ALWAYS_INLINE bool layer_any(const window_layer *cells) {
    vec all = cells->of[0];
#pragma GCC unroll 8
    for (int slot = 1; slot < WINDOW_COLUMNS; slot++)
        all = vec_or(all, cells->of[slot]);
    return vec_any(all);
}

// Makes room for one more step from `cells`.
ALWAYS_INLINE void extend_layers(footprint *f, const window_layer *cells) {
    const bool down = f->base_y + f->lowest > 0 && layer_any(&cells[f->lowest]);
    const bool up =
        f->base_y + f->highest + 1 < f->window->section_count * 16 && layer_any(&cells[f->highest]);
    if (down) {
        f->lowest--;
        add_layer(f, f->lowest, f->lowest - 1);
    }
    if (up) {
        f->highest++;
        add_layer(f, f->highest, f->highest + 1);
    }
}

// The layers of a column that lie within `steps` of the source. There may be none.
ALWAYS_INLINE layer_range layers_within(const footprint *f, const footprint_column *col,
                                        int steps) {
    const int left = steps - col->distance;
    return (layer_range){max(f->lowest, MIDDLE - left), min(f->highest, MIDDLE + left)};
}

// The cells that touch one of `own`, which is a copy of `*at`, in the same layer.
ALWAYS_INLINE vec touching_in_layer(const vec *at, vec own) {
    const char *bytes = (const char *)at;
    const vec across =
        vec_or(vec_load(bytes - sizeof(uint16_t)), vec_load(bytes + sizeof(uint16_t)));
    return vec_or(vec_or(across, vec_or(vec_shl16(own, 1), vec_shr16(own, 1))),
                  vec_or(vec_shr16(at[-3], 15), vec_shl16(at[3], 15)));
}

// Adds the columns that step number `steps` reaches for the first time.
ALWAYS_INLINE void add_columns(footprint *f, int steps) {
    for (footprint_column *col = f->columns + f->reached_count, *end = f->columns + f->column_count;
         col < end; col++) {
        const vec *outline = &f->outline[1].of[col->slot];
        if (col->distance > steps || !vec_any(touching_in_layer(outline, *outline)))
            continue;
        const footprint_column next = *col;
        *col = f->columns[f->reached_count];
        f->columns[f->reached_count++] = next;
        const layer_range layers = layers_within(f, &next, f->level - 1);
        for (int layer = layers.first; layer <= layers.last; layer++)
            init_column_layer(f, &next, layer);
    }
}

// Takes one step. At an even level it also XORs the cells reached into `gray`.
ALWAYS_INLINE void grow(footprint *f, int steps, bool even, const window_layer *gray) {
    const ptrdiff_t to = (f->reached[!even] - f->reached[even]) * WINDOW_COLUMNS;
    const ptrdiff_t passable = (f->passable - f->reached[even]) * WINDOW_COLUMNS;
    const ptrdiff_t code = even ? (gray - f->reached[even]) * WINDOW_COLUMNS : 0;
    for (const footprint_column *col = f->columns, *end = col + f->reached_count; col < end;
         col++) {
        const layer_range layers = layers_within(f, col, steps);
        vec *at = &f->reached[even][layers.first].of[col->slot], all = vec_zero();
        vec below = at[-WINDOW_COLUMNS], own = *at;
        for (const vec *last = &f->reached[even][layers.last].of[col->slot]; at <= last;
             at += WINDOW_COLUMNS) {
            const vec above = at[WINDOW_COLUMNS];
            const vec cells =
                vec_or(own, vec_and(vec_or(touching_in_layer(at, own), vec_or(below, above)),
                                    at[passable]));
            at[to] = cells;
            all = vec_or(all, cells);
            if (even)
                at[code] = vec_xor(at[code], cells);
            below = own;
            own = above;
        }
        f->outline[1].of[col->slot] = all;
    }
}

static void build_footprint(footprint *f, const chunk_window *window, const changed_cells *source,
                            int level) {
    static const uint16_t one_row[31] = {[15] = 0xFFFF};
    f->window = window;
    f->level = level;
    f->base_y = height_of(source) - MIDDLE;
    f->lowest = f->highest = MIDDLE;
    f->parity = (unsigned)(level + source->cell + (source->cell >> 4) + (source->cell >> 8)) & 1;
    f->columns[0] =
        (footprint_column){WINDOW_CENTRE, WINDOW_CENTRE, 0, window->masks[WINDOW_CENTRE]};
    f->column_count = f->reached_count = 1;
#pragma GCC unroll 9
    for (int column = 0; column < WINDOW_COLUMNS; column++) {
        if (column == WINDOW_CENTRE)
            continue;
        const int distance = distance_to(source, column);
        f->columns[f->column_count] = (footprint_column){column, column % 3 * 3 + column / 3,
                                                         distance, window->masks[column]};
        f->column_count += distance <= level && window->masks[column];
    }
    clear_layer(f, MIDDLE - 1);
    clear_layer(f, MIDDLE);
    add_layer(f, MIDDLE, MIDDLE + 1);
    fill_vectors(f->outline, 3 * WINDOW_COLUMNS, vec_zero());
    const vec cell = vec_and(vec_load(&one_row[15 - (source->cell >> 4 & 15)]),
                             vec_splat16((uint16_t)(1U << (source->cell & 15))));
    f->reached[level & 1][MIDDLE].of[WINDOW_CENTRE] = f->outline[1].of[WINDOW_CENTRE] = cell;
    if (!(level & 1))
        f->gray[__builtin_ctz(level) - 1][MIDDLE].of[WINDOW_CENTRE] = cell;
    while (--level >= 1) {
        const int steps = f->level - level;
        extend_layers(f, f->reached[!(level & 1)]);
        add_columns(f, steps);
        if (level & 1)
            grow(f, steps, false, NULL);
        else
            grow(f, steps, true, f->gray[__builtin_ctz(level) - 1]);
    }
}

// The part of `layers` that lies in the same section as its first.
ALWAYS_INLINE layer_range first_section_of(const footprint *f, layer_range layers) {
    return (layer_range){layers.first,
                         min(layers.last, ((f->base_y + layers.first) | 15) - f->base_y)};
}

// Runs `visit(pass, f, column, part)` on each section's part of the footprint within `steps`.
#define FOR_EACH_PART(visit, steps)                                                                \
    for (const footprint_column *col = f->columns; col < f->columns + f->reached_count; col++)     \
        for (layer_range left = layers_within(f, col, steps), part; left.first <= left.last;       \
             left.first = part.last + 1)                                                           \
    visit(pass, f, col, part = first_section_of(f, left))

// Decodes one layer of the footprint into the four bits of its levels.
ALWAYS_INLINE void footprint_bits(const footprint *f, int slot, int layer, vec bits[4]) {
    const uint64_t odd = 0x5555AAAA5555AAAAU ^ -(uint64_t)((f->parity + f->base_y + layer) & 1);
    bits[3] = f->gray[2][layer].of[slot];
    bits[2] = vec_xor(bits[3], f->gray[1][layer].of[slot]);
    bits[1] = vec_xor(bits[2], f->gray[0][layer].of[slot]);
    bits[0] = vec_and(f->reached[1][layer].of[slot], vec_splat64(odd));
}

// Trims the dark layers from both ends of `part`, and returns the section of the rest, or NULL.
ALWAYS_INLINE window_section *lit_part(incremental_pass *pass, const footprint *f,
                                       const footprint_column *col, layer_range *part) {
    while (part->first <= part->last && !vec_any(f->reached[1][part->first].of[col->slot]))
        part->first++;
    if (part->first > part->last)
        return NULL;
    while (!vec_any(f->reached[1][part->last].of[col->slot]))
        part->last--;
    return window_section_at(pass, col->column, (f->base_y + part->first) >> 4);
}

// Gives each cell the higher of its level and the footprint's.
ALWAYS_INLINE void raise_part(incremental_pass *pass, const footprint *f,
                              const footprint_column *col, layer_range part) {
    window_section *sec = lit_part(pass, f, col, &part);
    light_planes *light = sec ? writable(pass, sec) : NULL;
    if (!light)
        return;
    for (int layer = part.first; layer <= part.last; layer++) {
        uint16_t(*existing)[16] = light->bits[(f->base_y + layer) & 15];
        vec bits[4], differ[4], higher = vec_zero();
        footprint_bits(f, col->slot, layer, bits);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++) {
            differ[bit] = vec_xor(bits[bit], vec_load(existing[bit]));
            higher = vec_or(vec_and_not(higher, differ[bit]), vec_and(bits[bit], differ[bit]));
        }
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            vec_store(existing[bit], vec_xor(bits[bit], vec_and_not(differ[bit], higher)));
    }
}

static void add_dirty_region(incremental_pass *pass, window_section *sec, unsigned levels,
                             layer_changes reach) {
    if (!sec->prepared)
        prepare_section(pass, sec);
    pass->dirty[pass->dirty_count++] =
        (dirty_region){sec, (uint16_t)levels, MANY_CELLS, reach, NULL};
}

// Other sources among the cells that went dark must be propagated again.
static void reseed_part(incremental_pass *pass, const footprint *f, const footprint_column *col,
                        layer_range part, window_section *sec) {
    const block_masks *masks = sec->masks;
    unsigned levels = sec->dynamic_levels, layers = 0;
    for (int layer = part.first; layer <= part.last; layer++) {
        const int y = (f->base_y + layer) & 15;
        const bit_plane *emitters = masks->level_planes;
        for (unsigned left = masks->emissions; left; left &= left - 1)
            if (vec_any(
                    vec_and(bit_plane_layer(emitters++, y), f->reached[0][layer].of[col->slot])))
                levels |= left & -left;
        layers |= 1U << y;
    }
    if (levels)
        add_dirty_region(pass, sec, levels, (layer_changes){.layers = layers});
}

// Zeroes the cells that are no brighter than the footprint, and leaves the set of them in
// reached[0]. A dimmer one lies behind a change that has not been applied yet.
ALWAYS_INLINE void darken_part(incremental_pass *pass, footprint *f, const footprint_column *col,
                               layer_range part) {
    window_section *sec = lit_part(pass, f, col, &part);
    light_planes *light = sec ? writable(pass, sec) : NULL;
    if (!light)
        return;
    vec darkened = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++) {
        uint16_t(*existing)[16] = light->bits[(f->base_y + layer) & 15];
        vec bits[4], brighter = vec_zero();
        footprint_bits(f, col->slot, layer, bits);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++) {
            const vec own = vec_load(existing[bit]), differ = vec_xor(bits[bit], own);
            brighter = vec_or(vec_and_not(brighter, differ), vec_and(own, differ));
        }
        const vec same = vec_and_not(f->reached[1][layer].of[col->slot], brighter);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            vec_store(existing[bit], vec_and_not(vec_load(existing[bit]), same));
        f->reached[0][layer].of[col->slot] = same;
        darkened = vec_or(darkened, same);
    }
    if (vec_any(darkened) && sec->seed_levels)
        reseed_part(pass, f, col, part, sec);
}

// Light of 2 or more that touches a darkened cell is marked dirty, so that it flows back in.
ALWAYS_INLINE void mark_border_dirty(incremental_pass *pass, const footprint *f,
                                     const footprint_column *col, layer_range part) {
    const int section = (f->base_y + part.first) >> 4;
    const light_planes *light = *window_light(pass, col->column, section);
    if (light == pass->dark)
        return;
    vec lit = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++)
        lit = vec_or(lit, at_least(light, (f->base_y + layer) & 15, 2));
    if (!vec_any(lit))
        return;
    change_tracker border = {vec_zero(), vec_zero(), vec_zero()};
    int brightest = 1;
    for (int layer = part.last; layer >= part.first; layer--) {
        const int y = (f->base_y + layer) & 15;
        const vec *dark = &f->reached[0][layer].of[col->slot];
        const vec touched = vec_or(touching_in_layer(dark, *dark),
                                   vec_or(dark[-WINDOW_COLUMNS], dark[WINDOW_COLUMNS]));
        const vec cells = vec_and(touched, at_least(light, y, 2));
        tracker_add(&border, cells);
        while (vec_any(cells) && vec_any(vec_and(cells, at_least(light, y, brightest + 1))))
            brightest++;
    }
    window_section *sec = brightest > 1 ? window_section_at(pass, col->column, section) : NULL;
    if (sec)
        add_dirty_region(pass, sec, (1U << brightest) - 2,
                         tracker_finish(border, (f->base_y + part.first) & 15));
}

static int emission_at(incremental_pass *pass, const changed_cells *change) {
    const chunk_window *window = pass->window;
    int level = masks_emission_at(window_masks(pass, WINDOW_CENTRE, change->section), change->cell);
    for (size_t i = 0; i < window->dynamic_count; i++) {
        const dynamic_source *at = &window->dynamic[i];
        if (at->column == WINDOW_CENTRE && at->section == change->section &&
            at->cell == change->cell)
            level = max(level, at->level);
    }
    return level;
}

static int level_at(incremental_pass *pass, const changed_cells *change) {
    return (int)light_level_at(*window_light(pass, WINDOW_CENTRE, change->section), change->cell);
}

// Whether a neighbour in the same section gives the cell its level, so that nothing depends on
// what it emitted.
static bool is_outshone(incremental_pass *pass, const changed_cells *change, int level) {
    const light_planes *light = *window_light(pass, WINDOW_CENTRE, change->section);
    if (level == 15 ||
        !bit_plane_test(window_masks(pass, WINDOW_CENTRE, change->section)->passable, change->cell))
        return false;
    bool outshone = false;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        outshone |= !cell_on_side(change->cell, face) &&
                    (int)light_level_at(light, cell_beyond(change->cell, face)) > level;
    return outshone;
}

static void remove_source(incremental_pass *pass, footprint *f, const changed_cells *source) {
    const int level = level_at(pass, source);
    if (level <= emission_at(pass, source) || is_outshone(pass, source, level))
        return;
    build_footprint(f, pass->window, source, level);
    FOR_EACH_PART(darken_part, level - 1);
    extend_layers(f, f->reached[0]);
    add_columns(f, level);
    FOR_EACH_PART(mark_border_dirty, level);
}

static void add_source(incremental_pass *pass, footprint *f, const changed_cells *source) {
    const int level = emission_at(pass, source);
    if (level <= level_at(pass, source))
        return;
    build_footprint(f, pass->window, source, level);
    FOR_EACH_PART(raise_part, level - 1);
}

bool update_point_sources(incremental_pass *pass) {
    const chunk_window *window = pass->window;
    const changed_cells *end = window->changes + window->change_count;
    if (window->blocking_changed || window->change_count > MAX_POINT_SOURCES)
        return false;
    for (const changed_cells *change = window->changes; change < end; change++)
        if (change->cell == MANY_CELLS ||
            !is_unobstructed(pass, change, max(level_at(pass, change), emission_at(pass, change))))
            return false;
    footprint *f = arena_alloc(pass->scratch, sizeof *f);
    if (!f || pass->failed)
        return false;
    for (const changed_cells *change = window->changes; change < end && !pass->failed; change++)
        remove_source(pass, f, change);
    for (const changed_cells *change = window->changes; change < end && !pass->failed; change++)
        add_source(pass, f, change);
    return true;
}
