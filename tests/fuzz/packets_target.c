// The input is what two clients send to a server. No socket is opened: the target takes the place
// of libuv's streams. No client may fail the server.
//
// It is a run of reads, each a byte of the flags below, a byte of length, and so many bytes.

#include <unistd.h>

#include "anvil/saved_files.h"
#include "commands/serve/client.h"
#include "commands/serve/connection.h"
#include "commands/serve/server.h"
#include "commands/serve/tick.h"
#include "fuzz/fuzz.h"
#include "fuzz/stateless_host.h"

enum { SECOND_CLIENT = 1, THEN_TICK = 2, HANG_UP = 4, CLIENTS = 2, MOST_TICKS = 8 };

static uv_alloc_cb lend_room;
static uv_read_cb on_read;
static uv_stream_t *streams[CLIENTS], *accepted;
static mc_buffer writes; // of uv_write_t *, which end when the server's call has returned

FUZZ_WRAP(uv_tcp_init);
int wrap_uv_tcp_init(uv_loop_t *loop, uv_tcp_t *socket) {
    (void)loop, (void)socket;
    return 0;
}

FUZZ_WRAP(uv_tcp_nodelay);
int wrap_uv_tcp_nodelay(uv_tcp_t *socket, int enable) {
    (void)socket, (void)enable;
    return 0;
}

FUZZ_WRAP(uv_accept);
int wrap_uv_accept(uv_stream_t *listener, uv_stream_t *stream) {
    (void)listener;
    accepted = stream;
    return 0;
}

FUZZ_WRAP(uv_read_start);
int wrap_uv_read_start(uv_stream_t *stream, uv_alloc_cb allocate, uv_read_cb read) {
    (void)stream;
    lend_room = allocate;
    on_read = read;
    return 0;
}

FUZZ_WRAP(uv_read_stop);
int wrap_uv_read_stop(uv_stream_t *stream) {
    for (int i = 0; i < CLIENTS; i++)
        streams[i] = streams[i] == stream ? NULL : streams[i];
    return 0;
}

FUZZ_WRAP(uv_write);
int wrap_uv_write(uv_write_t *request, uv_stream_t *stream, const uv_buf_t spans[], unsigned count,
                  uv_write_cb done) {
    for (unsigned i = 0; i < count; i++)
        stateless_read(spans[i].base, spans[i].len);
    request->handle = stream;
    request->cb = done;
    mc_put_bytes(&writes, &request, sizeof request);
    return 0;
}

FUZZ_WRAP(uv_close);
void wrap_uv_close(uv_handle_t *handle, uv_close_cb closed) {
    wrap_uv_read_stop((uv_stream_t *)handle);
    closed(handle);
}

static void end_writes(void) {
    uv_write_t **requests = (uv_write_t **)writes.bytes;
    for (size_t i = 0; i < writes.size / sizeof *requests; i++)
        requests[i]->cb(requests[i], 0);
    mc_buffer_free(&writes);
}

static void receive(server *self, unsigned flags, mc_span bytes) {
    uv_stream_t **stream = &streams[flags & SECOND_CLIENT];
    if (!*stream) {
        self->listener.data = self;
        server_accept((uv_stream_t *)&self->listener, 0);
        *stream = accepted;
    }
    uv_buf_t room;
    lend_room((uv_handle_t *)*stream, bytes.size, &room);
    fuzz_require(room.len > 0);
    bytes = fuzz_take(&bytes, room.len);
    if (bytes.size > 0)
        memcpy(room.base, bytes.bytes, bytes.size);
    on_read(*stream, flags & HANG_UP ? UV_EOF : (ssize_t)bytes.size, &room);
}

// It would close the loop, which this server lacks.
FUZZ_WRAP(server_stop);
void wrap_server_stop(server *self, bool failed) {
    (void)failed;
    fuzz_fail(__FILE__, __LINE__, self->why.message);
}

