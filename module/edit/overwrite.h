// Comparing a patch with a host's section, and writing it there in the cheapest way.

#ifndef WICK_EDIT_OVERWRITE_H
#define WICK_EDIT_OVERWRITE_H

#include "edit/patch.h"
#include "world/supplier.h"

// One section of a chunk that is leased for writing.
typedef struct host_section {
    const chunk_lease *lease;
    const layout *form;
    workspace *space;
    int32_t y;
    bool viewed; // `view` is good; any other callback for the chunk ends that
    wick_view view;
} host_section;

// Makes a patch of what the host has at the cells of `model`.
wick_status section_record(host_section *host, const patch *model, const host_services *memory,
                           patch **out, wick_error *error);

// Finds the patch's cells where the host has another state.
wick_status section_compare(host_section *host, const patch *blocks, bit_plane *out,
                            wick_error *error);

// Whether the host has another state at any of a few of its cells, about one in each layer.
wick_status section_sample(host_section *host, const patch *blocks, bool *differs,
                           wick_error *error);

// Writes a patch that has every cell. The supplier must have write_section.
wick_status section_replace(host_section *host, const patch *blocks, wick_error *error);

// Writes `count` of the patch's cells, and changes no other.
wick_status section_overwrite(host_section *host, const patch *blocks, const bit_plane *cells,
                              uint32_t count, wick_error *error);

#endif
