// Levels are settled from 15 down. The cells of one level are the frontier; those of the next are
// the unlit cells that it reaches, plus that level's seeds. So a cell's first level is its last,
// across sections and chunks alike.

#include "light/kernel/spread.h"

#include "light/kernel/wave.h"

// What only sections with shapes or murky cells need.
typedef struct hindrance {
    const seals *walls; // or NULL
    layer_mask layers;  // where a step must take the careful way
    plane *delayed[16]; // murky cells that have been reached, by the level that they will get
} hindrance;

// Cells that get a level without a step from the level above: emitters, and murky cells.
typedef struct seed {
    struct seed *next;
    site *site;
    const plane *cells;
} seed;

typedef struct flood {
    const area *blocks;
    arena *scratch;
    site *sites;
    int height;
    ptrdiff_t toward[FACES]; // from a site to its neighbour
    uint32_t kind;
    site **woken, **grown;
    size_t woken_count, grown_count;
    seed *seeds[16];
    size_t seed_counts[16];
    plane *frontiers[2]; // by the level's parity
    size_t frontier_capacity[2];
    plane *next_frontier;
    glow *spare; // dark, for a site that may turn out to stay so
} flood;

// OWN is a seventh bit of `inflow`, for the site's own frontier.
enum { SIDEWAYS = 0xF << WICK_FACE_NORTH, OWN = FACES };

static bool take_spare(flood *f) {
    f->spare = arena_take(f->scratch, sizeof(glow));
    if (f->spare)
        fill_vectors(f->spare, sizeof(glow) / sizeof(vec), vec_zero());
    return f->spare != NULL;
}

static bool sow(flood *f, site *at, int level, const plane *cells) {
    seed *added = arena_take(f->scratch, sizeof *added);
    if (!added)
        return false;
    *added = (seed){.next = f->seeds[level], .site = at, .cells = cells};
    f->seeds[level] = added;
    f->seed_counts[level]++;
    return true;
}

static bool examine(flood *f, site *at) {
    at->examined = true;
    vicinity sections = {.centre = at->terrain};
    for (int face = 0; face < FACES; face++)
        sections.around[face] =
            at->linked >> face & 1 ? at[f->toward[face]].terrain : &solid_terrain;
    hindrance found = {.layers = at->terrain->opacities ? ALL_LAYERS : 0};
    if (seals_possible(&sections)) {
        seals *walls = arena_peek(f->scratch, sizeof *walls);
        if (!walls)
            return false;
        layer_mask layers =
            seals_build(&sections, f->blocks->shapes, f->blocks->entered_face, walls);
        found.walls = layers ? arena_take(f->scratch, sizeof *walls) : NULL;
        found.layers |= layers;
    }
    if (!found.layers)
        return true;
    at->hindrance = arena_take(f->scratch, sizeof found);
    if (at->hindrance)
        *at->hindrance = found;
    return at->hindrance != NULL;
}

// The cells of a layer that are lit. All have `level` or more, so lower bits add nothing.
ALWAYS_INLINE vec lit_cells(const glow *light, int y, int level) {
    vec lit = vec_load(light->bits[y][3]);
#pragma GCC unroll 3
    for (int bit = 2; bit >= 0; bit--)
        if (level < 2 << bit)
            lit = vec_or(lit, vec_load(light->bits[y][bit]));
    return lit;
}

ALWAYS_INLINE void light_cells(glow *light, int y, int level, vec cells) {
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++)
        if (level >> bit & 1)
            vec_store(light->bits[y][bit], vec_or(vec_load(light->bits[y][bit]), cells));
}

// Enters the site among those with a frontier at `level`. Its light must be its own or the spare.
ALWAYS_INLINE bool grow(flood *f, site *at, int level) {
    at->frontier[level & 1] = f->next_frontier++;
    at->grown = true;
    f->grown[f->grown_count++] = at;
    if (at->light[f->kind])
        return true;
    at->light[f->kind] = f->spare;
    return take_spare(f);
}

ALWAYS_INLINE const plane *inflow(const flood *f, const site *at, int face, int level) {
    const bool comes = at->inflow >> face & 1;
    const plane *theirs = at[f->toward[face] & -(ptrdiff_t)comes].frontier[(level + 1) & 1];
    return comes ? theirs : &empty_plane;
}

