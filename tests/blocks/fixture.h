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
    block_table_destroy(*fixture);
    return 0;
}

#define TABLE_TEST(test) cmocka_unit_test_setup_teardown(test, open_table, close_table)

static inline uint32_t typed(block_table *table, const char *text) {
    uint32_t state = 0;
    problem why;
    if (!block_table_parse(table, text, &state, &why))
        fail_msg("%s: %s", text, why.message);
    return state;
}

static inline uint32_t saved(block_table *table, const char *text, int32_t data_version) {
    uint32_t state = 0;
    problem why;
    if (!block_table_intern_text(table, text_of(text), data_version, &state, &why))
        fail_msg("%s: %s", text, why.message);
    return state;
}

static inline wick_block_info info_of(const block_table *table, uint32_t state) {
    wick_block_info info = {.size = sizeof info};
    block_table_describe(table, state, &info);
    return info;
}

static inline void expect_light(block_table *table, const char *text, uint32_t emission,
                                uint32_t opacity) {
    wick_block_info info = info_of(table, typed(table, text));
    if (info.emission != emission || info.opacity != opacity)
        fail_msg("%s has emission %u and opacity %u, not %u and %u", text, info.emission,
                 info.opacity, emission, opacity);
}

static inline void expect_message(const problem *why, const char *part) {
    if (!strstr(why->message, part))
        fail_msg("\"%s\" does not say \"%s\"", why->message, part);
}

static inline void expect_refusal(block_table *table, const char *text, const char *cause) {
    uint32_t state, count = block_table_state_count(table);
    problem why = {0};
    if (block_table_parse(table, text, &state, &why))
        fail_msg("%s was accepted", text);
    expect_message(&why, cause);
    assert_int_equal(block_table_state_count(table), count);
}

#endif
