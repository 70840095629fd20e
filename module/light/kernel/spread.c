// Levels are settled from 15 down. The cells of one level are the frontier; those of the next are
// the unlit cells that it reaches, plus that level's seeds. So a cell's first level is its last,
// across sections and chunks alike.
//
// An area outgrows the L2 cache, and which sections a frontier reaches cannot be predicted. So each
// level is a few passes over dense lists, with few branches, fetching ahead.

#include "light/kernel/spread.h"

#include "light/kernel/wave.h"

// What only sections with shapes or murky cells need.
typedef struct hindrance {
    const seals *walls; // or NULL
    layer_mask layers;  // where a step must take the careful way
    plane *delayed[16]; // murky cells that have been reached, by the level that they will get
} hindrance;

// The part of a site that a plain step does not read.
typedef struct site_details {
    const terrain *terrain;
    hindrance *hindrance; // set once it is HINDERED
} site_details;

// A site's `state`.
enum { PLAIN, UNEXAMINED, HINDERED };

// Cells that get a level without a step from the level above: emitters, sparks and murky cells.
typedef struct seed {
    struct seed *next;
    site *site;
    const plane *cells;
} seed;

// A frontier that comes to a site through one of its faces, or is its own.
typedef struct call {
    site *site;
    uint32_t frontier;
    layer_mask layers;
    uint16_t face;
} call;

// The frontiers of one level, in an array that starts with these two.
enum { NO_FRONTIER, FULL_FRONTIER, FIRST_FRONTIER };

typedef struct flood {
    const area *blocks;
    arena *scratch;
    site *sites;
    site_details *details;
    int height;
    ptrdiff_t toward[FACES]; // from a site to its neighbour
    uint32_t kind;
    site **woken, **emitting;
    size_t woken_count, emitting_count;
    call *calls, *next_call;
    size_t call_capacity;
    seed *seeds[16];
    size_t seed_counts[16];
    plane *frontiers[2]; // by the level's parity
    size_t frontier_capacity[2];
    uint32_t next_frontier;
    glow *spare; // dark, for a site that may turn out to stay so
} flood;

enum { FETCH_AHEAD = 3, CALLS_AHEAD = 12, BATCH_SECTIONS = 32 };

static site_details *details_of(const flood *f, const site *at) {
    return &f->details[at - f->sites];
}

static bool take_spare(flood *f) {
    f->spare = arena_take(f->scratch, sizeof(glow));
    if (f->spare)
        fill_vectors(f->spare, sizeof(glow) / sizeof(vec), vec_zero());
    prefetch_bytes(f->scratch->cursor + sizeof(glow), sizeof(glow));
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
    site_details *own = details_of(f, at);
    vicinity sections = {.centre = own->terrain};
    for (int face = 0; face < FACES; face++)
        sections.around[face] =
            at->linked >> face & 1 ? own[f->toward[face]].terrain : &solid_terrain;
    seals *walls = arena_peek(f->scratch, sizeof *walls);
    if (!walls)
        return false;
    const layer_mask barred =
        seals_build(&sections, f->blocks->shapes, f->blocks->entered_face, walls);
    const hindrance found = {.walls = barred ? arena_take(f->scratch, sizeof *walls) : NULL,
                             .layers = own->terrain->opacities ? ALL_LAYERS : barred};
    own->hindrance = found.layers ? arena_take(f->scratch, sizeof found) : NULL;
    if (own->hindrance)
        *own->hindrance = found;
    at->state = own->hindrance ? HINDERED : PLAIN;
    return own->hindrance || !found.layers;
}

// Calls on the neighbours on `sides` to step from a frontier that occupies `live`.
ALWAYS_INLINE void call_neighbours(flood *f, site *at, uint32_t frontier, unsigned live,
                                   unsigned sides) {
    call *next = f->next_call;
    sides &= at->linked;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        *next = (call){at + f->toward[face], frontier, layers_beyond(face, live),
                       (uint16_t)opposite_face(face)};
        next += sides >> face & 1;
    }
    f->next_call = next;
}

// Announces a site's frontier for the next level's steps. `all` is the union of its layers.
ALWAYS_INLINE void announce(flood *f, site *at, uint32_t frontier, unsigned live, vec all) {
    *f->next_call = (call){at, frontier, (layer_mask)(live | live << 1 | live >> 1), OWN_FRONTIER};
    f->next_call += live != 0;
    call_neighbours(f, at, frontier, live, wave_sides(live, all));
}

