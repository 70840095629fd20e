// Races the module against the baseline module: each has a live world of its own with the same
// blocks, and a server that sends light packets. Only calls of ABI 1.0 are used.

#ifndef BENCH_RACE_RACE_H
#define BENCH_RACE_RACE_H

#include "live/fixture.h"

typedef struct race race;

// One of the two sides.
typedef struct racer {
    fixture world;
    race *race;
    uint32_t packet_flags; // for the packet that follows each WICK_EVENT_CHUNK_LIT
    uint64_t packets;      // sent so far
    void *state;           // the case's own for this side
} racer;

typedef bool (*racer_step)(racer *side, mc_error *why);

// It must not move while it is open.
struct race {
    bench *run;
    const terrain *land;
    racer sides[2]; // Wick, then the baseline if there is one
    size_t side_count;
    void *plan; // the case's own, for both sides

    // The rest is race.c's.
    const struct race_row *row;
    bool checking;
    double slept_seconds;
};

// A terrain, and the word that starts its rows' labels.
typedef struct race_land {
    const char *name;
    const terrain *blocks;
} race_land;

// Calls `measure` for the world of --world, or else for the generated terrain and the town.
bool on_each_land(bench *run, bool (*measure)(bench *run, race_land land, mc_error *why),
                  mc_error *why);

typedef struct row_label {
    char text[64];
} row_label;

row_label label_on(race_land land, const char *format, ...) __attribute__((format(printf, 2, 3)));

// `side` is as for fixture_open. The race must be closed even after a failure.
bool race_open(race *both, bench *run, const terrain *land, uint32_t side, unsigned workers,
               mc_error *why);
void race_close(race *both);

// Runs an untimed step on each side.
bool race_each(race *both, racer_step step, mc_error *why);

// A step that loads and lights every chunk within the bounds. Later packets hold only changes.
bool racer_light_all(racer *side, mc_error *why);

// Ticks with no budget until nothing is pending, applies the events and makes the packets. It
// sleeps while workers are busy, and the sleep is not timed.
bool racer_tick(racer *side, mc_error *why);

// Makes the module forget all that it has derived from blocks. No chunk may be loaded.
bool racer_forget_blocks(racer *side, mc_error *why);

// Compares the two sides' light.
bool race_compare_sides(race *both, mc_error *why);

typedef struct race_row {
    const char *label, *unit;
    double items, seconds; // as in bench_row
    bool wall_clock;
    racer_step prepare; // optional and untimed, before every run
    racer_step run;
    // For a run that ends as it began, and so needs a check of its own. Default: after one more
    // run, the sides' light is compared with each other and with what the blocks give.
    bool (*check)(race *both, mc_error *why);
} race_row;

// As bench_time, but the second reports nothing. While the row is checked, so is every packet.
bool race_time(race *both, const race_row *row, mc_error *why);
bool race_measure(race *both, const race_row *row, bench_result *result, mc_error *why);

#endif
