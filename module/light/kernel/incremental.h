// Incremental propagation: brings existing light back in line with the blocks, starting from the
// places in one chunk where it may be wrong.

#ifndef WICK_LIGHT_KERNEL_INCREMENTAL_H
#define WICK_LIGHT_KERNEL_INCREMENTAL_H

#include "base/arena.h"
#include "light/kernel/block_masks.h"
#include "light/kernel/light_planes.h"
#include "world/section_set.h"

enum { WINDOW_COLUMNS = 9, WINDOW_CENTRE = 4, MANY_CELLS = SECTION_CELLS };

// Cells of one section of the centre chunk whose light may be wrong.
typedef struct changed_cells {
    uint16_t section;
    uint16_t cell; // or MANY_CELLS
    bool shaped;   // a shape may have changed, so the steps out of them may differ too
    // With MANY_CELLS: those that have changed, or NULL if any may be wrong.
    const bit_plane *cells;
} changed_cells;

// The 3x3 chunks around the changes, by row. Light travels at most 15 cells, so no change reaches
// beyond them.
typedef struct chunk_window {
    int section_count;
    uint32_t kind;
    // Each chunk's sections, as they are after the changes, with NULL for those that must be
    // fetched. The table is NULL for a chunk that has no light.
    const block_masks *const *masks[WINDOW_COLUMNS];
    // For a chunk that may hold light from neighbours that are missing, a bit for each of those.
    uint16_t missing[WINDOW_COLUMNS];
    const dynamic_source *dynamic;
    size_t dynamic_count;
    const changed_cells *changes;
    size_t change_count;
    bool blocking_changed; // some opacity or shape may have changed, and not only emission
    const shape_table *shapes;
    bool entered_face;

    // Only sections near a change are asked for. NULL ends the propagation. Light that changes is
    // copied to new planes.
    void *context;
    const block_masks *(*fetch_masks)(void *context, int column, int section);
    const light_planes *(*fetch_light)(void *context, int column, int section);
    light_planes *(*new_planes)(void *context);
    // Optional, where light is right but for the changes, and no chunk has `missing`. Says whether
    // a section's fetched light may be written to after all.
    bool (*is_writable)(void *context, int column, int section);
} chunk_window;

// New light for a section, though it may have ended up as it was.
typedef struct written_section {
    struct written_section *next;
    int column, section;
    light_planes *light;
    bool in_place; // or else from new_planes
} written_section;

typedef struct incremental_result {
    written_section *written; // in the arena
    // Sections of the centre where a change of direct sky light was cut short, to keep the work
    // small. They need a propagation of their own.
    section_set unfinished;
    // The chunks in which light changed next to the window's edge, a bit for each. That happens
    // only where it was wrong for another reason than these changes, and the edge may now be wrong.
    unsigned edges_reached;
} incremental_result;

// `*out` comes zeroed. False if a callback failed or the arena has no memory. `written` is then
// complete, but its light is only half updated.
typedef bool incremental_kernel(const chunk_window *window, arena *scratch,
                                incremental_result *out);
incremental_kernel PER_CPU(propagate_incremental);

#endif
