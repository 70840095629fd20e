// From 15 down, each level is worked out again wherever the level above has changed. A cell that
// newly passes gets the level. One that holds it and no longer passes falls by one, and is tried
// again at the next. So adding and removing light are one pass, which goes only as far as the light
// really changes.

#include "light/kernel/mend.h"

#include "light/kernel/shaft.h"

// A section that the mend has come near.
typedef struct patch {
    mended record;
    const terrain *terrain;
    glow **light, **beside[FACES];
    struct patch *next_to[FACES]; // found on first use
    const seals *walls;
    uint8_t *likeness;
    uint16_t seed_levels;
    layer_mask enterable;    // or holding a seed
    layer_mask woken[2];     // layers that a step must visit, by the parity of its level
    uint16_t careful_levels; // those with seeds, or all if it has seals or murky cells
    // The cells of a layer that may change. Those on the window's rim depend on what lies outside.
    uint16_t movable[16];
    bool examined, written;
} patch;

// Where the touches of one section must be looked at, and at which levels.
typedef struct sore {
    patch *patch;
    uint16_t levels;
    ripple reach;
} sore;

typedef struct mender {
    const window *around;
    arena *scratch;
    uint16_t *index; // by column and section: a patch's place in `patches` and one, or 0
    patch **patches, **woken[2];
    size_t patch_count, woken_count[2];
    // Of each section's layers, in 5x5 columns so that the window's rim has neighbours too.
    uint8_t *likeness;
    ptrdiff_t toward[FACES];
    sore *sores;
    size_t sore_count;
    mended *written;
    glow *dark;  // stands in for a missing neighbour
    glow *spare; // a copy of `spare_of`, for a step that may turn out to change nothing
    const glow *spare_of;
    patch unknown, absent; // neighbours that are never woken: not looked for yet, and not there
    bool refused;
} mender;

static const int column_step[FACES] = {0, 0, -3, 3, -1, 1},
                 section_step[FACES] = {-1, 1, 0, 0, 0, 0};

// The cells of a layer that are not on a frozen side.
ALWAYS_INLINE vec movable_cells(unsigned frozen) {
    const vec row = vec_splat16(
        (uint16_t)(0xFFFF ^ (frozen >> WICK_FACE_WEST & 1) ^ (frozen >> WICK_FACE_EAST & 1) << 15));
    const vec north = frozen >> WICK_FACE_NORTH & 1 ? vec_zero() : row;
    const vec south = frozen >> WICK_FACE_SOUTH & 1 ? vec_zero() : row;
    return vec_and(vec_rows_down(row, north), vec_rows_up(row, south));
}

static patch *patch_at(mender *m, int column, int section) {
    const window *around = m->around;
    uint16_t *place = &m->index[column * around->section_count + section];
    if (*place)
        return m->patches[*place - 1];
    patch *p = arena_take(m->scratch, sizeof *p);
    if (!p) {
        m->refused = true;
        return NULL;
    }
    const terrain *blocks = around->terrain[column][section];
    p->record = (mended){.column = column, .section = section};
    p->terrain = blocks;
    p->light = &around->light[column][section];
    p->enterable = blocks->enterable;
    p->seed_levels = p->woken[0] = p->woken[1] = 0;
    p->examined = p->written = false;
    if (around->kind == WICK_BLOCK_LIGHT) {
        p->seed_levels = blocks->emissions;
        for (size_t i = 0; i < around->spark_count; i++)
            if (around->sparks[i].column == column && around->sparks[i].section == section)
                p->seed_levels |= 1U << around->sparks[i].level;
        p->enterable |= p->seed_levels ? ALL_LAYERS : 0;
    }
    m->patches[m->patch_count++] = p;
    *place = (uint16_t)m->patch_count;
    return p;
}

static void find_patch(mender *m, patch *p, int face) {
    patch *found =
        patch_at(m, p->record.column + column_step[face], p->record.section + section_step[face]);
    p->next_to[face] = found ? found : &m->absent;
}

