// Pictures of a part of a plane, drawn in the host's memory. The caller has checked the arguments.

#ifndef WICK_PLANE_PICTURES_H
#define WICK_PLANE_PICTURES_H

#include "plane/ambients.h"

typedef struct plane_picture {
    box area;
    uint8_t *bytes; // at any alignment
    bool is_mask;   // a bit for each cell, not a pixel
} plane_picture;

static inline size_t picture_row_bytes(const plane_picture *out) {
    const size_t width = (size_t)(out->area.right - out->area.left);
    return out->is_mask ? (width + 7) / 8 : width * sizeof(uint32_t);
}

static inline size_t picture_bytes(const plane_picture *out) {
    return picture_row_bytes(out) * (size_t)(out->area.bottom - out->area.top);
}

void picture_draw_ambient(const plane_picture *out, const ambient *a);
void picture_compose(const plane_picture *out, tile_plane *p);

// Adds what one viewer sees. The plane must have room for a sweep of that radius.
void picture_add_view(const plane_picture *out, tile_plane *p, const wick_plane_viewer *viewer);

#endif
