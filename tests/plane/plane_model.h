// The rules of wick/plane.h in their plainest form: each ray is walked, and each room flooded.

#ifndef TESTS_PLANE_PLANE_MODEL_H
#define TESTS_PLANE_PLANE_MODEL_H

#include <stdbool.h>

#include <wick/plane.h>

typedef struct plane_model {
    int width, height, cells_per_tile;
    int cells_wide, cells_high;
    uint32_t *types;
    uint8_t (*doors)[2]; // by tile: east and south
    bool *objects;
} plane_model;

plane_model plane_model_create(int width, int height, int cells_per_tile);
void plane_model_free(plane_model *m);

// The door between two neighbouring tiles.
uint8_t *plane_model_door(const plane_model *m, int x, int y, int other_x, int other_y);

// False for a cell outside the plane or the radius.
bool plane_model_sees(const plane_model *m, int x, int y, int radius, int to_x, int to_y);

// The light's pixel for a cell, with red in the lowest byte.
uint32_t plane_model_light_pixel(const plane_model *m, const wick_plane_light_options *light, int x,
                                 int y);

// Gives each tile the first tile of its room, or with `through_doors` of its zone. The caller frees
// it.
int *plane_model_rooms(const plane_model *m, bool through_doors);

#endif
