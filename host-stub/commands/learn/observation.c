#include "commands/learn/observation.h"

#define NO_FACE FACES

// Adds what a neighbour offers to the bounds on the best offer.
static range add_offer(range best, range offer, passage way) {
    if (way == PASSAGE_OPEN && offer.least > best.least)
        best.least = offer.least;
    if (way != PASSAGE_SEALED && offer.most > best.most)
        best.most = offer.most;
    return best;
}

// The level of the neighbour at `face`, as rule_step takes it.
static range offer_at(const section_grid *grid, uint32_t kind, int cell, uint32_t face) {
    uint8_t level = grid->levels[kind][grid_beside(cell, face)];
    uint8_t brightest = kind == WICK_SKY_LIGHT && face == WICK_FACE_UP ? DIRECT_SKY : 15;
    if (level == LEVEL_UNSAVED)
        return (range){0, brightest};
    return level == 15 ? (range){brightest, brightest} : (range){level, level};
}

// The best offer of all neighbours but the one at `skipped`.
static range best_offer(const section_grid *grid, uint32_t kind, int cell, uint32_t skipped) {
    const state_bounds *block = grid->blocks[cell];
    range best = {0, 0};
    for (uint32_t face = 0; face < FACES; face++) {
        range offer = offer_at(grid, kind, cell, face);
        if (face == skipped || offer.most <= best.least)
            continue;
        const state_bounds *neighbour = grid->blocks[grid_beside(cell, face)];
        passage way = block->may_cover || neighbour->may_cover
                          ? rule_passage(&block->least_cover, &block->most_cover, face, neighbour)
                          : PASSAGE_OPEN;
        best = add_offer(best, offer, way);
    }
    return best;
}

// The levels that a cell may hold, given its best offer.
static range possible_levels(const section_grid *grid, uint32_t kind, int cell, range offer) {
    const state_bounds *block = grid->blocks[cell];
    range received = {(uint8_t)rule_step(offer.least, block->opacity.most),
                      (uint8_t)rule_step(offer.most, block->opacity.least)};
    return kind == WICK_SKY_LIGHT ? received : add_offer(received, block->emission, PASSAGE_OPEN);
}

static range levels_by_rule(const section_grid *grid, uint32_t kind, int cell) {
    return possible_levels(grid, kind, cell, best_offer(grid, kind, cell, NO_FACE));
}

static bool allows(range levels, uint8_t level) {
    return level == LEVEL_UNSAVED || (level >= levels.least && level <= levels.most);
}

static bool obeys_rule(const section_grid *grid, uint32_t kind, int cell) {
    return allows(levels_by_rule(grid, kind, cell), grid->levels[kind][cell]);
}

// The highest saved level in a cell and its neighbours, but for a neighbour's 1, which reaches
// nothing.
static uint8_t brightness(const section_grid *grid, uint32_t kind, int cell) {
    const uint8_t *levels = grid->levels[kind];
    if (levels[cell] == LEVEL_UNSAVED)
        return 0;
    uint8_t highest = levels[cell];
    for (uint32_t face = 0; face < FACES; face++) {
        uint8_t level = levels[grid_beside(cell, face)];
        if (level > highest && level > 1 && level != LEVEL_UNSAVED)
            highest = level;
    }
    return highest;
}

static bool touches_unknown(const section_grid *grid, int cell) {
    for (uint32_t face = 0; face < FACES; face++)
        if (grid->blocks[grid_beside(cell, face)]->unknown)
            return true;
    return grid->blocks[cell]->unknown != NULL;
}

staleness observe_staleness(const section_grid *grid) {
    const int side = 16 + 2;
    staleness found = STALE_NOWHERE;
    for (int i = 0; grid->is_lit && found != STALE_SURELY && i < side * side * 16; i++) {
        int cell = grid_index(i % side - 1, i / (side * side), i / side % side - 1);
        if (!obeys_rule(grid, WICK_BLOCK_LIGHT, cell) ||
            (grid->has_sky && !obeys_rule(grid, WICK_SKY_LIGHT, cell)))
            found = touches_unknown(grid, cell) ? STALE_PERHAPS : STALE_SURELY;
    }
    return found;
}

