#include "commands/render/frame.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "commands/render/colours.h"
#include "picture/font.h"

#define MARGIN 20
#define LINE_HEIGHT 26
#define TICK 6
#define DIGIT_HEIGHT (FONT_CAP_HEIGHT * TEXT_SCALE)

typedef struct label {
    char text[24];
} label;

static label label_of(int64_t coordinate) {
    label result;
    snprintf(result.text, sizeof result.text, "%" PRId64, coordinate);
    return result;
}

static int64_t blocks_in(const map_extent *extent, int pixels) {
    return pixels / extent->pixels_per_dot * extent->blocks_per_dot;
}

static int widest_label(const map_extent *extent, int64_t first, int pixels) {
    return MAX(font_width(label_of(first).text, TEXT_SCALE),
               font_width(label_of(first + blocks_in(extent, pixels)).text, TEXT_SCALE));
}

// A power of two, so that ticks fall on the borders of chunks and regions.
static int64_t tick_step(const frame *layout) {
    const map_extent *extent = &layout->extent;
    int room = MAX(64, widest_label(extent, extent->x, layout->map->width) + 24);
    int64_t step = extent->blocks_per_dot;
    while (step / extent->blocks_per_dot * extent->pixels_per_dot < room)
        step *= 2;
    return step;
}

static void draw_axis(const frame *layout, picture *page, bool is_x) {
    const map_extent *extent = &layout->extent;
    int64_t first = is_x ? extent->x : extent->z;
    int64_t end = first + blocks_in(extent, is_x ? layout->map->width : layout->map->height);
    int64_t step = tick_step(layout);
    int64_t block = (first + step - 1) & -step;
    // A side that is too short for a round number still says where it starts.
    for (block = block > end ? first : block; block <= end; block += step) {
        int along = (int)((block - first) / extent->blocks_per_dot) * extent->pixels_per_dot;
        label number = label_of(block);
        int width = font_width(number.text, TEXT_SCALE);
        int x = layout->map_left + (is_x ? along : -TICK),
            y = layout->map_top + (is_x ? -TICK : along);
        picture_fill(page, x, y, is_x ? 1 : TICK, is_x ? TICK : 1, COLOUR_FAINT_TEXT);
        font_draw(page, is_x ? x - width / 2 : x - 4 - width,
                  is_x ? y - TICK - DIGIT_HEIGHT : y - DIGIT_HEIGHT / 2, TEXT_SCALE,
                  COLOUR_FAINT_TEXT, number.text);
    }
}

bool frame_draw(frame *layout, picture *page, mc_error *why) {
    const picture *map = layout->map;
    const map_extent *extent = &layout->extent;
    int overhang = widest_label(extent, extent->x, map->width) / 2;
    layout->map_left =
        MARGIN + MAX(overhang, widest_label(extent, extent->z, map->height) + 4 + TICK);
    layout->map_top = MARGIN + 3 * LINE_HEIGHT + 2 * TICK;
    int text_width =
        MAX(font_width(layout->title, TEXT_SCALE), font_width(layout->subtitle, TEXT_SCALE));
    int width = MAX(layout->map_left + map->width + overhang,
                    MARGIN + MAX(text_width, LEGEND_LEAST_WIDTH)) +
                MARGIN;
    int legend_top = layout->map_top + map->height + MARGIN;
    int legend_height = legend_draw(&layout->key, &(picture){0}, MARGIN, 0, width - 2 * MARGIN);
    if (!picture_create(page, width, legend_top + legend_height + MARGIN - TICK, why))
        return false;

    picture_fill(page, 0, 0, page->width, page->height, COLOUR_PAGE);
    font_draw(page, MARGIN, MARGIN, TEXT_SCALE, COLOUR_TEXT, layout->title);
    font_draw(page, MARGIN, MARGIN + LINE_HEIGHT, TEXT_SCALE, COLOUR_FAINT_TEXT, layout->subtitle);
    picture_fill(page, layout->map_left - 1, layout->map_top - 1, map->width + 2, map->height + 2,
                 COLOUR_SOLID);
    picture_paste(page, layout->map_left, layout->map_top, map, 1);
    draw_axis(layout, page, true);
    draw_axis(layout, page, false);
    legend_draw(&layout->key, page, MARGIN, legend_top, width - 2 * MARGIN);
    return true;
}
