// The input is a scenario, which is played.
//
// One line may ask for minutes of work, and may name any file. So the target stands between the
// verbs and the calls through which they do either, and ends a scenario that goes too far.

#include "anvil/saved_files.h"
#include "edit/schematic_recipe.h"
#include "fuzz/workshop.h"
#include "scenario/arguments.h"
#include "scenario/named_file.h"
#include "scenario/play.h"

// In sections that a line names, and ticks.
#define ALLOWANCE 3000

static int64_t allowance = INT64_MAX;

static bool spend(int64_t work, mc_error *why) {
    allowance -= work;
    return allowance >= 0 || mc_fail(why, "too much work for a fuzzer");
}

static int64_t chunks_in(const chunk_range *range) {
    return (int64_t)(range->max.x - range->min.x + 1) * (range->max.z - range->min.z + 1);
}

FUZZ_WRAP(take_chunk_range);
bool wrap_take_chunk_range(words *line, chunk_range *range, mc_error *why) {
    return real_take_chunk_range(line, range, why) && spend(8 * chunks_in(range), why);
}

FUZZ_WRAP(take_box);
bool wrap_take_box(const scenario *s, words *line, block_box *box, mc_error *why) {
    if (!real_take_box(s, line, box, why))
        return false;
    const chunk_range range = {{box->min.x >> 4, box->min.z >> 4},
                               {box->max.x >> 4, box->max.z >> 4}};
    return spend(chunks_in(&range) * ((box->max.y >> 4) - (box->min.y >> 4) + 1), why);
}

FUZZ_WRAP(live_tick);
bool wrap_live_tick(live_world *live, const wick_tick *limits, wick_tick_report *report,
                    mc_error *why) {
    return spend(1, why) && real_live_tick(live, limits, report, why);
}

FUZZ_WRAP(take_file);
bool wrap_take_file(const scenario *s, words *line, char path[PATH_MAX], mc_error *why) {
    if (words_left(line) && strchr(line->items[line->taken], '/'))
        return mc_fail(why, "a fuzzer stays in its folder");
    return real_take_file(s, line, path, why);
}

FUZZ_WRAP(take_new_file);
bool wrap_take_new_file(const scenario *s, words *line, char path[PATH_MAX], mc_error *why) {
    if (!real_take_new_file(s, line, path, why))
        return false;
    return (strcmp(path, "saved.schem") == 0 || mc_fail(why, "a fuzzer writes only saved.schem")) &&
           spend(ALLOWANCE / 4, why);
}

FUZZ_WRAP(take_radius);
bool wrap_take_radius(words *line, const block_box *core, uint32_t *radius, mc_error *why) {
    if (!real_take_radius(line, core, radius, why))
        return false;
    const int64_t margin = 2 * (int64_t)*radius + 16;
    return spend((core->max.x - core->min.x + margin) * (core->max.y - core->min.y + margin) *
                     (core->max.z - core->min.z + margin) / WICK_SECTION_CELLS,
                 why);
}

static void write_pack(const char *path) {
    mc_blocks *blocks = fuzz_blocks();
    workshop shop;
    workshop_open_with(&shop, mc_blocks_registry(blocks));
    const wick_store_options options = {.size = sizeof options, .height = 16};
    wick_handle store;
    uint32_t torch;
    mc_buffer pack = {0};
    fuzz_require(mc_blocks_parse(blocks, "torch", &torch, NULL));
    MUST(&shop, stores.create_store, &options, &store);
    MUST(&shop, stores.set_block, store, 1, 1, 1, torch);
    MUST(&shop, stores.relight, store);
    MUST(&shop, stores.pack, store, WICK_PACK_FAST, append_to_buffer, &pack);
    write_file(path, pack.bytes, pack.size);
    mc_buffer_free(&pack);
    workshop_close(&shop);
}

static void write_named_files(void) {
    mc_buffer sponge = make_sponge((sponge_recipe){.version = 3});
    write_file("small.schem", sponge.bytes, sponge.size);
    mc_buffer_free(&sponge);
    write_pack("small.wickworld");
}

static bool run(mc_span input, mc_error *why) {
    static bool prepared;
    if (!prepared)
        write_named_files();
    prepared = true;
    write_file("input.wick", input.bytes, input.size);
    allowance = ALLOWANCE;
    const common_options common = fuzz_options();
    const scenario_outcome outcome = scenario_play("input.wick", fuzz_blocks(), &common);
    allowance = INT64_MAX;
    *why = outcome.failure;
    return outcome.status == STATUS_SUCCESS;
}

static void make_seeds(fuzz_sink *sink) {
    fuzz_give_files(sink, "fuzz/seeds/*.wick");
}

const fuzz_target scenario_target = {"scenario", make_seeds, run};
