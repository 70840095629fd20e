// The dependency graph of steps, built from the host's stages. A stage is one step, and one that
// writes across borders has a second, in which each cube applies the writes that reach it.

#ifndef WICK_GEN_GRAPH_H
#define WICK_GEN_GRAPH_H

#include <wick/gen.h>

#include "gen/cube_map.h"
#include "world/dimension.h"

enum {
    MAX_STEPS = 2 * WICK_MAX_STAGES,
    MAX_NEEDS = WICK_MAX_STAGES * (WICK_MAX_STAGE_NEEDS + 1),
    STAGE_NAME_BYTES = 32,
};

// An edge of the graph: one step reads another's products.
typedef struct need {
    uint32_t producer, reader; // steps
    cube_box producers;        // as offsets from a reader
    cube_box readers;          // and from a producer
    const struct need *next_of_producer;
} need;

typedef struct gen_stage {
    wick_stage given; // with our own copies of its name and needs
    char name[STAGE_NAME_BYTES];
    wick_stage_need needs[WICK_MAX_STAGE_NEEDS];
    uint32_t first_step, last_step;
} gen_stage;

typedef struct step {
    uint32_t stage;
    bool applies_writes; // it is a stage's second step
    bool layered;
    bool slab_only;     // its slab can be made without the rest of the cube
    bool keeps_product; // running it for a whole cube leaves a product
    uint32_t slab_first, slab_layers;
    const need *needs;
    uint32_t need_count;
    const need *read_by; // linked by `next_of_producer`
} step;

// Any thread may read it, as it changes only while the runners are stopped.
typedef struct step_graph {
    uint32_t flags; // WICK_PIPELINE_*
    uint32_t side, height;
    int32_t base_y; // of the cubes whose y is 0
    uint32_t stage_count, step_count, need_count;
    gen_stage stages[WICK_MAX_STAGES];
    step steps[MAX_STEPS];
    need needs[MAX_NEEDS];
} step_graph;

// `out` must be zeroed, and stay where it is.
wick_status graph_read(step_graph *out, const wick_pipeline_options *options,
                       const dimension *extent, wick_error *error);

wick_status graph_check_cube(const step_graph *graph, cube_pos at, wick_error *error);
// Also replaces WICK_LAST_STAGE with its index.
wick_status graph_check_stage(const step_graph *graph, uint32_t *index, wick_error *error);

static inline size_t layer_cells(const step_graph *graph) {
    return (size_t)graph->side * graph->side;
}

static inline size_t cube_cells(const step_graph *graph) {
    return layer_cells(graph) * graph->height;
}

// A cube's contents are its blocks and then its biomes.
static inline size_t contents_bytes(const step_graph *graph) {
    return (cube_cells(graph) + cube_cells(graph) / 64) * sizeof(uint32_t);
}

static inline size_t slab_bytes(const step_graph *graph, uint32_t index) {
    return layer_cells(graph) * graph->steps[index].slab_layers * sizeof(uint32_t);
}

// A cube's lowest block.
static inline cube_pos cube_corner(const step_graph *graph, cube_pos at) {
    const int32_t side = (int32_t)graph->side;
    return (cube_pos){at.x * side, graph->base_y + at.y * side, at.z * side};
}

#endif
