// A section unpacked for work: load it, paint other sections onto it, and pack it again.
//
// Up to 256 states it is a palette and a byte for each cell, which the vector kernels handle.
// Beyond that it is wide, a plain array of states, and every operation is the obvious loop.

#ifndef WICK_SECTION_CANVAS_H
#define WICK_SECTION_CANVAS_H

#include "base/engine.h"
#include "section/layout.h"
#include "section/paint.h"

typedef struct canvas {
    const index_kernels *reading;
    const paint_kernels *painting;
    // Of the palette, whose entries may repeat or be unused. With 1, `indices` is not filled in.
    // With 0 the canvas is wide.
    uint32_t count;
    uint32_t palette[BYTE_INDICES];
    // Painting with an offset reads up to a layer before and after the indices, and ignores it.
    struct {
        _Alignas(64) uint8_t before[256];
        index_bytes indices;
        uint8_t after[128];
    } padded;
    uint32_t states[SECTION_CELLS];
} canvas;

// Room for a packed section.
typedef struct packing {
    _Alignas(64) uint64_t words[SECTION_CELLS / 2];
    uint32_t palette[SECTION_CELLS];
    uint32_t values[SECTION_CELLS];
} packing;

// All the scratch that work on one section needs.
typedef struct workbench {
    canvas front, back;
    packing packed;
    uint32_t buffer[SECTION_CELLS]; // to lend with a view
    arena *memory;
} workbench;

// NULL when memory is refused. Any thread.
workbench *workbench_borrow(wick_engine *engine);
// NULL is ignored.
void workbench_return(wick_engine *engine, workbench *bench);

static inline void canvas_fill(canvas *sheet, uint32_t state) {
    sheet->count = 1;
    sheet->palette[0] = state;
}

// Copies a checked view, and checks its indices.
wick_status canvas_load(canvas *sheet, const wick_view *view, wick_error *error);

// The same for a view of our own, in own_layout, whose indices need no check.
void canvas_load_own(canvas *sheet, const wick_view *view);
// From 1 to 256 cells and their states. The other cells get the first of those.
void canvas_load_list(canvas *sheet, const uint16_t *cells, const uint32_t *states, uint32_t count);

uint32_t canvas_get(const canvas *sheet, uint32_t cell);

// Gives each of `cells` the state that `from` has `offset` cells earlier, which must be a cell too.
void canvas_paint(canvas *onto, const canvas *from, const plane *cells, int offset);

// Leaves each state once in the palette, in the order of the first cells that have them. Equal
// sections then pack to equal bytes.
void canvas_tidy(canvas *sheet);

// Finds the cells whose states differ. Afterwards `other` is good only for loading.
void canvas_differ(canvas *sheet, canvas *other, plane *out);

// Finds the cells whose state passes a test, which may also be asked about unused entries.
typedef wick_status state_test(void *context, uint32_t state, bool *passes, wick_error *error);
wick_status canvas_select(const canvas *sheet, state_test *test, void *context, plane *out,
                          wick_error *error);

// Gives a checked view that points into `room`. It fails, with WICK_LIMIT, only if the layout has
// too few bits for a state.
wick_status canvas_pack(canvas *sheet, const layout *form, packing *room, wick_view *view,
                        wick_error *error);

#endif
