// wick.minecraft/1: the facts and formats of Minecraft Java, from 1.14 to 26.3. A module may be
// built without it. Since 1.1. docs/minecraft.md lists the releases with their data versions and
// protocols.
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
#include "edit.h"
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

// The forms of a chunk's light. Neither has the packet's length or id.
#define WICK_LIGHT_UPDATE 0U   // all of the packet Update Light
#define WICK_LIGHT_IN_CHUNK 1U // the end of the chunk's own packet, from 1.18

// Room for either, in any protocol, in a world of that height in blocks.
#define WICK_ENCODED_LIGHT_BYTES(height)                                                           \
    (((height) / 16U + 2U) * 2U * (WICK_LIGHT_BYTES + 2U) + 192U)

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

// A schematic file, with gzip or without, and the cells of its extent.
#define WICK_MAX_SCHEMATIC_BYTES 0x10000000U
#define WICK_MAX_SCHEMATIC_CELLS 0x8000000U

// The formats of schematic files.
#define WICK_SCHEMATIC_SPONGE_1 1U // only to load
#define WICK_SCHEMATIC_SPONGE_2 2U
#define WICK_SCHEMATIC_SPONGE_3 3U
#define WICK_SCHEMATIC_STRUCTURE 4U
#define WICK_SCHEMATIC_LITEMATICA 5U

// What did not carry over between a file and a buffer.
// The file is not of the host's data version, and has block entities or entities. Their tags stay
// as they are, so a game may lose items or text in them.
#define WICK_LOST_CONVERSION 1U
#define WICK_LOST_BIOMES 2U       // the format has none, or some cell of the extent has none
#define WICK_LOST_BIOME_LAYERS 4U // the format has one for each column, which is the highest
#define WICK_LOST_OFFSET 8U       // the format has no origin but its lowest corner

// Allocated by the host, which sets `size`.
typedef struct wick_schematic_info {
    uint32_t size;
    uint32_t format;       // WICK_SCHEMATIC_SPONGE_1 or another
    uint32_t data_version; // of the file; 0 if it states none
    uint32_t losses;       // WICK_LOST_*
} wick_schematic_info;

// Put the lowest corner at x, y and z of the options. By default only the distance from the origin
// is certain: paste the buffer with WICK_PASTE_AT_ORIGIN, or ask for its extent.
#define WICK_SCHEMATIC_AT_CORNER 1U

typedef struct wick_schematic_load_options {
    uint32_t size;
    uint32_t flags; // WICK_SCHEMATIC_AT_CORNER
    int32_t x, y, z;
    uint32_t reserved;
    // Optional. Sets `*id` to the state or biome to use for a name that the registry lacks, or
    // gives WICK_ABSENT. It runs during the call, and `name` is not terminated. Default: the call
    // fails.
    wick_status (*substitute)(void *context, uint32_t kind, const char *name, uint32_t length,
                              uint32_t *id);
    void *context;
} wick_schematic_load_options;

typedef struct wick_schematic_save_options {
    uint32_t size;
    uint32_t format;       // Default: WICK_SCHEMATIC_SPONGE_3
    uint32_t data_version; // whose names the file gets. Default: the host's
    uint32_t reserved;
    const char *name; // optional, in UTF-8, for formats that have one
} wick_schematic_save_options;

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

    // Schematics, to and from the buffers of wick.edit/1. A block entity is a payload, as above. An
    // entity's bytes are its compound, with no tag head and no Pos. Structure voids are cells that
    // the buffer does not set. In both calls `options` may be NULL, and so may `info`: losses are
    // then logged as warnings.

    // Makes a buffer, with no bounds, from a file of any format, with its extent and origin. The
    // bytes stay the host's. WICK_DAMAGED for what cannot be read, and WICK_ABSENT for a block or
    // biome that the registry lacks, which the message names.
    wick_status (*load_schematic)(wick_engine *engine, const void *bytes, uint64_t length,
                                  const wick_schematic_load_options *options,
                                  wick_schematic_info *info, wick_handle *buffer,
                                  wick_error *error);

    // Gives `write` the buffer's extent as a gzipped file, in one piece. The buffer should not
    // change meanwhile. WICK_ABSENT if it has no extent, and WICK_INVALID for a payload or an
    // entity that is not NBT, or a block that the data version lacks.
    wick_status (*save_schematic)(wick_engine *engine, wick_handle buffer,
                                  const wick_schematic_save_options *options, wick_write_fn write,
                                  void *context, wick_schematic_info *info, wick_error *error);

    // The transform of wick.edit/1, with the next two as its callbacks. `mirror` and `turns` are as
    // in wick_transform.
    wick_status (*turn_buffer)(wick_engine *engine, wick_handle source, uint32_t mirror,
                               uint32_t turns, wick_handle *buffer, wick_error *error);

    // These two may also be called from a callback of wick_transform, by a host with blocks or
    // entities of its own.

    // Changes `*state` to the one that is mirrored and turned. A mod's block turns if its
    // properties are named as the game's are and the registry has the result. Otherwise it stays.
    wick_status (*turn_state)(wick_engine *engine, uint32_t mirror, uint32_t turns, uint32_t *state,
                              wick_error *error);
    // Gives `write` an entity's bytes, in one piece, with the directions in them turned.
    wick_status (*turn_entity)(wick_engine *engine, uint32_t mirror, uint32_t turns,
                               const void *bytes, uint32_t length, wick_write_fn write,
                               void *context, wick_error *error);

    // Gives `write`, in one piece, the compound from which the game spawns such an entity at this
    // point: with its Pos, with the block that it hangs from if it does, and with no UUID.
    wick_status (*place_entity)(wick_engine *engine, double x, double y, double z,
                                const void *bytes, uint32_t length, wick_write_fn write,
                                void *context, wick_error *error);

    // Writes a chunk's published light into the host's `bytes`, in a WICK_LIGHT_* form, for a
    // client of any `protocol` from 477 (1.14) to 777 (26.3). It needs no `minecraft_data_version`.
    // Threads and failures are as for read_packet in light.h, so it may run during ticks.
    //
    // `*version` is what the client has: 0 for nothing, or a version of this chunk or of its world.
    // Only the sections that have changed since are written, and `*version` is raised to the
    // chunk's. NULL counts as 0. `*length` is set to the count of bytes, and to 0 if there is
    // nothing to send. If that is above `capacity`, the call gives WICK_LIMIT and leaves `*version`
    // alone.
    wick_status (*encode_light)(wick_engine *engine, wick_handle world, int32_t chunk_x,
                                int32_t chunk_z, uint32_t protocol, uint32_t form,
                                uint64_t *version, void *bytes, uint32_t capacity, uint32_t *length,
                                wick_error *error);
} wick_minecraft_api;

#ifdef __cplusplus
}
#endif

#endif
