// Numbers, names, unknown blocks, the registry's callbacks and threads.

#include <pthread.h>

#include "fixture.h"

static void all_spellings_of_a_state_share_one_dense_number(void **fixture) {
    mc_blocks *table = *fixture;
    assert_int_equal(typed(table, "minecraft:air"), MC_AIR);
    assert_int_equal(typed(table, "oak_stairs[facing=north]"), 1);
    assert_int_equal(typed(table, "oak_stairs[]"), 1);
    assert_int_equal(typed(table, " minecraft:oak_stairs[ shape = straight, half=bottom ] "), 1);
    const mc_property properties[] = {{mc_text_of("half"), mc_text_of("bottom")},
                                      {mc_text_of("retired"), mc_text_of("true")}};
    uint32_t state;
    assert_true(mc_blocks_intern(table, (mc_text){"oak_stairs and more", 10}, properties, 2,
                                 MC_NEWEST_VERSION, &state, NULL));
    assert_int_equal(state, 1);
    assert_int_equal(typed(table, "oak_stairs[facing=east]"), 2);
    assert_int_equal(mc_blocks_state_count(table), 3);
}

static void typed_mistakes_are_named(void **fixture) {
    static const char *const cases[][2] = {
        {"glowstoen", "unknown block \"glowstoen\"; did you mean \"glowstone\"?"},
        {"STONE", "did you mean \"stone\"?"},
        {"mod:lamp", "unknown block \"mod:lamp\""},
        {"furnace[lt=true]", "furnace has no property \"lt\""},
        {"oak_log[axis=w]", "axis of oak_log cannot be \"w\": it takes y|x|z"},
        {"snow[layers=9]", "it takes 1..8"},
        {"snow[layers=1,layers=2]", "property \"layers\" is given twice"},
        {"snow[layers]", "property \"layers\": a value is empty"},
        {"snow[=1]", "a property is empty"},
        {"snow[layers=1", "']' after the properties is missing"},
        {"snow[layers=1]x", "unexpected text"},
        {"chest{Items:[]}", "a name has '{' after \"chest\""},
        {"st\xc3\xb6ne", "outside printable ASCII after \"st\""},
        {"a:b:c", "namespace:name"},
        {"minecraft:mod:lamp", "namespace:name"},
        {":stone", "namespace:name"},
        {"minecraft:", "a name is empty"},
        {"", "a name is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(*fixture, cases[i][0], cases[i][1]);
}

static void what_a_world_held_is_still_refused_when_typed(void **fixture) {
    saved(*fixture, "mod:lamp", MC_NEWEST_VERSION);
    saved(*fixture, "stone[old=1]", MC_NEWEST_VERSION);
    expect_refusal(*fixture, "mod:lamp", "unknown block");
    expect_refusal(*fixture, "stone[old=1]", "no property");
}

static void oversized_states_are_refused(void **fixture) {
    static char letters[70000];
    for (size_t i = 0; i < sizeof letters; i++)
        letters[i] = (char)('a' + i % 26);
    static const struct {
        size_t name_length, properties, value_length;
        const char *cause;
    } cases[] = {
        {sizeof letters, 0, 0, "a name is longer than 255 bytes"},
        {5, MC_MAX_PROPERTIES + 1, 1, "more than 32 properties"},
        {5, 10, 250, "is longer than 2047 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mc_property properties[MC_MAX_PROPERTIES + 1];
        for (size_t p = 0; p < cases[i].properties; p++)
            properties[p] = (mc_property){{letters, p + 1}, {letters, cases[i].value_length}};
        uint32_t state;
        mc_error why;
        assert_false(mc_blocks_intern(*fixture, (mc_text){letters, cases[i].name_length},
                                      properties, cases[i].properties, 0, &state, &why));
        assert_mentions(why.message, cases[i].cause);
    }
}

static void unknown_blocks_keep_their_names_and_are_listed_once(void **fixture) {
    mc_blocks *table = *fixture;
    static const char *const states[] = {"z:pipe[b=1,a=2]", "z:pipe[a=3]", "snow[layers=9]",
                                         "stone",           "a:ore",       "maple_log"};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        assert_int_equal(mc_blocks_is_unknown(table, saved(table, states[i], 4000)), i != 3);
    assert_string_equal(mc_blocks_name(table, 1), "z:pipe[a=2,b=1]");
    const char *names[4] = {NULL, NULL, NULL, "untouched"};
    assert_int_equal(mc_blocks_unknown_names(table, NULL, 0), 4);
    assert_int_equal(mc_blocks_unknown_names(table, names, 3), 4);
    assert_string_equal(names[0], "a:ore");
    assert_string_equal(names[1], "minecraft:maple_log");
    assert_string_equal(names[2], "minecraft:snow[layers=9]");
    assert_string_equal(names[3], "untouched");
}

static void the_registry_describes_unknown_blocks_as_assumed(void **fixture) {
    const wick_registry *registry = mc_blocks_registry(*fixture);
    uint32_t unknown = saved(*fixture, "mod:ore", 4000);
    wick_block_info info = {.size = sizeof info};
    assert_int_equal(registry->describe(registry->context, unknown, &info), WICK_ABSENT);
    mc_blocks_assume(*fixture, MC_UNKNOWN_OPAQUE);
    assert_int_equal(registry->describe(registry->context, unknown, &info), WICK_OK);
    assert_int_equal(info.opacity, 15);
    assert_int_equal(info_of(*fixture, MC_AIR).opacity, 0);
    mc_blocks_assume(*fixture, MC_UNKNOWN_TRANSPARENT);
    assert_int_equal(registry->describe(registry->context, unknown, &info), WICK_OK);
    assert_int_equal(info.opacity, 0);
    assert_int_equal(info.size, sizeof info);
    assert_int_equal(registry->describe(registry->context, unknown + 1, &info), WICK_ABSENT);
}

static void only_air_is_air_and_all_else_is_surface(void **fixture) {
    static const char *const states[] = {"air", "cave_air", "void_air", "light", "mod:air"};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        uint32_t state = saved(*fixture, states[i], 4000);
        assert_int_equal(mc_blocks_is_air(*fixture, state), i < 3);
        assert_int_equal(info_of(*fixture, state).flags,
                         i < 3 ? WICK_BLOCK_AIR
                               : WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE));
    }
}

static void the_registry_turns_names_into_numbers_and_back(void **fixture) {
    const wick_registry *registry = mc_blocks_registry(*fixture);
    void *table = registry->context;
    uint32_t id, length;
    char name[32] = "";
    assert_int_equal(registry->id_of(table, WICK_NAME_STATE, "oak_log!", 7, &id), WICK_OK);
    assert_int_equal(registry->name_of(table, WICK_NAME_STATE, id, name, 13, &length), WICK_OK);
    assert_string_equal(name, "minecraft:oak");
    assert_int_equal(length, strlen("minecraft:oak_log[axis=y]"));
    assert_int_equal(registry->name_of(table, WICK_NAME_STATE, 2, NULL, 0, &length), WICK_ABSENT);
    assert_int_equal(registry->id_of(table, WICK_NAME_STATE, "a[", 2, &id), WICK_ABSENT);
    assert_int_equal(registry->id_of(table, 7, "stone", 5, &id), WICK_ABSENT);

    assert_int_equal(registry->id_of(table, WICK_NAME_BIOME, "plains", 6, &id), WICK_OK);
    assert_int_equal(id, MC_PLAINS);
    assert_int_equal(registry->id_of(table, WICK_NAME_BIOME, "pack:cave/deep", 14, &id), WICK_OK);
    assert_int_equal(registry->name_of(table, WICK_NAME_BIOME, id, name, 32, &length), WICK_OK);
    assert_string_equal(name, "pack:cave/deep");
    assert_string_equal(mc_blocks_biome_name(*fixture, MC_PLAINS), "minecraft:plains");
    assert_null(mc_blocks_biome_name(*fixture, id + 1));
    assert_int_equal(registry->id_of(table, WICK_NAME_BIOME, "a b", 3, &id), WICK_ABSENT);
}

enum { RACERS = 4, RACED_NAMES = 5003 }; // a prime, so that every stride visits every name

typedef struct racer {
    pthread_t thread;
    mc_blocks *table;
    uint32_t stride, mistakes;
    uint32_t states[RACED_NAMES];
} racer;

static void *race(void *argument) {
    racer *self = argument;
    for (uint32_t step = 0; step < RACED_NAMES; step++) {
        uint32_t i = step * self->stride % RACED_NAMES;
        char name[32];
        snprintf(name, sizeof name, "mod:block_%u", i);
        self->mistakes +=
            !mc_blocks_intern(self->table, mc_text_of(name), NULL, 0, 0, &self->states[i], NULL) ||
            strcmp(mc_blocks_name(self->table, self->states[i]), name) != 0;
    }
    return NULL;
}

static void threads_agree_on_every_number(void **fixture) {
    static racer racers[RACERS];
    for (uint32_t i = 0; i < RACERS; i++) {
        racers[i] = (racer){.table = *fixture, .stride = 1 + i / 2};
        assert_int_equal(pthread_create(&racers[i].thread, NULL, race, &racers[i]), 0);
    }
    for (size_t i = 0; i < RACERS; i++)
        pthread_join(racers[i].thread, NULL);
    for (size_t i = 0; i < RACERS; i++) {
        assert_int_equal(racers[i].mistakes, 0);
        assert_memory_equal(racers[i].states, racers[0].states, sizeof racers[0].states);
    }
    assert_int_equal(mc_blocks_state_count(*fixture), 1 + RACED_NAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(all_spellings_of_a_state_share_one_dense_number),
        TABLE_TEST(typed_mistakes_are_named),
        TABLE_TEST(what_a_world_held_is_still_refused_when_typed),
        TABLE_TEST(oversized_states_are_refused),
        TABLE_TEST(unknown_blocks_keep_their_names_and_are_listed_once),
        TABLE_TEST(the_registry_describes_unknown_blocks_as_assumed),
        TABLE_TEST(only_air_is_air_and_all_else_is_surface),
        TABLE_TEST(the_registry_turns_names_into_numbers_and_back),
        TABLE_TEST(threads_agree_on_every_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
