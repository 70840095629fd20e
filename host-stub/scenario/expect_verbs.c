// The lines that check blocks, light and chunks.

#include <stdio.h>
#include <string.h>

#include "cli/format.h"
#include "scenario/arguments.h"
#include "scenario/exact.h"

// Beside the module's flags: the chunk is not loaded, and the host keeps its light as trusted.
#define CHUNK_TRUSTED 0x80000000U

static const struct flag_name {
    const char *name;
    uint32_t flag;
} flag_names[] = {{"loaded", WICK_CHUNK_LOADED},
                  {"lit", WICK_CHUNK_LIT},
                  {"complete", WICK_CHUNK_COMPLETE},
                  {"settled", WICK_CHUNK_SETTLED},
                  {"storable", WICK_CHUNK_STORABLE},
                  {"trusted", CHUNK_TRUSTED},
                  {0}};

static bool require_sky(const scenario *s, mc_error *why) {
    return !(s->options.flags & WICK_WORLD_NO_SKY) || mc_fail(why, "this world has no sky");
}

static bool expect_light(scenario *s, uint32_t kind, words *line, mc_error *why) {
    wick_block_pos at;
    uint32_t expected = HOST_LIGHT_UNKNOWN;
    if (!take_position(s, line, 16, &at, why) ||
        !(take_keyword(line, "untold") || take_level(line, &expected, why)))
        return false;
    const uint32_t found = host_world_light(&s->world, kind, at.x, at.y, at.z);
    if (found == expected)
        return true;
    const char *name = light_kind_name(kind);
    if (expected == HOST_LIGHT_UNKNOWN)
        return scenario_miss(s, why, "expected untold %s light at %d %d %d, found %u", name, at.x,
                             at.y, at.z, found);
    if (found != HOST_LIGHT_UNKNOWN)
        return scenario_miss(s, why, "expected %s light %u at %d %d %d, found %u", name, expected,
                             at.x, at.y, at.z, found);
    const host_chunk *chunk = host_world_find(&s->world, at.x >> 4, at.z >> 4);
    return scenario_miss(s, why,
                         "expected %s light %u at %d %d %d, found none: the host has not been told "
                         "the light of chunk %d %d, which %s",
                         name, expected, at.x, at.y, at.z, at.x >> 4, at.z >> 4,
                         chunk && chunk->loaded ? "needs a 'settle'" : "is not loaded");
}

static bool expect_block(scenario *s, words *line, mc_error *why) {
    return expect_light(s, WICK_BLOCK_LIGHT, line, why);
}

static bool expect_sky(scenario *s, words *line, mc_error *why) {
    return require_sky(s, why) && expect_light(s, WICK_SKY_LIGHT, line, why);
}

static bool expect_state(scenario *s, words *line, mc_error *why) {
    wick_block_pos at;
    uint32_t expected;
    if (!take_position(s, line, 0, &at, why) || !take_state(s, line, &expected, why))
        return false;
    const uint32_t found = host_world_get(&s->world, at.x, at.y, at.z);
    return found == expected || scenario_miss(s, why, "expected %s at %d %d %d, found %s",
                                              mc_blocks_name(s->blocks, expected), at.x, at.y, at.z,
                                              mc_blocks_name(s->blocks, found));
}

static bool expect_height(scenario *s, words *line, mc_error *why) {
    int32_t x, z, expected, found;
    if (!require_sky(s, why) || !take_horizontal(line, "X", &x, why) ||
        !take_horizontal(line, "Z", &z, why) ||
        !take_int32(line, "Y", INT32_MIN, INT32_MAX, &expected, why))
        return false;
    if (!LIGHT_CALL(s, why, get_sky_height, x, z, &found)) {
        s->missed = s->live.error.status == WICK_NOT_READY;
        return mc_error_prefix(why, "expected sky height %d at %d %d, found none", expected, x, z);
    }
    return live_poll(&s->live, why) &&
           (found == expected || scenario_miss(s, why, "expected sky height %d at %d %d, found %d",
                                               expected, x, z, found));
}

// Names the flags of `mask`, with "not-" before those that `flags` lacks.
static mc_error spell_flags(uint32_t mask, uint32_t flags) {
    mc_error text = {0};
    for (const struct flag_name *each = flag_names; each->name; each++) {
        const size_t used = strlen(text.message);
        if (mask & each->flag)
            snprintf(text.message + used, sizeof text.message - used, " %s%s",
                     flags & each->flag ? "" : "not-", each->name);
    }
    return text;
}

static bool take_flags(words *line, uint32_t *mask, uint32_t *expected, mc_error *why) {
    while (words_left(line)) {
        const char *word = take_word(line);
        const bool negated = strncmp(word, "not-", 4) == 0;
        const struct flag_name *named =
            find_choice(word + 4 * negated, flag_names, sizeof *flag_names, why);
        if (!named)
            return false;
        if (*mask & named->flag)
            return mc_fail(why, "'%s' is named twice", named->name);
        *mask |= named->flag;
        *expected |= negated ? 0 : named->flag;
    }
    return true;
}

static bool expect_chunk(scenario *s, words *line, mc_error *why) {
    wick_chunk_pos at;
    uint32_t mask = 0, expected = 0, found;
    if (!take_chunk(line, &at, why) || !take_flags(line, &mask, &expected, why) ||
        !live_poll(&s->live, why) || !LIGHT_CALL(s, why, get_chunk_flags, at.x, at.z, &found))
        return false;
    const host_chunk *chunk = host_world_find(&s->world, at.x, at.z);
    found |= chunk && chunk->trusted ? CHUNK_TRUSTED : 0;
    return (found & mask) == expected ||
           scenario_miss(s, why, "expected chunk %d %d to be%s, found%s", at.x, at.z,
                         spell_flags(mask, expected).message, spell_flags(mask, found).message);
}

static bool expect_exact(scenario *s, words *line, mc_error *why) {
    int64_t expected = 0;
    const bool counts = words_left(line);
    if (counts && !take_number(line, "CHUNKS", 0, INT32_MAX, &expected, why))
        return false;
    size_t checked;
    if (!check_exact(s, &checked, why))
        return false;
    if (counts)
        return checked == (size_t)expected ||
               scenario_miss(s, why, "expected %s complete and settled chunks, found %s",
                             cli_count((uint64_t)expected).text, cli_count(checked).text);
    return checked > 0 ||
           scenario_miss(s, why, "expected a complete and settled chunk, found none");
}

const verb expect_verbs[] = {
    {"expect block X Y Z LEVEL", expect_block},
    {"expect sky X Y Z LEVEL", expect_sky},
    {"expect state X Y Z STATE", expect_state},
    {"expect height X Z Y", expect_height},
    {"expect chunk CX CZ FLAG [FLAG...]", expect_chunk},
    {"expect exact [CHUNKS]", expect_exact},
    {0},
};
