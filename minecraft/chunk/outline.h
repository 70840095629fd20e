// The first pass of decoding: an outline is an index of where a chunk's tags lie in its NBT.
//
// Tags come in any order, and the data version that gives them their meaning is often the last. So
// this pass only notes where things are, and tells the game's layouts apart by their shape.

#ifndef MC_CHUNK_OUTLINE_H
#define MC_CHUNK_OUTLINE_H

#include "minecraft/base/buffer.h"
#include "minecraft/chunk/chunk.h"

typedef struct mc_section_outline {
    int32_t y;
    mc_nbt_type entry_type; // of the palette: MC_NBT_COMPOUND or MC_NBT_STRING
    size_t first_entry;     // in the chunk's `entries`
    size_t entry_count;     // 0 if the section stores no blocks
    mc_nbt_value indices;
    mc_nbt_value light[2];
    mc_nbt_value starlight_sky_state;
    bool is_repeat; // it equals the previous section except for y, and shares that one's spans
} mc_section_outline;

// Reused from chunk to chunk. Zeroed, it is ready.
typedef struct mc_chunk_outline {
    struct mc_chunk_tags {
        mc_nbt_value data_version, status, retrogen, x, z, lowest_section, starlight_version,
            biomes;
        // These two are by where they were found: 0 in the root, 1 in Level.
        mc_nbt_value light_on[2];
        unsigned section_lists[2];
        bool has_level;
        bool in_level; // Status was found there, and the game looks for the rest beside it
        bool has_starlight_states;
    } tags;
    mc_chunk_status status;
    size_t section_count;
    mc_section_outline sections[MC_MAX_SECTIONS];
    mc_buffer entries; // an mc_span for each entry of each palette
    bool out_of_memory;
} mc_chunk_outline;

// Gives MC_OK for a finished chunk of a version that can be read, and checks that its NBT is
// well-formed. A fault in an unfinished chunk is no damage, but makes its status
// MC_STATUS_EARLY. The outline points into `nbt`.
mc_outcome mc_outline_chunk(mc_chunk_outline *outline, mc_span nbt, mc_error *why);

// MC_VERSION_UNSTATED if there is none.
int32_t mc_outline_version(const mc_chunk_outline *outline);

#endif
