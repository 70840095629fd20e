// Region files: where each of 32 by 32 chunks is stored, and its compressed bytes.

#ifndef HOST_ANVIL_REGION_H
#define HOST_ANVIL_REGION_H

#include <limits.h>
#include <sys/stat.h>

#include "minecraft/base/buffer.h"
#include "minecraft/chunk/chunk.h"

#define REGION_SIDE 32
#define REGION_CHUNKS (REGION_SIDE * REGION_SIDE)
#define REGION_SECTOR_BYTES 4096U
#define REGION_HEADER_SECTORS 2U // locations, then timestamps
#define REGION_MAX_SECTORS 255U
#define REGION_CHUNK_HEAD_BYTES 5U // a big-endian length, then the compression, which it counts
#define REGION_EXTERNAL 0x80U      // added to the compression of a chunk in a .mcc file

// The furthest region whose chunks, and their neighbours, lie within the module's coordinates.
#define REGION_MAX_COORDINATE (WICK_MAX_CHUNK_COORDINATE / REGION_SIDE - 1)

typedef struct region_pos {
    int32_t x, z;
} region_pos;

// For qsort: north to south, and then west to east.
int region_pos_compare(const void *left, const void *right);
// For qsort, of anything that opens with a chunk's x and z: by region, and then by slot.
int region_order_compare(const void *left, const void *right);

static inline region_pos region_of(wick_chunk_pos chunk) {
    return (region_pos){chunk.x >> 5, chunk.z >> 5};
}

static inline bool region_holds(region_pos region, wick_chunk_pos chunk) {
    return region.x == region_of(chunk).x && region.z == region_of(chunk).z;
}

// The index in its region's header of the chunk at these world coordinates.
static inline unsigned region_slot(int32_t x, int32_t z) {
    return ((uint32_t)z % REGION_SIDE) * REGION_SIDE + (uint32_t)x % REGION_SIDE;
}

// The reverse of region_slot.
static inline wick_chunk_pos region_chunk_at(region_pos region, unsigned slot) {
    return (wick_chunk_pos){region.x * REGION_SIDE + (int32_t)(slot % REGION_SIDE),
                            region.z * REGION_SIDE + (int32_t)(slot / REGION_SIDE)};
}

static inline uint64_t region_sectors_for(uint64_t bytes) {
    return (bytes + REGION_SECTOR_BYTES - 1) / REGION_SECTOR_BYTES;
}

typedef struct region_file {
    const char *folder;
    region_pos position;
    char path[PATH_MAX];
    int descriptor;
    uint64_t size;
    struct stat opened;                // as the file was then
    uint32_t locations[REGION_CHUNKS]; // the first sector times 256, plus the count of sectors
    uint32_t timestamps[REGION_CHUNKS];
} region_file;

typedef struct stored_chunk {
    unsigned compression; // without REGION_EXTERNAL
    bool external;
    mc_span bytes;
    uint32_t timestamp; // when it was saved, in seconds since 1970. Map renderers go by that
} stored_chunk;

// Accepts exactly the names that the game writes, r.X.Z.mca, within the module's coordinates.
bool region_parse_name(const char *name, region_pos *position);

bool region_path(char path[PATH_MAX], const char *folder, region_pos position, mc_error *why);
// Of the .mcc file for the chunk at these world coordinates.
bool region_external_path(char path[PATH_MAX], const char *folder, int32_t x, int32_t z,
                          mc_error *why);

// After any outcome but MC_OK the region holds no chunks. It may always be read and closed.
// `folder` must outlive it.
mc_outcome region_open(region_file *region, const char *folder, region_pos position, mc_error *why);
void region_close(region_file *region);

// Whether its path still leads to the file as it was opened, or still to none.
bool region_is_unchanged(const region_file *region);

// Reads the chunk at these world coordinates into `storage`. Threads: any number at once.
mc_outcome region_read(const region_file *region, int32_t x, int32_t z, mc_buffer *storage,
                       stored_chunk *chunk, mc_error *why);

#endif
