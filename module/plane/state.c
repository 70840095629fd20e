// Saves and restores planes for a swap. Only what the host has set is saved, with the pending
// events. Walls, rooms and canvases are derived again, each canvas when it is first needed.

#include "plane/ambients.h"
#include "plane/edits.h"
#include "plane/lights.h"
#include "plane/passing.h"

#define PART "the state of a plane"

static size_t cell_count(const tile_plane *p) {
    return (size_t)p->grid.width * p->grid.height;
}

static void save_objects(const tile_plane *p, writer *out) {
    const size_t cells = cell_count(p);
    uint8_t *bits = write_span(out, (cells + 7) / 8);
    if (!bits)
        return;
    memset(bits, 0, (cells + 7) / 8);
    for (size_t i = 0; i < cells; i++)
        if (p->grid.cells[i] & CELL_OBJECT)
            bits[i / 8] |= 1U << i % 8;
}

static void save_emitter(const emitter *e, int x, int y, uint32_t colour, writer *out) {
    write_u64(out, e->handle);
    write_i32(out, x);
    write_i32(out, y);
    write_u32(out, colour);
}

static void save_emitters(const tile_plane *p, writer *out) {
    write_u32(out, p->light_count);
    for (size_t i = 0; i < bin_count(p); i++)
        LIST_EACH (at, &p->bins[i].lights) {
            const plane_light *light = CONTAINER_OF(at, plane_light, base.link);
            save_emitter(&light->base, light->x, light->y, light->colour, out);
            write_u32(out, light->canvas.radius);
        }
    write_u32(out, p->ambient_count);
    LIST_EACH (at, &p->ambients) {
        const ambient *a = CONTAINER_OF(at, ambient, base.link);
        save_emitter(&a->base, a->x, a->y, a->colour, out);
        write_u8(out, ambient_room_changed(a));
    }
}

// The handles in their order, and then 0.
static void save_pending(const tile_plane *p, writer *out) {
    LIST_EACH (at, &p->events.waiting) {
        const emitter *e = CONTAINER_OF(at, emitter, pending.link);
        if (!e->is_light || plane_light_has_event((const plane_light *)e))
            write_u64(out, e->handle);
    }
    write_u64(out, 0);
}

wick_status planes_save(wick_engine *engine, writer *out, wick_error *error) {
    (void)error;
    if (out->passes) {
        planes_pass(engine, out);
        return WICK_OK;
    }
    LIST_EACH (at, &shared_of(engine)->planes) {
        const tile_plane *p = CONTAINER_OF(at, tile_plane, link);
        write_u64(out, p->handle);
        write_u32(out, p->width);
        write_u32(out, p->height);
        write_u32(out, p->cells_per_tile);
        write_bytes(out, p->types, tile_count(p) * sizeof *p->types);
        write_bytes(out, p->doors, tile_count(p));
        save_objects(p, out);
        save_emitters(p, out);
        save_pending(p, out);
        write_u64(out, p->lights_computed);
        write_u64(out, p->lines_walked);
    }
    return WICK_OK;
}

static bool doors_are_valid(const tile_plane *p, int x, int y) {
    for (unsigned side = 0; side < SIDES; side++) {
        const int other_x = x + side_dx(side), other_y = y + side_dy(side);
        const unsigned door = door_at(p, tile_at(p, x, y), side);
        const unsigned from_beyond =
            has_tile(p, other_x, other_y)
                ? door_at(p, tile_at(p, other_x, other_y), side_opposite(side))
                : WICK_DOOR_NONE;
        if (door > WICK_DOOR_OPEN || door != from_beyond)
            return false;
    }
    return true;
}

