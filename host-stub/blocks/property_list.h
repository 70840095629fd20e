// The notation for a family's properties: words such as "half=bottom|top age=0..7 powered".
//
// The first value is the default. A bare name stands for name=false|true. After a leading '?', a
// property has no default and is part of a state only where it is given.

#ifndef HOST_BLOCKS_PROPERTY_LIST_H
#define HOST_BLOCKS_PROPERTY_LIST_H

#include "blocks/text.h"

typedef struct property_rule {
    block_text name, values;
    bool optional;
} property_rule;

// Takes the first rule off `list`. Returns false if there was none.
bool property_list_next(block_text *list, property_rule *rule);
bool property_list_find(const char *list, block_text name, property_rule *rule);

block_text property_rule_default(const property_rule *rule);
bool property_rule_allows(const property_rule *rule, block_text value);

#endif
