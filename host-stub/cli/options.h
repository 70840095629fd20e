// Parses a command's arguments from a table, from which it also writes the command's help.
//
//   const cli_option options[] = {
//       {"WORLD", .help = "a world's folder", .text = &world},
//       {"--sky", .help = "assume a sky", .flag = &sky},
//       {"--worst", "N", "list N chunks", .number = &worst, .most = 1000},
//       cli_blocks_option(&blocks),
//       {0},
//   };
//   common_options common;
//   int status;
//   if (!cli_parse(self, options, argc, argv, &common, &status))
//       return status;

#ifndef HOST_CLI_OPTIONS_H
#define HOST_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/command.h"
#include "minecraft/base/error.h"

#define CLI_LIST_CAPACITY 32

// The values of an option that may be given more than once, in order.
typedef struct cli_list {
    const char *items[CLI_LIST_CAPACITY];
    size_t count;
} cli_list;

// Exactly one of `flag`, `text`, `list`, `number` and `parse` is set. A target keeps the value that
// the caller gave it unless its option appears.
typedef struct cli_option {
    const char *name;  // "--name", or "NAME" for an operand
    const char *value; // what the help calls an option's value
    const char *help;
    bool required; // for an option
    bool optional; // for an operand
    bool repeated; // for the last operand: it takes all that remain
    bool is_size;  // `number` may end in K, M or G, for powers of 1,024

    bool *flag;
    const char **text;
    cli_list *list;

    int64_t *number;
    int64_t least, most;

    bool (*parse)(void *target, const char *text, mc_error *why);
    void *target;
} cli_option;

// The threads on which a command runs its own work, the calling one included.
unsigned cli_thread_count(const common_options *common);

// --blocks FILE, for the commands to which blocks matter.
cli_option cli_blocks_option(cli_list *files);

// `options` ends with an entry that has no name. Returns true if the command should go on.
// Otherwise it has printed the help or an error, and `*status` is the exit status.
// Threads: one at a time, as getopt's state is global.
bool cli_parse(const command *self, const cli_option *options, int argc, char **argv,
               common_options *common, int *status);

// Reports a mistake in the arguments that the table cannot express. Returns STATUS_BAD_INPUT.
int cli_usage_error(const command *self, const common_options *common, const char *message);

#endif
