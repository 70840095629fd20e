// Calls to the host's chunk supplier, with their answers checked and their failures named.

#ifndef WICK_WORLD_SUPPLIER_H
#define WICK_WORLD_SUPPLIER_H

#include "base/error.h"
#include "base/services.h"
#include "section/bit_plane.h"
#include "section/view.h"

struct unpacked_section;
struct payload;
struct payload_list;

// `kinds` are WICK_BLOCK_HEIGHTMAP bits.
wick_status heightmap_kinds_check(uint32_t kinds, wick_error *error);
wick_status supplier_read(wick_supplier *ours, const wick_supplier *theirs, wick_error *error);

// A chunk between acquire and release. Its thread counts as being in the supplier all that time,
// which spares a callback_begin for each section.
typedef struct chunk_lease {
    const wick_supplier *supplier;
    void *chunk;
    int32_t x, z;
    callback_frame outer;
    bool from_store; // the supplier is the module's own, so its failures keep their status
} chunk_lease;

// Acquires the chunk. The caller has set the lease's supplier, position and `from_store`.
// WICK_ABSENT leaves `error` alone, as it is often no failure.
wick_status lease_begin(chunk_lease *lease, callback_tracker *tracker, uint32_t access,
                        wick_error *error);
void lease_end(const chunk_lease *lease);

// Gives a checked view, which lasts until the next call on the lease. The host may fill `buffer`.
wick_status lease_view(const chunk_lease *lease, int32_t section_y, uint32_t buffer[SECTION_CELLS],
                       wick_view *view, wick_error *error);

// The same, unpacked.
wick_status lease_unpack(const chunk_lease *lease, int32_t section_y,
                         uint32_t buffer[SECTION_CELLS], struct unpacked_section *unpacked,
                         wick_error *error);

// Without the callback, each of the rest fails with WICK_UNSUPPORTED, unless it says otherwise.

// `blocks` must be in the supplier's layout.
wick_status lease_write_section(const chunk_lease *lease, int32_t section_y,
                                const wick_view *blocks, wick_error *error);
wick_status lease_write_cells(const chunk_lease *lease, int32_t section_y, const uint16_t *cells,
                              const uint32_t *states, uint32_t count, wick_error *error);

wick_status lease_read_biomes(const chunk_lease *lease, int32_t section_y,
                              uint32_t biomes[WICK_SECTION_BIOMES], wick_error *error);
wick_status lease_write_biomes(const chunk_lease *lease, int32_t section_y,
                               const uint32_t biomes[WICK_SECTION_BIOMES], wick_error *error);

// Adds copies of the payloads of `cells` to a list, which the caller drops even after a failure.
// A supplier without the callback has none.
wick_status lease_read_payloads(const chunk_lease *lease, int32_t section_y, const bit_plane *cells,
                                const host_services *memory, struct payload_list **found,
                                wick_error *error);
// NULL removes the cell's payload.
wick_status lease_write_payload(const chunk_lease *lease, int32_t section_y, uint32_t cell,
                                const struct payload *content, wick_error *error);

// Names the section in the message of a failure.
void lease_prefix_error(const chunk_lease *lease, int32_t section_y, wick_error *error);

// It has no chunk.
extern const wick_supplier empty_supplier;

#endif
