// A block state as words: a name and properties. Nothing here knows which blocks exist.

#ifndef HOST_BLOCKS_SPELLING_H
#define HOST_BLOCKS_SPELLING_H

#include "blocks/text.h"

#define SPELLING_MAX_WORD 255U // bytes of a name, a property or a value

// It points into the text that it was made from.
typedef struct spelling {
    block_text name; // a vanilla name has no namespace
    size_t count;
    block_property properties[BLOCK_MAX_PROPERTIES]; // sorted by name
} spelling;

typedef struct spelled_out {
    size_t length;
    char bytes[BLOCK_MAX_NAME_BYTES]; // terminated
} spelled_out;

// Starts a spelling with no properties. Fails if `name` cannot be one.
bool spelling_start(spelling *state, block_text name, problem *why);
// Fails on a word that cannot be one, and on a property that the state has already.
bool spelling_add(spelling *state, block_property property, problem *why);
// Reads "name" or "name[property=value,...]", with blanks allowed between the parts.
bool spelling_parse(spelling *state, block_text text, problem *why);

// NULL if the state has no such property.
const block_property *spelling_find(const spelling *state, block_text property);
bool spelling_says(const spelling *state, const char *property, const char *value);
// -1 if the property is absent or no number.
int spelling_number(const spelling *state, const char *property);
void spelling_remove(spelling *state, block_text property);

// Writes the full form, with its namespace. Fails if that is too long.
bool spelling_write(const spelling *state, spelled_out *out, problem *why);

static inline block_text spelled_text(const spelled_out *out) {
    return (block_text){out->bytes, out->length};
}

#endif
