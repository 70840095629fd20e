#include "commands/plane/tile_map.h"

// Also a combining accent, U+0300 to U+036F, as some systems save a letter and its accent apart.
static bool continues_character(block_text text) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    return text.length > 0 && ((bytes[0] & 0xc0) == 0x80 || bytes[0] == 0xcc ||
                               (bytes[0] == 0xcd && text.length > 1 && bytes[1] < 0xb0));
}

uint32_t tile_type_take(block_text *text) {
    uint32_t type = 0;
    do {
        type = type << 8 | (uint8_t)text->bytes[0];
        *text = text_from(*text, 1);
    } while (continues_character(*text));
    return type;
}

bool tile_map_add_row(tile_map *map, block_text row, problem *why) {
    if (text_has(row, ' ') || text_has(row, '\t'))
        return problem_set(why, "a row of the map has a blank in it; draw every tile with a "
                                "character, and close the map with 'end'");
    uint32_t width = 0;
    for (; row.length > 0; width++) {
        const uint32_t type = tile_type_take(&row);
        if (!buffer_append(&map->types, &type, sizeof type))
            return problem_set(why, "no memory for the map");
    }
    if (map->height > 0 && width != map->width)
        return problem_set(why, "this row has %u tiles, but the first has %u", width, map->width);
    map->width = width;
    map->height++;
    return true;
}

bool tile_map_has_type(const tile_map *map, uint32_t type) {
    const uint32_t *types = (const uint32_t *)map->types.bytes;
    for (size_t i = 0; i < map->types.size / sizeof type; i++)
        if (types[i] == type)
            return true;
    return false;
}
