#include "blocks/suggestion.h"

#include <ctype.h>

#include "blocks/text.h"

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Whether `slips` wrong, missing, extra or swapped letters can turn one text into the other.
static bool within(block_text a, block_text b, size_t slips) {
    while (a.length > 0 && b.length > 0 && same_letter(a.bytes[0], b.bytes[0])) {
        a = text_from(a, 1);
        b = text_from(b, 1);
    }
    if (a.length == 0 || b.length == 0)
        return a.length + b.length <= slips;
    if (slips == 0)
        return false;
    bool swapped = a.length > 1 && b.length > 1 && same_letter(a.bytes[0], b.bytes[1]) &&
                   same_letter(a.bytes[1], b.bytes[0]);
    return (swapped && within(text_from(a, 2), text_from(b, 2), slips - 1)) ||
           within(text_from(a, 1), text_from(b, 1), slips - 1) ||
           within(text_from(a, 1), b, slips - 1) || within(a, text_from(b, 1), slips - 1);
}

const name_entry *suggest_name(const name_index *names, block_text typed) {
    size_t most_slips = typed.length < 8 ? 1 : 2;
    for (size_t slips = 0; slips <= most_slips; slips++) {
        for (uint32_t i = 0; i < name_index_count(names); i++) {
            const name_entry *entry = name_index_at(names, i);
            if (within(typed, (block_text){entry->name, entry->length}, slips))
                return entry;
        }
    }
    return NULL;
}