// Many patches are only found to be solid, so this waits until one is stepped into.
static void examine(mender *m, patch *p) {
    const window *around = m->around;
    const int column = p->record.column, section = p->record.section;
    const unsigned rim = (column < 3) << WICK_FACE_NORTH | (column >= 6) << WICK_FACE_SOUTH |
                         (0x49U >> column & 1) << WICK_FACE_WEST |
                         (0x124U >> column & 1) << WICK_FACE_EAST;
    const unsigned ends = rim | (section == 0) << WICK_FACE_DOWN |
                          (section + 1 == around->section_count) << WICK_FACE_UP;
    vec_store(p->movable, movable_cells(rim));
    vicinity sections = {.centre = p->terrain};
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const int next_column = column + column_step[face],
                  next_section = section + section_step[face];
        const bool there = !(ends >> face & 1) && around->terrain[next_column];
        p->next_to[face] = there ? &m->unknown : &m->absent;
        p->beside[face] = there ? &around->light[next_column][next_section] : &m->dark;
        sections.around[face] = there ? around->terrain[next_column][next_section] : &solid_terrain;
    }
    p->likeness = m->likeness + (column / 3 * 5 + column % 3 + 6) * around->section_count + section;
    p->examined = true;
    p->walls = NULL;
    if (seals_possible(&sections)) {
        seals *walls = arena_peek(m->scratch, sizeof *walls);
        m->refused |= !walls;
        if (walls && seals_build(&sections, around->shapes, around->entered_face, walls))
            p->walls = arena_take(m->scratch, sizeof *walls);
    }
    p->careful_levels = p->walls || p->terrain->opacities ? 0xFFFF : p->seed_levels;
}

static glow *copy_shared(mender *m, const patch *p) {
    if (!m->spare) {
        m->spare = memory_take(m->around->lent, sizeof(glow));
        m->spare_of = NULL;
        m->refused |= !m->spare;
    }
    if (m->spare && m->spare_of != *p->light) {
        m->spare_of = *p->light;
        PER_CPU(glow_kernels).fill(m->spare, (uint32_t)(m->spare_of - m->around->shared->of));
    }
    return m->spare;
}

// The glow that a step may write to, or NULL. If it does change it, it must call keep_written.
ALWAYS_INLINE glow *writable(mender *m, const patch *p) {
    return glow_is_shared(m->around->shared, *p->light) ? copy_shared(m, p) : *p->light;
}

ALWAYS_INLINE void keep_written(mender *m, patch *p, glow *light) {
    if (p->written)
        return;
    p->written = true;
    p->record.was_shared = light == m->spare;
    p->record.next = m->written;
    m->written = &p->record;
    *p->light = light;
    m->spare = p->record.was_shared ? NULL : m->spare;
}