// The passages from a cell to the neighbour at `face` that the neighbour's level rules out, as
// bits. A neighbour that is wrong either way is stale, and rules out nothing.
static unsigned passages_ruled_out(const section_grid *grid, uint32_t kind, int cell,
                                   uint32_t face) {
    int neighbour = grid_beside(cell, face);
    uint8_t level = grid->levels[kind][neighbour];
    range offer = offer_at(grid, kind, neighbour, opposite_face(face));
    if (level >= offer.most || grid->blocks[neighbour]->opacity.least >= offer.most)
        return 0;
    range sealed = best_offer(grid, kind, neighbour, opposite_face(face));
    range open = add_offer(sealed, offer, PASSAGE_OPEN);
    bool may_be_open = allows(possible_levels(grid, kind, neighbour, open), level);
    bool may_be_sealed = allows(possible_levels(grid, kind, neighbour, sealed), level);
    return may_be_open == may_be_sealed ? 0 : 1U << (may_be_open ? PASSAGE_SEALED : PASSAGE_OPEN);
}

// The opacities with which at most `level` is left of an offer, as bits.
static uint16_t opacities_leaving_at_most(int offer, int level) {
    if (rule_step(offer, 0) <= level)
        return UINT16_MAX;
    int least = (offer == DIRECT_SKY ? 15 : offer) - level;
    return (uint16_t)(UINT16_MAX << least);
}

static uint16_t opacities_leaving_at_least(int offer, int level) {
    return level == 0 ? UINT16_MAX : (uint16_t)~opacities_leaving_at_most(offer, level - 1);
}

// Clears the bits of the hypotheses that one kind of light rules out.
static void test_shapes(const section_grid *grid, uint32_t kind, int cell, observation *seen) {
    const trial_shape *shapes = grid->blocks[cell]->unknown->shapes;
    range best[SHAPES] = {{0}};
    for (uint32_t face = 0; face < FACES; face++) {
        const state_bounds *neighbour = grid->blocks[grid_beside(cell, face)];
        range offer = offer_at(grid, kind, cell, face);
        unsigned ruled_out = passages_ruled_out(grid, kind, cell, face);
        for (int shape = 0; shape < SHAPES && (offer.most > 0 || ruled_out); shape++) {
            const face_masks *faces = &shapes[shape].faces;
            passage way = rule_passage(faces, faces, face, neighbour);
            best[shape] = add_offer(best[shape], offer, way);
            if (ruled_out >> way & 1)
                seen->as_source[shape] = seen->as_receiver[shape] = 0;
        }
    }
    int level = grid->levels[kind][cell];
    for (int shape = 0; shape < SHAPES; shape++) {
        uint16_t dark_enough = opacities_leaving_at_most(best[shape].least, level);
        uint16_t exact = dark_enough & opacities_leaving_at_least(best[shape].most, level);
        seen->as_source[shape] &= kind == WICK_BLOCK_LIGHT ? dark_enough : exact;
        seen->as_receiver[shape] &= exact;
    }
}

static bool is_too_bright(const section_grid *grid, uint32_t kind, int cell) {
    uint8_t level = grid->levels[kind][cell];
    return level != LEVEL_UNSAVED && level > levels_by_rule(grid, kind, cell).most;
}

// Unlike a stale cell, a real source is all that explains some neighbour's light, and no neighbour
// contradicts it. Sources of the same state may stand side by side.
static bool is_unexplained_lamp(const section_grid *grid, int cell) {
    const uint32_t kind = WICK_BLOCK_LIGHT;
    if (!is_too_bright(grid, kind, cell))
        return false;
    bool shines = false;
    for (uint32_t face = 0; face < FACES; face++) {
        int neighbour = grid_beside(cell, face);
        if (grid->blocks[neighbour] == grid->blocks[cell] && is_too_bright(grid, kind, neighbour))
            continue;
        if (!obeys_rule(grid, kind, neighbour))
            return false;
        range others = best_offer(grid, kind, neighbour, opposite_face(face));
        shines |=
            !allows(possible_levels(grid, kind, neighbour, others), grid->levels[kind][neighbour]);
    }
    return shines;
}

