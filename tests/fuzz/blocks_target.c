// The input is a blocks file. The first word of each of its lines is then looked up as a state.

#include <stdio.h>

#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"
#include "minecraft/base/text.h"

static void require_round_trip(mc_blocks *table, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    mc_blocks_describe(table, state, &info);
    fuzz_require(info.emission <= 15 && info.opacity <= 15);
    uint32_t again;
    fuzz_require(mc_blocks_intern_text(table, mc_text_of(mc_blocks_name(table, state)),
                                       MC_NEWEST_VERSION, &again, NULL));
    fuzz_require(again == mc_blocks_current(table, state));
}

static void look_up_lines(mc_blocks *table, mc_text text) {
    while (text.length > 0) {
        mc_text line = mc_text_take(&text, '\n');
        const mc_text word = mc_text_take(&line, '\t');
        char typed[256];
        uint32_t state;
        mc_error why;
        snprintf(typed, sizeof typed, "%.*s", MC_SHOWN(word));
        if (mc_blocks_parse(table, typed, &state, &why))
            require_round_trip(table, state);
        if (mc_blocks_intern_text(table, word, GAME_1_14_4, &state, &why))
            require_round_trip(table, state);
    }
}

static bool run(mc_span input, mc_error *why) {
    write_file("input.tsv", input.bytes, input.size);
    mc_blocks *table = block_table_create(why);
    fuzz_require(table);
    const bool loaded = block_table_load_file(table, "input.tsv", why);
    if (loaded)
        look_up_lines(table, (mc_text){(const char *)input.bytes, input.size});
    mc_blocks_destroy(table);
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
    sink((mc_span){(const uint8_t *)"\xFF\xFEm\0:\0n\0 \0001\0 \0002\0", 16});
}

const fuzz_target blocks_target = {"blocks", make_seeds, run};
