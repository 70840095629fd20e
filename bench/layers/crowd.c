#include "layers/crowd.h"

#include "light/falco_sections.h"

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static wick_status add_viewer(crowd *self, wick_handle layer, size_t number, uint64_t *random,
                              wick_error *error) {
    const int32_t side = self->plan.side;
    wick_message *own = &self->messages[number];
    *own = (wick_message){.to = WICK_TO_CHUNK,
                          .layer = layer,
                          .bytes = self->payloads[number],
                          .length = CROWD_MESSAGE_BYTES};
    own->chunk_x = (int32_t)(next_random(random) % side) - side / 2;
    own->chunk_z = (int32_t)(next_random(random) % side) - side / 2;
    for (size_t i = 0; i < CROWD_MESSAGE_BYTES; i++)
        self->payloads[number][i] = (uint8_t)next_random(random);
    const wick_sight sight = {.size = sizeof sight,
                              .distance = self->plan.distance,
                              .entity_layers = &layer,
                              .entity_layer_count = 1,
                              .x = own->chunk_x * 16.0,
                              .z = own->chunk_z * 16.0};
    wick_handle viewer = 0;
    const wick_status status = self->layers.create_viewer(self->wick.loader.engine, self->audience,
                                                          &sight, number, &viewer, error);
    own->except_viewer = self->plan.except_sender ? viewer : 0;
    return status;
}

static bool gather(crowd *self, mc_error *why) {
    wick_engine *engine = self->wick.loader.engine;
    wick_error error;
    wick_handle layer;
    wick_status status = self->layers.create_audience(engine, NULL, &self->audience, &error);
    if (status == WICK_OK)
        status =
            self->layers.create_layer(engine, self->audience, WICK_LAYER_ENTITIES, &layer, &error);
    uint64_t random = 1;
    for (size_t i = 0; i < CROWD_VIEWERS && status == WICK_OK; i++)
        status = add_viewer(self, layer, i, &random, &error);
    return status == WICK_OK || mc_fail(why, "%s", error.message);
}

bool crowd_open(crowd *self, const bench *run, crowd_plan plan, mc_error *why) {
    self->plan = plan;
    if (!bench_open(run, &self->wick, &falco_registry, 0, false, why))
        return false;
    if (session_bind(&self->wick, WICK_LAYERS_API, &self->layers, sizeof self->layers, why) &&
        gather(self, why) && crowd_tick(self, why))
        return true;
    crowd_close(self);
    return false;
}

void crowd_close(crowd *self) {
    session_close(&self->wick);
}

bool crowd_tick(crowd *self, mc_error *why) {
    wick_engine *engine = self->wick.loader.engine;
    wick_error error;
    self->delivered.size = sizeof self->delivered;
    return (self->layers.send(engine, self->audience, self->messages, CROWD_VIEWERS,
                              sizeof *self->messages, &error) == WICK_OK &&
            self->layers.tick(engine, self->audience, &self->delivered, &error) == WICK_OK) ||
           mc_fail(why, "%s", error.message);
}
