// The steps that chunks' data have in common. Most of a chunk's tags are those of every other
// chunk, so the store's data holds each such step once, and a chunk gives its number.

#ifndef HOST_PACK_STEPS_H
#define HOST_PACK_STEPS_H

#include "anvil/nbt_output.h"

// Zeroed, it is empty.
typedef struct step_table {
    buffer bytes, ends;
    struct sighting *sightings; // by hash; made when the first step is put
} step_table;

void steps_free(step_table *all);

// Adds the step's number to a chunk's data, or 0 and the step itself.
void steps_put(step_table *all, nbt_span step, nbt_output *data);
// Numbers start at 1. False if there is no such number.
bool steps_at(const step_table *all, uint32_t number, nbt_span *step);

// As the list `steps` of a compound.
void steps_write(const step_table *all, nbt_output *out);
bool steps_read(step_table *all, nbt_value compound, problem *why);

// Numbers in groups of seven bits, lowest first. A set top bit means that more follow.
void varint_put(nbt_output *out, uint32_t number);
bool varint_take(nbt_span *from, uint32_t *number);

#endif
