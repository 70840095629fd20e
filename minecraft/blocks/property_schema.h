// The notation for a family's properties: words such as "half=bottom|top age=0..7 powered".
//
// The first value is the default. A bare name stands for name=false|true. After a leading '?', a
// property has no default and is part of a state only where it is given.

#ifndef MC_BLOCKS_PROPERTY_SCHEMA_H
#define MC_BLOCKS_PROPERTY_SCHEMA_H

#include "minecraft/base/text.h"

typedef struct mc_property_schema {
    mc_text name, values;
    bool optional;
} mc_property_schema;

// Takes the first definition off `list`. Returns false if there was none.
bool mc_schema_next(mc_text *list, mc_property_schema *definition);
bool mc_schema_find(const char *list, mc_text name, mc_property_schema *definition);

mc_text mc_schema_default(const mc_property_schema *definition);
bool mc_schema_allows(const mc_property_schema *definition, mc_text value);

#endif
