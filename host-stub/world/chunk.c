#include "world/chunk.h"

#include <stdlib.h>
#include <string.h>

// The two kinds of light are adjacent in memory, so one loop from the first covers both.
static size_t light_entries(uint32_t section_count) {
    return 2 * ((size_t)section_count + 2);
}

host_chunk *host_chunk_create(int32_t x, int32_t z, uint32_t section_count) {
    const size_t entries = light_entries(section_count);
    host_chunk *chunk = calloc(1, sizeof *chunk + section_count * sizeof(host_section) +
                                      entries * (sizeof(uint8_t *) + sizeof(uint8_t)));
    if (!chunk)
        return NULL;
    chunk->x = x;
    chunk->z = z;
    chunk->section_count = section_count;
    chunk->arrays[0] = (uint8_t **)(chunk->sections + section_count);
    chunk->arrays[1] = chunk->arrays[0] + entries / 2;
    chunk->levels[0] = (uint8_t *)(chunk->arrays[0] + entries);
    chunk->levels[1] = chunk->levels[0] + entries / 2;
    memset(chunk->levels[0], HOST_LIGHT_UNKNOWN, entries);
    return chunk;
}

void host_chunk_destroy(host_chunk *chunk) {
    if (!chunk)
        return;
    host_chunk_drop_light(chunk);
    for (uint32_t i = 0; i < chunk->section_count; i++) {
        host_section_fill(&chunk->sections[i], 0);
        if (chunk->extras)
            host_extras_free(&chunk->extras[i]);
    }
    free(chunk->extras);
    free(chunk->heightmap);
    free(chunk);
}

host_extras *host_chunk_ensure_extras(host_chunk *chunk, uint32_t index) {
    if (!chunk->extras)
        chunk->extras = calloc(chunk->section_count, sizeof *chunk->extras);
    return chunk->extras ? &chunk->extras[index] : NULL;
}

bool host_chunk_store_light(host_chunk *chunk, uint32_t kind, uint32_t index, uint32_t level,
                            const uint8_t *array) {
    uint8_t **kept = &chunk->arrays[kind][index];
    if (level == WICK_LEVEL_MIXED) {
        if (!*kept)
            *kept = malloc(WICK_LIGHT_BYTES);
        if (!*kept)
            return false;
        memcpy(*kept, array, WICK_LIGHT_BYTES);
    } else if (*kept) {
        free(*kept);
        *kept = NULL;
    }
    chunk->levels[kind][index] = (uint8_t)level;
    return true;
}

bool host_chunk_has_light(const host_chunk *chunk, uint32_t kind, uint32_t index, uint32_t level,
                          const uint8_t *array) {
    return chunk->levels[kind][index] == level &&
           (level != WICK_LEVEL_MIXED ||
            memcmp(chunk->arrays[kind][index], array, WICK_LIGHT_BYTES) == 0);
}

void host_chunk_drop_light(host_chunk *chunk) {
    for (size_t i = 0; i < light_entries(chunk->section_count); i++) {
        free(chunk->arrays[0][i]);
        chunk->arrays[0][i] = NULL;
        chunk->levels[0][i] = HOST_LIGHT_UNKNOWN;
    }
    chunk->trusted = false;
}

void host_chunk_unload(host_chunk *chunk, bool trusted) {
    chunk->loaded = false;
    chunk->trusted = trusted;
    if (!trusted)
        host_chunk_drop_light(chunk);
}
