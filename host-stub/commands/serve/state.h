// The server's state, which all files of this folder share. They all run on one thread.
//
// A function that returns false with no `mc_error` of its own has failed the whole server, and left
// the cause in its `why`. A client's fault only ever drops that client.

#ifndef HOST_SERVE_STATE_H
#define HOST_SERVE_STATE_H

#include <uv.h>

#include <wick/layers.h>

#include "commands/serve/source.h"
#include "minecraft/protocol/block_ids.h"
#include "minecraft/protocol/protocol.h"
#include "minecraft/protocol/wire.h"

enum { MAX_CLIENTS = 256, MAX_PACKET_BYTES = 1 << 16, UNDO_DEPTH = 16, WORLD_BORDER = 30000000 };
enum { TICKS_PER_SECOND = 20 };

typedef enum protocol_state {
    HANDSHAKE,
    STATUS,
    PING,
    LOGIN,
    ACCEPTED,
    PACKS,
    CONFIGURED,
    PLAY
} protocol_state;

typedef struct position {
    double x, y, z;
} position;

typedef struct server server;

typedef struct client {
    uv_tcp_t socket;
    server *server;
    protocol_state state;
    bool dropped, gone; // `dropped` is set at any time, `gone` by the tick that removes it
    uint8_t input[MAX_PACKET_BYTES];
    size_t input_size;
    mc_buffer output;
    unsigned packets_this_tick;
    int64_t silent_ticks;   // since it connected, joined or last answered
    uint64_t keep_alive_id; // of the one that it has yet to answer, or 0

    int32_t id; // of its entity
    char name[MC_MAX_PLAYER_NAME + 1];
    position at, ticked_at;
    double yaw, pitch;
    bool on_ground, spectating;
    bool moved, changed; // since the last tick: position or rotation; held item or mode
    int32_t teleport;    // that it has yet to confirm, or 0
    unsigned held_slot;
    uint32_t block_sequence; // to acknowledge, or 0

    wick_handle viewer;
    wick_handle loader; // a wider viewer, which keeps the chunks around the view loaded
    wick_handle torch;
    wick_handle edits[UNDO_DEPTH]; // from the oldest
    size_t edit_count;
    bool editing, edit_failed; // of the newest edit's run
} client;

struct server {
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_timer_t ticker;
    uv_signal_t signals[3];
    int64_t view_distance, timeout_seconds;
    mc_error why;
    bool failed;

    mc_blocks *blocks;
    mc_block_ids ids;
    chunk_source source;
    host_world world;
    live_world live;
    chunk_map visible; // the chunks that their viewers have been sent
    mc_buffer pending; // the wick_chunk_pos of those that are loaded and not yet visible
    position spawn;

    uint64_t light_version; // up to which the visible chunks' changes have been sent
    mc_buffer relit;        // room for the wick_chunk_pos of those that have changed since

    wick_layers_api layers;
    wick_handle audience, chunk_layer, loader_layer, player_layer, spectator_layer;
    mc_buffer message; // the bytes of the next broadcast

    client *clients[MAX_CLIENTS];
    size_t client_count;
    int32_t last_id;
};

#define SERVER_CALL(self, function, ...)                                                           \
    LIVE_CALL(&(self)->live, &(self)->why, function, __VA_ARGS__)
#define LAYERS_CALL(self, name, ...)                                                               \
    SERVER_CALL(self, (self)->layers.name, (self)->audience, __VA_ARGS__)

#endif
