// Cases `torch`, `stone`, `roof-hole` and `platform`: a change to a lit world, and its reversal.

#include "live/change.h"
#include "live/places.h"

#define PLATFORM_SIDE 64
#define ROOF_Y 254
#define ROOF_HOLES 8U
#define FLAT_GROUND_LAYERS 4

static bool has_sky(const terrain *land) {
    return !(land->area.flags & WICK_WORLD_NO_SKY);
}

static bool time_block(bench *run, const terrain *land, const char *label, const char *state,
                       places chosen, mc_error *why) {
    return time_change(run, land, &(change_row){label, state, chosen.at, chosen.count, 1}, why);
}

static bool time_torches(bench *run, const terrain *land, mc_error *why) {
    return time_block(run, land, "surface", "torch", find_places(land, on_the_ground, MAX_PLACES),
                      why) &&
           time_block(run, land, "cave", "torch", find_places(land, on_a_cave_floor, MAX_PLACES),
                      why);
}

static bool time_stones(bench *run, const terrain *land, mc_error *why) {
    const size_t wanted = has_sky(land) ? MAX_PLACES : 0;
    return time_block(run, land, "ten-above", "stone",
                      find_places(land, ten_above_the_surface, wanted), why) &&
           time_block(run, land, "top", "stone", find_places(land, at_the_top, wanted), why);
}

// The platform lies in the middle of the terrain, `offset` blocks off the grid of chunks.
static bool time_platform(bench *run, const terrain *land, const char *label, int32_t offset,
                          mc_error *why) {
    const queue_area *area = &land->area;
    const int32_t spare = (int32_t)area->width - PLATFORM_SIDE / 16;
    wick_block_pos corner = {.x = 16 * (area->x + spare / 2) + offset,
                             .z = 16 * (area->z + spare / 2) + offset};
    const bool fits = has_sky(land) && spare > 0 && at_the_top(land, &corner);
    return time_change(run, land, &(change_row){label, "stone", &corner, fits, PLATFORM_SIDE}, why);
}

static bool time_platforms(bench *run, const terrain *land, mc_error *why) {
    return time_platform(run, land, "on-grid", 0, why) &&
           time_platform(run, land, "off-grid", 8, why);
}

static bool in_the_roof(const terrain *land, wick_block_pos *at) {
    (void)land;
    at->y = ROOF_Y;
    return true;
}

// The game's flat world, under a roof.
static bool run_roof_hole(bench *run, mc_error *why) {
    mc_blocks *blocks = block_table_create(why);
    if (!blocks)
        return false;
    const queue_area area = {.width = 7, .depth = 7, .min_y = -64, .height = 384};
    terrain *land = terrain_create(blocks, &area);
    uint32_t stone;
    bool timed = mc_blocks_parse(blocks, "stone", &stone, why);
    if (timed) {
        terrain_fill_layers(land, area.min_y, area.min_y + FLAT_GROUND_LAYERS - 1, stone);
        terrain_fill_layers(land, ROOF_Y, ROOF_Y, stone);
        timed = time_block(run, land, "flat-world", "air",
                           find_places(land, in_the_roof, ROOF_HOLES), why);
    }
    terrain_destroy(land);
    return timed;
}

static bool run_torch(bench *run, mc_error *why) {
    return with_terrain(run, time_torches, why);
}

static bool run_stone(bench *run, mc_error *why) {
    return with_terrain(run, time_stones, why);
}

static bool run_platform(bench *run, mc_error *why) {
    return with_terrain(run, time_platforms, why);
}

const bench_case torch_case = {"torch", "place and remove a torch in a live world", run_torch};
const bench_case stone_case = {"stone", "place and remove one block in the open air", run_stone};
const bench_case roof_hole_case = {"roof-hole", "open and close a hole in a high roof",
                                   run_roof_hole};
const bench_case platform_case = {"platform", "build and remove a 64 by 64 platform in the sky",
                                  run_platform};
