// Writes chunks into a folder of regions, one region at a time, within what the world's game reads.

#ifndef HOST_PACK_REGION_WRITER_H
#define HOST_PACK_REGION_WRITER_H

#include "anvil/compressor.h"
#include "anvil/region_edit.h"
#include "pack/convert/level_dat.h"
#include "pack/new_files.h"

typedef struct region_rules {
    unsigned compression;
    int32_t level_version; // of the world's level.dat, or LEVEL_DAT_NO_VERSION
    bool allows_newer;     // chunks than that
} region_rules;

// MC_VERSION_UNSTATED if it has none, or is not NBT.
int32_t chunk_data_version(mc_span nbt);

// Set the first three fields, and zero the rest.
typedef struct region_writer {
    char folder[PATH_MAX];
    const region_rules *rules;
    new_files *made;

    bool is_claimed, is_open;
    region_file old;
    region_edit edit;
    anvil_compressor compressor;
    uint64_t new_regions;
    uint64_t replaced; // chunks that a fresh one took the place of
} region_writer;

// Makes the folder. The first time, it must be empty or absent.
bool region_writer_claim(region_writer *writer, mc_error *why);

typedef struct outgoing_chunk {
    int32_t x, z;
    mc_span nbt;
    uint32_t timestamp;
    bool is_fresh; // it replaces a chunk that is there, where an original leaves that as it is
} outgoing_chunk;

// Writes the last region if the chunk is of another, so give chunks region by region.
bool region_writer_put(region_writer *writer, const outgoing_chunk *chunk, mc_error *why);
bool region_writer_flush(region_writer *writer, mc_error *why);

// Holds the chunks of a region file that was written by other means to the rules' version.
bool region_check_versions(const region_rules *rules, const char *folder, region_pos position,
                           mc_error *why);

// Drops what has not been flushed.
void region_writer_free(region_writer *writer);

#endif
