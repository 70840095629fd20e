// What stands in a swap's state for the contents of stores, where it passes memory.

#ifndef WICK_STORE_PASSING_H
#define WICK_STORE_PASSING_H

#include "store/store.h"

uint64_t stores_layout(void);

// A group goes with all of its stores, as they share what they hold.
void store_pass(const store *s, writer *out);
wick_status store_receive(store *s, reader *in, wick_error *error);
void group_pass(clone_group *group, writer *out);
wick_status group_receive(clone_group *group, reader *in, wick_error *error);

#endif
