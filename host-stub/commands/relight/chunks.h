// Lights the chunks of one part of a region, and encodes those that must change.

#ifndef HOST_COMMANDS_RELIGHT_CHUNKS_H
#define HOST_COMMANDS_RELIGHT_CHUNKS_H

#include "anvil/compressor.h"
#include "anvil/region_edit.h"
#include "commands/relight/outcome.h"
#include "commands/saved/workspace.h"
#include "minecraft/chunk/splice.h"

// One thread's. Zeroed, it is ready.
typedef struct relight_tools {
    mc_splicer splicer;
    anvil_compressor compressor;
} relight_tools;

typedef struct part_relight {
    const workspace *space;
    anvil_window *window;
    const anvil_part *part;
    const region_file *region;
    region_edit *edit;  // NULL in a dry run
    uint32_t timestamp; // for rewritten chunks, or 0 to keep theirs
    relight_tools *tools;
    relight_outcome *outcome;
    progress *meter;
    relight_tally counts; // what the call adds up
} part_relight;

// Names each damaged chunk on standard error.
bool relight_part(part_relight *job, mc_error *why);

#endif
