// What the cells of one unknown state say of it. All of it is sums and least places, so the order
// in which threads add to it does not matter.

#ifndef HOST_COMMANDS_LEARN_EVIDENCE_H
#define HOST_COMMANDS_LEARN_EVIDENCE_H

#include "commands/learn/shapes.h"

// One possible description of a state.
typedef struct hypothesis {
    uint8_t shape, emission, opacity;
} hypothesis;

// The ways in which a cell is counted. It may be in several.
typedef enum cell_kind {
    CELL_LIT,          // in a lit chunk
    CELL_BESIDE_LIGHT, // and it holds light, or a neighbour has some to pass on
    CELL_NEAR_STALE,   // and besides, some cell of or beside its section breaks the rule
    CELL_AT_SEAM,      // and it is at a chunk border, where the game often fails to pass light on
    CELL_TOO_BRIGHT,   // not at a seam, and brighter than the state's bounds allow
    CELL_LAMP,         // a source of block light that the bounds do not allow
    CELL_UNTESTED,     // the saved light cannot show that a description is right for it
    CELL_EXPOSED,      // untested, and light could reach it
    CELL_UNDER_SKY,    // exposed, with no sky light saved, in a dimension that has a sky
    // In an unfinished chunk that a finished one is lit by. It counts once for each of those.
    CELL_AT_FRINGE,
    CELL_EXPOSED_AT_FRINGE,
    CELL_KINDS
} cell_kind;

// What one cell says. It has no padding, so that it can be hashed and compared as bytes.
typedef struct observation {
    // By shape, bit o is set if opacity o fits: with an emission of `block_level`, and with any
    // lower one. No higher emission fits.
    uint16_t as_source[SHAPES], as_receiver[SHAPES];
    uint16_t kinds; // a bit for each cell_kind
    uint8_t block_level;
    uint8_t rank; // as an example. Brighter cells show more
} observation;

typedef struct cell_place {
    bool is_set;
    uint32_t dimension;
    int32_t x, y, z;
} cell_place;

typedef struct evidence {
    uint64_t cells[CELL_KINDS];
    // By emission, shape and opacity: how many more cells beside light fit this emission than the
    // next higher one, modulo 2^64. A cell thus changes two rows, not sixteen. NULL with no such
    // cell.
    uint64_t (*differences)[SHAPES][LEVELS];
    uint64_t against_at_seams; // of the favoured hypothesis, like the two places
    cell_place example, counterexample;
    uint8_t example_rank;
} evidence;

// The lesser of two places, or the one that is set.
cell_place place_first(cell_place a, cell_place b);

// Adds `count` cells, of which the first is at `place`. Fails only without memory.
bool evidence_add(evidence *all, const observation *seen, uint64_t count, cell_place place,
                  hypothesis favoured);

// Frees it, and leaves it empty.
void evidence_clear(evidence *all);

// How many cells beside light fit the hypothesis.
uint64_t evidence_for(const evidence *all, hypothesis tried);
// How many cells of lit chunks do not.
uint64_t evidence_against(const evidence *all, hypothesis tried);

#endif
