// Point-source updates: the fast path of incremental propagation when only emission has changed, as
// when a torch is placed, broken or carried.
//
// A source's light volume is the light that it alone would give in the dark. With no shapes or
// partial opacity nearby, that grows by one step a level inside a known diamond, which needs no
// lists and no look at the existing light. Adding a source raises the existing light to its volume.
// After removing one, only cells no brighter than its volume can have depended on it: they go dark,
// and the light that borders on them flows back in.
//
// Every step changes the parity of x + y + z, so a volume's odd and even levels lie like the
// colours of a chessboard. A step goes from one colour to the other, and a colour has only half of
// each layer. So one vector holds its cells in a pair of layers.

#include "light/kernel/window_sections.h"

#include <stdlib.h>

// In pairs of layers. A volume spans 14 layers each way, its border one more, and a step reads one
// pair beyond that.
enum { MIDDLE = 9, PAIRS = 2 * MIDDLE + 1 };

// Of more shaped cells in a section, one is nearly always within reach.
enum { MAX_SHAPES_SEARCHED = 24 };

// A colour's planes. The last three hold the upper bits of each cell's level as a Gray code, as in
// single_section.c.
enum { REACHED, PASSABLE, GRAY, PLANES = GRAY + 3, PLANE_VECTORS = PAIRS * WINDOW_COLUMNS };

// A chunk that the volume may reach.
typedef struct volume_column {
    int column;   // of the window
    int place;    // among the vectors of a pair
    int distance; // from the source to its nearest cell in the same layer
    const block_masks *const *sections;
} volume_column;

// A colour is the parity of its levels. A pair has a vector for each of the nine chunks, by x and
// then z, so that rows run on from one chunk into the next. A volume never reaches the window's
// outermost cells, so a step reads only zeros past them.
typedef struct light_volume {
    // See cells_at. It is one array, as a step goes from a vector to all others by fixed offsets.
    vec cells[2 * PLANES * PLANE_VECTORS];
    vec lower[2]; // by colour: the places at which its cell is in the lower layer of a pair
    vec outline[3 * WINDOW_COLUMNS]; // the OR of the last step's pairs, between two pairs of zeros
    volume_column columns[WINDOW_COLUMNS];
    int column_count;
    int reached_count; // the first so many have light; in a cave, few do
    int level;
    int base_y;          // the window's y of the lowest layer of pair 0, which is even
    int end_y;           // above the window
    int source_layer;    // counted from `base_y`
    int lowest, highest; // pairs that may hold light; one more each way is cleared
} light_volume;

// Pairs of layers, both ends included.
typedef struct pair_range {
    int first, last;
} pair_range;

ALWAYS_INLINE vec *cells_at(light_volume *v, int colour, int plane, int pair, int place) {
    return v->cells + (colour * PLANES + plane) * PLANE_VECTORS + (ptrdiff_t)pair * WINDOW_COLUMNS +
           place;
}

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
// the masks that the volume needs.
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

// Exchanges what two vectors hold at the places in `where`. That turns the two layers of a pair
// into its two colours, and back.
ALWAYS_INLINE void exchange_at(vec where, vec *a, vec *b) {
    const vec differ = vec_and(vec_xor(*a, *b), where);
    *a = vec_xor(*a, differ);
    *b = vec_xor(*b, differ);
}

ALWAYS_INLINE int y_of_pair(const light_volume *v, int pair) {
    return v->base_y + 2 * pair;
}

ALWAYS_INLINE void clear_pair(light_volume *v, int pair) {
    fill_vectors(cells_at(v, 0, REACHED, pair, 0), WINDOW_COLUMNS, vec_zero());
    fill_vectors(cells_at(v, 1, REACHED, pair, 0), WINDOW_COLUMNS, vec_zero());
}

ALWAYS_INLINE void init_column_pair(light_volume *v, const volume_column *col, int pair) {
    const int y = y_of_pair(v, pair);
    // A section whose masks were not fetched is out of reach.
    const block_masks *masks = col->sections[y >> 4] ? col->sections[y >> 4] : &solid_masks;
    vec passable[2] = {bit_plane_layer(masks->passable, y & 15),
                       bit_plane_layer(masks->passable, (y & 15) + 1)};
    exchange_at(v->lower[1], &passable[0], &passable[1]);
#pragma GCC unroll 2
    for (int colour = 0; colour < 2; colour++) {
        vec *gray = cells_at(v, colour, GRAY, pair, col->place);
        *cells_at(v, colour, PASSABLE, pair, col->place) = passable[colour];
        gray[0] = gray[PLANE_VECTORS] = gray[2 * PLANE_VECTORS] = vec_zero();
    }
}

