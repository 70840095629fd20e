// The table wick.light/1.

#include "base/engine.h"
#include "light/batch.h"

static const wick_light_api table = {
    .size = sizeof table,
    .light_section = batch_light_section,
    .light_chunk = batch_light_chunk,
    .light_chunks = batch_light_chunks,
};

const feature light_feature = {.id = FEATURE_LIGHT, .name = WICK_LIGHT_API, .table = &table};
