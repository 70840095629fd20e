#include "minecraft/blocks/property_schema.h"

bool property_schema_next(block_text *list, property_definition *definition) {
    *list = text_trim(*list);
    if (list->length == 0)
        return false;
    block_text word = text_take(list, ' ');
    definition->optional = word.bytes[0] == '?';
    word = text_from(word, definition->optional);
    definition->name = text_take(&word, '=');
    definition->values = word.length > 0 ? word : text_of("false|true");
    return true;
}

bool property_schema_find(const char *list, block_text name, property_definition *definition) {
    for (block_text rest = text_of(list); property_schema_next(&rest, definition);)
        if (text_equal(definition->name, name))
            return true;
    return false;
}

// Splits "low..high". Any other choice is both of its ends.
static bool split_range(block_text choice, block_text *low, block_text *high) {
    const char *dots = memchr(choice.bytes, '.', choice.length);
    *low = *high = choice;
    if (!dots || dots[1] != '.')
        return false;
    low->length = (size_t)(dots - choice.bytes);
    *high = text_from(choice, low->length + 2);
    return true;
}

block_text property_default(const property_definition *definition) {
    block_text values = definition->values, low, high;
    split_range(text_take(&values, '|'), &low, &high);
    return low;
}

bool property_allows(const property_definition *definition, block_text value) {
    // "07" would be a second name for the state that "7" names.
    int number = value.length > 1 && value.bytes[0] == '0' ? -1 : text_number(value);
    for (block_text values = definition->values; values.length > 0;) {
        block_text low, high;
        if (split_range(text_take(&values, '|'), &low, &high)
                ? number >= text_number(low) && number <= text_number(high)
                : text_equal(low, value))
            return true;
    }
    return false;
}
