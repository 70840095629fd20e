// A scenario while it plays, and what a feature needs to add lines to the language.
//
// A feature defines a table of verbs in a file of its own, and names it below and in forms.c.

#ifndef HOST_SCENARIO_SCENARIO_H
#define HOST_SCENARIO_SCENARIO_H

#include "blocks/table.h"
#include "minecraft/base/buffer.h"
#include "scenario/words.h"
#include "world/live.h"

// How much the host says when it reports a change.
typedef enum notice_detail {
    NOTICE_FITTING, // the states for a few blocks, the section for many
    NOTICE_BLOCKS,
    NOTICE_SECTIONS,
    NOTICE_CHUNKS,
} notice_detail;

typedef struct named_light {
    const char *name; // in the scenario's text
    wick_handle handle;
    wick_block_pos at;
    uint32_t level;
} named_light;

typedef struct statistics {
    wick_light_stats light;
    wick_world_stats world;
} statistics;

typedef struct scenario {
    const char *path;
    const char *text;    // in lower case: the words of every line point into it
    const char *written; // the same text, with its case kept
    mc_blocks *blocks;
    common_options common; // `module` follows the swaps
    char module_path[PATH_MAX];

    wick_world_options options;
    host_world world;
    live_world live;

    wick_tick budget;
    notice_detail notices;
    mc_buffer lights; // of named_light
    mc_buffer edits;  // of named_edit
    mc_buffer wanted; // of wick_chunk_pos: chunks that edits have asked for
    statistics mark;
    bool has_old_nbt; // it has loaded block entities or entities of another data version

    bool missed; // the failure is a check that failed, not bad input
} scenario;

typedef struct verb {
    // Keywords in lower case and arguments in capitals, then optional arguments in brackets, of
    // which "..." allows any number. It is also what a user is shown after a mistake.
    const char *form;
    // Gets the line without the form's keywords, and with a number of words that the form allows.
    bool (*play)(scenario *s, words *line, mc_error *why);
} verb;

// Each ends with an entry that has no form.
extern const verb pack_verbs[], engine_verbs[], chunk_verbs[], block_verbs[], tick_verbs[],
    light_verbs[], edit_verbs[], paint_verbs[], clipboard_verbs[], schematic_verbs[],
    expect_verbs[], edit_checks[], statistic_verbs[];

// Calls the module about the scenario's world, as LIVE_CALL does.
#define WORLD_CALL(s, why, name, ...)                                                              \
    LIVE_CALL(&(s)->live, why, (s)->live.api.name, (s)->live.handle, __VA_ARGS__)
#define LIGHT_CALL(s, why, name, ...)                                                              \
    LIVE_CALL(&(s)->live, why, (s)->live.wick.light.name, (s)->live.handle, __VA_ARGS__)

// Like mc_fail, for a check that failed.
#define scenario_miss(s, why, ...) ((s)->missed = true, mc_fail(why, __VA_ARGS__))

// Starts an engine for the scenario's world, of which no chunk may be loaded.
bool scenario_start_engine(scenario *s, mc_error *why);

// A state that is like `state` but emits at least `level`. Only the engine's registry knows it.
uint32_t scenario_emissive_state(uint32_t state, uint32_t level);

static inline named_light *scenario_lights(const scenario *s, size_t *count) {
    *count = s->lights.size / sizeof(named_light);
    return (named_light *)s->lights.bytes;
}

void scenario_free(scenario *s);

#endif
