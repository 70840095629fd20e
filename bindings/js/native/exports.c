// The WebAssembly program's exports: the ABI's calls with their structs spread into numbers, so
// that JavaScript needs no offsets. A program has one engine, and is a host like any other.

#include <stdlib.h>
#include <string.h>

#include <wick/core.h>
#include <wick/light.h>
#include <wick/plane.h>
#include <wick/world.h>

#define EXPORT(name) __attribute__((export_name(#name))) exported_##name
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name))) imported_##name

const wick_core_api *wick_entry(uint32_t major);

// A section's light, as src/host.ts reads it.
typedef struct lit_section {
    uint32_t kind;
    int32_t x, y, z;
    uint32_t level;
} lit_section;

// src/host.ts has these. Each gives a status.
wick_status IMPORT(describe)(uint32_t state, uint32_t *emission, uint32_t *opacity, void *faces);
wick_status IMPORT(name_of)(uint32_t state, char *name, uint32_t capacity, uint32_t *length);
wick_status IMPORT(acquire)(void *supplier, int32_t chunk_x, int32_t chunk_z);
wick_status IMPORT(view)(int32_t section_y, uint32_t *bits, uint32_t *palette_count,
                         uint32_t *palette, uint32_t *data_bytes, void *data);
// `arrays` has those of the sections that are mixed, one after another.
wick_status IMPORT(take_light)(const lit_section *sections, uint32_t count, const void *arrays,
                               uint32_t array_bytes);

static wick_engine *engine;
static const wick_plane_api *planes;
static const wick_light_api *lights;
static const wick_world_api *worlds;
static wick_error error;

// What the last call gave besides its status.
static union {
    wick_handle handle;
    uint32_t words[8];
} result;

void *EXPORT(result_address)(void) {
    return &result;
}

const char *EXPORT(error_message)(void) {
    return error.message;
}

void *EXPORT(allocate)(size_t bytes) {
    return malloc(bytes + 1);
}

void EXPORT(deallocate)(void *memory) {
    free(memory);
}

// The engine.

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    return imported_describe(state, &info->emission, &info->opacity, info->faces);
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    (void)context;
    return kind == WICK_NAME_STATE ? imported_name_of(id, name, capacity, length) : WICK_ABSENT;
}

wick_status EXPORT(create_engine)(uint32_t kept_bytes, uint32_t data_version) {
    const wick_core_api *core = wick_entry(WICK_ABI_MAJOR);
    planes = core->find_table(WICK_PLANE_API);
    lights = core->find_table(WICK_LIGHT_API);
    worlds = core->find_table(WICK_WORLD_API);
    const wick_registry registry = {sizeof registry, .describe = describe, .name_of = name_of};
    const wick_engine_options options = {sizeof options, WICK_NO_WORKERS,
                                         kept_bytes ? kept_bytes : WICK_NO_CACHE, &registry,
                                         .minecraft_data_version = data_version};
    return core->create_engine(&options, &engine, &error);
}

// Light in three dimensions.

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    *chunk = NULL; // JavaScript remembers it: a thread holds one chunk at a time
    return imported_acquire(context, x, z);
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)chunk;
    static uint32_t palette[WICK_SECTION_CELLS], data[WICK_SECTION_CELLS];
    const wick_status status = imported_view(section_y, &view->bits, &view->palette_count, palette,
                                             &view->data_bytes, data);
    view->palette = view->palette_count ? palette : NULL;
    view->data = view->bits ? data : NULL;
    return status;
}

static wick_supplier supplier_of(void *id) {
    return (wick_supplier){sizeof(wick_supplier), .context = id, .acquire = acquire,
                           .view_blocks = view_blocks};
}

// A whole chunk at once: JavaScript takes far longer to allocate an array than to fill it.
static wick_status deliver(void *context, const wick_chunk_light *light) {
    enum { MAX_SECTIONS = 2 * (WICK_MAX_HEIGHT / 16 + 2) };
    static lit_section sections[MAX_SECTIONS];
    static uint8_t arrays[MAX_SECTIONS][WICK_LIGHT_BYTES];
    const wick_light_job *job = context;
    uint32_t count = 0, mixed = 0;
    for (uint32_t kind = 0; kind < (job->flags & WICK_WORLD_NO_SKY ? 1U : 2U); kind++) {
        for (uint32_t i = 0; i < light->section_count; i++) {
            sections[count++] = (lit_section){kind, light->x, light->first_section + (int32_t)i,
                                              light->z, light->levels[kind][i]};
            if (light->arrays[kind][i])
                memcpy(arrays[mixed++], light->arrays[kind][i], WICK_LIGHT_BYTES);
        }
    }
    return imported_take_light(sections, count, arrays, mixed * WICK_LIGHT_BYTES);
}

