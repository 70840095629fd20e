// minecraft/ takes all its memory from the caller's allocator, and survives each refusal.

#include <stdio.h>

#include "anvil/chunk_recipe.h"
#include "edit/schematic_recipe.h"
#include "fuzz/wrap.h"
#include "minecraft/chunk/decode.h"
#include "minecraft/protocol/block_ids.h"
#include "minecraft/schematic/schematic.h"
#include "support/check.h"

static size_t calls, refused_call, live_bytes, libc_calls;

FUZZ_WRAP(calloc);
void *wrap_calloc(size_t count, size_t size) {
    libc_calls++;
    return real_calloc(count, size);
}

FUZZ_WRAP(realloc);
void *wrap_realloc(void *memory, size_t bytes) {
    libc_calls++;
    return real_realloc(memory, bytes);
}

static void *allocate(void *context, size_t bytes) {
    if (++calls == refused_call)
        return NULL;
    *(size_t *)context += bytes;
    return malloc(bytes);
}

static void deallocate(void *context, void *memory, size_t bytes) {
    *(size_t *)context -= bytes;
    free(memory);
}

static const mc_allocator allocator = {&live_bytes, allocate, deallocate};

static bool parse_all(mc_blocks *blocks, const mc_buffer files[3], mc_error *why) {
    mc_decoder decoder = {.blocks = blocks};
    mc_chunk *chunk = NULL;
    const mc_outcome outcome = mc_decode_chunk(&decoder, mc_span_of(files), 0, 0, 0, &chunk, why);
    mc_free(&allocator, chunk, chunk ? chunk->bytes : 0);
    mc_decoder_free(&decoder);
    assert_int_not_equal(outcome, MC_DAMAGED);
    bool done = outcome == MC_OK;
    for (int i = 1; i < 3; i++) {
        mc_schematic parsed;
        mc_schematic_init(&parsed, &allocator);
        done = done && mc_schematic_read(&parsed, mc_span_of(&files[i]), why);
        mc_schematic_free(&parsed);
    }
    mc_block_ids ids = {0};
    done = done && mc_block_ids_init(&ids, blocks, why) && mc_block_id(&ids, MC_AIR) == 0;
    mc_block_ids_free(&ids);
    return done;
}

static void each_allocation_may_fail(void **unused) {
    (void)unused;
    // Enough new states that the table must grow while the chunk is decoded.
    static char names[255][16];
    const char *palette[256] = {0};
    for (int i = 0; i < 255; i++)
        sprintf((char *)(palette[i] = names[i]), "mod:block_%d", i);
    const section_recipe section = {0, palette, .cells = (uint16_t[WICK_SECTION_CELLS]){0}};
    mc_buffer files[3] = {write_chunk(&(chunk_recipe){.sections = &section, .section_count = 1}),
                          make_sponge((sponge_recipe){.version = 2}), make_structure(2, 0, false)};
    libc_calls = 0;
    while (calls >= refused_call) {
        calls = 0;
        refused_call++;
        mc_error why = {0};
        mc_blocks *blocks = mc_blocks_create(&allocator, NULL, NULL, &why);
        const bool done = blocks &&
                          mc_blocks_load_text(blocks, "", mc_text_of("mod:lamp 9 0"), &why) &&
                          parse_all(blocks, files, &why);
        mc_blocks_destroy(blocks);
        assert_true(done || (calls >= refused_call && why.out_of_memory));
        assert_int_equal(live_bytes + libc_calls, 0);
    }
    for (int i = 0; i < 3; i++)
        mc_buffer_free(&files[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
