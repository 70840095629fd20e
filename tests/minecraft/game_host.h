// A test host that is a Minecraft server: it has a list of names, and knows nothing else of its
// blocks.

#ifndef TESTS_MINECRAFT_GAME_HOST_H
#define TESTS_MINECRAFT_GAME_HOST_H

#include "minecraft/base/name_index.h"
#include "support/host.h"

// Data versions.
enum {
    V1_14_4 = 1976,
    V1_16_5 = 2586,
    V1_17_1 = 2730,
    V1_20_1 = 3465,
    V1_20_4 = 3700,
    V1_21_11 = 4671,
    V26_2 = 4903,
    V26_3 = 5023
};

typedef struct game_host {
    test_host *host;
    mc_arena arena;
    mc_names names[2]; // by WICK_NAME_*
    // By kind: id_of adds any name that it is asked for. Otherwise it takes only those in the list.
    bool learns[2];
} game_host;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// State 0 is minecraft:air, and biome 0 minecraft:plains. `states` end with NULL and may be NULL,
// as may `describe`, whose context is the game_host.
game_host *game_open(uint32_t data_version, const char *const *states,
                     wick_status (*describe)(void *context, uint32_t state, wick_block_info *info));
void game_close(game_host *game);

#define GAME_CALL(game, ...) CALL((game)->host, __VA_ARGS__)

// Finds or adds a name. One thread at a time.
uint32_t game_id(game_host *game, uint32_t kind, const char *name);
// The test fails if there is none.
const char *game_name(const game_host *game, uint32_t kind, uint32_t id);

// Adds the states of a table in WICK_DATA, such as "26.2". Returns its rows, which the caller
// frees.
char *game_add_table(game_host *game, const char *version);

wick_handle game_store(game_host *game, int32_t min_y, uint32_t height);
// Gives the store a world with published light, in which one chunk is loaded and lit.
wick_handle game_publish(game_host *game, wick_handle store, int32_t x, int32_t z);
void game_settle(game_host *game, wick_handle world);
const char *game_block_at(game_host *game, wick_handle store, int32_t x, int32_t y, int32_t z);
// The caller frees the bytes.
byte_buffer game_export(game_host *game, wick_handle store, int32_t x, int32_t z);

#endif
