// Builds block masks from the host's views of its sections.

#ifndef WICK_LIGHT_BUILD_MASKS_H
#define WICK_LIGHT_BUILD_MASKS_H

#include "light/kernel/block_masks.h"
#include "section/indices.h"
#include "world/registry.h"
#include "world/supplier.h"

// A summary of a palette's entries.
typedef struct palette_summary {
    uint32_t count;
    uint32_t levels; // a bit for each opacity, and above those for each emission
    traits all;      // their OR
} palette_summary;

// Working memory for one thread.
typedef struct mask_builder {
    index_bytes indices;
    bit_plane shaped;
    uint32_t states[SECTION_CELLS]; // also the buffer that a supplier may fill
    uint16_t shapes[SECTION_CELLS]; // also the cells' values, before any shape is known
    uint8_t codes[256];             // each palette entry's opacity and emission
    index_codes table;
    traits palette[256];
    palette_summary summary;
    bool shapes_by_cell;        // in `shapes`, not by palette entry
    const uint8_t *nibbles;     // the host's indices, two a byte, in place of `indices`; or NULL
    const void *upcoming;       // the next view's data, to prefetch; or NULL
    const block_masks *earlier; // the masks that the section had, to spare work; or NULL
    bool entered_face;          // the rule that the occlusion follows
    registry *registry;
    const index_kernels *index_kernels;
    const masks_kernels *mask_kernels;
    arena *scratch;
} mask_builder;

// Allocates a builder in the arena, where its masks will go too. NULL without memory.
mask_builder *mask_builder_create(const wick_engine *engine, bool entered_face, arena *scratch);

// Sets `*out` to one of the constant masks, or to new ones in the arena. `view` must have passed
// view_check.
wick_status build_masks(mask_builder *builder, const wick_view *view, const block_masks **out,
                        wick_error *error);

// The same for `count` sections of a chunk, from `first_y` up.
wick_status build_section_masks(mask_builder *builder, const chunk_lease *lease, int32_t first_y,
                                int count, const block_masks **out, wick_error *error);

// The traits of one cell, as far as they matter to light.
wick_status read_cell_traits(mask_builder *builder, const chunk_lease *lease, int32_t section_y,
                             uint32_t cell, traits *out, wick_error *error);

#endif
