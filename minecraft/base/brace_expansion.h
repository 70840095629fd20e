// A shell's brace expansion: "{,polished_}{granite,diorite} stone" is five names.
//
// A pattern spells out every name that it stands for, so no misspelt or modded name can match it.

#ifndef MC_BASE_BRACE_EXPANSION_H
#define MC_BASE_BRACE_EXPANSION_H

#include "minecraft/base/text.h"

// `name` is valid during the call. Returning false ends the expansion.
typedef bool mc_name_visitor(void *context, mc_text name);

// Visits each name in order, and returns whether all visits succeeded. Braces may nest. Patterns
// are part of the program, so a malformed one is an assertion.
bool mc_brace_expand(const char *pattern, mc_name_visitor *visit, void *context);

#endif
