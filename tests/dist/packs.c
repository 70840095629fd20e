// packs MODULE write|read FILE...: writes a pack of a known world at each level in turn, or checks
// every block and every level of light in packs that another platform wrote.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wick/light.h>
#include <wick/loader.h>
#include <wick/store.h>

enum { AIR, STONE, ORE, LAMP, STATES, SIDE = 3, SECTIONS = 3 };

static const char *const names[STATES] = {"air", "stone", "ore", "lamp"};
static wick_loader wick;
static wick_store_api stores;
static wick_error error;

static void require(int condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "packs: %s\n", complaint);
        exit(1);
    }
}

#define CALL(call, ...) require(!stores.call(wick.engine, __VA_ARGS__, &error), error.message)

static wick_status describe(void *context, uint32_t state, wick_block_info *info) {
    (void)context;
    info->opacity = state == AIR ? 0 : 15;
    info->emission = state == LAMP ? 15 : 0;
    return WICK_OK;
}

// The one biome is named as a state is.
static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    (void)context, (void)kind;
    *length = (uint32_t)strlen(names[id]);
    memcpy(name, names[id], *length < capacity ? *length : capacity);
    return WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    (void)context, (void)kind;
    for (*id = 0; *id < STATES; ++*id)
        if (strlen(names[*id]) == length && memcmp(names[*id], name, length) == 0)
            return WICK_OK;
    return WICK_ABSENT;
}

// Hills with ore, caves and lamps.
static uint32_t state_at(uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t noise = (x * 73856093U ^ y * 19349663U ^ z * 83492791U) * 2654435761U >> 24;
    if (y > 20 + (x * x + 3 * z) / 40 % 16 || (x / 4 + y / 3 + z / 5) % 4 == 0)
        return noise == 0 ? LAMP : AIR;
    return noise < 20 ? ORE : STONE;
}

static wick_handle make_world(void) {
    const wick_store_options options = {.size = sizeof options, .height = 16 * SECTIONS};
    wick_handle store;
    CALL(create_store, &options, &store);
    for (int32_t i = 0; i < SIDE * SIDE * SECTIONS; i++) {
        const int32_t x = i % SIDE, z = i / SIDE % SIDE, y = i / SIDE / SIDE;
        uint32_t states[WICK_SECTION_CELLS];
        for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
            states[cell] =
                state_at(16 * x + cell % 16, 16 * y + cell / 256, 16 * z + cell / 16 % 16);
        const wick_view view = {.size = sizeof view, .bits = 32, .data = states};
        CALL(set_section, store, x, y, z, &view);
    }
    CALL(relight, store);
    return store;
}

typedef struct section {
    uint32_t states[WICK_SECTION_CELLS], levels[2];
    uint8_t arrays[2][WICK_LIGHT_BYTES];
} section;

static void compare(const wick_handle pair[2]) {
    for (int32_t i = 0; i < SIDE * SIDE * SECTIONS; i++) {
        const int32_t x = i % SIDE, z = i / SIDE % SIDE, y = i / SIDE / SIDE;
        section found[2];
        memset(found, 0, sizeof found);
        for (int side = 0; side < 2; side++) {
            CALL(get_section, pair[side], x, y, z, found[side].states);
            for (uint32_t kind = 0; kind < 2; kind++)
                CALL(get_light, pair[side], kind, x, y, z, found[side].arrays[kind],
                     &found[side].levels[kind]);
        }
        require(memcmp(&found[0], &found[1], sizeof *found) == 0, "a section differs");
    }
}

static wick_status write_bytes(void *file, const void *bytes, uint64_t length) {
    return fwrite(bytes, 1, (size_t)length, file) == length ? WICK_OK : WICK_SYSTEM;
}

int main(int argc, char **argv) {
    require(argc > 3, "it takes a module, write or read, and files");
    const wick_registry registry = {
        .size = sizeof registry, .describe = describe, .name_of = name_of, .id_of = id_of};
    const wick_engine_options options = {.size = sizeof options, .registry = &registry};
    require(!wick_open(&wick, argv[1], &options, &error) &&
                !wick_bind(&wick, WICK_STORE_API, &stores, sizeof stores, &error),
            error.message);
    wick_handle pair[2] = {make_world()};
    const int writing = strcmp(argv[2], "write") == 0;
    for (int i = 3; i < argc; i++) {
        FILE *file = fopen(argv[i], writing ? "wb" : "rb");
        require(file != NULL, argv[i]);
        if (writing) {
            CALL(pack, pair[0], (uint32_t)i - 3, write_bytes, file);
        } else {
            static unsigned char bytes[1 << 20];
            CALL(unpack, bytes, fread(bytes, 1, sizeof bytes, file), NULL, &pair[1]);
            compare(pair);
        }
        require(fclose(file) == 0, argv[i]);
    }
    return wick_close(&wick);
}
