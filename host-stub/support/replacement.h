// Replaces a file atomically and durably: a draft is written beside it, synced, and renamed over
// it.
//
// A draft is locked for as long as its writer lives. So any number of processes may work in one
// folder, and a draft that nobody holds is the leftover of one that was killed.

#ifndef HOST_SUPPORT_REPLACEMENT_H
#define HOST_SUPPORT_REPLACEMENT_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "minecraft/base/error.h"

typedef struct replacement {
    char path[PATH_MAX]; // with links resolved, so that a link stays one
    char draft[PATH_MAX];
    int descriptor; // of the draft, or -1
} replacement;

// The metadata that a draft copies from the file that is its model.
typedef enum metadata_mode {
    METADATA_OF_ORIGINAL, // owner, group, mode and extended attributes, or it fails
    METADATA_OF_COPY,     // the mode, with reading and writing for the owner added
} metadata_mode;

// Every failure names the file. Whatever happens, replacement_end must follow replacement_begin.

// The model is the file at `path`, or else the one at `model`, or else the umask decides. `model`
// may be NULL. A file that may not be written is not replaced either.
bool replacement_begin(replacement *file, const char *path, const char *model, metadata_mode how,
                       mc_error *why);

bool replacement_write(replacement *file, uint64_t offset, const void *bytes, size_t size,
                       mc_error *why);

// Copies a range of an open file to the same place in the draft.
bool replacement_copy(replacement *file, int source, uint64_t offset, uint64_t size, mc_error *why);

// Sets the draft's length and syncs it. No step after this needs room for its contents.
bool replacement_sync(replacement *file, uint64_t size, mc_error *why);

// Puts the draft in place. That is durable once its folder is synced.
bool replacement_publish(replacement *file, mc_error *why);

// Those two steps, and then the folder's sync.
bool replacement_commit(replacement *file, uint64_t size, mc_error *why);

// Removes the draft, unless it was published.
void replacement_end(replacement *file);

// All those steps for a file that is written in one piece.
bool replace_file(const char *path, const char *model, const void *bytes, size_t size,
                  mc_error *why);

bool replacement_is_draft(const char *name);

// Removes the leftovers in a folder, and those beside the files that its links lead to.
bool replacement_sweep(const char *folder, mc_error *why);

#endif
