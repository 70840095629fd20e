// What copy, paste and undo share: one dimension of a world, locked, and an engine that knows the
// game.

#ifndef HOST_COMMANDS_PASTE_SITE_H
#define HOST_COMMANDS_PASTE_SITE_H

#include <wick/edit.h>

#include "anvil/lock.h"
#include "commands/paste/chunk_files.h"
#include "commands/saved/workspace.h"

// The game's world border, and the most that a section's y allows.
#define SITE_MAX_HORIZONTAL 30000000
#define SITE_LOWEST_Y (MC_LOWEST_SECTION * 16)
#define SITE_HIGHEST_Y (MC_HIGHEST_SECTION * 16 + 15)

// It must not move while it is open.
typedef struct site {
    workspace space;
    wick_edit_api edits;
    anvil_lock lock;
    chunk_files files;
} site;

// Opens the dimension that the options name, or else the first, and runs `work` on it until that
// returns an exit status. It locks the world to write if the options say that it `writes`.
int site_run(world_options *options, int (*work)(site *place, void *context), void *context);

#define SITE_EDIT(place, why, name, ...)                                                           \
    SESSION_CALL(&(place)->space.wick, why, (place)->edits.name, __VA_ARGS__)

#endif
