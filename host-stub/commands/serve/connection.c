#include "commands/serve/connection.h"

#include <stdlib.h>
#include <string.h>

#include "commands/serve/client.h"
#include "commands/serve/login.h"
#include "commands/serve/play.h"
#include "commands/serve/server.h"

enum { MAX_PACKETS_PER_TICK = 2000, MAX_LENGTH_BYTES = 3 };

static bool handle_packet(client *who, mc_reader packet) {
    const uint32_t id = mc_read_varint(&packet);
    if (++who->packets_this_tick > MAX_PACKETS_PER_TICK)
        client_drop(who, "it sends too many packets");
    else if (!packet.fault && !(who->state == PLAY ? play_packet : login_packet)(who, id, &packet))
        return false;
    if (packet.fault)
        client_drop(who, "it sent a malformed packet");
    return true;
}

static bool handle_input(client *who) {
    size_t used = 0;
    while (!who->dropped) {
        mc_reader rest = {.at = who->input + used, .end = who->input + who->input_size};
        const uint32_t length = mc_read_varint(&rest);
        if (rest.fault ? who->input_size - used > MAX_LENGTH_BYTES : length > MAX_PACKET_BYTES - 8)
            client_drop(who, "it sent an oversized packet");
        const mc_span packet = mc_read_bytes(&rest, length);
        if (who->dropped || rest.fault)
            break;
        if (!handle_packet(who, mc_reader_over(packet)))
            return false;
        used = (size_t)(rest.at - who->input);
    }
    memmove(who->input, who->input + used, who->input_size -= used);
    return true;
}

static void on_allocate(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    client *who = socket->data;
    *room = uv_buf_init((char *)who->input + who->input_size,
                        (unsigned)(sizeof who->input - who->input_size));
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *room) {
    (void)room;
    client *who = socket->data;
    if (count < 0) {
        client_drop(who, NULL);
        return;
    }
    who->input_size += (size_t)count;
    if (!handle_input(who))
        server_stop(who->server, true);
    else if (who->state != PLAY) // a player's output waits for the tick's messages
        client_flush(who);
}

void server_accept(uv_stream_t *listener, int status) {
    server *self = listener->data;
    if (status < 0)
        return;
    client *who = calloc(1, sizeof *who);
    if (!who) {
        mc_fail(&self->why, "out of memory");
        server_stop(self, true);
        return;
    }
    uv_tcp_init(&self->loop, &who->socket);
    who->socket.data = who;
    who->server = self;
    uv_stream_t *stream = (uv_stream_t *)&who->socket;
    if (uv_accept(listener, stream) < 0 || self->client_count == MAX_CLIENTS ||
        uv_read_start(stream, on_allocate, on_read) < 0) {
        client_close(who);
        return;
    }
    uv_tcp_nodelay(&who->socket, true);
    self->clients[self->client_count++] = who;
}
