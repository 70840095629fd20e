// A part's bytes before compression, as docs/pack-format.md gives them. Equal parts give equal
// bytes, and a blank one gives none.

#ifndef WICK_STORE_SERIALISE_H
#define WICK_STORE_SERIALISE_H

#include "store/streams.h"

// Writing only reads the part, and leaves a failure in the body.
void plain_write_content(const part_schema *schema, const content *all, name_table *names,
                         section_scratch *space, stream_writer *to);
// With `computed`, only what differs from that is written.
void plain_write_light(const part_schema *schema, const section_field *light,
                       const wick_chunk_light *computed, stream_writer *to);

// Reading fills a blank part, which the caller frees after a failure. It needs the group's lock.
wick_status plain_read_content(part_schema *schema, content *all, cold_frame *cold,
                               section_scratch *space, stream_reader *from, wick_error *error);
wick_status plain_read_light(part_schema *schema, section_field *light,
                             const wick_chunk_light *computed, stream_reader *from,
                             wick_error *error);

#endif