// Moves the frontier of the level above into the woken layers of one site. The two flags are
// constants: `sideways` if it comes from another chunk too, and `arrivals` to take the careful way.
ALWAYS_INLINE bool step(flood *f, site *at, int level, bool sideways, plane *arrivals) {
    const plane *own = at->inflow >> OWN & 1 ? at->frontier[(level + 1) & 1] : &empty_plane;
    const plane *from[FACES];
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        from[face] = sideways || face <= (int)WICK_FACE_UP ? inflow(f, at, face, level) : NULL;
    const seals *walls = arrivals ? at->hindrance->walls : NULL;
    const plane *open = at->terrain->open;
    glow *light = at->light[f->kind] ? at->light[f->kind] : f->spare;
    plane *frontier = f->next_frontier;
    plane_clear(frontier);

    const int first = __builtin_ctz(at->woken), last = 31 - __builtin_clz(at->woken);
    wave w = {.own = vec_load(first == 0 ? from[WICK_FACE_DOWN]->rows[15] : own->rows[first - 1]),
              .above = plane_layer(own, first)};
    vec all = vec_zero();
    unsigned live = 0;
    for (int y = first; y <= last; y++) {
        w.below = w.own;
        w.own = w.above;
        w.above = vec_load(y == 15 ? from[WICK_FACE_UP]->rows[0] : own->rows[y + 1]);
        if (sideways) {
            w.north = plane_layer(from[WICK_FACE_NORTH], y);
            w.south = plane_layer(from[WICK_FACE_SOUTH], y);
            w.west = plane_layer(from[WICK_FACE_WEST], y);
            w.east = plane_layer(from[WICK_FACE_EAST], y);
        }
        vec cells = vec_without(wave_arrivals(w, walls, y), lit_cells(light, y, level));
        if (arrivals)
            vec_store(arrivals->rows[y], cells);
        cells = vec_and(cells, plane_layer(open, y));
        vec_store(frontier->rows[y], cells);
        light_cells(light, y, level, cells);
        all = vec_or(all, cells);
        live |= (unsigned)vec_any(cells) << y;
    }
    at->live = (layer_mask)live;
    at->sides = (uint8_t)wave_sides(live, all);
    return live == 0 || grow(f, at, level);
}

// A cell of opacity c that a frontier reaches becomes a seed c levels below that frontier.
static bool delay_murky(flood *f, site *at, int source_level, const plane *arrivals) {
    for (unsigned left = at->terrain->opacities & ((1U << source_level) - 1); left;
         left &= left - 1) {
        const int opacity = __builtin_ctz(left), level = source_level - opacity;
        const plane *murky = terrain_murky(at->terrain, opacity);
        plane **delayed = &at->hindrance->delayed[level];
        for (int y = 0; y < 16; y++) {
            vec cells = vec_and(plane_layer(arrivals, y), plane_layer(murky, y));
            if (!vec_any(cells))
                continue;
            if (!*delayed) {
                *delayed = arena_take(f->scratch, sizeof(plane));
                if (!*delayed || !sow(f, at, level, *delayed))
                    return false;
                plane_clear(*delayed);
            }
            vec_store((*delayed)->rows[y], vec_or(plane_layer(*delayed, y), cells));
        }
    }
    return true;
}

__attribute__((noinline)) static bool step_carefully(flood *f, site *at, int level) {
    plane arrivals;
    plane_clear(&arrivals);
    return step(f, at, level, true, &arrivals) && delay_murky(f, at, level + 1, &arrivals);
}

ALWAYS_INLINE bool step_all(flood *f, int level) {
    for (size_t i = 0; i < f->woken_count; i++) {
        site *at = f->woken[i];
        if (!at->examined && !examine(f, at))
            return false;
        // The step visits every layer between the lowest and the highest that is woken.
        const unsigned span = (2U << (31 - __builtin_clz(at->woken))) - (at->woken & -at->woken);
        if (!(at->hindrance && at->hindrance->layers & span ? step_carefully(f, at, level)
              : at->inflow & SIDEWAYS                       ? step(f, at, level, true, NULL)
                                                            : step(f, at, level, false, NULL)))
            return false;
        at->woken = 0;
        at->inflow = 0;
    }
    return true;
}

static bool plant(flood *f, const seed *planted, int level) {
    site *at = planted->site;
    if (!at->grown) {
        plane_clear(f->next_frontier);
        at->live = 0;
        at->sides = 0;
        if (!grow(f, at, level))
            return false;
    }
    plane *frontier = (plane *)at->frontier[level & 1];
    glow *light = at->light[f->kind];
    const unsigned layers = plane_layers(planted->cells);
    vec all = vec_zero();
    for (unsigned left = layers; left; left &= left - 1) {
        const int y = __builtin_ctz(left);
        vec cells = vec_without(plane_layer(planted->cells, y), lit_cells(light, y, level));
        vec_store(frontier->rows[y], vec_or(plane_layer(frontier, y), cells));
        light_cells(light, y, level, cells);
        all = vec_or(all, cells);
    }
    at->live |= layers;
    at->sides |= wave_sides(layers, all);
    return true;
}

