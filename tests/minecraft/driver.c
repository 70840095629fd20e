// Lets the tests in JavaScript call wick.minecraft/1.
//
//   minecraft_driver names DATA_VERSION
//     Reads a host's states, an empty line, and then names. Prints each one's state, or "-".
//   minecraft_driver turns DATA_VERSION
//     Reads a host's states. Prints for each the numbers of its lines after a turn and each mirror.
//   minecraft_driver light MIN_Y HEIGHT PROTOCOL...
//     Lights chunk -3, 200 with a stone roof at y 100, and prints both forms for each protocol, as
//     lines of hex. Then it adds a torch at 8, 40, 8 of the chunk, and prints each one's update.

#include "game_host.h"

static bool read_line(char line[1024]) {
    if (!fgets(line, 1024, stdin))
        return false;
    line[strcspn(line, "\n")] = '\0';
    return line[0] != '\0';
}

static void translate_names(uint32_t data_version) {
    game_host *game = game_open(data_version, NULL, NULL);
    char line[1024];
    while (read_line(line))
        game_id(game, WICK_NAME_STATE, line);
    while (read_line(line)) {
        wick_error error;
        uint32_t id;
        const wick_status status = GAME_CALL(game, minecraft.find_name, WICK_NAME_STATE, line,
                                             (uint32_t)strlen(line), &id);
        puts(status == WICK_OK       ? game_name(game, WICK_NAME_STATE, id)
             : status == WICK_ABSENT ? "-"
                                     : error.message);
    }
    game_close(game);
}

static void turn_states(uint32_t data_version) {
    game_host *game = game_open(data_version, NULL, NULL);
    char line[1024];
    uint32_t count = 0;
    while (read_line(line))
        require(game_id(game, WICK_NAME_STATE, line) == count++,
                "air must come first, and no state twice");
    for (uint32_t state = 0; state < count; state++) {
        for (uint32_t mirror = WICK_MIRROR_NONE; mirror <= WICK_MIRROR_Z; mirror++) {
            uint32_t turned = state;
            assert_ok(
                GAME_CALL(game, minecraft.turn_state, mirror, mirror == WICK_MIRROR_NONE, &turned));
            printf("%u%c", turned, mirror == WICK_MIRROR_Z ? '\n' : ' ');
        }
    }
    game_close(game);
}

static void print_light(game_host *game, wick_handle world, uint32_t protocol, uint32_t form,
                        uint64_t since) {
    static uint8_t bytes[WICK_ENCODED_LIGHT_BYTES(WICK_MAX_HEIGHT)];
    uint32_t length = 0;
    wick_error error;
    if (GAME_CALL(game, minecraft.encode_light, world, -3, 200, protocol, form, &since, bytes,
                  sizeof bytes, &length) != WICK_OK)
        fputs(error.message, stdout);
    for (uint32_t i = 0; i < length; i++)
        printf("%02x", bytes[i]);
    putchar('\n');
}

static void encode_light(int32_t min_y, uint32_t height, char **protocols) {
    enum { STONE = 1, TORCH };
    game_host *game = game_open(V26_3, NAMES("stone", "torch"), NULL);
    const wick_handle store = game_store(game, min_y, height);
    for (int32_t i = 0; i < 256; i++)
        assert_ok(
            GAME_CALL(game, stores.set_block, store, -48 + i % 16, 100, 3200 + i / 16, STONE));
    const wick_handle world = game_publish(game, store, -3, 200);
    uint64_t version;
    assert_ok(GAME_CALL(game, light.read_changes, world, 0, &(wick_chunk_pos){0}, 1,
                        sizeof(wick_chunk_pos), &(uint32_t){0}, &version));
    for (char **next = protocols; *next; next++) {
        print_light(game, world, (uint32_t)strtoul(*next, NULL, 10), WICK_LIGHT_UPDATE, 0);
        print_light(game, world, (uint32_t)strtoul(*next, NULL, 10), WICK_LIGHT_IN_CHUNK, 0);
    }
    assert_ok(GAME_CALL(game, stores.set_block, store, -40, 40, 3208, TORCH));
    game_settle(game, world);
    for (char **next = protocols; *next; next++)
        print_light(game, world, (uint32_t)strtoul(*next, NULL, 10), WICK_LIGHT_UPDATE, version);
    game_close(game);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "names") == 0)
        translate_names((uint32_t)strtoul(argv[2], NULL, 10));
    else if (argc == 3 && strcmp(argv[1], "turns") == 0)
        turn_states((uint32_t)strtoul(argv[2], NULL, 10));
    else if (argc > 4 && strcmp(argv[1], "light") == 0)
        encode_light((int32_t)strtol(argv[2], NULL, 10), (uint32_t)strtoul(argv[3], NULL, 10),
                     argv + 4);
    else
        return 2;
    return 0;
}
