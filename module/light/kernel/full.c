// Full propagation: from darkness and the light sources, level by level from 15 down. A section is
// stepped only in its active layers: those that touch a change at the level above, whichever
// section or chunk that was in.

#include "light/kernel/full.h"

#include "light/kernel/identical_layers.h"
#include "light/kernel/inflow.h"
#include "world/dimension.h"

// The part of an area_section that the fast path does not read.
typedef struct section_details {
    const block_masks *masks;
    const face_occlusion *occlusion; // once it is prepared, or NULL
} section_details;

// A section's `state`: bits that each send it down the slow path.
enum {
    PLAIN = 0,
    UNPREPARED = 1, // its occlusion is not known yet
    OBSTRUCTED = 2, // it has face occlusion or partial opacity
    BORROWED = 4,   // its light is a lit column's, and must be copied before it changes
};

// Layers of a section that a lit column's light enters.
typedef struct inflow {
    struct inflow *next;
    area_section *section;
    layer_mask layers[16]; // by the level that it may give them
} inflow;

// Cells that emit one level.
typedef struct seed {
    struct seed *next;
    area_section *section;
    const bit_plane *cells;
} seed;

// Light planes that take_row has finished with, in a free list.
typedef struct free_planes {
    struct free_planes *next;
} free_planes;

typedef struct full_pass {
    const area_input *area;
    arena *scratch;
    const area_light *grid;
    ptrdiff_t row_bytes, column_bytes; // as the grid has them, but ready to add
    section_details *details;
    uint8_t *layer_memo; // a LAYERS_* for each section
    uint32_t kind;
    area_section **active[2]; // by the parity of the level that they are active at
    size_t active_count[2];
    area_section **emitting;
    size_t emitting_count;
    seed *seeds[16];
    inflow *inflows;
    light_planes *spare;    // zeroed, for a section that may turn out to stay dark
    light_planes *upcoming; // the next to be used, on its way into the CPU's cache
    free_planes *reusable;
    int rows_taken;
} full_pass;

enum {
    BATCH_SECTIONS = 48,
    // With more emitting sections than this in an average chunk, a batch has so few chunks that
    // most of its light goes into those around it, only to be overwritten.
    DENSE_SOURCES = 6,
};

static section_details *details_of(const full_pass *pass, const area_section *at) {
    return &pass->details[at - pass->grid->sections];
}

ALWAYS_INLINE area_section *section_beyond(const full_pass *pass, area_section *at, unsigned face) {
    const ptrdiff_t bytes = face <= WICK_FACE_UP      ? (ptrdiff_t)sizeof *at
                            : face <= WICK_FACE_SOUTH ? pass->row_bytes
                                                      : pass->column_bytes;
    return (area_section *)((char *)at + (face & 1 ? bytes : -bytes));
}

// Replaces `upcoming`. False without memory.
static bool order_planes(full_pass *pass) {
    const area_input *area = pass->area;
    if (pass->reusable) {
        pass->upcoming = (void *)pass->reusable;
        memcpy(&pass->reusable, (const void *)pass->upcoming, sizeof(free_planes));
    } else {
        pass->upcoming = area->new_planes ? area->new_planes(area->context)
                                          : arena_alloc(pass->scratch, sizeof(light_planes));
    }
    if (pass->upcoming)
        prefetch_bytes(pass->upcoming, sizeof(light_planes));
    return pass->upcoming != NULL;
}

// NULL without memory.
ALWAYS_INLINE light_planes *take_planes(full_pass *pass) {
    light_planes *taken = pass->upcoming;
    return order_planes(pass) ? taken : NULL;
}

static bool take_spare(full_pass *pass) {
    fill_vectors(pass->upcoming, sizeof(light_planes) / sizeof(vec), vec_zero());
    pass->spare = take_planes(pass);
    return pass->spare != NULL;
}

