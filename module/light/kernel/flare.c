// A flare is the light that one cell would give in the dark. With nothing but open and closed cells
// around, it grows by one step a level inside a known diamond, which needs no lists and no look at
// the kept light. A new source raises the kept light to its flare. Where a source has gone, only
// cells that equal its flare can have depended on it: they go dark, and what borders on them flows
// back in.

#include "light/kernel/flare.h"

#include <stdlib.h>

// A flare spans 14 layers each way, its rim one more, and a step reads one beyond that.
enum { MIDDLE = 16, LAYERS = 2 * MIDDLE + 1 };

// A layer of the window, by x and then z, so that rows run on from one chunk into the next. A flare
// never reaches the window's outermost cells, so what a step reads past them is always clear.
typedef struct sheet {
    vec of[WINDOW_COLUMNS];
} sheet;

typedef struct stack {
    int column;   // of the window
    int slot;     // in a sheet
    int distance; // from the source to its nearest cell in the same layer
    const terrain *const *sections;
} stack;

typedef struct flare {
    // The cells that hold some level or more, by the parity of that level.
    sheet reached[2][LAYERS];
    sheet open[LAYERS];
    // The upper three bits of each cell's level as a Gray code, as in lone.c. The lowest bit
    // follows from the cell's position, as every step changes the parity of x + y + z.
    sheet gray[3][LAYERS];
    sheet outline[3]; // the OR of all layers, between two clear sheets
    const window *around;
    stack stacks[WINDOW_COLUMNS];
    int stack_count;
    int entered; // the first so many have light; in a cave most never get any
    int level;
    int floor;           // the window's y of layer 0
    int lowest, highest; // layers that may hold light; those beside them are ready to be read
    unsigned parity;     // of x + y + z where the level is even
} flare;

// Layers of one stack, both included.
typedef struct span {
    int first, last;
} span;

static int min(int a, int b) {
    return a < b ? a : b;
}

static int max(int a, int b) {
    return a > b ? a : b;
}

// From a coordinate in the centre chunk to the chunk before (0), itself (1) or the one after (2).
ALWAYS_INLINE int gap(int coordinate, int side) {
    return side == 0 ? coordinate + 1 : side == 2 ? 16 - coordinate : 0;
}

ALWAYS_INLINE int distance_to(const touch *source, int column) {
    return gap(source->cell & 15, column % 3) + gap(source->cell >> 4 & 15, column / 3);
}

static int height_of(const touch *source) {
    return source->section * 16 + (source->cell >> 8);
}

