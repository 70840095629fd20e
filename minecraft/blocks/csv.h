// Splits one line of a table into cells.

#ifndef MC_BLOCKS_CSV_H
#define MC_BLOCKS_CSV_H

#include "minecraft/base/text.h"

#define CSV_MAX_CELLS 64U

// The separators that tables come with, most likely first. A space stands for any run of blanks.
#define CSV_SEPARATORS "\t;,| "

typedef struct csv_row {
    size_t count; // up to the last cell that is not empty
    block_text cells[CSV_MAX_CELLS];
} csv_row;

// Cells lose their quotes and outer blanks. A separator within quotes, or within the brackets of a
// block state, splits nothing. Returns false if there are too many cells.
bool csv_split(block_text line, char separator, csv_row *row);

#endif
