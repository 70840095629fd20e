// Moves and turns the NBT of an entity, which is a checked compound. Whoever holds one keeps its
// position beside it, so all tags that follow from the position are written when it is placed.

#ifndef MC_ENTITY_ENTITY_H
#define MC_ENTITY_ENTITY_H

#include "minecraft/blocks/turn.h"
#include "minecraft/nbt/members.h"

// Twice as far as the world border. Within it, sums of positions fit in 32 bits.
#define MC_MAX_POSITION 60000000

static inline bool mc_is_in_a_world(double coordinate) {
    return coordinate >= -MC_MAX_POSITION && coordinate <= MC_MAX_POSITION;
}

// Reads a list of three such numbers.
bool mc_read_position(mc_nbt_value list, double at[3]);

// The coordinate of the cell that a point is in.
static inline int32_t mc_cell_of(double coordinate) {
    return (int32_t)coordinate - (coordinate < (int32_t)coordinate);
}

// The cell that an entity at this point is in. A painting's is the one that it hangs from.
void mc_entity_cell(mc_nbt_value entity, const double at[3], int32_t cell[3]);

// Writes its members, and no end, as they are for an entity at this point.
void mc_put_entity(mc_buffer *out, mc_nbt_value entity, const double at[3]);

typedef struct mc_uuid {
    uint64_t high, low;
} mc_uuid;

// For qsort.
int mc_uuid_compare(const void *a, const void *b);

// False if it has none.
bool mc_entity_uuid(mc_nbt_value entity, mc_uuid *uuid);

// Writes the compound of a new entity that is like this one, with its passengers. It has nothing
// that ties the original to its world or its bed. Without a `uuid`, the game gives it one.
void mc_put_new_entity(mc_buffer *out, mc_nbt_value entity, const double at[3], const mc_uuid *uuid,
                       int32_t data_version);

// Writes its compound with every direction turned.
void mc_put_turned_entity(mc_buffer *out, mc_nbt_value entity, mc_turn turn);

#endif
