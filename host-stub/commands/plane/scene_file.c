#include "commands/plane/scene_file.h"

#include <stdlib.h>
#include <strings.h>

#include "blocks/text_file.h"
#include "minecraft/base/text.h"
#include "scenario/words.h"

enum { DEFAULT_CELLS_PER_TILE = 6 };

// Far below the module's limit, so that a typo cannot use up the memory.
#define MAX_SCENE_CELLS (1U << 22)

typedef struct choice {
    const char *name;
    uint32_t value;
} choice;

// Takes a word in any case, and finds it as find_choice does.
static const void *take_choice(words *line, const void *table, size_t stride, mc_error *why) {
    char word[64];
    snprintf(word, sizeof word, "%s", take_word(line));
    return find_choice(text_lower(word), table, stride, why);
}

// The module checks the range, and says what it is.
static bool take_place(words *line, int32_t *x, int32_t *y, mc_error *why) {
    return take_int32(line, "X", 0, INT32_MAX, x, why) &&
           take_int32(line, "Y", 0, INT32_MAX, y, why);
}

static bool take_radius(words *line, uint32_t *radius, mc_error *why) {
    return take_int32(line, "RADIUS", 0, WICK_MAX_PLANE_RADIUS, (int32_t *)radius, why);
}

static bool take_colour(words *line, uint32_t *colour, mc_error *why) {
    const char *word = take_word(line);
    if (strlen(word) != 6 || strspn(word, "0123456789abcdefABCDEF") != 6)
        return mc_fail(why, "COLOUR is '%.40s', not six hexadecimal digits such as ffc080", word);
    *colour = (uint32_t)strtoul(word, NULL, 16);
    return true;
}

static bool keep(mc_buffer *items, const void *item, size_t size, mc_error *why) {
    return mc_put_bytes(items, item, size) || mc_fail(why, "no memory for the scene");
}

static bool read_map(plane_scene *s, words *line, mc_error *why) {
    if (s->plane)
        return mc_fail(why, "a scene has only one map");
    s->cells_per_tile = DEFAULT_CELLS_PER_TILE;
    return !words_left(line) ||
           take_int32(line, "CELLS_PER_TILE", 1, INT16_MAX, &s->cells_per_tile, why);
}

static bool read_floor(plane_scene *s, words *line, mc_error *why) {
    floor_colour floor;
    return tile_map_find_type(&s->map, take_word(line), &floor.type, why) &&
           take_colour(line, &floor.colour, why) && keep(&s->floors, &floor, sizeof floor, why);
}

static bool read_door(plane_scene *s, words *line, mc_error *why) {
    static const choice sides[] = {{"north", WICK_SIDE_NORTH},
                                   {"east", WICK_SIDE_EAST},
                                   {"south", WICK_SIDE_SOUTH},
                                   {"west", WICK_SIDE_WEST},
                                   {0}};
    static const choice doors[] = {{"open", WICK_DOOR_OPEN}, {"closed", WICK_DOOR_CLOSED}, {0}};
    int32_t x, y;
    if (!take_place(line, &x, &y, why))
        return false;
    const choice *side = take_choice(line, sides, sizeof *sides, why);
    const choice *door = side ? take_choice(line, doors, sizeof *doors, why) : NULL;
    return door && SCENE_CALL(s, why, set_door, s->plane, x, y, side->value, door->value);
}

static bool read_object(plane_scene *s, words *line, mc_error *why) {
    int32_t x, y;
    if (!take_place(line, &x, &y, why))
        return false;
    int32_t x2 = x, y2 = y;
    // The corners first, so that one outside the plane is the cell that is named.
    if ((words_left(line) && !take_place(line, &x2, &y2, why)) ||
        !SCENE_CALL(s, why, set_object, s->plane, x, y, 1) ||
        !SCENE_CALL(s, why, set_object, s->plane, x2, y2, 1))
        return false;
    for (int row = 0; row <= abs(y2 - y); row++)
        for (int column = 0; column <= abs(x2 - x); column++)
            if (!SCENE_CALL(s, why, set_object, s->plane, (x < x2 ? x : x2) + column,
                            (y < y2 ? y : y2) + row, 1))
                return false;
    return true;
}

static bool read_light(plane_scene *s, words *line, mc_error *why) {
    wick_plane_light_options light = {.size = sizeof light};
    wick_handle handle;
    return take_place(line, &light.x, &light.y, why) && take_radius(line, &light.radius, why) &&
           take_colour(line, &light.colour, why) &&
           SCENE_CALL(s, why, add_light, s->plane, &light, &handle) &&
           keep(&s->lights, &light, sizeof light, why);
}

static bool read_ambient(plane_scene *s, words *line, mc_error *why) {
    wick_ambient_options ambient = {.size = sizeof ambient};
    wick_handle handle;
    return take_place(line, &ambient.x, &ambient.y, why) &&
           take_colour(line, &ambient.colour, why) &&
           SCENE_CALL(s, why, add_ambient, s->plane, &ambient, &handle);
}

