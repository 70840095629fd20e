// The two notations in which the vanilla families are written.

#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/property_schema.h"
#include "support/check.h"

#define LIST_BYTES 128

static bool list_name(void *list, mc_text name) {
    size_t used = strlen(list);
    snprintf((char *)list + used, LIST_BYTES - used, "%.*s;", MC_SHOWN(name));
    return !mc_text_is(name, "stop");
}

static void patterns_expand_in_order(void **fixture) {
    (void)fixture;
    static const char *const cases[][2] = {
        {"a  b", "a;b;"},
        {"{,x_}{a,b}_y c", "a_y;b_y;x_a_y;x_b_y;c;"},
        {"{a{1,2},{,b}c}d{e,}", "a1de;a1d;a2de;a2d;cde;cd;bcde;bcd;"},
        {"{go,stop,on} further", "go;stop;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char list[LIST_BYTES] = "";
        bool finished = mc_brace_expand(cases[i][0], list_name, list);
        assert_string_equal(list, cases[i][1]);
        assert_int_equal(finished, strstr(list, "stop") == NULL);
    }
}

static void a_rule_allows_its_words_and_ranges_alone(void **fixture) {
    (void)fixture;
    const char *list = " open  age=7|2..10|old ?era=1.18 ";
    mc_property_schema definition;
    assert_false(mc_schema_find(list, mc_text_of("ag"), &definition));
    assert_true(mc_schema_find(list, mc_text_of("open"), &definition));
    assert_true(mc_text_is(mc_schema_default(&definition), "false"));
    assert_true(mc_schema_find(list, mc_text_of("era"), &definition));
    assert_true(definition.optional);
    assert_true(mc_schema_find(list, mc_text_of("age"), &definition));
    assert_true(mc_text_is(mc_schema_default(&definition), "7"));
    static const char *const allowed[] = {"2", "10", "old"};
    static const char *const refused[] = {"1", "11", "07", "-3", "2..10", "ol", "99999999999"};
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        assert_true(mc_schema_allows(&definition, mc_text_of(allowed[i])));
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(mc_schema_allows(&definition, mc_text_of(refused[i])));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_expand_in_order),
        cmocka_unit_test(a_rule_allows_its_words_and_ranges_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
