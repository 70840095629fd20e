// Saves and restores audiences for a swap. Both epochs are saved, so a swap may come at any time
// between two ticks. A layer is written as its index in `order`, counted from 1.

#include "layers/entities.h"
#include "layers/outbox.h"
#include "layers/viewers.h"

#define SUBJECT "an audience"

typedef struct restorer {
    audience *a;
    reader *in;
    layer **layers;
    uint32_t layer_count;
} restorer;

NUMBER_FORMAT(double, double)

static void write_chunk(writer *out, chunk_xz pos) {
    write_i32(out, pos.x);
    write_i32(out, pos.z);
}

static chunk_xz read_chunk(reader *in) {
    chunk_xz pos;
    pos.x = read_i32(in);
    pos.z = read_i32(in);
    read_expect(in, chunk_xz_check(pos, NULL) == WICK_OK);
    return pos;
}

static void write_layer(writer *out, const layer *named) {
    write_u32(out, named ? named->number + 1 : 0);
}

// Only the previous epoch may name a destroyed layer.
static layer *read_layer(const restorer *from, epoch when) {
    const uint32_t number = read_u32(from->in);
    if (!read_expect(from->in, number <= from->layer_count) || number == 0)
        return NULL;
    read_expect(from->in, when == PREV || !from->layers[number - 1]->destroyed);
    return from->layers[number - 1];
}

static void save_layers(audience *a, writer *out) {
    uint32_t number = 0;
    write_u32(out, a->layer_count);
    LAYERS_EACH(at, a) {
        at->number = number++;
        write_u64(out, at->handle);
        write_u8(out, (uint8_t)at->kind);
        write_u8(out, at->destroyed);
    }
}

static wick_status restore_layers(restorer *from, wick_error *error) {
    for (uint32_t i = 0; i < from->layer_count; i++) {
        const wick_handle handle = read_u64(from->in);
        TRY(layer_create(from->a, read_u8(from->in), &from->layers[i], error));
        layer *made = from->layers[i];
        made->handle = handle;
        made->destroyed = read_u8(from->in);
        read_expect(from->in, made->destroyed || handle_claim(&from->a->engine->handles, handle,
                                                              HANDLE_LAYER, made));
    }
    return reader_status(from->in, SUBJECT, error);
}

static void save_viewer(const viewer *who, writer *out) {
    write_u64(out, who->handle);
    write_u64(out, who->tag);
    write_double(out, who->x);
    write_double(out, who->y);
    write_double(out, who->z);
    for (const viewer_sight *seen = who->sights; seen <= &who->sights[NOW]; seen++) {
        write_chunk(out, seen->view.centre);
        write_u8(out, (uint8_t)seen->shape);
        write_u8(out, (uint8_t)seen->view.distance);
        write_u64(out, seen->own_entity);
        write_u32(out, (uint32_t)seen->layer_count);
        for (size_t i = 0; i < seen->layer_count; i++)
            write_layer(out, seen->layers[i]);
    }
}

static wick_status restore_sight(const restorer *from, viewer *who, epoch when, wick_error *error) {
    reader *in = from->in;
    viewer_sight *seen = &who->sights[when];
    const chunk_xz centre = read_chunk(in);
    seen->shape = read_u8(in);
    const uint8_t distance = read_u8(in);
    seen->own_entity = read_u64(in);
    if (read_expect(in, seen->shape <= WICK_SIGHT_SQUARE && distance <= WICK_MAX_VIEW_DISTANCE))
        seen->view = view_around(from->a->shapes, centre, seen->shape, distance);
    const uint32_t count = read_count(in, sizeof(uint32_t));
    if (!viewer_reserve(who, count))
        return fail_memory(error);
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        layer *next = read_layer(from, when);
        if (read_expect(in, next && (i == 0 || (next->kind == WICK_LAYER_ENTITIES &&
                                                next->order > seen->layers[i - 1]->order))))
            seen->layers[seen->layer_count++] = next;
    }
    return reader_status(in, SUBJECT, error);
}

static wick_status restore_viewer(const restorer *from, wick_error *error) {
    const wick_handle handle = read_u64(from->in);
    viewer *who;
    TRY(viewer_create(from->a, read_u64(from->in), &who, error));
    if (read_expect(from->in, handle_claim(&from->a->engine->handles, handle, HANDLE_VIEWER, who)))
        who->handle = handle;
    who->x = read_double(from->in);
    who->y = read_double(from->in);
    who->z = read_double(from->in);
    chunk_xz pos;
    TRY(chunk_of_position(who->x, who->y, who->z, &pos, error));
    TRY(restore_sight(from, who, PREV, error));
    TRY(restore_sight(from, who, NOW, error));
    read_expect(from->in, chunk_xz_equal(pos, who->sights[NOW].view.centre));
    return reader_status(from->in, SUBJECT, error);
}

static void save_entity(const entity *what, writer *out) {
    write_u64(out, what->id);
    write_u8(out, what->replaced);
    for (epoch when = PREV; when <= NOW; when++) {
        write_layer(out, what->at[when].layer);
        write_chunk(out, what->at[when].pos);
    }
}

