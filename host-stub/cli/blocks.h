// The block table as the command line asks for it, and the report of blocks that it does not know.

#ifndef HOST_CLI_BLOCKS_H
#define HOST_CLI_BLOCKS_H

#include <jansson.h>

#include "blocks/table.h"
#include "cli/options.h"

// --unknown-blocks opaque|transparent.
cli_option cli_unknown_blocks_option(mc_unknown_blocks *assumption);

// The vanilla blocks and those of cli_blocks_option's files, or NULL.
mc_blocks *cli_load_blocks(const cli_list *files, mc_unknown_blocks assumption, mc_error *why);

// Counts and names the unknown blocks that the table has met: on standard output if there are any,
// and as a new object with "count" and "names".
void cli_print_unknown_blocks(mc_blocks *table);
json_t *cli_json_unknown_blocks(mc_blocks *table);

#endif
