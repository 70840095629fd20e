// Layouts, and the moves that end a handover.

#include "base/handover.h"

#include <xxhash.h>

typedef struct move {
    void *from, *to;
    size_t bytes; // 0 for the head of a list
} move;

uint64_t layout_hash(const uint64_t *numbers, size_t bytes) {
    return XXH3_64bits(numbers, bytes);
}

wick_status read_move(reader *in, void *to, size_t bytes, wick_error *error) {
    move_list *moves = in->moves;
    if (!mem_reserve(moves->services, &moves->items, &moves->capacity, moves->count + 1,
                     sizeof *moves->items))
        return fail_memory(error);
    moves->items[moves->count++] = (move){read_address(in), to, bytes};
    return WICK_OK;
}

wick_status read_move_list(reader *in, list *to, wick_error *error) {
    return read_move(in, to, 0, error);
}

static void move_members(list *from, list *to) {
    if (list_empty(from))
        return;
    *to = *from;
    to->next->previous = to->previous->next = to;
    list_init(from);
}

void moves_perform(const move_list *moves) {
    for (size_t i = 0; i < moves->count; i++) {
        const move *next = &moves->items[i];
        if (next->bytes == 0)
            move_members(next->from, next->to);
        for (uint8_t *from = next->from, *to = next->to, *end = to + next->bytes; to < end;
             from++, to++) {
            const uint8_t empty = *to;
            *to = *from;
            *from = empty;
        }
    }
}

void moves_free(move_list *moves) {
    mem_free(moves->services, moves->items, moves->capacity * sizeof *moves->items);
    *moves = (move_list){.services = moves->services};
}
