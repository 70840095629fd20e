// Parses the text of a blocks file, whose form docs/blocks.md describes.

#ifndef MC_BLOCKS_BLOCKS_FILE_H
#define MC_BLOCKS_BLOCKS_FILE_H

#include "minecraft/blocks/catalogue.h"

// A failure gives `name`, the line and the cause. Rows before that line stay in the catalogue.
bool mc_blocks_file_parse(mc_catalogue *catalogue, const char *name, mc_text text, mc_error *why);

#endif