static bool run(mc_span input, mc_error *why) {
    if (access("served", F_OK) != 0) {
        const section_recipe ground = {.palette = PALETTE("minecraft:air")};
        store_chunk("served/region", &(chunk_recipe){.sections = &ground, .section_count = 1});
    }
    const common_options common = fuzz_options();
    server self = {.view_distance = 0, .timeout_seconds = 30, .blocks = fuzz_blocks()};
    if (!server_open_game(&self, "served", 0, &common))
        server_stop(&self, true);
    for (int ticks = 0; input.size > 0 && self.client_count < MAX_CLIENTS;) {
        const unsigned flags = fuzz_take_number(&input, 1);
        receive(&self, flags, fuzz_take(&input, fuzz_take_number(&input, 1)));
        if (flags & THEN_TICK && ticks++ < MOST_TICKS && !server_tick(&self))
            server_stop(&self, true);
        self.loop.time += 1000;
        end_writes();
    }
    const bool connected = streams[0];
    while (self.client_count > 0)
        client_close(self.clients[--self.client_count]);
    server_close_game(&self);
    return connected || mc_fail(why, "the first client is not connected");
}

// Empties `sent` into the seed, as one read.
static void put_read(mc_buffer *seed, unsigned flags, mc_buffer *sent) {
    mc_put_number(seed, flags, 1);
    mc_put_number(seed, sent->size, 1);
    mc_put_bytes(seed, sent->bytes, sent->size);
    mc_buffer_free(sent);
}

static void put_login(mc_buffer *seed, unsigned flags, const char *name) {
    mc_buffer sent = {0};
    mc_put_packet(&sent, MC_IN_HANDSHAKE, "vshv", MC_PROTOCOL_VERSION, "", 0, MC_INTENT_LOGIN);
    mc_put_packet(&sent, MC_IN_LOGIN, "s", name);
    mc_put_packet(&sent, MC_IN_LOGIN_DONE, "");
    mc_put_packet(&sent, MC_IN_KNOWN_PACKS, "");
    mc_put_packet(&sent, MC_IN_CONFIGURED, "");
    mc_put_packet(&sent, MC_IN_CONFIRM_TELEPORT, "v", 1);
    put_read(seed, flags, &sent);
}

static void make_seeds(fuzz_sink *sink) {
    mc_buffer status = {0}, building = {0}, walking = {0};
    mc_buffer sent = {0};
    mc_put_packet(&sent, MC_IN_HANDSHAKE, "vshv", MC_PROTOCOL_VERSION, "here", 1, MC_INTENT_STATUS);
    mc_put_packet(&sent, MC_IN_STATUS, "");
    put_read(&status, 0, &sent);
    fuzz_give(sink, status);

    put_login(&building, THEN_TICK, "Ann");
    put_read(&building, THEN_TICK, &sent);
    mc_put_packet(&sent, MC_IN_ACTION, "vlbv", MC_ACTION_START_DIGGING, (uint64_t)1, 0, 1);
    mc_put_packet(&sent, MC_IN_USE_ON_BLOCK, "vlvfffhv", 0, (uint64_t)1, 1, 0.0, 0.0, 0.0, 0, 2);
    mc_put_packet(&sent, MC_IN_COMMAND, "s", "fill ~ 1 ~-1 9 2 9 oak_slab[type=top]");
    put_read(&building, THEN_TICK, &sent);
    mc_put_packet(&sent, MC_IN_SIGNED_COMMAND, "s", "undo");
    put_read(&building, THEN_TICK, &sent);
    fuzz_give(sink, building);

    put_login(&walking, 0, "Ann");
    put_login(&walking, SECOND_CLIENT | THEN_TICK, "Bob");
    mc_put_packet(&sent, MC_IN_SET_HELD_ITEM, "h", 1);
    mc_put_packet(&sent, MC_IN_MOVE_AND_ROTATE, "dddffb", 17.0, 2.0, 3.0, 90.0, 0.0, 1);
    mc_put_packet(&sent, MC_IN_KEEP_ALIVE, "l", (uint64_t)1);
    put_read(&walking, THEN_TICK, &sent);
    mc_put_packet(&sent, MC_IN_COMMAND, "s", "spectate");
    put_read(&walking, 0, &sent);
    put_read(&walking, SECOND_CLIENT | HANG_UP | THEN_TICK, &sent);
    fuzz_give(sink, walking);
}

const fuzz_target packets_target = {"packets", make_seeds, run};
