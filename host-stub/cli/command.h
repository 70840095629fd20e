// A command of wick-host.
//
// A command `foo` defines `const command foo_command` and has `host_commands += 'foo'` in its
// meson.build.

#ifndef HOST_CLI_COMMAND_H
#define HOST_CLI_COMMAND_H

#include <stdbool.h>
#include <stdint.h>

// Exit statuses.
enum {
    STATUS_SUCCESS = 0,
    STATUS_CHECK_FAILED = 1, // the command ran, and what it checks is not so
    STATUS_BAD_INPUT = 2,    // bad usage, or a file that cannot be used
};

typedef struct command {
    const char *name;
    const char *summary; // one line for the list of commands, lower case first, no full stop
    const char *details; // optional lines for the command's own help, each ending in a newline
    // Gets the arguments that follow the command's name, and returns an exit status.
    int (*run)(const struct command *self, int argc, char **argv);
} command;

#define CLI_NOT_GIVEN (-1)

// On the command line 0 means none. In the ABI it means the default.
static inline uint64_t cli_engine_setting(int64_t given, uint64_t none) {
    return given == CLI_NOT_GIVEN ? 0 : given == 0 ? none : (uint64_t)given;
}

// What every command takes.
typedef struct common_options {
    const char *module; // NULL: the one that came with this program
    int64_t threads;    // or CLI_NOT_GIVEN
    int64_t kept_bytes; // or CLI_NOT_GIVEN
    bool json;
    uint32_t minecraft_data_version; // no option: a command that uses wick.minecraft/1 sets it
} common_options;

// The values of the common options when none is given.
static inline common_options cli_defaults(void) {
    return (common_options){.threads = CLI_NOT_GIVEN, .kept_bytes = CLI_NOT_GIVEN};
}

#endif
