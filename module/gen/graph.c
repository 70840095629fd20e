// Checks the host's stages and turns them into steps.

#include "gen/graph.h"

#include <stdio.h>

#include "base/sized.h"

enum {
    DEFAULT_SIDE = 32,
    PIPELINE_FLAGS = WICK_PIPELINE_COLUMNS | WICK_PIPELINE_ON_DEMAND | WICK_PIPELINE_BIOMES |
                     WICK_PIPELINE_NO_WRITE,
    STAGE_FLAGS = WICK_STAGE_LAYERED | WICK_STAGE_TOP_SLAB,
};

static bool within(int32_t value, int32_t limit) {
    return value >= -limit && value <= limit;
}

static cube_box offsets_of(const wick_stage_need *wanted) {
    return (cube_box){{wanted->min_x, wanted->min_y, wanted->min_z},
                      {wanted->max_x, wanted->max_y, wanted->max_z}};
}

static bool within_margin(cube_pos offset) {
    return within(offset.x, WICK_MAX_MARGIN) && within(offset.y, WICK_MAX_MARGIN) &&
           within(offset.z, WICK_MAX_MARGIN);
}

static wick_status check_need(const step_graph *graph, const wick_stage_need *wanted,
                              wick_error *error) {
    const cube_box box = offsets_of(wanted);
    if (wanted->stage >= graph->stage_count)
        return fail(error, WICK_INVALID, "it needs stage %u, which does not come before it",
                    wanted->stage);
    if (box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z)
        return fail(error, WICK_INVALID, "its need of stage %u has a minimum above its maximum",
                    wanted->stage);
    if (!within_margin(box.low) || !within_margin(box.high))
        return fail(error, WICK_LIMIT, "its need of stage %u passes the limit of %d cubes",
                    wanted->stage, WICK_MAX_MARGIN);
    if (graph->flags & WICK_PIPELINE_COLUMNS && (box.low.y || box.high.y))
        return fail(error, WICK_INVALID, "it needs cubes above or below, but columns have none");
    return WICK_OK;
}

static bool has_reach(const wick_stage *given) {
    return given->reach_x || given->reach_z || given->reach_down || given->reach_up;
}

static wick_status check_stage(const step_graph *graph, const wick_stage *given,
                               wick_error *error) {
    const uint32_t most = WICK_MAX_MARGIN * graph->side;
    if (!given->run)
        return fail(error, WICK_INVALID, "it has no function to run");
    if (given->flags & ~STAGE_FLAGS)
        return fail(error, WICK_UNSUPPORTED, "it has the unknown flags 0x%x", given->flags);
    if (given->slab_layers > graph->height)
        return fail(error, WICK_INVALID, "its slab has %u layers, but a cube has %u",
                    given->slab_layers, graph->height);
    if (has_reach(given) && (given->slab_layers || given->flags & WICK_STAGE_LAYERED))
        return fail(error, WICK_INVALID,
                    "it writes across borders, so it cannot have a slab or be layered");
    if (given->reach_x > most || given->reach_z > most || given->reach_down > most ||
        given->reach_up > most)
        return fail(error, WICK_LIMIT, "its reach passes the limit of %u blocks", most);
    if (given->need_count > WICK_MAX_STAGE_NEEDS)
        return fail(error, WICK_LIMIT, "its %u needs are more than the limit of %u",
                    given->need_count, WICK_MAX_STAGE_NEEDS);
    return STRIDED_CHECK_INPUT(given->needs, given->need_count, given->need_stride, max_z,
                               "its array of needs", error);
}

static step *add_step(step_graph *graph) {
    step *added = &graph->steps[graph->step_count++];
    *added = (step){.stage = graph->stage_count,
                    .needs = &graph->needs[graph->need_count],
                    .keeps_product = true};
    return added;
}

// Gives the latest step a need.
static void add_need(step_graph *graph, uint32_t producer, cube_box producers) {
    const cube_pos low = producers.low, high = producers.high;
    need *added = &graph->needs[graph->need_count++];
    *added = (need){.producer = producer,
                    .reader = graph->step_count - 1,
                    .producers = producers,
                    .readers = {{-high.x, -high.y, -high.z}, {-low.x, -low.y, -low.z}},
                    .next_of_producer = graph->steps[producer].read_by};
    graph->steps[producer].read_by = added;
    graph->steps[added->reader].need_count++;
}

static int32_t cubes_for(const step_graph *graph, uint32_t blocks) {
    return (int32_t)((blocks + graph->side - 1) / graph->side);
}

static void add_apply_step(step_graph *graph, const wick_stage *given) {
    const int32_t x = cubes_for(graph, given->reach_x), z = cubes_for(graph, given->reach_z);
    cube_box writers = {{-x, 0, -z}, {x, 0, z}};
    if (!(graph->flags & WICK_PIPELINE_COLUMNS)) {
        writers.low.y = -cubes_for(graph, given->reach_up);
        writers.high.y = cubes_for(graph, given->reach_down);
    }
    add_step(graph)->applies_writes = true;
    add_need(graph, graph->step_count - 2, writers);
}

