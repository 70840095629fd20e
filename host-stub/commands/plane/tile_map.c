#include "commands/plane/tile_map.h"

#include <stdlib.h>

#include <utf8proc.h>

#include "minecraft/base/text.h"

#define CLUSTER_START '\xff'

// Returns new text, or NULL.
static char *transform(block_text text, utf8proc_option_t options, problem *why) {
    utf8proc_uint8_t *result;
    const utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)text.bytes,
                                                 (utf8proc_ssize_t)text.length, &result, options);
    if (length < 0)
        problem_set(why, "%s", utf8proc_errmsg(length));
    return (char *)result;
}

// Returns the text in NFC with CLUSTER_START before each grapheme cluster, or NULL. Free it.
// It takes two passes, because composing loses the marks.
static char *mark_clusters(block_text text, problem *why) {
    char *composed = transform(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE, why);
    char *marked = composed ? transform(text_of(composed), UTF8PROC_CHARBOUND, why) : NULL;
    free(composed);
    return marked;
}

static block_text first_cluster_on(const char *marked) {
    return text_of(marked + (*marked == CLUSTER_START));
}

static bool add_tile(tile_map *map, block_text character, problem *why) {
    const name_entry *entry = name_index_add(&map->characters, &map->arena, character, NULL, NULL);
    return (entry && buffer_append(&map->types, &entry->number, sizeof entry->number)) ||
           problem_set(why, "no memory for the map");
}

bool tile_map_add_row(tile_map *map, block_text row, problem *why) {
    if (text_has(row, ' ') || text_has(row, '\t'))
        return problem_set(why, "a row of the map has a blank in it; draw every tile with a "
                                "character, and close the map with 'end'");
    char *marked = mark_clusters(row, why);
    if (!marked)
        return false;
    bool added = true;
    uint32_t width = 0;
    for (block_text rest = first_cluster_on(marked); added && rest.length > 0; width++)
        added = add_tile(map, text_take(&rest, CLUSTER_START), why);
    free(marked);
    if (added && map->height > 0 && width != map->width)
        return problem_set(why, "this row has %u tiles, but the first has %u", width, map->width);
    map->width = width;
    map->height++;
    return added;
}

void tile_map_free(tile_map *map) {
    buffer_free(&map->types);
    block_arena_free(&map->arena);
}

bool tile_map_find_type(const tile_map *map, const char *character, uint32_t *type, problem *why) {
    char *marked = mark_clusters(text_of(character), why);
    if (!marked)
        return false;
    const name_entry *entry = name_index_find(&map->characters, first_cluster_on(marked));
    free(marked);
    if (!entry)
        return problem_set(why, "'%.40s' is not a character of the map", character);
    *type = entry->number;
    return true;
}
