#include "minecraft/blocks/property_schema.h"

bool mc_schema_next(mc_text *list, mc_property_schema *definition) {
    *list = mc_text_trim(*list);
    if (list->length == 0)
        return false;
    mc_text word = mc_text_take(list, ' ');
    definition->optional = word.bytes[0] == '?';
    word = mc_text_from(word, definition->optional);
    definition->name = mc_text_take(&word, '=');
    definition->values = word.length > 0 ? word : mc_text_of("false|true");
    return true;
}

bool mc_schema_find(const char *list, mc_text name, mc_property_schema *definition) {
    for (mc_text rest = mc_text_of(list); mc_schema_next(&rest, definition);)
        if (mc_text_equal(definition->name, name))
            return true;
    return false;
}

// Splits "low..high". Any other choice is both of its ends.
static bool split_range(mc_text choice, mc_text *low, mc_text *high) {
    const char *dots = memchr(choice.bytes, '.', choice.length);
    *low = *high = choice;
    if (!dots || dots[1] != '.')
        return false;
    low->length = (size_t)(dots - choice.bytes);
    *high = mc_text_from(choice, low->length + 2);
    return true;
}

mc_text mc_schema_default(const mc_property_schema *definition) {
    mc_text values = definition->values, low, high;
    split_range(mc_text_take(&values, '|'), &low, &high);
    return low;
}

bool mc_schema_allows(const mc_property_schema *definition, mc_text value) {
    // "07" would be a second name for the state that "7" names.
    int number = value.length > 1 && value.bytes[0] == '0' ? -1 : mc_text_number(value);
    for (mc_text values = definition->values; values.length > 0;) {
        mc_text low, high;
        if (split_range(mc_text_take(&values, '|'), &low, &high)
                ? number >= mc_text_number(low) && number <= mc_text_number(high)
                : mc_text_equal(low, value))
            return true;
    }
    return false;
}
