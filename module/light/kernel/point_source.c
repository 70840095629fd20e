// Point-source updates: the fast path of incremental propagation when only emission has changed, as
// when a torch is placed, broken or carried.
//
// A source's light volume is the light that it alone would give in the dark. With no shapes or
// partial opacity nearby, that grows by one step a level inside a known diamond, which needs no
// lists and no look at the existing light. Adding a source raises the existing light to its volume.
// After removing one, only cells no brighter than its volume can have depended on it: they go dark,
// and the light that borders on them flows back in.

#include "light/kernel/window_sections.h"

#include <stdlib.h>

// A volume spans 14 layers each way, its border one more, and a step reads one beyond that.
enum { MIDDLE = 16, LAYERS = 2 * MIDDLE + 1 };

// Of more shaped cells in a section, one is nearly always within reach.
enum { MAX_SHAPES_SEARCHED = 24 };

// One layer of all nine chunks, by x and then z, so that rows run on from one chunk into the next.
// A volume never reaches the window's outermost cells, so a step reads only zeros past them.
typedef struct window_layer {
    vec of[WINDOW_COLUMNS];
} window_layer;

// A chunk that the volume may reach.
typedef struct volume_column {
    int column;   // of the window
    int place;    // in a window_layer
    int distance; // from the source to its nearest cell in the same layer
    const block_masks *const *sections;
} volume_column;

typedef struct light_volume {
    // The cells that hold some level or more, by the parity of that level.
    window_layer reached[2][LAYERS];
    window_layer passable[LAYERS];
    // The upper three bits of each cell's level as a Gray code, as in single_section.c. The lowest
    // bit follows from the cell's position, as every step changes the parity of x + y + z.
    window_layer gray[3][LAYERS];
    window_layer outline[3]; // the OR of all layers, between two of zeros
    const chunk_window *window;
    volume_column columns[WINDOW_COLUMNS];
    int column_count;
    int reached_count; // the first so many have light; in a cave, few do
    int level;
    int base_y;          // the window's y of layer 0
    int lowest, highest; // layers that may hold light; one more each way is cleared
    unsigned parity;     // of x + y + z where the level is even
} light_volume;

// Layers of a volume, both ends included.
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

ALWAYS_INLINE void clear_layer(light_volume *v, int layer) {
    fill_vectors(&v->reached[0][layer], WINDOW_COLUMNS, vec_zero());
    fill_vectors(&v->reached[1][layer], WINDOW_COLUMNS, vec_zero());
}

ALWAYS_INLINE void init_column_layer(light_volume *v, const volume_column *col, int layer) {
    const int y = v->base_y + layer;
    // A section whose masks were not fetched is out of reach.
    const block_masks *masks = col->sections[y >> 4] ? col->sections[y >> 4] : &solid_masks;
    v->passable[layer].of[col->place] = bit_plane_layer(masks->passable, y & 15);
    v->gray[0][layer].of[col->place] = v->gray[1][layer].of[col->place] =
        v->gray[2][layer].of[col->place] = vec_zero();
}

// Adds a layer to the volume, and clears the one `beyond` it.
static void add_layer(light_volume *v, int layer, int beyond) {
    clear_layer(v, beyond);
    for (const volume_column *col = v->columns, *end = col + v->reached_count; col < end; col++)
        init_column_layer(v, col, layer);
}

ALWAYS_INLINE bool layer_any(const window_layer *cells) {
    vec all = cells->of[0];
#pragma GCC unroll 8
    for (int place = 1; place < WINDOW_COLUMNS; place++)
        all = vec_or(all, cells->of[place]);
    return vec_any(all);
}

// Makes room for one more step from `cells`.
ALWAYS_INLINE void extend_layers(light_volume *v, const window_layer *cells) {
    const bool down = v->base_y + v->lowest > 0 && layer_any(&cells[v->lowest]);
    const bool up =
        v->base_y + v->highest + 1 < v->window->section_count * 16 && layer_any(&cells[v->highest]);
    if (down) {
        v->lowest--;
        add_layer(v, v->lowest, v->lowest - 1);
    }
    if (up) {
        v->highest++;
        add_layer(v, v->highest, v->highest + 1);
    }
}