// The planes that a step may write to. If they are the spare and get light, call keep_spare.
ALWAYS_INLINE light_planes *writable(const full_pass *pass, const area_section *at) {
    return at->light[pass->kind] == &all_dark ? pass->spare : (light_planes *)at->light[pass->kind];
}

static bool keep_spare(full_pass *pass, area_section *at) {
    at->light[pass->kind] = pass->spare;
    return take_spare(pass);
}

static bool prepare_section(full_pass *pass, area_section *at) {
    section_details *own = details_of(pass, at);
    adjacent_masks sections = {.centre = own->masks};
    for (int face = 0; face < FACES; face++)
        sections.beside[face] = own[pass->grid->offsets[face]].masks;
    if (!occlusion_with_borders(&sections, pass->area->shapes, pass->area->entered_face,
                                pass->scratch, &own->occlusion))
        return false;
    at->state = own->occlusion || own->masks->partial_opacities ? OBSTRUCTED : PLAIN;
    return true;
}

static bool copy_borrowed(full_pass *pass, area_section *at) {
    light_planes *light = take_planes(pass);
    if (!light)
        return false;
    copy_layers(light, at->light[pass->kind], 0, 15);
    at->light[pass->kind] = light;
    at->state &= ~BORROWED;
    return true;
}

// Without branches, as whether a section is active already cannot be predicted.
ALWAYS_INLINE size_t activate(area_section **list, size_t count, area_section *at, int level,
                              unsigned layers) {
    const unsigned before = at->active[level & 1], after = before | (layers & at->lightable);
    at->active[level & 1] = (layer_mask)after;
    list[count] = at;
    return count + (after - 1 < before - 1); // true only from no layer to some
}

// Activates for `level` the layers that touch a change at the level above.
ALWAYS_INLINE void activate_around(full_pass *pass, area_section *at, int level,
                                   layer_changes change) {
    if (level == 0)
        return;
    area_section **list = pass->active[level & 1];
    size_t count = activate(list, pass->active_count[level & 1], at, level,
                            change.layers | change.layers << 1 | change.layers >> 1);
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        count = activate(list, count, section_beyond(pass, at, face), level, change.beyond[face]);
    pass->active_count[level & 1] = count;
}

ALWAYS_INLINE bool step(full_pass *pass, area_section *at, int level, bool slow) {
    step_input s = {
        .light = writable(pass, at), .passable = at->passable, .layers = at->active[level & 1]};
    at->active[level & 1] = 0;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        s.beside[face] = section_beyond(pass, at, face)->light[pass->kind];
    bit_plane partial;
    if (slow && at->state & OBSTRUCTED) {
        const section_details *own = details_of(pass, at);
        s.occlusion = own->occlusion;
        if (own->masks->partial_opacities) {
            bit_plane_clear(&partial);
            add_partial_seeds(s, own->masks, level, &partial);
            s.seeds = &partial;
            activate_around(pass, at, level - 1, (layer_changes){.layers = s.layers});
        }
    }
    const layer_changes change = step_with_shortcut(
        s, level, NULL, &pass->layer_memo[at - pass->grid->sections], pass->grid->offsets);
    activate_around(pass, at, level - 1, change);
    return s.light != pass->spare || !change.layers || keep_spare(pass, at);
}

// Whether a step may raise a cell of a borrowed section. Mostly none does, as the light that comes
// to its border has come from there. Its own cells have nothing new for each other.
ALWAYS_INLINE bool gains_at_border(const full_pass *pass, area_section *at, int level) {
    const light_planes *light = at->light[pass->kind], *beside[FACES];
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++)
        beside[face] = section_beyond(pass, at, face)->light[pass->kind];
    const unsigned layers = at->active[level & 1];
    vec gained = vec_zero();
