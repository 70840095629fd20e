#include "commands/learn/conclusion.h"

#include <sys/param.h>

#define HYPOTHESES (SHAPES * LEVELS * LEVELS)

// Stale light comes in clumps, such as a tree. Near it, up to this many cells prove nothing.
#define STALE_CLUMP 16U

// A row may have against it this many cells and a share of the rest, but never a large share.
#define FEW_CELLS 3U
#define SMALL_SHARE 64U
#define LARGE_SHARE 8U

// The game often leaves daylight in blocks that it places late, such as trees. A cell that is too
// dark is more likely to show a shape, so it weighs this many times as much.
#define TOO_DARK_WEIGHT 4U

typedef struct hypothesis_set {
    bool holds[HYPOTHESES];
} hypothesis_set;

static hypothesis hypothesis_at(int index) {
    return (hypothesis){(uint8_t)(index / (LEVELS * LEVELS)), (uint8_t)(index / LEVELS % LEVELS),
                        (uint8_t)(index % LEVELS)};
}

// Those with hardly more cells against them than the best has. What speaks against even the best
// shows how stale the light is. `margin` cells more are forgiven.
static void find_allowed(const unknown_state *state, uint64_t margin, hypothesis_set *allowed) {
    uint64_t against[HYPOTHESES], fewest = UINT64_MAX;
    for (int i = 0; i < HYPOTHESES; i++) {
        hypothesis tried = hypothesis_at(i);
        against[i] =
            state->shapes[tried.shape].name ? evidence_against(&state->found, tried) : UINT64_MAX;
        fewest = MIN(fewest, against[i]);
    }
    margin += 2 * fewest + MIN(state->found.cells[CELL_NEAR_STALE], STALE_CLUMP);
    for (int i = 0; i < HYPOTHESES; i++)
        allowed->holds[i] = against[i] <= fewest + margin;
}

// `set` is not empty.
static void find_bounds(const unknown_state *state, const hypothesis_set *set,
                        state_bounds *bounds) {
    bool is_first = true;
    for (int i = 0; i < HYPOTHESES; i++) {
        hypothesis one = hypothesis_at(i);
        if (!set->holds[i])
            continue;
        if (is_first)
            bounds_set(bounds, one.emission, one.opacity, &state->shapes[one.shape].faces);
        bounds_widen(bounds, one.emission, one.opacity, &state->shapes[one.shape].faces);
        is_first = false;
    }
}

void conclude_bounds(state_list states) {
    for (size_t i = 0; i < states.count; i++) {
        hypothesis_set allowed;
        find_allowed(states.items[i], 0, &allowed);
        find_bounds(states.items[i], &allowed, states.items[i]->bounds);
    }
}

// Lower is better. Among equal fits this takes the likeliest shape, the least emission, and an
// opacity that vanilla blocks have.
static int implausibility(const unknown_state *state, hypothesis one) {
    uint32_t expected = one.shape == SHAPE_TWIN ? state->shapes[SHAPE_TWIN].opacity
                        : state->waterlogged    ? 1
                                                : 15;
    int opacity_rank = one.opacity == expected ? 0 : one.opacity == 15 ? 1 : 2 + one.opacity;
    return (one.shape * LEVELS + one.emission) * 2 * LEVELS + opacity_rank;
}

// Sets the best of a set that is not empty. Returns whether all of them fit equally well.
static bool pick_best(unknown_state *state, const hypothesis_set *set) {
    uint64_t fewest = UINT64_MAX, most = 0;
    for (int i = 0; i < HYPOTHESES; i++) {
        if (!set->holds[i])
            continue;
        hypothesis one = hypothesis_at(i);
        uint64_t against = evidence_against(&state->found, one);
        if (against < fewest ||
            (against == fewest && implausibility(state, one) < implausibility(state, state->best)))
            state->best = one;
        fewest = MIN(fewest, against);
        most = against > most ? against : most;
    }
    return fewest == most;
}

