// A cell has level L or more if it emits that much, or a step from level L + 1 reaches it. From 15
// down, that is worked out again wherever the level above has changed. A cell that newly passes
// gets L. One that holds L and no longer passes gets L - 1, and is tried again at the next level.
// So adding and removing light are one pass, which goes only as far as the light really changes.

#include "light/kernel/mend.h"

#include "light/kernel/wave.h"

// A section that the mend has come near.
typedef struct patch {
    mended record;
    const terrain *terrain;
    glow **light, **beside[FACES];
    struct patch *next_to[FACES]; // found on first use
    const seals *walls;
    uint16_t seed_levels;
    layer_mask enterable; // or holding a seed
    layer_mask woken;     // layers that the next step must visit
    layer_mask changed;   // layers that the last step changed
    uint8_t sides;        // the sides on which it did
    uint8_t linked;       // the sides that have a neighbour in the window
    uint8_t frozen;       // the sides on the window's rim, whose cells depend on what lies outside
    bool examined, written;
} patch;

// Where the touches of one section must be looked at, and at which levels.
typedef struct sore {
    patch *patch;
    uint16_t levels;
    layer_mask layers;
    uint8_t sides;
} sore;

typedef struct mender {
    const window *around;
    arena *scratch;
    uint16_t *index; // by column and section: a patch's place in `patches` and one, or 0
    patch **patches, **woken, **changed;
    size_t patch_count, woken_count, changed_count;
    sore *sores;
    size_t sore_count;
    mended *written;
    glow *dark;  // stands in for a missing neighbour
    glow *spare; // a copy of `spare_of`, for a step that may turn out to change nothing
    const glow *spare_of;
    bool refused;
} mender;

static const int column_step[FACES] = {0, 0, -3, 3, -1, 1},
                 section_step[FACES] = {-1, 1, 0, 0, 0, 0};

static void find_neighbours(mender *m, patch *p) {
    const window *around = m->around;
    const int column = p->record.column, section = p->record.section;
    p->frozen =
        (uint8_t)((column < 3) << WICK_FACE_NORTH | (column >= 6) << WICK_FACE_SOUTH |
                  (column % 3 == 0) << WICK_FACE_WEST | (column % 3 == 2) << WICK_FACE_EAST);
    const unsigned ends = (section == 0) << WICK_FACE_DOWN |
                          (section + 1 == around->section_count) << WICK_FACE_UP | p->frozen;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool there = !(ends >> face & 1) && around->terrain[column + column_step[face]];
        p->linked |= there << face;
        p->beside[face] =
            there ? &around->light[column + column_step[face]][section + section_step[face]]
                  : &m->dark;
    }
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
    *p = (patch){.record = {.column = column, .section = section},
                 .terrain = blocks,
                 .light = &around->light[column][section],
                 .enterable = blocks->enterable};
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

// Most patches are only found to be solid, so this waits until one is stepped into.
static void examine(mender *m, patch *p) {
    const window *around = m->around;
    p->examined = true;
    find_neighbours(m, p);
    vicinity sections = {.centre = p->terrain};
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        sections.around[face] = p->linked >> face & 1
                                    ? around->terrain[p->record.column + column_step[face]]
                                                     [p->record.section + section_step[face]]
                                    : &solid_terrain;
    if (!seals_possible(&sections))
        return;
    seals *walls = arena_peek(m->scratch, sizeof *walls);
    m->refused |= !walls;
    if (walls && seals_build(&sections, around->shapes, around->entered_face, walls))
        p->walls = arena_take(m->scratch, sizeof *walls);
}

