// The reference for paint, and random arguments for it.

#include "edit/paint_reference.h"

// A line's spheres are marked in a cube that is one cell larger than the model on every side.
enum { PADDED = SIDE + 2 };
static bool on_line[PADDED][PADDED][PADDED];

static const int faces[6][3] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};

static bool is_within(const wick_region *region, int x, int y, int z) {
    return x * x + y * y + z * z < (region->radius + 0.5) * (region->radius + 0.5);
}

static bool is_between(int32_t at, int32_t a, int32_t b) {
    return (a <= at && at <= b) || (b <= at && at <= a);
}

static wick_box cube_around(const int32_t centre[3], int32_t reach) {
    int32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = centre[axis] - reach < LOW - 1 ? LOW - 1 : centre[axis] - reach;
        high[axis] = centre[axis] + reach > HIGH + 1 ? HIGH + 1 : centre[axis] + reach;
    }
    return (wick_box){low[0], low[1], low[2], high[0], high[1], high[2]};
}

static void mark_line(const wick_region *line) {
    const int32_t ends[2][3] = {{line->x, line->y, line->z}, {line->to_x, line->to_y, line->to_z}};
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (abs(ends[1][axis] - ends[0][axis]) > abs(ends[1][longest] - ends[0][longest]))
            longest = axis;
    const bool falls = ends[1][longest] < ends[0][longest];
    const int32_t *from = ends[falls], *to = ends[!falls], steps = to[longest] - from[longest];
    memset(on_line, 0, sizeof on_line);
    for (int32_t step = 0; step <= steps; step++) {
        int32_t centre[3];
        for (int axis = 0; axis < 3; axis++) {
            const double moved = step ? (double)(step * (to[axis] - from[axis])) / steps : 0;
            centre[axis] = from[axis] + (int32_t)(moved < 0 ? moved - 0.5 : moved + 0.5);
        }
        const wick_box around = cube_around(centre, (int32_t)line->radius);
        EACH_CELL(around) {
            on_line[y - LOW + 1][z - LOW + 1][x - LOW + 1] |=
                is_within(line, x - centre[0], y - centre[1], z - centre[2]);
        }
    }
}

// 0, 1 or 2 for x, y or z.
static int axis_of(const wick_region *cylinder) {
    return cylinder->x != cylinder->to_x ? 0 : cylinder->z != cylinder->to_z ? 2 : 1;
}

static bool in_solid(const wick_region *region, int32_t x, int32_t y, int32_t z) {
    const bool between[3] = {is_between(x, region->x, region->to_x),
                             is_between(y, region->y, region->to_y),
                             is_between(z, region->z, region->to_z)};
    int32_t away[3] = {x - region->x, y - region->y, z - region->z};
    if (region->kind == WICK_REGION_BOX)
        return between[0] && between[1] && between[2];
    if (region->kind == WICK_REGION_LINE)
        return on_line[y - LOW + 1][z - LOW + 1][x - LOW + 1];
    if (region->kind == WICK_REGION_CYLINDER && !between[axis_of(region)])
        return false;
    if (region->kind == WICK_REGION_CYLINDER)
        away[axis_of(region)] = 0;
    return is_within(region, away[0], away[1], away[2]);
}

static bool in_region(const wick_region *region, int32_t x, int32_t y, int32_t z) {
    if (!in_solid(region, x, y, z))
        return false;
    bool on_surface = false;
    for (int face = 0; face < 6; face++)
        if (region->kind != WICK_REGION_CYLINDER || face / 2 != axis_of(region))
            on_surface |=
                !in_solid(region, x + faces[face][0], y + faces[face][1], z + faces[face][2]);
    return on_surface || !(region->flags & WICK_REGION_HOLLOW);
}

static bool is_air_or_absent(const uint32_t *seen, int32_t x, int32_t y, int32_t z) {
    if (!is_between(x, LOW, HIGH) || !is_between(y, LOW, HIGH) || !is_between(z, LOW, HIGH))
        return true;
    const uint32_t state = seen[cell_at(x, y, z)];
    return state == UNSET || toy_block(state)->flags & WICK_BLOCK_AIR;
}

// Evaluates the term before `*end` with its operands, and moves `*end` back past them all.
static bool passes_term(const wick_mask_term **end, const uint32_t *seen, int32_t x, int32_t y,
                        int32_t z) {
    const wick_mask_term *term = --*end;
    bool found = false;
    switch (term->kind) {
    case WICK_MASK_STATES:
        for (uint32_t i = 0; i < term->state_count; i++)
            found |= term->states[i] == seen[cell_at(x, y, z)];
        return found;
    case WICK_MASK_AIR:
        return is_air_or_absent(seen, x, y, z);
    case WICK_MASK_EXPOSED:
        for (int face = 0; face < 6; face++)
            found |=
                is_air_or_absent(seen, x + faces[face][0], y + faces[face][1], z + faces[face][2]);
        return found && !is_air_or_absent(seen, x, y, z);
    case WICK_MASK_NOT:
        return !passes_term(end, seen, x, y, z);
    default:
        found = passes_term(end, seen, x, y, z);
        const bool other = passes_term(end, seen, x, y, z);
        return term->kind == WICK_MASK_AND ? found && other : found || other;
    }
}

