#include "commands/demo/poster.h"

#include "commands/demo/isometric.h"
#include "commands/demo/noise.h"
#include "picture/font.h"

// A panel is drawn this many times too large and then shrunk, which smooths its edges.
#define SUPERSAMPLING 2

enum {
    MARGIN = 32,
    PANEL_WIDTH = 2 * LANDSCAPE_SIDE * ISOMETRIC_ACROSS / SUPERSAMPLING + 2 * MARGIN,
};

typedef struct panel {
    const char *title;
    uint32_t zenith, horizon, text;
    int stars;
    time_of_day hour;
} panel;

static const panel panels[2] = {
    {.title = "Day",
     .zenith = 0x8cc4f0,
     .horizon = 0xeaf4fb,
     .text = 0x1c3550,
     .hour = {.sky = {0.93F, 0.92F, 0.87F},
              .lamps = {1.90F, 1.25F, 0.62F},
              .dark = {0.09F, 0.10F, 0.14F},
              .cut = {0.70F, 0.68F, 0.70F}}},
    {.title = "Night",
     .zenith = 0x070b1c,
     .horizon = 0x2c3a70,
     .text = 0xd5defa,
     .stars = 160,
     .hour = {.sky = {0.13F, 0.18F, 0.36F},
              .lamps = {1.85F, 1.24F, 0.60F},
              .dark = {0.06F, 0.07F, 0.12F},
              .cut = {0.22F, 0.23F, 0.32F}}},
};

static void draw_sky(picture *canvas, const panel *style) {
    for (int y = 0; y < canvas->height; y++)
        picture_fill(canvas, 0, y, canvas->width, 1,
                     rgb_mix(rgb_of(style->zenith), rgb_of(style->horizon),
                             (float)y / (float)canvas->height));
    for (int star = 0; star < style->stars; star++) {
        int x = (int)((noise_at(star, 1, 0) + 1) / 2 * (float)canvas->width);
        int y = (int)((noise_at(star, 2, 0) + 1) / 4 * (float)canvas->height);
        rgb colour = rgb_mix(rgb_of(style->horizon), rgb_of(style->text),
                             0.5F + 0.4F * noise_at(star, 3, 0));
        picture_fill(canvas, x, y, 3, 3, colour);
    }
}

// Six bits a channel look the same and make a much smaller file. The sky, whose colour each row
// starts with, is spared because it would show bands.
static void quantize(picture *poster, int left) {
    for (int y = 0; y < poster->height; y++) {
        rgb *row = picture_at(poster, left, y);
        for (int x = 1; x < PANEL_WIDTH; x++)
            if (memcmp(&row[x], &row[0], sizeof *row) != 0)
                row[x] = (rgb){row[x].red | 3, row[x].green | 3, row[x].blue | 3};
    }
}

bool poster_draw(picture *poster, const landscape *world, mc_error *why) {
    const int far_corner = SUPERSAMPLING * MARGIN + isometric_rise(world);
    const int height = (far_corner + 2 * LANDSCAPE_SIDE * ISOMETRIC_DOWN) / SUPERSAMPLING + MARGIN;
    picture canvas;
    if (!picture_create(poster, 2 * PANEL_WIDTH, height, why) ||
        !picture_create(&canvas, SUPERSAMPLING * PANEL_WIDTH, SUPERSAMPLING * height, why))
        return false;
    for (int i = 0; i < 2; i++) {
        const panel *style = &panels[i];
        const int left = i * PANEL_WIDTH;
        draw_sky(&canvas, style);
        isometric_draw(&canvas, canvas.width / 2, far_corner, world, &style->hour);
        picture_paste(poster, left, 0, &canvas, SUPERSAMPLING);
        quantize(poster, left);
        font_draw(poster, left + MARGIN, MARGIN, 4, rgb_of(style->text), style->title);
    }
    picture_free(&canvas);
    return true;
}
