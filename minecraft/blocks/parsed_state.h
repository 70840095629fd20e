// A block state, parsed into a name and properties. Nothing here knows which blocks exist.

#ifndef MC_BLOCKS_PARSED_STATE_H
#define MC_BLOCKS_PARSED_STATE_H

#include <stdint.h>

#include "minecraft/base/error.h"
#include "minecraft/base/text.h"

// In place of a data version: the names and the light of the newest game that the table knows.
#define BLOCK_NEWEST_VERSION INT32_MAX

typedef struct block_property {
    block_text name, value;
} block_property;

// No state may have more.
#define BLOCK_MAX_PROPERTIES 32U
#define BLOCK_MAX_NAME_BYTES 2048U // of its full name, with a terminator
#define STATE_MAX_WORD_BYTES 255U  // bytes of a name, a property or a value

// It points into the text that it was made from.
typedef struct parsed_state {
    block_text name; // a vanilla name has no namespace
    size_t count;
    block_property properties[BLOCK_MAX_PROPERTIES]; // sorted by name
} parsed_state;

typedef struct state_name {
    size_t length;
    char bytes[BLOCK_MAX_NAME_BYTES]; // terminated
} state_name;

// Starts a state with no properties. Fails if `name` cannot be one.
bool parsed_state_init(parsed_state *state, block_text name, problem *why);
// Fails on a word that cannot be one, and on a property that the state has already.
bool parsed_state_add(parsed_state *state, block_property property, problem *why);
// Reads "name" or "name[property=value,...]", with blanks allowed between the parts.
bool parsed_state_parse(parsed_state *state, block_text text, problem *why);

// NULL if the state has no such property.
const block_property *parsed_state_find(const parsed_state *state, block_text property);
bool parsed_state_has(const parsed_state *state, const char *property, const char *value);
// -1 if the property is absent or no number.
int parsed_state_number(const parsed_state *state, const char *property);
void parsed_state_remove(parsed_state *state, block_text property);

// Writes the full form, with its namespace. Fails if that is too long.
bool parsed_state_format(const parsed_state *state, state_name *out, problem *why);

static inline block_text state_name_text(const state_name *out) {
    return (block_text){out->bytes, out->length};
}

#endif
