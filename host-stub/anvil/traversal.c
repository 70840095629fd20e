#include "anvil/traversal.h"

#include <math.h>

#include <wick/core.h>

#include "support/parallel.h"

// Parts differ in their work, and several for each thread even that out.
#define PARTS_PER_THREAD 4

typedef struct traversal_state {
    const anvil_traversal *traversal;
    mc_buffer parts;
    struct {
        anvil_window *window;
        size_t dimension;
    } workers[WICK_MAX_WORKERS];
} traversal_state;

// Shards tile the plane in near squares, so that any compact world is shared out evenly.
static bool is_in_shard(const anvil_selection *selection, region_pos region) {
    int64_t count = selection->shard_count;
    if (count <= 1)
        return true;
    int64_t number = region.x + region.z * (int64_t)sqrt((double)count);
    return (number % count + count) % count == selection->shard;
}

static chunk_area selected_area(const anvil_selection *selection, region_pos region) {
    return is_in_shard(selection, region) ? area_overlap(selection->area, area_of_region(region))
                                          : AREA_NOWHERE;
}

static bool add_parts(mc_buffer *parts, anvil_part whole, int32_t rows) {
    whole.count = (uint32_t)((whole.area.max_z - whole.area.min_z) / rows + 1);
    for (anvil_part part = whole; part.index < whole.count; part.index++) {
        part.area.min_z = whole.area.min_z + (int32_t)part.index * rows;
        part.area.max_z = part.area.min_z + rows - 1;
        part.area = area_overlap(part.area, whole.area);
        if (!mc_put_bytes(parts, &part, sizeof part))
            return false;
    }
    return true;
}

static bool plan_parts(const anvil_traversal *traversal, int32_t rows, mc_buffer *parts) {
    parts->size = 0;
    for (size_t i = 0; i < traversal->world->dimension_count; i++) {
        const anvil_dimension *dimension = &traversal->world->dimensions[i];
        for (size_t j = 0; j < dimension->region_count; j++) {
            anvil_part whole = {.dimension = i,
                                .region = dimension->regions[j],
                                .area =
                                    selected_area(&traversal->selection, dimension->regions[j])};
            if (!area_is_empty(whole.area) && !add_parts(parts, whole, rows))
                return false;
        }
    }
    return true;
}

// Each cut costs the reading of two more rows, so strips are no thinner than they must be.
static bool plan_enough_parts(const anvil_traversal *traversal, mc_buffer *parts) {
    size_t enough = traversal->threads > 1 ? (size_t)traversal->threads * PARTS_PER_THREAD : 0;
    for (int32_t rows = REGION_SIDE; plan_parts(traversal, rows, parts); rows /= 2)
        if (rows == 1 || parts->size / sizeof(anvil_part) >= enough)
            return true;
    return false;
}

static bool visit_part(void *context, unsigned worker, size_t index, mc_error *why) {
    traversal_state *state = context;
    const anvil_traversal *traversal = state->traversal;
    const anvil_part *part = (const anvil_part *)state->parts.bytes + index;
    anvil_window **window = &state->workers[worker].window;
    if (!*window || state->workers[worker].dimension != part->dimension) {
        anvil_window_destroy(*window);
        *window = anvil_window_create(&traversal->world->dimensions[part->dimension],
                                      traversal->blocks, traversal->keep, why);
        state->workers[worker].dimension = part->dimension;
    }
    return *window && traversal->visit(traversal->context, worker, *window, part, why);
}

bool anvil_traverse(const anvil_traversal *traversal, mc_error *why) {
    traversal_state state = {.traversal = traversal};
    bool done = plan_enough_parts(traversal, &state.parts)
                    ? parallel_run(state.parts.size / sizeof(anvil_part), traversal->threads,
                                   visit_part, &state, why)
                    : mc_fail(why, "out of memory");
    for (unsigned worker = 0; worker < traversal->threads; worker++)
        anvil_window_destroy(state.workers[worker].window);
    mc_buffer_free(&state.parts);
    return done;
}

static void count_region(anvil_chunk_count *count, const char *folder, region_pos position,
                         chunk_area area) {
    region_file region;
    region_open(&region, folder, position, NULL);
    for (int32_t z = area.min_z; z <= area.max_z; z++) {
        for (int32_t x = area.min_x; x <= area.max_x; x++) {
            if (region.locations[region_slot(x, z)] == 0)
                continue;
            count->chunks++;
            count->bounds = area_including(count->bounds, x, z);
        }
    }
    region_close(&region);
}

anvil_chunk_count anvil_count_chunks(const anvil_world *world, const anvil_selection *selection) {
    anvil_chunk_count count = {.bounds = AREA_NOWHERE};
    for (size_t i = 0; i < world->dimension_count; i++) {
        const anvil_dimension *dimension = &world->dimensions[i];
        for (size_t j = 0; j < dimension->region_count; j++) {
            chunk_area area = selected_area(selection, dimension->regions[j]);
            if (!area_is_empty(area))
                count_region(&count, dimension->folder, dimension->regions[j], area);
        }
    }
    return count;
}
