// The painter's algorithm: cells go from the back to the front, so nothing needs a depth test.

#include "commands/demo/isometric.h"

#include <math.h>

#include "commands/demo/noise.h"

enum { X, Y, Z };

#define HIGHLIGHT 220.0F

typedef struct painter {
    picture *image;
    float origin[2];
    const landscape *world;
    const time_of_day *hour;
} painter;

// One side of a part that faces the viewer.
typedef struct face {
    int cell[3];
    int normal, u, v; // axes
    const material_look *look;
    const material_part *part;
    float variation;      // of brightness, so that like blocks can be told apart
    float tints[2][2][3]; // at the corners of the cell, by v and u
} face;

static const float steps[3][2] = {[X] = {ISOMETRIC_ACROSS, ISOMETRIC_DOWN},
                                  [Y] = {0, -ISOMETRIC_UP},
                                  [Z] = {-ISOMETRIC_ACROSS, ISOMETRIC_DOWN}};

// Light has no direction, so this alone tells the sides of a block apart.
static const float side_shades[3] = {[X] = 0.70F, [Y] = 1, [Z] = 0.85F};

static const material_look *look_at(const landscape *world, const int cell[3]) {
    return &material_looks[landscape_get(world, cell[X], cell[Y], cell[Z])];
}

// Shading.

static float brightness(float level) {
    float share = level / 15;
    return share * (0.45F + 0.55F * share);
}

// Smooth lighting: averages the light of the four cells of `layer` that meet at one corner. Filled
// cells darken the corner instead, which is ambient occlusion.
static void light_corner(const painter *job, face *side, const int layer[3], int u, int v) {
    float levels[2] = {0, 0}, open = 0, filled = 0;
    for (int i = 0; i < 4; i++) {
        int cell[3] = {layer[X], layer[Y], layer[Z]};
        cell[side->u] += u - (i & 1);
        cell[side->v] += v - (i >> 1);
        if (!landscape_contains(cell[X], cell[Y], cell[Z]))
            continue;
        if (look_at(job->world, cell)->fills_cell) {
            filled++;
            continue;
        }
        open++;
        for (uint32_t kind = WICK_BLOCK_LIGHT; kind <= WICK_SKY_LIGHT; kind++)
            levels[kind] += (float)landscape_level(job->world, kind, cell[X], cell[Y], cell[Z]);
    }
    float sky = brightness(levels[WICK_SKY_LIGHT] / fmaxf(open, 1));
    float lamps = brightness(levels[WICK_BLOCK_LIGHT] / fmaxf(open, 1));
    float shade = side_shades[side->normal] * (1 - 0.11F * filled);
    const time_of_day *hour = job->hour;
    // Block light adds only the brightness that sky light has left, so it hardly shows by day.
    float room = 1 - sky * hour->sky[1] * 1.04F;
    for (int c = 0; c < 3; c++)
        side->tints[v][u][c] =
            shade * (hour->dark[c] + sky * hour->sky[c] + room * lamps * hour->lamps[c]);
}

static void light_face(const painter *job, face *side, bool at_cell_edge) {
    // A transparent block is shaded by its own cell's light, and any other by its neighbour's.
    int layer[3] = {side->cell[X], side->cell[Y], side->cell[Z]};
    layer[side->normal] += at_cell_edge && side->look->transparency == 0;
    bool cut = !landscape_contains(layer[X], layer[Y], layer[Z]);
    float shade = side_shades[side->normal];
    for (int corner = 0; corner < 4; corner++) {
        int u = corner & 1, v = corner >> 1;
        if (!side->part->emissive && !cut) {
            light_corner(job, side, layer, u, v);
            continue;
        }
        for (int c = 0; c < 3; c++)
            side->tints[v][u][c] =
                side->part->emissive ? 0.8F + 0.4F * shade : shade * job->hour->cut[c];
    }
}

// `u` and `v` run from 0 to 1 across the cell.
static uint8_t shade_channel(const face *side, int c, uint8_t base, float u, float v) {
    float near = side->tints[0][0][c] + u * (side->tints[0][1][c] - side->tints[0][0][c]);
    float far = side->tints[1][0][c] + u * (side->tints[1][1][c] - side->tints[1][0][c]);
    float value = (float)base * side->variation * (near + v * (far - near));
    // Highlights ease into white, where clipping would flatten them.
    float excess = fmaxf(0, value - HIGHLIGHT);
    return (uint8_t)(value - excess * excess / (excess + 255 - HIGHLIGHT));
}

