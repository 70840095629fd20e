// What importing and exporting share. They convert between the game's NBT and a store, and give
// back the same bytes.
//
// Blocks, biomes, light, heightmaps and block entities go into the store as such. The chunk's data
// is a template: its NBT, with a placeholder for each part that the store gives back exactly. So
// whatever is unusual stays in the template as it is.

#ifndef HOST_PACK_CONVERT_CONVERTER_H
#define HOST_PACK_CONVERT_CONVERTER_H

#include "minecraft/chunk/chunk.h"
#include "minecraft/chunk/paletted.h"
#include "minecraft/template/dictionary.h"
#include "pack/convert/store_ref.h"

// For one thread at a time.
typedef struct chunk_converter {
    store_ref store;
    mc_blocks *blocks;
    mc_height height;
    bool has_sky;
    mc_dictionary dictionary;
    mc_buffer data, payload; // scratch
    mc_buffer expanded, skeleton;
    wick_error error;
} chunk_converter;

// Takes a store whose registry is the table's. Close it in any case; the store stays.
bool converter_open(chunk_converter *converter, const store_ref *store, mc_blocks *blocks,
                    mc_error *why);
void converter_close(chunk_converter *converter);

// These two fill the converter's `data` and `payload`.
bool converter_read_chunk_data(chunk_converter *converter, int32_t x, int32_t z, mc_error *why);
bool converter_read_payload(chunk_converter *converter, int32_t x, int32_t y, int32_t z,
                            mc_error *why);

// Gives current states for legacy ones, as a pack does, which holds only their names.
bool converter_read_section(chunk_converter *converter, int32_t x, int32_t section_y, int32_t z,
                            bool biomes, mc_paletted *out, mc_error *why);

// Makes a call on the converter's store, whose first two arguments and last are supplied.
#define CONVERTER_CALL(converter, why, call, ...)                                                  \
    store_ok((converter)->store.api->call((converter)->store.engine, (converter)->store.handle,    \
                                          __VA_ARGS__, &(converter)->error),                       \
             &(converter)->error, why)

#endif