ALWAYS_INLINE bool keep_light(flood *f, site *at) {
    if (at->light[f->kind])
        return true;
    at->light[f->kind] = f->spare;
    return take_spare(f);
}

// Moves the frontiers of the level above into the woken layers of one site, and those between
// them. To take the careful way, give the `arrivals` to fill.
ALWAYS_INLINE bool step(flood *f, site *at, int level, const seals *walls, plane *arrivals) {
    const plane *before = f->frontiers[(level + 1) & 1], *own = before + at->from[OWN_FRONTIER];
    const plane *north = before + at->from[WICK_FACE_NORTH],
                *south = before + at->from[WICK_FACE_SOUTH];
    const plane *west = before + at->from[WICK_FACE_WEST],
                *east = before + at->from[WICK_FACE_EAST];
    const uint16_t *floor = before[at->from[WICK_FACE_DOWN]].rows[15];
    const uint16_t *ceiling = before[at->from[WICK_FACE_UP]].rows[0];
    const plane *open = at->open;
    glow *light = at->light[f->kind] ? at->light[f->kind] : f->spare;
    const uint32_t index = f->next_frontier;
    plane *frontier = &f->frontiers[level & 1][index];
    plane_clear(frontier);

    const ptrdiff_t first = __builtin_ctz(at->woken), last = 31 - __builtin_clz(at->woken);
    const uint16_t *lowest[2] = {own->rows[(first - 1) & 15], floor};
    wave w = {.own = vec_load(lowest[first == 0]), .above = plane_layer(own, first)};
    vec all = vec_zero();
    unsigned live = 0;
    for (ptrdiff_t y = first; y <= last; y++) {
        w.below = w.own;
        w.own = w.above;
        w.above = vec_load(y == 15 ? ceiling : own->rows[y + 1]);
        w.north = plane_layer(north, y), w.south = plane_layer(south, y);
        w.west = plane_layer(west, y), w.east = plane_layer(east, y);
        vec cells = vec_without(wave_arrivals(w, walls, y), at_least(light, y, level));
        if (arrivals)
            vec_store(arrivals->rows[y], cells);
        cells = vec_and(cells, plane_layer(open, y));
        relevel(light, y, level, cells, vec_zero());
        all = vec_or(all, cells);
        if (level > 1) {
            vec_store(frontier->rows[y], cells);
            live |= (unsigned)vec_any(cells) << y;
        }
    }
    at->woken = 0;
    memset(at->from, 0, sizeof at->from);
    if (level > 1) {
        at->from[OWN_FRONTIER] = live ? index : NO_FRONTIER;
        f->next_frontier += live != 0;
        announce(f, at, index, live, all);
    }
    return light != f->spare || !vec_any(all) || keep_light(f, at);
}

