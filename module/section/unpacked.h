// A section unpacked for work: load it, blit other sections onto it, and pack it again.
//
// Up to 256 states it is a palette and a byte for each cell, which the vector kernels handle.
// Beyond that it is wide, a plain array of states, and every operation is the obvious loop.

#ifndef WICK_SECTION_UNPACKED_H
#define WICK_SECTION_UNPACKED_H

#include "base/engine.h"
#include "section/blit.h"
#include "section/layout.h"

typedef struct unpacked_section {
    const index_kernels *index;
    const blit_kernels *blit;
    // Of the palette, whose entries may repeat or be unused. With 1, `indices` is not filled in.
    // With 0 the section is wide.
    uint32_t count;
    uint32_t palette[BYTE_INDICES];
    // A blit with an offset reads up to a layer before and after the indices, and ignores it.
    struct {
        _Alignas(64) uint8_t before[256];
        index_bytes indices;
        uint8_t after[128];
    } padded;
    uint32_t states[SECTION_CELLS];
} unpacked_section;

// Room for a packed section.
typedef struct pack_buffer {
    _Alignas(64) uint64_t words[SECTION_CELLS / 2];
    uint32_t palette[SECTION_CELLS];
    uint32_t values[SECTION_CELLS];
} pack_buffer;

// All the scratch that work on one section needs.
typedef struct section_scratch {
    unpacked_section front, back;
    pack_buffer packed;
    uint32_t buffer[SECTION_CELLS]; // to lend with a view
    arena *memory;
} section_scratch;

// NULL when memory is refused. Any thread.
section_scratch *section_scratch_borrow(wick_engine *engine);
// NULL is ignored.
void section_scratch_return(wick_engine *engine, section_scratch *space);

static inline void unpacked_fill(unpacked_section *unpacked, uint32_t state) {
    unpacked->count = 1;
    unpacked->palette[0] = state;
}

// Copies a checked view, and checks its indices.
wick_status unpacked_load(unpacked_section *unpacked, const wick_view *view, wick_error *error);

// The same for a view of our own, in native_layout, whose indices need no check.
void unpacked_load_native(unpacked_section *unpacked, const wick_view *view);
// From 1 to 256 cells and their states. The other cells get the first of those.
void unpacked_load_list(unpacked_section *unpacked, const uint16_t *cells, const uint32_t *states,
                        uint32_t count);

uint32_t unpacked_get(const unpacked_section *unpacked, uint32_t cell);

// Gives each of `cells` the state that `from` has `offset` cells earlier, which must be a cell too.
void unpacked_blit(unpacked_section *onto, const unpacked_section *from, const bit_plane *cells,
                   int offset);

// Leaves each state once in the palette, in the order of the first cells that have them. Equal
// sections then pack to equal bytes.
void unpacked_compact(unpacked_section *unpacked);

// Finds the cells whose states differ. Afterwards `other` is good only for loading.
void unpacked_diff(unpacked_section *unpacked, unpacked_section *other, bit_plane *out);

// Finds the cells whose state passes a test, which may also be asked about unused entries.
typedef wick_status state_test(void *context, uint32_t state, bool *passes, wick_error *error);
wick_status unpacked_select(const unpacked_section *unpacked, state_test *test, void *context,
                            bit_plane *out, wick_error *error);

// Gives a checked view that points into `room`. It fails, with WICK_LIMIT, only if the layout has
// too few bits for a state.
wick_status unpacked_pack(unpacked_section *unpacked, const layout *form, pack_buffer *room,
                          wick_view *view, wick_error *error);

#endif
