// The header's rules by brute force: it remembers what each viewer has been told, and asks of every
// chunk, entity and message in turn whether the viewer sees it.

#ifndef TESTS_LAYERS_ORACLE_H
#define TESTS_LAYERS_ORACLE_H

#include <wick/layers.h>

#include "support/check.h"

enum { MAX_LAYERS = 6, MAX_VIEWERS = 160, MAX_ENTITIES = 60, MAX_MESSAGES = 400 };
enum { LONGEST_MESSAGE = 12 };

typedef struct oracle_entity {
    wick_entity now; // its id is its index, and 0 is unused
    uint32_t life;   // counts its removals
} oracle_entity;

typedef struct oracle_viewer {
    wick_handle handle;
    uint64_t tag;
    wick_sight sight, previous; // neither has a pointer to the layers
    wick_handle entity_layers[MAX_LAYERS];
    oracle_entity spawned[MAX_ENTITIES]; // without a layer if it is not
} oracle_viewer;

typedef struct oracle {
    wick_handle layers[2][MAX_LAYERS]; // of chunks and of entities, from the oldest
    int layer_count[2];
    oracle_viewer viewers[MAX_VIEWERS];
    int viewer_count;
    oracle_entity entities[MAX_ENTITIES];
    wick_message messages[MAX_MESSAGES];
    uint8_t payloads[MAX_MESSAGES][LONGEST_MESSAGE];
    int message_count;
} oracle;

int32_t oracle_chunk(double blocks);
bool oracle_views(const oracle_viewer *who, wick_handle layer, int32_t x, int32_t z);
void oracle_place(oracle *model, wick_entity placed);
void oracle_destroy_layer(oracle *model, int of_entities, int index);

// Fails the test unless these are the tick's deliveries.
void oracle_tick(oracle *model, const wick_deliveries *got);

#endif
