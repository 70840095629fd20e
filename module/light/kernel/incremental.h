// Incremental propagation: updates existing light in place after a few cells of one chunk have
// changed.

#ifndef WICK_LIGHT_KERNEL_INCREMENTAL_H
#define WICK_LIGHT_KERNEL_INCREMENTAL_H

#include "base/arena.h"
#include "light/kernel/light_planes.h"
#include "light/kernel/occlusion.h"

enum { WINDOW_COLUMNS = 9, WINDOW_CENTRE = 4, WHOLE_SECTION = SECTION_CELLS };

// A cell of the centre chunk whose block or dynamic light has changed.
typedef struct changed_cell {
    uint16_t section;
    uint16_t cell; // or WHOLE_SECTION
    bool shaped;   // its shape may have changed
} changed_cell;

// The 3x3 chunks around the changes, by row. Light travels at most 15 cells, so no change reaches
// beyond them.
typedef struct chunk_window {
    int section_count;
    // Each chunk's sections, as they are after the changes; NULL for a chunk that never exists.
    const block_masks *const *masks[WINDOW_COLUMNS];
    // Their light of one kind, which was right before the changes. Shared planes that must change
    // are replaced by new ones from `services`, which the caller then owns.
    light_planes **light[WINDOW_COLUMNS];
    uint32_t kind;
    const dynamic_source *dynamic;
    size_t dynamic_count;
    const changed_cell *changes;
    size_t change_count;
    bool blocking_changed; // some opacity or shape has changed, and not only emission
    const shape_table *shapes;
    bool entered_face;
    uniform_planes *shared;
    const host_services *services;
} chunk_window;

// A section whose light was written to, though it may have ended up as it was.
typedef struct written_section {
    struct written_section *next;
    int column, section;
    bool was_shared;
} written_section;

// Lists in `*out` the sections written, in the arena. False without memory: the list is then
// complete, but the light is only half updated.
typedef bool incremental_kernel(const chunk_window *window, arena *scratch, written_section **out);
incremental_kernel PER_CPU(propagate_incremental);

#endif
