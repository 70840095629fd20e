#include "race/race.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define NAP_MICROSECONDS 500

bool on_each_land(bench *run, bool (*measure)(bench *run, race_land land, mc_error *why),
                  mc_error *why) {
    terrain *land = run->world ? terrain_load(run->world, why) : terrain_generate(why);
    bool measured = land && measure(run, (race_land){run->world ? "world" : "terrain", land}, why);
    terrain_destroy(land);
    if (!measured || run->world)
        return measured;
    land = terrain_generate_town(why);
    measured = land && measure(run, (race_land){"town", land}, why);
    terrain_destroy(land);
    return measured;
}

row_label label_on(race_land land, const char *format, ...) {
    row_label label;
    const int start = snprintf(label.text, sizeof label.text, "%s-", land.name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text + start, sizeof label.text - (size_t)start, format, arguments);
    va_end(arguments);
    return label;
}

static bool in_mask(const uint64_t *mask, uint32_t section) {
    return mask[section / 64] >> section % 64 & 1;
}

static bool section_is(const host_chunk *chunk, uint32_t kind, uint32_t section,
                       const uint8_t *array) {
    const uint8_t level = chunk->levels[kind][section];
    if (level == WICK_LEVEL_MIXED)
        return memcmp(chunk->arrays[kind][section], array, WICK_LIGHT_BYTES) == 0;
    return array[0] == level * 0x11 && memcmp(array, array + 1, WICK_LIGHT_BYTES - 1) == 0;
}

// Whether a packet agrees with the events, and a whole one leaves out no section.
static bool packet_is_right(const racer *side, const host_chunk *chunk,
                            const wick_light_packet *packet) {
    const uint32_t kinds = side->world.area.flags & WICK_WORLD_NO_SKY ? 1 : 2;
    bool right = true;
    for (uint32_t kind = 0; kind < kinds; kind++) {
        const uint8_t *array = packet->arrays[kind];
        for (uint32_t i = 0; i < chunk->section_count + 2; i++) {
            if (in_mask(packet->masks[kind], i)) {
                right &= section_is(chunk, kind, i, array);
                array += WICK_LIGHT_BYTES;
            } else if (in_mask(packet->empty_masks[kind], i)) {
                right &= chunk->levels[kind][i] == 0;
            } else {
                right &= side->packet_flags == WICK_PACKET_CHANGES;
            }
        }
    }
    return right;
}

// Players are never shown provisional light.
static bool send_packet(void *context, const wick_event *event, mc_error *why) {
    racer *side = context;
    if (event->kind != WICK_EVENT_CHUNK_LIT || !(event->value & WICK_CHUNK_COMPLETE))
        return true;
    live_world *live = &side->world.live;
    wick_light_packet packet = {.size = sizeof packet};
    if (!LIVE_CALL(live, why, live->wick.light.get_packet, live->handle, event->x, event->z,
                   side->packet_flags, &packet))
        return false;
    side->packets++;
    return !side->race->checking ||
           packet_is_right(side, host_world_find(live->world, event->x, event->z), &packet) ||
           mc_fail(why, "the packet of chunk %d, %d differs from its events", event->x, event->z);
}

bool race_open(race *both, bench *run, const terrain *land, uint32_t side, unsigned workers,
               mc_error *why) {
    *both = (race){.run = run, .land = land, .side_count = bench_has_baseline_module(run) ? 2 : 1};
    for (size_t i = 0; i < both->side_count; i++) {
        const bench chosen = {.module = i == 0 ? run->module : run->baseline_module};
        racer *each = &both->sides[i];
        each->race = both;
        if (!fixture_open(&each->world, &chosen, land, side, workers, why))
            return false;
        each->world.live.listen = send_packet;
        each->world.live.listener = each;
    }
    return true;
}

void race_close(race *both) {
    for (size_t i = 0; i < both->side_count; i++)
        fixture_close(&both->sides[i].world);
}

bool race_each(race *both, racer_step step, mc_error *why) {
    for (size_t i = 0; i < both->side_count; i++)
        if (!step(&both->sides[i], why))
            return false;
    return true;
}