// Adds a pair to the volume, and clears the one `beyond` it.
static void add_pair(light_volume *v, int pair, int beyond) {
    clear_pair(v, beyond);
    for (const volume_column *col = v->columns, *end = col + v->reached_count; col < end; col++)
        init_column_pair(v, col, pair);
}

ALWAYS_INLINE vec reached_in_any_column(light_volume *v, int colour, int pair) {
    const vec *cells = cells_at(v, colour, REACHED, pair, 0);
    vec all = cells[0];
#pragma GCC unroll 8
    for (int place = 1; place < WINDOW_COLUMNS; place++)
        all = vec_or(all, cells[place]);
    return all;
}

// Makes room for step number `steps`, which starts from a colour.
ALWAYS_INLINE void extend_pairs(light_volume *v, int from, int steps) {
    const bool down = v->source_layer - steps < 2 * v->lowest && y_of_pair(v, v->lowest) > 0 &&
                      vec_any(vec_and(reached_in_any_column(v, from, v->lowest), v->lower[from]));
    const bool up =
        v->source_layer + steps > 2 * v->highest + 1 && y_of_pair(v, v->highest + 1) < v->end_y &&
        vec_any(vec_and_not(reached_in_any_column(v, from, v->highest), v->lower[from]));
    if (down) {
        v->lowest--;
        add_pair(v, v->lowest, v->lowest - 1);
    }
    if (up) {
        v->highest++;
        add_pair(v, v->highest, v->highest + 1);
    }
}

// The pairs of a column that lie within `steps` of the source. There may be none.
ALWAYS_INLINE pair_range pairs_within(const light_volume *v, const volume_column *col, int steps) {
    const int left = steps - col->distance;
    return (pair_range){max(v->lowest, (v->source_layer - left) >> 1),
                        min(v->highest, (v->source_layer + left) >> 1)};
}

// The places that touch one of `own`, which is a copy of `*at`.
ALWAYS_INLINE vec touching_in_layer(const vec *at, vec own) {
    const char *bytes = (const char *)at;
    const vec across =
        vec_or(vec_load(bytes - sizeof(uint16_t)), vec_load(bytes + sizeof(uint16_t)));
    return vec_or(vec_or(across, vec_or(vec_shl16(own, 1), vec_shr16(own, 1))),
                  vec_or(vec_shr16(at[-3], 15), vec_shl16(at[3], 15)));
}

// Adds the columns that step number `steps` reaches for the first time.
ALWAYS_INLINE void add_columns(light_volume *v, int steps) {
    for (volume_column *col = v->columns + v->reached_count, *end = v->columns + v->column_count;
         col < end; col++) {
        if (col->distance > steps)
            continue;
        // Its own outline is empty. Those beside it have just been stored, so must be loaded whole.
        const vec *at = v->outline + WINDOW_COLUMNS + col->place;
        const vec across =
            vec_or(vec_rows_down(vec_zero(), at[-1]), vec_rows_up(vec_zero(), at[1]));
        if (!vec_any(vec_or(across, vec_or(vec_shr16(at[-3], 15), vec_shl16(at[3], 15)))))
            continue;
        const volume_column next = *col;
        *col = v->columns[v->reached_count];
        v->columns[v->reached_count++] = next;
        const pair_range pairs = pairs_within(v, &next, v->level - 1);
        for (int pair = pairs.first; pair <= pairs.last; pair++)
            init_column_pair(v, &next, pair);
    }
}

// The plane of the Gray code that changes between a level, from 2 up, and the one two below it.
ALWAYS_INLINE int gray_of_level(int level) {
    return GRAY + __builtin_ctz(level >> 1);
}

