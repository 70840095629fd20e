// The commonest change, made without unpacking: some cells of a section get one state.

#ifndef WICK_SECTION_FILL_H
#define WICK_SECTION_FILL_H

#include "section/unpacked.h"

// Gives the changed section in the layout, as a view into `space->packed`. False if the shortcut
// does not apply or the view is faulty: the caller must then unpack the section.
bool view_fill_cells(const wick_view *view, const bit_plane *cells, uint32_t state,
                     const layout *form, section_scratch *space, wick_view *out);

#endif
