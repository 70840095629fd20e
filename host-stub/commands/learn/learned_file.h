// Writes what was learned as a blocks file (docs/blocks.md), with the evidence in further columns.
//
// The first line holds a checksum of the rest. So a file that is as this command left it can be
// told from one that somebody wrote or edited.

#ifndef HOST_COMMANDS_LEARN_LEARNED_FILE_H
#define HOST_COMMANDS_LEARN_LEARNED_FILE_H

#include "commands/learn/report.h"
#include "support/replacement.h"

// Begins a replacement, unless `path` holds anything but an unedited file of this command. Whatever
// happens, replacement_end must follow.
bool learned_file_begin(replacement *file, const char *path, mc_error *why);

// Writes the file and puts it in place, if what is there may still be replaced.
bool learned_file_finish(replacement *file, const learn_report *report, mc_error *why);

#endif
