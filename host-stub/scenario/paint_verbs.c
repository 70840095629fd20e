// The lines that set many cells of an edit's buffer: shapes, with patterns and masks, and dense
// boxes.

#include <stdlib.h>

#include "scenario/arguments.h"
#include "scenario/named_edits.h"

// A dense box has a byte for each cell.
#define MAX_DENSE_CELLS (1U << 27)
#define KEPT_INDEX 0xFFU

// Takes the first of a list of states that commas separate. Those in brackets do not count.
static mc_text next_in_list(mc_text *list) {
    size_t length = 0;
    for (bool in_brackets = false;
         length < list->length && (in_brackets || list->bytes[length] != ','); length++)
        in_brackets = list->bytes[length] == '[' || (in_brackets && list->bytes[length] != ']');
    const mc_text item = {list->bytes, length};
    *list = mc_text_from(*list, length + (length < list->length));
    return item;
}

static bool parse_state(const scenario *s, mc_text text, uint32_t *state, mc_error *why) {
    char name[MC_MAX_NAME_BYTES] = "";
    if (text.length >= sizeof name)
        return mc_fail(why, "a state has at most %zu characters", sizeof name - 1);
    memcpy(name, text.bytes, text.length);
    return mc_blocks_parse(s->blocks, name, state, why);
}

typedef struct parsed_brush {
    wick_brush brush;
    wick_weighted_state pattern[WICK_MAX_PATTERN_STATES];
    wick_mask_term terms[MAX_WORDS];
    uint32_t states[WICK_MAX_PATTERN_STATES], state_count; // of all the terms
} parsed_brush;

static bool parse_pattern(const scenario *s, const char *word, parsed_brush *parsed,
                          mc_error *why) {
    mc_text list = mc_text_of(word);
    do {
        if (parsed->brush.pattern_count == WICK_MAX_PATTERN_STATES)
            return mc_fail(why, "a pattern has at most %u states", WICK_MAX_PATTERN_STATES);
        mc_text item = next_in_list(&list);
        const int weight = mc_text_has(item, '%') ? mc_text_number(mc_text_take(&item, '%')) : 1;
        if (weight < 0)
            return mc_fail(why, "the weight of '%.*s' is not a whole number", MC_SHOWN(item));
        wick_weighted_state *entry = &parsed->pattern[parsed->brush.pattern_count++];
        entry->weight = (uint32_t)weight;
        if (!parse_state(s, item, &entry->state, why))
            return false;
    } while (list.length > 0);
    return true;
}

static bool parse_term(const scenario *s, const char *word, parsed_brush *parsed, mc_error *why) {
    static const char *const names[] = {[WICK_MASK_AIR] = "air",
                                        [WICK_MASK_EXPOSED] = "exposed",
                                        [WICK_MASK_NOT] = "not",
                                        [WICK_MASK_AND] = "and",
                                        [WICK_MASK_OR] = "or"};
    wick_mask_term *term = &parsed->terms[parsed->brush.mask_count++];
    for (term->kind = WICK_MASK_OR; term->kind > WICK_MASK_STATES; term->kind--)
        if (strcmp(word, names[term->kind]) == 0)
            return true;
    term->states = parsed->states + parsed->state_count;
    for (mc_text list = mc_text_of(word); list.length > 0; term->state_count++) {
        if (parsed->state_count == WICK_MAX_PATTERN_STATES)
            return mc_fail(why, "a mask names at most %u states", WICK_MAX_PATTERN_STATES);
        if (!parse_state(s, next_in_list(&list), &parsed->states[parsed->state_count++], why))
            return false;
    }
    return true;
}

static bool parse_mask(const scenario *s, const named_edit *edit, parsed_brush *parsed,
                       mc_error *why) {
    for (const char *const *word = edit->mask; *word; word++)
        if (!parse_term(s, *word, parsed, why))
            return false;
    return true;
}

static bool play_mask(scenario *s, words *line, mc_error *why) {
    named_edit *edit = take_edit_to_change(s, line, why);
    if (!edit)
        return false;
    memset(edit->mask, 0, sizeof edit->mask);
    for (size_t i = 0; words_left(line); i++)
        edit->mask[i] = take_word(line);
    return parse_mask(s, edit, &(parsed_brush){0}, why);
}

static bool play_seed(scenario *s, words *line, mc_error *why) {
    named_edit *edit = take_edit_to_change(s, line, why);
    int64_t seed;
    if (!edit || !take_number(line, "N", 0, INT64_MAX, &seed, why))
        return false;
    edit->seed = (uint64_t)seed;
    return true;
}

// A line runs from its first end to its second, which are not the corners of its box in order.
static bool take_region(const scenario *s, words *line, wick_region *region, mc_error *why) {
    words again = *line;
    wick_block_pos from, to;
    block_box core;
    if (!take_position(s, &again, 0, &from, why))
        return false;
    core.min = core.max = to = from;
    if (region->kind == WICK_REGION_SPHERE)
        *line = again;
    else if (!take_box(s, line, &core, why) || !take_position(s, &again, 0, &to, why))
        return false;
    *region =
        (wick_region){sizeof *region, region->kind, .x = from.x, from.y, from.z, to.x, to.y, to.z};
    return region->kind == WICK_REGION_BOX || take_radius(line, &core, &region->radius, why);
}

