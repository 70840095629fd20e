// Serialises buffers and edits, for saving and for a swap. docs/edits.md has the format.

#ifndef WICK_EDIT_CODEC_H
#define WICK_EDIT_CODEC_H

#include "edit/edit.h"
#include "world/encoding.h"

// What is shared is written once, and is shared again when it is read.
typedef enum shared_kind { SHARED_CHUNK, SHARED_BLOCKS, SHARED_KINDS } shared_kind;

// For writing or for reading.
typedef struct codec {
    wick_engine *engine;
    name_table names;
    section_scratch *space;
    bool as_packed; // states are written as they are packed, which only a swap may do
    struct {
        map numbers;    // while writing: by address, the number plus one
        void **objects; // while reading: a reference to each, by number
        size_t count, capacity;
    } seen[SHARED_KINDS];
} codec;

// With `by_name` the engine must have a registry. The caller frees it, even after a failure.
wick_status codec_init(codec *c, wick_engine *engine, bool by_name, wick_error *error);
void codec_free(codec *c);

// Encoding leaves a lack of memory in the writer, and decoding leaves damage in the reader.

void encode_patches(codec *c, const patch_map *contents, writer *out);
// Into an empty patch map.
wick_status decode_patches(codec *c, reader *in, patch_map *contents, wick_error *error);

void encode_edit(codec *c, const edit *e, writer *out);
// Makes an idle edit that is in no queue. The caller frees it, even after a failure.
wick_status decode_edit(codec *c, reader *in, world *w, edit **out, wick_error *error);

// Of chunk patches, which a swap can pass by address; see handover.h.
uint64_t patches_layout(void);

// The swap state (state.c): every buffer, and every edit with its place in the queues.
wick_status edits_save(wick_engine *engine, writer *out, wick_error *error);
wick_status edits_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error);

#endif
