#include "commands/render/legend.h"

#include <stdio.h>

#include <wick/light.h>

#include "commands/render/colours.h"
#include "picture/font.h"

#define ROW_HEIGHT 28
#define SWATCH_HEIGHT 22
#define LEVEL_WIDTH 34
#define LABEL_WIDTH 144
#define TEXT_INSET ((SWATCH_HEIGHT - FONT_CAP_HEIGHT * TEXT_SCALE) / 2)

typedef struct pen {
    picture *image;
    int left, right;
    int x, y;
} pen;

static void end_row(pen *at) {
    at->y += at->x > at->left ? ROW_HEIGHT : 0;
    at->x = at->left;
}

static void draw_swatch(pen *at, rgb colour, const char *label) {
    int width = SWATCH_HEIGHT + 8 + font_width(label, TEXT_SCALE);
    if (at->x + width > at->right)
        end_row(at);
    picture_fill(at->image, at->x, at->y, SWATCH_HEIGHT, SWATCH_HEIGHT, COLOUR_SOLID);
    picture_fill(at->image, at->x + 1, at->y + 1, SWATCH_HEIGHT - 2, SWATCH_HEIGHT - 2, colour);
    font_draw(at->image, at->x + SWATCH_HEIGHT + 8, at->y + TEXT_INSET, TEXT_SCALE, COLOUR_TEXT,
              label);
    at->x += width + 24;
}

static rgb colour_in_scale(view_light light, uint32_t kind, uint32_t level) {
    if (light == VIEW_SKY || light == VIEW_BLOCK)
        return colour_of_level(light, level);
    return colour_when_lit(rgb_of(0xB0B0B0), light, kind == WICK_SKY_LIGHT ? level : 0,
                           kind == WICK_BLOCK_LIGHT ? level : 0);
}

static void draw_scale(pen *at, view_light light, uint32_t kind) {
    font_draw(at->image, at->x, at->y + TEXT_INSET, TEXT_SCALE, COLOUR_TEXT,
              kind == WICK_SKY_LIGHT ? "sky light" : "block light");
    at->x += LABEL_WIDTH;
    for (uint32_t level = 0; level < 16; level++, at->x += LEVEL_WIDTH) {
        rgb colour = colour_in_scale(light, kind, level);
        bool is_light = 2 * colour.red + 5 * colour.green + colour.blue > 8 * 125;
        char number[4];
        snprintf(number, sizeof number, "%u", level);
        picture_fill(at->image, at->x, at->y, LEVEL_WIDTH, SWATCH_HEIGHT, colour);
        font_draw(at->image, at->x + (LEVEL_WIDTH - font_width(number, TEXT_SCALE)) / 2,
                  at->y + TEXT_INSET, TEXT_SCALE, is_light ? COLOUR_PAGE : COLOUR_TEXT, number);
    }
    end_row(at);
}

static void draw_faults(pen *at) {
    draw_swatch(at, colour_of_fault(WICK_BLOCK_LIGHT, false), "block light too dark");
    draw_swatch(at, colour_of_fault(WICK_BLOCK_LIGHT, true), "block light too bright");
    end_row(at);
    draw_swatch(at, colour_of_fault(WICK_SKY_LIGHT, false), "sky light too dark  ");
    draw_swatch(at, colour_of_fault(WICK_SKY_LIGHT, true), "sky light too bright");
    end_row(at);
    draw_swatch(at, COLOUR_NEAR_WRONG, "rest of such a chunk");
    draw_swatch(at, COLOUR_RIGHT, "right");
    draw_swatch(at, COLOUR_NOT_COMPARED, "edge, not compared");
}

int legend_draw(const legend *key, picture *image, int x, int y, int width) {
    view_light light = key->view->light;
    pen at = {image, x, x + width, x, y};
    if (light == VIEW_WRONG) {
        draw_faults(&at);
    } else {
        if (light != VIEW_BLOCK)
            draw_scale(&at, light, WICK_SKY_LIGHT);
        if (light != VIEW_SKY)
            draw_scale(&at, light, WICK_BLOCK_LIGHT);
        if (key->view->is_slice)
            draw_swatch(&at, COLOUR_SOLID, "solid block");
    }
    if (key->has_unlit)
        draw_swatch(&at, COLOUR_UNLIT, "no saved light");
    if (key->has_damaged)
        draw_swatch(&at, COLOUR_DAMAGED, "damaged chunk");
    end_row(&at);
    return at.y - y;
}