static bool paint(scenario *s, words *line, uint32_t kind, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    wick_region region = {.kind = kind};
    parsed_brush parsed = {.brush = {.size = sizeof parsed.brush,
                                     .seed = edit ? edit->seed : 0,
                                     .pattern = parsed.pattern,
                                     .pattern_stride = sizeof *parsed.pattern,
                                     .mask = parsed.terms,
                                     .mask_stride = sizeof *parsed.terms}};
    return edit && edits_require_kit(s, why) && take_region(s, line, &region, why) &&
           parse_pattern(s, take_word(line), &parsed, why) &&
           take_option(line, "hollow", WICK_REGION_HOLLOW, &region.flags, why) &&
           parse_mask(s, edit, &parsed, why) &&
           BUFFER_CALL(s, edit, why, paint, s->live.handle, &region, &parsed.brush);
}

static bool play_box(scenario *s, words *line, mc_error *why) {
    return paint(s, line, WICK_REGION_BOX, why);
}

static bool play_sphere(scenario *s, words *line, mc_error *why) {
    return paint(s, line, WICK_REGION_SPHERE, why);
}

static bool play_cylinder(scenario *s, words *line, mc_error *why) {
    return paint(s, line, WICK_REGION_CYLINDER, why);
}

static bool play_line(scenario *s, words *line, mc_error *why) {
    return paint(s, line, WICK_REGION_LINE, why);
}

// The rest of the line is a palette, whose entries the cells take in turn.
static bool take_cells(const scenario *s, words *line, bool may_keep, uint32_t *palette,
                       uint32_t *count, uint8_t *cells, size_t cell_count, mc_error *why) {
    uint8_t indices[MAX_WORDS];
    *count = 0;
    do {
        palette[*count] = MC_AIR;
        indices[*count] = may_keep && take_keyword(line, "keep") ? KEPT_INDEX : (uint8_t)*count;
        if (indices[*count] != KEPT_INDEX && !take_state(s, line, &palette[*count], why))
            return false;
        ++*count;
    } while (words_left(line));
    for (size_t i = 0; i < cell_count; i++)
        cells[i] = indices[i % *count];
    return true;
}

static bool play_cells(scenario *s, words *line, mc_error *why) {
    wick_box box;
    const named_edit *edit = take_edit_and_box(s, line, &box, why);
    if (!edit || !edits_require_kit(s, why))
        return false;
    const size_t count = (size_t)(box.max_x - box.min_x + 1) * (size_t)(box.max_y - box.min_y + 1) *
                         (size_t)(box.max_z - box.min_z + 1);
    if (count > MAX_DENSE_CELLS)
        return mc_fail(why, "this line names %zu blocks; the limit is %u", count, MAX_DENSE_CELLS);
    uint32_t palette[MAX_WORDS];
    uint8_t *cells = malloc(count);
    wick_dense_box dense = {.size = sizeof dense,
                            .flags = WICK_DENSE_SKIP,
                            .indices = cells,
                            .palette = palette,
                            .index_bytes = 1,
                            .skipped = KEPT_INDEX};
    const bool done =
        cells ? take_cells(s, line, true, palette, &dense.palette_count, cells, count, why) &&
                    BUFFER_CALL(s, edit, why, set_box, WICK_LIST_BLOCKS, &box, &dense)
              : mc_fail_memory(why, "no memory for the box");
    free(cells);
    return done;
}

static bool play_section(scenario *s, words *line, mc_error *why) {
    const named_edit *edit = take_edit_to_change(s, line, why);
    wick_block_pos at;
    uint32_t palette[MAX_WORDS];
    uint8_t cells[WICK_SECTION_CELLS];
    wick_view view = {.size = sizeof view, .bits = 8, .data = cells, .palette = palette};
    return edit && edits_require_kit(s, why) && take_position(s, line, 0, &at, why) &&
           take_cells(s, line, false, palette, &view.palette_count, cells, sizeof cells, why) &&
           BUFFER_CALL(s, edit, why, set_section, at.x >> 4, at.y >> 4, at.z >> 4, &view);
}

const verb paint_verbs[] = {
    {"edit NAME box X Y Z X2 Y2 Z2 PATTERN [hollow]", play_box},
    {"edit NAME sphere X Y Z RADIUS PATTERN [hollow]", play_sphere},
    {"edit NAME cylinder X Y Z X2 Y2 Z2 RADIUS PATTERN [hollow]", play_cylinder},
    {"edit NAME line X Y Z X2 Y2 Z2 RADIUS PATTERN [hollow]", play_line},
    {"edit NAME mask [TERM...]", play_mask},
    {"edit NAME seed N", play_seed},
    {"edit NAME cells X Y Z X2 Y2 Z2 STATE [STATE...]", play_cells},
    {"edit NAME section X Y Z STATE [STATE...]", play_section},
    {0},
};
