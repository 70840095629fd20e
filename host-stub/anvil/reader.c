#include "anvil/reader.h"

#include <stdlib.h>

#include "anvil/compression.h"
#include "minecraft/chunk/decode.h"

struct anvil_reader {
    mc_buffer stored;
    anvil_inflater inflater;
    mc_decoder decoder;
};

anvil_reader *anvil_reader_create(mc_blocks *blocks, mc_height declared_height, mc_error *why) {
    anvil_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        mc_out_of_memory(why);
        return NULL;
    }
    reader->decoder.blocks = blocks;
    reader->decoder.declared_height = declared_height;
    return reader;
}

void anvil_reader_destroy(anvil_reader *reader) {
    if (!reader)
        return;
    mc_buffer_free(&reader->stored);
    anvil_inflater_free(&reader->inflater);
    mc_decoder_free(&reader->decoder);
    free(reader);
}

// The game loads a chunk where it lies, whatever position it states, so regions may be renamed. But
// to be another chunk of the same region means that the header points to the wrong sectors.
static bool is_another_chunk(const region_file *region, const mc_chunk *chunk) {
    wick_chunk_pos stated = chunk->stated;
    return (stated.x != chunk->x || stated.z != chunk->z) &&
           region_holds(region->position, stated) &&
           region->locations[region_slot(stated.x, stated.z)] != 0;
}

mc_outcome anvil_decode_stored(anvil_reader *reader, const stored_chunk *stored, int32_t x,
                               int32_t z, unsigned keep, mc_chunk **chunk, mc_error *why) {
    *chunk = NULL;
    mc_span nbt;
    const mc_outcome outcome = anvil_inflate(&reader->inflater, stored->compression, stored->bytes,
                                             ANVIL_MAX_CHUNK_BYTES, &nbt, why);
    return outcome == MC_OK ? mc_decode_chunk(&reader->decoder, nbt, x, z, keep, chunk, why)
                            : outcome;
}

mc_outcome anvil_read_chunk(anvil_reader *reader, const region_file *region, int32_t x, int32_t z,
                            unsigned keep, mc_chunk **chunk, mc_error *why) {
    *chunk = NULL;
    stored_chunk stored;
    mc_outcome outcome = region_read(region, x, z, &reader->stored, &stored, why);
    if (outcome == MC_OK)
        outcome = anvil_decode_stored(reader, &stored, x, z, keep, chunk, why);
    if (*chunk && is_another_chunk(region, *chunk)) {
        if (outcome == MC_OK)
            outcome = mc_damaged(why, "it says that it is chunk %d, %d", (*chunk)->stated.x,
                                 (*chunk)->stated.z);
        free(*chunk);
        *chunk = NULL;
    }
    if (*chunk) {
        (*chunk)->compression = (uint8_t)stored.compression;
        (*chunk)->external = stored.external;
        (*chunk)->stored_size = stored.bytes.size;
    }
    if (outcome == MC_DAMAGED || outcome == MC_FAILED)
        mc_error_prefix(why, "%s: chunk %d, %d", region->path, x, z);
    return outcome;
}

mc_chunk_status anvil_reader_status(const anvil_reader *reader) {
    return reader->decoder.outline.status;
}