// Returns the cells that emit `level` or get it as murky cells, which it may put in `room`.
static const plane *gather_seeds(const mender *m, const patch *p, stride s, int level,
                                 plane *room) {
    const window *around = m->around;
    const terrain *blocks = p->terrain;
    if (!(p->seed_levels >> level & 1) && !blocks->opacities)
        return NULL;
    const bool emits = around->kind == WICK_BLOCK_LIGHT && blocks->emissions >> level & 1;
    const plane *emitters = emits ? terrain_emitters(blocks, level) : &empty_plane;
    if (around->spark_count == 0 && !blocks->opacities)
        return emitters;
    *room = *emitters;
    for (const spark *at = around->sparks; at < around->sparks + around->spark_count; at++)
        if (at->level == level && at->column == p->record.column &&
            at->section == p->record.section)
            plane_add(room, at->cell);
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
        if (change.beyond[face] && p->next_to[face] == &m->unknown)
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
    plane room;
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

// The sky's level 15 in the centre chunk, from the highest sore down to where nothing changes.
static void let_sky_fall(mender *m) {
    int section = -1, lowest = m->around->section_count * 16;
    for (const sore *s = m->sores; s < m->sores + m->sore_count; s++) {
        const int at = s->patch->record.section,
                  bottom = at * 16 + __builtin_ctz(s->reach.layers) - 1;
        if (s->levels >> 15) {
            section = at > section ? at : section;
            lowest = bottom < lowest ? bottom : lowest;
        }
    }
    for (bool goes_on = true; section >= 0 && goes_on; section--) {
        patch *p = patch_at(m, WINDOW_CENTRE, section);
        glow *light = p ? writable(m, p) : NULL;
        if (!light)
            return;
        if (!p->examined)
            examine(m, p);
        const plane *roofs = p->walls ? &p->walls->barred[WICK_FACE_UP] : &empty_plane;
        vec sky = at_least(*p->beside[WICK_FACE_UP], 0, 15);
        trail changes = {vec_zero(), vec_zero(), vec_zero()};
        int y = 16;
        while (y > 0 && goes_on) {
            y--;
            sky =
                vec_without(vec_and(sky, plane_layer(p->terrain->clear, y)), plane_layer(roofs, y));
            const vec wrong = vec_xor(sky, at_least(light, y, 15));
            const bool changed = vec_any(wrong);
            if (changed)
                relevel(light, y, 15, vec_and(wrong, sky), vec_without(wrong, sky));
            trail_add(&changes, wrong);
            goes_on = changed || section * 16 + y > lowest;
        }
        const ripple change = trail_end(changes, y);
        if (change.layers)
            keep_written(m, p, light);
        wake_for_any_level(m, p, 14, &change);
    }
}

// A touched cell starts from 0, so that an opaque one need not fall through every level. It and
// its neighbours can then be wrong only at their own levels, one below those, or its emission.
static void open_sore(sore *s, const touch *t) {
    patch *p = s->patch;
    if (t->cell == WHOLE_SECTION) {
        *s = (sore){
            p, 0xFFFF, {ALL_LAYERS, {1U << 15, 1, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS}}};
        return;
    }
    const uint32_t own = glow_at(*p->light, t->cell);
    unsigned levels = 1U << own;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool leaves = cell_on_side(t->cell, face);
        levels |= 1U << glow_at(leaves ? *p->beside[face] : *p->light, cell_beyond(t->cell, face));
        s->reach.beyond[face] |= (unsigned)leaves << (cell_beyond(t->cell, face) >> 8);
    }
    s->levels |=
        t->shaped || p->terrain->opacities ? 0xFFFF : levels | levels >> 1 | p->seed_levels;
    s->reach.layers |= 1U << (t->cell >> 8);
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
    for (const touch *t = around->touches; t < around->touches + around->touch_count; t++) {
        patch *p = patch_at(m, WINDOW_CENTRE, t->section);
        if (!p)
            return;
        if (!p->examined)
            examine(m, p);
        if (m->sore_count == 0 || m->sores[m->sore_count - 1].patch != p)
            m->sores[m->sore_count++] = (sore){.patch = p};
        open_sore(&m->sores[m->sore_count - 1], t);
    }
    for (const touch *t = around->touches; t < around->touches + around->touch_count; t++)
        if (t->cell != WHOLE_SECTION)
            darken(m, patch_at(m, WINDOW_CENTRE, t->section), t->cell);
}

static void settle_levels(mender *m) {
    unsigned sore_levels = 0;
    for (size_t i = 0; i < m->sore_count; i++)
        sore_levels |= m->sores[i].levels;
    for (int level = 15; level >= 1 && !m->refused; level--) {
        if (level == 15 && m->around->kind == WICK_SKY_LIGHT) {
            let_sky_fall(m);
            continue;
        }
        for (const sore *s = m->sores; sore_levels >> level & 1 && s < m->sores + m->sore_count;
             s++)
            if (s->levels >> level & 1)
                wake_for_any_level(m, s->patch, level, &s->reach);
#define STEP_ALL(constant) step_all(m, constant)
        if (m->woken_count[level & 1] > 0)
            WITH_CONSTANT_LEVEL(level, STEP_ALL)
    }
}

bool PER_CPU(mend)(const window *around, arena *scratch, mended **out) {
    const size_t count = WINDOW_COLUMNS * (size_t)around->section_count;
    const ptrdiff_t column = around->section_count;
    mender m = {.around = around,
                .scratch = scratch,
                .dark = &around->shared->of[0],
                .toward = {-1, 1, -5 * column, 5 * column, -column, column}};
    *out = NULL;
    const size_t zeroed = count * sizeof *m.index + 5 * 5 * (size_t)column;
    m.index = arena_take(scratch, zeroed);
    m.patches = arena_take(scratch, (3 * count + 2) * sizeof(patch *));
    m.sores = arena_take(scratch, around->touch_count * sizeof(sore));
    if (!m.index || !m.patches || !m.sores)
        return false;
    memset(m.index, 0, zeroed);
    m.likeness = (uint8_t *)(m.index + count);
    m.woken[0] = m.patches + count;
    m.woken[1] = m.woken[0] + count + 1;
    open_sores(&m);
    settle_levels(&m);
    memory_give(around->lent, m.spare, sizeof(glow));
    *out = m.written;
    return !m.refused;
}
