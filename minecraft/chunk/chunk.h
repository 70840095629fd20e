// A chunk, decoded: its blocks as the module takes them, and the light that was saved.

#ifndef MC_CHUNK_CHUNK_H
#define MC_CHUNK_CHUNK_H

#include <wick/light.h>

#include "minecraft/nbt/reader.h"

// A section's y is a signed byte.
#define MC_LOWEST_SECTION (-128)
#define MC_HIGHEST_SECTION 127
#define MC_MAX_SECTIONS 256

// The result of reading a chunk, or of one step of that. The last three set the error.
typedef enum mc_outcome {
    MC_OK,
    MC_ABSENT,
    MC_UNFINISHED, // the game has not generated all of it
    MC_OUTDATED,   // saved before 1.14
    MC_DAMAGED,    // the bytes are at fault, and the rest of the world may be sound
    MC_FAILED,     // the system refused memory or a file, so nothing is known of the bytes
} mc_outcome;

#define mc_damaged(why, ...) (mc_fail(why, __VA_ARGS__), MC_DAMAGED)

static inline mc_outcome mc_out_of_memory(mc_error *why) {
    mc_fail_memory(why, "out of memory");
    return MC_FAILED;
}

// What to keep of a chunk besides its blocks.
#define MC_KEEP_LIGHT 1U
#define MC_KEEP_NBT 2U
// Which chunks to decode besides the finished ones.
#define MC_KEEP_POPULATED 4U   // their outcome is still MC_UNFINISHED
#define MC_KEEP_UNPOPULATED 8U // they then count as finished

// How far the game has generated a chunk. The last two are finished.
typedef enum mc_chunk_status {
    MC_STATUS_EARLY,       // it has no terrain yet, or only a part
    MC_STATUS_UNPOPULATED, // terrain and caves, but no trees, ores or structures
    MC_STATUS_POPULATED,   // all its blocks, which the game uses to light its neighbours
    MC_STATUS_UPGRADED,    // finished before 1.18; the game has yet to extend it below y 0
    MC_STATUS_FULL,
} mc_chunk_status;

// In place of a level: the section was saved without an array. saved_light.h knows what that means.
#define MC_LIGHT_ABSENT 17U

// A vertical range of sections. A count of 0 means empty or unknown.
typedef struct mc_height {
    int32_t first_section;
    uint32_t section_count;
} mc_height;

typedef struct mc_section {
    const uint32_t *palette; // states of the block table
    const uint64_t *words;   // indices as a wick_view takes them; NULL if the palette has one entry
    uint32_t palette_count;
    uint8_t bits;    // for each index; 0 without words
    bool has_blocks; // some cell is not air
    // By kind of light: the level of all cells, WICK_LEVEL_MIXED with an array, or
    // MC_LIGHT_ABSENT.
    uint8_t levels[2];
    bool starlight_sky_dark; // Starlight says that an absent sky array means 0
    const uint8_t *arrays[2];
} mc_section;

// One allocation of `bytes`, from the block table's allocator. It never changes, so any number of
// threads may read it.
typedef struct mc_chunk {
    size_t bytes;
    int32_t x, z;
    wick_chunk_pos stated; // the position that its tags state, or else x and z
    int32_t data_version;
    mc_chunk_status status;
    mc_height height;          // the world's, as far as this chunk shows it
    mc_height filled;          // the smallest range that holds every block but air
    bool in_level;             // its tags lie in a Level compound, as before 1.18
    bool light_on;             // the game's isLightOn
    bool starlight;            // lit by Starlight, as Paper does
    bool has_starlight_states; // some section has a tag of Starlight's
    bool has_sky_light;        // some section was saved with any
    bool has_unknown_blocks;
    uint8_t compression; // how it was stored
    bool external;       // in a .mcc file
    size_t stored_size;  // of its stream
    mc_span nbt;         // with MC_KEEP_NBT, all of it, untouched
    // From the section below the world to the one above it.
    mc_section sections[];
} mc_chunk;

static inline bool mc_chunk_is_lit(const mc_chunk *chunk) {
    return chunk->status == MC_STATUS_FULL && (chunk->light_on || chunk->starlight);
}

// The game takes such a chunk's arrays as they are. It sets the mark some stages before `full`, so
// upgraded terrain that it is still extending downwards may have it too.
static inline bool mc_chunk_is_marked(const mc_chunk *chunk) {
    return chunk->light_on || mc_chunk_is_lit(chunk);
}

// A section that was not stored.
extern const mc_section mc_empty_section;

// Any y is valid: a section beyond the chunk's range is air with no saved light.
static inline const mc_section *mc_chunk_section(const mc_chunk *chunk, int32_t section_y) {
    int64_t index = (int64_t)section_y - chunk->height.first_section + 1;
    bool held = index >= 0 && index < chunk->height.section_count + 2;
    return held ? &chunk->sections[index] : &mc_empty_section;
}

// Fills a view that is zeroed but for its size. It lasts as long as the chunk.
void mc_section_view(const mc_section *section, wick_view *view);

// The state of one cell, by wick_cell_index.
uint32_t mc_section_state(const mc_section *section, uint32_t cell);

static inline bool mc_height_holds(mc_height height, int64_t section_y) {
    return section_y >= height.first_section &&
           section_y - height.first_section < height.section_count;
}

// The section of a range that is nearest to `y`.
static inline int32_t mc_height_nearest(mc_height height, int32_t y) {
    const int32_t last = height.first_section + (int32_t)height.section_count - 1;
    return y < height.first_section ? height.first_section : y > last ? last : y;
}

// The smallest range that holds both.
static inline mc_height mc_height_union(mc_height a, mc_height b) {
    if (a.section_count == 0 || b.section_count == 0)
        return a.section_count ? a : b;
    int32_t a_end = a.first_section + (int32_t)a.section_count;
    int32_t b_end = b.first_section + (int32_t)b.section_count;
    int32_t first = a.first_section < b.first_section ? a.first_section : b.first_section;
    return (mc_height){first, (uint32_t)((a_end > b_end ? a_end : b_end) - first)};
}

// A supplier whose `acquire` gives a const mc_chunk.
wick_supplier mc_chunk_supplier(void *context,
                                wick_status (*acquire)(void *context, int32_t x, int32_t z,
                                                       uint32_t access, void **chunk));

#endif
