#include "blocks/table.h"

#include <pthread.h>
#include <stdlib.h>

#include "blocks/text_file.h"

static void lock(void *mutex, bool take) {
    (take ? pthread_mutex_lock : pthread_mutex_unlock)(mutex);
}

block_table *block_table_create(problem *why) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    return mc_blocks_create(NULL, lock, &mutex, why);
}

bool block_table_load_file(block_table *table, const char *path, problem *why) {
    char *text = text_file_read(path, why);
    if (!text)
        return problem_prefix(why, "%s", path);
    const bool loaded = block_table_load_text(table, path, text_of(text_lower(text)), why);
    free(text);
    return loaded;
}
