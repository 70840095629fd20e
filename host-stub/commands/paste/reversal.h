// Takes back what a journal did.

#ifndef HOST_COMMANDS_PASTE_REVERSAL_H
#define HOST_COMMANDS_PASTE_REVERSAL_H

#include "commands/paste/rewrite.h"
#include "commands/paste/site.h"

typedef struct reversal_outcome {
    bool is_exact;
    uint64_t chunks;
    uint64_t skipped;    // blocks that someone has replaced since
    bool is_unconverted; // it put back block entities that are older than their chunk is now
} reversal_outcome;

// If nothing near has been saved since, every chunk gets its old bytes back. Otherwise the cells
// that the journal changed get their old contents, unless someone has replaced their blocks and
// there is no `force`, and the rest stays as it is now. Either way it can be run again after an
// interruption.
bool reverse_journal(site *place, journal *log, bool force, bool dry_run, reversal_outcome *outcome,
                     mc_error *why);

#endif
