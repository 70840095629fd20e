// Reads a blocks file, whose form docs/blocks.md describes.

#ifndef HOST_BLOCKS_STATE_FILE_H
#define HOST_BLOCKS_STATE_FILE_H

#include "blocks/catalogue.h"

// A failure names the file, the line and the cause. Rows before that line stay in the catalogue.
bool state_file_load(block_catalogue *catalogue, const char *path, problem *why);

#endif
