// A chunk, decoded: its blocks as the module takes them, and the light that was saved.

#ifndef MC_CHUNK_CHUNK_H
#define MC_CHUNK_CHUNK_H

#include <wick/light.h>

#include "minecraft/nbt/reader.h"

// A section's y is a signed byte.
#define ANVIL_LOWEST_SECTION (-128)
#define ANVIL_HIGHEST_SECTION 127
#define ANVIL_MAX_SECTIONS 256

// The result of reading a chunk, or of one step of that. The last three set the error.
typedef enum anvil_outcome {
    ANVIL_OK,
    ANVIL_ABSENT,
    ANVIL_UNFINISHED, // the game has not generated all of it
    ANVIL_OUTDATED,   // saved before 1.14
    ANVIL_DAMAGED,    // the bytes are at fault, and the rest of the world may be sound
    ANVIL_FAILED,     // the system refused memory or a file, so nothing is known of the bytes
} anvil_outcome;

#define anvil_damaged(why, ...) (problem_set(why, __VA_ARGS__), ANVIL_DAMAGED)

static inline anvil_outcome anvil_out_of_memory(problem *why) {
    mc_fail_memory(why, "out of memory");
    return ANVIL_FAILED;
}

// What to keep of a chunk besides its blocks.
#define ANVIL_KEEP_LIGHT 1U
#define ANVIL_KEEP_NBT 2U
// Which chunks to decode besides the finished ones.
#define ANVIL_KEEP_POPULATED 4U   // their outcome is still ANVIL_UNFINISHED
#define ANVIL_KEEP_UNPOPULATED 8U // they then count as finished

// How far the game has generated a chunk. The last two are finished.
typedef enum anvil_status {
    ANVIL_STATUS_EARLY,       // it has no terrain yet, or only a part
    ANVIL_STATUS_UNPOPULATED, // terrain and caves, but no trees, ores or structures
    ANVIL_STATUS_POPULATED,   // all its blocks, which the game uses to light its neighbours
    ANVIL_STATUS_UPGRADED,    // finished before 1.18; the game has yet to extend it below y 0
    ANVIL_STATUS_FULL,
} anvil_status;

// In place of a level: the section was saved without an array. saved_light.h knows what that means.
#define ANVIL_LIGHT_ABSENT 17U

// A vertical range of sections. A count of 0 means empty or unknown.
typedef struct anvil_height {
    int32_t first_section;
    uint32_t section_count;
} anvil_height;

typedef struct anvil_section {
    const uint32_t *palette; // states of the block table
    const uint64_t *words;   // indices as a wick_view takes them; NULL if the palette has one entry
    uint32_t palette_count;
    uint8_t bits;    // for each index; 0 without words
    bool has_blocks; // some cell is not air
    // By kind of light: the level of all cells, WICK_LEVEL_MIXED with an array, or
    // ANVIL_LIGHT_ABSENT.
    uint8_t levels[2];
    bool starlight_sky_dark; // Starlight says that an absent sky array means 0
    const uint8_t *arrays[2];
} anvil_section;

// One allocation of `bytes`, from the block table's allocator. It never changes, so any number of
// threads may read it.
typedef struct anvil_chunk {
    size_t bytes;
    int32_t x, z;
    wick_chunk_pos stated; // the position that its tags state, or else x and z
    int32_t data_version;
    anvil_status status;
    anvil_height height;       // the world's, as far as this chunk shows it
    anvil_height filled;       // the smallest range that holds every block but air
    bool in_level;             // its tags lie in a Level compound, as before 1.18
    bool light_on;             // the game's isLightOn
    bool starlight;            // lit by Starlight, as Paper does
    bool has_starlight_states; // some section has a tag of Starlight's
    bool has_sky_light;        // some section was saved with any
    bool has_unknown_blocks;
    uint8_t compression; // how it was stored
    bool external;       // in a .mcc file
    size_t stored_size;  // of its stream
    nbt_span nbt;        // with ANVIL_KEEP_NBT, all of it, untouched
    // From the section below the world to the one above it.
    anvil_section sections[];
} anvil_chunk;

static inline bool anvil_chunk_is_lit(const anvil_chunk *chunk) {
    return chunk->status == ANVIL_STATUS_FULL && (chunk->light_on || chunk->starlight);
}

// A section that was not stored.
extern const anvil_section anvil_empty_section;

// Any y is valid: a section beyond the chunk's range is air with no saved light.
static inline const anvil_section *anvil_chunk_section(const anvil_chunk *chunk,
                                                       int32_t section_y) {
    int64_t index = (int64_t)section_y - chunk->height.first_section + 1;
    bool held = index >= 0 && index < chunk->height.section_count + 2;
    return held ? &chunk->sections[index] : &anvil_empty_section;
}

// Fills a view that is zeroed but for its size. It lasts as long as the chunk.
void anvil_section_view(const anvil_section *section, wick_view *view);

// The state of one cell, by wick_cell_index.
uint32_t anvil_section_state(const anvil_section *section, uint32_t cell);

// The smallest range that holds both.
static inline anvil_height anvil_height_union(anvil_height a, anvil_height b) {
    if (a.section_count == 0 || b.section_count == 0)
        return a.section_count ? a : b;
    int32_t a_end = a.first_section + (int32_t)a.section_count;
    int32_t b_end = b.first_section + (int32_t)b.section_count;
    int32_t first = a.first_section < b.first_section ? a.first_section : b.first_section;
    return (anvil_height){first, (uint32_t)((a_end > b_end ? a_end : b_end) - first)};
}

// A supplier whose `acquire` gives a const anvil_chunk.
wick_supplier anvil_supplier(void *context,
                             wick_status (*acquire)(void *context, int32_t x, int32_t z,
                                                    uint32_t access, void **chunk));

#endif