// Takes the step that gives `level`. With `has_code`, it XORs the cells reached into the Gray code.
ALWAYS_INLINE void grow(light_volume *v, int level, bool has_code) {
    const int to = level & 1, from = !to;
    // From a place that `from` has reached to the same in the planes of `to`.
    const ptrdiff_t reached = (to - from) * PLANES * PLANE_VECTORS;
    const ptrdiff_t passable = reached + PASSABLE * PLANE_VECTORS;
    const ptrdiff_t code = has_code ? reached + gray_of_level(level) * PLANE_VECTORS : 0;
    const vec lower = v->lower[to];
    const int steps = v->level - level;
    for (const volume_column *col = v->columns, *end = col + v->reached_count; col < end; col++) {
        const pair_range pairs = pairs_within(v, col, steps);
        vec *at = cells_at(v, from, REACHED, pairs.first, col->place), all = vec_zero();
        vec below = at[-WINDOW_COLUMNS], own = *at;
        for (const vec *last = cells_at(v, from, REACHED, pairs.last, col->place); at <= last;
             at += WINDOW_COLUMNS) {
            const vec above = at[WINDOW_COLUMNS];
            const vec other_pairs = vec_xor(above, vec_and(vec_xor(above, below), lower));
            const vec touched = vec_or(touching_in_layer(at, own), vec_or(own, other_pairs));
            const vec cells = vec_or(at[reached], vec_and(touched, at[passable]));
            at[reached] = cells;
            all = vec_or(all, cells);
            if (has_code)
                at[code] = vec_xor(at[code], cells);
            below = own;
            own = above;
        }
        v->outline[WINDOW_COLUMNS + col->place] = all;
    }
}

static void begin_volume(light_volume *v, const chunk_window *window, const changed_cells *source,
                         int level) {
    v->level = level;
    v->base_y = (height_of(source) & ~1) - 2 * MIDDLE;
    v->end_y = window->section_count * 16;
    v->source_layer = height_of(source) - v->base_y;
    v->lowest = v->highest = MIDDLE;
    const unsigned parity =
        (unsigned)(level + source->cell + (source->cell >> 4) + (source->cell >> 8)) & 1;
    const uint64_t odd_places = 0x5555AAAA5555AAAAU ^ -(uint64_t)parity;
    v->lower[1] = vec_splat64(odd_places);
    v->lower[0] = vec_splat64(~odd_places);
    v->columns[0] = (volume_column){WINDOW_CENTRE, WINDOW_CENTRE, 0, window->masks[WINDOW_CENTRE]};
    v->column_count = v->reached_count = 1;
#pragma GCC unroll 9
    for (int column = 0; column < WINDOW_COLUMNS; column++) {
        if (column == WINDOW_CENTRE)
            continue;
        const int distance = distance_to(source, column);
        v->columns[v->column_count] =
            (volume_column){column, column % 3 * 3 + column / 3, distance, window->masks[column]};
        v->column_count += distance <= level && window->masks[column];
    }
    clear_pair(v, MIDDLE - 1);
    clear_pair(v, MIDDLE);
    add_pair(v, MIDDLE, MIDDLE + 1);
    fill_vectors(v->outline, 3 * WINDOW_COLUMNS, vec_zero());
    const vec cell = layer_of_cell(source->cell);
    v->outline[WINDOW_COLUMNS + WINDOW_CENTRE] = cell;
    *cells_at(v, level & 1, REACHED, MIDDLE, WINDOW_CENTRE) = cell;
    if (level > 1)
        *cells_at(v, level & 1, gray_of_level(level), MIDDLE, WINDOW_CENTRE) = cell;
}

static void build_volume(light_volume *v, const chunk_window *window, const changed_cells *source,
                         int level) {
    begin_volume(v, window, source, level);
    while (--level >= 1) {
        extend_pairs(v, !(level & 1), v->level - level);
        add_columns(v, v->level - level);
        if (level > 1)
            grow(v, level, true);
        else
            grow(v, 1, false);
    }
}

// The part of `pairs` that lies in the same section as its first.
ALWAYS_INLINE pair_range first_section_of(const light_volume *v, pair_range pairs) {
    return (pair_range){pairs.first,
                        min(pairs.last, ((y_of_pair(v, pairs.first) | 15) - v->base_y) >> 1)};
}

// Runs `visit(pass, v, column, part)` on each section's part of the volume within `steps`.
#define FOR_EACH_PART(visit, steps)                                                                \
    for (const volume_column *col = v->columns; col < v->columns + v->reached_count; col++)        \
        for (pair_range left = pairs_within(v, col, steps), part; left.first <= left.last;         \
             left.first = part.last + 1)                                                           \
    visit(pass, v, col, part = first_section_of(v, left))

