// What can be cut out of a chunk's NBT, and how the store gives it back.

#ifndef HOST_PACK_CUTS_H
#define HOST_PACK_CUTS_H

#include "pack/bridge.h"

// The numbers are part of the format, and docs/pack-format.md gives each one's arguments.
typedef enum cut_kind {
    CUT_END,
    CUT_PALETTE,
    CUT_INDICES,
    CUT_STRADDLING_INDICES,
    CUT_BIOME_PALETTE,
    CUT_BIOME_INDICES,
    CUT_LIGHT,
    CUT_HEIGHTMAP,
    CUT_PAYLOAD,
    CUT_SECTION_Y,
    CUT_NOTHING, // only ends a step
    CUT_KINDS
} cut_kind;

typedef struct cut {
    cut_kind kind;
    int32_t x, section_y, z;
    uint32_t count;
    const uint32_t *arguments;
} cut;

// The first bytes of a chunk's data.
#define CUTS_MARK "ANV1"

// Adds the bytes that a cut stands for. A cut that no longer fits the store adds none, or others.
bool cut_mend(bridge *way, const cut *what, nbt_output *out, problem *why);

// Closes a cut with as little as it can, so that the rest is sound NBT.
void cut_leave_hollow(const cut *what, nbt_output *out);

// A hash of a chunk's NBT, and of all in the store that its cuts might not show.
bool cuts_fingerprint(bridge *way, int32_t x, int32_t z, nbt_span nbt, uint64_t *fingerprint,
                      problem *why);

// A section's blocks or biomes, as indices into its distinct values in the order of first use.
typedef struct indexed {
    uint32_t cell_count, count;
    uint32_t values[WICK_SECTION_CELLS], cells[WICK_SECTION_CELLS];
} indexed;

bool indexed_read(bridge *way, int32_t x, int32_t section_y, int32_t z, bool biomes, indexed *out,
                  problem *why);

// The width that the game gives to so many different values.
unsigned bits_for(uint32_t count);

// The words of a long array, and the reverse. Getting fails unless there are just enough.
size_t longs_needed(size_t count, unsigned bits, bool straddling);
void longs_put(nbt_output *out, const uint32_t *values, size_t count, unsigned bits,
               bool straddling);
bool longs_get(nbt_span words, uint32_t *values, size_t count, unsigned bits, bool straddling);

// Reads a payload into the bridge's `payload`.
bool bridge_read_payload(bridge *way, int32_t x, int32_t y, int32_t z, problem *why);

// A chunk from the store, in the form and among the other tags of `original`, the root of its
// hollow NBT. If that is not there, as today's game saves it.
bool bridge_spell_anew(bridge *way, const wick_stored_chunk *at, nbt_value original,
                       nbt_output *out, problem *why);

#endif
