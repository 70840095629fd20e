// wick.store/1: worlds in memory, which clone at once and pack to bytes.
//
// A store holds blocks, biomes, payloads, light, heightmaps and the host's own data. Every chunk
// within its bounds exists, and is air until it is written. A chunk is decoded while it is pinned
// or was used lately, and otherwise cold: encoded and compressed. A store and its clones are a
// clone group, which shares chunks, equal sections, one budget and one codec.
//
// To make it live, give its handle as `store` in wick_world_options. The store is then that world's
// supplier. Loading a chunk pins it and trusts its light if that is right, every change made here
// is reported to the world, and polling the world's events also writes their light to the store.
//
// Threads. Any thread may make any call at any time, with two exceptions. While the store has a
// world, a call marked "enters" needs that world to itself, as in world.h. And no call may be under
// way on a store while it is destroyed, or while its world is made or destroyed.
//
// Any call on a chunk may have to decode it, and so may fail with WICK_NO_MEMORY, WICK_HOST_FAILED
// from the codec, or WICK_DAMAGED. A position outside the store is WICK_INVALID.

#ifndef WICK_STORE_H
#define WICK_STORE_H

#include "base.h"
#include "core.h"
#include "event.h"
#include "light.h"
#include "registry.h"
#include "supplier.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WICK_STORE_API "wick.store/1"

// The host's data for one chunk, or for the store.
#define WICK_MAX_DATA_BYTES 0x1000000U
// One chunk before compression, and likewise a pack's directory. A larger chunk stays decoded, and
// cannot be packed.
#define WICK_MAX_CHUNK_BYTES 0x10000000U

// A chunk's columns, by z and then x.
#define WICK_HEIGHTMAP_COLUMNS 256U

// The host's own compression of chunks, whose plain bytes docs/pack-format.md describes.
// Threads: any, and several at once. Lifetime: the functions and `context` must outlive the group,
// across swaps. The bytes that they get are valid during the call.
typedef struct wick_codec {
    uint32_t size;
    char name[28]; // NUL-terminated. A pack records it, and opens only with a codec of that name.
    void *context;
    // Gives `write` the encoded form of `plain`, in any number of pieces, and returns its failures.
    // Equal input must give equal output.
    wick_status (*encode)(void *context, const void *plain, uint64_t length, wick_write_fn write,
                          void *writer);
    // Fills all of the module's `plain_length` bytes, or fails.
    wick_status (*decode)(void *context, const void *encoded, uint64_t length, void *plain,
                          uint64_t plain_length);
} wick_codec;

typedef struct wick_store_options {
    uint32_t size;
    uint32_t flags;  // WICK_WORLD_NO_SKY, WICK_WORLD_ENTERED_FACE and WICK_WORLD_BOUNDED
    int32_t min_y;   // a multiple of 16
    uint32_t height; // a multiple of 16, from 16 to WICK_MAX_HEIGHT
    // With WICK_WORLD_BOUNDED, the first and last chunk on each axis.
    int32_t min_chunk_x, min_chunk_z, max_chunk_x, max_chunk_z;
    uint32_t air, biome; // of all that was never written
    // The group's budget for decoded chunks that are not pinned, or WICK_NO_CACHE. The chunk that
    // was used last stays decoded in any case. Default: 64 MiB.
    uint64_t decoded_bytes;
    const wick_codec *codec; // optional; for cold chunks, and for packs at every level
    uint32_t heightmaps;     // as in wick_supplier, for the edits of its world
    uint32_t reserved;
} wick_store_options;

// Allocated by the host, which sets `size`.
typedef struct wick_store_info {
    uint32_t size;
    uint32_t flags; // this and the next eight are as in wick_store_options
    int32_t min_y;
    uint32_t height;
    int32_t min_chunk_x, min_chunk_z, max_chunk_x, max_chunk_z;
    uint32_t air, biome;
    wick_handle world;                              // or 0
    uint64_t chunks, trusted_chunks, pinned_chunks; // `chunks` are those that list_chunks gives
    uint64_t decoded_chunks;                        // those of `chunks` whose blocks are decoded
    // The rest are the clone group's, and count what is shared once.
    uint64_t stores;
    uint64_t sections;                  // decoded arrays of blocks, biomes or light
    uint64_t decoded_bytes, cold_bytes; // a chunk that is unchanged since decoding is in both
    uint64_t encodes, decodes;          // of a chunk's light, or of the rest of it; never reset
} wick_store_info;