bool racer_light_all(racer *side, mc_error *why) {
    side->packet_flags = WICK_PACKET_CHANGES;
    return fixture_light_all(&side->world, why);
}

bool racer_tick(racer *side, mc_error *why) {
    race *both = side->race;
    wick_tick_report report;
    do {
        if (!live_tick(&side->world.live, NULL, &report, why))
            return false;
        if (report.running > 0) {
            const bool wall_clock = both->row && both->row->wall_clock;
            const double start = bench_clock(wall_clock);
            usleep(NAP_MICROSECONDS);
            both->slept_seconds += bench_clock(wall_clock) - start;
        }
    } while (report.pending > 0);
    return true;
}

bool racer_forget_blocks(racer *side, mc_error *why) {
    live_world *live = &side->world.live;
    return live->wick.loader.core.registry_changed(live->wick.loader.engine, &live->error) ==
               WICK_OK ||
           mc_fail(why, "%s", live->error.message);
}

static bool same_light(const host_chunk *ours, const host_chunk *theirs) {
    for (uint32_t kind = 0; kind < 2; kind++)
        for (uint32_t i = 0; i < ours->section_count + 2; i++)
            if (!host_chunk_has_light(theirs, kind, i, ours->levels[kind][i],
                                      ours->arrays[kind][i]))
                return false;
    return true;
}

// Provisional light is each module's own affair.
bool race_compare_sides(race *both, mc_error *why) {
    const fixture *ours = &both->sides[0].world, *theirs = &both->sides[1].world;
    size_t cursor = 0;
    for (const host_chunk *chunk;
         both->side_count > 1 && (chunk = chunk_map_next(&ours->world.chunks, &cursor));)
        if (fixture_has_neighbours(ours, chunk) &&
            !same_light(chunk, host_world_find(&theirs->world, chunk->x, chunk->z)))
            return mc_fail(why, "the two modules differ in the light of chunk %d, %d", chunk->x,
                           chunk->z);
    return true;
}

static bool verify_side(racer *side, mc_error *why) {
    return fixture_verify(&side->world, why) &&
           (side->packets > 0 || mc_fail(why, "no packet was sent"));
}

static bool race_compare(race *both, mc_error *why) {
    return race_compare_sides(both, why) && race_each(both, verify_side, why);
}

static bool check_row(void *context, mc_error *why) {
    race *both = context;
    const race_row *row = both->row;
    both->checking = true;
    both->sides[0].packets = both->sides[1].packets = 0;
    const bool right = row->check ? row->check(both, why)
                                  : (!row->prepare || race_each(both, row->prepare, why)) &&
                                        race_each(both, row->run, why) && race_compare(both, why);
    both->checking = false;
    return right;
}

static bool run_wick(void *context, mc_error *why) {
    race *both = context;
    return both->row->run(&both->sides[0], why);
}

static bool run_baseline(void *context, mc_error *why) {
    race *both = context;
    return both->row->run(&both->sides[1], why);
}

static bool prepare_wick(void *context, mc_error *why) {
    race *both = context;
    return both->row->prepare(&both->sides[0], why);
}

static bool prepare_baseline(void *context, mc_error *why) {
    race *both = context;
    return both->row->prepare(&both->sides[1], why);
}

bool race_measure(race *both, const race_row *row, bench_result *result, mc_error *why) {
    both->row = row;
    const bench_row timed = {.label = row->label,
                             .unit = row->unit,
                             .items = row->items,
                             .seconds = row->seconds,
                             .wall_clock = row->wall_clock,
                             .untimed_seconds = &both->slept_seconds,
                             .silent = result != NULL,
                             .context = both,
                             .wick = {run_wick, row->prepare ? prepare_wick : NULL},
                             .baseline = {both->side_count > 1 ? run_baseline : NULL,
                                          row->prepare ? prepare_baseline : NULL},
                             .check = check_row};
    const bool done = bench_time(both->run, &timed, result, why);
    both->row = NULL;
    return done;
}

bool race_time(race *both, const race_row *row, mc_error *why) {
    return race_measure(both, row, NULL, why);
}
