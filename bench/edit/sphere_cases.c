// Cases `edit-sphere` and `edit-surface`: a masked sphere. Both baselines test and set its
// blocks one by one, a section at a time: in a buffer, or in the host's own world.

#include "edit/rows.h"

enum { RADIUS = 60, MASK_STATES = 4 };

typedef struct sphere {
    wick_block_pos centre;
    uint32_t masked[MASK_STATES], state;
    bool exposed; // only the cells that touch air
    mc_blocks *blocks;
} sphere;

static bool build_by_paint(const edit_workload *workload, live_world *live, wick_handle target,
                           mc_error *why) {
    const sphere *ball = workload->context;
    const wick_mask_term mask[] = {{WICK_MASK_STATES, MASK_STATES, ball->masked},
                                   {.kind = WICK_MASK_EXPOSED}};
    const wick_region region = {sizeof region,  WICK_REGION_SPHERE, .radius = RADIUS,
                                ball->centre.x, ball->centre.y,     ball->centre.z};
    const wick_brush brush = {sizeof brush, ball->state, .mask = mask, 1U + ball->exposed,
                              sizeof *mask};
    return EDIT_CALL(live, why, paint, target, live->handle, &region, &brush);
}

typedef struct single_sets {
    const sphere *ball;
    const host_world *world;
    live_world *live; // NULL to set the world's own blocks
    wick_handle target;
} single_sets;

static bool is_air(const single_sets *job, const host_section *own, wick_block_pos from,
                   wick_block_pos at) {
    const int32_t above_floor = (at.y >> 4) - job->world->min_section;
    if (above_floor < 0 || above_floor >= (int32_t)job->world->section_count)
        return true;
    const bool same = ((at.x ^ from.x) | (at.y ^ from.y) | (at.z ^ from.z)) >> 4 == 0;
    const host_section *section = same ? own : section_at(job->world, at.x, at.y, at.z);
    return mc_blocks_is_air(job->ball->blocks,
                            host_section_get(section, wick_cell_index(at.x, at.y, at.z)));
}

static bool passes(const single_sets *job, const host_section *own, wick_block_pos at) {
    const uint32_t state = host_section_get(own, wick_cell_index(at.x, at.y, at.z));
    bool listed = false;
    for (int i = 0; i < MASK_STATES; i++)
        listed |= state == job->ball->masked[i];
    if (!listed || !job->ball->exposed)
        return listed;
    for (int step = -1; step <= 1; step += 2)
        if (is_air(job, own, at, (wick_block_pos){at.x + step, at.y, at.z}) ||
            is_air(job, own, at, (wick_block_pos){at.x, at.y + step, at.z}) ||
            is_air(job, own, at, (wick_block_pos){at.x, at.y, at.z + step}))
            return true;
    return false;
}

// Nothing is set to air or from air, so the mask does not see the host's own changes.
static bool set_part(void *context, const block_box *part, mc_error *why) {
    const single_sets *job = context;
    const sphere *ball = job->ball;
    host_section *section = section_at(job->world, part->min.x, part->min.y, part->min.z);
    for (int32_t y = part->min.y; y <= part->max.y; y++)
        for (int32_t z = part->min.z; z <= part->max.z; z++) {
            const int32_t dy = y - ball->centre.y, dz = z - ball->centre.z;
            const int32_t room = RADIUS * (RADIUS + 1) - dy * dy - dz * dz;
            for (int32_t x = part->min.x; x <= part->max.x && room >= 0; x++) {
                uint32_t old;
                if ((x - ball->centre.x) * (x - ball->centre.x) > room ||
                    !passes(job, section, (wick_block_pos){x, y, z}))
                    continue;
                if (job->live
                        ? !EDIT_CALL(job->live, why, set_block, job->target, x, y, z, ball->state)
                        : !host_section_set(section, wick_cell_index(x, y, z), ball->state, &old))
                    return false;
            }
        }
    return true;
}

static bool build_by_cell(const edit_workload *workload, live_world *live, wick_handle target,
                          mc_error *why) {
    return block_box_split(&workload->box, set_part,
                           &(single_sets){workload->context, live->world, live, target}, why);
}

static bool host_sphere(const edit_workload *workload, host_world *world,
                        const host_world *prepared) {
    (void)prepared;
    return block_box_split(&workload->box, set_part,
                           &(single_sets){workload->context, .world = world}, NULL);
}

static uint64_t cells_of_sphere(void) {
    uint64_t cells = 0;
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int z = -RADIUS; z <= RADIUS; z++)
            for (int x = -RADIUS; x <= RADIUS; x++)
                cells += x * x + y * y + z * z <= RADIUS * (RADIUS + 1);
    return cells;
}

static bool time_masked(bench *run, const terrain *land, bool exposed, mc_error *why) {
    static const char *const names[MASK_STATES] = {"stone", "deepslate", "dirt", "grass_block"};
    const wick_block_pos low = place_box(land, EDIT_HEIGHT, false).min;
    const block_box box = {low, {low.x + 2 * RADIUS, low.y + 2 * RADIUS, low.z + 2 * RADIUS}};
    sphere ball = {
        {low.x + RADIUS, low.y + RADIUS, low.z + RADIUS}, .exposed = exposed, land->blocks};
    for (int i = 0; i < MASK_STATES; i++)
        if (!mc_blocks_parse(land->blocks, names[i], &ball.masked[i], why))
            return false;
    const edit_workload workload = {
        box, cells_of_sphere(), &ball, build_by_paint, .build_by_cell = build_by_cell, host_sphere};
    return mc_blocks_parse(land->blocks, "sandstone", &ball.state, why) &&
           time_edit(run, land, &workload, why);
}

static bool time_sphere(bench *run, const terrain *land, mc_error *why) {
    return time_masked(run, land, false, why);
}

static bool time_surface(bench *run, const terrain *land, mc_error *why) {
    return time_masked(run, land, true, why);
}

EDIT_CASE(sphere, "edit-sphere", "the ground within a sphere of radius 60");
EDIT_CASE(surface, "edit-surface", "only the ground there that is exposed to air");
