#include "minecraft/blocks/suggestion.h"

#include <ctype.h>

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Whether `edits` wrong, missing, extra or swapped letters can turn one text into the other.
static bool within_edit_distance(mc_text a, mc_text b, size_t edits) {
    while (a.length > 0 && b.length > 0 && same_letter(a.bytes[0], b.bytes[0])) {
        a = mc_text_from(a, 1);
        b = mc_text_from(b, 1);
    }
    if (a.length == 0 || b.length == 0)
        return a.length + b.length <= edits;
    if (edits == 0)
        return false;
    bool swapped = a.length > 1 && b.length > 1 && same_letter(a.bytes[0], b.bytes[1]) &&
                   same_letter(a.bytes[1], b.bytes[0]);
    return (swapped && within_edit_distance(mc_text_from(a, 2), mc_text_from(b, 2), edits - 1)) ||
           within_edit_distance(mc_text_from(a, 1), mc_text_from(b, 1), edits - 1) ||
           within_edit_distance(mc_text_from(a, 1), b, edits - 1) ||
           within_edit_distance(a, mc_text_from(b, 1), edits - 1);
}

const mc_name_entry *mc_suggest_name(const mc_names *names, mc_text typed) {
    size_t max_edits = typed.length < 8 ? 1 : 2;
    for (size_t edits = 0; edits <= max_edits; edits++) {
        for (uint32_t i = 0; i < mc_names_count(names); i++) {
            const mc_name_entry *entry = mc_names_at(names, i);
            if (within_edit_distance(typed, (mc_text){entry->name, entry->length}, edits))
                return entry;
        }
    }
    return NULL;
}
