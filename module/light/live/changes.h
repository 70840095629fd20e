// Finds what has really changed in a chunk that has notices or moved dynamic lights, by comparing
// the host's blocks with the cached masks.

#ifndef WICK_LIGHT_LIVE_CHANGES_H
#define WICK_LIGHT_LIVE_CHANGES_H

#include "light/build_masks.h"
#include "light/live/live.h"

// Up to this many cells of a section are propagated one by one, each at only the levels that it
// can alter. More share their layers at every level.
enum { FEW_CELLS = 6 };
// From this many cells, a change reaches most of the sections around its own.
enum { LARGE_CHANGE = 32 };

typedef struct changed_section {
    struct changed_section *next; // the one below
    int section;
    const block_masks *masks; // the new ones if they differ, or NULL
    bool shaped;              // a shape may have changed
    bool whole;               // any of its cells may have changed
    uint32_t count;           // of the cells that have
    changed_cells few[FEW_CELLS];
    bit_plane *cells;       // all of them, once they are more than a few
    uint32_t shade_columns; // in which the sky would now pass through it, or no longer
} changed_section;

// In the builder's arena.
typedef struct change_list {
    changed_section *sections; // from the top down
    uint32_t section_count;
    bool blocking_changed; // some opacity or shape may have changed, and not only emission
    unsigned reach;        // the 3x3 chunks that it can reach, a bit for each
    // Fewer cells differ than were reported, so the masks were perhaps built between a change and
    // its notice, and parts of the light already include that change. The list is then of no use.
    bool read_ahead;
} change_list;

// Starts a list with the changes to the chunk's blocks. The cached masks are left as they were.
// Once `enough_large` sections have a large change, others whose opacity differs are listed as
// whole.
wick_status list_block_changes(world *w, chunk *at, int enough_large, mask_builder *builder,
                               change_list *found, wick_error *error);
// Moves the cached masks on. After a failure some are gone, and will be read again.
wick_status take_block_changes(world *w, chunk *at, const change_list *found, wick_error *error);

// Adds the changes to its dynamic lights, and moves its `sources` on unless that fails.
wick_status take_dynamic_changes(world *w, chunk *at, arena *scratch, change_list *found,
                                 wick_error *error);

#endif