// Without branches, as whether a neighbour is woken cannot be predicted.
ALWAYS_INLINE size_t wake(site **list, size_t count, site *at, unsigned layers) {
    const unsigned before = at->woken, after = before | (layers & at->hungry);
    at->woken = (layer_mask)after;
    list[count] = at;
    return count + ((before == 0) & (after != 0));
}

static void wake_around_frontiers(flood *f) {
    site **list = f->woken;
    size_t count = 0;
    for (size_t i = 0; i < f->grown_count; i++) {
        site *at = f->grown[i];
        const unsigned live = at->live, sides = at->sides & at->linked;
        at->grown = false;
        count = wake(list, count, at, live | live << 1 | live >> 1);
        at->inflow |= (at->woken != 0) << OWN;
        for (unsigned left = sides; left; left &= left - 1) {
            const int face = __builtin_ctz(left);
            site *next = at + f->toward[face];
            const unsigned layers = next->hungry & (face == WICK_FACE_DOWN ? 1U << 15
                                                    : face == WICK_FACE_UP ? 1U
                                                                           : live);
            next->inflow |= (layers != 0) << opposite_face(face);
            count = wake(list, count, next, layers);
        }
    }
    f->woken_count = count;
    f->grown_count = 0;
}

static bool reserve_frontiers(flood *f, int level) {
    const size_t needed = f->woken_count + f->seed_counts[level];
    if (needed > f->frontier_capacity[level & 1]) {
        f->frontier_capacity[level & 1] = needed + needed / 2;
        f->frontiers[level & 1] = arena_take(f->scratch, (needed + needed / 2) * sizeof(plane));
    }
    f->next_frontier = f->frontiers[level & 1];
    return needed == 0 || f->next_frontier;
}

static bool settle_levels(flood *f) {
    for (int level = 15; level >= 1; level--) {
        if (level < 15)
            wake_around_frontiers(f);
        if (!reserve_frontiers(f, level))
            return false;
        bool done = true;
#define STEP_ALL(constant) done = step_all(f, constant)
        WITH_CONSTANT_LEVEL(level, STEP_ALL)
        for (const seed *next = f->seeds[level]; next && done; next = next->next)
            done = plant(f, next, level);
        if (!done)
            return false;
        f->seeds[level] = NULL;
        f->seed_counts[level] = 0;
    }
    for (size_t i = 0; i < f->grown_count; i++)
        f->grown[i]->grown = false;
    f->grown_count = f->woken_count = 0;
    return true;
}

// Lets the sky fall through one section, and leaves in `*sky` what comes out below.
static bool fall_through(flood *f, site *at, vec *sky) {
    const terrain *section = at->terrain;
    const seals *walls = at->hindrance ? at->hindrance->walls : NULL;
    const plane *roofs = walls ? &walls->barred[WICK_FACE_UP] : &empty_plane;
    plane *sources = arena_peek(f->scratch, sizeof *sources);
    if (!sources)
        return false;
    vec falling = *sky, all = vec_without(vec_and(falling, plane_layer(section->clear, 15)),
                                          plane_layer(roofs, 15));
    *sky = all;
    if (!vec_any(all))
        return true;
    unsigned live = 0, hungry = 0;
    for (int y = 15; y >= 0; y--) {
        falling =
            vec_without(vec_and(falling, plane_layer(section->clear, y)), plane_layer(roofs, y));
        vec_store(sources->rows[y], falling);
        live |= (unsigned)vec_any(falling) << y;
        hungry |= (unsigned)vec_any(vec_without(plane_layer(section->open, y), falling)) << y;
    }
    *sky = falling;
    f->next_frontier = arena_take(f->scratch, sizeof *sources);
    glow *light = at->light[WICK_SKY_LIGHT] = arena_take(f->scratch, sizeof *light);
    if (!light)
        return false;
    for (int y = 0; y < 16; y++)
        fill_vectors(light->bits[y], 4, plane_layer(sources, y));
    at->hungry = section->opacities ? section->enterable : (layer_mask)hungry;
    at->live = (layer_mask)live;
    at->sides = (uint8_t)wave_sides(live, all);
    return grow(f, at, 15);
}

static bool start_sky(flood *f, site *column) {
    site *at = column + f->height;
    // Nothing is sealed where the sky falls from one section of plain air into another.
    for (; at > column && at[-1].terrain == &air_terrain; at--) {
        at[-1].open_sky = true;
        at[-1].hungry = 0;
        at[-1].frontier[1] = &full_plane;
        at[-1].live = ALL_LAYERS;
        at[-1].sides = (1 << FACES) - 1;
        f->grown[f->grown_count++] = at - 1;
    }
    for (vec sky = vec_ones(); at > column && vec_any(sky); at--)
        if (!(at[-1].examined || examine(f, at - 1)) || !fall_through(f, at - 1, &sky))
            return false;
    return true;
}