// The layers of a column that lie within `steps` of the source. There may be none.
ALWAYS_INLINE layer_range layers_within(const light_volume *v, const volume_column *col,
                                        int steps) {
    const int left = steps - col->distance;
    return (layer_range){max(v->lowest, MIDDLE - left), min(v->highest, MIDDLE + left)};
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
ALWAYS_INLINE void add_columns(light_volume *v, int steps) {
    for (volume_column *col = v->columns + v->reached_count, *end = v->columns + v->column_count;
         col < end; col++) {
        const vec *outline = &v->outline[1].of[col->place];
        if (col->distance > steps || !vec_any(touching_in_layer(outline, *outline)))
            continue;
        const volume_column next = *col;
        *col = v->columns[v->reached_count];
        v->columns[v->reached_count++] = next;
        const layer_range layers = layers_within(v, &next, v->level - 1);
        for (int layer = layers.first; layer <= layers.last; layer++)
            init_column_layer(v, &next, layer);
    }
}

// Takes one step. At an even level it also XORs the cells reached into `gray`.
ALWAYS_INLINE void grow(light_volume *v, int steps, bool even, const window_layer *gray) {
    const ptrdiff_t to = (v->reached[!even] - v->reached[even]) * WINDOW_COLUMNS;
    const ptrdiff_t passable = (v->passable - v->reached[even]) * WINDOW_COLUMNS;
    const ptrdiff_t code = even ? (gray - v->reached[even]) * WINDOW_COLUMNS : 0;
    for (const volume_column *col = v->columns, *end = col + v->reached_count; col < end; col++) {
        const layer_range layers = layers_within(v, col, steps);
        vec *at = &v->reached[even][layers.first].of[col->place], all = vec_zero();
        vec below = at[-WINDOW_COLUMNS], own = *at;
        for (const vec *last = &v->reached[even][layers.last].of[col->place]; at <= last;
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
        v->outline[1].of[col->place] = all;
    }
}

static void build_volume(light_volume *v, const chunk_window *window, const changed_cells *source,
                         int level) {
    v->window = window;
    v->level = level;
    v->base_y = height_of(source) - MIDDLE;
    v->lowest = v->highest = MIDDLE;
    v->parity = (unsigned)(level + source->cell + (source->cell >> 4) + (source->cell >> 8)) & 1;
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
    clear_layer(v, MIDDLE - 1);
    clear_layer(v, MIDDLE);
    add_layer(v, MIDDLE, MIDDLE + 1);
    fill_vectors(v->outline, 3 * WINDOW_COLUMNS, vec_zero());
    const vec cell = layer_of_cell(source->cell);
    v->reached[level & 1][MIDDLE].of[WINDOW_CENTRE] = v->outline[1].of[WINDOW_CENTRE] = cell;
    if (!(level & 1))
        v->gray[__builtin_ctz(level) - 1][MIDDLE].of[WINDOW_CENTRE] = cell;
    while (--level >= 1) {
        const int steps = v->level - level;
        extend_layers(v, v->reached[!(level & 1)]);
        add_columns(v, steps);
        if (level & 1)
            grow(v, steps, false, NULL);
        else
            grow(v, steps, true, v->gray[__builtin_ctz(level) - 1]);
    }
}

// The part of `layers` that lies in the same section as its first.
ALWAYS_INLINE layer_range first_section_of(const light_volume *v, layer_range layers) {
    return (layer_range){layers.first,
                         min(layers.last, ((v->base_y + layers.first) | 15) - v->base_y)};
}

// Runs `visit(pass, v, column, part)` on each section's part of the volume within `steps`.
#define FOR_EACH_PART(visit, steps)                                                                \
    for (const volume_column *col = v->columns; col < v->columns + v->reached_count; col++)        \
        for (layer_range left = layers_within(v, col, steps), part; left.first <= left.last;       \
             left.first = part.last + 1)                                                           \
    visit(pass, v, col, part = first_section_of(v, left))

// Decodes one layer of the volume into the four bits of its levels.
ALWAYS_INLINE void volume_bits(const light_volume *v, int place, int layer, vec bits[4]) {
    const uint64_t odd = 0x5555AAAA5555AAAAU ^ -(uint64_t)((v->parity + v->base_y + layer) & 1);
    bits[3] = v->gray[2][layer].of[place];
    bits[2] = vec_xor(bits[3], v->gray[1][layer].of[place]);
    bits[1] = vec_xor(bits[2], v->gray[0][layer].of[place]);
    bits[0] = vec_and(v->reached[1][layer].of[place], vec_splat64(odd));
}

// Trims the dark layers from both ends of `part`, and returns the section of the rest, or NULL.
ALWAYS_INLINE window_section *lit_part(incremental_pass *pass, const light_volume *v,
                                       const volume_column *col, layer_range *part) {
    while (part->first <= part->last && !vec_any(v->reached[1][part->first].of[col->place]))
        part->first++;
    if (part->first > part->last)
        return NULL;
    while (!vec_any(v->reached[1][part->last].of[col->place]))
        part->last--;
    return window_section_at(pass, col->column, (v->base_y + part->first) >> 4);
}

// Gives each cell the higher of its level and the volume's.
ALWAYS_INLINE void raise_part(incremental_pass *pass, const light_volume *v,
                              const volume_column *col, layer_range part) {
    window_section *sec = lit_part(pass, v, col, &part);
    light_planes *light = sec ? writable(pass, sec) : NULL;
    if (!light)
        return;
    for (int layer = part.first; layer <= part.last; layer++) {
        uint16_t(*existing)[16] = light->bits[(v->base_y + layer) & 15];
        vec bits[4], differ[4], higher = vec_zero();
        volume_bits(v, col->place, layer, bits);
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
static void reseed_part(incremental_pass *pass, const light_volume *v, const volume_column *col,
                        layer_range part, window_section *sec) {
    const block_masks *masks = sec->masks;
    unsigned levels = sec->dynamic_levels, layers = 0;
    for (int layer = part.first; layer <= part.last; layer++) {
        const int y = (v->base_y + layer) & 15;
        const bit_plane *emitters = masks->level_planes;
        for (unsigned left = masks->emissions; left; left &= left - 1)
            if (vec_any(
                    vec_and(bit_plane_layer(emitters++, y), v->reached[0][layer].of[col->place])))
                levels |= left & -left;
        layers |= 1U << y;
    }
    if (levels)
        add_dirty_region(pass, sec, levels, (layer_changes){.layers = layers});
}

// Zeroes the cells that are no brighter than the volume, and leaves the set of them in
// reached[0]. A dimmer one lies behind a change that has not been applied yet.
ALWAYS_INLINE void darken_part(incremental_pass *pass, light_volume *v, const volume_column *col,
                               layer_range part) {
    window_section *sec = lit_part(pass, v, col, &part);
    light_planes *light = sec ? writable(pass, sec) : NULL;
    if (!light)
        return;
    vec darkened = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++) {
        uint16_t(*existing)[16] = light->bits[(v->base_y + layer) & 15];
        vec bits[4], brighter = vec_zero();
        volume_bits(v, col->place, layer, bits);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++) {
            const vec own = vec_load(existing[bit]), differ = vec_xor(bits[bit], own);
            brighter = vec_or(vec_and_not(brighter, differ), vec_and(own, differ));
        }
        const vec same = vec_and_not(v->reached[1][layer].of[col->place], brighter);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            vec_store(existing[bit], vec_and_not(vec_load(existing[bit]), same));
        v->reached[0][layer].of[col->place] = same;
        darkened = vec_or(darkened, same);
    }
    if (vec_any(darkened) && sec->seed_levels)
        reseed_part(pass, v, col, part, sec);
}

// Light of 2 or more that touches a darkened cell is marked dirty, so that it flows back in.
ALWAYS_INLINE void mark_border_dirty(incremental_pass *pass, const light_volume *v,
                                     const volume_column *col, layer_range part) {
    const int section = (v->base_y + part.first) >> 4;
    const light_planes *light = *window_light(pass, col->column, section);
    if (light == pass->dark)
        return;
    vec lit = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++)
        lit = vec_or(lit, at_least(light, (v->base_y + layer) & 15, 2));
    if (!vec_any(lit))
        return;
    change_tracker border = {vec_zero(), vec_zero(), vec_zero()};
    int brightest = 1;
    for (int layer = part.last; layer >= part.first; layer--) {
        const int y = (v->base_y + layer) & 15;
        const vec *dark = &v->reached[0][layer].of[col->place];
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
                         tracker_finish(border, (v->base_y + part.first) & 15));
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
    FOR_EACH_PART(darken_part, level - 1);
    extend_layers(v, v->reached[0]);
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
