// The host's stages, checked and turned into steps. A stage is one step, and one that writes across
// borders is followed by a second, in which each cube takes the writes that reach it.

#ifndef WICK_GEN_RECIPE_H
#define WICK_GEN_RECIPE_H

#include <wick/gen.h>

#include "gen/grid.h"
#include "world/dimension.h"

enum {
    MAX_STEPS = 2 * WICK_MAX_STAGES,
    MAX_NEEDS = WICK_MAX_STAGES * (WICK_MAX_STAGE_NEEDS + 1),
    STAGE_NAME_BYTES = 32,
};

// One step reads what another froze.
typedef struct need {
    uint32_t maker, reader; // steps
    region makers;          // as offsets from a reader
    region readers;         // and from a maker
    const struct need *next_of_maker;
} need;

typedef struct stage {
    wick_stage given; // with our own copies of its name and needs
    char name[STAGE_NAME_BYTES];
    wick_stage_need needs[WICK_MAX_STAGE_NEEDS];
    uint32_t first_step, last_step;
} stage;

typedef struct step {
    uint32_t stage;
    bool takes_writes; // it is a stage's second step
    bool layered;
    bool slab_alone; // its slab can be made without the rest of the cube
    bool freezes;    // running it for a cube leaves what its readers need
    uint32_t slab_first, slab_layers;
    const need *needs;
    uint32_t need_count;
    const need *read_by; // a chain
} step;

// Any thread may read it, as it changes only while no runner is out.
typedef struct recipe {
    uint32_t flags; // WICK_PIPELINE_*
    uint32_t side, height;
    int32_t base_y; // of the cubes whose y is 0
    uint32_t stage_count, step_count, need_count;
    stage stages[WICK_MAX_STAGES];
    step steps[MAX_STEPS];
    need needs[MAX_NEEDS];
} recipe;

// `out` must be zeroed, and stay where it is.
wick_status recipe_read(recipe *out, const wick_pipeline_options *options, const dimension *extent,
                        wick_error *error);

wick_status recipe_check_cube(const recipe *how, spot at, wick_error *error);
// Also settles WICK_LAST_STAGE.
wick_status recipe_check_stage(const recipe *how, uint32_t *index, wick_error *error);

static inline size_t layer_cells(const recipe *how) {
    return (size_t)how->side * how->side;
}

static inline size_t cube_cells(const recipe *how) {
    return layer_cells(how) * how->height;
}

// A cube's contents are its blocks and then its biomes.
static inline size_t contents_bytes(const recipe *how) {
    return (cube_cells(how) + cube_cells(how) / 64) * sizeof(uint32_t);
}

static inline size_t slab_bytes(const recipe *how, uint32_t index) {
    return layer_cells(how) * how->steps[index].slab_layers * sizeof(uint32_t);
}

// A cube's lowest block.
static inline spot cube_corner(const recipe *how, spot at) {
    const int32_t side = (int32_t)how->side;
    return (spot){at.x * side, how->base_y + at.y * side, at.z * side};
}

#endif
