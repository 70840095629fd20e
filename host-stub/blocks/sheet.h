// Splits one line of a table into cells.

#ifndef HOST_BLOCKS_SHEET_H
#define HOST_BLOCKS_SHEET_H

#include "blocks/text.h"

#define SHEET_MAX_CELLS 64U

// The separators that tables come with, most likely first. A space stands for any run of blanks.
#define SHEET_SEPARATORS "\t;,| "

typedef struct sheet_row {
    size_t count; // up to the last cell that is not empty
    block_text cells[SHEET_MAX_CELLS];
} sheet_row;

// Cells lose their quotes and outer blanks. A separator within quotes, or within the brackets of a
// block state, splits nothing. Returns false if there are too many cells.
bool sheet_split(block_text line, char separator, sheet_row *row);

#endif
