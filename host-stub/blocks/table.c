#include "blocks/table.h"

#include <pthread.h>
#include <stdlib.h>

#include "blocks/text_file.h"

static void lock(void *mutex, bool take) {
    (take ? pthread_mutex_lock : pthread_mutex_unlock)(mutex);
}

mc_blocks *block_table_create(mc_error *why) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    return mc_blocks_create(NULL, lock, &mutex, why);
}

bool block_table_load_file(mc_blocks *table, const char *path, mc_error *why) {
    char *text = text_file_read(path, why);
    if (!text)
        return false;
    const bool loaded = mc_blocks_load_text(table, path, mc_text_of(text_lower(text)), why);
    free(text);
    return loaded;
}