static rgb shade_point(const face *side, float u, float v) {
    rgb base = rgb_of(side->part->colour);
    return (rgb){shade_channel(side, 0, base.red, u, v), shade_channel(side, 1, base.green, u, v),
                 shade_channel(side, 2, base.blue, u, v)};
}

// Painting.

static bool within_part(const material_part *part, int axis, float share) {
    return share * 16 >= (float)part->low[axis] && share * 16 < (float)part->high[axis];
}

// The pixels along one axis of the picture that a cell's side may cover.
static void span_of(float corner, float along_u, float along_v, int limit, int span[2]) {
    span[0] = (int)fmaxf(0, corner + fminf(along_u, 0) + fminf(along_v, 0));
    span[1] = (int)fminf((float)limit, 1 + corner + fmaxf(along_u, 0) + fmaxf(along_v, 0));
}

static void paint_face(const painter *job, const face *side) {
    const float *along_u = steps[side->u], *along_v = steps[side->v];
    float corner[2];
    for (int i = 0; i < 2; i++) {
        corner[i] = job->origin[i] + steps[side->normal][i] * side->part->high[side->normal] / 16;
        for (int axis = X; axis <= Z; axis++)
            corner[i] += steps[axis][i] * (float)side->cell[axis];
    }
    int columns[2], rows[2];
    span_of(corner[0], along_u[0], along_v[0], job->image->width, columns);
    span_of(corner[1], along_u[1], along_v[1], job->image->height, rows);
    float area = along_u[0] * along_v[1] - along_u[1] * along_v[0];
    for (int row = rows[0]; row < rows[1]; row++) {
        for (int column = columns[0]; column < columns[1]; column++) {
            float right = (float)column + 0.5F - corner[0], down = (float)row + 0.5F - corner[1];
            float u = (right * along_v[1] - down * along_v[0]) / area;
            float v = (down * along_u[0] - right * along_u[1]) / area;
            if (!within_part(side->part, side->u, u) || !within_part(side->part, side->v, v))
                continue;
            rgb *pixel = picture_at(job->image, column, row);
            *pixel = rgb_mix(shade_point(side, u, v), *pixel, side->look->transparency);
        }
    }
}

static void paint_part(const painter *job, const int cell[3], const material_part *part) {
    const material_look *look = look_at(job->world, cell);
    for (int normal = X; normal <= Z; normal++) {
        int next[3] = {cell[X], cell[Y], cell[Z]};
        next[normal]++;
        const material_look *neighbour = look_at(job->world, next);
        bool at_cell_edge = part->high[normal] == 16;
        bool hidden = at_cell_edge
                          ? neighbour->fills_cell || (neighbour == look && look->transparency > 0)
                          : look->fills_cell;
        if (hidden)
            continue;
        face side = {.cell = {cell[X], cell[Y], cell[Z]},
                     .normal = normal,
                     .u = (normal + 1) % 3,
                     .v = (normal + 2) % 3,
                     .look = look,
                     .part = part,
                     .variation = 1 + look->variation * noise_at(cell[X], cell[Y], cell[Z])};
        light_face(job, &side, at_cell_edge);
        paint_face(job, &side);
    }
}

int isometric_rise(const landscape *world) {
    int highest = 0;
    for (int y = 0; y < LANDSCAPE_HEIGHT; y++)
        for (int z = 0; z < LANDSCAPE_SIDE; z++)
            for (int x = 0; x < LANDSCAPE_SIDE; x++) {
                const int rise = (y + 1) * ISOMETRIC_UP - (x + z) * ISOMETRIC_DOWN;
                if (rise > highest && landscape_get(world, x, y, z) != AIR)
                    highest = rise;
            }
    return highest;
}

void isometric_draw(picture *image, int x, int y, const landscape *world, const time_of_day *hour) {
    const painter job = {image, {(float)x, (float)y}, world, hour};
    for (int i = 0; i < LANDSCAPE_HEIGHT * LANDSCAPE_SIDE * LANDSCAPE_SIDE; i++) {
        const int cell[3] = {i % LANDSCAPE_SIDE, i / (LANDSCAPE_SIDE * LANDSCAPE_SIDE),
                             i / LANDSCAPE_SIDE % LANDSCAPE_SIDE};
        const material_part *parts = look_at(world, cell)->parts;
        for (int part = 0; part < MATERIAL_PARTS && parts[part].colour; part++)
            paint_part(&job, cell, &parts[part]);
    }
}
