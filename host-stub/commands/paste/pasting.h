// Cuts an edit buffer into the edits of a saved world's chunks.

#ifndef HOST_COMMANDS_PASTE_PASTING_H
#define HOST_COMMANDS_PASTE_PASTING_H

#include "commands/paste/rewrite.h"
#include "commands/paste/site.h"

// Set the fields up to `data_version`, and zero the rest.
typedef struct pasting {
    site *place;
    wick_handle buffer;
    int32_t shift[3]; // from the buffer's coordinates to the world's
    wick_box box;     // its extent in the world
    uint32_t without; // WICK_WITHOUT_*
    int32_t data_version;

    bool has_biomes;
    chunk_set chunks;
    mc_buffer items; // its block entities and entities, by chunk
    size_t next_item;
    mc_buffer column, bytes, uuids;
    mc_buffer checked[2]; // for each state and biome, the version that it was last checked for
    refusals lacking_blocks, lacking_biomes, unknown_blocks;
    int32_t other_version; // of a chunk that gets NBT of another version, or 0
    rewrite change;
} pasting;

// Fills `change`, or refuses. Free it either way.
bool pasting_prepare(pasting *job, mc_error *why);
void pasting_free(pasting *job);

#endif
