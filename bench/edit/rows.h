// Times one edit of a terrain: against the host making it alone, and with each of its other costs.

#ifndef BENCH_EDIT_ROWS_H
#define BENCH_EDIT_ROWS_H

#include "live/fixture.h"

// The world that is edited is this many chunks wide and deep.
#define EDIT_WORLD_SIDE 18
// Most edits are this many blocks wide and deep, and this many high.
enum { EDIT_SIDE = 256, EDIT_HEIGHT = 128 };

struct edit_workload;

// Makes the edit in an empty buffer.
typedef bool edit_builder(const struct edit_workload *workload, live_world *live,
                          wick_handle target, mc_error *why);

typedef struct edit_workload {
    block_box box; // that holds all of it
    uint64_t blocks;
    void *context;
    edit_builder *build;
    // Optional. Either is another way to build it, with only the calls of 1.0: the quickest, for
    // the baseline module; or with a set_block for each cell.
    edit_builder *build_as_before, *build_by_cell;
    // The baseline: the host makes the edit itself. Where Wick's buffer is built before the timing,
    // `prepared` is the world after the edit, from which the host may copy the sections that the
    // edit replaces whole; else it is NULL. Fails only without memory.
    bool (*apply)(const struct edit_workload *workload, host_world *world,
                  const host_world *prepared);
} edit_workload;

bool time_edit(bench *run, const terrain *land, const edit_workload *workload, mc_error *why);

// A box of EDIT_SIDE by `height` by EDIT_SIDE, whose middle is near the surface.
block_box place_box(const terrain *land, int32_t height, bool on_grid);

// The context of a baseline's work on each section.
typedef struct host_edit {
    const edit_workload *workload;
    host_world *world;
    const host_world *prepared;
} host_edit;

static inline bool is_whole_section(const block_box *part) {
    return block_box_cells(part) == WICK_SECTION_CELLS;
}

static inline host_section *section_at(const host_world *world, int32_t x, int32_t y, int32_t z) {
    return &host_world_find(world, x >> 4, z >> 4)->sections[(y >> 4) - world->min_section];
}

#define EDIT_CASE(name, title, summary)                                                            \
    static bool run_##name(bench *run, mc_error *why) {                                            \
        return with_terrain(run, time_##name, why);                                                \
    }                                                                                              \
    const bench_case edit_##name##_case = {title, summary, run_##name}

#endif
