// Writing finished cubes to the world. These need no lock.

#ifndef WICK_GEN_DELIVER_H
#define WICK_GEN_DELIVER_H

#include "gen/pipeline.h"

// Whether the world's supplier can take what a pipeline with these flags writes.
wick_status deliver_check_supplier(const world *w, uint32_t flags, wick_error *error);

enum { MAX_CUBE_CHUNKS = 16 };

// What a cube covers of the world.
typedef struct footprint {
    cube_pos corner;                    // in sections
    int32_t first_section, end_section; // those within the world's height
    uint32_t chunk_count;
    struct footprint_chunk {
        int32_t x, z;
        enum { CHUNK_SKIPPED, CHUNK_AWAITED, CHUNK_WRITABLE } use;
    } chunks[MAX_CUBE_CHUNKS];
    bool whole; // all of the cube is written
} footprint;

void deliver_footprint(const pipeline *p, cube_pos at, footprint *out);

// Writes the chunks that have no bit in `*done`, none of which may be awaited, and sets theirs.
// `contents` is NULL if they are all 0.
wick_status deliver_cube(const pipeline *p, const footprint *area, const uint32_t *contents,
                         uint16_t *done, wick_error *error);

#endif
