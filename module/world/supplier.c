#include "world/supplier.h"

#include "base/sized.h"

wick_status supplier_read(wick_supplier *ours, const wick_supplier *theirs, wick_error *error) {
    TRY(sized_read(ours, sizeof *ours, theirs, "wick_supplier", error));
    if (!ours->acquire || !ours->view_blocks)
        return fail(error, WICK_INVALID, "wick_supplier needs acquire and view_blocks");
    return WICK_OK;
}

wick_status loan_begin(loan *out, const wick_supplier *supplier, int32_t x, int32_t z,
                       uint32_t access, wick_error *error) {
    *out = (loan){.supplier = supplier, .x = x, .z = z};
    wick_status status = supplier->acquire(supplier->context, x, z, access, &out->chunk);
    if (status == WICK_OK || status == WICK_ABSENT)
        return status;
    return fail(error, WICK_HOST_FAILED, "chunk %d, %d: the supplier's acquire failed (status %d)",
                x, z, status);
}

void loan_end(const loan *lent) {
    if (lent->supplier->release)
        lent->supplier->release(lent->supplier->context, lent->chunk);
}

wick_status loan_blocks(const loan *lent, int32_t section_y, uint32_t buffer[SECTION_CELLS],
                        wick_view *view, wick_error *error) {
    const wick_supplier *supplier = lent->supplier;
    *view = (wick_view){.size = sizeof *view, .buffer = buffer};
    wick_status status = supplier->view_blocks(supplier->context, lent->chunk, section_y, view);
    status = status == WICK_OK ? view_check(view, error)
                               : fail(error, WICK_HOST_FAILED,
                                      "the supplier's view_blocks failed (status %d)", status);
    if (status != WICK_OK)
        loan_blame(lent, section_y, error);
    return status;
}

void loan_blame(const loan *lent, int32_t section_y, wick_error *error) {
    error_prefix(error, "chunk %d, %d, section %d", lent->x, lent->z, section_y);
}
