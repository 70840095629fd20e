// Writes a state as the tables that were dumped from the game do, so that a check needs no parser.

#ifndef TESTS_BLOCKS_TABLE_ROW_H
#define TESTS_BLOCKS_TABLE_ROW_H

#include <stdio.h>
#include <string.h>

#include <wick/registry.h>

// All columns but the id.
static inline void write_table_row(const char *name, wick_block_info info, char row[1024]) {
    row += sprintf(row, "%s\t%u\t%u", name, info.emission, info.opacity);
    for (int face = 0; face < 6; face++) {
        char mask[65];
        for (size_t v = 0; v < 16; v++)
            sprintf(mask + 4 * v, "%04x", info.faces[face][v]);
        row += sprintf(row, "\t%s",
                       strspn(mask, "0") == 64   ? "0"
                       : strspn(mask, "f") == 64 ? "F"
                                                 : mask);
    }
}

#endif
