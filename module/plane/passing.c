// Passes planes to the next engine as they are, with their canvases and the tables that those use.

#include "plane/passing.h"

#include "base/handover.h"
#include "plane/ambients.h"
#include "plane/lights.h"

static const handle_kind kinds[] = {HANDLE_PLANE, HANDLE_PLANE_LIGHT, HANDLE_AMBIENT};

uint64_t planes_layout(void) {
    enum { REVISION = 1 };
    // clang-format off
    const uint64_t numbers[] = {
        REVISION, BIN_SIDE, RADII, SLOPE_BITS, sizeof(ray_table),
        sizeof(tile_plane), LAYOUT_FIELD(tile_plane, handle), LAYOUT_FIELD(tile_plane, link),
        offsetof(tile_plane, rays), LAYOUT_FIELD(tile_plane, width),
        LAYOUT_FIELD(tile_plane, height), LAYOUT_FIELD(tile_plane, cells_per_tile),
        offsetof(tile_plane, types), offsetof(tile_plane, doors), LAYOUT_FIELD(tile_plane, rooms),
        LAYOUT_FIELD(tile_plane, zones), LAYOUT_FIELD(tile_plane, grid), offsetof(tile_plane, bins),
        sizeof(light_bin), LAYOUT_FIELD(light_bin, max_radius), LAYOUT_FIELD(tile_plane, ambients),
        LAYOUT_FIELD(tile_plane, light_count), LAYOUT_FIELD(tile_plane, ambient_count),
        offsetof(tile_plane, room_changed_in), LAYOUT_FIELD(tile_plane, epoch),
        LAYOUT_FIELD(tile_plane, rooms_changed), LAYOUT_FIELD(tile_plane, events.waiting),
        offsetof(tile_plane, scratch), LAYOUT_FIELD(tile_plane, scratch_words),
        LAYOUT_FIELD(tile_plane, lights_computed), LAYOUT_FIELD(tile_plane, lines_walked),
        LAYOUT_FIELD(components, width), LAYOUT_FIELD(components, tiles),
        LAYOUT_FIELD(components, count), offsetof(components, label_of),
        offsetof(components, sizes), LAYOUT_FIELD(components, first_free),
        offsetof(components, scratch), offsetof(components, links),
        LAYOUT_FIELD(cell_grid, width), LAYOUT_FIELD(cell_grid, height), offsetof(cell_grid, cells),
        offsetof(cell_grid, barriers), LAYOUT_FIELD(cell_grid, octant_bytes),
        sizeof(emitter), LAYOUT_FIELD(emitter, pending), LAYOUT_FIELD(emitter, link),
        offsetof(emitter, plane), LAYOUT_FIELD(emitter, handle), LAYOUT_FIELD(emitter, is_light),
        sizeof(ambient), LAYOUT_FIELD(ambient, x), LAYOUT_FIELD(ambient, y),
        LAYOUT_FIELD(ambient, colour),
        sizeof(plane_light), LAYOUT_FIELD(plane_light, x), LAYOUT_FIELD(plane_light, y),
        LAYOUT_FIELD(plane_light, colour), LAYOUT_FIELD(plane_light, seen),
        LAYOUT_FIELD(plane_light, stale), LAYOUT_FIELD(plane_light, unreported),
        LAYOUT_FIELD(plane_light, unpainted), LAYOUT_FIELD(plane_light, canvas.radius),
        offsetof(plane_light, canvas.falloff), offsetof(plane_light, canvas.mask),
        offsetof(plane_light, canvas.pixels), LAYOUT_FIELD(plane_light, canvas.colour),
    };
    // clang-format on
    return layout_hash(numbers, sizeof numbers);
}

void planes_pass(wick_engine *engine, writer *out) {
    plane_shared *shared = shared_of(engine);
    if (list_empty(&shared->planes))
        return;
    write_address(out, &shared->planes);
    write_address(out, &shared->rays);
    write_address(out, &shared->falloffs);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        handles_pass(&engine->handles, kinds[i], out);
}

wick_status planes_receive(wick_engine *engine, reader *in, wick_error *error) {
    plane_shared *shared = shared_of(engine);
    TRY(read_move_list(in, &shared->planes, error));
    TRY(read_move(in, &shared->rays, sizeof(ray_table *), error));
    TRY(read_move(in, &shared->falloffs, sizeof shared->falloffs, error));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        handles_receive(&engine->handles, kinds[i], in);
    return WICK_OK;
}

void planes_adopt(wick_engine *engine) {
    LIST_EACH (at, &shared_of(engine)->planes) {
        tile_plane *p = CONTAINER_OF(at, tile_plane, link);
        // A plane's queue has only markers, and their events have no data.
        const list waiting = p->events.waiting;
        events_init(&p->events, &engine->services);
        p->events.waiting = waiting;
        p->engine = engine;
    }
}