// Flags of a stored chunk.
#define WICK_STORED_CONTENT 1U // more than light has been written to it
#define WICK_STORED_LIGHT 2U   // it has light, which is unsettled unless it is trusted
#define WICK_STORED_TRUSTED 4U // its light is right for the store's blocks

// An element of an array.
typedef struct wick_stored_chunk {
    int32_t x, z;
    uint32_t flags; // WICK_STORED_*
} wick_stored_chunk;

// An event of a store's world: a reset has replaced a loaded chunk. Read its blocks and its light
// from the store again, as no light events come for light that is trusted. x, z: the chunk.
#define WICK_EVENT_CHUNK_RESET 0x300U

// How hard a pack is compressed.
#define WICK_PACK_DEFAULT 0U // mostly zstd, as cold chunks are, so those are only copied
#define WICK_PACK_FAST 1U    // LZ4
#define WICK_PACK_SMALL 2U   // zstd at a high level, and only the light that cannot be computed

// A state or biome whose name the registry lacks gets a stand-in: a number from here up, the same
// in all of the engine's stores. The registry is asked to describe it, as any state. Packing writes
// the name again.
#define WICK_FIRST_STAND_IN 0xFFF00000U

#define WICK_UNPACK_AREA 1U   // read only the chunks of an area
#define WICK_UNPACK_DECODE 2U // decode each chunk now, rather than when it is first used

typedef struct wick_unpack_options {
    uint32_t size;
    uint32_t flags; // WICK_UNPACK_*
    // With WICK_UNPACK_AREA, its first and last chunk on each axis. Other chunks' bytes are not
    // touched, but for the ring around the area at WICK_PACK_SMALL, so the pack may be mapped.
    int32_t min_chunk_x, min_chunk_z, max_chunk_x, max_chunk_z;
    uint64_t decoded_bytes;  // this and the next two are as in wick_store_options
    const wick_codec *codec; // needed if the pack was made with one
    uint32_t heightmaps;
    // Optional. Is told each name that the registry lacks, once, on the caller's thread. `kind` is
    // a WICK_NAME_*, and `name` is not terminated and is valid during the call.
    // Default: the names are logged.
    void (*missing)(void *context, uint32_t kind, const char *name, uint32_t length,
                    uint32_t stand_in);
    void *context;
    // Since 1.1. The name of a dimension among the pack's members, NUL-terminated. Default: the
    // first.
    const char *dimension;
} wick_unpack_options;

// Allocated by the host, which sets `size`.
typedef struct wick_pack_info {
    uint32_t size;
    uint32_t flags; // this and the next six are as in wick_store_options
    int32_t min_y;
    uint32_t height;
    int32_t min_chunk_x, min_chunk_z, max_chunk_x, max_chunk_z;
    uint32_t version, level; // of the format; WICK_PACK_*
    uint32_t states, biomes; // that it names
    uint64_t chunks, trusted_chunks;
    char codec[28]; // the name of the host's, or empty
    uint32_t reserved;
} wick_pack_info;

// Since 1.1. A pack of a whole world has members: a store for each dimension, and other data.
#define WICK_MEMBER_DIMENSION 0U // the bytes that `pack` gives for one store
#define WICK_MEMBER_DATA 1U      // the host's own, such as a file of the world

// An element of an array.
typedef struct wick_pack_member {
    const char *name; // NUL-terminated, such as "minecraft:the_nether"
    const void *bytes;
    uint64_t length;
    uint32_t kind; // WICK_MEMBER_*; skip a kind that you do not know
    uint32_t reserved;
} wick_pack_member;

