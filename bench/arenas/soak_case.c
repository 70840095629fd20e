// Case `soak`: all that a network does, for many ticks, at one and at ten times its size.
//
// Players walk through an endless world and carry lights; arenas are changed, edited, reset and
// replaced; the engine is swapped; and the host polls only now and then.

#include <stdlib.h>

#include <wick/edit.h>
#include <wick/layers.h>

#include "arenas/fixture.h"
#include "harness/memory.h"
#include "live/fixture.h"
#include "support/clock.h"

// All that happens repeats after a period, so that the peaks of two periods compare.
typedef struct soak_plan {
    uint32_t arenas, players; // at a size of one
    uint32_t view, map_side;  // in chunks
    uint32_t period, poll_every;
} soak_plan;

static const soak_plan full_plan = {100, 4, 4, 4, 100, 20}, checked_plan = {4, 1, 1, 2, 8, 4};
enum {
    PERIODS = 5,
    TICKS_A_CHUNK = 4,
    PLAYERS_APART = 52,
    FAR_NOTICES = 20,
    ALLOWED_PERCENT = 110
};

typedef struct player {
    wick_handle viewer, torch;
} player;

typedef struct soak {
    arena_server server;
    wick_edit_api edits;
    wick_layers_api layers;
    soak_plan plan;
    uint32_t size, tick;
    wick_handle world, audience, players_layer, platform;
    player *players;
    wick_handle *arena_layers;
    uint64_t units;
} soak;

typedef struct soak_result {
    double milliseconds, units; // a tick
    double early_bytes, late_bytes;
} soak_result;

#define CALL(s, why, function, ...)                                                                \
    ((s)->function((s)->server.wick.loader.engine, __VA_ARGS__, &(s)->server.error) == WICK_OK ||  \
     mc_fail(why, "%s", (s)->server.error.message))

// The terrain, over and over.
static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    const terrain *land = context;
    const queue_area *area = &land->area;
    return land->supplier.acquire(
        land->supplier.context, area->x + (int32_t)((uint32_t)abs(x) % area->width),
        area->z + (int32_t)((uint32_t)abs(z) % area->depth), access, chunk);
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const terrain *land = context;
    return land->supplier.view_blocks(land->supplier.context, chunk, section_y, view);
}

static uint32_t player_count(const soak *s) {
    return s->plan.players * s->size;
}

static int32_t top_of(const soak *s) {
    return s->server.area.min_y + (int32_t)s->server.area.height - 1;
}

// Loads the column of chunks at `x` across a player's path, and unloads the one out of view.
static bool move_view(soak *s, int32_t x, int32_t path, mc_error *why) {
    const int32_t view = (int32_t)s->plan.view;
    for (int32_t z = path - view; z <= path + view; z++)
        if (!CALL(s, why, server.worlds.load_chunk, s->world, x, z, 0, 0) ||
            !CALL(s, why, server.worlds.unload_chunk, s->world, x - 2 * view - 1, z, NULL))
            return false;
    return true;
}

static bool walk(soak *s, uint32_t index, mc_error *why) {
    const player *who = &s->players[index];
    const int32_t x = (int32_t)s->tick * 16 / TICKS_A_CHUNK, path = (int32_t)index * PLAYERS_APART;
    const wick_viewer_move move = {who->viewer, x, 0, path * 16};
    const wick_entity body = {index + 1, s->players_layer, move.x, move.z};
    const wick_message step = {WICK_TO_RADIUS, 4,           "step",      s->players_layer,
                               .x = move.x,    .z = move.z, .radius = 16};
    return (x % 16 != 0 || move_view(s, x / 16 + (int32_t)s->plan.view, path, why)) &&
           CALL(s, why, server.wick.light.move_light, who->torch, x, top_of(s), path * 16) &&
           CALL(s, why, layers.move_viewers, s->audience, &move, 1, sizeof move) &&
           CALL(s, why, layers.place_entities, s->audience, &body, 1, sizeof body) &&
           CALL(s, why, layers.send, s->audience, &step, 1, sizeof step);
}