wick_status EXPORT(light_chunks)(void *id, uint32_t flags, int32_t min_y, uint32_t height,
                                 const wick_chunk_pos *chunks, uint32_t count) {
    const wick_supplier supplier = supplier_of(id);
    wick_light_job job = {sizeof job, flags, min_y, height, &supplier, &job, deliver};
    return lights->light_chunks(engine, &job, chunks, count, sizeof *chunks, &error);
}

wick_status EXPORT(create_world)(void *id, uint32_t flags, int32_t min_y, uint32_t height) {
    const wick_supplier supplier = supplier_of(id);
    const wick_world_options options = {sizeof options, flags, min_y, height,
                                        .supplier = &supplier};
    return worlds->create_world(engine, &options, &result.handle, &error);
}

wick_status EXPORT(destroy_world)(wick_handle world) {
    return worlds->destroy_world(engine, world, &error);
}

wick_status EXPORT(load_chunk)(wick_handle world, int32_t x, int32_t z) {
    return worlds->load_chunk(engine, world, x, z, 0, 0, &error);
}

wick_status EXPORT(unload_chunk)(wick_handle world, int32_t x, int32_t z) {
    return worlds->unload_chunk(engine, world, x, z, result.words, &error);
}

wick_status EXPORT(block_changed)(wick_handle world, int32_t x, int32_t y, int32_t z) {
    return worlds->block_changed(engine, world, x, y, z, &error);
}

wick_status EXPORT(chunk_changed)(wick_handle world, int32_t x, int32_t z) {
    return worlds->chunk_changed(engine, world, x, z, &error);
}

wick_status EXPORT(get_level)(wick_handle world, uint32_t kind, int32_t x, int32_t y, int32_t z) {
    return lights->get_level(engine, world, kind, x, y, z, result.words, &error);
}

// Gives all changed light to take_light. The result is whether work remains.
wick_status EXPORT(tick)(wick_handle world, uint64_t nanoseconds) {
    enum { CAPACITY = 64 };
    const wick_tick tick = {sizeof tick, .nanoseconds = nanoseconds};
    wick_tick_report report = {.size = sizeof report};
    wick_status status = worlds->tick(engine, world, &tick, &report, &error);
    result.words[0] = report.pending > 0;
    for (uint32_t count = CAPACITY; status == WICK_OK && count > 0;) {
        wick_event events[CAPACITY];
        status =
            worlds->poll_events(engine, world, events, CAPACITY, sizeof *events, &count, &error);
        for (const wick_event *e = events; status == WICK_OK && e < events + count; e++)
            if (e->kind == WICK_EVENT_LIGHT)
                status = imported_take_light(
                    &(lit_section){e->detail, e->x, e->y, e->z, (uint32_t)e->value}, 1, e->data,
                    e->data_bytes);
    }
    return status;
}

// Planes. An area is four numbers: x, y, width and height.

#define AREA int32_t x, int32_t y, uint32_t width, uint32_t height
#define THE_AREA (&(wick_plane_area){sizeof(wick_plane_area), x, y, width, height})

wick_status EXPORT(create_plane)(uint32_t width, uint32_t height, uint32_t cells_per_tile,
                                 const uint32_t *tile_types) {
    const wick_plane_options options = {sizeof options, width, height, cells_per_tile, tile_types};
    return planes->create_plane(engine, &options, &result.handle, &error);
}

wick_status EXPORT(destroy_plane)(wick_handle plane) {
    return planes->destroy_plane(engine, plane, &error);
}

wick_status EXPORT(set_tile)(wick_handle plane, int32_t x, int32_t y, uint32_t type) {
    return planes->set_tile(engine, plane, x, y, type, &error);
}

wick_status EXPORT(set_door)(wick_handle plane, int32_t x, int32_t y, uint32_t side,
                             uint32_t door) {
    return planes->set_door(engine, plane, x, y, side, door, &error);
}

