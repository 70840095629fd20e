#include "commands/plane/tile_map.h"

#include <stdlib.h>

#include <utf8proc.h>

#include "minecraft/base/text.h"

#define CLUSTER_START '\xff'

// Returns new text, or NULL.
static char *transform(mc_text text, utf8proc_option_t options, mc_error *why) {
    utf8proc_uint8_t *result;
    const utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)text.bytes,
                                                 (utf8proc_ssize_t)text.length, &result, options);
    if (length < 0)
        mc_fail(why, "%s", utf8proc_errmsg(length));
    return (char *)result;
}

// Returns the text in NFC with CLUSTER_START before each grapheme cluster, or NULL. Free it.
// It takes two passes, because composing loses the marks.
static char *mark_clusters(mc_text text, mc_error *why) {
    char *composed = transform(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE, why);
    char *marked = composed ? transform(mc_text_of(composed), UTF8PROC_CHARBOUND, why) : NULL;
    free(composed);
    return marked;
}

static mc_text first_cluster_on(const char *marked) {
    return mc_text_of(marked + (*marked == CLUSTER_START));
}

static bool add_tile(tile_map *map, mc_text character, mc_error *why) {
    const mc_name_entry *entry = mc_names_add(&map->characters, &map->arena, character, NULL, NULL);
    return (entry && mc_put_bytes(&map->types, &entry->number, sizeof entry->number)) ||
           mc_fail(why, "no memory for the map");
}

bool tile_map_add_row(tile_map *map, mc_text row, mc_error *why) {
    if (mc_text_has(row, ' ') || mc_text_has(row, '\t'))
        return mc_fail(why, "a row of the map has a blank in it; draw every tile with a "
                            "character, and close the map with 'end'");
    char *marked = mark_clusters(row, why);
    if (!marked)
        return false;
    bool added = true;
    uint32_t width = 0;
    for (mc_text rest = first_cluster_on(marked); added && rest.length > 0; width++)
        added = add_tile(map, mc_text_take(&rest, CLUSTER_START), why);
    free(marked);
    if (added && map->height > 0 && width != map->width)
        return mc_fail(why, "this row has %u tiles, but the first has %u", width, map->width);
    map->width = width;
    map->height++;
    return added;
}

void tile_map_free(tile_map *map) {
    mc_buffer_free(&map->types);
    mc_arena_free(&map->arena);
}

bool tile_map_find_type(const tile_map *map, const char *character, uint32_t *type, mc_error *why) {
    char *marked = mark_clusters(mc_text_of(character), why);
    if (!marked)
        return false;
    const mc_name_entry *entry = mc_names_find(&map->characters, first_cluster_on(marked));
    free(marked);
    if (!entry)
        return mc_fail(why, "'%.40s' is not a character of the map", character);
    *type = entry->number;
    return true;
}
