// Remembers what the host has answered about names, as a world repeats a few thousand of them
// millions of times, and a callback into another language is slow. Any thread may use it.

#ifndef WICK_MINECRAFT_NAME_CACHE_H
#define WICK_MINECRAFT_NAME_CACHE_H

#include "base/platform.h"
#include "minecraft/base/name_index.h"

// A question is a topic and some bytes, and its answer is bytes too.
typedef enum cache_topic {
    ID_OF_COMPOUND, // a palette's entry, by its NBT
    ID_OF_STRING,
    ID_OF_BIOME,
    NAME_OF_ID,
    CACHE_TOPICS
} cache_topic;

typedef struct name_cache {
    mutex lock; // held to add
    mc_arena arena;
    size_t bytes;
    mc_names topics[CACHE_TOPICS];
} name_cache;

void name_cache_init(name_cache *cache, const mc_allocator *allocator);
// No other thread may be using it, for these two.
void name_cache_clear(name_cache *cache);
void name_cache_free(name_cache *cache);

// The answer lasts until the cache is cleared. Its `bytes` is NULL if there is none.
mc_text name_cache_find(const name_cache *cache, cache_topic topic, mc_text question);
// Does nothing if the cache is full, or memory is refused.
void name_cache_add(name_cache *cache, cache_topic topic, mc_text question, mc_text answer);

#endif
