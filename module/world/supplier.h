// Calls to the host's chunk supplier, with their answers checked and their failures named.

#ifndef WICK_WORLD_SUPPLIER_H
#define WICK_WORLD_SUPPLIER_H

#include "base/error.h"
#include "base/services.h"
#include "section/plane.h"
#include "section/view.h"

struct canvas;
struct payload;
struct payload_list;

// `kinds` are WICK_BLOCK_HEIGHTMAP bits.
wick_status heightmap_kinds_check(uint32_t kinds, wick_error *error);
wick_status supplier_read(wick_supplier *ours, const wick_supplier *theirs, wick_error *error);

// A chunk between acquire and release. Its thread counts as being in the supplier all that time,
// which spares a mark for each section.
typedef struct loan {
    const wick_supplier *supplier;
    void *chunk;
    int32_t x, z;
    callback_mark outer;
    bool from_store; // the supplier is the module's own, so its failures keep their status
} loan;

// Takes a loan that has its supplier, position and `from_store`. WICK_ABSENT leaves `error`
// alone, as it is often no failure.
wick_status loan_begin(loan *lent, callback_marks *marks, uint32_t access, wick_error *error);
void loan_end(const loan *lent);

// Gives a checked view, which lasts until the next call on the loan. The host may fill `buffer`.
wick_status loan_blocks(const loan *lent, int32_t section_y, uint32_t buffer[SECTION_CELLS],
                        wick_view *view, wick_error *error);

// The same, onto a canvas.
wick_status loan_load(const loan *lent, int32_t section_y, uint32_t buffer[SECTION_CELLS],
                      struct canvas *sheet, wick_error *error);

// Without the callback, each of the rest fails with WICK_UNSUPPORTED, unless it says otherwise.

// `blocks` must be in the supplier's layout.
wick_status loan_write_section(const loan *lent, int32_t section_y, const wick_view *blocks,
                               wick_error *error);
wick_status loan_write_cells(const loan *lent, int32_t section_y, const uint16_t *cells,
                             const uint32_t *states, uint32_t count, wick_error *error);

wick_status loan_read_biomes(const loan *lent, int32_t section_y,
                             uint32_t biomes[WICK_SECTION_BIOMES], wick_error *error);
wick_status loan_write_biomes(const loan *lent, int32_t section_y,
                              const uint32_t biomes[WICK_SECTION_BIOMES], wick_error *error);

// Adds copies of the payloads of `cells` to a list, which the caller drops even after a failure.
// A supplier without the callback has none.
wick_status loan_read_payloads(const loan *lent, int32_t section_y, const plane *cells,
                               const services *memory, struct payload_list **found,
                               wick_error *error);
// NULL removes the cell's payload.
wick_status loan_write_payload(const loan *lent, int32_t section_y, uint32_t cell,
                               const struct payload *content, wick_error *error);

// Names the section in the message of a failure.
void loan_blame(const loan *lent, int32_t section_y, wick_error *error);

#endif
