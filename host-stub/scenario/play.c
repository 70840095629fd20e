#include "scenario/play.h"

#include <stdlib.h>
#include <string.h>

#include "blocks/text_file.h"
#include "scenario/forms.h"

static bool play_line(scenario *s, char *text, scenario_outcome *outcome) {
    mc_error *why = &outcome->failure;
    words line;
    if (!words_split(text, &line, why))
        return false;
    if (line.count == 0)
        return true;
    const char *name = line.items[0];
    const verb *found = find_verb(&line, why);
    if (!found)
        return false;
    const bool opens = strcmp(name, "world") == 0;
    if (opens && s->live.handle)
        return mc_fail(why, "a scenario has only one 'world' line");
    if (!opens && !s->live.handle)
        return mc_fail(why, "a scenario must open with: world MIN_Y HEIGHT");
    if (!found->play(s, &line, why))
        return false;
    outcome->expects += strcmp(name, "expect") == 0;
    return true;
}

static bool play_text(scenario *s, char *text, scenario_outcome *outcome) {
    for (size_t number = 1; text; number++)
        if (!play_line(s, strsep(&text, "\n"), outcome)) {
            outcome->line = number;
            return mc_error_prefix(&outcome->failure, "%s:%zu", s->path, number);
        }
    return s->live.handle || mc_fail(&outcome->failure, "%s: it holds no commands", s->path);
}

scenario_outcome scenario_play(const char *path, mc_blocks *blocks, const common_options *common) {
    scenario_outcome outcome = {.status = STATUS_BAD_INPUT};
    char *text = text_file_read(path, &outcome.failure);
    if (!text)
        return outcome;
    char *written = strdup(text);
    scenario s = {
        .path = path, .text = text, .written = written, .blocks = blocks, .common = *common};
    if (!written)
        mc_fail(&outcome.failure, "%s: no memory to read it", path);
    else if (play_text(&s, text_lower(text), &outcome))
        outcome.status = STATUS_SUCCESS;
    else if (s.missed)
        outcome.status = STATUS_CHECK_FAILED;
    scenario_free(&s);
    free(written);
    free(text);
    return outcome;
}
