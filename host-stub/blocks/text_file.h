// Reads a text file, however an editor or a spreadsheet encoded it.

#ifndef HOST_BLOCKS_TEXT_FILE_H
#define HOST_BLOCKS_TEXT_FILE_H

#include "minecraft/base/error.h"

#define TEXT_FILE_MAX_MIB 512U

// Returns the text as text_decode gives it, with '\n' for every kind of line end; or NULL. No-break
// spaces, minus signs and typographic quotes become plain ones, and control characters are refused.
// The caller frees the text. A failure names the file.
char *text_file_read(const char *path, mc_error *why);

// Puts ASCII letters in lower case, in place. Returns `text`.
char *text_lower(char *text);

#endif
