#include "scenario/arguments.h"

#include "cli/format.h"
#include "minecraft/base/text.h"

static void put_in_order(int32_t *low, int32_t *high) {
    const int32_t first = *low;
    if (first > *high) {
        *low = *high;
        *high = first;
    }
}

static bool check_chunk_count(const chunk_range *range, mc_error *why) {
    const uint64_t count =
        (uint64_t)(range->max.x - range->min.x + 1) * (uint64_t)(range->max.z - range->min.z + 1);
    return count <= MAX_RANGE_CHUNKS ||
           mc_fail(why, "this line names %s chunks; the limit is %s", cli_count(count).text,
                   cli_count(MAX_RANGE_CHUNKS).text);
}

static bool check_box(const block_box *box, mc_error *why) {
    const chunk_range chunks = {{box->min.x >> 4, box->min.z >> 4},
                                {box->max.x >> 4, box->max.z >> 4}};
    return check_chunk_count(&chunks, why) &&
           (block_box_cells(box) <= MAX_BOX_CELLS ||
            mc_fail(why, "this line names %s blocks; the limit is %s",
                    cli_count(block_box_cells(box)).text, cli_count(MAX_BOX_CELLS).text));
}

bool take_chunk(words *line, wick_chunk_pos *chunk, mc_error *why) {
    const int32_t most = WICK_MAX_CHUNK_COORDINATE;
    return take_int32(line, "CX", -most, most, &chunk->x, why) &&
           take_int32(line, "CZ", -most, most, &chunk->z, why);
}

bool take_chunk_corners(words *line, chunk_range *range, mc_error *why) {
    if (!take_chunk(line, &range->min, why))
        return false;
    if (!take_chunk(line, &range->max, why))
        return mc_error_prefix(why, "the second corner");
    put_in_order(&range->min.x, &range->max.x);
    put_in_order(&range->min.z, &range->max.z);
    return true;
}

bool take_chunk_range(words *line, chunk_range *range, mc_error *why) {
    if (line->count - line->taken > 2)
        return take_chunk_corners(line, range, why) && check_chunk_count(range, why);
    if (!take_chunk(line, &range->min, why))
        return false;
    range->max = range->min;
    return true;
}

bool take_horizontal(words *line, const char *name, int32_t *coordinate, mc_error *why) {
    const int32_t most = 16 * WICK_MAX_CHUNK_COORDINATE;
    return take_int32(line, name, -most, most + 15, coordinate, why);
}

bool take_position(const scenario *s, words *line, int32_t margin, wick_block_pos *at,
                   mc_error *why) {
    const int32_t bottom = s->options.min_y, top = bottom + (int32_t)s->options.height - 1;
    return take_horizontal(line, "X", &at->x, why) &&
           take_int32(line, "Y", bottom - margin, top + margin, &at->y, why) &&
           take_horizontal(line, "Z", &at->z, why);
}

bool take_box(const scenario *s, words *line, block_box *box, mc_error *why) {
    if (!take_position(s, line, 0, &box->min, why))
        return false;
    if (!take_position(s, line, 0, &box->max, why))
        return mc_error_prefix(why, "the second corner");
    put_in_order(&box->min.x, &box->max.x);
    put_in_order(&box->min.y, &box->max.y);
    put_in_order(&box->min.z, &box->max.z);
    return check_box(box, why);
}

bool take_radius(words *line, const block_box *core, uint32_t *radius, mc_error *why) {
    int32_t r;
    if (!take_int32(line, "RADIUS", 0, WICK_MAX_HEIGHT, &r, why))
        return false;
    *radius = (uint32_t)r;
    return check_box(&(block_box){{core->min.x - r, core->min.y - r, core->min.z - r},
                                  {core->max.x + r, core->max.y + r, core->max.z + r}},
                     why);
}

bool take_option(words *line, const char *keyword, uint32_t flag, uint32_t *flags, mc_error *why) {
    *flags = take_keyword(line, keyword) ? flag : 0;
    return !words_left(line) ||
           mc_fail(why, "the last word may be '%s', not '%.40s'", keyword, take_word(line));
}

bool take_state(const scenario *s, words *line, uint32_t *state, mc_error *why) {
    return mc_blocks_parse(s->blocks, take_word(line), state, why);
}

bool take_biome(const scenario *s, words *line, uint32_t *biome, mc_error *why) {
    return mc_blocks_intern_biome(s->blocks, mc_text_of(take_word(line)), biome, why);
}

bool take_level(words *line, uint32_t *level, mc_error *why) {
    int32_t number;
    const bool taken = take_int32(line, "LEVEL", 0, 15, &number, why);
    *level = (uint32_t)number;
    return taken;
}
