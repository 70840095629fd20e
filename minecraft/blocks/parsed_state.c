#include "minecraft/blocks/parsed_state.h"

#define VANILLA_NAMESPACE "minecraft:"

// Wider than the game's alphabet, for the sake of mods: only what breaks the syntax is refused.
static bool check_word(mc_text word, const char *role, mc_error *why) {
    if (word.length == 0)
        return mc_fail(why, "a %s is empty", role);
    if (word.length > MC_MAX_WORD_BYTES)
        return mc_fail(why, "a %s is longer than %u bytes", role, MC_MAX_WORD_BYTES);
    for (size_t i = 0; i < word.length; i++) {
        unsigned char byte = (unsigned char)word.bytes[i];
        mc_text before = {word.bytes, i};
        if (byte < ' ' || byte > '~')
            return mc_fail(why, "a %s has a character outside printable ASCII after \"%.*s\"", role,
                           MC_SHOWN(before));
        if (strchr(" []{}=,\"\\", byte))
            return mc_fail(why, "a %s has '%c' after \"%.*s\"", role, byte, MC_SHOWN(before));
    }
    return true;
}

bool mc_state_init(mc_state *state, mc_text name, mc_error *why) {
    state->name = name;
    state->count = 0;
    size_t prefix = strlen(VANILLA_NAMESPACE);
    if (name.length >= prefix && memcmp(name.bytes, VANILLA_NAMESPACE, prefix) == 0)
        state->name = mc_text_from(name, prefix);
    if (!check_word(state->name, "name", why))
        return false;
    mc_text path = name;
    mc_text space = mc_text_take(&path, ':');
    if (mc_text_has(name, ':') && (space.length == 0 || path.length == 0 || mc_text_has(path, ':')))
        return mc_fail(why, "\"%.*s\" is not of the form namespace:name", MC_SHOWN(name));
    return true;
}

static bool comes_before(mc_text a, mc_text b) {
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order != 0 ? order < 0 : a.length < b.length;
}

bool mc_state_add(mc_state *state, mc_property property, mc_error *why) {
    if (!check_word(property.name, "property", why))
        return false;
    if (!check_word(property.value, "value", why))
        return mc_error_prefix(why, "property \"%.*s\"", MC_SHOWN(property.name));
    if (mc_state_find(state, property.name))
        return mc_fail(why, "property \"%.*s\" is given twice", MC_SHOWN(property.name));
    if (state->count == MC_MAX_PROPERTIES)
        return mc_fail(why, "more than %u properties", MC_MAX_PROPERTIES);
    size_t place = state->count++;
    for (; place > 0 && comes_before(property.name, state->properties[place - 1].name); place--)
        state->properties[place] = state->properties[place - 1];
    state->properties[place] = property;
    return true;
}

static bool parse_properties(mc_state *state, mc_text rest, mc_error *why) {
    if (!mc_text_has(rest, ']'))
        return mc_fail(why, "the ']' after the properties is missing");
    mc_text list = mc_text_trim(mc_text_take(&rest, ']'));
    if (rest.length > 0)
        return mc_fail(why, "unexpected text after the ']'");
    while (list.length > 0) {
        mc_text value = mc_text_take(&list, ',');
        mc_text name = mc_text_trim(mc_text_take(&value, '='));
        if (!mc_state_add(state, (mc_property){name, mc_text_trim(value)}, why))
            return false;
    }
    return true;
}

bool mc_state_parse(mc_state *state, mc_text text, mc_error *why) {
    mc_text rest = mc_text_trim(text);
    if (!mc_state_init(state, mc_text_trim(mc_text_take(&rest, '[')), why))
        return false;
    if (mc_text_has(text, '[') && !parse_properties(state, rest, why))
        return mc_error_prefix(why, "%.*s", MC_SHOWN(state->name));
    return true;
}

const mc_property *mc_state_find(const mc_state *state, mc_text property) {
    for (size_t i = 0; i < state->count; i++)
        if (mc_text_equal(state->properties[i].name, property))
            return &state->properties[i];
    return NULL;
}

bool mc_state_has(const mc_state *state, const char *property, const char *value) {
    const mc_property *found = mc_state_find(state, mc_text_of(property));
    return found && mc_text_is(found->value, value);
}

int mc_state_number(const mc_state *state, const char *property) {
    const mc_property *found = mc_state_find(state, mc_text_of(property));
    return found ? mc_text_number(found->value) : -1;
}

void mc_state_remove(mc_state *state, mc_text property) {
    size_t kept = 0;
    for (size_t i = 0; i < state->count; i++)
        if (!mc_text_equal(state->properties[i].name, property))
            state->properties[kept++] = state->properties[i];
    state->count = kept;
}

// The length keeps growing after an overflow, so that the caller checks it once, at the end.
static void append(mc_state_name *out, const char *lead, mc_text word) {
    size_t start = out->length;
    size_t lead_length = strlen(lead);
    out->length += lead_length + word.length;
    if (out->length >= sizeof out->bytes)
        return;
    memcpy(out->bytes + start, lead, lead_length + 1);
    memcpy(out->bytes + start + lead_length, word.bytes, word.length);
    out->bytes[out->length] = '\0';
}

bool mc_state_format(const mc_state *state, mc_state_name *out, mc_error *why) {
    out->length = 0;
    append(out, mc_text_has(state->name, ':') ? "" : VANILLA_NAMESPACE, state->name);
    for (size_t i = 0; i < state->count; i++) {
        append(out, i == 0 ? "[" : ",", state->properties[i].name);
        append(out, "=", state->properties[i].value);
    }
    if (state->count > 0)
        append(out, "", mc_text_of("]"));
    if (out->length >= sizeof out->bytes)
        return mc_fail(why, "a state of %.*s is longer than %u bytes", MC_SHOWN(state->name),
                       MC_MAX_NAME_BYTES - 1);
    return true;
}
