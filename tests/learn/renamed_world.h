// Worlds whose vanilla blocks pose as a mod's, so that what `learn` should find is known.

#ifndef TESTS_LEARN_RENAMED_WORLD_H
#define TESTS_LEARN_RENAMED_WORLD_H

#include "anvil/area.h"
#include "anvil/saved_files.h"
#include "commands/run_host.h"

// As long as "minecraft:", so that a name can be changed in place.
#define MOD_NAMESPACE "disguised:"

// May change a chunk's NBT, but not its size.
typedef void chunk_edit(void *context, uint8_t *nbt, size_t size);

// Copies the finished chunks in `area` of a world's first dimension into a folder of regions.
// Returns the highest data version among them.
int32_t copy_chunks(const char *world, const char *folder, chunk_area area, chunk_edit *edit,
                    void *context);

typedef struct renaming {
    int percent; // of the blocks, other than air
    uint64_t seed;
} renaming;

// A chunk_edit that takes a renaming.
void rename_blocks(void *context, uint8_t *nbt, size_t size);

// Holds every state of a JSON report against the vanilla state of that version: the ranges hold the
// truth, and a row that is certain, or settled by siblings, is the truth.
void assert_learned_truly(const json_t *report, int32_t data_version);

// The entry of a state in a JSON report. The test fails if there is none.
const json_t *learned_state(const json_t *report, const char *name);

bool has_doubt(const json_t *state, const char *doubt);

#endif
