// The words of one line of a scenario, and taking them in turn.

#ifndef HOST_SCENARIO_WORDS_H
#define HOST_SCENARIO_WORDS_H

#include <stddef.h>
#include <stdint.h>

#include "minecraft/base/error.h"

#define MAX_WORDS 24U

typedef struct words {
    const char *items[MAX_WORDS];
    size_t count, taken;
} words;

// Splits a line in place at blanks that are outside brackets and quotes, and drops its comment.
bool words_split(char *line, words *out, mc_error *why);

static inline bool words_left(const words *line) {
    return line->taken < line->count;
}

// Takes the next word, or returns "" if there is none.
const char *take_word(words *line);

// Takes the next word only if it is `keyword`.
bool take_keyword(words *line, const char *keyword);

// `name` is what the failure calls the number.
bool take_number(words *line, const char *name, int64_t least, int64_t most, int64_t *number,
                 mc_error *why);
bool take_int32(words *line, const char *name, int32_t least, int32_t most, int32_t *number,
                mc_error *why);

// Finds `word` in a table whose rows of `stride` bytes open with a name and end with a NULL name.
// Returns the row, or NULL with a failure that lists the names.
const void *find_choice(const char *word, const void *table, size_t stride, mc_error *why);

#endif
