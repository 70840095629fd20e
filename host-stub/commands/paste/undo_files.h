// A dimension's undo files: N.undo in the folder wick-undo, numbered from 1 in the order of
// pasting.

#ifndef HOST_COMMANDS_PASTE_UNDO_FILES_H
#define HOST_COMMANDS_PASTE_UNDO_FILES_H

#include "commands/paste/journal.h"

// Saves a journal durably as the newest, and gives its path.
bool undo_file_save(const chunk_files *files, const journal *log, char path[PATH_MAX],
                    mc_error *why);

// Loads `given`, which must be one of the dimension's, or with NULL the newest.
bool undo_file_load(const chunk_files *files, const char *given, journal *log, char path[PATH_MAX],
                    mc_error *why);

// The folder goes with its last file.
bool undo_file_remove(const chunk_files *files, const char *path, mc_error *why);

#endif