static unsigned doubts_of(const unknown_state *state, const state_bounds *own) {
    const uint64_t *cells = state->found.cells;
    if (cells[CELL_LIT] == 0)
        return 1U << DOUBT_ONLY_UNLIT;
    if (cells[CELL_BESIDE_LIGHT] == 0)
        return 1U << DOUBT_NEVER_BESIDE_LIGHT;
    bool stops_all_light = own->opacity.least == 15 && own->emission.most == 0;
    bool shape_is_open =
        !stops_all_light && memcmp(&own->least_cover, &own->most_cover, sizeof(face_masks)) != 0;
    return (unsigned)(!range_is_single(own->emission) << DOUBT_EMISSION_HIDDEN |
                      !range_is_single(own->opacity) << DOUBT_OPACITY_RANGE |
                      shape_is_open << DOUBT_SHAPE_OPEN);
}

static bool is_settled(const state_bounds *bounds) {
    return range_is_single(bounds->emission) && range_is_single(bounds->opacity);
}

// `shared` is what all of the siblings allow, or NULL if they contradict each other. Then one of
// them may rest on stale light, so a few cells are not enough for certainty.
static void conclude_state(unknown_state *state, const hypothesis_set *shared) {
    hypothesis_set allowed;
    state_bounds own = {0}, narrowed = {0};
    find_allowed(state, shared ? 0 : FEW_CELLS, &allowed);
    find_bounds(state, &allowed, &own);
    find_bounds(state, shared ? shared : &allowed, &narrowed);
    bool fit_equally = pick_best(state, shared ? shared : &allowed);
    state->emission = own.emission;
    state->opacity = own.opacity;
    state->open_emission = narrowed.emission;
    state->open_opacity = narrowed.opacity;
    state->agrees_with_siblings = shared != NULL;
    state->doubts = doubts_of(state, &own);
    state->basis = is_settled(&own)        ? BASIS_CERTAIN
                   : is_settled(&narrowed) ? BASIS_SIBLINGS
                   : fit_equally           ? BASIS_HARMLESS
                                           : BASIS_LIKELY;
}

static void conclude_siblings(state_list siblings) {
    hypothesis_set shared, allowed;
    bool agree = true;
    memset(&shared, true, sizeof shared);
    for (size_t i = 0; agree && i < siblings.count; i++) {
        find_allowed(siblings.items[i], 0, &allowed);
        agree = false;
        for (int j = 0; j < HYPOTHESES; j++)
            agree |= shared.holds[j] &= allowed.holds[j];
    }
    for (size_t i = 0; i < siblings.count; i++)
        conclude_state(siblings.items[i], agree ? &shared : NULL);
}

static void withdraw(unknown_state *state, doubt reason) {
    state->basis = BASIS_NONE;
    state->doubts |= 1U << reason;
}

// Siblings that agree are judged together, so that one stale clump does not sink a rare state.
static void withdraw_poor_fits(state_list siblings) {
    if (siblings.count > 1 && !siblings.items[0]->agrees_with_siblings) {
        for (size_t i = 0; i < siblings.count; i++)
            withdraw_poor_fits((state_list){siblings.items + i, 1});
        return;
    }
    uint64_t weight = 0, telling = 0;
    for (size_t i = 0; i < siblings.count; i++) {
        const unknown_state *state = siblings.items[i];
        uint64_t against =
            evidence_against(&state->found, state->best) - state->found.against_at_seams;
        uint64_t too_bright = MIN(against, state->found.cells[CELL_TOO_BRIGHT]);
        weight += too_bright + (against - too_bright) * TOO_DARK_WEIGHT;
        telling += evidence_for(&state->found, state->best) + against;
    }
    if (weight > MIN(FEW_CELLS + telling / SMALL_SHARE, telling / LARGE_SHARE) * TOO_DARK_WEIGHT)
        for (size_t i = 0; i < siblings.count; i++)
            withdraw(siblings.items[i], DOUBT_NO_FIT);
}

static bool are_siblings(const unknown_state *a, const unknown_state *b) {
    return strcmp(a->sibling_key, b->sibling_key) == 0;
}

