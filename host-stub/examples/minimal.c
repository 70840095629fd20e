// A whole host: two kinds of block, one chunk, and its light.
//
// docs/embedding.md builds and explains it.

#include <stdio.h>

#include <wick/light.h>
#include <wick/loader.h>

enum { AIR, LAMP };

// One section, a byte for each cell, in y, z, x order.
static uint8_t cells[16][16][16];

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    if (state == LAMP) {
        info->emission = 15;
        info->opacity = 15;
    }
    return WICK_OK;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)context, (void)access;
    *chunk = cells;
    return x == 0 && z == 0 ? WICK_OK : WICK_ABSENT;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context, (void)section_y;
    view->bits = 8;
    view->data = chunk;
    return WICK_OK;
}

static wick_status print_row(void *context, const wick_chunk_light *light) {
    (void)context;
    for (int32_t x = 0; x < 16; x++)
        printf("%u%c", wick_light_at(light, WICK_BLOCK_LIGHT, x, 8, 8), x < 15 ? ' ' : '\n');
    return WICK_OK;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : WICK_MODULE_FILE;
    cells[8][8][4] = LAMP;

    wick_registry registry = {.size = sizeof registry, .describe = describe};
    wick_engine_options options = {.size = sizeof options, .registry = &registry};
    wick_supplier supplier = {
        .size = sizeof supplier, .acquire = acquire, .view_blocks = view_blocks};
    wick_light_job job = {
        .size = sizeof job, .height = 16, .supplier = &supplier, .deliver = print_row};

    wick_loader wick;
    wick_light_api light;
    wick_error error;
    int failed = wick_open(&wick, path, &options, &error) ||
                 wick_bind(&wick, WICK_LIGHT_API, &light, sizeof light, &error) ||
                 light.light_chunk(wick.engine, &job, 0, 0, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    wick_close(&wick);
    return failed;
}