static bool passes_mask(const wick_brush *brush, const uint32_t *seen, int32_t x, int32_t y,
                        int32_t z) {
    if (brush->mask_count == 0)
        return true;
    bool passes = seen[cell_at(x, y, z)] != UNSET;
    for (const wick_mask_term *end = brush->mask + brush->mask_count; passes && end > brush->mask;)
        passes = passes_term(&end, seen, x, y, z);
    return passes;
}

// What the pattern gives a cell.
static uint32_t brush_state_at(const wick_brush *brush, int32_t x, int32_t y, int32_t z) {
    if (brush->pattern_count == 0)
        return brush->state;
    const int32_t inputs[] = {0, x >> 4, y >> 4, z >> 4};
    uint64_t key = brush->seed, total = 0, so_far = 0;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        key += (uint32_t)inputs[i] + 0x9E3779B97F4A7C15U;
        key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9U;
        key = (key ^ key >> 27) * 0x94D049BB133111EBU;
        key ^= key >> 31;
    }
    uint32_t draw = (wick_cell_index(x, y, z) ^ (uint32_t)key) * 0x9E3779B1U;
    draw = ((draw ^ draw >> 15) + (uint32_t)(key >> 32)) * 0x85EBCA77U;
    draw = (draw ^ draw >> 13) * 0xC2B2AE3DU;
    for (uint32_t i = 0; i < brush->pattern_count; i++)
        total += brush->pattern[i].weight;
    for (const wick_weighted_state *entry = brush->pattern;; entry++) {
        so_far += entry->weight;
        if (so_far == total || draw < (so_far << 32) / total)
            return entry->state;
    }
}

void array_paint(block_array *array, const block_array *backdrop, const wick_region *region,
                 const wick_brush *brush) {
    uint32_t *seen =
        memcpy(must_allocate(CELLS, sizeof *seen), array->states, sizeof array->states);
    for (size_t i = 0; backdrop && i < CELLS; i++)
        seen[i] = seen[i] == UNSET ? backdrop->states[i] : seen[i];
    if (region->kind == WICK_REGION_LINE)
        mark_line(region);
    EACH_CELL(EVERYWHERE) {
        if (in_region(region, x, y, z) && passes_mask(brush, seen, x, y, z))
            array_set(array, cell_at(x, y, z), brush_state_at(brush, x, y, z), 0);
    }
    free(seen);
}

static wick_mask_term random_term(random_brush *out, prng *rng, int *depth) {
    const uint32_t kind = (uint32_t)rng_below(rng, *depth > 1 ? 6 : *depth > 0 ? 4 : 3);
    *depth += kind < WICK_MASK_NOT ? 1 : kind == WICK_MASK_NOT ? 0 : -1;
    const int count = rng_below(rng, COUNT_OF(out->states) / 2);
    return (wick_mask_term){kind, (uint32_t)count, out->states + rng_below(rng, count + 1)};
}

void make_random_brush(random_brush *out, prng *rng) {
    const int most_states = rng_chance(rng, 8) ? WICK_MAX_PATTERN_STATES : 5;
    out->brush = (wick_brush){.size = sizeof out->brush,
                              .state = toy_random(rng),
                              .pattern = out->pattern,
                              .pattern_count = (uint32_t)rng_between(rng, 0, most_states),
                              .pattern_stride = sizeof *out->pattern,
                              .seed = (uint64_t)rng_next(rng) << rng_below(rng, 33),
                              .mask = out->mask,
                              .mask_count = (uint32_t)rng_below(rng, rng_chance(rng, 70) ? 4 : 9),
                              .mask_stride = sizeof *out->mask};
    for (uint32_t i = 0; i < out->brush.pattern_count; i++)
        out->pattern[i] = (wick_weighted_state){toy_random(rng), (uint32_t)rng_below(rng, 9)};
    if (out->brush.pattern_count > 0)
        out->pattern[rng_below(rng, (int)out->brush.pattern_count)].weight++;
    for (size_t i = 0; i < COUNT_OF(out->states); i++)
        out->states[i] = toy_random(rng);
    int depth = 0;
    for (uint32_t i = 0; i < out->brush.mask_count; i++)
        out->mask[i] = random_term(out, rng, &depth);
}

wick_region random_region(prng *rng) {
    int32_t ends[2][3];
    const uint32_t kind = (uint32_t)rng_below(rng, 4);
    const int along = rng_below(rng, 4);
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = rng_between(rng, LOW - 6, HIGH + 6);
        const bool same = kind == WICK_REGION_CYLINDER ? axis != along : rng_chance(rng, 15);
        ends[1][axis] = same ? ends[0][axis] : rng_between(rng, LOW - 6, HIGH + 6);
    }
    const uint32_t flags = rng_chance(rng, 40) ? WICK_REGION_HOLLOW : 0;
    const uint32_t radius = (uint32_t)rng_below(rng, kind == WICK_REGION_LINE ? 6 : 36);
    return (wick_region){sizeof(wick_region), kind,       flags,      radius,     ends[0][0],
                         ends[0][1],          ends[0][2], ends[1][0], ends[1][1], ends[1][2]};
}
