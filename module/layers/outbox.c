// Checks and queues messages. A batch that fails is rolled back.

#include "layers/outbox.h"

#include "base/sized.h"
#include "layers/viewers.h"

static wick_status read_entity(audience *a, uint64_t id, message *ours, wick_error *error) {
    ours->entity = map_get(&a->entities, id);
    if (!ours->entity || !ours->entity->at[NOW].layer || ours->entity->at[NOW].layer->destroyed)
        return fail(error, WICK_ABSENT, "there is no entity %llu", (unsigned long long)id);
    return WICK_OK;
}

// `recent` is the layer that was last found, or NULL: a batch names few.
static wick_status read_key(audience *a, const wick_message *theirs, layer **recent, message *ours,
                            wick_error *error) {
    if (theirs->to > WICK_TO_ENTITY)
        return fail(error, WICK_UNSUPPORTED, "`to` is %u, which is none of WICK_TO_*", theirs->to);
    if (theirs->to == WICK_TO_ENTITY)
        return read_entity(a, theirs->entity, ours, error);
    if (!*recent || (*recent)->handle != theirs->layer)
        TRY(layer_find(a, theirs->layer, 0, recent, error));
    ours->layer = *recent;
    if (theirs->to == WICK_TO_ALL)
        return WICK_OK;
    if (theirs->to == WICK_TO_CHUNK) {
        ours->pos = (chunk_xz){theirs->chunk_x, theirs->chunk_z};
        return chunk_xz_check(ours->pos, error);
    }
    if (theirs->radius > WICK_MAX_MESSAGE_RADIUS)
        return fail(error, WICK_LIMIT, "the radius is %g, above the limit of %u", theirs->radius,
                    WICK_MAX_MESSAGE_RADIUS);
    if (!(theirs->radius >= 0))
        return fail(error, WICK_INVALID, "the radius is %g, not 0 to %u", theirs->radius,
                    WICK_MAX_MESSAGE_RADIUS);
    return chunk_of_position(theirs->x, theirs->y, theirs->z, &ours->pos, error);
}

// Makes the next message the latest of a chain, and returns the one that was.
static uint32_t chain_extend(const outbox *box, chain *messages) {
    const uint32_t earlier = chain_latest(box, *messages);
    *messages = (chain){box->generation, (uint32_t)box->count};
    return earlier;
}

static void take_back_latest(audience *a) {
    outbox *box = &a->outbox;
    const message *sent = &box->messages[--box->count];
    viewer *excepted = handle_peek(&a->engine->handles, sent->except, HANDLE_VIEWER);
    if (excepted)
        excepted->excepted.latest = sent->earlier_excepted;
    if (sent->to == WICK_TO_ENTITY)
        sent->entity->messages.latest = sent->earlier_of_entity;
    box->sent_bytes -= sent->length;
}

static wick_status add_message(audience *a, const wick_message *theirs, layer **recent,
                               wick_error *error) {
    outbox *box = &a->outbox;
    message *ours = &box->messages[box->count];
    *ours = (message){.except = theirs->except_viewer, .length = theirs->length, .to = theirs->to};
    TRY(read_key(a, theirs, recent, ours, error));
    viewer *excepted = NULL;
    if (theirs->except_viewer)
        TRY(viewer_find(a, theirs->except_viewer, &excepted, error));
    if (theirs->length == 0)
        return WICK_OK;
    if (!theirs->bytes)
        return fail(error, WICK_INVALID, "its bytes are NULL");
    if (theirs->length > a->tick_bytes - box->sent_bytes)
        return fail(error, WICK_LIMIT, "its %u bytes would take the tick past its limit of %u",
                    theirs->length, a->tick_bytes);
    if (theirs->to == WICK_TO_RADIUS) {
        // Adding 0 makes -0 positive, so that equal keys have equal bytes.
        const sphere around = {theirs->x + 0.0, theirs->y + 0.0, theirs->z + 0.0,
                               theirs->radius + 0.0};
        write_bytes(&box->bytes, &around, sizeof around);
    }
    ours->offset = (uint32_t)box->bytes.length;
    write_bytes(&box->bytes, theirs->bytes, theirs->length);
    if (excepted)
        ours->earlier_excepted = chain_extend(box, &excepted->excepted);
    if (theirs->to == WICK_TO_ENTITY)
        ours->earlier_of_entity = chain_extend(box, &ours->entity->messages);
    box->sent_bytes += theirs->length;
    box->count++;
    return box->bytes.failed ? fail_memory(error) : WICK_OK;
}

wick_status outbox_send(audience *a, const wick_message *messages, uint32_t count, uint32_t stride,
                        wick_error *error) {
    TRY(STRIDED_CHECK_INPUT(messages, count, stride, radius, "messages", error));
    outbox *box = &a->outbox;
    if (count > WICK_MAX_TICK_MESSAGES - box->count)
        return fail(error, WICK_LIMIT, "%u more messages would take the tick past its limit of %u",
                    count, WICK_MAX_TICK_MESSAGES);
    if (!mem_reserve(box->bytes.services, &box->messages, &box->capacity, box->count + count,
                     sizeof *box->messages))
        return fail_memory(error);
    const outbox before = *box;
    layer *recent = NULL;
    for (uint32_t i = 0; i < count; i++) {
        wick_message next;
        strided_read(&next, sizeof next, messages, i, stride);
        const wick_status status = add_message(a, &next, &recent, error);
        if (status != WICK_OK) {
            while (box->count > before.count)
                take_back_latest(a);
            box->bytes.length = before.bytes.length;
            box->bytes.failed = false;
            error_prefix(error, "message %u", i);
            return status;
        }
    }
    return WICK_OK;
}

void outbox_clear(outbox *box) {
    mem_shrink(box->bytes.services, &box->messages, &box->capacity, box->count,
               sizeof *box->messages);
    box->count = box->sent_bytes = 0;
    box->generation++;
    writer_recycle(&box->bytes);
}

void outbox_free(outbox *box) {
    mem_free(box->bytes.services, box->messages, box->capacity * sizeof *box->messages);
    writer_free(&box->bytes);
}
