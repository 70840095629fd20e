// Comparing a patch with a host's section, and writing it there in the cheapest way.

#ifndef WICK_EDIT_SECTION_WRITE_H
#define WICK_EDIT_SECTION_WRITE_H

#include "edit/block_patch.h"
#include "world/supplier.h"

// One section of a chunk that is leased for writing.
typedef struct leased_section {
    const chunk_lease *lease;
    const layout *host_layout;
    section_scratch *space;
    int32_t y;
    bool viewed; // `view` is valid, until any other callback for the chunk
    wick_view view;
} leased_section;

// Makes a patch of what the host has at the cells of `model`.
wick_status section_record(leased_section *host, const block_patch *model,
                           const host_services *services, block_patch **out, wick_error *error);

// Finds the patch's cells where the host has another state.
wick_status section_compare(leased_section *host, const block_patch *blocks, bit_plane *out,
                            wick_error *error);

// Whether the host has another state at any of a few of its cells, about one in each layer.
wick_status section_sample(leased_section *host, const block_patch *blocks, bool *differs,
                           wick_error *error);

// Writes a patch that has every cell. The supplier must have write_section.
wick_status section_replace(leased_section *host, const block_patch *blocks, wick_error *error);

// Whether section_overwrite uses write_cells.
bool section_takes_list(const leased_section *host, const block_patch *blocks);

// Writes `count` of the patch's cells, and changes no other.
wick_status section_overwrite(leased_section *host, const block_patch *blocks,
                              const bit_plane *cells, uint32_t count, wick_error *error);

#endif
