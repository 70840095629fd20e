// A leaf's bytes before compression, as docs/pack-format.md gives them. Equal leaves give equal
// bytes, and a blank one gives none.

#ifndef WICK_STORE_PLAIN_H
#define WICK_STORE_PLAIN_H

#include "store/streams.h"

// Writing only reads the leaf, and leaves a failure in the body.
void plain_write_content(const mould *form, const content *all, name_table *names, workspace *space,
                         stream_writer *to);
// With `computed`, only what differs from that is written.
void plain_write_light(const mould *form, const field *light, const wick_chunk_light *computed,
                       stream_writer *to);

// Reading fills a blank leaf, which the caller frees after a failure, and needs the family's lock.
wick_status plain_read_content(mould *form, content *all, frame *cold, workspace *space,
                               stream_reader *from, wick_error *error);
wick_status plain_read_light(mould *form, field *light, const wick_chunk_light *computed,
                             stream_reader *from, wick_error *error);

#endif