typedef struct wick_store_api {
    uint32_t size;

    // Makes an empty store, which lasts until it or the engine is destroyed.
    wick_status (*create_store)(wick_engine *engine, const wick_store_options *options,
                                wick_handle *store, wick_error *error);

    // Its clones go on. WICK_BUSY while it has a world: destroy that first.
    wick_status (*destroy_store)(wick_engine *engine, wick_handle store, wick_error *error);

    // Enters. Makes a store with the same contents, trusted light included, and no world or pins.
    // No chunk is copied until one of the two writes to it.
    wick_status (*clone_store)(wick_engine *engine, wick_handle store, wick_handle *clone,
                               wick_error *error);

    // Enters both. Gives `store` the contents of `model`, which must be in its group. Its chunks
    // stay pinned and loaded. Edits that are still to be written go on, so cancel them first.
    wick_status (*reset_store)(wick_engine *engine, wick_handle store, wick_handle model,
                               wick_error *error);

    // These two enter.
    wick_status (*store_info)(wick_engine *engine, wick_handle store, wick_store_info *info,
                              wick_error *error);
    // Sets `*total` to the number of chunks with content or light, and writes as many as fit into
    // the host's array, by z and then x. An element may end before `flags`.
    wick_status (*list_chunks)(wick_engine *engine, wick_handle store, wick_stored_chunk *chunks,
                               uint32_t capacity, uint32_t stride, uint32_t *total,
                               wick_error *error);

    // These two enter. A chunk stays decoded until it has been unpinned as often as it was pinned.
    wick_status (*pin_chunk)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                             int32_t chunk_z, wick_error *error);
    wick_status (*unpin_chunk)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                               int32_t chunk_z, wick_error *error);

    // Makes each of the clone group's chunks cold, unless it is pinned.
    wick_status (*compact)(wick_engine *engine, wick_handle store, wick_error *error);

    // Reading, into the host's memory.

    wick_status (*get_block)(wick_engine *engine, wick_handle store, int32_t x, int32_t y,
                             int32_t z, uint32_t *state, wick_error *error);

    // `states` has WICK_SECTION_CELLS, in the order of wick_cell_index.
    wick_status (*get_section)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                               int32_t section_y, int32_t chunk_z, uint32_t *states,
                               wick_error *error);

    // Lends a section as it is packed, with a palette of 4-byte entries if any. The host sets the
    // view's `size`. The chunk must be pinned or loaded. The view lasts until that ends, the chunk
    // is written, the store is reset, or a swap.
    wick_status (*view_blocks)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                               int32_t section_y, int32_t chunk_z, wick_view *view,
                               wick_error *error);

    // `biomes` has WICK_SECTION_BIOMES, in the order of wick_biome_index.
    wick_status (*get_biomes)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                              int32_t section_y, int32_t chunk_z, uint32_t *biomes,
                              wick_error *error);

    // Calls the host's `take` for each payload of a section, by cell, on this thread.
    // Its failure ends the call with WICK_HOST_FAILED.
    wick_status (*list_payloads)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                                 int32_t section_y, int32_t chunk_z, wick_payload_fn take,
                                 void *taker, wick_error *error);

    // The next three set `*length`, to 0 if there is none, and copy what fits in `capacity` bytes.
    wick_status (*get_payload)(wick_engine *engine, wick_handle store, int32_t x, int32_t y,
                               int32_t z, void *bytes, uint32_t capacity, uint32_t *length,
                               wick_error *error);
    wick_status (*get_chunk_data)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                                  int32_t chunk_z, void *bytes, uint32_t capacity, uint32_t *length,
                                  wick_error *error);
    wick_status (*get_store_data)(wick_engine *engine, wick_handle store, void *bytes,
                                  uint32_t capacity, uint32_t *length, wick_error *error);

    // Sets `*level` to the level of all cells, to WICK_LEVEL_ABSENT, or to WICK_LEVEL_MIXED; only
    // then is `array` of WICK_LIGHT_BYTES written. The section may be one of the outer two.
    wick_status (*get_light)(wick_engine *engine, wick_handle store, uint32_t kind, int32_t chunk_x,
                             int32_t section_y, int32_t chunk_z, uint8_t *array, uint32_t *level,
                             wick_error *error);

    // Writes WICK_HEIGHTMAP_COLUMNS heights: for each column one more than the y of its highest
    // block of that WICK_BLOCK_HEIGHTMAP kind, or the lowest y if it has none. They are those that
    // were set, unless a block of the chunk has changed since; then the registry is asked.
    wick_status (*get_heightmap)(wick_engine *engine, wick_handle store, uint32_t kind,
                                 int32_t chunk_x, int32_t chunk_z, int32_t *heights,
                                 wick_error *error);

    // Writing. All of these enter, and copy what they are given.

    // A change of blocks ends the trust in the light that it can reach, and may call the registry.
    // Unlike a buffer's set_block it keeps the cell's payload: remove that with set_payload.
    wick_status (*set_block)(wick_engine *engine, wick_handle store, int32_t x, int32_t y,
                             int32_t z, uint32_t state, wick_error *error);
    // `blocks` may be in any layout.
    wick_status (*set_section)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                               int32_t section_y, int32_t chunk_z, const wick_view *blocks,
                               wick_error *error);

    wick_status (*set_biomes)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                              int32_t section_y, int32_t chunk_z, const uint32_t *biomes,
                              wick_error *error);

    // For the next three, a `length` of 0 removes what was there.
    wick_status (*set_payload)(wick_engine *engine, wick_handle store, int32_t x, int32_t y,
                               int32_t z, const void *bytes, uint32_t length, wick_error *error);
    wick_status (*set_chunk_data)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                                  int32_t chunk_z, const void *bytes, uint32_t length,
                                  wick_error *error);
    wick_status (*set_store_data)(wick_engine *engine, wick_handle store, const void *bytes,
                                  uint32_t length, wick_error *error);

    // Heights lie from the lowest y to one above the highest. NULL forgets those that were set.
    wick_status (*set_heightmap)(wick_engine *engine, wick_handle store, uint32_t kind,
                                 int32_t chunk_x, int32_t chunk_z, const int32_t *heights,
                                 wick_error *error);

    // The next three give WICK_BUSY for a chunk that is loaded in the store's world.

    // `array` and `level` are as from get_light. An array of one level is kept as that level. A
    // change ends the trust in the chunk's light.
    wick_status (*set_light)(wick_engine *engine, wick_handle store, uint32_t kind, int32_t chunk_x,
                             int32_t section_y, int32_t chunk_z, const uint8_t *array,
                             uint32_t level, wick_error *error);
    // Vouches for the chunk's light, of which no section may be absent.
    wick_status (*trust_light)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                               int32_t chunk_z, wick_error *error);
    // Makes the chunk as if it had never been written.
    wick_status (*remove_chunk)(wick_engine *engine, wick_handle store, int32_t chunk_x,
                                int32_t chunk_z, wick_error *error);

    // Enters. Computes and trusts the light of each chunk that list_chunks gives, and of those
    // around any content, unless it is trusted or loaded. After a failure some may be done.
    wick_status (*relight)(wick_engine *engine, wick_handle store, wick_error *error);

    // Packs hold states and biomes by name, so the registry needs name_of and id_of. Any later
    // module reads them.

    // Enters, but leaves before it encodes, on this thread and on idle workers. `level` is a
    // WICK_PACK_*. Equal contents give equal bytes. WICK_ABSENT for an id that has no name.
    wick_status (*pack)(wick_engine *engine, wick_handle store, uint32_t level, wick_write_fn write,
                        void *context, wick_error *error);

    // Makes a store in a new group. The bytes stay the host's, and `options` may be NULL. Light
    // near a state that the registry now describes otherwise is kept, but not trusted. Fails with
    // WICK_DAMAGED, or with WICK_UNSUPPORTED for a newer format or another codec. A pack with
    // members gives one dimension, and the others' bytes are not touched; WICK_ABSENT if none has
    // the name.
    wick_status (*unpack)(wick_engine *engine, const void *bytes, uint64_t length,
                          const wick_unpack_options *options, wick_handle *store,
                          wick_error *error);

    // Checks every byte against its checksum and fills `info`. It needs no registry or codec. Of a
    // pack with members, `info` describes the first dimension, but for `version`.
    wick_status (*pack_info)(wick_engine *engine, const void *bytes, uint64_t length,
                             wick_pack_info *info, wick_error *error);

    // Since 1.1. These two need no registry and touch no store.

    // Sets `*total` to the number of a pack's members, and writes as many as fit into the host's
    // array. Their pointers lead into `bytes`, and last as long. The pack of a single store has one
    // member: itself, with an empty name. Only the list is checked, and not the members' bytes.
    wick_status (*list_members)(wick_engine *engine, const void *bytes, uint64_t length,
                                wick_pack_member *members, uint32_t capacity, uint32_t stride,
                                uint32_t *total, wick_error *error);

    // Gives `write` a pack of these members, in this order. They stay the host's. WICK_INVALID
    // without a dimension, and WICK_DAMAGED for one that is not the pack of a single store.
    wick_status (*join_members)(wick_engine *engine, const wick_pack_member *members,
                                uint32_t count, uint32_t stride, wick_write_fn write, void *context,
                                wick_error *error);
} wick_store_api;

#ifdef __cplusplus
}
#endif

#endif
