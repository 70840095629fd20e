// The blocks that the module is having the host write, on a thread that is in such a callback.
//
// A host may write through its usual code, which reports every block. The module has reported these
// already, and a second report of each would be slow, and would make light count it twice.

#ifndef WICK_WORLD_OWN_WRITES_H
#define WICK_WORLD_OWN_WRITES_H

#include "base/callbacks.h"
#include "base/cpu.h"
#include "section/bit_plane.h"

typedef struct own_write {
    wick_handle world;
    int32_t x, y, z; // the section
    const bit_plane *cells;
} own_write;

// Within a lease. `write` must last until the callback_end of the frame that this returns.
static inline callback_frame own_write_begin(callback_tracker *tracker, const own_write *write) {
    return callback_begin(tracker, (callback_mark)write);
}

// The cells of a section that a thread with this mark is having written, or NULL.
ALWAYS_INLINE const bit_plane *own_write_cells(callback_mark mark, wick_handle handle, int32_t x,
                                               int32_t y, int32_t z) {
    if (mark < CALLBACK_KINDS)
        return NULL;
    const own_write *write = (const own_write *)mark;
    return write->world == handle && write->x == x && write->y == y && write->z == z ? write->cells
                                                                                     : NULL;
}

ALWAYS_INLINE bool is_own_write(callback_mark mark, wick_handle handle, int32_t x, int32_t y,
                                int32_t z) {
    const bit_plane *cells = own_write_cells(mark, handle, x >> 4, y >> 4, z >> 4);
    return cells && bit_plane_test(cells, wick_cell_index(x, y, z));
}

#endif