// The glow that a step may write to, or NULL. If it does change it, it must call keep_written.
static glow *writable(mender *m, const patch *p) {
    if (!glow_is_shared(m->around->shared, *p->light))
        return *p->light;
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

ALWAYS_INLINE wave wave_at(const patch *p, int y, int level) {
    const glow *own = *p->light;
    return (wave){.own = at_least(own, y, level),
                  .below = at_least(y == 0 ? *p->beside[WICK_FACE_DOWN] : own, (y - 1) & 15, level),
                  .above = at_least(y == 15 ? *p->beside[WICK_FACE_UP] : own, (y + 1) & 15, level),
                  .north = at_least(*p->beside[WICK_FACE_NORTH], y, level),
                  .south = at_least(*p->beside[WICK_FACE_SOUTH], y, level),
                  .west = at_least(*p->beside[WICK_FACE_WEST], y, level),
                  .east = at_least(*p->beside[WICK_FACE_EAST], y, level)};
}

// The cells that get `level` by emitting it or as murky cells, in the layers `first` to `last`.
static void gather_seeds(const mender *m, const patch *p, int level, int first, int last,
                         plane *out) {
    const window *around = m->around;
    const terrain *blocks = p->terrain;
    const bool emits = around->kind == WICK_BLOCK_LIGHT && blocks->emissions >> level & 1;
    *out = emits ? *terrain_emitters(blocks, level) : empty_plane;
    for (const spark *s = around->sparks; s < around->sparks + around->spark_count; s++)
        if (s->level == level && s->column == p->record.column && s->section == p->record.section)
            plane_add(out, s->cell);
    for (unsigned left = blocks->opacities & ((1U << (16 - level)) - 1); left; left &= left - 1) {
        const int opacity = __builtin_ctz(left);
        const plane *murky = terrain_murky(blocks, opacity);
        for (int y = first; y <= last; y++) {
            const vec reached = wave_arrivals(wave_at(p, y, level + opacity), p->walls, y);
            vec_store(out->rows[y],
                      vec_or(plane_layer(out, y), vec_and(reached, plane_layer(murky, y))));
        }
    }
}

// The cells of a layer that are not on a frozen side.
ALWAYS_INLINE vec movable_cells(unsigned frozen) {
    const vec row = vec_splat16(
        (uint16_t)(0xFFFF ^ (frozen >> WICK_FACE_WEST & 1) ^ (frozen >> WICK_FACE_EAST & 1) << 15));
    const vec north = frozen >> WICK_FACE_NORTH & 1 ? vec_zero() : row;
    const vec south = frozen >> WICK_FACE_SOUTH & 1 ? vec_zero() : row;
    return vec_and(vec_rows_down(row, north), vec_rows_up(row, south));
}

ALWAYS_INLINE void note_changes(mender *m, patch *p, glow *light, unsigned layers, vec all) {
    if (!layers)
        return;
    keep_written(m, p, light);
    p->changed = (layer_mask)layers;
    p->sides = (uint8_t)wave_sides(layers, all);
    m->changed[m->changed_count++] = p;
}

// Works out `level` again in the woken layers. Unless `careful`, there are no seeds and no seals.
ALWAYS_INLINE void step(mender *m, patch *p, int level, bool careful) {
    const int first = __builtin_ctz(p->woken), last = 31 - __builtin_clz(p->woken);
    plane seeds;
    if (careful)
        gather_seeds(m, p, level, first, last, &seeds);
    glow *light = writable(m, p);
    if (!light)
        return;
    const glow *north = *p->beside[WICK_FACE_NORTH], *south = *p->beside[WICK_FACE_SOUTH];
    const glow *west = *p->beside[WICK_FACE_WEST], *east = *p->beside[WICK_FACE_EAST];
    const glow *top = *p->beside[WICK_FACE_UP];
    const plane *open = p->terrain->open;
    const seals *walls = careful ? p->walls : NULL;
    const vec movable = movable_cells(p->frozen);
    wave w = {.own = at_least(first == 0 ? *p->beside[WICK_FACE_DOWN] : light, (first - 1) & 15,
                              level + 1),
              .above = at_least(light, first, level + 1)};
    vec all = vec_zero();
    unsigned layers = 0;
    for (int y = first; y <= last; y++) {
        w.below = w.own;
        w.own = w.above;
        w.above = at_least(y == 15 ? top : light, (y + 1) & 15, level + 1);
        w.north = at_least(north, y, level + 1);
        w.south = at_least(south, y, level + 1);
        w.west = at_least(west, y, level + 1);
        w.east = at_least(east, y, level + 1);
        vec passes = vec_and(wave_arrivals(w, walls, y), plane_layer(open, y));
        if (careful)
            passes = vec_or(passes, plane_layer(&seeds, y));
        const vec wrong =
            vec_and(vec_xor(vec_or(passes, w.own), at_least(light, y, level)), movable);
        relevel(light, y, level, vec_and(wrong, passes), vec_without(wrong, passes));
        all = vec_or(all, wrong);
        layers |= (unsigned)vec_any(wrong) << y;
    }
    note_changes(m, p, light, layers, all);
}

__attribute__((noinline)) static void step_carefully(mender *m, patch *p, int level) {
#define STEP_CAREFULLY(constant) step(m, p, constant, true)
    if (level == 15)
        STEP_CAREFULLY(15);
    WITH_CONSTANT_LEVEL(level, STEP_CAREFULLY)
}

// A change reaches murky cells several levels later, so their layers stay woken.
ALWAYS_INLINE void step_all(mender *m, int level) {
    const size_t count = m->woken_count;
    m->woken_count = 0;
    for (size_t i = 0; i < count; i++) {
        patch *p = m->woken[i];
        if (!p->examined)
            examine(m, p);
        if (level == 15 || p->walls || p->terrain->opacities || p->seed_levels >> level & 1)
            step_carefully(m, p, level);
        else
            step(m, p, level, false);
        if (p->terrain->opacities)
            m->woken[m->woken_count++] = p;
        else
            p->woken = 0;
    }
}

ALWAYS_INLINE void wake(mender *m, patch *p, unsigned layers) {
    m->woken[m->woken_count] = p;
    m->woken_count += (p->woken == 0) & (layers != 0);
    p->woken |= layers;
}

// The changed layers themselves are woken even if solid, as their cells may still be falling.
static void wake_around(mender *m, patch *p, unsigned layers, unsigned sides) {
    wake(m, p, layers | ((layers << 1 | layers >> 1) & p->enterable));
    for (sides &= p->linked; sides; sides &= sides - 1) {
        const int face = __builtin_ctz(sides);
        if (!p->next_to[face])
            p->next_to[face] = patch_at(m, p->record.column + column_step[face],
                                        p->record.section + section_step[face]);
        patch *next = p->next_to[face];
        if (next)
            wake(m, next, next->enterable & layers_beyond(face, layers));
    }
}

// The sky's level 15 in the centre chunk, from the highest sore down to where nothing changes.
static void let_sky_fall(mender *m) {
    int section = -1, lowest = m->around->section_count * 16;
    for (const sore *s = m->sores; s < m->sores + m->sore_count; s++) {
        const int at = s->patch->record.section, bottom = at * 16 + __builtin_ctz(s->layers) - 1;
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
        vec sky = at_least(*p->beside[WICK_FACE_UP], 0, 15), all = vec_zero();
        unsigned layers = 0;
        for (int y = 15; y >= 0 && goes_on; y--) {
            sky =
                vec_without(vec_and(sky, plane_layer(p->terrain->clear, y)), plane_layer(roofs, y));
            const vec wrong = vec_xor(sky, at_least(light, y, 15));
            goes_on = section * 16 + y > lowest;
            if (!vec_any(wrong))
                continue;
            relevel(light, y, 15, vec_and(wrong, sky), vec_without(wrong, sky));
            all = vec_or(all, wrong);
            layers |= 1U << y;
            goes_on = true;
        }
        note_changes(m, p, light, layers, all);
    }
}

// A touched cell starts from 0, so that an opaque one need not fall through every level. It and
// its neighbours can then be wrong only at their own levels, one below those, or its emission.
static void open_sore(sore *s, const touch *t) {
    patch *p = s->patch;
    if (t->cell == WHOLE_SECTION) {
        *s = (sore){p, 0xFFFF, ALL_LAYERS, (1 << FACES) - 1};
        return;
    }
    const uint32_t own = glow_at(*p->light, t->cell);
    unsigned levels = 1U << own;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        const bool leaves = cell_on_side(t->cell, face);
        levels |= 1U << glow_at(leaves ? *p->beside[face] : *p->light, cell_beyond(t->cell, face));
        s->sides |= leaves << face;
    }
    s->levels |=
        t->shaped || p->terrain->opacities ? 0xFFFF : levels | levels >> 1 | p->seed_levels;
    s->layers |= 1U << (t->cell >> 8);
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
        if (m->changed_count + m->woken_count == 0 && !(sore_levels >> level & 1))
            continue;
        for (size_t i = 0; i < m->changed_count; i++)
            wake_around(m, m->changed[i], m->changed[i]->changed, m->changed[i]->sides);
        m->changed_count = 0;
        for (const sore *s = m->sores; s < m->sores + m->sore_count; s++)
            if (s->levels >> level & 1)
                wake_around(m, s->patch, s->layers, s->sides);
#define STEP_ALL(constant) step_all(m, constant)
        if (level == 15)
            STEP_ALL(15);
        WITH_CONSTANT_LEVEL(level, STEP_ALL)
    }
}

bool PER_CPU(mend)(const window *around, arena *scratch, mended **out) {
    const size_t count = WINDOW_COLUMNS * (size_t)around->section_count;
    mender m = {.around = around, .scratch = scratch, .dark = &around->shared->of[0]};
    *out = NULL;
    m.index = arena_take(scratch, count * sizeof *m.index);
    m.patches = arena_take(scratch, (3 * count + 1) * sizeof(patch *));
    m.sores = arena_take(scratch, around->touch_count * sizeof(sore));
    if (!m.index || !m.patches || !m.sores)
        return false;
    memset(m.index, 0, count * sizeof *m.index);
    m.changed = m.patches + count;
    m.woken = m.changed + count;
    open_sores(&m);
    settle_levels(&m);
    memory_give(around->lent, m.spare, sizeof(glow));
    *out = m.written;
    return !m.refused;
}
