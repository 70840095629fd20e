// From darkness and the sources, level by level. A section is stepped only in the layers that a
// change at the level above has touched, whichever section or chunk that was in.

#include "light/kernel/spread.h"

#include "light/kernel/shaft.h"
#include "world/dimension.h"

// The part of a site that a plain step does not read.
typedef struct site_details {
    const terrain *terrain;
    const seals *walls; // once it is HINDERED; NULL if only murky cells make it so
} site_details;

// A site's `state`.
enum { PLAIN, UNEXAMINED, HINDERED };

// Cells that emit one level.
typedef struct seed {
    struct seed *next;
    site *site;
    const bit_plane *cells;
} seed;

// A glow whose light has been handed over.
typedef struct used_glow {
    struct used_glow *next;
} used_glow;

typedef struct flood {
    const area *blocks;
    arena *scratch;
    const lit_area *grid;
    ptrdiff_t row_bytes, column_bytes; // as the grid has them, but ready to add
    site_details *details;
    uint8_t *likeness; // of each site's layers
    uint32_t kind;
    site **woken[2]; // by the parity of the level that they are woken for
    size_t woken_count[2];
    site **emitting;
    size_t emitting_count;
    seed *seeds[16];
    glow *spare; // dark, for a site that may turn out to stay so
    used_glow *reusable;
    int rows_taken;
} flood;

enum { BATCH_SECTIONS = 48 };

static site_details *details_of(const flood *f, const site *at) {
    return &f->details[at - f->grid->sites];
}

ALWAYS_INLINE site *site_beyond(const flood *f, site *at, unsigned face) {
    const ptrdiff_t bytes = face <= WICK_FACE_UP      ? (ptrdiff_t)sizeof *at
                            : face <= WICK_FACE_SOUTH ? f->row_bytes
                                                      : f->column_bytes;
    return (site *)((char *)at + (face & 1 ? bytes : -bytes));
}

static bool take_spare(flood *f) {
    f->spare = f->reusable ? (void *)f->reusable : arena_alloc(f->scratch, sizeof(glow));
    if (!f->spare)
        return false;
    if (f->reusable)
        memcpy(&f->reusable, (const void *)f->spare, sizeof(used_glow));
    fill_vectors(f->spare, sizeof(glow) / sizeof(vec), vec_zero());
    prefetch_bytes(f->reusable ? f->reusable : (void *)f->scratch->cursor, sizeof(glow));
    return true;
}

// The glow that a step may write to. If it is the spare and gets light, the site must keep it.
ALWAYS_INLINE glow *writable(const flood *f, const site *at) {
    return at->light[f->kind] == &dark_glow ? f->spare : (glow *)at->light[f->kind];
}

static bool keep_spare(flood *f, site *at) {
    at->light[f->kind] = f->spare;
    return take_spare(f);
}

static bool examine(flood *f, site *at) {
    site_details *own = details_of(f, at);
    vicinity sections = {.centre = own->terrain};
    for (int face = 0; face < FACES; face++)
        sections.around[face] = own[f->grid->toward[face]].terrain;
    seals *walls = arena_peek(f->scratch, sizeof *walls);
    if (!walls)
        return false;
    const bool barred = seals_build(&sections, f->blocks->shapes, f->blocks->entered_face, walls);
    own->walls = barred ? arena_alloc(f->scratch, sizeof *walls) : NULL;
    at->state = barred || own->terrain->opacities ? HINDERED : PLAIN;
    return true;
}

// Without branches, as whether a site is woken already cannot be predicted.
ALWAYS_INLINE size_t wake(site **list, size_t count, site *at, int level, unsigned layers) {
    const unsigned before = at->woken[level & 1], after = before | (layers & at->hungry);
    at->woken[level & 1] = (layer_mask)after;
    list[count] = at;
    return count + (after - 1 < before - 1); // true only from no layer to some
}

// Wakes for `level` all that a change at the level above has touched.
ALWAYS_INLINE void wake_around(flood *f, site *at, int level, ripple change) {
    if (level == 0)
        return;
    site **list = f->woken[level & 1];
    size_t count = wake(list, f->woken_count[level & 1], at, level,
                        change.layers | change.layers << 1 | change.layers >> 1);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        count = wake(list, count, site_beyond(f, at, face), level, change.beyond[face]);
    f->woken_count[level & 1] = count;
}

