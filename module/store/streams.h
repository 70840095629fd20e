// A chunk part's uncompressed bytes are three streams, each of which compresses best alone: the
// predictor's masks, its literals, and the body, which is all the rest.

#ifndef WICK_STORE_STREAMS_H
#define WICK_STORE_STREAMS_H

#include "store/coder.h"
#include "store/predictor.h"

// How arrays are written. The numbers are part of the format.
typedef enum array_form { ARRAYS_WHOLE, ARRAYS_PREDICTED } array_form;

typedef struct stream_writer {
    coder *with;
    writer *body;
    const store_kernels *predictor; // NULL for whole arrays
} stream_writer;

stream_writer streams_begin(coder *with, const store_kernels *kernels, array_form form);
void streams_write_array(stream_writer *out, const void *array, array_kind kind);
// Joins the streams in the coder's `plain`. A failure stays there.
void streams_end(stream_writer *out);

typedef struct stream_reader {
    reader body, masks, literals; // any failure shows in the body
    const store_kernels *predictor;
} stream_reader;

// Takes what coder_decompress gave.
stream_reader streams_open(reader plain, const store_kernels *kernels);
// Returns the next array, in `room` or in place, or NULL.
const uint8_t *streams_read_array(stream_reader *in, void *room, array_kind kind);
// Fails unless every array has been read.
wick_status streams_close(stream_reader *in, const char *what, wick_error *error);

#endif
