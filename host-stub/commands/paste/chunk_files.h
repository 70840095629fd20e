// Reads single chunks from the three folders in which a dimension keeps them.

#ifndef HOST_COMMANDS_PASTE_CHUNK_FILES_H
#define HOST_COMMANDS_PASTE_CHUNK_FILES_H

#include "anvil/compression.h"
#include "anvil/dimension.h"
#include "anvil/reader.h"
#include "commands/paste/chunk_set.h"
#include "commands/paste/refusals.h"

// Undo files hold these numbers.
typedef enum chunk_folder {
    FOLDER_TERRAIN,
    FOLDER_ENTITIES,
    FOLDER_POI,
    CHUNK_FOLDERS
} chunk_folder;

// It keeps the latest region of each folder open, and must not move.
typedef struct chunk_files {
    const anvil_dimension *dimension;
    // The folder that holds the three. For a bare folder of regions it is that folder, and the
    // other two are empty strings.
    char home[PATH_MAX];
    char folders[CHUNK_FOLDERS][PATH_MAX];
    region_file regions[CHUNK_FOLDERS];
    bool is_open[CHUNK_FOLDERS];
    anvil_reader *reader;
    mc_buffer stored;
    anvil_inflater inflater;
} chunk_files;

// It must be closed even after a failure.
bool chunk_files_open(chunk_files *files, const anvil_dimension *dimension, mc_blocks *blocks,
                      mc_error *why);
void chunk_files_close(chunk_files *files);

// Makes the next read open the folder's region again.
void chunk_files_forget(chunk_files *files, chunk_folder folder);

// What these two give lasts until the next read. Of an absent chunk, it is zeroed.
mc_outcome chunk_files_stream(chunk_files *files, chunk_folder folder, wick_chunk_pos at,
                              stored_chunk *stored, mc_error *why);
// Fails on damage.
bool chunk_files_nbt(chunk_files *files, chunk_folder folder, wick_chunk_pos at,
                     stored_chunk *stored, mc_span *nbt, mc_nbt_value *root, mc_error *why);

// Gives each chunk of the set, with its light and NBT, to `visit`. It then fails if any does not
// exist or is unfinished, and names those.
typedef bool chunk_visitor(void *context, size_t index, const mc_chunk *chunk, mc_error *why);
bool chunk_files_visit(chunk_files *files, const chunk_set *chunks, chunk_visitor *visit,
                       void *context, mc_error *why);

// Makes a folder in `home` if it is not there, for whoever owns the regions.
bool chunk_files_make_folder(const chunk_files *files, const char *path, mc_error *why);

#endif
