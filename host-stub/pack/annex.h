// What the game keeps of a chunk in regions of their own: its entities, from 1.17, and its points
// of interest. In a pack they follow the chunk's data, unread.

#ifndef HOST_PACK_ANNEX_H
#define HOST_PACK_ANNEX_H

#include <limits.h>

#include "pack/bridge.h"

// The numbers are part of the format.
typedef enum annex_kind { ANNEX_ENTITIES, ANNEX_POI, ANNEX_KINDS } annex_kind;

typedef struct annex {
    annex_kind kind;
    uint32_t timestamp;
    nbt_span nbt;
} annex;

// The folder beside that of the chunks. Returns false if they do not lie in a world's `region`.
bool annex_folder(const char *regions, annex_kind kind, char folder[PATH_MAX]);

// Follows the chunk's bridge_import.
bool annex_attach(bridge *way, int32_t x, int32_t z, const annex *added, problem *why);

// Finds the `annexes` of an export, by kind. One that is not there has NULL for its bytes.
bool annexes_read(nbt_span all, annex found[ANNEX_KINDS], problem *why);

#endif
