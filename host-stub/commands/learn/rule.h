// The rule of docs/light.md for one step, between blocks that are known only in part.
//
// Right light is the one fixed point of a local rule: a cell holds the greater of its emission and
// of what its six neighbours pass to it. So each cell can be tested on its own, and a description
// of the blocks under which every cell passes gives exactly the saved light.

#ifndef HOST_COMMANDS_LEARN_RULE_H
#define HOST_COMMANDS_LEARN_RULE_H

#include <stdbool.h>

#include <wick/registry.h>

#define LEVELS 16
#define FACES 6

// In place of a neighbour's level: sky light of 15 from straight above, which a clear cell keeps.
#define DIRECT_SKY 16

// Both ends are included.
typedef struct range {
    uint8_t least, most;
} range;

// What a block covers of each face, as in wick_block_info.
typedef struct face_masks {
    uint16_t rows[FACES][16];
} face_masks;

// Bounds on what a block state does to light. For a known state they meet.
typedef struct state_bounds {
    range emission, opacity;
    face_masks least_cover, most_cover;
    bool may_cover;                // most_cover is not empty
    struct unknown_state *unknown; // NULL for a known state
} state_bounds;

typedef enum passage { PASSAGE_OPEN, PASSAGE_MAYBE, PASSAGE_SEALED } passage;

// Each of these three leaves `unknown` as it is.
void bounds_allow_all(state_bounds *bounds);
void bounds_set(state_bounds *bounds, uint32_t emission, uint32_t opacity, const face_masks *faces);
void bounds_widen(state_bounds *bounds, uint32_t emission, uint32_t opacity,
                  const face_masks *faces);

// The step through `face` of a block that covers from `least` to `most`, into its neighbour.
passage rule_passage(const face_masks *least, const face_masks *most, uint32_t face,
                     const state_bounds *neighbour);

// What is left of a neighbour's level, or of DIRECT_SKY, in a cell of this opacity.
static inline int rule_step(int level, int opacity) {
    if (level == DIRECT_SKY)
        return 15 - opacity;
    int left = level - (opacity > 1 ? opacity : 1);
    return left > 0 ? left : 0;
}

static inline uint32_t opposite_face(uint32_t face) {
    return face ^ 1U;
}

static inline bool range_is_single(range values) {
    return values.least == values.most;
}

static inline range range_including(range values, uint32_t value) {
    return (range){value < values.least ? (uint8_t)value : values.least,
                   value > values.most ? (uint8_t)value : values.most};
}

#endif
