// A buffer's origin, extent and entities, and their bytes when saved.

#include "edit/clipboard.h"

#include "edit/box.h"

enum { MIN_ENTITY_BYTES = 3 * sizeof(double) + sizeof(uint32_t) + 1 };

// False for a coordinate that is not a number.
static bool lies_in(const wick_box *box, const double at[3]) {
    return at[0] >= box->min_x && at[0] < box->max_x + 1.0 && at[1] >= box->min_y &&
           at[1] < box->max_y + 1.0 && at[2] >= box->min_z && at[2] < box->max_z + 1.0;
}

static bool is_position(const double at[3]) {
    static const wick_box all = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX, INT32_MAX};
    return lies_in(&all, at);
}

void clipboard_remove_entities(clipboard *board, const host_services *services, size_t first,
                               const wick_box *box) {
    size_t kept = first;
    for (size_t i = first; i < board->entity_count; i++) {
        if (!box || lies_in(box, board->entities[i].position))
            payload_release(services, board->entities[i].content);
        else
            board->entities[kept++] = board->entities[i];
    }
    board->entity_count = kept;
}

void clipboard_clear(clipboard *board, const host_services *services) {
    clipboard_remove_entities(board, services, 0, NULL);
    mem_free(services, board->entities, board->entity_capacity * sizeof *board->entities);
    *board = (clipboard){0};
}

static wick_status make_room(clipboard *board, const host_services *services,
                             const double position[3], wick_error *error) {
    if (!is_position(position))
        return fail(error, WICK_INVALID, "an entity at %g, %g, %g lies in no cell", position[0],
                    position[1], position[2]);
    if (board->entity_count == WICK_MAX_BUFFER_ENTITIES)
        return fail(error, WICK_LIMIT, "a buffer holds at most %u entities",
                    WICK_MAX_BUFFER_ENTITIES);
    return mem_reserve(services, &board->entities, &board->entity_capacity, board->entity_count + 1,
                       sizeof *board->entities)
               ? WICK_OK
               : fail_memory(error);
}

wick_status clipboard_add_entity(clipboard *board, const host_services *services,
                                 const double position[3], payload *content, wick_error *error) {
    const wick_status status =
        content ? make_room(board, services, position, error) : fail_memory(error);
    if (status == WICK_OK)
        board->entities[board->entity_count++] =
            (buffer_entity){{position[0], position[1], position[2]}, content};
    else
        payload_release(services, content);
    return status;
}

wick_status clipboard_copy(clipboard *copy, const clipboard *board, const host_services *services,
                           wick_error *error) {
    *copy = (clipboard){.has_extent = board->has_extent, .extent = board->extent};
    memcpy(copy->origin, board->origin, sizeof copy->origin);
    for (size_t i = 0; i < board->entity_count; i++)
        TRY(clipboard_add_entity(copy, services, board->entities[i].position,
                                 ref_retain(board->entities[i].content), error));
    return WICK_OK;
}

void clipboard_write(const clipboard *board, writer *out) {
    write_bytes(out, board->origin, sizeof board->origin);
    write_u8(out, board->has_extent);
    if (board->has_extent)
        write_bytes(out, &board->extent, sizeof board->extent);
    write_u32(out, (uint32_t)board->entity_count);
    for (size_t i = 0; i < board->entity_count; i++) {
        const buffer_entity *entity = &board->entities[i];
        write_bytes(out, entity->position, sizeof entity->position);
        write_u32(out, entity->content->length);
        write_bytes(out, entity->content->bytes, entity->content->length);
    }
}

wick_status clipboard_read(clipboard *board, const host_services *services, reader *in,
                           wick_error *error) {
    read_bytes(in, board->origin, sizeof board->origin);
    board->has_extent = read_u8(in);
    if (board->has_extent)
        read_bytes(in, &board->extent, sizeof board->extent);
    const uint32_t count = read_count(in, MIN_ENTITY_BYTES);
    read_expect(in, !box_is_empty(&board->extent) && count <= WICK_MAX_BUFFER_ENTITIES);
    for (uint32_t i = 0; i < count; i++) {
        double position[3];
        read_bytes(in, position, sizeof position);
        const uint32_t length = read_u32(in);
        const uint8_t *bytes = read_span(in, length);
        if (!read_expect(in,
                         is_position(position) && length > 0 && length <= WICK_MAX_PAYLOAD_BYTES))
            break;
        TRY(clipboard_add_entity(board, services, position, payload_make(services, bytes, length),
                                 error));
    }
    return WICK_OK;
}