static bool read_viewer(plane_scene *s, words *line, mc_error *why) {
    wick_plane_viewer viewer;
    uint32_t unwanted;
    // This query fails for a viewer outside the plane, while the error can still name its line.
    return take_place(line, &viewer.x, &viewer.y, why) && take_radius(line, &viewer.radius, why) &&
           SCENE_CALL(s, why, get_object, s->plane, viewer.x, viewer.y, &unwanted) &&
           keep(&s->viewers, &viewer, sizeof viewer, why);
}

typedef struct statement {
    const char *name, *arguments;
    size_t least, most; // words after the name
    bool (*read)(plane_scene *s, words *line, mc_error *why);
} statement;

static const statement statements[] = {
    {"map", "[CELLS_PER_TILE]", 0, 1, read_map},
    {"floor", "CHARACTER COLOUR", 2, 2, read_floor},
    {"door", "X Y SIDE open|closed", 4, 4, read_door},
    {"object", "X Y [X2 Y2]", 2, 4, read_object},
    {"light", "X Y RADIUS COLOUR", 4, 4, read_light},
    {"ambient", "X Y COLOUR", 3, 3, read_ambient},
    {"viewer", "X Y RADIUS", 3, 3, read_viewer},
    {0},
};

static bool read_statement(plane_scene *s, char *text, mc_error *why) {
    const bool has_comment = strchr(text, '#');
    words line;
    if (!words_split(text, &line, why))
        return false;
    if (line.count == 0)
        return true;
    const statement *found = take_choice(&line, statements, sizeof *statements, why);
    if (!found)
        return false;
    if (!s->plane && found->read != read_map)
        return mc_fail(why, "a scene must open with its map");
    const bool too_few = line.count - 1 < found->least;
    if (too_few || line.count - 1 > found->most)
        return mc_fail(why, "expected: %s %s%s", found->name, found->arguments,
                       too_few && has_comment ? " ('#' starts a comment)" : "");
    return found->read(s, &line, why);
}

static bool is_end(mc_text row) {
    mc_text word = row;
    word = mc_text_trim(mc_text_take(&word, '#'));
    // A row of the map may well be "end###".
    return word.length == 3 && strncasecmp(word.bytes, "end", 3) == 0 &&
           (row.length == 3 || mc_text_is_blank(row.bytes[3]));
}

static bool read_row(plane_scene *s, mc_text row, mc_error *why) {
    if (!is_end(row))
        return row.length == 0 || tile_map_add_row(&s->map, row, why);
    if (s->map.height == 0)
        return mc_fail(why, "the map has no rows");
    const uint64_t tiles = (uint64_t)s->map.width * s->map.height;
    if (tiles * s->cells_per_tile * s->cells_per_tile > MAX_SCENE_CELLS)
        return mc_fail(why, "%u by %u tiles of %d by %d cells are more than the limit of %u cells",
                       s->map.width, s->map.height, s->cells_per_tile, s->cells_per_tile,
                       MAX_SCENE_CELLS);
    const wick_plane_options options = {sizeof options, s->map.width, s->map.height,
                                        s->cells_per_tile, (const uint32_t *)s->map.types.bytes};
    return SCENE_CALL(s, why, create_plane, &options, &s->plane);
}

static bool read_lines(plane_scene *s, char *text, const char *path, mc_error *why) {
    size_t map_line = 0;
    for (size_t number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        const bool in_map = map_line && !s->plane;
        if (!(in_map ? read_row(s, mc_text_trim(mc_text_of(line)), why)
                     : read_statement(s, line, why)))
            return mc_error_prefix(why, "%s:%zu", path, number);
        if (!map_line && s->cells_per_tile)
            map_line = number;
    }
    if (!map_line)
        return mc_fail(why, "%s: it holds no map", path);
    return s->plane || mc_fail(why, "%s:%zu: the map is not closed with 'end'", path, map_line);
}

// A session has a registry, though a plane never asks it.
static wick_status describe_nothing(void *context, uint32_t state, wick_block_info *info) {
    (void)context, (void)state, (void)info;
    return WICK_ABSENT;
}

bool plane_scene_open(plane_scene *s, const char *path, const common_options *common,
                      mc_error *why) {
    *s = (plane_scene){0};
    char *text = text_file_read(path, why);
    if (!text)
        return false;
    const wick_registry no_blocks = {.size = sizeof no_blocks, .describe = describe_nothing};
    const bool opened = session_open(&s->wick, common, &no_blocks, why);
    const bool read = opened &&
                      session_bind(&s->wick, WICK_PLANE_API, &s->api, sizeof s->api, why) &&
                      read_lines(s, text, path, why);
    if (opened && !read)
        plane_scene_close(s);
    free(text);
    return read;
}

void plane_scene_close(plane_scene *s) {
    session_close(&s->wick);
    tile_map_free(&s->map);
    mc_buffer_free(&s->floors);
    mc_buffer_free(&s->lights);
    mc_buffer_free(&s->viewers);
}
