// Works out each viewer's events and bytes, and compares them with a delivery.

#include "oracle.h"

#include <math.h>

int32_t oracle_chunk(double blocks) {
    return (int32_t)floor(blocks / 16);
}

static bool in_view(const wick_sight *sight, int32_t x, int32_t z) {
    const int64_t dx = x - oracle_chunk(sight->x), dz = z - oracle_chunk(sight->z);
    const int64_t distance = sight->distance;
    if (abs(x) > WICK_MAX_CHUNK_COORDINATE || abs(z) > WICK_MAX_CHUNK_COORDINATE)
        return false;
    return sight->shape == WICK_SIGHT_SQUARE ? llabs(dx) <= distance && llabs(dz) <= distance
                                             : dx * dx + dz * dz <= distance * distance;
}

static bool sees_layer(const oracle_viewer *who, wick_handle layer) {
    bool seen = layer == who->sight.chunk_layer;
    for (uint32_t i = 0; i < who->sight.entity_layer_count; i++)
        seen |= layer == who->entity_layers[i];
    return layer && seen;
}

bool oracle_views(const oracle_viewer *who, wick_handle layer, int32_t x, int32_t z) {
    return sees_layer(who, layer) && in_view(&who->sight, x, z);
}

void oracle_place(oracle *model, wick_entity placed) {
    model->entities[placed.id].now = placed;
    model->entities[placed.id].life += !placed.layer;
}

void oracle_destroy_layer(oracle *model, int of_entities, int index) {
    wick_handle *layers = model->layers[of_entities];
    const wick_handle lost = layers[index];
    memmove(&layers[index], &layers[index + 1],
            (--model->layer_count[of_entities] - index) * sizeof *layers);
    for (uint64_t id = 1; id < MAX_ENTITIES; id++)
        if (model->entities[id].now.layer == lost)
            oracle_place(model, (wick_entity){.id = id});
    for (int i = 0; i < model->viewer_count; i++)
        if (model->viewers[i].sight.chunk_layer == lost)
            model->viewers[i].sight.chunk_layer = 0;
}

static bool visible(const oracle_viewer *who, const wick_entity *what) {
    return what->id != who->sight.own_entity &&
           oracle_views(who, what->layer, oracle_chunk(what->x), oracle_chunk(what->z));
}

static bool stays(const oracle *model, const oracle_viewer *who, uint64_t id) {
    return who->spawned[id].now.layer && who->spawned[id].life == model->entities[id].life &&
           visible(who, &model->entities[id].now);
}

// Takes the next event off the delivery.
static void expect_event(wick_delivery *left, wick_event wanted) {
    require(left->event_count > 0, "event 0x%x at %d, %d is missing", wanted.kind, wanted.x,
            wanted.z);
    assert_memory_equal(left->events, &wanted, sizeof wanted);
    left->events++;
    left->event_count--;
}

static void expect_entity(wick_delivery *left, uint32_t kind, const wick_entity *what) {
    expect_event(left, (wick_event){.kind = kind,
                                    .x = oracle_chunk(what->x),
                                    .z = oracle_chunk(what->z),
                                    .subject = what->layer,
                                    .value = what->id});
}

typedef struct ranked {
    int64_t ranks[6];
    wick_event event;
    const wick_message *message;
} ranked;

static int compare_ranks(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    for (size_t i = 0; i < COUNT_OF(a->ranks); i++)
        if (a->ranks[i] != b->ranks[i])
            return a->ranks[i] < b->ranks[i] ? -1 : 1;
    return 0;
}

static void expect_chunks(wick_delivery *left, uint32_t kind, const wick_sight *in,
                          const wick_sight *not_in) {
    const int32_t distance = (int32_t)in->distance, side = 2 * distance + 1;
    ranked *found = must_allocate((size_t)side * side, sizeof *found);
    size_t count = 0;
    for (int32_t i = 0; i < side * side && in->chunk_layer; i++) {
        const int32_t dx = i % side - distance, dz = i / side - distance;
        const int32_t x = oracle_chunk(in->x) + dx, z = oracle_chunk(in->z) + dz;
        if (in_view(in, x, z) && !(in->chunk_layer == not_in->chunk_layer && in_view(not_in, x, z)))
            found[count++] =
                (ranked){.ranks = {kind == WICK_EVENT_CHUNK_ENTERED ? dx * dx + dz * dz : 0, z, x},
                         .event = {.kind = kind, .x = x, .z = z, .subject = in->chunk_layer}};
    }
    qsort(found, count, sizeof *found, compare_ranks);
    for (size_t i = 0; i < count; i++)
        expect_event(left, found[i].event);
    free(found);
}

