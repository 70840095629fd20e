// The twelve sections of the Falco engine's own benchmark, rebuilt from their seed.

#ifndef BENCH_LIGHT_FALCO_SECTIONS_H
#define BENCH_LIGHT_FALCO_SECTIONS_H

#include <wick/registry.h>
#include <wick/supplier.h>

#define FALCO_SECTIONS 12U
// Falco's occlusion rule.
#define FALCO_FLAGS WICK_WORLD_ENTERED_FACE

typedef struct falco_section {
    char name[32]; // such as mixed-8src-30pct: sources of mixed levels, 8 of them, 30% stone
    uint8_t states[WICK_SECTION_CELLS];
} falco_section;

// Describes the sections' seven states.
extern const wick_registry falco_registry;

void falco_section_build(falco_section *section, unsigned index);

static inline wick_view falco_section_view(const falco_section *section) {
    return (wick_view){.size = sizeof(wick_view), .bits = 8, .data = section->states};
}

#endif
