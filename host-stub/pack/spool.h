// Collects the members of a new pack in a temporary file, so that a world need not fit in memory.

#ifndef HOST_PACK_SPOOL_H
#define HOST_PACK_SPOOL_H

#include <stdio.h>

#include "pack/convert/store_ref.h"
#include "pack/member.h"

typedef struct spool {
    const char *path; // of the pack
    uint32_t level;   // WICK_PACK_*
    FILE *file;
    uint64_t size;
    buffer members; // of wick_pack_member, which own their names and have no bytes yet
    struct ZSTD_CCtx_s *zstd;
    buffer piece;
} spool;

// The file lies beside the pack, and has no name. Close it in any case.
bool spool_open(spool *out, const char *path, uint32_t level, problem *why);
void spool_close(spool *out);

// Each of the next four adds a member.
bool spool_add(spool *out, member_role role, const char *subject, nbt_span bytes, problem *why);
bool spool_add_copy(spool *out, const wick_pack_member *member, problem *why);
bool spool_add_store(spool *out, const char *name, const store_ref *store, problem *why);
// Reads a file of any size. Every failure names it.
bool spool_add_file(spool *out, const char *world_path, const char *source, problem *why);

// Compresses more bytes onto the last member, which was added empty. `is_last` ends the stream.
bool spool_compress(spool *out, nbt_span bytes, bool is_last, problem *why);

// Writes the pack, atomically and durably, and sets `size` to the file's.
bool spool_finish(spool *out, const store_ref *module, uint64_t *size, problem *why);

#endif