// Decodes one pair of the volume into the four bits of the levels in its lower and upper layer.
ALWAYS_INLINE void volume_bits(light_volume *v, int place, int pair, vec bits[2][4]) {
    vec of_even = vec_zero(), of_odd = vec_zero();
#pragma GCC unroll 3
    for (int bit = 3; bit >= 1; bit--) {
        bits[0][bit] = of_even = vec_xor(of_even, *cells_at(v, 0, GRAY + bit - 1, pair, place));
        bits[1][bit] = of_odd = vec_xor(of_odd, *cells_at(v, 1, GRAY + bit - 1, pair, place));
        exchange_at(v->lower[1], &bits[0][bit], &bits[1][bit]);
    }
    bits[0][0] = vec_and(*cells_at(v, 1, REACHED, pair, place), v->lower[1]);
    bits[1][0] = vec_and_not(*cells_at(v, 1, REACHED, pair, place), v->lower[1]);
}

ALWAYS_INLINE bool pair_is_lit(light_volume *v, int place, int pair) {
    return vec_any(
        vec_or(*cells_at(v, 0, REACHED, pair, place), *cells_at(v, 1, REACHED, pair, place)));
}

// Trims the dark pairs from both ends of `part`, and returns the section of the rest, or NULL.
ALWAYS_INLINE window_section *lit_part(incremental_pass *pass, light_volume *v,
                                       const volume_column *col, pair_range *part) {
    while (part->first <= part->last && !pair_is_lit(v, col->place, part->first))
        part->first++;
    if (part->first > part->last)
        return NULL;
    while (!pair_is_lit(v, col->place, part->last))
        part->last--;
    return window_section_at(pass, col->column, y_of_pair(v, part->first) >> 4);
}

// Gives each cell the higher of its level and the volume's.
ALWAYS_INLINE void raise_part(incremental_pass *pass, light_volume *v, const volume_column *col,
                              pair_range part) {
    window_section *sec = lit_part(pass, v, col, &part);
    light_planes *light = sec ? writable(pass, sec) : NULL;
    if (!light)
        return;
    const int place = col->place;
    for (int pair = part.first, y = y_of_pair(v, pair) & 15; pair <= part.last; pair++) {
        vec bits[2][4];
        volume_bits(v, place, pair, bits);
#pragma GCC unroll 2
        for (int upper = 0; upper < 2; upper++, y++) {
            vec differ[4], higher = vec_zero();
#pragma GCC unroll 4
            for (int bit = 0; bit < 4; bit++) {
                differ[bit] = vec_xor(bits[upper][bit], vec_load(light->bits[y][bit]));
                higher = vec_or(vec_and_not(higher, differ[bit]),
                                vec_and(bits[upper][bit], differ[bit]));
            }
#pragma GCC unroll 4
            for (int bit = 0; bit < 4; bit++)
                vec_store(light->bits[y][bit],
                          vec_xor(bits[upper][bit], vec_and_not(differ[bit], higher)));
        }
    }
}

static void add_dirty_region(incremental_pass *pass, window_section *sec, unsigned levels,
                             layer_changes reach) {
    if (!sec->prepared)
        prepare_section(pass, sec);
    pass->dirty[pass->dirty_count++] =
        (dirty_region){sec, (uint16_t)levels, MANY_CELLS, reach, NULL};
}

// The cells that went dark in the lower (0) or `upper` layer of a pair. They take the place of
// those that the volume has reached.
ALWAYS_INLINE vec *darkened_cells(light_volume *v, int place, int pair, int upper) {
    return cells_at(v, upper, REACHED, pair, place);
}

// Other sources among the cells that went dark must be propagated again.
static void reseed_part(incremental_pass *pass, light_volume *v, const volume_column *col,
                        pair_range part, window_section *sec) {
    const block_masks *masks = sec->masks;
    const int lowest = y_of_pair(v, part.first) & 15, count = 2 * (part.last - part.first + 1);
    unsigned levels = sec->dynamic_levels;
    const bit_plane *emitters = masks->level_planes;
    for (unsigned left = masks->emissions; left; left &= left - 1, emitters++) {
        vec found = vec_zero();
        for (int pair = part.first, y = lowest; pair <= part.last; pair++, y += 2)
            found = vec_or(found, vec_or(vec_and(bit_plane_layer(emitters, y),
                                                 *darkened_cells(v, col->place, pair, 0)),
                                         vec_and(bit_plane_layer(emitters, y + 1),
                                                 *darkened_cells(v, col->place, pair, 1))));
        levels |= vec_any(found) ? left & -left : 0;
    }
    if (levels)
        add_dirty_region(pass, sec, levels,
                         (layer_changes){.layers = ((1U << count) - 1) << lowest});
}