ALWAYS_INLINE bool step(flood *f, site *at, int level, bool hindered) {
    stride s = {.light = writable(f, at), .open = at->open, .layers = at->woken[level & 1]};
    at->woken[level & 1] = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        s.beside[face] = site_beyond(f, at, face)->light[f->kind];
    bit_plane murky;
    if (hindered) {
        const site_details *own = details_of(f, at);
        s.walls = own->walls;
        if (own->terrain->opacities) {
            bit_plane_clear(&murky);
            add_murky_seeds(s, own->terrain, level, &murky);
            s.seeds = &murky;
            wake_around(f, at, level - 1, (ripple){.layers = s.layers});
        }
    }
    const ripple change =
        wave_step_or_shaft(s, level, NULL, &f->likeness[at - f->grid->sites], f->grid->toward);
    wake_around(f, at, level - 1, change);
    return s.light != f->spare || !change.layers || keep_spare(f, at);
}

__attribute__((noinline)) static bool step_with_care(flood *f, site *at, int level) {
    bool fine = at->state != UNEXAMINED || examine(f, at);
#define STEP(constant) fine = fine && step(f, at, constant, at->state == HINDERED)
    WITH_CONSTANT_LEVEL(level, STEP)
    return fine;
}

ALWAYS_INLINE bool plant(flood *f, const seed *planted, int level) {
    glow *light = writable(f, planted->site);
    const unsigned layers = bit_plane_layers(planted->cells);
    const int lowest = __builtin_ctz(layers);
    trail changes = {vec_zero(), vec_zero(), vec_zero()};
    for (int y = 31 - __builtin_clz(layers); y >= lowest; y--) {
        const vec cells =
            vec_and_not(bit_plane_layer(planted->cells, y), at_least(light, y, level));
        relevel(light, y, level, cells, vec_zero());
        trail_add(&changes, cells);
    }
    wake_around(f, planted->site, level - 1, trail_end(changes, lowest));
    return light != f->spare || keep_spare(f, planted->site);
}

// An area outgrows the cache, and a step is too short for the CPU to learn its stream.
ALWAYS_INLINE void fetch_step(const flood *f, const site *at, int level) {
    const int highest = 31 - __builtin_clz(at->woken[level & 1]);
    const int lowest = __builtin_ctz(at->woken[level & 1]);
    __builtin_prefetch(at->open->rows[highest]);
    __builtin_prefetch(at->open->rows[(highest + lowest) / 2]);
    __builtin_prefetch(at->open->rows[lowest]);
    prefetch_bytes(at->light[f->kind]->bits[highest], 128);
}

ALWAYS_INLINE bool settle_level(flood *f, int level) {
    site *const *woken = f->woken[level & 1];
    for (site *const *end = woken + f->woken_count[level & 1]; woken < end; woken++) {
        fetch_step(f, woken[woken + 1 < end], level);
        if (!((*woken)->state == PLAIN ? step(f, *woken, level, false)
                                       : step_with_care(f, *woken, level)))
            return false;
    }
    f->woken_count[level & 1] = 0;
    for (; f->seeds[level]; f->seeds[level] = f->seeds[level]->next)
        if (!plant(f, f->seeds[level], level))
            return false;
    return true;
}

static bool settle_from(flood *f, int level) {
    bool fine = true;
    for (; level >= 1 && fine; level--) {
#define SETTLE(constant) fine = settle_level(f, constant)
        WITH_CONSTANT_LEVEL(level, SETTLE)
    }
    return fine;
}

static bool sow(flood *f, site *at, int level, const bit_plane *cells) {
    seed *added = arena_alloc(f->scratch, sizeof *added);
    if (!added)
        return false;
    *added = (seed){.next = f->seeds[level], .site = at, .cells = cells};
    f->seeds[level] = added;
    return true;
}

static void reuse(flood *f, const glow **light) {
    if (*light == &dark_glow || *light == &bright_glow)
        return;
    f->reusable = memcpy((void *)*light, &(used_glow){f->reusable}, sizeof(used_glow));
    *light = &dark_glow;
}

// Hands over the rows before `end`, which no source that is left can reach.
static bool finish_rows(flood *f, int end) {
    const area *blocks = f->blocks;
    for (; blocks->take_row && f->rows_taken < end; f->rows_taken++) {
        if (!blocks->take_row(blocks->context, f->rows_taken))
            return false;
        site *at = lit_column(f->grid, f->rows_taken * blocks->width);
        for (const site *last = at + f->grid->toward[WICK_FACE_SOUTH]; at < last; at++)
            reuse(f, &at->light[WICK_BLOCK_LIGHT]);
    }
    return true;
}

