// wick-host serve: starting, stopping and swapping.

#include <signal.h>

#include "cli/blocks.h"
#include "cli/output.h"
#include "commands/serve/connection.h"
#include "commands/serve/server.h"
#include "commands/serve/tick.h"

enum { DEFAULT_PORT = 25565, DEFAULT_DISTANCE = 6, DEFAULT_TIMEOUT = 30 };

typedef struct serve_arguments {
    common_options common;
    const char *world, *address;
    int64_t port, seed;
    cli_list block_files;
} serve_arguments;

static void on_tick(uv_timer_t *ticker) {
    if (!server_tick(ticker->data))
        server_stop(ticker->data, true);
}

static void on_signal(uv_signal_t *watcher, int number) {
    server *self = watcher->data;
    mc_error why;
    if (number != SIGHUP)
        server_stop(self, false);
    else if (live_swap(&self->live, self->live.wick.module_path, &why))
        cli_warn("swapped the engine");
    else
        cli_warn("%s; the old engine goes on", why.message);
}

static bool listen_at(server *self, const char *address, int64_t *port) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } place;
    if (uv_ip4_addr(address, (int)*port, &place.v4) < 0 &&
        uv_ip6_addr(address, (int)*port, &place.v6) < 0)
        return mc_fail(&self->why, "--bind takes an IPv4 or IPv6 address, not '%s'", address);
    uv_tcp_init(&self->loop, &self->listener);
    self->listener.data = self;
    int status = uv_tcp_bind(&self->listener, &place.any, 0), size = sizeof place;
    if (status == 0)
        status = uv_listen((uv_stream_t *)&self->listener, MAX_CLIENTS, server_accept);
    if (status == 0)
        status = uv_tcp_getsockname(&self->listener, &place.any, &size);
    if (status < 0)
        return mc_fail(&self->why, "cannot listen on %s port %d: %s", address, (int)*port,
                       uv_strerror(status));
    *port = ntohs(place.any.sa_family == AF_INET ? place.v4.sin_port : place.v6.sin6_port);
    return true;
}

static void start(server *self, const serve_arguments *given) {
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], on_signal, signals[i]);
    }
    uv_timer_init(&self->loop, &self->ticker);
    self->ticker.data = self;
    uv_timer_start(&self->ticker, on_tick, 0, 1000 / TICKS_PER_SECOND);
    if (given->common.json)
        cli_print_json(json_pack("{s:o, s:i, s:s}", "address", cli_json_text(given->address),
                                 "port", (int)given->port, "version", MC_GAME_VERSION),
                       STATUS_SUCCESS);
    else
        cli_print_line("Serving Minecraft " MC_GAME_VERSION
                       " on %s port %d. SIGHUP swaps the engine.",
                       given->address, (int)given->port);
    fflush(stdout);
}

static bool open_game(server *self, const serve_arguments *given) {
    self->blocks = cli_load_blocks(&given->block_files, MC_UNKNOWN_UNDECIDED, &self->why);
    return self->blocks &&
           server_open_game(self, given->world, (uint64_t)given->seed, &given->common);
}

static bool serve(server *self, serve_arguments *given) {
    const int status = uv_loop_init(&self->loop);
    if (status < 0)
        return mc_fail(&self->why, "cannot make an event loop: %s", uv_strerror(status));
    if (listen_at(self, given->address, &given->port) && open_game(self, given))
        start(self, given);
    else
        server_stop(self, true);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    server_close_game(self);
    mc_blocks_destroy(self->blocks);
    return !self->failed;
}

static int run(const command *self, int argc, char **argv) {
    server state = {.view_distance = DEFAULT_DISTANCE, .timeout_seconds = DEFAULT_TIMEOUT};
    serve_arguments given = {.address = "127.0.0.1", .port = DEFAULT_PORT};
    const cli_option options[] = {
        {"WORLD", .help = "a saved world, which is only read", .optional = true,
         .text = &given.world},
        {"--bind", "ADDRESS", "listen here, not on 127.0.0.1", .text = &given.address},
        {"--port", "N", "listen on this port, not 25565; 0 picks a free one", .number = &given.port,
         .most = UINT16_MAX},
        {"--seed", "N", "the seed of a generated world", .number = &given.seed, .least = -INT64_MAX,
         .most = INT64_MAX},
        {"--view-distance", "N", "in chunks (default 6)", .number = &state.view_distance,
         .least = 2, .most = 16},
        {"--timeout", "SECONDS", "drop a client that is silent this long (default 30)",
         .number = &state.timeout_seconds, .least = 1, .most = 3600},
        cli_blocks_option(&given.block_files),
        {0},
    };
    int status;
    if (!cli_parse(self, options, argc, argv, &given.common, &status))
        return status;
    return serve(&state, &given) ? STATUS_SUCCESS : cli_fail(&given.common, &state.why);
}

const command serve_command = {
    .name = "serve",
    .summary = "serve a saved or generated world to Minecraft " MC_GAME_VERSION " clients",
    .details =
        "Without WORLD it generates one. Players are not authenticated. SIGHUP swaps the engine.\n"
        "A block that " MC_GAME_VERSION " lacks is shown as a stand-in.\n",
    .run = run,
};