// Zeroes the cells that are no brighter than the volume, and leaves them as its darkened_cells. A
// dimmer one lies behind a change that has not been applied yet.
ALWAYS_INLINE void darken_part(incremental_pass *pass, light_volume *v, const volume_column *col,
                               pair_range part) {
    window_section *sec = lit_part(pass, v, col, &part);
    light_planes *light = sec ? writable(pass, sec) : NULL;
    if (!light)
        return;
    const int place = col->place;
    for (int pair = part.first, y = y_of_pair(v, pair) & 15; pair <= part.last; pair++) {
        vec bits[2][4],
            lit[2] = {*cells_at(v, 0, REACHED, pair, place), *cells_at(v, 1, REACHED, pair, place)};
        volume_bits(v, place, pair, bits);
        exchange_at(v->lower[1], &lit[0], &lit[1]);
#pragma GCC unroll 2
        for (int upper = 0; upper < 2; upper++, y++) {
            vec brighter = vec_zero();
#pragma GCC unroll 4
            for (int bit = 0; bit < 4; bit++) {
                const vec own = vec_load(light->bits[y][bit]),
                          differ = vec_xor(bits[upper][bit], own);
                brighter = vec_or(vec_and_not(brighter, differ), vec_and(own, differ));
            }
            const vec dark = *darkened_cells(v, place, pair, upper) =
                vec_and_not(lit[upper], brighter);
#pragma GCC unroll 4
            for (int bit = 0; bit < 4; bit++)
                vec_store(light->bits[y][bit], vec_and_not(vec_load(light->bits[y][bit]), dark));
        }
    }
    if (sec->seed_levels)
        reseed_part(pass, v, col, part, sec);
}

// Light of 2 or more that touches a darkened cell is marked dirty, so that it flows back in.
ALWAYS_INLINE void mark_border_dirty(incremental_pass *pass, light_volume *v,
                                     const volume_column *col, pair_range part) {
    const int section = y_of_pair(v, part.first) >> 4;
    const int lowest = y_of_pair(v, part.first) & 15, highest = (y_of_pair(v, part.last) & 15) + 1;
    const light_planes *light = *window_light(pass, col->column, section);
    if (light == pass->dark)
        return;
    vec lit = vec_zero();
    for (int y = lowest; y < highest; y += 2)
        lit = vec_or(lit, vec_or(at_least(light, y, 2), at_least(light, y + 1, 2)));
    if (!vec_any(lit))
        return;
    change_tracker border = {vec_zero(), vec_zero(), vec_zero()};
    int brightest = 1;
    for (int y = highest; y >= lowest; y--) {
        const int pair = part.first + (y - lowest) / 2, upper = y & 1;
        const vec *dark = darkened_cells(v, col->place, pair, upper);
        const vec touched = vec_or(touching_in_layer(dark, *dark),
                                   vec_or(*darkened_cells(v, col->place, pair + upper - 1, !upper),
                                          *darkened_cells(v, col->place, pair + upper, !upper)));
        const vec cells = vec_and(touched, at_least(light, y, 2));
        tracker_add(&border, cells);
        while (vec_any(cells) && vec_any(vec_and(cells, at_least(light, y, brightest + 1))))
            brightest++;
    }
    window_section *sec = brightest > 1 ? window_section_at(pass, col->column, section) : NULL;
    if (sec)
        add_dirty_region(pass, sec, (1U << brightest) - 2, tracker_finish(border, lowest));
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

static void remove_source(incremental_pass *pass, light_volume *v, const changed_cells *source) {
    const int level = level_at(pass, source);
    if (level <= emission_at(pass, source) || is_outshone(pass, source, level))
        return;
    build_volume(v, pass->window, source, level);
    extend_pairs(v, 1, level);
    FOR_EACH_PART(darken_part, level - 1);
    add_columns(v, level);
    FOR_EACH_PART(mark_border_dirty, level);
}

static void add_source(incremental_pass *pass, light_volume *v, const changed_cells *source) {
    const int level = emission_at(pass, source);
    if (level <= level_at(pass, source))
        return;
    build_volume(v, pass->window, source, level);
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
    light_volume *v = arena_alloc(pass->scratch, sizeof *v);
    if (!v || pass->failed)
        return false;
    for (const changed_cells *change = window->changes; change < end && !pass->failed; change++)
        remove_source(pass, v, change);
    for (const changed_cells *change = window->changes; change < end && !pass->failed; change++)
        add_source(pass, v, change);
    return true;
}