// Light is the brightest that any source gives, so the sources can go in batches, each raising
// what the last ones left. A batch of neighbours stays in the cache through all its levels.
static bool spread_block_light(flood *f) {
    f->kind = WICK_BLOCK_LIGHT;
    for (size_t i = 0; i < f->blocks->spark_count; i++) {
        const spark *light = &f->blocks->sparks[i];
        bit_plane *cell = arena_alloc(f->scratch, sizeof *cell);
        if (!cell || !sow(f, lit_column(f->grid, light->column) + f->grid->site_of[light->section],
                          light->level, cell))
            return false;
        bit_plane_clear(cell);
        bit_plane_set(cell, light->cell);
    }
    for (size_t i = 0; i < f->emitting_count; i++) {
        const terrain *section = details_of(f, f->emitting[i])->terrain;
        for (unsigned left = section->emissions; left; left &= left - 1) {
            const bit_plane *cells = terrain_emitters(section, __builtin_ctz(left));
            prefetch_bytes(cells, sizeof *cells);
            if (!sow(f, f->emitting[i], __builtin_ctz(left), cells))
                return false;
        }
        if (i % BATCH_SECTIONS < BATCH_SECTIONS - 1)
            continue;
        const ptrdiff_t row =
            (f->emitting[i] - f->grid->sites) / f->grid->toward[WICK_FACE_SOUTH] - 1;
        if (!settle_from(f, 15) || !finish_rows(f, (int)row - 1))
            return false;
    }
    return settle_from(f, 15);
}

// Lets the sky fall through one section, and leaves in `*sky` what comes out below.
static bool fall_through(flood *f, site *at, vec *sky) {
    if (at->state == UNEXAMINED && !examine(f, at))
        return false;
    const site_details *own = details_of(f, at);
    const seals *walls = at->state == HINDERED ? own->walls : NULL;
    const bit_plane *roofs = walls ? &walls->barred[WICK_FACE_UP] : &no_cells;
    const bit_plane *clear = own->terrain->clear, *open = at->open;
    vec falling = *sky =
        vec_and_not(vec_and(*sky, bit_plane_layer(clear, 15)), bit_plane_layer(roofs, 15));
    if (!vec_any(falling))
        return true;
    glow *light = arena_alloc(f->scratch, sizeof *light);
    if (!light)
        return false;
    prefetch_bytes(light + 1, sizeof *light);
    unsigned sunlit = 0, hungry = 0;
    for (int y = 15; y >= 0; y--) {
        falling =
            vec_and_not(vec_and(falling, bit_plane_layer(clear, y)), bit_plane_layer(roofs, y));
        fill_vectors(light->bits[y], 4, falling);
        sunlit += vec_any(falling);
        hungry = hungry * 2 + vec_any(vec_and_not(bit_plane_layer(open, y), falling));
    }
    *sky = falling;
    at->light[WICK_SKY_LIGHT] = light;
    at->sunlit = (uint8_t)sunlit;
    at->hungry = own->terrain->opacities ? own->terrain->enterable : (layer_mask)hungry;
    return true;
}

static bool let_sky_fall(flood *f, site *column) {
    site *at = column + f->grid->height;
    // Nothing is sealed where the sky falls from one section of plain air into another.
    for (; at > column && details_of(f, at - 1)->terrain == &air_terrain; at--) {
        at[-1].light[WICK_SKY_LIGHT] = &bright_glow;
        at[-1].sunlit = 16;
        at[-1].hungry = 0;
    }
    for (vec sky = vec_ones(); at > column && vec_any(sky); at--)
        if (!fall_through(f, at - 1, &sky))
            return false;
    return true;
}

// The layers of a site that touch a source of sky light.
ALWAYS_INLINE unsigned beside_the_sky(const site *at, ptrdiff_t along, ptrdiff_t across) {
    const unsigned below_own = at->sunlit + (at[1].sunlit == 16);
    return ~(0xFFFFU >> below_own & 0xFFFFU >> at[along].sunlit & 0xFFFFU >> at[-along].sunlit &
             0xFFFFU >> at[across].sunlit & 0xFFFFU >> at[-across].sunlit);
}

static bool spread_sky(flood *f) {
    const int columns = f->blocks->width * f->blocks->depth;
    const ptrdiff_t along = f->grid->toward[WICK_FACE_EAST],
                    across = f->grid->toward[WICK_FACE_SOUTH];
    f->kind = WICK_SKY_LIGHT;
    for (int i = 0; i < columns; i++)
        if (f->blocks->columns[i] && !let_sky_fall(f, lit_column(f->grid, i)))
            return false;
    size_t woken = 0;
    for (int i = 0; i < columns; i++) {
        if (!f->blocks->columns[i])
            continue;
        for (site *at = lit_column(f->grid, i), *end = at + f->grid->height; at < end; at++)
            woken = wake(f->woken[14 & 1], woken, at, 14, beside_the_sky(at, along, across));
    }
    f->woken_count[14 & 1] = woken;
    if (!settle_from(f, 14))
        return false;
    for (int i = 0; i < columns; i++)
        if (f->blocks->columns[i])
            for (site *column = lit_column(f->grid, i), *at = column + f->grid->height - 1;
                 at >= column && at->sunlit; at--)
                at->hungry = details_of(f, at)->terrain->enterable;
    return true;
}

