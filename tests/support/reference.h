// The light rule, cell by cell, written to be read rather than to be fast.

#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include <wick/light.h>

#include "support/model.h"

// A level for each cell of the model, by model_index. The caller frees it.
uint8_t *reference_light(const model *world, uint32_t kind);

// The same with only the world's own sections, not the air below and above.
uint8_t *reference_light_enclosed(const model *world, uint32_t kind);

// Compares one chunk's light of one kind. If it differs, says where in `message`.
bool reference_matches(const model *world, const uint8_t *levels, uint32_t kind,
                       const wick_chunk_light *light, char message[200]);

#endif
