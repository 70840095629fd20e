// The header with which every pack starts, as docs/pack-format.md gives it.

#ifndef WICK_STORE_PACK_HEADER_H
#define WICK_STORE_PACK_HEADER_H

#include <wick/store.h>

#include "base/bytes.h"

enum { PACK_HEADER_BYTES = 48 };

// The versions of the format.
enum { PACK_OF_STORE = 1, PACK_OF_MEMBERS = 2 };

typedef struct pack_header {
    uint32_t version, level;
    uint64_t length;                      // of the whole pack
    uint32_t stored_length, plain_length; // of the directory
    uint64_t checksum;                    // of the directory as stored
} pack_header;

// `out` must be empty.
void header_write(const pack_header *header, writer *out);

// Takes a reader of the whole pack, and checks the header and the directory's checksum. Leaves `in`
// at what follows the directory.
wick_status header_read(pack_header *header, reader *in, reader *stored_directory,
                        wick_error *error);

// Gives the host's `write` the next bytes of a pack.
wick_status pack_output(const host_services *services, const void *bytes, uint64_t length,
                        wick_write_fn write, void *context, wick_error *error);

#endif