static bool add_player(soak *s, uint32_t index, mc_error *why) {
    const wick_sight sight = {.size = sizeof sight,
                              .distance = s->plan.view,
                              .entity_layers = &s->players_layer,
                              .entity_layer_count = 1};
    player *who = &s->players[index];
    return CALL(s, why, layers.create_viewer, s->audience, &sight, index, &who->viewer) &&
           CALL(s, why, server.wick.light.add_light, s->world, 0, top_of(s), 0, 14, &who->torch);
}

// A new game: the arena is replaced, and with it its layer and the entity in that.
static bool restart(soak *s, uint32_t index, mc_error *why) {
    wick_handle *layer = &s->arena_layers[index];
    if ((*layer && !CALL(s, why, layers.destroy_layer, s->audience, *layer)) ||
        !CALL(s, why, layers.create_layer, s->audience, WICK_LAYER_ENTITIES, layer))
        return false;
    const wick_entity flag = {.id = (uint64_t)(s->tick + 1) << 32 | index, .layer = *layer};
    return CALL(s, why, layers.place_entities, s->audience, &flag, 1, sizeof flag) &&
           arena_replace(&s->server, index, why);
}

// Each arena goes through a game once in a period.
static bool play(soak *s, uint32_t index, mc_error *why) {
    const game_arena *game = &s->server.arenas[index];
    const uint32_t period = s->plan.period,
                   age = (s->tick + index * period / s->plan.arenas) % period;
    if (age == 0)
        return restart(s, index, why);
    if (age == period / 4)
        return CALL(s, why, edits.flush, game->world, s->platform, 0, NULL);
    if (age == period / 2)
        return CALL(s, why, server.stores.reset_store, game->store, s->server.map);
    return age % 10 != 3 || arena_change(&s->server, index, why);
}

static bool run_tick(soak *s, mc_error *why) {
    bool ran = true;
    for (uint32_t i = 0; ran && i < player_count(s); i++)
        ran = walk(s, i, why);
    for (uint32_t i = 0; ran && i < s->server.count; i++)
        ran = play(s, i, why);
    for (uint32_t i = 0; ran && i < FAR_NOTICES * s->size; i++)
        ran = CALL(s, why, server.worlds.chunk_changed, s->world, (int32_t)s->tick * 5,
                   -100 - (int32_t)i * 5);
    const wick_tick limits = {.size = sizeof limits, .flags = WICK_TICK_WAIT};
    wick_worlds_report report = {.size = sizeof report};
    wick_deliveries deliveries = {.size = sizeof deliveries};
    session *wick = &s->server.wick;
    // The swap comes with work pending and events unpolled.
    if (ran && s->tick % s->plan.period == s->plan.poll_every / 2 &&
        wick_swap(&wick->loader, wick->module_path, &s->server.error) != WICK_OK)
        return mc_fail(why, "%s", s->server.error.message);
    ran = ran && CALL(s, why, server.worlds.tick_worlds, &limits, &report) &&
          CALL(s, why, layers.tick, s->audience, &deliveries);
    s->units += report.units;
    return ran && (++s->tick % s->plan.poll_every != 0 || arenas_poll_named(&s->server, why));
}

static bool open_soak(soak *s, const bench *run, const terrain *land, mc_error *why) {
    arena_server *server = &s->server;
    const wick_supplier endless = {.size = sizeof endless,
                                   .context = (void *)land,
                                   .acquire = acquire,
                                   .view_blocks = view_blocks};
    const queue_area *area = &land->area;
    const wick_world_options options = {sizeof options, area->flags, area->min_y, area->height,
                                        .supplier = &endless};
    uint32_t stone;
    if (!mc_blocks_parse(land->blocks, "stone", &stone, why) ||
        !arena_server_open(server, run, land, s->plan.map_side, 1, why))
        return false;
    const int32_t x = area->x * 16, z = area->z * 16;
    const wick_box platform = {x + 4, top_of(s), z + 4, x + 13, top_of(s), z + 13};
    bool opened =
        session_bind(&server->wick, WICK_EDIT_API, &s->edits, sizeof s->edits, why) &&
        session_bind(&server->wick, WICK_LAYERS_API, &s->layers, sizeof s->layers, why) &&
        arenas_add(server, s->plan.arenas * s->size, why) &&
        CALL(s, why, server.worlds.create_world, &options, &s->world) &&
        CALL(s, why, edits.create_buffer, NULL, &s->platform) &&
        CALL(s, why, edits.fill, s->platform, &platform, stone) &&
        CALL(s, why, layers.create_audience, NULL, &s->audience) &&
        CALL(s, why, layers.create_layer, s->audience, WICK_LAYER_ENTITIES, &s->players_layer);
    for (uint32_t i = 0; opened && i < player_count(s); i++)
        opened = add_player(s, i, why);
    return opened;
}

