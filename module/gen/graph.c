#include "gen/recipe.h"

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

static region offsets_of(const wick_stage_need *wanted) {
    return (region){{wanted->min_x, wanted->min_y, wanted->min_z},
                    {wanted->max_x, wanted->max_y, wanted->max_z}};
}

static bool within_margin(spot offset) {
    return within(offset.x, WICK_MAX_MARGIN) && within(offset.y, WICK_MAX_MARGIN) &&
           within(offset.z, WICK_MAX_MARGIN);
}

static wick_status check_need(const recipe *how, const wick_stage_need *wanted, wick_error *error) {
    const region box = offsets_of(wanted);
    if (wanted->stage >= how->stage_count)
        return fail(error, WICK_INVALID, "it needs stage %u, which does not come before it",
                    wanted->stage);
    if (box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z)
        return fail(error, WICK_INVALID, "its need of stage %u has a minimum above its maximum",
                    wanted->stage);
    if (!within_margin(box.low) || !within_margin(box.high))
        return fail(error, WICK_LIMIT, "its need of stage %u passes the limit of %d cubes",
                    wanted->stage, WICK_MAX_MARGIN);
    if (how->flags & WICK_PIPELINE_COLUMNS && (box.low.y || box.high.y))
        return fail(error, WICK_INVALID, "it needs cubes above or below, but columns have none");
    return WICK_OK;
}

static bool has_reach(const wick_stage *given) {
    return given->reach_x || given->reach_z || given->reach_down || given->reach_up;
}