#pragma GCC unroll 2
    for (int face = WICK_FACE_DOWN, y = 0; y < 16; face = WICK_FACE_UP, y += 15)
        if (layers >> y & 1)
            gained = vec_or(gained, vec_and_not(vec_and(layer_frontier(beside[face]->bits[15 - y],
                                                                       level + 1, true),
                                                        bit_plane_layer(at->passable, y)),
                                                at_least(light, y, level)));
    for (unsigned left = layers; left; left &= left - 1) {
        const int y = __builtin_ctz(left);
        const wavefront outside = {
            .north = layer_frontier(beside[WICK_FACE_NORTH]->bits[y], level + 1, true),
            .south = layer_frontier(beside[WICK_FACE_SOUTH]->bits[y], level + 1, true),
            .west = layer_frontier(beside[WICK_FACE_WEST]->bits[y], level + 1, true),
            .east = layer_frontier(beside[WICK_FACE_EAST]->bits[y], level + 1, true)};
        const vec reached =
            vec_and(wavefront_reach(outside, NULL, y), bit_plane_layer(at->passable, y));
        gained = vec_or(gained, vec_and_not(reached, at_least(light, y, level)));
    }
    return vec_any(gained);
}

__attribute__((noinline)) static bool step_slowly(full_pass *pass, area_section *at, int level) {
    bool ok = (!(at->state & BORROWED) || copy_borrowed(pass, at)) &&
              (!(at->state & UNPREPARED) || prepare_section(pass, at));
#define STEP(constant) ok = ok && step(pass, at, constant, true)
    WITH_CONSTANT_LEVEL(level, STEP)
    return ok;
}

ALWAYS_INLINE bool apply_seed(full_pass *pass, const seed *from, int level) {
    light_planes *light = writable(pass, from->section);
    const unsigned layers = bit_plane_layers(from->cells);
    const int lowest = __builtin_ctz(layers);
    change_tracker changes = {vec_zero(), vec_zero(), vec_zero()};
    for (int y = 31 - __builtin_clz(layers); y >= lowest; y--) {
        const vec cells = vec_and_not(bit_plane_layer(from->cells, y), at_least(light, y, level));
        update_levels(light, y, level, cells, vec_zero());
        tracker_add(&changes, cells);
    }
    activate_around(pass, from->section, level - 1, tracker_finish(changes, lowest));
    return light != pass->spare || keep_spare(pass, from->section);
}

// An area outgrows the CPU's cache, and a step is too short for the hardware prefetcher.
ALWAYS_INLINE void prefetch_step(const full_pass *pass, const area_section *at, int level) {
    const int highest = 31 - __builtin_clz(at->active[level & 1]);
    const int lowest = __builtin_ctz(at->active[level & 1]);
    __builtin_prefetch(at->passable->rows[highest]);
    __builtin_prefetch(at->passable->rows[(highest + lowest) / 2]);
    __builtin_prefetch(at->passable->rows[lowest]);
    prefetch_bytes(at->light[pass->kind]->bits[highest], 128);
}

ALWAYS_INLINE bool propagate_level(full_pass *pass, int level) {
    for (const inflow *at = pass->inflows; at; at = at->next)
        pass->active_count[level & 1] =
            activate(pass->active[level & 1], pass->active_count[level & 1], at->section, level,
                     at->layers[level]);
    area_section *const *active = pass->active[level & 1];
    for (area_section *const *end = active + pass->active_count[level & 1]; active < end;
         active++) {
        prefetch_step(pass, active[active + 1 < end], level);
        area_section *at = *active;
        if (at->state & BORROWED && !details_of(pass, at)->masks->partial_opacities &&
            !gains_at_border(pass, at, level))
            at->active[level & 1] = 0;
        else if (!(at->state == PLAIN ? step(pass, at, level, false)
                                      : step_slowly(pass, at, level)))
            return false;
    }
    pass->active_count[level & 1] = 0;
    for (; pass->seeds[level]; pass->seeds[level] = pass->seeds[level]->next)
        if (!apply_seed(pass, pass->seeds[level], level))
            return false;
    return true;
}