static bool start_block_light(flood *f, site *column) {
    for (site *at = column; at < column + f->height; at++)
        for (unsigned left = at->terrain->emissions; left; left &= left - 1)
            if (!sow(f, at, __builtin_ctz(left),
                     terrain_emitters(at->terrain, __builtin_ctz(left))))
                return false;
    return true;
}

static bool sow_sparks(flood *f) {
    for (size_t i = 0; i < f->blocks->spark_count; i++) {
        const spark *light = &f->blocks->sparks[i];
        plane *cell = arena_take(f->scratch, sizeof *cell);
        if (!cell ||
            !sow(f, &f->sites[light->column * f->height + light->section], light->level, cell))
            return false;
        plane_clear(cell);
        plane_add(cell, light->cell);
    }
    return true;
}

// Sections from the second above the highest block are dark and under open sky.
static int needed_height(const area *blocks) {
    int height = 1;
    for (int i = 0; i < blocks->width * blocks->depth; i++)
        for (int y = blocks->section_count - 1; blocks->columns[i] && y + 2 > height; y--)
            if (blocks->columns[i][y] != &air_terrain)
                height = y + 2;
    for (size_t i = 0; i < blocks->spark_count; i++)
        height = blocks->sparks[i].section + 2 > height ? blocks->sparks[i].section + 2 : height;
    return height < blocks->section_count ? height : blocks->section_count;
}

static void lay_out_column(flood *f, int x, int z) {
    const area *blocks = f->blocks;
    const int index = z * blocks->width + x;
    const terrain *const *const *column = &blocks->columns[index];
    const unsigned beside = (z > 0 && column[-blocks->width]) << WICK_FACE_NORTH |
                            (z + 1 < blocks->depth && column[blocks->width]) << WICK_FACE_SOUTH |
                            (x > 0 && column[-1]) << WICK_FACE_WEST |
                            (x + 1 < blocks->width && column[1]) << WICK_FACE_EAST;
    for (int y = 0; y < f->height; y++)
        f->sites[index * f->height + y] =
            (site){.terrain = (*column)[y],
                   .hungry = (*column)[y]->enterable,
                   .linked = (uint8_t)(beside | (y > 0) << WICK_FACE_DOWN |
                                       (y + 1 < f->height) << WICK_FACE_UP)};
}

// Block light must come first: it leaves every site as it found it, and the sky does not.
static bool spread_kind(flood *f, uint32_t kind) {
    f->kind = kind;
    for (int i = 0; i < f->blocks->width * f->blocks->depth; i++) {
        site *column = f->sites + i * f->height;
        if (!f->blocks->columns[i])
            continue;
        for (int y = 0; y < f->height; y++)
            if (column[y].hindrance)
                memset(column[y].hindrance->delayed, 0, sizeof column[y].hindrance->delayed);
        if (!(kind == WICK_SKY_LIGHT ? start_sky(f, column) : start_block_light(f, column)))
            return false;
    }
    return (kind == WICK_SKY_LIGHT || sow_sparks(f)) && settle_levels(f);
}

bool PER_CPU(spread)(const area *blocks, arena *scratch, lit_area *out) {
    const ptrdiff_t height = needed_height(blocks), row = height * blocks->width;
    const size_t count = (size_t)(row * blocks->depth);
    flood f = {.blocks = blocks,
               .scratch = scratch,
               .height = (int)height,
               .toward = {-1, 1, -row, row, -height, height}};
    f.sites = arena_take(scratch, count * sizeof(site));
    f.woken = arena_take(scratch, (count + 1) * sizeof(site *));
    f.grown = arena_take(scratch, count * sizeof(site *));
    if (!f.sites || !f.woken || !f.grown || !take_spare(&f))
        return false;
    for (int z = 0; z < blocks->depth; z++)
        for (int x = 0; x < blocks->width; x++)
            if (blocks->columns[z * blocks->width + x])
                lay_out_column(&f, x, z);
    *out = (lit_area){.sites = f.sites, .height = f.height, .sky = blocks->kinds[WICK_SKY_LIGHT]};
    return (!blocks->kinds[WICK_BLOCK_LIGHT] || spread_kind(&f, WICK_BLOCK_LIGHT)) &&
           (!blocks->kinds[WICK_SKY_LIGHT] || spread_kind(&f, WICK_SKY_LIGHT));
}
