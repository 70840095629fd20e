// The twelve sections of the Falco engine's own benchmark, rebuilt from their seed.

#ifndef BENCH_LIGHT_SCENARIOS_H
#define BENCH_LIGHT_SCENARIOS_H

#include <wick/registry.h>
#include <wick/supplier.h>

#define SCENARIO_COUNT 12U
// Falco's occlusion rule.
#define SCENARIO_FLAGS WICK_WORLD_ENTERED_FACE

typedef struct scenario {
    char name[32]; // such as mixed-8src-30pct: sources of mixed levels, 8 of them, 30% stone
    uint8_t states[WICK_SECTION_CELLS];
} scenario;

// Describes the scenarios' seven states.
extern const wick_registry scenario_registry;

void scenario_build(scenario *section, unsigned index);

static inline wick_view scenario_view(const scenario *section) {
    return (wick_view){.size = sizeof(wick_view), .bits = 8, .data = section->states};
}

#endif
