#include "support/model.h"

#include "support/check.h"

size_t model_cell_count(const model *world) {
    return (size_t)world->width * world->depth * 256 * (world->height + 32);
}

void model_init(model *world) {
    const size_t chunks = (size_t)world->width * world->depth;
    world->present = memset(must_allocate(chunks, sizeof(bool)), true, chunks);
    world->cells = must_allocate(model_cell_count(world), sizeof *world->cells);
    world->dynamic_light = must_allocate(model_cell_count(world), 1);
    world->payloads = must_allocate(model_cell_count(world), 1);
    world->biomes = must_allocate(model_cell_count(world) / 64, sizeof *world->biomes);
    world->leases = must_allocate(chunks, sizeof *world->leases);
}

void model_free(model *world) {
    for (int i = 0; i < world->width * world->depth; i++)
        assert_int_equal(world->leases[i], 0);
    free(world->leases);
    free(world->present);
    free(world->cells);
    free(world->dynamic_light);
    free(world->payloads);
    free(world->biomes);
}

int model_chunk(const model *world, int32_t x, int32_t z) {
    x -= world->first_x;
    z -= world->first_z;
    return x >= 0 && x < world->width && z >= 0 && z < world->depth ? z * world->width + x : -1;
}

wick_chunk_pos model_chunk_pos(const model *world, int index) {
    return (wick_chunk_pos){world->first_x + index % world->width,
                            world->first_z + index / world->width};
}

size_t model_index(const model *world, int32_t x, int32_t y, int32_t z) {
    size_t layer = (size_t)(y - world->min_y) + 16;
    size_t row = layer * world->depth * 16 + (z - world->first_z * 16);
    return row * world->width * 16 + (x - world->first_x * 16);
}

void model_set(model *world, int32_t x, int32_t y, int32_t z, uint32_t state) {
    if (model_chunk(world, x >> 4, z >> 4) >= 0 && y >= world->min_y &&
        y - world->min_y < world->height)
        world->cells[model_index(world, x, y, z)] = (uint16_t)state;
}

uint32_t model_get(const model *world, int32_t x, int32_t y, int32_t z) {
    return world->cells[model_index(world, x, y, z)];
}

uint32_t *model_biome(const model *world, int32_t x, int32_t y, int32_t z) {
    const int section =
        model_chunk(world, x >> 4, z >> 4) * (world->height / 16) + (y - world->min_y) / 16;
    return &world->biomes[section * WICK_SECTION_BIOMES + wick_biome_index(x, y, z)];
}

void model_read_section(const model *world, int32_t x, int32_t y, int32_t z, uint16_t *states) {
    for (int row = 0; row < 256; row++)
        memcpy(states + 16 * row,
               world->cells + model_index(world, x * 16, y * 16 + row / 16, z * 16 + row % 16),
               16 * sizeof *states);
}

uint32_t payload_bytes(uint8_t number, uint8_t bytes[MAX_PAYLOAD_BYTES]) {
    memset(bytes, number, MAX_PAYLOAD_BYTES);
    return number ? 1U + number % MAX_PAYLOAD_BYTES : 0;
}

uint8_t payload_number(const void *bytes, uint32_t length) {
    uint8_t expected[MAX_PAYLOAD_BYTES];
    const uint8_t number = length ? *(const uint8_t *)bytes : 0;
    require(payload_bytes(number, expected) == length &&
                !(length && memcmp(bytes, expected, length)),
            "a payload of %u bytes is garbled", length);
    return number;
}

// A coordinate, often at a section's border.
static int pick(prng *rng, int extent) {
    int at = rng_below(rng, extent);
    return rng_chance(rng, 40) ? at / 16 * 16 + rng_below(rng, 2) * 15 : at;
}

// Fills some of a box with a few states, or with any if `variety` is 0.
static void scatter(model *world, prng *rng, const int size[3], int percent, int variety) {
    uint32_t states[4];
    for (int i = 0; i < variety; i++)
        states[i] = toy_random(rng);
    const int32_t x0 = pick(rng, world->width * 16) - size[0] / 2;
    const int32_t y0 = pick(rng, world->height) - size[1] / 2;
    const int32_t z0 = pick(rng, world->depth * 16) - size[2] / 2;
    for (int y = y0 > 0 ? y0 : 0; y < y0 + size[1] && y < world->height; y++)
        for (int z = z0; z < z0 + size[2]; z++)
            for (int x = x0; x < x0 + size[0]; x++)
                if (rng_chance(rng, percent))
                    model_set(world, world->first_x * 16 + x, world->min_y + y,
                              world->first_z * 16 + z,
                              variety ? states[rng_below(rng, variety)] : toy_random(rng));
}

void model_randomise(model *world, prng *rng) {
    const size_t layer = (size_t)world->width * world->depth * 256;
    const int ground = rng_chance(rng, 25) ? 0 : rng_below(rng, world->height + 1);
    const uint32_t rock = rng_chance(rng, 75) ? TOY_STONE : toy_random(rng);
    for (size_t i = 0; i < layer * ground; i++)
        world->cells[16 * layer + i] = (uint16_t)rock;
    const int features = rng_between(rng, 1, 6 * world->width * world->depth);
    for (int i = 0; i < features; i++) {
        const int box[3] = {rng_between(rng, 1, 24), rng_between(rng, 1, 24),
                            rng_between(rng, 1, 24)};
        const int roof[3] = {rng_between(rng, 8, 48), 1, rng_between(rng, 8, 48)};
        const int point[3] = {1, 1, 1};
        switch (rng_below(rng, 6)) {
        case 0:
            scatter(world, rng, box, 100, 1);
            break;
        case 1:
            scatter(world, rng, roof, rng_between(rng, 97, 100), rng_between(rng, 1, 2));
            break;
        case 2:
            scatter(world, rng, box, rng_between(rng, 1, 100), rng_below(rng, 5));
            break;
        default:
            scatter(world, rng, point, 100, 0);
        }
    }
}
