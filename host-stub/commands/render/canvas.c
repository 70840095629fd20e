#include "commands/render/canvas.h"

#include <stdlib.h>

#include "commands/render/colours.h"

#define PLEASANT_SIDE 1100
#define MOST_CHOSEN_SCALE 16

typedef struct dot_box {
    int64_t left, top, width, height;
} dot_box;

static dot_box box_of(chunk_area area, unsigned shift) {
    int64_t left = (int64_t)area.min_x * 16 >> shift, top = (int64_t)area.min_z * 16 >> shift;
    return (dot_box){left, top, (((int64_t)area.max_x * 16 + 15) >> shift) - left + 1,
                     (((int64_t)area.max_z * 16 + 15) >> shift) - top + 1};
}

static int64_t longer_side(dot_box box) {
    return box.width > box.height ? box.width : box.height;
}

bool canvas_create(canvas *sheet, chunk_area area, mc_error *why) {
    unsigned shift = 0;
    while (longer_side(box_of(area, shift)) > CANVAS_MAX_SIDE)
        shift++;
    dot_box box = box_of(area, shift);
    *sheet = (canvas){.shift = shift,
                      .left = box.left,
                      .top = box.top,
                      .width = box.width,
                      .height = box.height,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .dots = calloc((size_t)(box.width * box.height), sizeof(dot)),
                      .painted = AREA_NOWHERE};
    return sheet->dots || mc_fail(why, "out of memory");
}

void canvas_free(canvas *sheet) {
    pthread_mutex_destroy(&sheet->lock);
    free(sheet->dots);
}

// NULL outside the canvas.
static dot *dot_at(const canvas *sheet, int64_t x, int64_t z) {
    x -= sheet->left;
    z -= sheet->top;
    bool inside = x >= 0 && x < sheet->width && z >= 0 && z < sheet->height;
    return inside ? &sheet->dots[z * sheet->width + x] : NULL;
}

// Every field counts, so that no two different dots tie.
static uint64_t precedence(dot each) {
    return (uint64_t)each.rank << 48 | (uint64_t)(each.y - INT16_MIN) << 32 |
           (uint64_t)each.has_relief << 24 | (uint64_t)each.colour.red << 16 |
           (uint64_t)each.colour.green << 8 | each.colour.blue;
}

void canvas_paint(canvas *sheet, int32_t chunk_x, int32_t chunk_z, const dot columns[256]) {
    bool inside = true;
    pthread_mutex_lock(&sheet->lock);
    for (int i = 0; i < 256; i++) {
        dot *target = dot_at(sheet, ((int64_t)chunk_x * 16 + i % 16) >> sheet->shift,
                             ((int64_t)chunk_z * 16 + i / 16) >> sheet->shift);
        inside &= target != NULL;
        if (target && precedence(columns[i]) > precedence(*target))
            *target = columns[i];
    }
    if (inside)
        sheet->painted = area_including(sheet->painted, chunk_x, chunk_z);
    pthread_mutex_unlock(&sheet->lock);
}

static int rise_from(const dot *here, const dot *other) {
    return other && other->rank > 0 ? here->y - other->y : 0;
}

// The sun stands in the north-west, as on any map.
static rgb shade(const canvas *sheet, const dot *here, int64_t x, int64_t z) {
    if (!here->has_relief)
        return here->colour;
    float slope = (float)(rise_from(here, dot_at(sheet, x - 1, z)) +
                          rise_from(here, dot_at(sheet, x, z - 1))) /
                  (float)((int64_t)1 << sheet->shift);
    slope = slope > 3 ? 3 : slope < -3 ? -3 : slope;
    return colour_scaled(here->colour, 1 + 0.08F * slope);
}

// Where there is nothing to show, stripes keep that from passing for darkness.
static void draw_dot(const canvas *sheet, int64_t x, int64_t z, picture *map, int left, int top,
                     int scale) {
    const dot *here = dot_at(sheet, x, z);
    if (here && here->rank > 0) {
        picture_fill(map, left, top, scale, scale, shade(sheet, here, x, z));
        return;
    }
    for (int row = top; row < top + scale; row++)
        for (int column = left; column < left + scale; column++)
            *picture_at(map, column, row) = (row + column) % 8 ? COLOUR_PAGE : COLOUR_HATCH;
}

static int choose_scale(dot_box box) {
    int64_t scale = PLEASANT_SIDE / longer_side(box);
    return scale < 1 ? 1 : scale > MOST_CHOSEN_SCALE ? MOST_CHOSEN_SCALE : (int)scale;
}

bool canvas_develop(const canvas *sheet, int scale, picture *map, map_extent *extent,
                    mc_error *why) {
    dot_box box = box_of(sheet->painted, sheet->shift);
    int64_t blocks = (int64_t)1 << sheet->shift;
    scale = scale ? scale : choose_scale(box);
    *extent = (map_extent){box.left * blocks, box.top * blocks, blocks, scale};
    if (!picture_create(map, box.width * scale, box.height * scale, why))
        return false;
    for (int z = 0; z < box.height; z++)
        for (int x = 0; x < box.width; x++)
            draw_dot(sheet, box.left + x, box.top + z, map, x * scale, z * scale, scale);
    return true;
}
