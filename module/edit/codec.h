// Columns, buffers and pieces as bytes, for saving and for a swap. docs/edits.md has the format.

#ifndef WICK_EDIT_CODEC_H
#define WICK_EDIT_CODEC_H

#include "edit/edit.h"
#include "world/encoding.h"

// What is shared is written once, and is shared again when it is read.
typedef enum shared_kind { SHARED_COLUMN, SHARED_PATCH, SHARED_KINDS } shared_kind;

// For writing or for reading.
typedef struct codec {
    wick_engine *engine;
    name_table names;
    workspace *space;
    struct {
        map numbers;    // while writing: by address, the number plus one
        void **objects; // while reading: a share of each, by number
        size_t count, capacity;
    } met[SHARED_KINDS];
} codec;

// With `by_name` the engine must have a registry. The caller frees it, even after a failure.
wick_status codec_init(codec *coder, wick_engine *engine, bool by_name, wick_error *error);
void codec_free(codec *coder);

// Encoding leaves a lack of memory in the writer, and decoding leaves damage in the reader.

void encode_sketch(codec *coder, const sketch *contents, writer *out);
// Into an empty sketch.
wick_status decode_sketch(codec *coder, reader *in, sketch *contents, wick_error *error);

void encode_edit(codec *coder, const edit *job, writer *out);
// Makes an edit at rest, on no desk. The caller frees it, even after a failure.
wick_status decode_edit(codec *coder, reader *in, world *w, edit **out, wick_error *error);

#endif