static bool are_of_one_block(const unknown_state *a, const unknown_state *b) {
    return states_compare_blocks(a, b) == 0;
}

static void for_each_group(state_list states,
                           bool (*together)(const unknown_state *, const unknown_state *),
                           void (*visit)(state_list group)) {
    for (size_t first = 0, end = 0; first < states.count; first = end) {
        while (end < states.count && together(states.items[first], states.items[end]))
            end++;
        visit((state_list){states.items + first, end - first});
    }
}

void conclude_rows(state_list states) {
    for_each_group(states, are_siblings, conclude_siblings);
    for (size_t i = 0; i < states.count; i++) {
        unknown_state *state = states.items[i];
        hypothesis best = state->best;
        bounds_set(state->bounds, best.emission, best.opacity, &state->shapes[best.shape].faces);
    }
}

// An opacity of 0 differs from 1 only under the sky. A chunk at the fringe is never lit itself, so
// there only a value that could put out or cut off a neighbour's light counts.
static bool open_values_matter(const unknown_state *state) {
    const uint64_t *cells = state->found.cells;
    range opacity = state->open_opacity;
    if (!range_is_single(state->open_emission) && cells[CELL_UNTESTED] + cells[CELL_AT_FRINGE] > 0)
        return true;
    if (opacity.least <= 1 && opacity.most > 1 && cells[CELL_EXPOSED_AT_FRINGE] > 0)
        return true;
    return !range_is_single(opacity) &&
           cells[opacity.most == 1 ? CELL_UNDER_SKY : CELL_EXPOSED] > 0;
}

// The choice between opacities 0 and 1 is let through, as a dimension without a sky never settles
// it.
static bool open_values_may_matter_elsewhere(const unknown_state *state) {
    return !range_is_single(state->open_emission) ||
           (!range_is_single(state->open_opacity) && state->open_opacity.most > 1);
}

// A blocks file takes only the game's alphabet in a name, and is read in lower case.
static bool can_be_written(const char *name) {
    size_t block = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-./:");
    return (name[block] == '\0' || name[block] == '[') &&
           !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static bool no_property_differs(const mc_state *state, const mc_state *other) {
    for (size_t i = 0; i < other->count; i++) {
        const mc_property *own = mc_state_find(state, other->properties[i].name);
        if (own && !mc_text_equal(own->value, other->properties[i].value))
            return false;
    }
    return true;
}

// A block's properties change between versions of its mod, and a row also describes the states
// that have more or fewer. It must not describe one that was left without a row.
static void withdraw_rows_covering(state_list block, const unknown_state *left_out) {
    mc_state words, row;
    if (!mc_state_parse(&words, mc_text_of(left_out->name), NULL))
        return;
    for (size_t i = 0; i < block.count; i++) {
        unknown_state *state = block.items[i];
        if (state->basis != BASIS_NONE && mc_state_parse(&row, mc_text_of(state->name), NULL) &&
            no_property_differs(&words, &row)) {
            withdraw(state, DOUBT_COVERS_OTHER);
            withdraw_rows_covering(block, state);
        }
    }
}

static void withdraw_covering_rows(state_list block) {
    for (size_t i = 0; i < block.count; i++)
        if (block.items[i]->basis == BASIS_NONE)
            withdraw_rows_covering(block, block.items[i]);
}

void conclude_review(state_list states, bool is_partial) {
    for_each_group(states, are_siblings, withdraw_poor_fits);
    for (size_t i = 0; i < states.count; i++) {
        unknown_state *state = states.items[i];
        // One is enough, however common the state: a row would put that lamp out.
        if (state->found.cells[CELL_LAMP] > 0)
            withdraw(state, DOUBT_EMISSION_VARIES);
        if (open_values_matter(state))
            withdraw(state, DOUBT_MATTERS_UNLIT);
        if (is_partial && open_values_may_matter_elsewhere(state))
            withdraw(state, DOUBT_MATTERS_UNREAD);
        if (!can_be_written(state->name))
            withdraw(state, DOUBT_NAME);
    }
    for_each_group(states, are_of_one_block, withdraw_covering_rows);
}
