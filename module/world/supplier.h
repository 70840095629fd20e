// Calls to the host's chunk supplier, with their answers checked and their failures named.

#ifndef WICK_WORLD_SUPPLIER_H
#define WICK_WORLD_SUPPLIER_H

#include "base/error.h"
#include "section/view.h"

wick_status supplier_read(wick_supplier *ours, const wick_supplier *theirs, wick_error *error);

// A chunk between acquire and release.
typedef struct loan {
    const wick_supplier *supplier;
    void *chunk;
    int32_t x, z;
} loan;

// WICK_ABSENT leaves `error` alone, as it is often no failure.
wick_status loan_begin(loan *out, const wick_supplier *supplier, int32_t x, int32_t z,
                       uint32_t access, wick_error *error);
void loan_end(const loan *lent);

// Gives a checked view, which lasts until the next call on the loan. The host may fill `buffer`.
wick_status loan_blocks(const loan *lent, int32_t section_y, uint32_t buffer[SECTION_CELLS],
                        wick_view *view, wick_error *error);

// Names the section in the message of a failure.
void loan_blame(const loan *lent, int32_t section_y, wick_error *error);

#endif
