// The server's state, and what its files ask of each other. All of it runs on one thread.
//
// A function that returns false with no `problem` of its own has failed the whole server, and left
// the cause in its `why`. A client's fault only ever drops that client.

#ifndef HOST_SERVE_SERVER_H
#define HOST_SERVE_SERVER_H

#include <uv.h>

#include <wick/layers.h>

#include "commands/serve/block_ids.h"
#include "commands/serve/protocol.h"
#include "commands/serve/source.h"
#include "commands/serve/wire.h"

enum { MAX_CLIENTS = 256, MAX_PACKET_BYTES = 1 << 16, UNDO_DEPTH = 16, WORLD_BORDER = 30000000 };
enum { TICKS_IN_A_SECOND = 20 };

typedef enum stage { HANDSHAKE, STATUS, PING, LOGIN, ACCEPTED, PACKS, CONFIGURED, PLAY } stage;

typedef struct position {
    double x, y, z;
} position;

typedef struct server server;

typedef struct client {
    uv_tcp_t socket;
    server *server;
    stage stage;
    bool dropped, gone; // the next tick takes it out of the game; this tick has
    uint8_t input[MAX_PACKET_BYTES];
    size_t input_size;
    wire_out output;
    unsigned packets_this_tick;
    int64_t silent_ticks; // since it connected, joined or last answered
    uint64_t challenge;   // the keep-alive that it owes, or 0

    int32_t id; // of its entity
    char name[MAX_NAME + 1];
    position at, ticked_at;
    double yaw, pitch;
    bool on_ground, spectating;
    bool moved, changed; // since the last tick: its place or gaze; what it holds or its mode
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
    problem why;
    bool failed;

    block_table *blocks;
    block_ids ids;
    chunk_source source;
    host_world world;
    live_world live;
    chunk_map shown; // the chunks that their viewers have been sent
    buffer awaited;  // the wick_chunk_pos of those that are loaded and not shown yet
    position spawn;

    wick_layers_api layers;
    wick_handle audience, land_layer, loader_layer, player_layer, spectator_layer;
    wire_out draft; // of the next message

    client *clients[MAX_CLIENTS];
    size_t client_count;
    int32_t last_id;
};

#define SERVER_CALL(self, function, ...)                                                           \
    LIVE_CALL(&(self)->live, &(self)->why, function, __VA_ARGS__)
#define LAYERS_CALL(self, name, ...)                                                               \
    SERVER_CALL(self, (self)->layers.name, (self)->audience, __VA_ARGS__)

// serve.c
// The game is all but the sockets and `blocks`. Close it after a failure too.
bool server_open_game(server *self, const char *world, uint64_t seed, const common_options *common);
void server_close_game(server *self);
void server_stop(server *self, bool failed);

// connection.c
void server_accept(uv_stream_t *listener, int status);
// `reason` is logged unless it is NULL.
void client_drop(client *who, const char *reason);
void client_flush(client *who);
// Frees the client, a little later.
void client_close(client *who);

// login.c, play.c: one packet. A malformed one fails `in`.
bool login_packet(client *who, uint32_t id, wire_in *in);
bool play_packet(client *who, uint32_t id, wire_in *in);

// registries.c
void put_registries(wire_out *out, const server *self);

// players.c
typedef struct hotbar_item {
    const char *block;
    int item;
    uint32_t carried_light;
} hotbar_item;
extern const hotbar_item hotbar[HOTBAR_SLOTS];
bool player_join(client *who);
// Tells the module what the player has done since the last tick.
bool player_update(client *who);
bool player_leave(client *who);
void player_teleport(client *who, position to);
void put_spawn(wire_out *out, const client *who);

// commands.c
void put_commands(wire_out *out);
void command_run(client *who, char *line);
bool command_hear(server *self, const wick_event *event);

// land.c
bool land_open(server *self);
// For the events of a loader.
bool land_want(server *self, int32_t x, int32_t z);
bool land_release(server *self, int32_t x, int32_t z);
// Ticks the world, and sends what has changed in the chunks that are shown.
bool land_tick(server *self);
// Sends the awaited chunks that are ready to all who view them.
bool land_show(server *self);
// Does nothing outside the world, or in a chunk that is not shown.
bool land_set(server *self, wick_block_pos at, uint32_t state);

// chunk_packets.c
bool put_chunk(wire_out *out, server *self, const host_chunk *chunk);
// Puts nothing if no light has changed.
bool put_light_changes(wire_out *out, server *self, int32_t x, int32_t z);
void put_section_blocks(wire_out *out, server *self, const host_chunk *chunk, uint32_t index);

// tick.c
bool server_tick(server *self);
// Sends the draft with this key, and empties it.
bool server_send(server *self, wick_message key);

#endif
