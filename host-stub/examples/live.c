// A host that keeps a world lit: it loads a chunk, places a lamp, and swaps the engine on the way.
//
// docs/embedding.md builds and explains it.

#include <stdio.h>

#include <wick/light.h>
#include <wick/loader.h>
#include <wick/world.h>

enum { AIR, LAMP };

static uint8_t cells[16][16][16];
static uint8_t block_light[WICK_LIGHT_BYTES]; // the host's copy, which only events write

static wick_loader wick;
static wick_world_api worlds;
static wick_handle world;
static wick_error error;

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    info->emission = state == LAMP ? 15 : 0;
    return WICK_OK;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)context, (void)x, (void)z, (void)access;
    *chunk = cells;
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)section_y;
    view->bits = 8;
    view->data = chunk;
    return WICK_OK;
}

static void apply(const wick_event *event) {
    if (event->kind != WICK_EVENT_LIGHT || event->detail != WICK_BLOCK_LIGHT || event->y != 0)
        return;
    if (event->data)
        memcpy(block_light, event->data, sizeof block_light);
    else
        memset(block_light, (int)event->value * 0x11, sizeof block_light);
}

// A server would tick once in its main loop. This goes on until all is lit.
static wick_status settle(void) {
    const wick_tick tick = {.size = sizeof tick, .flags = WICK_TICK_WAIT, .nanoseconds = 2000000};
    wick_tick_report report = {.size = sizeof report, .pending = 1};
    wick_status status = WICK_OK;
    while (status == WICK_OK && report.pending > 0) {
        status = worlds.tick(wick.engine, world, &tick, &report, &error);
        wick_event events[64];
        for (uint32_t count = 1; status == WICK_OK && count > 0;) {
            status =
                worlds.poll_events(wick.engine, world, events, 64, sizeof *events, &count, &error);
            for (uint32_t i = 0; i < count; i++)
                apply(&events[i]);
        }
    }
    return status;
}

static wick_status place(int32_t x, int32_t y, int32_t z, uint8_t state) {
    cells[y][z][x] = state;
    return worlds.block_changed(wick.engine, world, x, y, z, &error);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : WICK_MODULE_FILE;
    wick_registry registry = {.size = sizeof registry, .describe = describe};
    wick_engine_options engine = {.size = sizeof engine, .registry = &registry};
    wick_supplier supplier = {
        .size = sizeof supplier, .acquire = acquire, .view_blocks = view_blocks};
    // Bounds of all zeros are the one chunk at 0, 0.
    wick_world_options options = {
        .size = sizeof options, .flags = WICK_WORLD_BOUNDED, .height = 16, .supplier = &supplier};

    int failed = wick_open(&wick, path, &engine, &error) ||
                 wick_bind(&wick, WICK_WORLD_API, &worlds, sizeof worlds, &error) ||
                 worlds.create_world(wick.engine, &options, &world, &error) ||
                 worlds.load_chunk(wick.engine, world, 0, 0, 0, 0, &error) || settle() ||
                 place(4, 8, 8, LAMP) || wick_swap(&wick, path, &error) || settle();
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    for (int32_t x = 0; x < 16 && !failed; x++)
        printf("%u%c", wick_nibble(block_light, wick_cell_index(x, 8, 8)), x < 15 ? ' ' : '\n');
    wick_close(&wick);
    return failed;
}
