// wick.minecraft/1: the facts and formats of Minecraft Java, from 1.14 to 26.3. A module may be
// built without it. docs/minecraft.md lists the releases with their data versions and protocols.
//
// Set `minecraft_data_version` in wick_engine_options, and give the registry a name_of. Then:
//
// - Each state that has the name of a vanilla one gets that version's light and flags. The
//   registry's `describe` is optional. If there is one, its `info` arrives with those facts, and it
//   may change any. WICK_ABSENT keeps them.
// - A name in a pack, a saved buffer or edit, or a chunk is translated to that version, whether it
//   comes from an older game or a newer one.
//
// name_of may leave out the namespace `minecraft:` and any property that has its default. id_of
// must know a state's full name, with the namespace and all properties in alphabetical order, such
// as "minecraft:oak_slab[type=top,waterlogged=false]". The module remembers the answers of both
// until a swap or registry_changed.
//
// Threads. Any thread may make any call at any time, and several at once, but as store.h says for a
// call that "enters". The registry may be called, on the caller's thread.

#ifndef WICK_MINECRAFT_H
#define WICK_MINECRAFT_H

#include "base.h"
#include "light.h"
#include "registry.h"
#include "store.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_MINECRAFT_API "wick.minecraft/1"

// The data versions of 1.14 and 26.3.
#define WICK_OLDEST_DATA_VERSION 1952U
#define WICK_NEWEST_DATA_VERSION 5023U

// The game's heightmaps, as kinds of WICK_BLOCK_HEIGHTMAP.
#define WICK_HEIGHTMAP_WORLD_SURFACE 0U
#define WICK_HEIGHTMAP_MOTION_BLOCKING 1U
#define WICK_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES 2U
#define WICK_HEIGHTMAP_OCEAN_FLOOR 3U

// One chunk's NBT, without compression.
#define WICK_MAX_NBT_BYTES 0x4000000U

typedef struct wick_import_options {
    uint32_t size;
    // Optional. With it, a name that the registry lacks gets a stand-in, and the host is told as in
    // wick_unpack_options, once in each call. Default: the call fails.
    void (*missing)(void *context, uint32_t kind, const char *name, uint32_t length,
                    uint32_t stand_in);
    void *context;
} wick_import_options;

typedef struct wick_minecraft_api {
    uint32_t size;

    // Fills the host's `info` with what the engine holds of a state, after the registry's changes.
    wick_status (*describe_state)(wick_engine *engine, uint32_t state, wick_block_info *info,
                                  wick_error *error);

    // The rest need `minecraft_data_version`, and the registry's id_of.

    // Finds the host's state or biome for a name of any version, in which the namespace and
    // properties may be left out. `kind` is a WICK_NAME_*, and `name` is not terminated.
    // WICK_ABSENT if the registry has no such block or biome.
    wick_status (*find_name)(wick_engine *engine, uint32_t kind, const char *name, uint32_t length,
                             uint32_t *id, wick_error *error);

    // Enters. Replaces a store's chunk by one of a region file, given as uncompressed NBT of 1.14
    // or later. The bytes stay the host's, and `options` may be NULL. Blocks and biomes go in as
    // the host's. A block entity becomes a payload: its compound, with no tag head and no x, y or
    // z. The chunk's data becomes its other tags. Saved light and heightmaps are not read, as the
    // module computes both. Beside WICK_DAMAGED, it fails with:
    //   WICK_ABSENT       for a block or biome that the registry lacks, which the message names
    //   WICK_NOT_READY    for a chunk that the game has not finished generating
    //   WICK_UNSUPPORTED  for a chunk from before 1.14
    //   WICK_INVALID      for blocks above or below the store
    //   WICK_BUSY         for a chunk that is loaded in the store's world
    wick_status (*import_chunk)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                                int32_t chunk_z, const void *nbt, uint64_t length,
                                const wick_import_options *options, wick_error *error);

    // Gives `write` a store's chunk as uncompressed NBT, in one piece. One that came from the game,
    // by import_chunk or `wick-host pack`, keeps its data version and its other tags. Any other is
    // a finished chunk of the host's version. It has light if that is trusted and the eight chunks
    // around it are finished; else the game lights it. WICK_ABSENT for a chunk with no content, and
    // WICK_INVALID for one that its version cannot hold.
    wick_status (*export_chunk)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                                int32_t chunk_z, wick_write_fn write, void *context,
                                wick_error *error);
} wick_minecraft_api;

#ifdef __cplusplus
}
#endif

#endif
