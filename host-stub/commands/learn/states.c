#include "commands/learn/states.h"

#include <stdlib.h>

// These turn a block, join it to others or time it. In no vanilla block do they change the opacity
// or the emission, but for a glow lichen that clings to nothing.
static const char *const neutral_properties[] = {
    "axis",  "distance", "down",       "east",     "face",  "facing", "half",  "hanging", "hinge",
    "north", "open",     "persistent", "rotation", "shape", "snowy",  "south", "up",      "west"};

bool states_open(world_states *states, const mc_blocks *blocks, mc_error *why) {
    *states = (world_states){blocks, block_table_create(why), .lock = PTHREAD_MUTEX_INITIALIZER};
    return states->vanilla != NULL;
}

static state_list all_unknown(const world_states *states) {
    return (state_list){(unknown_state **)states->unknown.bytes,
                        states->unknown.size / sizeof(unknown_state *)};
}

void states_clear_evidence(world_states *states) {
    state_list all = all_unknown(states);
    for (size_t i = 0; i < all.count; i++)
        evidence_clear(&all.items[i]->found);
}

static void free_bounds(state_bounds *bounds) {
    if (bounds && bounds->unknown) {
        free(bounds->unknown->sibling_key);
        free(bounds->unknown);
    }
    free(bounds);
}

void states_close(world_states *states) {
    states_clear_evidence(states);
    for (size_t i = 0; i < states->bounds.size / sizeof(state_bounds *); i++)
        free_bounds(((state_bounds **)states->bounds.bytes)[i]);
    mc_buffer_free(&states->bounds);
    mc_buffer_free(&states->unknown);
    mc_blocks_destroy(states->vanilla);
    pthread_mutex_destroy(&states->lock);
}

static bool add_unknown(world_states *states, const char *name, state_bounds *bounds,
                        mc_error *why) {
    unknown_state *state = bounds->unknown = calloc(1, sizeof *state);
    if (!state)
        return mc_fail(why, "out of memory");
    mc_state words;
    mc_state_name key;
    if (!mc_state_parse(&words, mc_text_of(name), why) ||
        !shapes_to_try(states->vanilla, &words, state->shapes, why))
        return false;
    for (size_t i = 0; i < sizeof neutral_properties / sizeof *neutral_properties; i++)
        mc_state_remove(&words, mc_text_of(neutral_properties[i]));
    if (!mc_state_format(&words, &key, why))
        return false;
    state->name = name;
    state->sibling_key = strdup(key.bytes);
    state->waterlogged = mc_state_has(&words, "waterlogged", "true");
    state->bounds = bounds;

    bounds_set(bounds, 0, 0, &state->shapes[SHAPE_NONE].faces);
    for (int shape = 0; shape < SHAPES; shape++)
        bounds_widen(bounds, 15, 15, &state->shapes[shape].faces);
    return (state->sibling_key && mc_put_bytes(&states->unknown, &state, sizeof(void *))) ||
           mc_fail(why, "out of memory");
}

static state_bounds *make_bounds(world_states *states, uint32_t state, mc_error *why) {
    state_bounds *bounds = calloc(1, sizeof *bounds);
    if (!bounds) {
        mc_fail(why, "out of memory");
    } else if (!mc_blocks_is_unknown(states->blocks, state)) {
        wick_block_info info;
        face_masks faces;
        mc_blocks_describe(states->blocks, state, &info);
        memcpy(faces.rows, info.faces, sizeof info.faces);
        bounds_set(bounds, info.emission, info.opacity, &faces);
    } else if (!add_unknown(states, mc_blocks_name(states->blocks, state), bounds, why)) {
        free_bounds(bounds);
        return NULL;
    }
    return bounds;
}

// Grows an array of pointers until it has one for this state.
static state_bounds **slot_in(mc_buffer *pointers, uint32_t state, mc_error *why) {
    const void *none = NULL;
    while (pointers->size <= state * sizeof none) {
        if (!mc_put_bytes(pointers, &none, sizeof none)) {
            mc_fail(why, "out of memory");
            return NULL;
        }
    }
    return (state_bounds **)pointers->bytes + state;
}

const state_bounds *states_find(world_states *states, mc_buffer *cache, uint32_t state,
                                mc_error *why) {
    state_bounds **cached = slot_in(cache, state, why);
    if (cached && !*cached) {
        pthread_mutex_lock(&states->lock);
        state_bounds **shared = slot_in(&states->bounds, state, why);
        if (shared)
            *cached = *shared = *shared ? *shared : make_bounds(states, state, why);
        pthread_mutex_unlock(&states->lock);
    }
    return cached ? *cached : NULL;
}

int states_compare_blocks(const unknown_state *a, const unknown_state *b) {
    size_t a_length = strcspn(a->name, "["), b_length = strcspn(b->name, "[");
    int order = memcmp(a->name, b->name, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

// A state that is only in a palette, or only beside the selected chunks, has no cells.
static bool was_seen(const unknown_state *state) {
    const uint64_t *cells = state->found.cells;
    return cells[CELL_LIT] > 0 || cells[CELL_UNTESTED] > 0 || cells[CELL_AT_FRINGE] > 0;
}

static int compare_states(const void *left, const void *right) {
    const unknown_state *a = *(unknown_state *const *)left, *b = *(unknown_state *const *)right;
    int order = was_seen(b) - was_seen(a);
    order = order ? order : states_compare_blocks(a, b);
    order = order ? order : strcmp(a->sibling_key, b->sibling_key);
    return order ? order : strcmp(a->name, b->name);
}

state_list states_list(world_states *states) {
    state_list list = all_unknown(states);
    if (list.count > 0)
        qsort(list.items, list.count, sizeof(unknown_state *), compare_states);
    while (list.count > 0 && !was_seen(list.items[list.count - 1]))
        list.count--;
    return list;
}
