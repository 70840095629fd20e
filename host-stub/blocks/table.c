#include "blocks/table.h"

#include <stdlib.h>

#include "blocks/text_file.h"
#include "minecraft/base/text.h"

bool block_table_load_file(block_table *table, const char *path, problem *why) {
    char *text = text_file_read(path, why);
    if (!text)
        return problem_prefix(why, "%s", path);
    const bool loaded = block_table_load_text(table, path, text_of(text_lower(text)), why);
    free(text);
    return loaded;
}