// Whether a cell's own level is not saved, or is explained only by one that is not.
static bool rests_on_unsaved_light(const section_grid *grid, uint32_t kind, int cell) {
    const uint8_t *levels = grid->levels[kind];
    for (uint32_t face = 0; levels[cell] > 0 && face < FACES; face++)
        if (levels[grid_beside(cell, face)] == LEVEL_UNSAVED)
            return levels[cell] > levels_by_rule(grid, kind, cell).least;
    return false;
}

// No light gets into a vein of one state that lies in dark, opaque blocks.
static bool is_buried(const section_grid *grid, int cell) {
    for (uint32_t face = 0; face < FACES; face++) {
        const state_bounds *neighbour = grid->blocks[grid_beside(cell, face)];
        if (neighbour != grid->blocks[cell] && neighbour != &grid->missing &&
            (neighbour->opacity.least < 15 || neighbour->emission.most > 0))
            return false;
    }
    return true;
}

static uint16_t untested_kinds(const section_grid *grid, int cell) {
    bool exposed = grid->is_lit || !is_buried(grid, cell);
    if (grid->is_fringe)
        return (uint16_t)(1 << CELL_AT_FRINGE | exposed << CELL_EXPOSED_AT_FRINGE);
    bool under_sky = exposed && grid->levels[WICK_SKY_LIGHT][cell] == LEVEL_UNSAVED;
    return (uint16_t)(1 << CELL_UNTESTED | exposed << CELL_EXPOSED | under_sky << CELL_UNDER_SKY);
}

static uint16_t kinds_beside_light(const section_grid *grid, int cell, staleness section) {
    bool near_stale = section != STALE_NOWHERE;
    bool at_seam = section == STALE_SURELY && grid_is_at_chunk_border(cell);
    bool too_bright =
        near_stale && !at_seam &&
        (is_too_bright(grid, WICK_BLOCK_LIGHT, cell) || is_too_bright(grid, WICK_SKY_LIGHT, cell));
    return (uint16_t)(1 << CELL_BESIDE_LIGHT | near_stale << CELL_NEAR_STALE |
                      at_seam << CELL_AT_SEAM | too_bright << CELL_TOO_BRIGHT |
                      (near_stale && is_unexplained_lamp(grid, cell)) << CELL_LAMP);
}

observation observe_cell(const section_grid *grid, int cell, staleness section) {
    if (!grid->is_lit)
        return (observation){.kinds = untested_kinds(grid, cell)};
    observation seen = OBSERVED_IN_THE_DARK;
    uint8_t brightest[2];
    for (uint32_t kind = 0; kind < 2; kind++) {
        brightest[kind] = brightness(grid, kind, cell);
        if (rests_on_unsaved_light(grid, kind, cell))
            seen.kinds |= untested_kinds(grid, cell);
    }
    if (brightest[WICK_BLOCK_LIGHT] == 0 && brightest[WICK_SKY_LIGHT] == 0)
        return seen;

    seen.kinds |= kinds_beside_light(grid, cell, section);
    seen.block_level = grid->levels[WICK_BLOCK_LIGHT][cell];
    seen.rank += brightest[WICK_BLOCK_LIGHT] + brightest[WICK_SKY_LIGHT];
    memset(seen.as_source, 0xFF, sizeof seen.as_source);
    memset(seen.as_receiver, 0xFF, sizeof seen.as_receiver);
    for (uint32_t kind = 0; kind < 2; kind++)
        if (brightest[kind] > 0)
            test_shapes(grid, kind, cell, &seen);
    return seen;
}
