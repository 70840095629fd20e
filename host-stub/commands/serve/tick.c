// One tick: the players' moves go in, the world works, and each player's delivery comes out.

#include "commands/serve/server.h"

bool server_send(server *self, wick_message key) {
    if (self->draft.failed)
        return problem_set(&self->why, "out of memory");
    key.bytes = self->draft.bytes.bytes;
    key.length = (uint32_t)self->draft.bytes.size;
    const bool sent = key.length == 0 || LAYERS_CALL(self, send, &key, 1, sizeof key);
    nbt_restart(&self->draft);
    return sent;
}

// Only one that reads all that it is sent can answer a keep-alive. Time is counted in ticks, so
// that a stall of the server is held against nobody.
static void check_alive(client *who) {
    // Clients hang up if they have no keep-alive for 30 seconds.
    enum { LONGEST_PAUSE = 10 * TICKS_IN_A_SECOND };
    const int64_t patience = who->server->timeout_seconds * TICKS_IN_A_SECOND;
    const int64_t pause = patience / 3 < LONGEST_PAUSE ? patience / 3 : LONGEST_PAUSE;
    who->packets_this_tick = 0;
    if (++who->silent_ticks > patience) {
        client_drop(who, "it timed out");
    } else if (who->stage == PLAY && !who->challenge && who->silent_ticks > pause) {
        who->challenge = uv_hrtime();
        put_packet(&who->output, OUT_KEEP_ALIVE, "l", who->challenge);
    }
}

static bool update_clients(server *self) {
    for (size_t i = 0; i < self->client_count; i++) {
        client *who = self->clients[i];
        check_alive(who);
        who->gone = who->dropped;
        if (who->stage == PLAY && !(who->gone ? player_leave(who) : player_update(who)))
            return false;
    }
    return true;
}

static bool tell_viewer(client *who, const wick_event *event) {
    server *self = who->server;
    const host_chunk *chunk = chunk_map_find(&self->shown, event->x, event->z);
    const int32_t id = (int32_t)event->value;
    if (event->kind == WICK_EVENT_CHUNK_ENTERED && chunk)
        return put_chunk(&who->output, self, chunk);
    if (event->kind == WICK_EVENT_CHUNK_LEFT)
        put_packet(&who->output, OUT_UNLOAD_CHUNK, "ii", event->z, event->x);
    if (event->kind == WICK_EVENT_DESPAWN) {
        put_packet(&who->output, OUT_DESPAWN, "vv", 1, id);
        put_packet(&who->output, OUT_FORGET_PLAYER, "vu", 1, id);
    }
    for (size_t i = 0; event->kind == WICK_EVENT_SPAWN && i < self->client_count; i++)
        if (self->clients[i]->id == id)
            put_spawn(&who->output, self->clients[i]);
    return true;
}

static bool tell_loader(client *who, const wick_event *event) {
    if (event->kind == WICK_EVENT_CHUNK_ENTERED)
        return land_want(who->server, event->x, event->z);
    return event->kind != WICK_EVENT_CHUNK_LEFT || land_release(who->server, event->x, event->z);
}

static bool deliver(const wick_delivery *share, uint32_t event_stride) {
    client *who = (client *)(uintptr_t)share->tag;
    for (size_t i = 0; i < share->event_count; i++) {
        const wick_event *event = (const void *)((const char *)share->events + i * event_stride);
        if (!(share->viewer == who->loader ? tell_loader : tell_viewer)(who, event))
            return false;
    }
    for (uint32_t i = 0; i < share->span_count; i++)
        nbt_put_bytes(&who->output, share->spans[i].bytes, share->spans[i].length);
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
            put_packet(&who->output, OUT_ACKNOWLEDGE_BLOCK, "v", who->block_sequence);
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

// Chunks are shown in a round of their own, after the views have moved, so that none goes to a
// viewer both for entering the view and for becoming ready.
bool server_tick(server *self) {
    return update_clients(self) && land_tick(self) && deliver_all(self) && land_show(self) &&
           deliver_all(self) && finish_clients(self);
}
