#include "cli/blocks.h"

#include <string.h>

#include "cli/output.h"

#define NAMES_IN_TEXT 20
#define NAMES_IN_JSON 4096

static bool parse_assumption(void *target, const char *text, mc_error *why) {
    mc_unknown_blocks *assumption = target;
    if (strcmp(text, "opaque") == 0)
        *assumption = MC_UNKNOWN_OPAQUE;
    else if (strcmp(text, "transparent") == 0)
        *assumption = MC_UNKNOWN_TRANSPARENT;
    else
        return mc_fail(why, "'%s' is neither opaque nor transparent", text);
    return true;
}

cli_option cli_unknown_blocks_option(mc_unknown_blocks *assumption) {
    return (cli_option){"--unknown-blocks", "HOW", "take unknown blocks as opaque or transparent",
                        .parse = parse_assumption, .target = assumption};
}

mc_blocks *cli_load_blocks(const cli_list *files, mc_unknown_blocks assumption, mc_error *why) {
    mc_blocks *table = block_table_create(why);
    if (!table)
        return NULL;
    for (size_t i = 0; i < files->count; i++) {
        if (!block_table_load_file(table, files->items[i], why)) {
            mc_blocks_destroy(table);
            return NULL;
        }
    }
    mc_blocks_assume(table, assumption);
    return table;
}

void cli_print_unknown_blocks(mc_blocks *table) {
    const char *names[NAMES_IN_TEXT];
    size_t count = mc_blocks_unknown_names(table, names, NAMES_IN_TEXT);
    if (count == 0)
        return;
    cli_print_line("Unknown blocks: %s. Describe them with --blocks FILE.", cli_count(count).text);
    for (size_t i = 0; i < count && i < NAMES_IN_TEXT; i++)
        cli_print_line("  %s", names[i]);
    if (count > NAMES_IN_TEXT)
        cli_print_line("  and %s more; see --json", cli_count(count - NAMES_IN_TEXT).text);
    cli_print_line("'wick-host learn' writes such a file from the light that the game saved.");
}

json_t *cli_json_unknown_blocks(mc_blocks *table) {
    const char *names[NAMES_IN_JSON];
    size_t count = mc_blocks_unknown_names(table, names, NAMES_IN_JSON);
    json_t *list = json_array();
    for (size_t i = 0; i < count && i < NAMES_IN_JSON; i++)
        list = cli_json_append(list, cli_json_text(names[i]));
    return json_pack("{sI so}", "count", (json_int_t)count, "names", list);
}
