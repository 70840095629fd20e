// Works out a change to a saved dimension, light included, as a journal. It writes nothing.

#ifndef HOST_COMMANDS_PASTE_REWRITE_H
#define HOST_COMMANDS_PASTE_REWRITE_H

#include "anvil/compressor.h"
#include "commands/paste/journal.h"
#include "commands/saved/workspace.h"
#include "minecraft/edit/parts.h"

#define UNKNOWN_BLOCKS_ADVICE ". Describe them with --blocks, or give --unknown-blocks"

// Calls mc_chunk_edit_init on `edit`, which is zeroed, and fills it. It is asked once for each
// chunk, in order, and `index` is the chunk's in the set.
typedef bool edit_source(void *context, size_t index, const mc_chunk *chunk, mc_chunk_edit *edit,
                         mc_error *why);

typedef struct rewrite_counts {
    uint64_t blocks; // that get another state
    uint64_t block_entities, entities;
    uint64_t edited_chunks, relit_chunks; // of the second, only the light changes
} rewrite_counts;

// Set the first three, and zero the rest.
typedef struct rewrite {
    const workspace *space;
    chunk_files *files;
    const chunk_set *chunks;

    journal log;
    rewrite_counts counts;
    // By the index of each chunk, its new NBT with the old light, as LZ4. Empty if it is the same.
    mc_buffer *edited;
    anvil_compressor compressor;
} rewrite;

// The two steps. The second lights the chunks and those around them, by the rules of relight.
bool rewrite_edit(rewrite *job, edit_source *source, void *context, mc_error *why);
bool rewrite_light(rewrite *job, mc_error *why);
void rewrite_free(rewrite *job);

// Adds a chunk to the journal unless it is stored with this very NBT, and says whether it did.
bool rewrite_record(rewrite *job, journal_record record, int32_t data_version, mc_span nbt,
                    bool *differs, mc_error *why);

#endif
