#include "scenario/words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v"

// Returns where the word at `start` ends, or NULL.
static char *find_end(char *start, mc_error *why) {
    const bool quoted = *start == '"';
    char *end = quoted ? start : start + strcspn(start, BLANKS "#[");
    if (!quoted && *end != '[')
        return end;
    end = strchr(end + 1, quoted ? '"' : ']');
    if (!end) {
        mc_fail(why, "a %s is not closed", quoted ? "quote" : "bracket");
        return NULL;
    }
    return quoted ? end : end + strcspn(end, BLANKS "#");
}

bool words_split(char *line, words *out, mc_error *why) {
    *out = (words){0};
    for (char *at = line + strspn(line, BLANKS); *at && *at != '#'; at += strspn(at, BLANKS)) {
        if (out->count == MAX_WORDS)
            return mc_fail(why, "a line may have at most %u words", MAX_WORDS);
        char *end = find_end(at, why);
        if (!end)
            return false;
        out->items[out->count++] = at + (*at == '"');
        at = end + (*end && *end != '#');
        *end = '\0';
    }
    return true;
}

const char *take_word(words *line) {
    return words_left(line) ? line->items[line->taken++] : "";
}

bool take_keyword(words *line, const char *keyword) {
    const bool found = words_left(line) && strcmp(line->items[line->taken], keyword) == 0;
    line->taken += found;
    return found;
}

bool take_number(words *line, const char *name, int64_t least, int64_t most, int64_t *number,
                 mc_error *why) {
    *number = least;
    if (!words_left(line))
        return mc_fail(why, "%s is missing", name);
    const char *word = take_word(line);
    char *end;
    errno = 0;
    const int64_t value = strtoll(word, &end, 10);
    if (errno != 0 || end == word || *end || value < least || value > most)
        return mc_fail(why, "%s is '%.40s', not a whole number from %" PRId64 " to %" PRId64, name,
                       word, least, most);
    *number = value;
    return true;
}

bool take_int32(words *line, const char *name, int32_t least, int32_t most, int32_t *number,
                mc_error *why) {
    int64_t wide;
    const bool taken = take_number(line, name, least, most, &wide, why);
    *number = (int32_t)wide;
    return taken;
}

const void *find_choice(const char *word, const void *table, size_t stride, mc_error *why) {
    char names[512] = "";
    for (const char *row = table; *(const char *const *)row; row += stride) {
        const char *name = *(const char *const *)row;
        if (strcmp(name, word) == 0)
            return row;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", name);
    }
    mc_fail(why, "'%.40s' is not one of: %s", word, names);
    return NULL;
}
