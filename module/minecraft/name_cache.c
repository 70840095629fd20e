#include "minecraft/name_cache.h"

// Room for every vanilla state twice over. Only a hostile chunk has more distinct names.
enum { MOST_BYTES = 32 << 20, ENTRY_OVERHEAD = 128 };

typedef struct cached_answer {
    size_t length;
    char bytes[];
} cached_answer;

void name_cache_init(name_cache *cache, const mc_allocator *allocator) {
    *cache = (name_cache){.arena.allocator = allocator};
    mutex_init(&cache->lock);
}

void name_cache_clear(name_cache *cache) {
    const mc_allocator *allocator = cache->arena.allocator;
    name_cache_free(cache);
    name_cache_init(cache, allocator);
}

void name_cache_free(name_cache *cache) {
    mc_arena_free(&cache->arena);
    mutex_destroy(&cache->lock);
}

mc_text name_cache_find(const name_cache *cache, cache_topic topic, mc_text question) {
    const mc_name_entry *entry = mc_names_find(&cache->topics[topic], question);
    const cached_answer *found = entry ? entry->value : NULL;
    return found ? (mc_text){found->bytes, found->length} : (mc_text){0};
}

void name_cache_add(name_cache *cache, cache_topic topic, mc_text question, mc_text answer) {
    const size_t bytes = question.length + answer.length + ENTRY_OVERHEAD;
    mutex_lock(&cache->lock);
    cached_answer *copy = bytes <= MOST_BYTES - cache->bytes
                              ? mc_arena_allocate(&cache->arena, sizeof *copy + answer.length, NULL)
                              : NULL;
    if (copy) {
        cache->bytes += bytes;
        copy->length = answer.length;
        memcpy(copy->bytes, answer.bytes, answer.length);
        mc_names_add(&cache->topics[topic], &cache->arena, question, copy, NULL);
    }
    mutex_unlock(&cache->lock);
}
