#include "live/places.h"

#define MAX_TRIES 4096U
#define CAVE_DEPTH 16

static int32_t top_of(const terrain *land) {
    return land->area.min_y + (int32_t)land->area.height - 1;
}

static bool is_air(const terrain *land, const wick_block_pos *column, int32_t y) {
    return y <= top_of(land) &&
           mc_blocks_is_air(land->blocks, terrain_state_at(land, column->x, y, column->z));
}

bool is_opaque_state(const terrain *land, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    mc_blocks_describe(land->blocks, state, &info);
    return info.opacity == 15;
}

static bool is_opaque(const terrain *land, const wick_block_pos *column, int32_t y) {
    return is_opaque_state(land, terrain_state_at(land, column->x, y, column->z));
}

// Below the world if the column has no opaque block.
static int32_t ground_of(const terrain *land, const wick_block_pos *column) {
    int32_t y = top_of(land);
    while (y >= land->area.min_y && !is_opaque(land, column, y))
        y--;
    return y;
}

bool on_the_ground(const terrain *land, wick_block_pos *at) {
    at->y = ground_of(land, at) + 1;
    return at->y > land->area.min_y && is_air(land, at, at->y);
}

bool on_a_cave_floor(const terrain *land, wick_block_pos *at) {
    const int32_t highest = ground_of(land, at) - CAVE_DEPTH;
    for (at->y = land->area.min_y + 1; at->y <= highest; at->y++)
        if (is_air(land, at, at->y) && is_opaque(land, at, at->y - 1))
            return true;
    return false;
}

bool ten_above_the_surface(const terrain *land, wick_block_pos *at) {
    int32_t surface = top_of(land);
    while (surface >= land->area.min_y && is_air(land, at, surface))
        surface--;
    at->y = surface + 10;
    return at->y <= top_of(land);
}

bool at_the_top(const terrain *land, wick_block_pos *at) {
    at->y = top_of(land);
    return is_air(land, at, at->y);
}

// `fraction` is of 2^32.
static int32_t spread(uint32_t fraction, int32_t first_chunk, uint32_t chunks) {
    const uint32_t margin = chunks > 2;
    const uint64_t cells = 16 * (chunks - 2 * margin);
    return 16 * (first_chunk + (int32_t)margin) + (int32_t)(fraction * cells >> 32);
}

places find_places(const terrain *land, place_rule *rule, size_t wanted) {
    places found = {.count = 0};
    for (uint32_t i = 1; i <= MAX_TRIES && found.count < wanted; i++) {
        // The steps are the reciprocals of the plastic number and its square, which never bunch.
        wick_block_pos at = {.x = spread(i * 0xC13FA9A9U, land->area.x, land->area.width),
                             .z = spread(i * 0x91E10DA5U, land->area.z, land->area.depth)};
        if (rule(land, &at))
            found.at[found.count++] = at;
    }
    return found;
}
