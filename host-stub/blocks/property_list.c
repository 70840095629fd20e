#include "blocks/property_list.h"

bool property_list_next(block_text *list, property_rule *rule) {
    *list = text_trim(*list);
    if (list->length == 0)
        return false;
    block_text word = text_take(list, ' ');
    rule->optional = word.bytes[0] == '?';
    word = text_from(word, rule->optional);
    rule->name = text_take(&word, '=');
    rule->values = word.length > 0 ? word : text_of("false|true");
    return true;
}

bool property_list_find(const char *list, block_text name, property_rule *rule) {
    for (block_text rest = text_of(list); property_list_next(&rest, rule);)
        if (text_equal(rule->name, name))
            return true;
    return false;
}

// Splits "low..high". Any other choice is both of its ends.
static bool split_range(block_text choice, block_text *low, block_text *high) {
    const char *dots = memmem(choice.bytes, choice.length, "..", 2);
    *low = *high = choice;
    if (!dots)
        return false;
    low->length = (size_t)(dots - choice.bytes);
    *high = text_from(choice, low->length + 2);
    return true;
}

block_text property_rule_default(const property_rule *rule) {
    block_text values = rule->values, low, high;
    split_range(text_take(&values, '|'), &low, &high);
    return low;
}

bool property_rule_allows(const property_rule *rule, block_text value) {
    // "07" would be a second name for the state that "7" names.
    int number = value.length > 1 && value.bytes[0] == '0' ? -1 : text_number(value);
    for (block_text values = rule->values; values.length > 0;) {
        block_text low, high;
        if (split_range(text_take(&values, '|'), &low, &high)
                ? number >= text_number(low) && number <= text_number(high)
                : text_equal(low, value))
            return true;
    }
    return false;
}
