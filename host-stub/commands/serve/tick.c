#include "commands/serve/tick.h"

#include "commands/serve/chunk_packets.h"
#include "commands/serve/chunks.h"
#include "commands/serve/client.h"
#include "commands/serve/players.h"

// A client can answer a keep-alive only after reading all that came before it. Time is counted in
// ticks, so that a stall of the server is held against nobody.
static void check_alive(client *who) {
    // Clients hang up if they have no keep-alive for 30 seconds.
    enum { LONGEST_PAUSE = 10 * TICKS_PER_SECOND };
    const int64_t timeout = who->server->timeout_seconds * TICKS_PER_SECOND;
    const int64_t pause = timeout / 3 < LONGEST_PAUSE ? timeout / 3 : LONGEST_PAUSE;
    who->packets_this_tick = 0;
    if (++who->silent_ticks > timeout) {
        client_drop(who, "it timed out");
    } else if (who->state == PLAY && !who->keep_alive_id && who->silent_ticks > pause) {
        who->keep_alive_id = uv_hrtime();
        mc_put_packet(&who->output, MC_OUT_KEEP_ALIVE, "l", who->keep_alive_id);
    }
}

static bool update_clients(server *self) {
    for (size_t i = 0; i < self->client_count; i++) {
        client *who = self->clients[i];
        check_alive(who);
        who->gone = who->dropped;
        if (who->state == PLAY && !(who->gone ? player_leave(who) : player_update(who)))
            return false;
    }
    return true;
}

static bool on_viewer_event(client *who, const wick_event *event) {
    server *self = who->server;
    const host_chunk *chunk = chunk_map_find(&self->visible, event->x, event->z);
    const int32_t id = (int32_t)event->value;
    if (event->kind == WICK_EVENT_CHUNK_ENTERED && chunk)
        return put_chunk(&who->output, self, chunk);
    if (event->kind == WICK_EVENT_CHUNK_LEFT)
        mc_put_packet(&who->output, MC_OUT_UNLOAD_CHUNK, "ii", event->z, event->x);
    if (event->kind == WICK_EVENT_DESPAWN) {
        mc_put_packet(&who->output, MC_OUT_DESPAWN, "vv", 1, id);
        mc_put_packet(&who->output, MC_OUT_PLAYER_INFO_REMOVE, "vu", 1, id);
    }
    for (size_t i = 0; event->kind == WICK_EVENT_SPAWN && i < self->client_count; i++)
        if (self->clients[i]->id == id)
            put_spawn(&who->output, self->clients[i]);
    return true;
}

static bool on_loader_event(client *who, const wick_event *event) {
    if (event->kind == WICK_EVENT_CHUNK_ENTERED)
        return chunks_request(who->server, event->x, event->z);
    return event->kind != WICK_EVENT_CHUNK_LEFT || chunks_release(who->server, event->x, event->z);
}

static bool deliver(const wick_delivery *share, uint32_t event_stride) {
    client *who = (client *)(uintptr_t)share->tag;
    for (size_t i = 0; i < share->event_count; i++) {
        const wick_event *event = (const void *)((const char *)share->events + i * event_stride);
        if (!(share->viewer == who->loader ? on_loader_event : on_viewer_event)(who, event))
            return false;
    }
    for (uint32_t i = 0; i < share->span_count; i++)
        mc_put_bytes(&who->output, share->spans[i].bytes, share->spans[i].length);
    return true;
}

static bool deliver_all(server *self) {
    wick_deliveries all = {.size = sizeof all};
    if (!LAYERS_CALL(self, tick, &all))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (!deliver((const void *)((const char *)all.items + i * all.stride), all.event_stride))
            return false;
    return true;
}

static bool finish_clients(server *self) {
    for (size_t i = self->client_count; i-- > 0;) {
        client *who = self->clients[i];
        if (who->block_sequence)
            mc_put_packet(&who->output, MC_OUT_ACKNOWLEDGE_BLOCK, "v", who->block_sequence);
        who->block_sequence = 0;
        if (!who->gone) {
            client_flush(who);
            continue;
        }
        if (who->loader && !LAYERS_CALL(self, destroy_viewer, who->loader))
            return false;
        self->clients[i] = self->clients[--self->client_count];
        client_close(who);
    }
    return true;
}

// Pending chunks are sent in a round of their own, after the views have moved, so that none goes to
// a viewer both for entering the view and for becoming ready.
bool server_tick(server *self) {
    return update_clients(self) && chunks_tick(self) && deliver_all(self) &&
           chunks_send_pending(self) && deliver_all(self) && finish_clients(self);
}
