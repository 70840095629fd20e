// Compares a live world's light with light that is computed from the blocks alone.

#ifndef HOST_SCENARIO_EXACT_H
#define HOST_SCENARIO_EXACT_H

#include "scenario/scenario.h"

// Checks every cell of each chunk that the module calls complete and settled, both in the host's
// copy and as the queries give it, and counts those chunks. Light that the host keeps as trusted is
// checked too. A cell that differs is a failed check.
bool check_exact(scenario *s, size_t *checked, mc_error *why);

static inline const char *light_kind_name(uint32_t kind) {
    return kind == WICK_SKY_LIGHT ? "sky" : "block";
}

#endif
