// The rules of wick/plane.h in their plainest form: each ray is walked, and each room flooded.

#ifndef TESTS_PLANE_FLAT_MODEL_H
#define TESTS_PLANE_FLAT_MODEL_H

#include <stdbool.h>

#include <wick/plane.h>

typedef struct flat_model {
    int width, height, cells_per_tile;
    int cells_wide, cells_high;
    uint32_t *types;
    uint8_t (*doors)[2]; // by tile: east and south
    bool *objects;
} flat_model;

flat_model flat_create(int width, int height, int cells_per_tile);
void flat_free(flat_model *m);

// The door between two neighbouring tiles.
uint8_t *flat_door(const flat_model *m, int x, int y, int other_x, int other_y);

// False for a cell outside the plane or the radius.
bool flat_sees(const flat_model *m, int x, int y, int radius, int to_x, int to_y);

// The light's pixel for a cell, with red in the lowest byte.
uint32_t flat_light_pixel(const flat_model *m, const wick_plane_light_options *light, int x, int y);

// Gives each tile the first tile of its room, or with `through_doors`, of the rooms that open doors
// join. The caller frees the result.
int *flat_rooms(const flat_model *m, bool through_doors);

#endif
