// The input is a blocks file. The first word of each of its lines is then looked up as a state.

#include <stdio.h>

#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"
#include "minecraft/base/text.h"

static void require_round_trip(block_table *table, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    block_table_describe(table, state, &info);
    fuzz_require(info.emission <= 15 && info.opacity <= 15);
    uint32_t again;
    fuzz_require(block_table_intern_text(table, text_of(block_table_name(table, state)),
                                         BLOCK_NEWEST_VERSION, &again, NULL));
    fuzz_require(again == block_table_current(table, state));
}

static void look_up_lines(block_table *table, block_text text) {
    while (text.length > 0) {
        block_text line = text_take(&text, '\n');
        const block_text word = text_take(&line, '\t');
        char typed[256];
        uint32_t state;
        problem why;
        snprintf(typed, sizeof typed, "%.*s", TEXT_SHOWN(word));
        if (block_table_parse(table, typed, &state, &why))
            require_round_trip(table, state);
        if (block_table_intern_text(table, word, GAME_1_14_4, &state, &why))
            require_round_trip(table, state);
    }
}

static bool run(nbt_span input, problem *why) {
    write_file("input.tsv", input.bytes, input.size);
    block_table *table = block_table_create(why);
    fuzz_require(table);
    const bool loaded = block_table_load_file(table, "input.tsv", why);
    if (loaded)
        look_up_lines(table, (block_text){(const char *)input.bytes, input.size});
    block_table_destroy(table);
    return loaded;
}

#define HALF "ffffffffffffffffffffffffffffffff00000000000000000000000000000000"

static void make_seeds(fuzz_sink *sink) {
    fuzz_give_text(sink, "state\temission\topacity\tdown\tup\tnorth\tsouth\twest\teast\n"
                         "lamps:globe\t0\t15\nlamps:globe[lit=true,size=2]\t12\t15\n"
                         "lamps:pane\t0\t0\t0\tF\t" HALF "\t0\t0\t0\n"
                         "oak_stairs[facing=east]\t0\t2\n#\n");
    fuzz_give_text(sink, "Our lamps\r\n\r\nid;Opacity;State;Emission\r\n7;1;\"a:b[c=d]\";3\r\n");
    fuzz_give_text(sink, "1,\"a:b[c=d,e=f]\",3,0\n2,cauldron,1,1\n");
    fuzz_give_text(sink, "| state | emission | opacity |\n| a:b | 1 | 2 |\n");
    sink((nbt_span){(const uint8_t *)"\xFF\xFEm\0:\0n\0 \0001\0 \0002\0", 16});
}

const fuzz_target blocks_target = {"blocks", make_seeds, run};
