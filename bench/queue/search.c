#include "queue/search.h"

// With the face and the kind as constants, each step comes down to a few instructions.
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void increase_step(queue_world *world, uint32_t kind, uint32_t from,
                               unsigned from_trait, int level, unsigned face) {
    uint32_t to = grid_step(world, from, face);
    int held = grid_level(world, kind, to);
    if (held >= level - 1)
        return;
    unsigned trait = grid_trait(world, to);
    int arriving = level - trait_cost(trait);
    if (arriving <= held || traits_occlude(&world->traits, from_trait, trait, face))
        return;
    grid_set_level(world, kind, to, arriving);
    search_from(world, kind, to, arriving);
}

SPECIALISED void increase_level(queue_world *world, uint32_t kind, int level) {
    // A step always dims, so this list does not grow while it is read.
    node_queue list = world->to_increase[kind][level];
    for (size_t i = 0; i < list.count; i++) {
        uint32_t node = list.nodes[i];
        if (grid_level(world, kind, node) != level)
            continue; // raised or cleared since it was listed
        unsigned trait = grid_trait(world, node);
#pragma GCC unroll 6
        for (unsigned face = 0; face < 6; face++)
            increase_step(world, kind, node, trait, level, face);
    }
    world->to_increase[kind][level].count = 0;
}

void search_increase(queue_world *world, uint32_t kind) {
    for (int level = MAX_LEVEL; level > 1; level--) {
        if (kind == WICK_BLOCK_LIGHT)
            increase_level(world, WICK_BLOCK_LIGHT, level);
        else
            increase_level(world, WICK_SKY_LIGHT, level);
    }
}

// Shapes are ignored: those that the light passed may be gone, and clearing too much is harmless.
// A source of sky light holds 15, which no step yields, so it is never cleared.
SPECIALISED void decrease_step(queue_world *world, uint32_t kind, uint32_t from, int level,
                               unsigned face) {
    uint32_t to = grid_step(world, from, face);
    int held = grid_level(world, kind, to);
    if (held == 0)
        return;
    unsigned trait = grid_trait(world, to);
    int own = kind == WICK_BLOCK_LIGHT ? trait_emission(trait) : 0;
    if (held > own && held <= level - trait_cost(trait)) {
        grid_set_level(world, kind, to, own);
        node_queue_add(&world->to_decrease[kind][held], to);
        held = own;
    }
    search_from(world, kind, to, held);
}

SPECIALISED void decrease_level(queue_world *world, uint32_t kind, int level) {
    node_queue list = world->to_decrease[kind][level];
    for (size_t i = 0; i < list.count; i++) {
        uint32_t node = list.nodes[i];
#pragma GCC unroll 6
        for (unsigned face = 0; face < 6; face++)
            decrease_step(world, kind, node, level, face);
    }
    world->to_decrease[kind][level].count = 0;
}

void search_decrease(queue_world *world, uint32_t kind) {
    for (int level = MAX_LEVEL; level >= 0; level--) {
        if (kind == WICK_BLOCK_LIGHT)
            decrease_level(world, WICK_BLOCK_LIGHT, level);
        else
            decrease_level(world, WICK_SKY_LIGHT, level);
    }
}
