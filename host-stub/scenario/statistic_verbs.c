// The lines that check the module's statistics.

#include <inttypes.h>

#include "scenario/scenario.h"

typedef struct statistic {
    const char *name;
    size_t offset, bytes;
    bool is_total; // it only grows, and counts from the last mark
} statistic;

#define FIELD(field) offsetof(statistics, field), sizeof(((statistics *)0)->field)

static const statistic known[] = {
    {"computed-chunks", FIELD(light.computed_chunks), true},
    {"updates", FIELD(light.updates), true},
    {"sections-told", FIELD(light.sections_told), true},
    {"borrowed-chunks", FIELD(light.borrowed_chunks), true},
    {"cache-hits", FIELD(light.cache_hits), true},
    {"cache-misses", FIELD(light.cache_misses), true},
    {"evictions", FIELD(light.evictions), true},
    {"ticks", FIELD(world.ticks), true},
    {"loaded-chunks", FIELD(world.loaded_chunks), false},
    {"kept-chunks", FIELD(light.kept_chunks), false},
    {"kept-bytes", FIELD(light.kept_bytes), false},
    {"pending", FIELD(world.pending), false},
    {"waiting", FIELD(world.waiting), false},
    {0},
};

static const struct comparison {
    const char *name;
    bool less, equal, greater; // the outcomes that satisfy it
} comparisons[] = {{"=", .equal = true},
                   {"<", .less = true},
                   {"<=", .less = true, .equal = true},
                   {">", .greater = true},
                   {">=", .equal = true, .greater = true},
                   {0}};

static bool measure(scenario *s, statistics *now, mc_error *why) {
    *now = (statistics){.light.size = sizeof now->light, .world.size = sizeof now->world};
    return LIGHT_CALL(s, why, light_stats, &now->light) &&
           WORLD_CALL(s, why, world_stats, &now->world);
}

static uint64_t value_in(const statistics *all, const statistic *which) {
    const void *field = (const char *)all + which->offset;
    return which->bytes == sizeof(uint32_t) ? *(const uint32_t *)field : *(const uint64_t *)field;
}

static bool expect_statistic(scenario *s, words *line, mc_error *why) {
    const statistic *which = find_choice(take_word(line), known, sizeof *known, why);
    const struct comparison *how =
        which ? find_choice(take_word(line), comparisons, sizeof *comparisons, why) : NULL;
    int64_t bound;
    statistics now;
    if (!how || !take_number(line, "N", 0, INT64_MAX, &bound, why) || !measure(s, &now, why))
        return false;
    const int64_t found =
        (int64_t)(value_in(&now, which) - (which->is_total ? value_in(&s->mark, which) : 0));
    const bool met = found < bound ? how->less : found > bound ? how->greater : how->equal;
    return met || scenario_miss(s, why, "expected %s %s %" PRId64 ", found %" PRId64, which->name,
                                how->name, bound, found);
}

static bool play_mark(scenario *s, words *line, mc_error *why) {
    (void)line;
    return measure(s, &s->mark, why);
}

const verb statistic_verbs[] = {
    {"expect stat NAME COMPARISON N", expect_statistic},
    {"mark", play_mark},
    {0},
};