static bool propagate_from(full_pass *pass, int level) {
    bool ok = true;
    for (; level >= 1 && ok; level--) {
#define PROPAGATE(constant) ok = propagate_level(pass, constant)
        WITH_CONSTANT_LEVEL(level, PROPAGATE)
    }
    return ok;
}

static bool add_seed(full_pass *pass, area_section *at, int level, const bit_plane *cells) {
    seed *added = arena_alloc(pass->scratch, sizeof *added);
    if (!added)
        return false;
    *added = (seed){.next = pass->seeds[level], .section = at, .cells = cells};
    pass->seeds[level] = added;
    return true;
}

static bool is_lit(const area_input *area, int column) {
    return area->lit && area->lit[column].light;
}

// Fills in the rest of `section`, which has its `beside`. False without memory.
static bool add_inflow(full_pass *pass, area_section *at, inflow_input *section) {
    inflow *added = arena_peek(pass->scratch, sizeof *added);
    if (!added)
        return false;
    added->next = pass->inflows;
    added->section = at;
    section->own = at->light[pass->kind];
    section->enterable = details_of(pass, at)->masks->partial_opacities ? &all_cells : at->passable;
    section->layers = at->lightable;
    if (find_inflow(section, added->layers))
        pass->inflows = arena_alloc(pass->scratch, sizeof *added);
    return true;
}

// Finds the inflows of every chunk that starts dark.
static bool add_inflows(full_pass *pass) {
    const area_input *area = pass->area;
    for (int i = 0; area->lit && i < area->width * area->depth; i++) {
        if (!area->columns[i] || is_lit(area, i))
            continue;
        const int x = i % area->width, z = i / area->width;
        const unsigned sides = (z > 0 && is_lit(area, i - area->width)) << WICK_FACE_NORTH |
                               (z + 1 < area->depth && is_lit(area, i + area->width))
                                   << WICK_FACE_SOUTH |
                               (x > 0 && is_lit(area, i - 1)) << WICK_FACE_WEST |
                               (x + 1 < area->width && is_lit(area, i + 1)) << WICK_FACE_EAST;
        for (area_section *at = area_column(pass->grid, i), *end = at + pass->grid->height;
             sides && at < end; at++) {
            inflow_input section;
            bool any = false;
#pragma GCC unroll 4
            for (int face = WICK_FACE_NORTH; face < FACES; face++) {
                section.beside[face] = sides >> face & 1
                                           ? section_beyond(pass, at, face)->light[pass->kind]
                                           : &all_dark;
                any |= section.beside[face] != &all_dark;
            }
            if (any && at->lightable && !add_inflow(pass, at, &section))
                return false;
        }
    }
    return true;
}

// Opens the lit columns that rise to one kind of light.
static void begin_kind(full_pass *pass, uint32_t kind) {
    const area_input *area = pass->area;
    pass->kind = kind;
    pass->inflows = NULL;
    for (int i = 0; area->lit && i < area->width * area->depth; i++) {
        if (!area->lit[i].rises)
            continue;
        for (area_section *at = area_column(pass->grid, i), *end = at + pass->grid->height;
             at < end; at++) {
            at->lightable =
                at->light[kind] == &all_bright ? 0 : details_of(pass, at)->masks->enterable;
            at->state = (at->state & ~BORROWED) | (at->light[kind] == &all_dark ? 0 : BORROWED);
        }
    }
}

static void recycle_planes(full_pass *pass, const light_planes **light) {
    if (*light == &all_dark || *light == &all_bright)
        return;
    pass->reusable = memcpy((void *)*light, &(free_planes){pass->reusable}, sizeof(free_planes));
    *light = &all_dark;
}

// Gives take_row the rows before `end`, which no remaining source can reach.
static bool finish_rows(full_pass *pass, int end) {
    const area_input *area = pass->area;
    for (; area->take_row && pass->rows_taken < end; pass->rows_taken++) {
        if (!area->take_row(area->context, pass->rows_taken))
            return false;
        area_section *at = area_column(pass->grid, pass->rows_taken * area->width);
        for (const area_section *last = at + pass->grid->offsets[WICK_FACE_SOUTH]; at < last; at++)
            recycle_planes(pass, &at->light[WICK_BLOCK_LIGHT]);
    }
    return true;
}

