// From 15 down, each level is worked out again wherever the level above has changed. A cell that
// newly passes gets the level. One that holds it and no longer passes falls by one, and is tried
// again at the next. So adding and removing light are one pass, which goes only as far as the light
// really changes.

#include "light/kernel/mend.h"

#include "light/kernel/flare.h"
#include "light/kernel/shaft.h"

// Returns the cells that emit `level` or get it as murky cells, which it may put in `room`.
static const bit_plane *gather_seeds(const mender *m, const patch *p, stride s, int level,
                                     bit_plane *room) {
    const window *around = m->around;
    const terrain *blocks = p->terrain;
    if (!(p->seed_levels >> level & 1) && !blocks->opacities)
        return NULL;
    const bool emits = around->kind == WICK_BLOCK_LIGHT && blocks->emissions >> level & 1;
    const bit_plane *emitters = emits ? terrain_emitters(blocks, level) : &no_cells;
    if (around->spark_count == 0 && !blocks->opacities)
        return emitters;
    *room = *emitters;
    for (const spark *at = around->sparks; at < around->sparks + around->spark_count; at++)
        if (at->level == level && at->column == p->record.column &&
            at->section == p->record.section)
            bit_plane_set(room, at->cell);
    add_murky_seeds(s, blocks, level, room);
    return room;
}

ALWAYS_INLINE patch **wake(patch **next, patch *p, int level, unsigned layers) {
    *next = p;
    next += (p->woken[level & 1] == 0) & (layers != 0);
    p->woken[level & 1] |= layers;
    return next;
}

// Wakes for `level` all that a change has touched. The changed layers themselves are woken even if
// they are solid, as their cells may still be falling.
ALWAYS_INLINE void wake_around(mender *m, patch *p, int level, ripple change) {
    if (level == 0)
        return;
    patch **next = m->woken[level & 1] + m->woken_count[level & 1];
    next = wake(next, p, level,
                change.layers | ((change.layers << 1 | change.layers >> 1) & p->enterable));
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        if (change.beyond[face] && p->next_to[face] == m->unknown)
            find_patch(m, p, face);
        next =
            wake(next, p->next_to[face], level, change.beyond[face] & p->next_to[face]->enterable);
    }
    m->woken_count[level & 1] = (size_t)(next - m->woken[level & 1]);
}

// Unless `careful`, there are no seeds and no seals.
ALWAYS_INLINE void step(mender *m, patch *p, int level, bool careful) {
    stride s = {.light = writable(m, p), .open = p->terrain->open, .layers = p->woken[level & 1]};
    p->woken[level & 1] = 0;
    if (!s.light)
        return;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        s.beside[face] = *p->beside[face];
    bit_plane room;
    if (careful) {
        s.walls = p->walls;
        s.seeds = gather_seeds(m, p, s, level, &room);
    }
    const vec movable = vec_load(p->movable);
    ripple change = wave_step_or_shaft(s, level, &movable, p->likeness, m->toward);
    if (change.layers)
        keep_written(m, p, s.light);
    change.layers |= careful && p->terrain->opacities ? s.layers : 0;
    wake_around(m, p, level - 1, change);
}

__attribute__((noinline)) static void step_with_care(mender *m, patch *p, int level){
#define STEP_WITH_CARE(constant) step(m, p, constant, true)
    WITH_CONSTANT_LEVEL(level, STEP_WITH_CARE)}

ALWAYS_INLINE void step_all(mender *m, int level) {
    for (patch **next = m->woken[level & 1], **end = next + m->woken_count[level & 1]; next < end;
         next++) {
        if (!(*next)->examined)
            examine(m, *next);
        if ((*next)->careful_levels >> level & 1)
            step_with_care(m, *next, level);
        else
            step(m, *next, level, false);
    }
    m->woken_count[level & 1] = 0;
}

__attribute__((noinline)) static void wake_for_any_level(mender *m, patch *p, int level,
                                                         const ripple *change) {
    wake_around(m, p, level, *change);
}

// The cells of a layer that touch a cell of another section that lacks the sky.
ALWAYS_INLINE vec beside_foreign_shade(const patch *p, int y) {
    const wave shade = {
        .north = vec_and_not(vec_ones(), at_least(*p->beside[WICK_FACE_NORTH], y, 15)),
        .south = vec_and_not(vec_ones(), at_least(*p->beside[WICK_FACE_SOUTH], y, 15)),
        .west = vec_and_not(vec_ones(), at_least(*p->beside[WICK_FACE_WEST], y, 15)),
        .east = vec_and_not(vec_ones(), at_least(*p->beside[WICK_FACE_EAST], y, 15))};
    return wave_arrivals(shade, NULL, y);
}

