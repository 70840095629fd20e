// What a buffer carries beside its cells, so that it can stand for a schematic.

#ifndef WICK_EDIT_CLIPBOARD_H
#define WICK_EDIT_CLIPBOARD_H

#include <wick/edit.h>

#include "section/payloads.h"

typedef struct buffer_entity {
    double position[3];
    payload *content;
} buffer_entity;

// Empty when zeroed.
typedef struct clipboard {
    int32_t origin[3];
    bool has_extent;
    wick_box extent; // as the host gave it
    buffer_entity *entities;
    size_t entity_count, entity_capacity;
} clipboard;

static inline bool clipboard_is_empty(const clipboard *board) {
    return !(board->origin[0] | board->origin[1] | board->origin[2]) && !board->has_extent &&
           board->entity_count == 0;
}

void clipboard_clear(clipboard *board, const host_services *services);
// Into an empty one, which the caller clears even after a failure. The entities' bytes are shared.
wick_status clipboard_copy(clipboard *copy, const clipboard *board, const host_services *services,
                           wick_error *error);

// Takes over the caller's share of `content`, even if it fails. NULL is a lack of memory.
wick_status clipboard_add_entity(clipboard *board, const host_services *services,
                                 const double position[3], payload *content, wick_error *error);
// Removes the entities from number `first` on: those in the box, or all if that is NULL.
void clipboard_remove_entities(clipboard *board, const host_services *services, size_t first,
                               const wick_box *box);

void clipboard_write(const clipboard *board, writer *out);
// Into an empty one. It leaves damage in the reader.
wick_status clipboard_read(clipboard *board, const host_services *services, reader *in,
                           wick_error *error);

#endif
