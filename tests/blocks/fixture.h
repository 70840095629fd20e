// Gives each test a fresh block table, and short ways to ask it things.

#ifndef TESTS_BLOCKS_FIXTURE_H
#define TESTS_BLOCKS_FIXTURE_H

#include <stdio.h>

#include "blocks/table.h"
#include "support/check.h"

static inline int open_table(void **fixture) {
    *fixture = block_table_create(NULL);
    return *fixture ? 0 : -1;
}

static inline int close_table(void **fixture) {
    mc_blocks_destroy(*fixture);
    return 0;
}

#define TABLE_TEST(test) cmocka_unit_test_setup_teardown(test, open_table, close_table)

static inline uint32_t typed(mc_blocks *table, const char *text) {
    uint32_t state = 0;
    mc_error why;
    if (!mc_blocks_parse(table, text, &state, &why))
        fail_msg("%s: %s", text, why.message);
    return state;
}

static inline uint32_t saved(mc_blocks *table, const char *text, int32_t data_version) {
    uint32_t state = 0;
    mc_error why;
    if (!mc_blocks_intern_text(table, mc_text_of(text), data_version, &state, &why))
        fail_msg("%s: %s", text, why.message);
    return state;
}

static inline wick_block_info info_of(const mc_blocks *table, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    mc_blocks_describe(table, state, &info);
    return info;
}

static inline void expect_light(mc_blocks *table, const char *text, uint32_t emission,
                                uint32_t opacity) {
    wick_block_info info = info_of(table, typed(table, text));
    if (info.emission != emission || info.opacity != opacity)
        fail_msg("%s has emission %u and opacity %u, not %u and %u", text, info.emission,
                 info.opacity, emission, opacity);
}

static inline void expect_refusal(mc_blocks *table, const char *text, const char *cause) {
    uint32_t state, count = mc_blocks_state_count(table);
    mc_error why = {0};
    if (mc_blocks_parse(table, text, &state, &why))
        fail_msg("%s was accepted", text);
    assert_mentions(why.message, cause);
    assert_int_equal(mc_blocks_state_count(table), count);
}

#endif