// Whether the cells of a layer that gained or lost the `sky` lie in the open: each that lost it has
// it beside itself, and so holds 14, and every cell that they could light has it too.
ALWAYS_INLINE bool lies_in_the_open(const patch *p, const terrain *below, int y, vec changed,
                                    vec sky) {
    static const uint16_t inner[16] = {0,      0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE,
                                       0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE, 0x7FFE,
                                       0x7FFE, 0x7FFE, 0x7FFE, 0};
    const terrain *floor = y > 0 ? p->terrain : below;
    if (p->careful_levels || floor->opacities)
        return false;
    const vec beside = cells_beside(changed), open_cells = bit_plane_layer(p->terrain->open, y);
    const vec shaded_beside = vec_and_not(vec_and(beside, open_cells), sky);
    const vec unlit = vec_and_not(changed, vec_or(sky, vec_and(cells_beside(sky), open_cells)));
    const vec dim_below = vec_and_not(vec_and(changed, bit_plane_layer(floor->open, (y - 1) & 15)),
                                      bit_plane_layer(floor->clear, (y - 1) & 15));
    if (vec_any(vec_or(vec_or(shaded_beside, unlit), dim_below)))
        return false;
    return !vec_any(vec_and_not(changed, vec_load(inner))) ||
           !vec_any(vec_and(changed, beside_foreign_shade(p, y)));
}

// The sky's level 15 in the centre chunk, from the highest sore down to where nothing changes.
static void let_sky_fall(mender *m) {
    int highest = -1, lowest = m->around->section_count * 16;
    for (const sore *s = m->sores; s < m->sores + m->sore_count; s++) {
        const int floor = s->patch->record.section * 16;
        const int top = floor + 31 - __builtin_clz(s->reach.layers);
        const int bottom = floor + __builtin_ctz(s->reach.layers) - 1;
        if (s->levels >> 15) {
            highest = top > highest ? top : highest;
            lowest = bottom < lowest ? bottom : lowest;
        }
    }
    bool goes_on = true;
    for (int section = highest >> 4, y = (highest & 15) + 1; section >= 0 && goes_on;
         section--, y = 16) {
        patch *p = patch_at(m, WINDOW_CENTRE, section);
        glow *light = p ? writable(m, p) : NULL;
        if (!light)
            return;
        if (!p->examined)
            examine(m, p);
        const bit_plane *roofs = p->walls ? &p->walls->barred[WICK_FACE_UP] : &no_cells;
        const terrain *below =
            section > 0 ? m->around->terrain[WINDOW_CENTRE][section - 1] : &solid_terrain;
        vec sky = at_least(y == 16 ? *p->beside[WICK_FACE_UP] : light, y & 15, 15);
        trail changes = {vec_zero(), vec_zero(), vec_zero()};
        bool written = false;
        while (y > 0 && goes_on) {
            y--;
            sky = vec_and_not(vec_and(sky, bit_plane_layer(p->terrain->clear, y)),
                              bit_plane_layer(roofs, y));
            const vec wrong = vec_xor(sky, at_least(light, y, 15));
            const bool changed = vec_any(wrong);
            if (changed)
                relevel(light, y, 15, vec_and(wrong, sky), vec_and_not(wrong, sky));
            trail_add(&changes,
                      changed && lies_in_the_open(p, below, y, wrong, sky) ? vec_zero() : wrong);
            written |= changed;
            goes_on = changed || section * 16 + y > lowest;
        }
        if (written)
            keep_written(m, p, light);
        const ripple change = trail_end(changes, y);
        if (change.layers)
            wake_for_any_level(m, p, 14, &change);
    }
}

// A touched cell starts from 0, so that an opaque one need not fall through every level. It can
// then be wrong at its emission or under the sky, and its dimmer neighbours at their own levels. If
// light can enter it, it waits for its brightest neighbour, which may first fall by any amount.
static void open_sore(mender *m, sore *s, const touch *t) {
    patch *p = s->patch;
    if (t->cell == WHOLE_SECTION) {
        s->levels = 0xFFFF;
        s->reach =
            (ripple){ALL_LAYERS, {1U << 15, 1, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS}};
        return;
    }
    const unsigned own = 1U << glow_at(*p->light, t->cell);
    unsigned levels = own;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool leaves = cell_on_side(t->cell, face);
        levels |= 1U << glow_at(leaves ? *p->beside[face] : *p->light, cell_beyond(t->cell, face));
        s->reach.beyond[face] |= (unsigned)leaves << (cell_beyond(t->cell, face) >> 8);
    }
    s->levels |= t->shaped || p->terrain->opacities
                     ? 0xFFFF
                     : (levels & ((own - 1) | 1U << 15)) | p->seed_levels;
    s->reach.layers |= 1U << (t->cell >> 8);
    if (levels >= 4 && bit_plane_test(p->terrain->open, t->cell))
        m->sores[m->sore_count++] = (sore){p,
                                           (uint16_t)((1U << (31 - __builtin_clz(levels))) - 1),
                                           t->cell,
                                           {.layers = 1U << (t->cell >> 8)}};
}

