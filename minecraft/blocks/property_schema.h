// The notation for a family's properties: words such as "half=bottom|top age=0..7 powered".
//
// The first value is the default. A bare name stands for name=false|true. After a leading '?', a
// property has no default and is part of a state only where it is given.

#ifndef MC_BLOCKS_PROPERTY_SCHEMA_H
#define MC_BLOCKS_PROPERTY_SCHEMA_H

#include "minecraft/base/text.h"

typedef struct property_definition {
    block_text name, values;
    bool optional;
} property_definition;

// Takes the first definition off `list`. Returns false if there was none.
bool property_schema_next(block_text *list, property_definition *definition);
bool property_schema_find(const char *list, block_text name, property_definition *definition);

block_text property_default(const property_definition *definition);
bool property_allows(const property_definition *definition, block_text value);

#endif
