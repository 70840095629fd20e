// Takes the arguments that many verbs share. Each call names what is wrong with them.

#ifndef HOST_SCENARIO_ARGUMENTS_H
#define HOST_SCENARIO_ARGUMENTS_H

#include "scenario/scenario.h"

// The most that one line may name, so that a slip of the finger cannot use up the memory.
#define MAX_RANGE_CHUNKS 65536U
#define MAX_BOX_CELLS (1U << 30)

typedef struct chunk_range {
    wick_chunk_pos min, max;
} chunk_range;

// CX CZ.
bool take_chunk(words *line, wick_chunk_pos *chunk, mc_error *why);

// CX CZ CX2 CZ2, with the corners in any order.
bool take_chunk_corners(words *line, chunk_range *range, mc_error *why);

// CX CZ [CX2 CZ2] at the end of a line, of at most MAX_RANGE_CHUNKS.
bool take_chunk_range(words *line, chunk_range *range, mc_error *why);

// X or Z.
bool take_horizontal(words *line, const char *name, int32_t *coordinate, mc_error *why);

// X Y Z, where Y is at most `margin` cells below or above the world.
bool take_position(const scenario *s, words *line, int32_t margin, wick_block_pos *at,
                   mc_error *why);

// X Y Z X2 Y2 Z2 within the world, with the corners in any order, and within both limits.
bool take_box(const scenario *s, words *line, block_box *box, mc_error *why);

// The radius of a shape around `core`. All that it may reach counts against the limits.
bool take_radius(words *line, const block_box *core, uint32_t *radius, mc_error *why);

// An optional last word, which gives `flag` if it is there and must then be `keyword`.
bool take_option(words *line, const char *keyword, uint32_t flag, uint32_t *flags, mc_error *why);

bool take_state(const scenario *s, words *line, uint32_t *state, mc_error *why);
bool take_biome(const scenario *s, words *line, uint32_t *biome, mc_error *why);
bool take_level(words *line, uint32_t *level, mc_error *why);

#endif
