// The directory of one store's pack, as docs/pack-format.md gives it.

#ifndef WICK_STORE_PACK_DIRECTORY_H
#define WICK_STORE_PACK_DIRECTORY_H

#include "store/clone_group.h"

// Where a chunk's record is.
typedef struct entry {
    int32_t x, z;
    uint32_t flags; // WICK_STORED_*
    uint32_t length;
    uint64_t checksum;
    const uint8_t *record; // in a pack that is being read
} entry;

// These four serve a swap's state too. The extent is the flags, the height and the bounds.
void extent_write(const wick_store_options *options, writer *out);
wick_store_options extent_read(reader *in);
void data_write(const payload *data, writer *out);
wick_status data_read(payload **data, const host_services *services, reader *in, wick_error *error);

typedef struct pack_contents {
    const clone_group *group;
    uint32_t level;
    const payload *data;
    const name_table *names;
    const entry *entries;
    size_t count;
    uint64_t record_bytes;
} pack_contents;

// Writes all that comes before the records.
wick_status directory_write(const pack_contents *contents, writer *out, wick_error *error);

// A pack whose header and directory are sound. It points into the host's bytes.
typedef struct directory {
    wick_engine *engine;
    coder *scratch; // holds the plain directory
    uint32_t level;
    wick_store_options options; // only the extent
    char codec[sizeof((wick_codec *)0)->name];
    payload *data;
    pack_names names;
    entry *entries; // by z and then x
    uint32_t count;
} directory;

// Close it in any case.
wick_status directory_open(directory *pack, wick_engine *engine, const void *bytes, uint64_t length,
                           wick_error *error);
void directory_close(directory *pack);

// Checks a record against its checksum.
wick_status entry_check(const entry *at, wick_error *error);

#endif
