#include "commands/serve/server.h"

#include "commands/serve/chunks.h"
#include "commands/serve/client.h"

static bool open_layers(server *self) {
    const wick_audience_options options = {.size = sizeof options,
                                           .tick_bytes = WICK_MAX_TICK_BYTES};
    return session_bind(&self->live.wick, WICK_LAYERS_API, &self->layers, sizeof self->layers,
                        &self->why) &&
           SERVER_CALL(self, self->layers.create_audience, &options, &self->audience) &&
           LAYERS_CALL(self, create_layer, WICK_LAYER_CHUNKS, &self->chunk_layer) &&
           LAYERS_CALL(self, create_layer, WICK_LAYER_CHUNKS, &self->loader_layer) &&
           LAYERS_CALL(self, create_layer, WICK_LAYER_ENTITIES, &self->player_layer) &&
           LAYERS_CALL(self, create_layer, WICK_LAYER_ENTITIES, &self->spectator_layer);
}

// The block table describes the states, as it knows blocks files and each chunk's own version. So
// the engine has no data version, and the session has not bound the table.
static bool bind_minecraft(server *self) {
    session *wick = &self->live.wick;
    return session_bind(wick, WICK_MINECRAFT_API, &wick->minecraft, sizeof wick->minecraft,
                        &self->why);
}

bool server_open_game(server *self, const char *world, uint64_t seed,
                      const common_options *common) {
    mc_error *why = &self->why;
    if (!mc_block_ids_init(&self->ids, self->blocks, why) ||
        !source_open(&self->source, world, seed, self->blocks, why))
        return false;
    wick_world_options *options = &self->source.options;
    options->flags |= WICK_WORLD_PUBLISHED | WICK_WORLD_NO_LIGHT_EVENTS;
    self->world = host_world_empty(options->min_y, options->height);
    return live_open(&self->live, common, mc_blocks_registry(self->blocks), options, &self->world,
                     why) &&
           bind_minecraft(self) && live_bind_edits(&self->live, why) && open_layers(self) &&
           chunks_open(self);
}

void server_close_game(server *self) {
    live_close(&self->live);
    chunk_map_free(&self->visible);
    host_world_free(&self->world);
    source_close(&self->source);
    mc_buffer_free(&self->pending);
    mc_buffer_free(&self->relit);
    mc_buffer_free(&self->message);
    mc_block_ids_free(&self->ids);
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void server_stop(server *self, bool failed) {
    self->failed |= failed;
    while (self->client_count > 0)
        client_close(self->clients[--self->client_count]);
    uv_walk(&self->loop, close_handle, NULL);
}