// A cell's light is the brightest that any source gives it, so sources can go in batches, each
// raising what the last ones left. A batch of nearby sections stays in the CPU's cache through all
// its levels.
static bool propagate_block_light(full_pass *pass) {
    begin_kind(pass, WICK_BLOCK_LIGHT);
    if (!add_inflows(pass))
        return false;
    for (size_t i = 0; i < pass->area->dynamic_count; i++) {
        const dynamic_source *light = &pass->area->dynamic[i];
        bit_plane *cell = arena_alloc(pass->scratch, sizeof *cell);
        if (!cell ||
            !add_seed(pass,
                      area_column(pass->grid, light->column) + pass->grid->tier_of[light->section],
                      light->level, cell))
            return false;
        bit_plane_clear(cell);
        bit_plane_set(cell, light->cell);
    }
    const bool dense =
        pass->emitting_count > DENSE_SOURCES * (size_t)(pass->area->width * pass->area->depth);
    for (size_t i = 0; i < pass->emitting_count; i++) {
        const block_masks *section = details_of(pass, pass->emitting[i])->masks;
        for (unsigned left = section->emissions; left; left &= left - 1) {
            const bit_plane *cells = masks_emitters(section, __builtin_ctz(left));
            prefetch_bytes(cells, sizeof *cells);
            if (!add_seed(pass, pass->emitting[i], __builtin_ctz(left), cells))
                return false;
        }
        if (dense || i % BATCH_SECTIONS < BATCH_SECTIONS - 1)
            continue;
        const ptrdiff_t row =
            (pass->emitting[i] - pass->grid->sections) / pass->grid->offsets[WICK_FACE_SOUTH] - 1;
        if (!propagate_from(pass, 15) || !finish_rows(pass, (int)row - 1))
            return false;
        pass->inflows = NULL;
    }
    return propagate_from(pass, 15);
}

// Carries direct sky light (level 15) down through one section, and leaves in `*sky` what comes out
// below.
static bool cast_sky_through(full_pass *pass, area_section *at, vec *sky) {
    if (at->state & UNPREPARED && !prepare_section(pass, at))
        return false;
    const section_details *own = details_of(pass, at);
    const face_occlusion *occlusion = at->state & OBSTRUCTED ? own->occlusion : NULL;
    const bit_plane *roofs = occlusion ? &occlusion->blocked[WICK_FACE_UP] : &no_cells;
    const bit_plane *transparent = own->masks->transparent, *passable = at->passable;
    vec falling = *sky =
        vec_and_not(vec_and(*sky, bit_plane_layer(transparent, 15)), bit_plane_layer(roofs, 15));
    if (!vec_any(falling))
        return true;
    light_planes *light = take_planes(pass);
    if (!light)
        return false;
    unsigned sky_layers = 0, lightable = 0;
    for (int y = 15; y >= 0; y--) {
        falling = vec_and_not(vec_and(falling, bit_plane_layer(transparent, y)),
                              bit_plane_layer(roofs, y));
        fill_vectors(light->bits[y], 4, falling);
        sky_layers += vec_any(falling);
        lightable = lightable * 2 + vec_any(vec_and_not(bit_plane_layer(passable, y), falling));
    }
    *sky = falling;
    at->light[WICK_SKY_LIGHT] = light;
    at->sky_layers = (uint8_t)sky_layers;
    at->lightable = own->masks->partial_opacities ? own->masks->enterable : (layer_mask)lightable;
    return true;
}

