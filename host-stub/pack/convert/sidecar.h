// What the game keeps of a chunk in sidecar regions: its entities, from 1.17, and its points of
// interest. In a store they follow the chunk's template, unparsed.

#ifndef HOST_PACK_CONVERT_SIDECAR_H
#define HOST_PACK_CONVERT_SIDECAR_H

#include "pack/convert/converter.h"

// The numbers are part of the format.
typedef enum sidecar_kind { SIDECAR_ENTITIES, SIDECAR_POI, SIDECAR_KINDS } sidecar_kind;

typedef struct sidecar {
    sidecar_kind kind;
    uint32_t timestamp;
    mc_span nbt;
} sidecar;

// A dimension's folders of regions: those of the sidecars by kind, and then that of the terrain.
enum { TERRAIN_FOLDER = SIDECAR_KINDS, CHUNK_FOLDERS };
extern const char *const chunk_folder_names[CHUNK_FOLDERS];

// Follows the chunk's import_chunk.
bool sidecar_attach(chunk_converter *converter, int32_t x, int32_t z, const sidecar *added,
                    mc_error *why);

// Finds the `sidecars` of an export, by kind. One that is not there has NULL for its bytes.
bool sidecars_read(mc_span all, sidecar found[SIDECAR_KINDS], mc_error *why);

#endif
