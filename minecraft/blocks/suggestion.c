#include "minecraft/blocks/suggestion.h"

#include <ctype.h>

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Whether `edits` wrong, missing, extra or swapped letters can turn one text into the other.
static bool within_edit_distance(block_text a, block_text b, size_t edits) {
    while (a.length > 0 && b.length > 0 && same_letter(a.bytes[0], b.bytes[0])) {
        a = text_from(a, 1);
        b = text_from(b, 1);
    }
    if (a.length == 0 || b.length == 0)
        return a.length + b.length <= edits;
    if (edits == 0)
        return false;
    bool swapped = a.length > 1 && b.length > 1 && same_letter(a.bytes[0], b.bytes[1]) &&
                   same_letter(a.bytes[1], b.bytes[0]);
    return (swapped && within_edit_distance(text_from(a, 2), text_from(b, 2), edits - 1)) ||
           within_edit_distance(text_from(a, 1), text_from(b, 1), edits - 1) ||
           within_edit_distance(text_from(a, 1), b, edits - 1) ||
           within_edit_distance(a, text_from(b, 1), edits - 1);
}

const name_entry *suggest_name(const name_index *names, block_text typed) {
    size_t max_edits = typed.length < 8 ? 1 : 2;
    for (size_t edits = 0; edits <= max_edits; edits++) {
        for (uint32_t i = 0; i < name_index_count(names); i++) {
            const name_entry *entry = name_index_at(names, i);
            if (within_edit_distance(typed, (block_text){entry->name, entry->length}, edits))
                return entry;
        }
    }
    return NULL;
}