static wick_status add_stage(step_graph *graph, gen_stage *next, wick_error *error) {
    wick_stage *given = &next->given;
    TRY(check_stage(graph, given, error));
    next->first_step = graph->step_count;
    step *first = add_step(graph);
    first->layered = given->flags & WICK_STAGE_LAYERED;
    first->slab_layers = given->slab_layers;
    first->slab_first = given->flags & WICK_STAGE_TOP_SLAB ? graph->height - given->slab_layers : 0;
    first->slab_only = first->layered && given->slab_layers > 0;
    first->keeps_product = !(first->slab_only && graph->flags & WICK_PIPELINE_ON_DEMAND);
    for (uint32_t i = 0; i < given->need_count; i++) {
        wick_stage_need *wanted = &next->needs[i];
        strided_read(wanted, sizeof *wanted, given->needs, i, given->need_stride);
        TRY(check_need(graph, wanted, error));
        add_need(graph, graph->stages[wanted->stage].first_step, offsets_of(wanted));
    }
    if (has_reach(given))
        add_apply_step(graph, given);
    next->last_step = graph->step_count - 1;
    given->name = next->name;
    given->needs = next->needs;
    given->need_stride = sizeof *next->needs;
    graph->stage_count++;
    return WICK_OK;
}

static void stretch(int32_t *low, int32_t *high, int32_t to_low, int32_t to_high) {
    *low = to_low < *low ? to_low : *low;
    *high = to_high > *high ? to_high : *high;
}

static void cover(cube_box *box, const cube_box *from, const cube_box *offsets) {
    const cube_pos low = box_at(from->low, offsets).low;
    const cube_pos high = box_at(from->high, offsets).high;
    stretch(&box->low.x, &box->high.x, low.x, high.x);
    stretch(&box->low.y, &box->high.y, low.y, high.y);
    stretch(&box->low.z, &box->high.z, low.z, high.z);
}

// The number of cubes in which finishing one cube may have to run the first step.
static uint64_t count_drawn_cubes(const step_graph *graph) {
    cube_box boxes[MAX_STEPS] = {0};
    for (uint32_t index = graph->step_count - 1; index > 0; index--) {
        const step *later = &graph->steps[index];
        cover(&boxes[index - 1], &boxes[index], &(cube_box){0});
        for (uint32_t i = 0; i < later->need_count; i++)
            cover(&boxes[later->needs[i].producer], &boxes[index], &later->needs[i].producers);
    }
    const cube_pos low = boxes[0].low, high = boxes[0].high;
    return (uint64_t)(high.x - low.x + 1) * (uint64_t)(high.y - low.y + 1) *
           (uint64_t)(high.z - low.z + 1);
}

static wick_status read_shape(step_graph *out, const wick_pipeline_options *options,
                              const dimension *extent, wick_error *error) {
    out->flags = options->flags;
    out->side = out->height = options->side ? options->side : DEFAULT_SIDE;
    if (out->flags & WICK_PIPELINE_COLUMNS) {
        out->height = (uint32_t)extent->section_count * 16;
        out->base_y = extent->min_section * 16;
    }
    if (out->flags & ~PIPELINE_FLAGS)
        return fail(error, WICK_UNSUPPORTED, "the pipeline has the unknown flags 0x%x", out->flags);
    if (out->side != 16 && out->side != 32 && out->side != 64)
        return fail(error, WICK_INVALID, "a cube's side is 16, 32 or 64 blocks, not %u", out->side);
    if (options->stage_count == 0)
        return fail(error, WICK_INVALID, "the pipeline has no stages");
    if (options->stage_count > WICK_MAX_STAGES)
        return fail(error, WICK_LIMIT, "%u stages are more than the limit of %u",
                    options->stage_count, WICK_MAX_STAGES);
    return STRIDED_CHECK_INPUT(options->stages, options->stage_count, options->stage_stride,
                               reach_up, "the array of stages", error);
}

wick_status graph_read(step_graph *out, const wick_pipeline_options *options,
                       const dimension *extent, wick_error *error) {
    TRY(read_shape(out, options, extent, error));
    for (uint32_t i = 0; i < options->stage_count; i++) {
        gen_stage *next = &out->stages[i];
        strided_read(&next->given, sizeof next->given, options->stages, i, options->stage_stride);
        snprintf(next->name, sizeof next->name, "%s",
                 next->given.name ? next->given.name : "unnamed");
        TRY_PREFIXED(add_stage(out, next, error), error, "stage %u (%s)", i, next->name);
    }
    const uint64_t drawn = count_drawn_cubes(out);
    if (drawn > WICK_MAX_DRAWN_CUBES)
        return fail(error, WICK_LIMIT,
                    "the margins add up to %llu cubes for one request, and the limit is %u",
                    (unsigned long long)drawn, WICK_MAX_DRAWN_CUBES);
    return WICK_OK;
}

wick_status graph_check_cube(const step_graph *graph, cube_pos at, wick_error *error) {
    const int32_t across = WICK_MAX_CHUNK_COORDINATE / (int32_t)(graph->side / 16);
    const int32_t up = graph->flags & WICK_PIPELINE_COLUMNS ? 0 : WICK_MAX_CUBE_Y;
    if (!within(at.x, across) || !within(at.z, across) || !within(at.y, up))
        return fail(error, WICK_INVALID,
                    "cube %d, %d, %d is out of range: x and z lie within %d of 0, and y within %d",
                    at.x, at.y, at.z, across, up);
    return WICK_OK;
}

wick_status graph_check_stage(const step_graph *graph, uint32_t *index, wick_error *error) {
    if (*index == WICK_LAST_STAGE)
        *index = graph->stage_count - 1;
    if (*index >= graph->stage_count)
        return fail(error, WICK_INVALID, "there is no stage %u: the last is %u", *index,
                    graph->stage_count - 1);
    return WICK_OK;
}
