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
    mc_buffer members; // of wick_pack_member, which own their names and have no bytes yet
    struct ZSTD_CCtx_s *zstd;
    mc_buffer piece;
} spool;

// The file lies beside the pack, and has no name. Close it in any case.
bool spool_open(spool *out, const char *path, uint32_t level, mc_error *why);
void spool_close(spool *out);

// Each of the next four adds a member.
bool spool_add(spool *out, member_role role, const char *subject, mc_span bytes, mc_error *why);
bool spool_add_copy(spool *out, const wick_pack_member *member, mc_error *why);
bool spool_add_store(spool *out, const char *name, const store_ref *store, mc_error *why);
// Reads a file of any size. Every failure names it.
bool spool_add_file(spool *out, const char *world_path, const char *source, mc_error *why);

// Compresses more bytes onto the last member, which was added empty. `is_last` ends the stream.
bool spool_compress(spool *out, mc_span bytes, bool is_last, mc_error *why);

// Writes the pack, atomically and durably, and sets `size` to the file's.
bool spool_finish(spool *out, const store_ref *module, uint64_t *size, mc_error *why);

#endif
