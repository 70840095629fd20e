#include "support/toy_blocks.h"

#include <pthread.h>
#include <string.h>

static wick_block_info blocks[TOY_STATES];

// A face is some of four quarters, perhaps with one bit flipped: a pinhole must let light through.
static void draw_face(uint16_t rows[16], unsigned quarters, bool flip) {
    for (int v = 0; v < 16; v++) {
        unsigned pair = quarters >> (v / 8 * 2);
        rows[v] = (uint16_t)((pair & 1 ? 0x00FF : 0) | (pair & 2 ? 0xFF00 : 0));
    }
    rows[13] ^= flip ? 0x0400 : 0;
}

static void make_blocks(void) {
    blocks[TOY_AIR].flags = WICK_BLOCK_AIR;
    blocks[TOY_STONE].opacity = blocks[TOY_ORE].opacity = blocks[TOY_LAMP].opacity = 15;
    blocks[TOY_WATER].opacity = 1;
    blocks[TOY_LAMP].emission = 15;
    blocks[TOY_TORCH].emission = 14;
    draw_face(blocks[TOY_LOW_SLAB].faces[WICK_FACE_DOWN], 15, false);
    draw_face(blocks[TOY_HIGH_SLAB].faces[WICK_FACE_UP], 15, false);
    for (uint32_t face = WICK_FACE_NORTH; face <= WICK_FACE_EAST; face++) {
        draw_face(blocks[TOY_LOW_SLAB].faces[face], 3, false);
        draw_face(blocks[TOY_HIGH_SLAB].faces[face], 12, false);
    }
    prng rng = {7};
    for (int state = TOY_FIRST_SHAPED; state < TOY_FIRST_PLAIN; state++) {
        for (int face = 0; face < 6; face++) {
            unsigned quarters = rng_chance(&rng, 20) ? 15 : (unsigned)rng_below(&rng, 16);
            draw_face(blocks[state].faces[face], quarters, rng_chance(&rng, 15));
        }
        blocks[state].opacity = rng_chance(&rng, 30) ? (uint32_t)rng_below(&rng, 16) : 0;
        blocks[state].emission = rng_chance(&rng, 15) ? (uint32_t)rng_below(&rng, 16) : 0;
    }
    for (uint32_t i = 0; i < 256; i++)
        blocks[TOY_FIRST_PLAIN + i] = (wick_block_info){.emission = i / 16, .opacity = i % 16};
    // Heightmap 0 counts all but air, and heightmap 1 what is opaque.
    for (int state = TOY_STONE; state < TOY_STATES; state++)
        blocks[state].flags =
            WICK_BLOCK_HEIGHTMAP(0) | (blocks[state].opacity == 15 ? WICK_BLOCK_HEIGHTMAP(1) : 0);
}

const wick_block_info *toy_block(uint32_t state) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_blocks);
    return &blocks[state % TOY_STATES];
}

uint32_t toy_random(prng *rng) {
    switch (rng_below(rng, 6)) {
    case 0:
        return (uint32_t)rng_between(rng, TOY_LOW_SLAB, TOY_FIRST_PLAIN - 1);
    case 1:
        return toy_plain(0, rng_below(rng, 16));
    case 2:
        return (uint32_t)rng_below(rng, TOY_STATES);
    case 3:
        return (uint32_t)rng_below(rng, 2);
    default:
        return (uint32_t)rng_below(rng, TOY_FIRST_SHAPED);
    }
}

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    const wick_block_info *block = toy_block(state);
    info->emission = block->emission;
    info->opacity = block->opacity;
    info->flags = block->flags;
    memcpy(info->faces, block->faces, sizeof info->faces);
    return WICK_OK;
}

const wick_registry toy_registry = {.size = sizeof toy_registry, .describe = describe};
