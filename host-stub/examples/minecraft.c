// A Minecraft server's whole lighting: loads, changes, ticks, and each player's light packets.

#include <stdio.h>

#include <wick/loader.h>
#include <wick/minecraft.h>

enum { AIR, STONE, TORCH, STATES };
static const char *names[STATES] = {"air", "stone", "torch"};
static uint8_t chunks[2][256][16][16];          // at x 0 and 1, each by y, z and x
static const uint32_t protocols[] = {754, 769}; // of two players: 1.16.5 and 1.21.4
static uint64_t seen[2][2];                     // by player and chunk: the version that it has
static wick_loader wick;
static wick_world_api worlds;
static wick_minecraft_api game;
static wick_handle world;
static wick_error error;
#define WICK(call, ...) call(wick.engine, __VA_ARGS__, &error)

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t room,
                           uint32_t *length) {
    const char *found = kind == WICK_NAME_STATE && id < STATES ? ((const char **)context)[id] : "";
    *length = (uint32_t)strlen(found);
    memcpy(name, found, *length < room ? *length : room);
    return *length > 0 ? WICK_OK : WICK_ABSENT;
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    (void)context, (void)z, (void)access;
    *chunk = chunks[x]; // only loaded chunks are asked for
    return WICK_OK;
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    (void)context;
    view->bits = 8;
    view->data = (uint8_t *)chunk + (size_t)section_y * WICK_SECTION_CELLS;
    return WICK_OK;
}

static wick_status place(int32_t x, int32_t y, int32_t z, uint8_t state) {
    chunks[x / 16][y][z][x % 16] = state;
    return WICK(worlds.block_changed, world, x, y, z);
}

static wick_status tick(void) {
    static const wick_tick limits = {.size = sizeof limits, .flags = WICK_TICK_WAIT};
    static uint8_t bytes[WICK_ENCODED_LIGHT_BYTES(256)];
    wick_status status = WICK(worlds.tick, world, &limits, NULL);
    for (uint32_t count = 1; status == WICK_OK && count > 0;) // this server needs no event
        status = WICK(worlds.poll_events, world, &(wick_event){0}, 1, sizeof(wick_event), &count);
    for (uint32_t player = 0, length; player < 2; player++)
        for (int32_t x = 0; x < 2 && status == WICK_OK; x++) {
            status = WICK(game.encode_light, world, x, 0, protocols[player], WICK_LIGHT_UPDATE,
                          &seen[player][x], bytes, sizeof bytes, &length);
            if (status == WICK_OK && length > 0) // a server sends them, after the packet's id
                printf("player %u, chunk %d: %u bytes\n", player, x, length);
            status = status == WICK_NOT_READY ? WICK_OK : status; // a later tick lights it
        }
    return status;
}

int main(int argc, char **argv) {
    wick_registry registry = {.size = sizeof registry, .context = names, .name_of = name_of};
    wick_engine_options engine = {
        .size = sizeof engine, .registry = &registry, .minecraft_data_version = 4189};
    wick_supplier blocks = {.size = sizeof blocks, .acquire = acquire, .view_blocks = view_blocks};
    wick_world_options options = {.size = sizeof options, .height = 256, .supplier = &blocks};
    options.flags = WICK_WORLD_PUBLISHED | WICK_WORLD_NO_LIGHT_EVENTS;
    int failed =
        wick_open(&wick, argc > 1 ? argv[1] : "libwick.so", &engine, &error) ||
        wick_bind(&wick, WICK_WORLD_API, &worlds, sizeof worlds, &error) ||
        wick_bind(&wick, WICK_MINECRAFT_API, &game, sizeof game, &error) ||
        WICK(worlds.create_world, &options, &world) || WICK(worlds.load_chunk, world, 0, 0, 0, 0) ||
        WICK(worlds.load_chunk, world, 1, 0, 0, 0) || tick() || place(1, 72, 8, TORCH) || tick();
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    return wick_close(&wick) || failed;
}
