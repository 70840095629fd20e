#include "commands/demo/poster.h"

#include "commands/demo/isometric.h"
#include "commands/demo/noise.h"
#include "picture/font.h"

// A panel is drawn this many times too large and then shrunk, which smooths its edges.
#define OVERSIZE 2

enum {
    MARGIN = 32,
    HEADROOM = 46, // blocks above the scene's far corner
    PANEL_WIDTH = 2 * SCENE_SIDE * ISOMETRIC_ACROSS / OVERSIZE + 2 * MARGIN,
    PANEL_HEIGHT = (HEADROOM * ISOMETRIC_UP + 2 * SCENE_SIDE * ISOMETRIC_DOWN) / OVERSIZE + MARGIN,
};

typedef struct panel {
    const char *title;
    uint32_t zenith, horizon, ink;
    int stars;
    time_of_day hour;
} panel;

static const panel panels[2] = {
    {"Day",
     0x8cc4f0,
     0xeaf4fb,
     0x1c3550,
     0,
     {.sky = {0.93F, 0.92F, 0.87F},
      .lamps = {1.45F, 1.08F, 0.62F},
      .dark = {0.09F, 0.10F, 0.14F},
      .cut = {0.56F, 0.56F, 0.60F}}},
    {"Night",
     0x070b1c,
     0x1b2447,
     0xd5defa,
     160,
     {.sky = {0.10F, 0.15F, 0.30F},
      .lamps = {1.60F, 1.12F, 0.56F},
      .dark = {0.06F, 0.07F, 0.12F},
      .cut = {0.20F, 0.22F, 0.33F}}},
};

static void draw_sky(picture *canvas, const panel *style) {
    for (int y = 0; y < canvas->height; y++)
        picture_fill(canvas, 0, y, canvas->width, 1,
                     rgb_mix(rgb_of(style->zenith), rgb_of(style->horizon),
                             (float)y / (float)canvas->height));
    for (int star = 0; star < style->stars; star++) {
        int x = (int)((noise_at(star, 1, 0) + 1) / 2 * (float)canvas->width);
        int y = (int)((noise_at(star, 2, 0) + 1) / 4 * (float)canvas->height);
        rgb colour =
            rgb_mix(rgb_of(style->horizon), rgb_of(style->ink), 0.5F + 0.4F * noise_at(star, 3, 0));
        picture_fill(canvas, x, y, 3, 3, colour);
    }
}

bool poster_draw(picture *poster, const scene *world, problem *why) {
    picture canvas;
    if (!picture_create(poster, 2 * PANEL_WIDTH, PANEL_HEIGHT, why) ||
        !picture_create(&canvas, OVERSIZE * PANEL_WIDTH, OVERSIZE * PANEL_HEIGHT, why))
        return false;
    for (int i = 0; i < 2; i++) {
        const panel *style = &panels[i];
        draw_sky(&canvas, style);
        isometric_draw(&canvas, canvas.width / 2, HEADROOM * ISOMETRIC_UP, world, &style->hour);
        picture_paste(poster, i * PANEL_WIDTH, 0, &canvas, OVERSIZE);
        font_draw(poster, i * PANEL_WIDTH + MARGIN, PANEL_HEIGHT - MARGIN - 3 * FONT_CAP_HEIGHT, 3,
                  rgb_of(style->ink), style->title);
    }
    picture_free(&canvas);
    return true;
}
