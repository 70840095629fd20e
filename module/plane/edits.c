// Turns changes to tiles and doors into changes to walls, rooms, zones and lights.

#include "plane/edits.h"

#include "plane/ambients.h"
#include "plane/lights.h"

// What lies between a tile and its neighbour.
typedef struct edge {
    bool same_room, lets_rays_through;
} edge;

static edge edge_at(const tile_plane *p, uint32_t tile, unsigned side) {
    const unsigned door = door_at(p, tile, side);
    const bool bare =
        door == WICK_DOOR_NONE && p->types[tile] == p->types[tile_beyond(&p->rooms, tile, side)];
    return (edge){.same_room = bare, .lets_rays_through = bare || door == WICK_DOOR_OPEN};
}

// The cells of a tile that lie along one side.
static box cells_along(const tile_plane *p, int x, int y, unsigned side) {
    const int n = p->cells_per_tile;
    const box cells = {x * n, y * n, (x + 1) * n, (y + 1) * n};
    return box_clip(cells, box_moved(cells, side_dx(side) * (n - 1), side_dy(side) * (n - 1)));
}

static void build_tile(tile_plane *p, int x, int y) {
    const uint32_t tile = tile_at(p, x, y);
    for (unsigned side = 0; side < SIDES; side++) {
        if (!has_neighbour(p, x, y, side))
            continue;
        const edge e = edge_at(p, tile, side);
        p->rooms.links[tile] |= e.same_room << side;
        p->zones.links[tile] |= e.lets_rays_through << side;
        if (!e.lets_rays_through && side < side_opposite(side))
            cell_grid_set_wall(&p->grid, cells_along(p, x, y, side), side, true);
    }
}

void tile_plane_build(tile_plane *p) {
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++)
            build_tile(p, x, y);
    components_label(&p->rooms);
    components_label(&p->zones);
}

static void update_edge(tile_plane *p, int x, int y, unsigned side) {
    const uint32_t tile = tile_at(p, x, y), other = tile_beyond(&p->rooms, tile, side);
    const edge e = edge_at(p, tile, side);
    if (components_set_link(&p->rooms, tile, side, e.same_room)) {
        ambients_room_changed(p, tile);
        ambients_room_changed(p, other);
    }
    if (components_linked(&p->zones, tile, side) == e.lets_rays_through)
        return;
    const box line = cells_along(p, x, y, side);
    const box both = box_union(line, box_moved(line, side_dx(side), side_dy(side)));
    plane_lights_invalidate(p, both, p->zones.label_of[tile], p->zones.label_of[other]);
    components_set_link(&p->zones, tile, side, e.lets_rays_through);
    cell_grid_set_wall(&p->grid, line, side, !e.lets_rays_through);
}

void tile_plane_set_tile(tile_plane *p, int x, int y, uint32_t type) {
    const uint32_t tile = tile_at(p, x, y);
    if (p->types[tile] == type)
        return;
    p->types[tile] = type;
    // Unlinks before it links, or the tile would briefly join its old room to its new one.
    for (int joining = 0; joining < 2; joining++)
        for (unsigned side = 0; side < SIDES; side++)
            if (has_neighbour(p, x, y, side) && edge_at(p, tile, side).same_room == joining)
                update_edge(p, x, y, side);
}

static void store_door(tile_plane *p, uint32_t tile, unsigned side, unsigned door) {
    p->doors[tile] = (uint8_t)((p->doors[tile] & ~(3U << 2 * side)) | door << 2 * side);
}

void tile_plane_set_door(tile_plane *p, int x, int y, unsigned side, unsigned door) {
    const uint32_t tile = tile_at(p, x, y);
    store_door(p, tile, side, door);
    store_door(p, tile_beyond(&p->rooms, tile, side), side_opposite(side), door);
    update_edge(p, x, y, side);
}

void tile_plane_set_object(tile_plane *p, int x, int y, bool present) {
    if ((bool)(*cell_at(&p->grid, x, y) & CELL_OBJECT) == present)
        return;
    const uint32_t zone = zone_of_cell(p, x, y);
    plane_lights_invalidate(p, box_of_cell(x, y), zone, zone);
    cell_grid_set_object(&p->grid, x, y, present);
}

void tile_plane_clear_objects(tile_plane *p, box area) {
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            tile_plane_set_object(p, x, y, false);
}
