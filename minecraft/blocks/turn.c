#include "minecraft/blocks/turn.h"

#include <stdio.h>

// Long enough for any value that has a direction, such as "ascending_north".
#define MOST_VALUE_BYTES 48U

static const char *const compass[4] = {"south", "west", "north", "east"};

uint32_t mc_turn_angle(mc_turn turn, uint32_t angle, uint32_t full) {
    if (turn.mirror != WICK_MIRROR_NONE)
        angle = full - angle + (turn.mirror == WICK_MIRROR_Z ? full / 2 : 0);
    return (angle + turn.turns * (full / 4)) % full;
}

// Gives 4 for any other word.
static uint32_t compass_point(mc_text word) {
    uint32_t point = 0;
    while (point < 4 && !mc_text_is(word, compass[point]))
        point++;
    return point;
}

static mc_text turn_direction(mc_turn turn, mc_text word) {
    const uint32_t point = compass_point(word);
    return point < 4 ? mc_text_of(compass[mc_turn_angle(turn, point, 4)]) : word;
}

static mc_text exchange(mc_text word, const char *one, const char *other) {
    return mc_text_is(word, one)     ? mc_text_of(other)
           : mc_text_is(word, other) ? mc_text_of(one)
                                     : word;
}

// A mirror changes the hand of a hinge, of a corner stair, and of a half of a double chest.
static mc_text turn_word(mc_turn turn, mc_text word) {
    return turn_direction(turn,
                          turn.mirror == WICK_MIRROR_NONE ? word : exchange(word, "left", "right"));
}

// A rail names its two ends in the order north, south, east, west.
static bool is_out_of_order(mc_text first, mc_text second) {
    static const int rank[4] = {1, 3, 0, 2};
    const uint32_t a = compass_point(first), b = compass_point(second);
    return a < 4 && b < 4 && rank[a] > rank[b];
}

// A value of two words, such as "inner_left" or a jigsaw's "up_north", is written into `room`.
static mc_text turn_value(mc_turn turn, mc_property property, char *room) {
    mc_text second = property.value;
    if (mc_text_is(property.name, "axis"))
        return turn.turns % 2 ? exchange(second, "x", "z") : second;
    const int angle = mc_text_is(property.name, "rotation") ? mc_text_number(second) : -1;
    if (angle >= 0 && angle < 16) {
        snprintf(room, MOST_VALUE_BYTES, "%u", mc_turn_angle(turn, (uint32_t)angle, 16));
        return mc_text_of(room);
    }
    if (!mc_text_has(second, '_') || second.length > MOST_VALUE_BYTES - 4)
        return turn_word(turn, second);
    const mc_text first = turn_word(turn, mc_text_take(&second, '_'));
    second = turn_word(turn, second);
    if (is_out_of_order(first, second))
        snprintf(room, MOST_VALUE_BYTES, "%.*s_%.*s", MC_SHOWN(second), MC_SHOWN(first));
    else
        snprintf(room, MOST_VALUE_BYTES, "%.*s_%.*s", MC_SHOWN(first), MC_SHOWN(second));
    return mc_text_of(room);
}

bool mc_turn_state(mc_turn turn, const mc_state *state, mc_state_name *out, mc_error *why) {
    char values[MC_MAX_PROPERTIES][MOST_VALUE_BYTES];
    mc_state turned = {.name = state->name};
    for (size_t i = 0; i < state->count; i++) {
        const mc_property old = state->properties[i];
        if (!mc_state_add(
                &turned,
                (mc_property){turn_direction(turn, old.name), turn_value(turn, old, values[i])},
                why))
            return false;
    }
    return mc_state_format(&turned, out, why);
}
