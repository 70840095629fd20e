#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/file.h"

#define OPEN_FOLDERS 16

bool scratch_folder_create(scratch_folder *scratch, problem *why) {
    const char *temporary = getenv("TMPDIR");
    char path[PATH_MAX];
    if (!path_format(path, why, "%s/wick-scratch-XXXXXX",
                     temporary && *temporary ? temporary : "/tmp"))
        return false;
    if (!mkdtemp(path))
        return path_fail(path, why);
    memcpy(scratch->path, path, sizeof path);
    return true;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

void scratch_folder_remove(scratch_folder *scratch) {
    if (scratch->path[0])
        nftw(scratch->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    scratch->path[0] = '\0';
}