// Whether no murky or shaped cell lies within `reach` steps.
static bool is_plain_around(const window *around, const touch *source, int reach) {
    const int x = source->cell & 15, z = source->cell >> 4 & 15, y = height_of(source);
#pragma GCC unroll 9
    for (int column = 0; column < WINDOW_COLUMNS; column++) {
        const int left = reach - distance_to(source, column);
        if (left < 0 || !around->terrain[column])
            continue;
        const int last = min((y + left) >> 4, around->section_count - 1);
        for (int section = max(y - left, 0) >> 4; section <= last; section++) {
            const terrain *blocks = around->terrain[column][section];
            if (blocks->opacities)
                return false;
            for (size_t i = 0; i < blocks->shaped_count; i++) {
                const int cell = blocks->shaped[i].cell;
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

ALWAYS_INLINE void ready_layer(flare *f, int layer) {
    fill_vectors(&f->reached[0][layer], WINDOW_COLUMNS, vec_zero());
    fill_vectors(&f->reached[1][layer], WINDOW_COLUMNS, vec_zero());
}

ALWAYS_INLINE void ready_cells(flare *f, const stack *s, int layer) {
    const int y = f->floor + layer;
    f->open[layer].of[s->slot] = bit_plane_layer(s->sections[y >> 4]->open, y & 15);
    f->gray[0][layer].of[s->slot] = f->gray[1][layer].of[s->slot] = f->gray[2][layer].of[s->slot] =
        vec_zero();
}

// Takes in one more layer, and readies the one `beyond` it.
static void enter_layer(flare *f, int layer, int beyond) {
    ready_layer(f, beyond);
    for (const stack *s = f->stacks, *end = s + f->entered; s < end; s++)
        ready_cells(f, s, layer);
}

ALWAYS_INLINE bool sheet_any(const sheet *cells) {
    vec all = cells->of[0];
#pragma GCC unroll 8
    for (int slot = 1; slot < WINDOW_COLUMNS; slot++)
        all = vec_or(all, cells->of[slot]);
    return vec_any(all);
}

// Makes room for one more step from `cells`.
ALWAYS_INLINE void widen(flare *f, const sheet *cells) {
    const bool down = f->floor + f->lowest > 0 && sheet_any(&cells[f->lowest]);
    const bool up =
        f->floor + f->highest + 1 < f->around->section_count * 16 && sheet_any(&cells[f->highest]);
    if (down) {
        f->lowest--;
        enter_layer(f, f->lowest, f->lowest - 1);
    }
    if (up) {
        f->highest++;
        enter_layer(f, f->highest, f->highest + 1);
    }
}

// The layers of a stack that lie within `steps` of the source. It may be empty.
ALWAYS_INLINE span within(const flare *f, const stack *s, int steps) {
    const int left = steps - s->distance;
    return (span){max(f->lowest, MIDDLE - left), min(f->highest, MIDDLE + left)};
}

// The cells that touch one of `own`, which is a copy of `*at`, in the same sheet.
ALWAYS_INLINE vec touching_in_sheet(const vec *at, vec own) {
    const char *bytes = (const char *)at;
    const vec across =
        vec_or(vec_load(bytes - sizeof(uint16_t)), vec_load(bytes + sizeof(uint16_t)));
    return vec_or(vec_or(across, vec_or(vec_shl16(own, 1), vec_shr16(own, 1))),
                  vec_or(vec_shr16(at[-3], 15), vec_shl16(at[3], 15)));
}

// Takes in the stacks that one more step reaches, the flare's `steps`th.
ALWAYS_INLINE void enter_stacks(flare *f, int steps) {
    for (stack *s = f->stacks + f->entered, *end = f->stacks + f->stack_count; s < end; s++) {
        const vec *outline = &f->outline[1].of[s->slot];
        if (s->distance > steps || !vec_any(touching_in_sheet(outline, *outline)))
            continue;
        const stack next = *s;
        *s = f->stacks[f->entered];
        f->stacks[f->entered++] = next;
        const span layers = within(f, &next, f->level - 1);
        for (int layer = layers.first; layer <= layers.last; layer++)
            ready_cells(f, &next, layer);
    }
}

// `gray` is where an even level is counted.
ALWAYS_INLINE void grow(flare *f, int steps, bool even, const sheet *gray) {
    const ptrdiff_t to = (f->reached[!even] - f->reached[even]) * WINDOW_COLUMNS;
    const ptrdiff_t open = (f->open - f->reached[even]) * WINDOW_COLUMNS;
    const ptrdiff_t count = even ? (gray - f->reached[even]) * WINDOW_COLUMNS : 0;
    for (const stack *s = f->stacks, *end = s + f->entered; s < end; s++) {
        const span layers = within(f, s, steps);
        vec *at = &f->reached[even][layers.first].of[s->slot], all = vec_zero();
        vec below = at[-WINDOW_COLUMNS], own = *at;
        for (const vec *last = &f->reached[even][layers.last].of[s->slot]; at <= last;
             at += WINDOW_COLUMNS) {
            const vec above = at[WINDOW_COLUMNS];
            const vec cells = vec_or(
                own, vec_and(vec_or(touching_in_sheet(at, own), vec_or(below, above)), at[open]));
            at[to] = cells;
            all = vec_or(all, cells);
            if (even)
                at[count] = vec_xor(at[count], cells);
            below = own;
            own = above;
        }
        f->outline[1].of[s->slot] = all;
    }
}

static void kindle(flare *f, const window *around, const touch *source, int level) {
    static const uint16_t one_row[31] = {[15] = 0xFFFF};
    f->around = around;
    f->level = level;
    f->floor = height_of(source) - MIDDLE;
    f->lowest = f->highest = MIDDLE;
    f->parity = (unsigned)(level + source->cell + (source->cell >> 4) + (source->cell >> 8)) & 1;
    f->stacks[0] = (stack){WINDOW_CENTRE, WINDOW_CENTRE, 0, around->terrain[WINDOW_CENTRE]};
    f->stack_count = f->entered = 1;
#pragma GCC unroll 9
    for (int column = 0; column < WINDOW_COLUMNS; column++) {
        if (column == WINDOW_CENTRE)
            continue;
        const int distance = distance_to(source, column);
        f->stacks[f->stack_count] =
            (stack){column, column % 3 * 3 + column / 3, distance, around->terrain[column]};
        f->stack_count += distance <= level && around->terrain[column];
    }
    ready_layer(f, MIDDLE - 1);
    ready_layer(f, MIDDLE);
    enter_layer(f, MIDDLE, MIDDLE + 1);
    fill_vectors(f->outline, 3 * WINDOW_COLUMNS, vec_zero());
    const vec cell = vec_and(vec_load(&one_row[15 - (source->cell >> 4 & 15)]),
                             vec_splat16((uint16_t)(1U << (source->cell & 15))));
    f->reached[level & 1][MIDDLE].of[WINDOW_CENTRE] = f->outline[1].of[WINDOW_CENTRE] = cell;
    if (!(level & 1))
        f->gray[__builtin_ctz(level) - 1][MIDDLE].of[WINDOW_CENTRE] = cell;
    while (--level >= 1) {
        const int steps = f->level - level;
        widen(f, f->reached[!(level & 1)]);
        enter_stacks(f, steps);
        if (level & 1)
            grow(f, steps, false, NULL);
        else
            grow(f, steps, true, f->gray[__builtin_ctz(level) - 1]);
    }
}

// The part of `layers` that lies in the same section as its first.
ALWAYS_INLINE span first_section_of(const flare *f, span layers) {
    return (span){layers.first, min(layers.last, ((f->floor + layers.first) | 15) - f->floor)};
}

// Runs `visit(m, f, stack, part)` on each section's part of what has been entered within `steps`.
#define EACH_PART(visit, steps)                                                                    \
    for (const stack *s = f->stacks; s < f->stacks + f->entered; s++)                              \
        for (span left = within(f, s, steps), part; left.first <= left.last;                       \
             left.first = part.last + 1)                                                           \
    visit(m, f, s, part = first_section_of(f, left))

ALWAYS_INLINE void flare_bits(const flare *f, int slot, int layer, vec bits[4]) {
    const uint64_t odd = 0x5555AAAA5555AAAAU ^ -(uint64_t)((f->parity + f->floor + layer) & 1);
    bits[3] = f->gray[2][layer].of[slot];
    bits[2] = vec_xor(bits[3], f->gray[1][layer].of[slot]);
    bits[1] = vec_xor(bits[2], f->gray[0][layer].of[slot]);
    bits[0] = vec_and(f->reached[1][layer].of[slot], vec_splat64(odd));
}

// Drops the layers at both ends that the flare has left dark, and returns the patch of the rest.
ALWAYS_INLINE patch *lit_part(mender *m, const flare *f, const stack *s, span *part) {
    while (part->first <= part->last && !vec_any(f->reached[1][part->first].of[s->slot]))
        part->first++;
    if (part->first > part->last)
        return NULL;
    while (!vec_any(f->reached[1][part->last].of[s->slot]))
        part->last--;
    return patch_at(m, s->column, (f->floor + part->first) >> 4);
}

ALWAYS_INLINE void raise_part(mender *m, const flare *f, const stack *s, span part) {
    patch *p = lit_part(m, f, s, &part);
    glow *light = p ? writable(m, p) : NULL;
    if (!light)
        return;
    vec raised = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++) {
        uint16_t(*kept)[16] = light->bits[(f->floor + layer) & 15];
        vec bits[4], differ[4], higher = vec_zero();
        flare_bits(f, s->slot, layer, bits);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++) {
            differ[bit] = vec_xor(bits[bit], vec_load(kept[bit]));
            higher = vec_or(vec_and_not(higher, differ[bit]), vec_and(bits[bit], differ[bit]));
        }
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            vec_store(kept[bit], vec_xor(bits[bit], vec_and_not(differ[bit], higher)));
        raised = vec_or(raised, higher);
    }
    if (vec_any(raised))
        keep_written(m, p, light);
}

static void add_sore(mender *m, patch *p, unsigned levels, ripple reach) {
    if (!p->examined)
        examine(m, p);
    m->sores[m->sore_count++] = (sore){p, (uint16_t)levels, WHOLE_SECTION, reach};
}

// Sources among the cells that went dark must shine again.
static void reseed_part(mender *m, const flare *f, const stack *s, span part, patch *p) {
    const terrain *blocks = p->terrain;
    unsigned levels = m->around->spark_count ? p->seed_levels : 0, layers = 0;
    for (int layer = part.first; layer <= part.last; layer++) {
        const int y = (f->floor + layer) & 15;
        const bit_plane *emitters = blocks->graded;
        for (unsigned left = blocks->emissions; left; left &= left - 1)
            if (vec_any(vec_and(bit_plane_layer(emitters++, y), f->reached[0][layer].of[s->slot])))
                levels |= left & -left;
        layers |= 1U << y;
    }
    if (levels)
        add_sore(m, p, levels, (ripple){.layers = layers});
}

// Leaves the cells that went dark in reached[0], which held none outside the flare.
ALWAYS_INLINE void darken_part(mender *m, flare *f, const stack *s, span part) {
    patch *p = lit_part(m, f, s, &part);
    glow *light = p ? writable(m, p) : NULL;
    if (!light)
        return;
    vec darkened = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++) {
        uint16_t(*kept)[16] = light->bits[(f->floor + layer) & 15];
        vec bits[4], same = f->reached[1][layer].of[s->slot];
        flare_bits(f, s->slot, layer, bits);
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            same = vec_and_not(same, vec_xor(bits[bit], vec_load(kept[bit])));
#pragma GCC unroll 4
        for (int bit = 0; bit < 4; bit++)
            vec_store(kept[bit], vec_and_not(vec_load(kept[bit]), same));
        f->reached[0][layer].of[s->slot] = same;
        darkened = vec_or(darkened, same);
    }
    if (!vec_any(darkened))
        return;
    keep_written(m, p, light);
    if (p->seed_levels)
        reseed_part(m, f, s, part, p);
}

// Light of 2 or more that touches a darkened cell counts as changed, so that it spreads again.
ALWAYS_INLINE void stir_rim(mender *m, const flare *f, const stack *s, span part) {
    const int section = (f->floor + part.first) >> 4;
    const glow *light = m->around->light[s->column][section];
    if (light == m->dark)
        return;
    vec lit = vec_zero();
    for (int layer = part.first; layer <= part.last; layer++)
        lit = vec_or(lit, at_least(light, (f->floor + layer) & 15, 2));
    if (!vec_any(lit))
        return;
    trail rim = {vec_zero(), vec_zero(), vec_zero()};
    int brightest = 1;
    for (int layer = part.last; layer >= part.first; layer--) {
        const int y = (f->floor + layer) & 15;
        const vec *dark = &f->reached[0][layer].of[s->slot];
        const vec touched = vec_or(touching_in_sheet(dark, *dark),
                                   vec_or(dark[-WINDOW_COLUMNS], dark[WINDOW_COLUMNS]));
        const vec cells = vec_and(touched, at_least(light, y, 2));
        trail_add(&rim, cells);
        while (vec_any(cells) && vec_any(vec_and(cells, at_least(light, y, brightest + 1))))
            brightest++;
    }
    patch *p = brightest > 1 ? patch_at(m, s->column, section) : NULL;
    if (p)
        add_sore(m, p, (1U << brightest) - 2, trail_end(rim, (f->floor + part.first) & 15));
}

static int emission_at(const window *around, const touch *t) {
    int level = terrain_emission_at(around->terrain[WINDOW_CENTRE][t->section], t->cell);
    for (const spark *at = around->sparks; at < around->sparks + around->spark_count; at++)
        if (at->column == WINDOW_CENTRE && at->section == t->section && at->cell == t->cell)
            level = max(level, at->level);
    return level;
}

static int level_at(const window *around, const touch *t) {
    return (int)glow_at(around->light[WINDOW_CENTRE][t->section], t->cell);
}

// Whether a neighbour in the same section gives the cell its level, so that nothing depends on
// what it emitted.
static bool is_outshone(const window *around, const touch *t, int level) {
    const glow *light = around->light[WINDOW_CENTRE][t->section];
    if (level == 15 || !bit_plane_test(around->terrain[WINDOW_CENTRE][t->section]->open, t->cell))
        return false;
    bool outshone = false;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        outshone |=
            !cell_on_side(t->cell, face) && (int)glow_at(light, cell_beyond(t->cell, face)) > level;
    return outshone;
}

static void put_out(mender *m, flare *f, const touch *source) {
    const int level = level_at(m->around, source);
    if (level <= emission_at(m->around, source) || is_outshone(m->around, source, level))
        return;
    kindle(f, m->around, source, level);
    EACH_PART(darken_part, level - 1);
    widen(f, f->reached[0]);
    enter_stacks(f, level);
    EACH_PART(stir_rim, level);
}

static void light_up(mender *m, flare *f, const touch *source) {
    const int level = emission_at(m->around, source);
    if (level <= level_at(m->around, source))
        return;
    kindle(f, m->around, source, level);
    EACH_PART(raise_part, level - 1);
}

bool PER_CPU(flare_touches)(mender *m) {
    const window *around = m->around;
    const touch *end = around->touches + around->touch_count;
    if (around->passage || around->touch_count > MOST_FLARES)
        return false;
    for (const touch *t = around->touches; t < end; t++)
        if (!is_plain_around(around, t, max(level_at(around, t), emission_at(around, t))))
            return false;
    flare *f = arena_alloc(m->scratch, sizeof *f);
    if (!f)
        return false;
    for (const touch *t = around->touches; t < end && !m->refused; t++)
        put_out(m, f, t);
    for (const touch *t = around->touches; t < end && !m->refused; t++)
        light_up(m, f, t);
    return true;
}
