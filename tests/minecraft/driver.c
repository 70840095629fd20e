// Lets the tests in JavaScript call wick.minecraft/1.
//
//   minecraft_driver names DATA_VERSION
//     Reads a host's states, an empty line, and then names. Prints each one's state, or "-".
//   minecraft_driver turns DATA_VERSION
//     Reads a host's states. Prints for each the numbers of its lines after a turn and each mirror.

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

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "turns") == 0)
        return turn_states((uint32_t)strtoul(argv[2], NULL, 10)), 0;
    if (argc != 3 || strcmp(argv[1], "names") != 0)
        return 2;
    translate_names((uint32_t)strtoul(argv[2], NULL, 10));
    return 0;
}