static void darken(mender *m, patch *p, uint32_t cell) {
    glow *light = glow_at(*p->light, cell) > 0 ? writable(m, p) : NULL;
    if (!light)
        return;
    for (int bit = 0; bit < 4; bit++)
        light->bits[cell >> 8][bit][cell >> 4 & 15] &= (uint16_t) ~(1U << (cell & 15));
    keep_written(m, p, light);
}

static void open_sores(mender *m) {
    const window *around = m->around;
    sore *shared = NULL; // by the touches of one section
    for (const touch *t = around->touches; t < around->touches + around->touch_count; t++) {
        patch *p = patch_at(m, WINDOW_CENTRE, t->section);
        if (!p)
            return;
        if (!p->examined)
            examine(m, p);
        if (!shared || shared->patch != p) {
            shared = &m->sores[m->sore_count++];
            *shared = (sore){.patch = p, .until_lit = WHOLE_SECTION};
        }
        open_sore(m, shared, t);
    }
    for (const touch *t = around->touches; t < around->touches + around->touch_count; t++)
        if (t->cell != WHOLE_SECTION)
            darken(m, patch_at(m, WINDOW_CENTRE, t->section), t->cell);
}

// Returns the levels of the sores that are left.
static unsigned wake_sores(mender *m, int level) {
    unsigned levels = 0;
    for (sore *s = m->sores; s < m->sores + m->sore_count; s++) {
        if (s->levels && s->until_lit != WHOLE_SECTION && glow_at(*s->patch->light, s->until_lit))
            s->levels = 0;
        if (s->levels >> level & 1)
            wake_for_any_level(m, s->patch, level, &s->reach);
        levels |= s->levels;
    }
    return levels;
}

static void settle_levels(mender *m) {
    const bool sky = m->around->kind == WICK_SKY_LIGHT;
    if (sky)
        let_sky_fall(m);
    unsigned sore_levels = 0;
    for (const sore *s = m->sores; s < m->sores + m->sore_count; s++)
        sore_levels |= s->levels;
    for (int level = 15 - sky; level >= 1 && !m->refused; level--) {
        if (sore_levels >> level & 1)
            sore_levels = wake_sores(m, level);
#define STEP_ALL(constant) step_all(m, constant)
        if (m->woken_count[level & 1] > 0) {
            WITH_CONSTANT_LEVEL(level, STEP_ALL)
        } else if (!(sore_levels & ((1U << level) - 2))) {
            return;
        }
    }
}

bool PER_CPU(mend)(const window *around, arena *scratch, mended **out) {
    const size_t count = WINDOW_COLUMNS * (size_t)around->section_count;
    const ptrdiff_t column = around->section_count;
    patch unknown, absent;
    unknown.enterable = unknown.woken[0] = unknown.woken[1] = 0;
    absent.enterable = absent.woken[0] = absent.woken[1] = 0;
    mender m = {.around = around,
                .scratch = scratch,
                .dark = &around->shared->of[0],
                .toward = {-1, 1, -5 * column, 5 * column, -column, column},
                .unknown = &unknown,
                .absent = &absent};
    *out = NULL;
    const size_t zeroed = count * sizeof *m.index + 5 * 5 * (size_t)column;
    m.index = arena_alloc(scratch, zeroed);
    m.patches = arena_alloc(scratch, (3 * count + 2) * sizeof(patch *));
    m.sores = arena_alloc(scratch, (2 * around->touch_count + FLARE_SORES) * sizeof(sore));
    if (!m.index || !m.patches || !m.sores)
        return false;
    memset(m.index, 0, zeroed);
    m.likeness = (uint8_t *)(m.index + count);
    m.woken[0] = m.patches + count;
    m.woken[1] = m.woken[0] + count + 1;
    if (!PER_CPU(flare_touches)(&m))
        open_sores(&m);
    if (m.sore_count > 0)
        settle_levels(&m);
    mem_free(around->services, m.spare, sizeof(glow));
    *out = m.written;
    return !m.refused;
}
