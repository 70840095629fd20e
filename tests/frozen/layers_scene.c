// Two viewers in chunk 0, 0. After one tick Alice steps a chunk east, towards a new entity.

#include "frozen/scenes.h"

enum { OLD_ENTITY = 7, NEW_ENTITY = 8, ALICE_TAG = 100, BOB_TAG = 200 };

void layers_begin(host *h) {
    host_memory *m = &h->kept;
    const wick_audience_options options = {.size = sizeof options, .tick_bytes = 64};
    CALL(layers.create_audience, &options, &m->audience);
    CALL(layers.create_layer, m->audience, WICK_LAYER_CHUNKS, &m->land);
    CALL(layers.create_layer, m->audience, WICK_LAYER_ENTITIES, &m->players);
    const wick_sight sight = {.size = sizeof sight,
                              .shape = WICK_SIGHT_SQUARE,
                              .distance = 1,
                              .entity_layer_count = 1,
                              .entity_layers = &m->players,
                              .chunk_layer = m->land,
                              .x = 8,
                              .z = 8};
    CALL(layers.create_viewer, m->audience, &sight, ALICE_TAG, &m->alice);
    CALL(layers.create_viewer, m->audience, &sight, BOB_TAG, &m->bob);
    const wick_entity entities[] = {{.id = OLD_ENTITY, .layer = m->players, .x = 8, .z = 8},
                                    {.id = NEW_ENTITY, .layer = m->players, .x = 40, .z = 8}};
    CALL(layers.place_entities, m->audience, entities, 1, sizeof *entities);
    wick_deliveries all = {.size = sizeof all};
    CALL(layers.tick, m->audience, &all);

    const wick_viewer_move moves[] = {{.viewer = m->bob, .x = 9, .z = 9},
                                      {.viewer = m->alice, .x = 24, .z = 8}};
    const wick_message messages[] = {
        {.to = WICK_TO_ALL, .length = 3, .bytes = "all", .layer = m->land},
        {.to = WICK_TO_ENTITY,
         .length = 7,
         .bytes = " entity",
         .entity = OLD_ENTITY,
         .except_viewer = m->bob},
        {.to = WICK_TO_RADIUS, .length = 5, .bytes = " near", .layer = m->players, .radius = 15}};
    CALL(layers.move_viewers, m->audience, ARRAY(moves));
    CALL(layers.place_entities, m->audience, ARRAY(entities));
    CALL(layers.send, m->audience, ARRAY(messages));
}

void layers_finish(host *h) {
    const host_memory *m = &h->kept;
    wick_deliveries all = {.size = sizeof all};
    CALL(layers.tick, m->audience, &all);
    assert_int_equal(all.count, 2);
    const wick_delivery *alice = all.items, *bob = (const void *)((const char *)alice + all.stride);
    assert_true(alice->viewer == m->alice && alice->tag == ALICE_TAG);
    assert_true(bob->viewer == m->bob && bob->tag == BOB_TAG && bob->event_count == 0);

    // Three chunks leave in the west, three enter in the east, and the entity is in one of those.
    assert_int_equal(alice->event_count, 7);
    for (size_t i = 0; i < alice->event_count; i++) {
        const wick_event *event =
            (const void *)((const char *)alice->events + i * all.event_stride);
        assert_int_equal(event->kind, i < 3   ? WICK_EVENT_CHUNK_LEFT
                                      : i < 6 ? WICK_EVENT_CHUNK_ENTERED
                                              : WICK_EVENT_SPAWN);
        assert_int_equal(event->x, i < 3 ? -1 : 2);
        assert_int_equal(event->subject, i < 6 ? m->land : m->players);
        assert_int_equal(event->value, i < 6 ? 0 : NEW_ENTITY);
    }

    char text[2][16] = {""};
    const wick_destination places[] = {{.bytes = text[0], .capacity = sizeof *text - 1},
                                       {.bytes = text[1], .capacity = sizeof *text - 1}};
    CALL(layers.copy, m->audience, 0, ARRAY(places));
    assert_string_equal(text[0], "all entity");
    assert_string_equal(text[1], "all near");
    assert_memory_equal(bob->spans[0].bytes, "all", 3);
}