static bool cast_direct_sky(full_pass *pass, area_section *column) {
    area_section *at = column + pass->grid->height;
    // Plain air at the top of a column has no shape to block the sky.
    for (; at > column && details_of(pass, at - 1)->masks == &air_masks; at--) {
        at[-1].light[WICK_SKY_LIGHT] = &all_bright;
        at[-1].sky_layers = 16;
        at[-1].lightable = 0;
    }
    for (vec sky = vec_ones(); at > column && vec_any(sky); at--)
        if (!cast_sky_through(pass, at - 1, &sky))
            return false;
    return true;
}

// The layers of a section that touch direct sky light.
ALWAYS_INLINE unsigned layers_beside_sky(const area_section *at, ptrdiff_t along,
                                         ptrdiff_t across) {
    const unsigned below_own = at->sky_layers + (at[1].sky_layers == 16);
    return ~(0xFFFFU >> below_own & 0xFFFFU >> at[along].sky_layers &
             0xFFFFU >> at[-along].sky_layers & 0xFFFFU >> at[across].sky_layers &
             0xFFFFU >> at[-across].sky_layers);
}

static bool propagate_sky_light(full_pass *pass) {
    const int columns = pass->area->width * pass->area->depth;
    const ptrdiff_t along = pass->grid->offsets[WICK_FACE_EAST],
                    across = pass->grid->offsets[WICK_FACE_SOUTH];
    begin_kind(pass, WICK_SKY_LIGHT);
    for (int i = 0; i < columns; i++)
        if (pass->area->columns[i] && !is_lit(pass->area, i) &&
            !cast_direct_sky(pass, area_column(pass->grid, i)))
            return false;
    size_t active = 0;
    for (int i = 0; i < columns; i++) {
        if (!pass->area->columns[i] || (is_lit(pass->area, i) && !pass->area->lit[i].rises))
            continue;
        for (area_section *at = area_column(pass->grid, i), *end = at + pass->grid->height;
             at < end; at++)
            active = activate(pass->active[14 & 1], active, at, 14,
                              layers_beside_sky(at, along, across));
    }
    pass->active_count[14 & 1] = active;
    if (!add_inflows(pass) || !propagate_from(pass, 14))
        return false;
    for (int i = 0; i < columns; i++)
        if (pass->area->columns[i])
            for (area_section *column = area_column(pass->grid, i),
                              *at = column + pass->grid->height - 1;
                 at >= column && at->sky_layers; at--)
                at->lightable = details_of(pass, at)->masks->enterable;
    return true;
}

// Sets `tier_of` and `*top`, and returns how many tiers a column needs.
//
// Sections from the second above the highest block have full sky light and no block light. Below a
// roof or a floating island, many heights may have nothing but air across the whole area. No light
// from above or below gets past the outermost two, so all between have the same light, and share a
// tier. A lit column counts as occupied where its light changes from one section to the next.
static int assign_tiers(const area_input *area, uint16_t *tier_of, int *top) {
    bool padded[MAX_SECTIONS + 5] = {0}, *occupied = padded + 2;
    for (int i = 0; i < area->width * area->depth; i++)
        for (int y = 0; area->columns[i] && y < area->section_count; y++)
            occupied[y] |= area->columns[i][y] != &air_masks;
    for (int i = 0; area->lit && i < area->width * area->depth; i++) {
        const light_planes *const *light = area->lit[i].light;
        for (int y = 0; light && y + 1 < area->section_count; y++, light += 2) {
            const bool differs = (light[0] != light[2]) | (light[1] != light[3]);
            occupied[y] |= differs;
            occupied[y + 1] |= differs;
        }
    }
    for (size_t i = 0; i < area->dynamic_count; i++)
        occupied[area->dynamic[i].section] = true;
    *top = area->section_count;
    while (*top > 1 && !occupied[*top - 1] && !occupied[*top - 2])
        --*top;
    int last = tier_of[0] = 0;
    for (int y = 1; y < *top; y++) {
        last += occupied[y - 2] || occupied[y - 1] || occupied[y] || occupied[y + 1];
        tier_of[y] = (uint16_t)last;
    }
    return last + 1;
}

