#include "support/model.h"

#include "support/check.h"
#include "support/views.h"

size_t model_cell_count(const model *world) {
    return (size_t)world->width * world->depth * 256 * (world->height + 32);
}

void model_init(model *world) {
    const size_t chunks = (size_t)world->width * world->depth;
    world->present = memset(must_allocate(chunks, sizeof(bool)), true, chunks);
    world->cells = must_allocate(model_cell_count(world), sizeof *world->cells);
    world->extra = must_allocate(model_cell_count(world), 1);
}

void model_free(model *world) {
    assert_int_equal(world->loans, 0);
    free(world->present);
    free(world->cells);
    free(world->extra);
}

int model_chunk(const model *world, int32_t x, int32_t z) {
    x -= world->first_x;
    z -= world->first_z;
    return x >= 0 && x < world->width && z >= 0 && z < world->depth ? z * world->width + x : -1;
}

bool model_contains(const model *world, int32_t x, int32_t y, int32_t z) {
    return model_chunk(world, x >> 4, z >> 4) >= 0 && y >= world->min_y - 16 &&
           y - world->min_y < world->height + 16;
}

size_t model_index(const model *world, int32_t x, int32_t y, int32_t z) {
    size_t layer = (size_t)(y - world->min_y) + 16;
    size_t row = layer * world->depth * 16 + (z - world->first_z * 16);
    return row * world->width * 16 + (x - world->first_x * 16);
}

void model_set(model *world, int32_t x, int32_t y, int32_t z, uint32_t state) {
    if (model_contains(world, x, y, z) && y >= world->min_y && y - world->min_y < world->height)
        world->cells[model_index(world, x, y, z)] = (uint16_t)state;
}

// A coordinate, often at a section's border.
static int pick(dice *d, int extent) {
    int at = dice_below(d, extent);
    return dice_chance(d, 40) ? at / 16 * 16 + dice_below(d, 2) * 15 : at;
}

// Fills some of a box with a few states, or with any if `variety` is 0.
static void sprinkle(model *world, dice *d, const int size[3], int percent, int variety) {
    uint32_t states[4];
    for (int i = 0; i < variety; i++)
        states[i] = toy_random(d);
    const int32_t x0 = pick(d, world->width * 16) - size[0] / 2;
    const int32_t y0 = pick(d, world->height) - size[1] / 2;
    const int32_t z0 = pick(d, world->depth * 16) - size[2] / 2;
    for (int y = y0 > 0 ? y0 : 0; y < y0 + size[1] && y < world->height; y++)
        for (int z = z0; z < z0 + size[2]; z++)
            for (int x = x0; x < x0 + size[0]; x++)
                if (dice_chance(d, percent))
                    model_set(world, world->first_x * 16 + x, world->min_y + y,
                              world->first_z * 16 + z,
                              variety ? states[dice_below(d, variety)] : toy_random(d));
}

void model_randomise(model *world, dice *d) {
    const size_t layer = (size_t)world->width * world->depth * 256;
    const int ground = dice_chance(d, 25) ? 0 : dice_below(d, world->height + 1);
    const uint32_t rock = dice_chance(d, 75) ? TOY_STONE : toy_random(d);
    for (size_t i = 0; i < layer * ground; i++)
        world->cells[16 * layer + i] = (uint16_t)rock;
    const int features = dice_between(d, 1, 6 * world->width * world->depth);
    for (int i = 0; i < features; i++) {
        const int box[3] = {dice_between(d, 1, 24), dice_between(d, 1, 24), dice_between(d, 1, 24)};
        const int roof[3] = {dice_between(d, 8, 48), 1, dice_between(d, 8, 48)};
        const int point[3] = {1, 1, 1};
        switch (dice_below(d, 6)) {
        case 0:
            sprinkle(world, d, box, 100, 1);
            break;
        case 1:
            sprinkle(world, d, roof, dice_between(d, 97, 100), dice_between(d, 1, 2));
            break;
        case 2:
            sprinkle(world, d, box, dice_between(d, 1, 100), dice_below(d, 5));
            break;
        default:
            sprinkle(world, d, point, 100, 0);
        }
    }
}

typedef struct model_loan {
    int32_t x, z;
    encoded_view encoded[]; // by section; only the first unless views last
} model_loan;

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)access;
    model *world = context;
    const int index = model_chunk(world, x, z);
    if (index < 0 || !world->present[index])
        return WICK_ABSENT;
    model_loan *loan = must_allocate(1, sizeof *loan + world->height / 16 * sizeof *loan->encoded);
    loan->x = x;
    loan->z = z;
    *chunk = loan;
    world->loans++;
    world->acquires++;
    return WICK_OK;
}

static void release(void *context, void *chunk) {
    model *world = context;
    for (int i = 0; i < world->height / 16; i++)
        encoded_view_free(&((model_loan *)chunk)->encoded[i]);
    free(chunk);
    world->loans--;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const model *world = context;
    model_loan *loan = chunk;
    if (section_y < world->min_y / 16 || section_y >= world->min_y / 16 + world->height / 16)
        return WICK_INVALID;
    uint32_t states[WICK_SECTION_CELLS];
    for (int row = 0; row < 256; row++) {
        size_t first =
            model_index(world, loan->x * 16, section_y * 16 + row / 16, loan->z * 16 + row % 16);
        for (int x = 0; x < 16; x++)
            states[row * 16 + x] = world->cells[first + x];
    }
    dice d = {world->view_seed + (uint64_t)model_chunk(world, loan->x, loan->z) * 1000 + section_y};
    encoded_view *memory = &loan->encoded[world->views_last ? section_y - world->min_y / 16 : 0];
    encoded_view_free(memory);
    encode_view(states, random_view_form(&d), &d, memory, view);
    return WICK_OK;
}

wick_supplier model_supplier(model *world) {
    world->views_last |= world->view_seed / 2 % 2 == 0;
    return (wick_supplier){.size = sizeof(wick_supplier),
                           .flags = world->views_last ? WICK_SUPPLIER_LASTING_VIEWS : 0,
                           .context = world,
                           .acquire = acquire,
                           .release = release,
                           .view_blocks = view_blocks};
}
