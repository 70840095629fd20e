// Paints the selected chunks of a world that has one dimension.

#ifndef HOST_COMMANDS_RENDER_PAINT_H
#define HOST_COMMANDS_RENDER_PAINT_H

#include <stdatomic.h>

#include "commands/render/canvas.h"
#include "commands/render/view.h"
#include "commands/saved/workspace.h"

typedef struct paint_counts {
    _Atomic uint64_t finished, unlit, damaged, wrong_cells;
} paint_counts;

// Names each damaged chunk on standard error as it meets it.
bool paint_world(const workspace *space, const map_view *view, canvas *sheet, paint_counts *counts,
                 mc_error *why);

#endif
