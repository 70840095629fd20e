// "Did you mean": the name that a misspelt one most likely stands for.

#ifndef MC_BLOCKS_SUGGESTION_H
#define MC_BLOCKS_SUGGESTION_H

#include "minecraft/base/name_index.h"

// Returns the nearest of `names` by edit distance, ignoring case, or NULL if none is within two
// edits (one, for a short name).
const mc_name_entry *mc_suggest_name(const mc_names *names, mc_text typed);

#endif
