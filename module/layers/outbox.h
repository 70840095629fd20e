// The messages that wait for the next tick, in the order sent.

#ifndef WICK_LAYERS_OUTBOX_H
#define WICK_LAYERS_OUTBOX_H

#include "layers/audience.h"

wick_status outbox_send(audience *a, const wick_message *messages, uint32_t count, uint32_t stride,
                        wick_error *error);
void outbox_clear(outbox *box);
void outbox_free(outbox *box);

static inline uint32_t chain_latest(const outbox *box, chain messages) {
    return messages.generation == box->generation ? messages.latest : CHAIN_END;
}

// Where a message goes as things stand; it has no layer if it can reach nobody.
static inline placement message_place(const message *sent) {
    if (sent->to == WICK_TO_ENTITY)
        return sent->entity->at[NOW];
    return (placement){sent->layer->destroyed ? NULL : sent->layer, sent->pos};
}

static inline sphere message_sphere(const outbox *box, const message *sent) {
    sphere around;
    memcpy(&around, box->bytes.bytes + sent->offset - sizeof around, sizeof around);
    return around;
}

// Empties a writer that is filled anew each tick, and gives back what a burst has left it.
static inline void writer_recycle(writer *used) {
    if (used->capacity > 64 << 10 && used->length < used->capacity / 16)
        writer_free(used);
    used->length = 0;
    used->failed = false;
}

#endif
