// Splits one line of a table into cells.

#ifndef MC_BLOCKS_CSV_H
#define MC_BLOCKS_CSV_H

#include "minecraft/base/text.h"

#define MC_CSV_MAX_CELLS 64U

// The separators that tables come with, most likely first. A space stands for any run of blanks.
#define MC_CSV_SEPARATORS "\t;,| "

typedef struct mc_csv_row {
    size_t count; // up to the last cell that is not empty
    mc_text cells[MC_CSV_MAX_CELLS];
} mc_csv_row;

// Cells lose their quotes and outer blanks. A separator within quotes, or within the brackets of a
// block state, splits nothing. Returns false if there are too many cells.
bool mc_csv_split(mc_text line, char separator, mc_csv_row *row);

#endif
