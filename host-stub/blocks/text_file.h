// Reads a text file of ASCII words, however an editor or a spreadsheet encoded it.

#ifndef HOST_BLOCKS_TEXT_FILE_H
#define HOST_BLOCKS_TEXT_FILE_H

#include "support/problem.h"

#define TEXT_FILE_MAX_MIB 512U

// Returns the text in lower case, terminated, with '\n' for every kind of line end and no
// byte-order mark; or NULL. UTF-8, UTF-16 and one-byte code pages are read. No-break spaces and
// typographic quotes become plain ones, and any other character beyond ASCII becomes the byte 0x7f.
// The caller frees the text. The message does not name the file.
char *text_file_read(const char *path, problem *why);

#endif
