// Brings kept light up to date, in place, after a few cells of one chunk have changed.

#ifndef WICK_LIGHT_KERNEL_MEND_H
#define WICK_LIGHT_KERNEL_MEND_H

#include "base/arena.h"
#include "light/kernel/glow.h"
#include "light/kernel/seals.h"

enum { WINDOW_COLUMNS = 9, WINDOW_CENTRE = 4, WHOLE_SECTION = SECTION_CELLS };

// A cell of the centre chunk whose block or spark has changed.
typedef struct touch {
    uint16_t section;
    uint16_t cell; // or WHOLE_SECTION
    bool shaped;   // it has or had a shape
} touch;

// The 3x3 chunks around the changes, by row, which hold all that the changes can reach.
typedef struct window {
    int section_count;
    // Each chunk's sections, with the changes; NULL for a chunk that never exists.
    const terrain *const *terrain[WINDOW_COLUMNS];
    // Their light of one kind, which was right before. A shared glow that must change is replaced
    // by a new one from `services`, which the caller then owns.
    glow **light[WINDOW_COLUMNS];
    uint32_t kind;
    const spark *sparks;
    size_t spark_count;
    const touch *touches;
    size_t touch_count;
    bool passage; // whether any touch changes how light passes, not only what emits it
    const shape_table *shapes;
    bool entered_face;
    uniform_glows *shared;
    const host_services *services;
} window;

// A section that the mend has written to. Its light may be the same as before all the same.
typedef struct mended {
    struct mended *next;
    int column, section;
    bool was_shared;
} mended;

// Lists in `*out` the sections written, in the arena. False when memory is refused: the list is
// then whole, but the light is half mended.
typedef bool mend_kernel(const window *around, arena *scratch, mended **out);
mend_kernel PER_CPU(mend);

#endif
