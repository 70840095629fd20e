// A block state, parsed into a name and properties. Nothing here knows which blocks exist.

#ifndef MC_BLOCKS_PARSED_STATE_H
#define MC_BLOCKS_PARSED_STATE_H

#include <stdint.h>

#include "minecraft/base/error.h"
#include "minecraft/base/text.h"

// In place of a data version: the names and the light of the newest game that the table knows.
#define MC_NEWEST_VERSION INT32_MAX

typedef struct mc_property {
    mc_text name, value;
} mc_property;

// No state may have more.
#define MC_MAX_PROPERTIES 32U
#define MC_MAX_NAME_BYTES 2048U // of its full name, with a terminator
#define MC_MAX_WORD_BYTES 255U  // bytes of a name, a property or a value

// It points into the text that it was made from.
typedef struct mc_state {
    mc_text name; // a vanilla name has no namespace
    size_t count;
    mc_property properties[MC_MAX_PROPERTIES]; // sorted by name
} mc_state;

typedef struct mc_state_name {
    size_t length;
    char bytes[MC_MAX_NAME_BYTES]; // terminated
} mc_state_name;

// Starts a state with no properties. Fails if `name` cannot be one.
bool mc_state_init(mc_state *state, mc_text name, mc_error *why);
// Fails on a word that cannot be one, and on a property that the state has already.
bool mc_state_add(mc_state *state, mc_property property, mc_error *why);
// Reads "name" or "name[property=value,...]", with blanks allowed between the parts.
bool mc_state_parse(mc_state *state, mc_text text, mc_error *why);

// NULL if the state has no such property.
const mc_property *mc_state_find(const mc_state *state, mc_text property);
bool mc_state_has(const mc_state *state, const char *property, const char *value);
// -1 if the property is absent or no number.
int mc_state_number(const mc_state *state, const char *property);
void mc_state_remove(mc_state *state, mc_text property);

// Writes the full form, with its namespace. Fails if that is too long.
bool mc_state_format(const mc_state *state, mc_state_name *out, mc_error *why);

static inline mc_text mc_state_name_text(const mc_state_name *out) {
    return (mc_text){out->bytes, out->length};
}

#endif