static wick_status restore_map(tile_plane *p, reader *in, wick_error *error) {
    read_bytes(in, p->types, tile_count(p) * sizeof *p->types);
    read_bytes(in, p->doors, tile_count(p));
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++)
            read_expect(in, doors_are_valid(p, x, y));
    const size_t cells = cell_count(p), width = (size_t)p->grid.width;
    const uint8_t *bits = read_span(in, (cells + 7) / 8);
    if (!bits)
        return reader_status(in, PART, error);
    tile_plane_build(p);
    for (size_t i = 0; i < cells; i++)
        if (bits[i / 8] >> i % 8 & 1)
            cell_grid_set_object(&p->grid, (int)(i % width), (int)(i / width), true);
    return WICK_OK;
}

static wick_status read_handle(reader *in, wick_handle *handle, wick_error *error) {
    *handle = read_u64(in);
    read_expect(in, *handle != 0);
    return reader_status(in, PART, error);
}

static wick_status restore_light(tile_plane *p, reader *in, wick_error *error) {
    wick_handle handle;
    TRY(read_handle(in, &handle, error));
    wick_plane_light_options options = {.x = read_i32(in)};
    options.y = read_i32(in);
    options.colour = read_u32(in);
    options.radius = read_u32(in);
    TRY(plane_light_add(p, &options, &handle, error));
    plane_light *light = handle_peek(&p->engine->handles, handle, HANDLE_PLANE_LIGHT);
    light->stale = light->unreported = false;
    return WICK_OK;
}

static wick_status restore_ambient(tile_plane *p, reader *in, wick_error *error) {
    wick_handle handle;
    TRY(read_handle(in, &handle, error));
    wick_ambient_options options = {.x = read_i32(in)};
    options.y = read_i32(in);
    options.colour = read_u32(in);
    TRY(ambient_add(p, &options, &handle, error));
    if (read_u8(in))
        ambients_room_changed(p, tile_at(p, options.x, options.y));
    return WICK_OK;
}

static void restore_pending(tile_plane *p, reader *in) {
    while (list_pop(&p->events.waiting))
        continue;
    for (wick_handle handle; (handle = read_u64(in));) {
        plane_light *light = handle_peek(&p->engine->handles, handle, HANDLE_PLANE_LIGHT);
        emitter *e =
            light ? &light->base : handle_peek(&p->engine->handles, handle, HANDLE_AMBIENT);
        if (!read_expect(in, e && e->plane == p) || !e)
            return;
        if (light)
            light->unreported = true;
        events_mark(&p->events, &e->pending);
    }
}

static wick_status restore_plane(wick_engine *engine, reader *in, wick_error *error) {
    wick_handle handle;
    TRY(read_handle(in, &handle, error));
    const uint32_t width = read_u32(in), height = read_u32(in), cells_per_tile = read_u32(in);
    // The bytes that are left bound the size, before any memory is taken for it.
    const double cells = (double)width * height * cells_per_tile * cells_per_tile;
    read_expect(in, cells > 0 && cells <= 8 * (double)in->left);
    TRY(reader_status(in, PART, error));
    tile_plane *p;
    TRY(tile_plane_create(engine, width, height, cells_per_tile, &p, error));
    TRY(plane_assign_handle(engine, HANDLE_PLANE, p, &handle, error));
    p->handle = handle;
    TRY(restore_map(p, in, error));
    for (uint32_t left = read_count(in, sizeof handle); left > 0; left--)
        TRY(restore_light(p, in, error));
    for (uint32_t left = read_count(in, sizeof handle); left > 0; left--)
        TRY(restore_ambient(p, in, error));
    restore_pending(p, in);
    p->lights_computed = read_u64(in);
    p->lines_walked = read_u64(in);
    return reader_status(in, PART, error);
}

wick_status planes_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    (void)version;
    if (in->passes)
        return planes_receive(engine, in, error);
    while (in->left > 0) {
        const wick_status status = restore_plane(engine, in, error);
        // What would be a wrong argument from the host is damage here.
        if (status == WICK_INVALID || status == WICK_LIMIT)
            return fail(error, WICK_DAMAGED, PART " holds an impossible value");
        TRY(status);
    }
    return WICK_OK;
}
