// The input is a schematic or a structure file, gzipped or plain. It is pasted into a buffer.

#include "anvil/saved_files.h"
#include "edit/schematic_recipe.h"
#include "fuzz/fuzz.h"
#include "scenario/paste.h"

static bool paste(const mc_schematic *plan, mc_blocks *blocks, mc_error *why) {
    const common_options common = fuzz_options();
    const wick_world_options options = {.size = sizeof options, .min_y = -16, .height = 512};
    host_world world = host_world_empty(options.min_y, options.height);
    live_world live;
    fuzz_require(live_open(&live, &common, mc_blocks_registry(blocks), &options, &world, why));
    const wick_buffer_options in_world = {.size = sizeof in_world, .world = live.handle};
    wick_handle target;
    fuzz_require(live_bind_edits(&live, why) &&
                 EDIT_CALL(&live, why, create_buffer, &in_world, &target));
    const bool placed = schematic_place(plan, &live, target, (wick_block_pos){-1, -1, 15}, 0, why);
    live_close(&live);
    host_world_free(&world);
    return placed;
}

static bool run(mc_span input, mc_error *why) {
    write_file("input.schem", input.bytes, input.size);
    mc_blocks *blocks = fuzz_blocks();
    mc_schematic plan;
    if (!schematic_read("input.schem", blocks, &plan, why))
        return false;
    const bool placed = paste(&plan, blocks, why);
    mc_schematic_free(&plan);
    return placed;
}

static void make_seeds(fuzz_sink *sink) {
    for (int version = 1; version <= 3; version++)
        fuzz_give(sink, make_sponge((sponge_recipe){.version = version}));
    fuzz_give(sink, make_structure(2, 0, true));
    mc_buffer plain = make_structure(2, 0, false);
    fuzz_give(sink, compress_as(ANVIL_GZIP, mc_span_of(&plain)));
    fuzz_give(sink, plain);
}

const fuzz_target schematic_target = {"schematic", make_seeds, run};