// A cell of opacity c that a frontier reaches becomes a seed c levels below that frontier.
static bool delay_murky(flood *f, site *at, int source_level, const plane *arrivals) {
    const site_details *own = details_of(f, at);
    for (unsigned left = own->terrain->opacities & ((1U << source_level) - 1); left;
         left &= left - 1) {
        const int opacity = __builtin_ctz(left), level = source_level - opacity;
        const plane *murky = terrain_murky(own->terrain, opacity);
        plane **delayed = &own->hindrance->delayed[level];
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

// Whether a site that is not PLAIN needs the careful way for its next step.
static bool is_hindered(flood *f, site *at, bool *fine) {
    if (at->state == UNEXAMINED)
        *fine = examine(f, at);
    const unsigned span = (2U << (31 - __builtin_clz(at->woken))) - (at->woken & -at->woken);
    return at->state == HINDERED && details_of(f, at)->hindrance->layers & span;
}

ALWAYS_INLINE bool step_carefully(flood *f, site *at, int level) {
    const site_details *own = details_of(f, at);
    plane arrivals;
    if (own->terrain->opacities)
        plane_clear(&arrivals);
    return step(f, at, level, own->hindrance->walls, &arrivals) &&
           (!own->terrain->opacities || delay_murky(f, at, level + 1, &arrivals));
}

// Eight layers from the lowest that is woken, which is as far as most steps go.
ALWAYS_INLINE void fetch_ahead(const flood *f, const site *at, int level) {
    const int first = __builtin_ctz(at->woken | 0x100);
    const glow *light = at->light[f->kind] ? at->light[f->kind] : f->spare;
    const plane *own = f->frontiers[(level + 1) & 1] + at->from[OWN_FRONTIER];
#pragma GCC unroll 8
    for (int y = 0; y < 8; y++) {
        __builtin_prefetch(light->bits[first + y][0]);
        __builtin_prefetch(light->bits[first + y][2]);
        __builtin_prefetch(y % 2 ? at->open->rows[first + y] : own->rows[first + y]);
    }
}

ALWAYS_INLINE bool step_all(flood *f, int level) {
    const size_t count = f->woken_count;
    bool fine = true;
    for (size_t i = 0; i < count && fine; i++) {
        site *at = f->woken[i];
        fetch_ahead(f, f->woken[i + 1 < count ? i + 1 : i], level);
        __builtin_prefetch(f->woken[i + FETCH_AHEAD < count ? i + FETCH_AHEAD : i]);
        if (__builtin_expect(at->state != PLAIN, 0) && is_hindered(f, at, &fine))
            fine = step_carefully(f, at, level);
        else
            fine = fine && step(f, at, level, NULL, NULL);
    }
    return fine;
}

ALWAYS_INLINE bool plant(flood *f, const seed *planted, int level) {
    site *at = planted->site;
    if (at->state == HINDERED)
        details_of(f, at)->hindrance->delayed[level] = NULL;
    plane *frontiers = f->frontiers[level & 1];
    if (at->from[OWN_FRONTIER] == NO_FRONTIER) {
        at->from[OWN_FRONTIER] = f->next_frontier++;
        plane_clear(&frontiers[at->from[OWN_FRONTIER]]);
    }
    if (!keep_light(f, at))
        return false;
    plane *frontier = &frontiers[at->from[OWN_FRONTIER]];
    glow *light = at->light[f->kind];
    const unsigned layers = plane_layers(planted->cells);
    vec all = vec_zero();
    for (unsigned left = layers; left; left &= left - 1) {
        const int y = __builtin_ctz(left);
        vec cells = vec_without(plane_layer(planted->cells, y), at_least(light, y, level));
        vec_store(frontier->rows[y], vec_or(plane_layer(frontier, y), cells));
        relevel(light, y, level, cells, vec_zero());
        all = vec_or(all, cells);
    }
    announce(f, at, at->from[OWN_FRONTIER], layers, all);
    return true;
}

static void answer_calls(flood *f) {
    site **woken = f->woken;
    size_t count = 0;
    for (const call *next = f->calls, *end = f->next_call; next < end; next++) {
        site *at = next->site;
        __builtin_prefetch((end - next > CALLS_AHEAD ? next + CALLS_AHEAD : next)->site);
        const unsigned before = at->woken, layers = next->layers & at->hungry;
        const uint32_t wanted = -(uint32_t)(layers != 0);
        // A site's own frontier was noted in advance, for planting, and stays only if it is used.
        const uint32_t kept = next->face == OWN_FRONTIER && before == 0 ? 0 : at->from[next->face];
        at->from[next->face] = kept | (next->frontier & wanted);
        at->woken = (layer_mask)(before | layers);
        woken[count] = at;
        count += (before == 0) & wanted;
    }
    f->woken_count = count;
}

// Makes room for a level at which this many sites may get a frontier.
static bool begin_level(flood *f, int level, size_t sites) {
    const size_t planes = FIRST_FRONTIER + sites, calls = (FACES + 1) * (sites + 1);
    plane **frontiers = &f->frontiers[level & 1];
    if (planes > f->frontier_capacity[level & 1]) {
        f->frontier_capacity[level & 1] = 2 * planes;
        *frontiers = arena_take(f->scratch, 2 * planes * sizeof(plane));
        if (!*frontiers)
            return false;
        plane_clear(&(*frontiers)[NO_FRONTIER]);
        fill_vectors(&(*frontiers)[FULL_FRONTIER], 16, vec_ones());
    }
    if (calls > f->call_capacity) {
        f->call_capacity = 2 * calls;
        f->calls = arena_take(f->scratch, 2 * calls * sizeof(call));
    }
    f->next_frontier = FIRST_FRONTIER;
    f->next_call = f->calls;
    return f->calls != NULL;
}

ALWAYS_INLINE bool plant_all(flood *f, int level) {
    for (const seed *next = f->seeds[level]; next; next = next->next)
        if (!plant(f, next, level))
            return false;
    f->seeds[level] = NULL;
    f->seed_counts[level] = 0;
    return true;
}

static bool settle_below_15(flood *f) {
    for (int level = 14; level >= 1; level--) {
        answer_calls(f);
        bool fine = begin_level(f, level, f->woken_count + f->seed_counts[level]);
#define SETTLE(constant) fine = fine && step_all(f, constant) && plant_all(f, constant)
        WITH_CONSTANT_LEVEL(level, SETTLE)
        if (!fine)
            return false;
    }
    for (const call *next = f->calls; next < f->next_call; next++)
        next->site->from[OWN_FRONTIER] = NO_FRONTIER;
    return true;
}

// Lets the sky fall through one section, and leaves in `*sky` what comes out below.
static bool fall_through(flood *f, site *at, vec *sky) {
    if (at->state == UNEXAMINED && !examine(f, at))
        return false;
    const site_details *own = details_of(f, at);
    const seals *walls = at->state == HINDERED ? own->hindrance->walls : NULL;
    const plane *roofs = walls ? &walls->barred[WICK_FACE_UP] : &empty_plane,
                *clear = own->terrain->clear;
    const vec all = vec_without(vec_and(*sky, plane_layer(clear, 15)), plane_layer(roofs, 15));
    vec falling = *sky = all;
    if (!vec_any(all))
        return true;
    glow *light = at->light[WICK_SKY_LIGHT] = arena_take(f->scratch, sizeof *light);
    if (!light)
        return false;
    plane *sources = &f->frontiers[1][f->next_frontier];
    const plane *open = at->open;
    unsigned live = 0, hungry = 0;
    for (int y = 15; y >= 0; y--) {
        falling = vec_without(vec_and(falling, plane_layer(clear, y)), plane_layer(roofs, y));
        vec_store(sources->rows[y], falling);
        fill_vectors(light->bits[y], 4, falling);
        live |= (unsigned)vec_any(falling) << y;
        hungry |= (unsigned)vec_any(vec_without(plane_layer(open, y), falling)) << y;
    }
    *sky = falling;
    at->hungry = own->terrain->opacities ? at->hungry : (layer_mask)hungry;
    announce(f, at, f->next_frontier++, live, all);
    return true;
}

static bool start_sky(flood *f, site *column) {
    site *at = column + f->height;
    // Nothing is sealed where the sky falls from one section of plain air into another.
    for (; at > column && details_of(f, at - 1)->terrain == &air_terrain; at--) {
        at[-1].open_sky = true;
        at[-1].hungry = 0;
        call_neighbours(f, at - 1, FULL_FRONTIER, ALL_LAYERS,
                        (1 << FACES) - 1 - (1 << WICK_FACE_UP));
    }
    for (vec sky = vec_ones(); at > column && vec_any(sky); at--)
        if (!fall_through(f, at - 1, &sky))
            return false;
    return true;
}

static bool spread_sky(flood *f) {
    const int columns = f->blocks->width * f->blocks->depth;
    f->kind = WICK_SKY_LIGHT;
    if (!begin_level(f, 15, (size_t)columns * f->height))
        return false;
    for (int i = 0; i < columns; i++)
        if (f->blocks->columns[i] && !start_sky(f, f->sites + i * f->height))
            return false;
    return settle_below_15(f);
}

static bool spread_seeds(flood *f) {
    return begin_level(f, 15, f->seed_counts[15]) && plant_all(f, 15) && settle_below_15(f);
}

// Light is the brightest that any source gives, so the sources can go in batches, each raising
// what the last ones left. A batch of neighbours stays in the cache through all its levels.
static bool spread_emitters(flood *f) {
    size_t sown = 0;
    for (size_t i = 0; i < f->emitting_count; i++) {
        site *at = f->emitting[i];
        const terrain *section = details_of(f, at)->terrain;
        for (unsigned left = section->emissions; left; left &= left - 1) {
            const plane *cells = terrain_emitters(section, __builtin_ctz(left));
            prefetch_bytes(cells, sizeof *cells);
            if (!sow(f, at, __builtin_ctz(left), cells))
                return false;
        }
        if (++sown % BATCH_SECTIONS == 0 && !spread_seeds(f))
            return false;
    }
    return spread_seeds(f);
}

static bool spread_block_light(flood *f) {
    for (size_t i = 0; i < f->blocks->spark_count; i++) {
        const spark *light = &f->blocks->sparks[i];
        plane *cell = arena_take(f->scratch, sizeof *cell);
        if (!cell ||
            !sow(f, &f->sites[light->column * f->height + light->section], light->level, cell))
            return false;
        plane_clear(cell);
        plane_add(cell, light->cell);
    }
    return spread_emitters(f);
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

// Makes a chunk's sites. Adds to `*shaped_sides` those of its sections.
static void lay_out_column(flood *f, int x, int z, unsigned *shaped_sides) {
    const area *blocks = f->blocks;
    const int index = z * blocks->width + x;
    const terrain *const *const *column = &blocks->columns[index];
    const unsigned beside = (z > 0 && column[-blocks->width]) << WICK_FACE_NORTH |
                            (z + 1 < blocks->depth && column[blocks->width]) << WICK_FACE_SOUTH |
                            (x > 0 && column[-1]) << WICK_FACE_WEST |
                            (x + 1 < blocks->width && column[1]) << WICK_FACE_EAST;
    for (int y = 0; y < f->height; y++) {
        const terrain *section = (*column)[y];
        site *at = &f->sites[index * f->height + y];
        fill_vectors(at, sizeof *at / sizeof(vec), vec_zero());
        at->open = section->open;
        at->hungry = section->enterable;
        at->linked =
            (uint8_t)(beside | (y > 0) << WICK_FACE_DOWN | (y + 1 < f->height) << WICK_FACE_UP);
        at->state = (section->shaped_count | section->opacities) ? UNEXAMINED : PLAIN;
        details_of(f, at)->terrain = section;
        *shaped_sides |= section->shaped_sides;
        f->emitting[f->emitting_count] = at;
        f->emitting_count += section->emissions != 0;
    }
}

// A shape on a section's side may seal steps into its neighbour.
static void mark_beside_shapes(flood *f) {
    for (int i = 0; i < f->blocks->width * f->blocks->depth; i++) {
        for (int y = 0; y < f->height && f->blocks->columns[i]; y++) {
            site *at = &f->sites[i * f->height + y];
            for (unsigned left = f->blocks->columns[i][y]->shaped_sides & at->linked; left;
                 left &= left - 1)
                at[f->toward[__builtin_ctz(left)]].state = UNEXAMINED;
        }
    }
}

bool PER_CPU(spread)(const area *blocks, arena *scratch, lit_area *out) {
    const ptrdiff_t height = needed_height(blocks), row = height * blocks->width;
    const size_t count = (size_t)(row * blocks->depth);
    flood f = {.blocks = blocks,
               .scratch = scratch,
               .height = (int)height,
               .toward = {-1, 1, -row, row, -height, height}};
    f.sites = arena_take(scratch, count * sizeof *f.sites);
    f.details = arena_take(scratch, count * sizeof *f.details);
    f.woken = arena_take(scratch, (count + 1) * sizeof *f.woken);
    f.emitting = arena_take(scratch, (count + 1) * sizeof *f.emitting);
    if (!f.sites || !f.details || !f.woken || !f.emitting || !take_spare(&f))
        return false;
    unsigned shaped_sides = 0;
    for (int z = 0; z < blocks->depth; z++)
        for (int x = 0; x < blocks->width; x++)
            if (blocks->columns[z * blocks->width + x])
                lay_out_column(&f, x, z, &shaped_sides);
    if (shaped_sides)
        mark_beside_shapes(&f);
    *out = (lit_area){.sites = f.sites, .height = f.height, .sky = blocks->kinds[WICK_SKY_LIGHT]};
    // Block light leaves every site as it found it, and the sky does not.
    return (!blocks->kinds[WICK_BLOCK_LIGHT] || spread_block_light(&f)) &&
           (!blocks->kinds[WICK_SKY_LIGHT] || spread_sky(&f));
}