// The first period fills the views and the arenas, and does not count.
static bool run_periods(soak *s, soak_result *result, mc_error *why) {
    double start = 0;
    while (s->tick < PERIODS * s->plan.period) {
        const uint32_t period = s->tick / s->plan.period;
        if (s->tick == s->plan.period) {
            start = clock_seconds();
            s->units = 0;
        }
        if (!run_tick(s, why))
            return false;
        const double bytes = (double)arena_measure(&s->server.wick.memory).live_bytes;
        double *peak = period <= PERIODS / 2 ? &result->early_bytes : &result->late_bytes;
        *peak = period > 0 && bytes > *peak ? bytes : *peak;
    }
    result->milliseconds = (clock_seconds() - start) * 1000 / (s->tick - s->plan.period);
    result->units = (double)s->units / (s->tick - s->plan.period);
    return true;
}

static bool soak_at(bench *run, const terrain *land, uint32_t size, soak_result *result,
                    mc_error *why) {
    soak *s = bench_allocate(1, sizeof *s);
    s->plan = run->check_only ? checked_plan : full_plan;
    s->size = size;
    s->players = bench_allocate(player_count(s), sizeof *s->players);
    s->arena_layers = bench_allocate((size_t)s->plan.arenas * size, sizeof *s->arena_layers);
    bool ran = open_soak(s, run, land, why) && run_periods(s, result, why);
    for (uint32_t i = 0; ran && i < s->server.count; i += s->server.count / 8 + 1)
        run->outputs_differed = !(ran = arena_verify(&s->server, i, why));
    arena_server_close(&s->server);
    free(s->players);
    free(s->arena_layers);
    free(s);
    return ran;
}

static bool within(bench *run, const char *what, double found, double expected, mc_error *why) {
    run->outputs_differed = found * 100 > expected * ALLOWED_PERCENT;
    return !run->outputs_differed ||
           mc_fail(why, "%s is %.0f, against %.0f", what, found, expected);
}

static void report(bench *run, const char *size, const soak_result *result) {
    const struct {
        const char *name, *unit;
        double value;
    } rows[] = {{"time", "ms/tick", result->milliseconds},
                {"work", "units/tick", result->units},
                {"early-peak", "MB", result->early_bytes / 1e6},
                {"late-peak", "MB", result->late_bytes / 1e6}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char label[40];
        snprintf(label, sizeof label, "%s-%s", size, rows[i].name);
        if (!row_is_wanted(run, label))
            continue;
        if (run->check_only)
            bench_note(run, label, "in proportion");
        else
            bench_report(run, label, rows[i].unit, (bench_result){.wick = rows[i].value});
    }
}

static bool measure(bench *run, const terrain *land, mc_error *why) {
    soak_result one = {0}, ten = {0};
    if (!soak_at(run, land, 1, &one, why) || !soak_at(run, land, 10, &ten, why) ||
        !within(run, "the late peak of bytes", ten.late_bytes, ten.early_bytes, why) ||
        !within(run, "a tenth of the peak of bytes", ten.late_bytes / 10, one.late_bytes, why) ||
        !within(run, "a tenth of the work", ten.units / 10, one.units, why))
        return false;
    report(run, "one", &one);
    report(run, "ten", &ten);
    return true;
}

static bool run_soak(bench *run, mc_error *why) {
    return with_terrain(run, measure, why);
}

const bench_case soak_case = {"soak", "players, arenas, edits and swaps, at two sizes", run_soak};
