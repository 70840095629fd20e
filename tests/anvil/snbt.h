// NBT as text, much as the game's commands spell it: {id:'chest',n:7b,Pos:[0.5d],UUID:[I;1,2,3,4]}.
// It has no blanks and no escapes.

#ifndef TESTS_ANVIL_SNBT_H
#define TESTS_ANVIL_SNBT_H

#include "minecraft/nbt/writer.h"

// Adds the payload of a value.
void snbt_put(mc_buffer *out, const char *text);
// The caller frees the result.
mc_buffer snbt_document(const char *compound);

// The text lasts until the next call. An absent value is an empty string.
const char *snbt_of(mc_nbt_value value);

#endif
