// Writes a region with some of its chunks replaced, added or removed.
//
// Only the sectors of the replaced chunks are used again. Every other byte stays at its offset:
// damaged and overlapping chunks, and sectors that the header does not list.

#ifndef HOST_ANVIL_REGION_EDIT_H
#define HOST_ANVIL_REGION_EDIT_H

#include "anvil/region.h"

// Zeroed, it changes nothing.
typedef struct region_edit {
    struct edited_chunk {
        uint8_t *bytes; // its head and its stream; NULL if the chunk stays as it is
        size_t size;
        uint32_t timestamp;
        bool is_removed;
    } chunks[REGION_CHUNKS];
    const char *model; // optional: a region that is new gets the owner and mode of this file
} region_edit;

// Copies the chunk for these world coordinates. It goes into a .mcc file if it says so, or if it is
// too large for the region. A timestamp of 0 keeps the old one.
// Threads: any number at once, for different chunks.
bool region_edit_put(region_edit *edit, int32_t x, int32_t z, const stored_chunk *chunk,
                     mc_error *why);

void region_edit_remove(region_edit *edit, int32_t x, int32_t z);

// Says why the game, or we, could not read such a chunk back, as words to follow "it would". NULL
// if nothing stands in the way.
const char *region_obstacle(const stored_chunk *chunk, size_t nbt_size, int32_t data_version);

bool region_edit_is_empty(const region_edit *edit);

// Writes the edited region over `old`, or into another folder if `copy_folder` is not NULL. `old`
// may be absent. It fails if the file has changed since `old` was opened.
//
// Every file is synced before any is renamed, and .mcc files are in place before their region. So
// after a failure or a crash the region file is wholly old or wholly new, and each .mcc file too.
// No .mcc file is removed, as a reader of the old region may need it. So a chunk that was external
// should stay so, in the same compression.
bool region_edit_write(const region_edit *edit, const region_file *old, const char *copy_folder,
                       mc_error *why);

void region_edit_free(region_edit *edit);

#endif
