// The members that wick-host puts in the pack of a world, as docs/pack-format.md gives them.

#ifndef HOST_PACK_MEMBER_H
#define HOST_PACK_MEMBER_H

#include <wick/store.h>

#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

// But for a dimension's, a member's name is the prefix of its role and then a subject.
typedef enum member_role {
    MEMBER_DIMENSION,
    MEMBER_LOCATION, // the subject is a dimension, and the bytes are the world path of its regions
    MEMBER_CHUNKS, // those of a region that no store holds; this and the next two have a world path
    MEMBER_FILE,
    MEMBER_FOLDER, // an empty one
    MEMBER_FOREIGN // another program's
} member_role;

extern const char *const member_prefixes[MEMBER_FOREIGN];

// `subject` may be NULL.
member_role member_role_of(const wick_pack_member *member, const char **subject);

// Where a world has one dimension in two places, the later one's name ends in this and a number.
#define MEMBER_COPY_MARK "#"

// Takes a dimension's name with `minecraft:` and `the_` optional. NULL matches any, and the only
// member of a single store's pack matches all.
bool member_is_called(const wick_pack_member *dimension, const char *name);

// Reads the contents of a file's member, or of one with chunks. Zero all but `stored`.
typedef struct member_reader {
    mc_span stored; // what is left of it
    struct ZSTD_DCtx_s *zstd;
    bool has_ended;
} member_reader;

// Replaces the buffer's contents with the next `size` bytes, or with fewer at the end.
bool member_read(member_reader *reader, size_t size, mc_buffer *bytes, mc_error *why);
void member_reader_free(member_reader *reader);

// A chunk of a MEMBER_CHUNKS: its NBT as it was.
typedef struct verbatim_chunk {
    unsigned slot;
    uint32_t timestamp;
    mc_span nbt;
} verbatim_chunk;

#define VERBATIM_HEAD_BYTES 12U

// What comes before its NBT.
void verbatim_chunk_head(const verbatim_chunk *chunk, uint8_t head[VERBATIM_HEAD_BYTES]);

// The NBT is in `storage`. After the last chunk its `bytes` are NULL.
bool member_read_chunk(member_reader *reader, mc_buffer *storage, verbatim_chunk *chunk,
                       mc_error *why);

#endif
