// The block states that a world holds, with what is known of each so far.

#ifndef HOST_COMMANDS_LEARN_STATES_H
#define HOST_COMMANDS_LEARN_STATES_H

#include <pthread.h>

#include "commands/learn/evidence.h"
#include "minecraft/base/buffer.h"

// Why a state's row can be trusted.
typedef enum basis {
    BASIS_CERTAIN,  // its own cells allow one emission and one opacity
    BASIS_SIBLINGS, // they allow more, and other states of its block decide
    BASIS_HARMLESS, // several values fit, and all give the same light in this world
    BASIS_LIKELY,   // the best fit, by so few cells that stale light could have decided
    BASIS_NONE,     // it gets no row
    BASES
} basis;

// What could not be told.
typedef enum doubt {
    DOUBT_NO_FIT,
    DOUBT_EMISSION_VARIES,
    DOUBT_NAME,
    DOUBT_COVERS_OTHER,
    DOUBT_ONLY_UNLIT,
    DOUBT_MATTERS_UNLIT,
    DOUBT_MATTERS_UNREAD,
    DOUBT_NEVER_BESIDE_LIGHT,
    DOUBT_EMISSION_HIDDEN,
    DOUBT_OPACITY_RANGE,
    DOUBT_SHAPE_OPEN,
    DOUBTS
} doubt;

typedef struct unknown_state {
    const char *name;
    char *sibling_key; // the name without the properties that do not bear on light
    bool waterlogged;
    trial_shape shapes[SHAPES];
    state_bounds *bounds; // how the next survey sees it as another cell's neighbour
    evidence found;       // by the last survey

    // What conclusion.h makes of that.
    hypothesis best;
    range emission, opacity; // all that its own cells allow
    basis basis;
    unsigned doubts;                   // a bit for each
    range open_emission, open_opacity; // all that its siblings allow too
    bool agrees_with_siblings;
} unknown_state;

typedef struct world_states {
    const mc_blocks *blocks;
    mc_blocks *vanilla;
    pthread_mutex_t lock; // held to add a state, or evidence of one
    mc_buffer bounds;     // pointers by state number, NULL until it is met
    mc_buffer unknown;    // pointers
} world_states;

// After a failure there is nothing to close.
bool states_open(world_states *states, const mc_blocks *blocks, mc_error *why);
void states_close(world_states *states);

// The bounds of a state, which last until the close, or NULL. `cache` starts empty, belongs to the
// calling thread and spares it the lock. Threads: any.
const state_bounds *states_find(world_states *states, mc_buffer *cache, uint32_t state,
                                mc_error *why);

// The unknown states of which the last survey saw a cell.
typedef struct state_list {
    unknown_state **items; // by block, then with siblings together, then by name
    size_t count;
} state_list;

// It lasts until the next survey.
state_list states_list(world_states *states);

// Forgets all evidence, before another survey.
void states_clear_evidence(world_states *states);

// Orders two states by their names without the properties.
int states_compare_blocks(const unknown_state *a, const unknown_state *b);

#endif