static void lay_out_column(full_pass *pass, int place) {
    area_section *first = area_column(pass->grid, place);
    area_section **emitting = pass->emitting + pass->emitting_count;
    const block_masks *const *column = pass->area->columns[place];
    const light_planes *const *lit = pass->area->lit ? pass->area->lit[place].light : NULL;
    for (int y = 0, top = pass->grid->top; y < top; y++) {
        area_section *at = first + pass->grid->tier_of[y];
        const block_masks *section = details_of(pass, at)->masks = column[y];
        at->passable = section->passable;
        if (lit) {
            at->light[WICK_BLOCK_LIGHT] = lit[2 * y + WICK_BLOCK_LIGHT];
            at->light[WICK_SKY_LIGHT] = lit[2 * y + WICK_SKY_LIGHT];
        } else {
            at->lightable = section->enterable;
            *emitting = at;
            emitting += section->emissions != 0;
        }
        if (!(section->shaped_count | section->partial_opacities))
            continue;
        // A full face on a section's side blocks steps into its neighbour.
        at->state = UNPREPARED;
        for (unsigned left = section->full_sides; left; left &= left - 1)
            at[pass->grid->offsets[__builtin_ctz(left)]].state = UNPREPARED;
    }
    pass->emitting_count = (size_t)(emitting - pass->emitting);
}

bool PER_CPU(propagate_full)(const area_input *area, arena *scratch, area_light *out) {
    uint16_t *tier_of = arena_alloc(scratch, (size_t)area->section_count * sizeof *tier_of);
    if (!tier_of)
        return false;
    int top;
    const int height = assign_tiers(area, tier_of, &top);
    const ptrdiff_t column = height + 1, row = column * (area->width + 1);
    const size_t count = (size_t)(row * (area->depth + 2));
    *out = (area_light){.sections = arena_alloc(scratch, count * sizeof(area_section)),
                        .offsets = {-1, 1, -row, row, -column, column},
                        .width = area->width,
                        .height = height,
                        .top = top,
                        .tier_of = tier_of,
                        .sky = area->kinds[WICK_SKY_LIGHT]};
    full_pass pass = {.area = area,
                      .scratch = scratch,
                      .grid = out,
                      .row_bytes = row * (ptrdiff_t)sizeof(area_section),
                      .column_bytes = column * (ptrdiff_t)sizeof(area_section)};
    pass.details = arena_alloc(scratch, count * sizeof *pass.details);
    pass.emitting = arena_alloc(scratch, 3 * count * sizeof(area_section *));
    pass.layer_memo = arena_alloc(scratch, count);
    if (!out->sections || !pass.details || !pass.layer_memo || !pass.emitting ||
        !order_planes(&pass) || !take_spare(&pass))
        return false;
    pass.active[0] = pass.emitting + count;
    pass.active[1] = pass.active[0] + count;
    const area_section solid = {.light = {&all_dark, &all_dark}};
    const vec solid_bytes = vec_load(&solid);
    for (size_t i = 0; i < count; i++) {
        vec_store(&out->sections[i], solid_bytes);
        pass.details[i].masks = &solid_masks;
    }
    for (int i = 0, columns = area->width * area->depth; i < columns; i++) {
        for (int y = 0; y < top && i + 1 < columns && area->columns[i + 1]; y++)
            __builtin_prefetch(area->columns[i + 1][y]);
        if (area->columns[i])
            lay_out_column(&pass, i);
    }
    memset(pass.layer_memo, LAYERS_UNKNOWN, count);
    if (area->kinds[WICK_SKY_LIGHT] && !propagate_sky_light(&pass))
        return false;
    memset(pass.layer_memo, LAYERS_DIFFERENT, count);
    return (!area->kinds[WICK_BLOCK_LIGHT] || propagate_block_light(&pass)) &&
           finish_rows(&pass, area->depth);
}
