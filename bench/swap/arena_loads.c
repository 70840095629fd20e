// 2,000 clones of one map, each with a live world in which blocks change.

#include "arenas/fixture.h"
#include "support/clock.h"
#include "swap/load.h"

enum { ARENAS = 2000, CHECK_ARENAS = 10, VERIFIED_ARENAS = 10, ARENAS_PER_CHANGE = 5 };

typedef struct busy_arenas {
    arena_server server;
    uint32_t next; // to change
} busy_arenas;

static bool open_arenas(busy_arenas *self, const bench *run, const terrain *land, uint32_t side,
                        session **wick, mc_error *why) {
    *wick = &self->server.wick;
    return arena_server_open(&self->server, run, land, side, 0, why) &&
           arenas_add(&self->server, run->check_only ? CHECK_ARENAS : ARENAS, why);
}

static bool open_small(void *self, const bench *run, const terrain *land, session **wick,
                       mc_error *why) {
    return open_arenas(self, run, land, 4, wick, why);
}

static bool open_large(void *self, const bench *run, const terrain *land, session **wick,
                       mc_error *why) {
    return open_arenas(self, run, land, 6, wick, why);
}

static void close_arenas(void *self) {
    arena_server_close(&((busy_arenas *)self)->server);
}

static bool change_some(busy_arenas *self, uint32_t count, mc_error *why) {
    for (uint32_t i = 0; i < count; i++)
        if (!arena_change(&self->server, self->next++ % self->server.count, why))
            return false;
    return true;
}

// The engine's clock is the host's monotonic one.
static bool tick_all(arena_server *server, double budget_seconds, mc_error *why) {
    const wick_tick limits = {.size = sizeof limits,
                              .deadline = (uint64_t)((clock_seconds() + budget_seconds) * 1e9)};
    for (uint32_t i = 0; i < server->count; i++)
        if (!SERVER_CALL(server, why, worlds.tick, server->arenas[i].world, &limits, NULL))
            return false;
    return true;
}

// Every arena has changed since the last swap. In a fifth of them a further change is lit but not
// polled, and in another fifth one is pending.
static bool play(void *context, mc_error *why) {
    busy_arenas *self = context;
    const uint32_t some = self->server.count / ARENAS_PER_CHANGE;
    return change_some(self, self->server.count, why) && arenas_settle(&self->server, why) &&
           change_some(self, some, why) && tick_all(&self->server, 10, why) &&
           change_some(self, some, why);
}

static bool tick(void *context, double budget_seconds, double *seconds, mc_error *why) {
    busy_arenas *self = context;
    arena_server *server = &self->server;
    if (!change_some(self, server->count / ARENAS_PER_CHANGE, why))
        return false;
    const double start = clock_seconds();
    bool ticked = tick_all(server, budget_seconds, why);
    *seconds = clock_seconds() - start;
    for (uint32_t i = 0; ticked && i < server->count; i++)
        ticked = arena_poll(server, server->arenas[i].world, why);
    return ticked;
}

static bool check(void *self, uint64_t *digest, mc_error *why) {
    (void)digest;
    arena_server *server = &((busy_arenas *)self)->server;
    bool right = arenas_settle(server, why);
    for (uint32_t i = 0; right && i < VERIFIED_ARENAS; i++)
        right = arena_verify(server, i * server->count / VERIFIED_ARENAS, why);
    return right;
}

const swap_load small_arenas_load = {
    "arenas-4x4", sizeof(busy_arenas), open_small, close_arenas, play, tick, check};
const swap_load large_arenas_load = {
    "arenas-6x6", sizeof(busy_arenas), open_large, close_arenas, play, tick, check};