// Sets `site_of` and `*top`, and returns how many sites a column needs.
//
// Sections from the second above the highest block are dark and under open sky. Below a roof or a
// floating island there may be many storeys of nothing but air. No light from above or below gets
// past the outermost two, so all between have the same light, and share a site.
static int assign_sites(const area *blocks, uint16_t *site_of, int *top) {
    bool storeys[MAX_SECTIONS + 5] = {0}, *occupied = storeys + 2;
    for (int i = 0; i < blocks->width * blocks->depth; i++)
        for (int y = 0; blocks->columns[i] && y < blocks->section_count; y++)
            occupied[y] |= blocks->columns[i][y] != &air_terrain;
    for (size_t i = 0; i < blocks->spark_count; i++)
        occupied[blocks->sparks[i].section] = true;
    *top = blocks->section_count;
    while (*top > 1 && !occupied[*top - 1] && !occupied[*top - 2])
        --*top;
    int last = site_of[0] = 0;
    for (int y = 1; y < *top; y++) {
        last += occupied[y - 2] || occupied[y - 1] || occupied[y] || occupied[y + 1];
        site_of[y] = (uint16_t)last;
    }
    return last + 1;
}

static void lay_out_column(flood *f, site *first, const terrain *const *column) {
    site **emitting = f->emitting + f->emitting_count;
    for (int y = 0, top = f->grid->top; y < top; y++) {
        site *at = first + f->grid->site_of[y];
        const terrain *section = details_of(f, at)->terrain = column[y];
        at->open = section->open;
        at->hungry = section->enterable;
        *emitting = at;
        emitting += section->emissions != 0;
        if (!(section->shaped_count | section->opacities))
            continue;
        // A shape on a section's side may seal steps into its neighbour.
        at->state = UNEXAMINED;
        for (unsigned left = section->shaped_sides; left; left &= left - 1)
            at[f->grid->toward[__builtin_ctz(left)]].state = UNEXAMINED;
    }
    f->emitting_count = (size_t)(emitting - f->emitting);
}

bool PER_CPU(spread)(const area *blocks, arena *scratch, lit_area *out) {
    uint16_t *site_of = arena_alloc(scratch, (size_t)blocks->section_count * sizeof *site_of);
    if (!site_of)
        return false;
    int top;
    const int height = assign_sites(blocks, site_of, &top);
    const ptrdiff_t column = height + 1, row = column * (blocks->width + 1);
    const size_t count = (size_t)(row * (blocks->depth + 2));
    *out = (lit_area){.sites = arena_alloc(scratch, count * sizeof(site)),
                      .toward = {-1, 1, -row, row, -column, column},
                      .width = blocks->width,
                      .height = height,
                      .top = top,
                      .site_of = site_of,
                      .sky = blocks->kinds[WICK_SKY_LIGHT]};
    flood f = {.blocks = blocks,
               .scratch = scratch,
               .grid = out,
               .row_bytes = row * (ptrdiff_t)sizeof(site),
               .column_bytes = column * (ptrdiff_t)sizeof(site)};
    f.details = arena_alloc(scratch, count * sizeof *f.details);
    f.emitting = arena_alloc(scratch, 3 * count * sizeof(site *));
    f.likeness = arena_alloc(scratch, count);
    if (!out->sites || !f.details || !f.likeness || !f.emitting || !take_spare(&f))
        return false;
    f.woken[0] = f.emitting + count;
    f.woken[1] = f.woken[0] + count;
    const site solid = {.light = {&dark_glow, &dark_glow}};
    const vec solid_bytes = vec_load(&solid);
    for (size_t i = 0; i < count; i++) {
        vec_store(&out->sites[i], solid_bytes);
        f.details[i].terrain = &solid_terrain;
    }
    for (int i = 0, columns = blocks->width * blocks->depth; i < columns; i++) {
        for (int y = 0; y < top && i + 1 < columns && blocks->columns[i + 1]; y++)
            __builtin_prefetch(blocks->columns[i + 1][y]);
        if (blocks->columns[i])
            lay_out_column(&f, lit_column(out, i), blocks->columns[i]);
    }
    memset(f.likeness, LAYERS_UNSEEN, count);
    if (blocks->kinds[WICK_SKY_LIGHT] && !spread_sky(&f))
        return false;
    memset(f.likeness, LAYERS_UNLIKE, count);
    return (!blocks->kinds[WICK_BLOCK_LIGHT] || spread_block_light(&f)) &&
           finish_rows(&f, blocks->depth);
}
