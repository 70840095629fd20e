#include "minecraft/blocks/parsed_state.h"

#define VANILLA_NAMESPACE "minecraft:"

// Wider than the game's alphabet, for the sake of mods: only what breaks the syntax is refused.
static bool check_word(block_text word, const char *role, problem *why) {
    if (word.length == 0)
        return problem_set(why, "a %s is empty", role);
    if (word.length > STATE_MAX_WORD_BYTES)
        return problem_set(why, "a %s is longer than %u bytes", role, STATE_MAX_WORD_BYTES);
    for (size_t i = 0; i < word.length; i++) {
        unsigned char byte = (unsigned char)word.bytes[i];
        block_text before = {word.bytes, i};
        if (byte < ' ' || byte > '~')
            return problem_set(why, "a %s has a character outside printable ASCII after \"%.*s\"",
                               role, TEXT_SHOWN(before));
        if (strchr(" []{}=,\"\\", byte))
            return problem_set(why, "a %s has '%c' after \"%.*s\"", role, byte, TEXT_SHOWN(before));
    }
    return true;
}

bool parsed_state_init(parsed_state *state, block_text name, problem *why) {
    state->name = name;
    state->count = 0;
    size_t prefix = strlen(VANILLA_NAMESPACE);
    if (name.length >= prefix && memcmp(name.bytes, VANILLA_NAMESPACE, prefix) == 0)
        state->name = text_from(name, prefix);
    if (!check_word(state->name, "name", why))
        return false;
    block_text path = name;
    block_text space = text_take(&path, ':');
    if (text_has(name, ':') && (space.length == 0 || path.length == 0 || text_has(path, ':')))
        return problem_set(why, "\"%.*s\" is not of the form namespace:name", TEXT_SHOWN(name));
    return true;
}

static bool comes_before(block_text a, block_text b) {
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order != 0 ? order < 0 : a.length < b.length;
}

bool parsed_state_add(parsed_state *state, block_property property, problem *why) {
    if (!check_word(property.name, "property", why))
        return false;
    if (!check_word(property.value, "value", why))
        return problem_prefix(why, "property \"%.*s\"", TEXT_SHOWN(property.name));
    if (parsed_state_find(state, property.name))
        return problem_set(why, "property \"%.*s\" is given twice", TEXT_SHOWN(property.name));
    if (state->count == BLOCK_MAX_PROPERTIES)
        return problem_set(why, "more than %u properties", BLOCK_MAX_PROPERTIES);
    size_t place = state->count++;
    for (; place > 0 && comes_before(property.name, state->properties[place - 1].name); place--)
        state->properties[place] = state->properties[place - 1];
    state->properties[place] = property;
    return true;
}

static bool parse_properties(parsed_state *state, block_text rest, problem *why) {
    if (!text_has(rest, ']'))
        return problem_set(why, "the ']' after the properties is missing");
    block_text list = text_trim(text_take(&rest, ']'));
    if (rest.length > 0)
        return problem_set(why, "unexpected text after the ']'");
    while (list.length > 0) {
        block_text value = text_take(&list, ',');
        block_text name = text_trim(text_take(&value, '='));
        if (!parsed_state_add(state, (block_property){name, text_trim(value)}, why))
            return false;
    }
    return true;
}

bool parsed_state_parse(parsed_state *state, block_text text, problem *why) {
    block_text rest = text_trim(text);
    if (!parsed_state_init(state, text_trim(text_take(&rest, '[')), why))
        return false;
    if (text_has(text, '[') && !parse_properties(state, rest, why))
        return problem_prefix(why, "%.*s", TEXT_SHOWN(state->name));
    return true;
}

const block_property *parsed_state_find(const parsed_state *state, block_text property) {
    for (size_t i = 0; i < state->count; i++)
        if (text_equal(state->properties[i].name, property))
            return &state->properties[i];
    return NULL;
}

bool parsed_state_has(const parsed_state *state, const char *property, const char *value) {
    const block_property *found = parsed_state_find(state, text_of(property));
    return found && text_is(found->value, value);
}

int parsed_state_number(const parsed_state *state, const char *property) {
    const block_property *found = parsed_state_find(state, text_of(property));
    return found ? text_number(found->value) : -1;
}

void parsed_state_remove(parsed_state *state, block_text property) {
    size_t kept = 0;
    for (size_t i = 0; i < state->count; i++)
        if (!text_equal(state->properties[i].name, property))
            state->properties[kept++] = state->properties[i];
    state->count = kept;
}

// The length keeps growing after an overflow, so that the caller checks it once, at the end.
static void append(state_name *out, const char *lead, block_text word) {
    size_t start = out->length;
    size_t lead_length = strlen(lead);
    out->length += lead_length + word.length;
    if (out->length >= sizeof out->bytes)
        return;
    memcpy(out->bytes + start, lead, lead_length + 1);
    memcpy(out->bytes + start + lead_length, word.bytes, word.length);
    out->bytes[out->length] = '\0';
}

bool parsed_state_format(const parsed_state *state, state_name *out, problem *why) {
    out->length = 0;
    append(out, text_has(state->name, ':') ? "" : VANILLA_NAMESPACE, state->name);
    for (size_t i = 0; i < state->count; i++) {
        append(out, i == 0 ? "[" : ",", state->properties[i].name);
        append(out, "=", state->properties[i].value);
    }
    if (state->count > 0)
        append(out, "", text_of("]"));
    if (out->length >= sizeof out->bytes)
        return problem_set(why, "a state of %.*s is longer than %u bytes", TEXT_SHOWN(state->name),
                           BLOCK_MAX_NAME_BYTES - 1);
    return true;
}