wick_status EXPORT(set_object)(wick_handle plane, int32_t x, int32_t y, uint32_t present) {
    return planes->set_object(engine, plane, x, y, present, &error);
}

wick_status EXPORT(clear_objects)(wick_handle plane, AREA) {
    return planes->clear_objects(engine, plane, THE_AREA, &error);
}

// The result is the tile's type, its room, and its four doors.
wick_status EXPORT(get_tile)(wick_handle plane, int32_t x, int32_t y) {
    wick_tile_info info = {.size = sizeof info};
    const wick_status status = planes->get_tile(engine, plane, x, y, &info, &error);
    result.words[0] = info.tile_type;
    result.words[1] = info.room;
    for (int side = 0; side < 4; side++)
        result.words[2 + side] = info.doors[side];
    return status;
}

wick_status EXPORT(get_object)(wick_handle plane, int32_t x, int32_t y) {
    return planes->get_object(engine, plane, x, y, result.words, &error);
}

wick_status EXPORT(add_light)(wick_handle plane, int32_t x, int32_t y, uint32_t radius,
                              uint32_t colour) {
    const wick_plane_light_options options = {sizeof options, x, y, radius, colour};
    return planes->add_light(engine, plane, &options, &result.handle, &error);
}

wick_status EXPORT(set_light)(wick_handle light, int32_t x, int32_t y, uint32_t radius,
                              uint32_t colour) {
    const wick_plane_light_options options = {sizeof options, x, y, radius, colour};
    return planes->set_light(engine, light, &options, &error);
}

wick_status EXPORT(remove_light)(wick_handle light) {
    return planes->remove_light(engine, light, &error);
}

// The result is the canvas's x, y, side and pixels.
wick_status EXPORT(light_canvas)(wick_handle light) {
    wick_plane_canvas canvas = {.size = sizeof canvas};
    const wick_status status = planes->light_canvas(engine, light, &canvas, &error);
    result.words[0] = (uint32_t)canvas.x;
    result.words[1] = (uint32_t)canvas.y;
    result.words[2] = canvas.side;
    result.words[3] = (uint32_t)(uintptr_t)canvas.pixels;
    return status;
}

wick_status EXPORT(add_ambient)(wick_handle plane, int32_t x, int32_t y, uint32_t colour) {
    const wick_ambient_options options = {sizeof options, x, y, colour};
    return planes->add_ambient(engine, plane, &options, &result.handle, &error);
}

wick_status EXPORT(set_ambient)(wick_handle ambient, int32_t x, int32_t y, uint32_t colour) {
    const wick_ambient_options options = {sizeof options, x, y, colour};
    return planes->set_ambient(engine, ambient, &options, &error);
}

wick_status EXPORT(remove_ambient)(wick_handle ambient) {
    return planes->remove_ambient(engine, ambient, &error);
}

wick_status EXPORT(ambient_canvas)(wick_handle ambient, AREA, uint8_t *pixels, uint32_t bytes) {
    return planes->ambient_canvas(engine, ambient, THE_AREA, pixels, bytes, &error);
}

wick_status EXPORT(compose)(wick_handle plane, AREA, uint8_t *pixels, uint32_t bytes) {
    return planes->compose(engine, plane, THE_AREA, pixels, bytes, &error);
}

wick_status EXPORT(view_canvas)(wick_handle plane, const wick_plane_viewer *viewers, uint32_t count,
                                AREA, uint8_t *pixels, uint32_t bytes) {
    return planes->view_canvas(engine, plane, viewers, count, sizeof *viewers, THE_AREA, pixels,
                               bytes, &error);
}

wick_status EXPORT(line_of_sight)(wick_handle plane, int32_t from_x, int32_t from_y, int32_t to_x,
                                  int32_t to_y) {
    return planes->line_of_sight(engine, plane, from_x, from_y, to_x, to_y, result.words, &error);
}

// The result is the next light or ambient that has changed, or 0.
wick_status EXPORT(poll_plane)(wick_handle plane) {
    wick_event event;
    uint32_t count = 0;
    const wick_status status =
        planes->poll_events(engine, plane, &event, 1, sizeof event, &count, &error);
    result.handle = count ? event.subject : 0;
    return status;
}