// It is restored as a mover, so the next tick indexes it.
static wick_status restore_entity(const restorer *from, wick_error *error) {
    const uint64_t id = read_u64(from->in);
    read_expect(from->in, id != 0 && !map_get(&from->a->entities, id));
    entity *what = entity_obtain(from->a, id);
    if (!what)
        return fail_memory(error);
    what->replaced = read_u8(from->in);
    for (epoch when = PREV; when <= NOW; when++) {
        layer *in = what->at[when].layer = read_layer(from, when);
        read_expect(from->in, !in || in->kind == WICK_LAYER_ENTITIES);
        what->at[when].pos = read_chunk(from->in);
    }
    return reader_status(from->in, SUBJECT, error);
}

static void save_message(audience *a, const message *sent, writer *out) {
    const bool excepts = handle_peek(&a->engine->handles, sent->except, HANDLE_VIEWER);
    write_u8(out, (uint8_t)sent->to);
    write_u64(out, sent->to == WICK_TO_ENTITY ? sent->entity->id : sent->layer->handle);
    write_u64(out, excepts ? sent->except : 0);
    if (sent->to == WICK_TO_CHUNK)
        write_chunk(out, sent->pos);
    if (sent->to == WICK_TO_RADIUS) {
        const sphere around = message_sphere(&a->outbox, sent);
        const double numbers[] = {around.x, around.y, around.z, around.radius};
        write_bytes(out, numbers, sizeof numbers);
    }
    write_u32(out, sent->length);
    write_bytes(out, a->outbox.bytes.bytes + sent->offset, sent->length);
}

// Restored by sending it again, which checks it.
static wick_status restore_message(const restorer *from, wick_error *error) {
    reader *in = from->in;
    wick_message sent = {.to = read_u8(in)};
    sent.layer = sent.entity = read_u64(in);
    sent.except_viewer = read_u64(in);
    if (sent.to == WICK_TO_CHUNK) {
        sent.chunk_x = read_i32(in);
        sent.chunk_z = read_i32(in);
    }
    if (sent.to == WICK_TO_RADIUS) {
        sent.x = read_double(in);
        sent.y = read_double(in);
        sent.z = read_double(in);
        sent.radius = read_double(in);
    }
    sent.length = read_u32(in);
    sent.bytes = read_span(in, sent.length);
    TRY(reader_status(in, SUBJECT, error));
    return outbox_send(from->a, &sent, 1, sizeof sent, error);
}

// Each list has a 1 before every member, and ends with a 0.
static void save_audience(audience *a, writer *out) {
    audience_sweep(a);
    write_u64(out, a->handle);
    write_u32(out, a->tick_bytes);
    save_layers(a, out);
    for (size_t i = 0; i < a->viewer_count; i++) {
        write_u8(out, 1);
        save_viewer(a->viewers[i], out);
    }
    write_u8(out, 0);
    MAP_EACH (slot, &a->entities) {
        write_u8(out, 1);
        save_entity(slot->value, out);
    }
    write_u8(out, 0);
    for (size_t i = 0; i < a->outbox.count; i++) {
        if (!message_place(&a->outbox.messages[i]).layer)
            continue;
        write_u8(out, 1);
        save_message(a, &a->outbox.messages[i], out);
    }
    write_u8(out, 0);
}

static wick_status restore_members(restorer *from, wick_error *error) {
    TRY(restore_layers(from, error));
    while (read_u8(from->in))
        TRY(restore_viewer(from, error));
    while (read_u8(from->in))
        TRY(restore_entity(from, error));
    while (read_u8(from->in))
        TRY(restore_message(from, error));
    return reader_status(from->in, SUBJECT, error);
}

static wick_status restore_audience(wick_engine *engine, reader *in, wick_error *error) {
    const wick_handle handle = read_u64(in);
    restorer from = {.in = in};
    TRY(audience_create(engine, read_u32(in), &from.a, error));
    if (read_expect(in, handle_claim(&engine->handles, handle, HANDLE_AUDIENCE, from.a)))
        from.a->handle = handle;
    from.layer_count = read_count(in, sizeof(wick_handle));
    from.layers = mem_alloc(&engine->services, from.layer_count * sizeof *from.layers);
    const wick_status status = from.layers ? restore_members(&from, error) : fail_memory(error);
    mem_free(&engine->services, from.layers, from.layer_count * sizeof *from.layers);
    return status;
}

wick_status audiences_save(wick_engine *engine, writer *out, wick_error *error) {
    (void)error;
    audiences *known = engine->state[FEATURE_LAYERS];
    LIST_EACH (link, &known->all)
        save_audience(CONTAINER_OF(link, audience, link), out);
    return WICK_OK;
}

wick_status audiences_restore(wick_engine *engine, reader *in, uint32_t version,
                              wick_error *error) {
    (void)version;
    while (in->left > 0) {
        const wick_status status = restore_audience(engine, in, error);
        if (status == WICK_NO_MEMORY)
            return status;
        if (status != WICK_OK)
            return fail(error, WICK_DAMAGED, SUBJECT " is damaged");
    }
    return WICK_OK;
}
