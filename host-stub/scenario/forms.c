#include "scenario/forms.h"

#include <ctype.h>
#include <stdio.h>

#include "minecraft/base/text.h"

static const verb *const tables[] = {
    pack_verbs,      engine_verbs, chunk_verbs,     block_verbs,     tick_verbs,   light_verbs,
    edit_verbs,      paint_verbs,  clipboard_verbs, schematic_verbs, expect_verbs, edit_checks,
    statistic_verbs, NULL};

typedef struct form_match {
    size_t keywords;    // that the line has, before the first that it lacks
    bool has_keywords;  // it lacks none
    size_t least, most; // words that the form allows
    words arguments;
} form_match;

static form_match match_form(const char *form, const words *line) {
    form_match found = {.has_keywords = true};
    bool optional = false;
    for (mc_text rest = mc_text_of(form); rest.length > 0; found.most++) {
        const mc_text part = mc_text_take(&rest, ' ');
        const char *word = found.most < line->count ? line->items[found.most] : NULL;
        optional |= part.bytes[0] == '[';
        found.least += !optional;
        if (!optional && islower((unsigned char)part.bytes[0])) {
            found.has_keywords &= word && mc_text_is(part, word);
            found.keywords += found.has_keywords;
        } else if (word) {
            found.arguments.items[found.arguments.count++] = word;
        }
    }
    for (; strstr(form, "...") && found.most < line->count; found.most++)
        found.arguments.items[found.arguments.count++] = line->items[found.most];
    return found;
}

// The form up to its last keyword.
static mc_text keywords_of(const char *form) {
    size_t length = strcspn(form, "[");
    while (length > 0 && !islower((unsigned char)form[length - 1]))
        length--;
    return (mc_text){form, length};
}

// Returns whether all of them fit.
static bool list_forms(const words *line, bool in_full, char *forms, size_t capacity) {
    size_t used = 0;
    *forms = '\0';
    for (const verb *const *table = tables; *table; table++)
        for (const verb *each = *table; each->form && used < capacity; each++) {
            const mc_text form = in_full ? mc_text_of(each->form) : keywords_of(each->form);
            if (match_form(each->form, line).keywords > 0)
                used += (size_t)snprintf(forms + used, capacity - used, "%s%.*s", used ? "; " : "",
                                         MC_SHOWN(form));
        }
    return used < capacity;
}

// Lists the forms that share the line's first word, or else every first word.
static bool refuse_unknown(const words *line, mc_error *why) {
    char forms[900], names[256] = "";
    if (!list_forms(line, true, forms, sizeof forms))
        list_forms(line, false, forms, sizeof forms);
    if (*forms)
        return mc_fail(why, "this line is none of: %s", forms);
    mc_text last = {0};
    for (const verb *const *table = tables; *table; table++)
        for (const verb *each = *table; each->form; each++) {
            const mc_text name = {each->form, strcspn(each->form, " ")};
            const size_t used = strlen(names);
            if (!mc_text_equal(name, last))
                snprintf(names + used, sizeof names - used, "%s%.*s", used ? ", " : "",
                         MC_SHOWN(name));
            last = name;
        }
    return mc_fail(why, "unknown command '%.40s'; the commands are %s", line->items[0], names);
}

const verb *find_verb(words *line, mc_error *why) {
    for (const verb *const *table = tables; *table; table++)
        for (const verb *each = *table; each->form; each++) {
            const form_match found = match_form(each->form, line);
            if (!found.has_keywords)
                continue;
            if (line->count < found.least || line->count > found.most) {
                mc_fail(why, "too %s words for: %s", line->count < found.least ? "few" : "many",
                        each->form);
                return NULL;
            }
            *line = found.arguments;
            return each;
        }
    refuse_unknown(line, why);
    return NULL;
}
