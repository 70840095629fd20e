// The commonest change, made without unpacking: some cells of a section get one state.

#ifndef WICK_SECTION_FILL_H
#define WICK_SECTION_FILL_H

#include "section/unpacked.h"

// Gives the changed section in the layout, as a view into the bench's packing. False if this is no
// such case, or the view is at fault, and a canvas must do it.
bool view_fill_cells(const wick_view *view, const bit_plane *cells, uint32_t state,
                     const layout *form, workspace *space, wick_view *out);

#endif
