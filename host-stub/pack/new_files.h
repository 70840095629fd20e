// Makes files and folders that were not there, and can remove them all again after a failure.

#ifndef HOST_PACK_NEW_FILES_H
#define HOST_PACK_NEW_FILES_H

#include <stdio.h>

#include "minecraft/base/buffer.h"
#include "minecraft/base/error.h"

// Zeroed, it is empty.
typedef struct new_files {
    mc_buffer paths; // each terminated, oldest first
} new_files;

// Makes the folder and those above it. They may exist.
bool new_files_make_folder(new_files *made, const char *path, mc_error *why);

// Makes the file's folders and opens it for writing. Gives NULL if that fails, or if it exists.
FILE *new_files_create(new_files *made, const char *path, mc_error *why);

// Notes a file that is not there, and that the caller is about to make.
bool new_files_note(new_files *made, const char *path, mc_error *why);

void new_files_remove(new_files *made);
void new_files_free(new_files *made);

#endif