static wick_status check_stage(const recipe *how, const wick_stage *given, wick_error *error) {
    const uint32_t most = WICK_MAX_MARGIN * how->side;
    if (!given->run)
        return fail(error, WICK_INVALID, "it has no function to run");
    if (given->flags & ~STAGE_FLAGS)
        return fail(error, WICK_UNSUPPORTED, "it has the unknown flags 0x%x", given->flags);
    if (given->slab_layers > how->height)
        return fail(error, WICK_INVALID, "its slab has %u layers, but a cube has %u",
                    given->slab_layers, how->height);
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

static step *add_step(recipe *how) {
    step *added = &how->steps[how->step_count++];
    *added =
        (step){.stage = how->stage_count, .needs = &how->needs[how->need_count], .freezes = true};
    return added;
}

// Gives the latest step a need.
static void add_need(recipe *how, uint32_t maker, region makers) {
    const spot low = makers.low, high = makers.high;
    need *added = &how->needs[how->need_count++];
    *added = (need){.maker = maker,
                    .reader = how->step_count - 1,
                    .makers = makers,
                    .readers = {{-high.x, -high.y, -high.z}, {-low.x, -low.y, -low.z}},
                    .next_of_maker = how->steps[maker].read_by};
    how->steps[maker].read_by = added;
    how->steps[added->reader].need_count++;
}

static int32_t cubes_for(const recipe *how, uint32_t blocks) {
    return (int32_t)((blocks + how->side - 1) / how->side);
}

static void add_taking_step(recipe *how, const wick_stage *given) {
    const int32_t x = cubes_for(how, given->reach_x), z = cubes_for(how, given->reach_z);
    region writers = {{-x, 0, -z}, {x, 0, z}};
    if (!(how->flags & WICK_PIPELINE_COLUMNS)) {
        writers.low.y = -cubes_for(how, given->reach_up);
        writers.high.y = cubes_for(how, given->reach_down);
    }
    add_step(how)->takes_writes = true;
    add_need(how, how->step_count - 2, writers);
}

static wick_status add_stage(recipe *how, stage *next, wick_error *error) {
    wick_stage *given = &next->given;
    TRY(check_stage(how, given, error));
    next->first_step = how->step_count;
    step *first = add_step(how);
    first->layered = given->flags & WICK_STAGE_LAYERED;
    first->slab_layers = given->slab_layers;
    first->slab_first = given->flags & WICK_STAGE_TOP_SLAB ? how->height - given->slab_layers : 0;
    first->slab_alone = first->layered && given->slab_layers > 0;
    first->freezes = !(first->slab_alone && how->flags & WICK_PIPELINE_ON_DEMAND);
    for (uint32_t i = 0; i < given->need_count; i++) {
        wick_stage_need *wanted = &next->needs[i];
        strided_read(wanted, sizeof *wanted, given->needs, i, given->need_stride);
        TRY(check_need(how, wanted, error));
        add_need(how, how->stages[wanted->stage].first_step, offsets_of(wanted));
    }
    if (has_reach(given))
        add_taking_step(how, given);
    next->last_step = how->step_count - 1;
    given->name = next->name;
    given->needs = next->needs;
    given->need_stride = sizeof *next->needs;
    how->stage_count++;
    return WICK_OK;
}

static void stretch(int32_t *low, int32_t *high, int32_t to_low, int32_t to_high) {
    *low = to_low < *low ? to_low : *low;
    *high = to_high > *high ? to_high : *high;
}

static void cover(region *box, const region *from, const region *offsets) {
    const spot low = region_around(from->low, offsets).low;
    const spot high = region_around(from->high, offsets).high;
    stretch(&box->low.x, &box->high.x, low.x, high.x);
    stretch(&box->low.y, &box->high.y, low.y, high.y);
    stretch(&box->low.z, &box->high.z, low.z, high.z);
}

// The box in which finishing one cube can run the first step.
static uint64_t count_drawn_cubes(const recipe *how) {
    region boxes[MAX_STEPS] = {0};
    for (uint32_t index = how->step_count - 1; index > 0; index--) {
        const step *later = &how->steps[index];
        cover(&boxes[index - 1], &boxes[index], &(region){0});
        for (uint32_t i = 0; i < later->need_count; i++)
            cover(&boxes[later->needs[i].maker], &boxes[index], &later->needs[i].makers);
    }
    const spot low = boxes[0].low, high = boxes[0].high;
    return (uint64_t)(high.x - low.x + 1) * (uint64_t)(high.y - low.y + 1) *
           (uint64_t)(high.z - low.z + 1);
}

static wick_status read_shape(recipe *out, const wick_pipeline_options *options,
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

wick_status recipe_read(recipe *out, const wick_pipeline_options *options, const dimension *extent,
                        wick_error *error) {
    TRY(read_shape(out, options, extent, error));
    for (uint32_t i = 0; i < options->stage_count; i++) {
        stage *next = &out->stages[i];
        strided_read(&next->given, sizeof next->given, options->stages, i, options->stage_stride);
        snprintf(next->name, sizeof next->name, "%s",
                 next->given.name ? next->given.name : "unnamed");
        const wick_status status = add_stage(out, next, error);
        if (status != WICK_OK) {
            error_prefix(error, "stage %u (%s)", i, next->name);
            return status;
        }
    }
    const uint64_t drawn = count_drawn_cubes(out);
    if (drawn > WICK_MAX_DRAWN_CUBES)
        return fail(error, WICK_LIMIT,
                    "the margins add up to %llu cubes for one request, and the limit is %u",
                    (unsigned long long)drawn, WICK_MAX_DRAWN_CUBES);
    return WICK_OK;
}

wick_status recipe_check_cube(const recipe *how, spot at, wick_error *error) {
    const int32_t across = WICK_MAX_CHUNK_COORDINATE / (int32_t)(how->side / 16);
    const int32_t up = how->flags & WICK_PIPELINE_COLUMNS ? 0 : WICK_MAX_CUBE_Y;
    if (!within(at.x, across) || !within(at.z, across) || !within(at.y, up))
        return fail(error, WICK_INVALID,
                    "cube %d, %d, %d is out of range: x and z lie within %d of 0, and y within %d",
                    at.x, at.y, at.z, across, up);
    return WICK_OK;
}

wick_status recipe_check_stage(const recipe *how, uint32_t *index, wick_error *error) {
    if (*index == WICK_LAST_STAGE)
        *index = how->stage_count - 1;
    if (*index >= how->stage_count)
        return fail(error, WICK_INVALID, "there is no stage %u: the last is %u", *index,
                    how->stage_count - 1);
    return WICK_OK;
}
