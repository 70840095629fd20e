// Compression, and the scratch that it needs. Any thread may borrow a coder.

#ifndef WICK_STORE_CODER_H
#define WICK_STORE_CODER_H

#include "store/chunk_part.h"

// This many bytes can be read past the end of what was decompressed.
enum { PLAIN_SLACK = 8 };

typedef struct coder {
    struct coder *next_idle;
    const host_services *services;
    struct ZSTD_CCtx_s *compressor; // both are made when they are first needed
    struct ZSTD_DCtx_s *decompressor;
    writer plain, encoded;  // empty when it is borrowed
    writer masks, literals; // likewise; `plain` must end with what these hold
    name_table names;       // likewise
    interned_section
        *spares[2 * (MAX_SECTIONS + 2)]; // light arrays, for changes that must not fail
} coder;

// Making zstd's contexts costs more than compressing a chunk, so they are kept.
typedef struct coder_pool {
    mutex lock;
    const host_services *services;
    coder *idle;
} coder_pool;

void coders_init(coder_pool *pool, const host_services *services);
void coders_free(coder_pool *pool);
// NULL when memory is refused.
coder *coder_borrow(coder_pool *pool);
// NULL is ignored.
void coder_return(coder_pool *pool, coder *used);

// For the rest, `level` is a WICK_PACK_*, and `codec` is the host's or NULL.

// Fills `encoded` from a part's streams in `plain`.
wick_status coder_compress(coder *with, const wick_codec *codec, uint32_t level, wick_error *error);
// The same for a directory, which is in zstd at every level.
wick_status coder_compress_directory(coder *with, uint32_t level, wick_error *error);

// Whether `length` bytes could decompress to `plain_length`. It allocates nothing.
bool coder_lengths_agree(const wick_codec *codec, uint32_t level, const uint8_t *bytes,
                         size_t length, size_t plain_length);

// Gives a reader of the plain bytes, which last until the coder is next used.
wick_status coder_decompress(coder *with, const wick_codec *codec, uint32_t level,
                             const uint8_t *bytes, size_t length, size_t plain_length, reader *out,
                             wick_error *error);

#endif