static void expect_events(const oracle *model, const oracle_viewer *who, wick_delivery left) {
    for (uint64_t id = 1; id < MAX_ENTITIES; id++)
        if (who->spawned[id].now.layer && !stays(model, who, id))
            expect_entity(&left, WICK_EVENT_DESPAWN, &who->spawned[id].now);
    expect_chunks(&left, WICK_EVENT_CHUNK_LEFT, &who->previous, &who->sight);
    expect_chunks(&left, WICK_EVENT_CHUNK_ENTERED, &who->sight, &who->previous);
    for (uint64_t id = 1; id < MAX_ENTITIES; id++)
        if (visible(who, &model->entities[id].now) && !stays(model, who, id))
            expect_entity(&left, WICK_EVENT_SPAWN, &model->entities[id].now);
    assert_int_equal(left.event_count, 0);
}

static bool receives(const oracle *model, const oracle_viewer *who, const wick_message *sent) {
    if (sent->except_viewer == who->handle)
        return false;
    if (sent->to == WICK_TO_ENTITY)
        return stays(model, who, sent->entity);
    if (sent->to == WICK_TO_CHUNK)
        return oracle_views(who, sent->layer, sent->chunk_x, sent->chunk_z);
    const double dx = sent->x - who->sight.x, dy = sent->y - who->sight.y;
    const double dz = sent->z - who->sight.z;
    return sees_layer(who, sent->layer) &&
           (sent->to == WICK_TO_ALL || sqrt(dx * dx + dy * dy + dz * dz) <= sent->radius);
}

// -1 for a layer that is gone.
static int layer_rank(const oracle *model, wick_handle layer) {
    for (int kind = 0; kind < 2; kind++)
        for (int i = 0; i < model->layer_count[kind]; i++)
            if (model->layers[kind][i] == layer)
                return kind * MAX_LAYERS + i;
    return -1;
}

static ranked rank_message(const oracle *model, int number) {
    const wick_message *sent = &model->messages[number], *first = model->messages;
    const wick_entity *about = &model->entities[sent->entity].now;
    const int layer = layer_rank(model, sent->to == WICK_TO_ENTITY ? about->layer : sent->layer);
    if (sent->to == WICK_TO_ALL)
        return (ranked){{layer, 1, 0, 0, 0, number}, .message = sent};
    if (sent->to == WICK_TO_CHUNK)
        return (ranked){{layer, 2, sent->chunk_z, sent->chunk_x, 0, number}, .message = sent};
    if (sent->to == WICK_TO_ENTITY)
        return (ranked){{layer, 2, oracle_chunk(about->z), oracle_chunk(about->x), 0, number},
                        .message = sent};
    while (first->to != sent->to || first->layer != sent->layer || first->x != sent->x ||
           first->y != sent->y || first->z != sent->z || first->radius != sent->radius)
        first++;
    return (ranked){
        {layer, 3, oracle_chunk(sent->z), oracle_chunk(sent->x), first - model->messages, number},
        .message = sent};
}

static void expect_bytes(const oracle *model, const oracle_viewer *who, const ranked *in_order,
                         const wick_delivery *got) {
    uint8_t wanted[MAX_MESSAGES * LONGEST_MESSAGE];
    size_t length = 0, checked = 0;
    for (const ranked *next = in_order; next < in_order + model->message_count; next++) {
        if (next->ranks[0] >= 0 && receives(model, who, next->message)) {
            memcpy(wanted + length, next->message->bytes, next->message->length);
            length += next->message->length;
        }
    }
    assert_int_equal(got->byte_count, length);
    for (uint32_t i = 0; i < got->span_count; i++) {
        const wick_span *span = &got->spans[i];
        assert_in_range(span->length, 1, length - checked);
        assert_memory_equal(span->bytes, wanted + checked, span->length);
        require(i == 0 || (const char *)span[-1].bytes + span[-1].length != span->bytes,
                "spans that touch are not merged");
        checked += span->length;
    }
    assert_int_equal(checked, length);
}

void oracle_tick(oracle *model, const wick_deliveries *got) {
    ranked in_order[MAX_MESSAGES];
    for (int i = 0; i < model->message_count; i++)
        in_order[i] = rank_message(model, i);
    qsort(in_order, model->message_count, sizeof *in_order, compare_ranks);
    assert_int_equal(got->count, model->viewer_count);
    uint64_t total = 0;
    for (int i = 0; i < model->viewer_count; i++) {
        oracle_viewer *who = &model->viewers[i];
        assert_int_equal(got->items[i].viewer, who->handle);
        assert_int_equal(got->items[i].tag, who->tag);
        expect_events(model, who, got->items[i]);
        expect_bytes(model, who, in_order, &got->items[i]);
        total += got->items[i].byte_count;
        who->previous = who->sight;
        for (int id = 1; id < MAX_ENTITIES; id++)
            who->spawned[id] =
                visible(who, &model->entities[id].now) ? model->entities[id] : (oracle_entity){0};
    }
    assert_int_equal(got->byte_count, total);
    model->message_count = 0;
}
