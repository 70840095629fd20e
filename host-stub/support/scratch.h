// A private folder under TMPDIR, which is removed with all that it holds, even if the process is
// killed.

#ifndef HOST_SUPPORT_SCRATCH_H
#define HOST_SUPPORT_SCRATCH_H

#include <limits.h>
#include <sys/types.h>

#include "minecraft/base/error.h"

// Zeroed, there is none.
typedef struct scratch_folder {
    char path[PATH_MAX];
    pid_t cleaner; // a child process, which removes the folder once this pipe closes
    int pipe;
} scratch_folder;

bool scratch_folder_create(scratch_folder *scratch, mc_error *why);

// Does nothing if there is none. It follows no link.
void scratch_folder_remove(scratch_folder *scratch);

#endif
