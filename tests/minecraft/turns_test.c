// Turning states, entities and buffers, through wick.minecraft/1. tests/serve/turns_test.js
// compares collision shapes.

#include "anvil/snbt.h"
#include "game_host.h"
#include "minecraft/base/brace_expansion.h"
#include "minecraft/blocks/property_schema.h"
#include "minecraft/blocks/vanilla.h"

enum { NONE = WICK_MIRROR_NONE, X = WICK_MIRROR_X, Z = WICK_MIRROR_Z };

static game_host *game;

static uint32_t turn(uint32_t state, uint32_t mirror, uint32_t turns) {
    assert_ok(GAME_CALL(game, minecraft.turn_state, mirror, turns, &state));
    return state;
}

static void add_states(mc_state state, mc_text properties) {
    mc_property_schema next;
    mc_state_name name;
    if (!mc_schema_next(&properties, &next)) {
        assert_true(mc_state_format(&state, &name, NULL));
        game_id(game, WICK_NAME_STATE, name.bytes);
        return;
    }
    if (next.optional) {
        add_states(state, properties);
        return;
    }
    for (mc_text values = next.values; values.length > 0;) {
        mc_text value = mc_text_take(&values, '|'), range = value;
        const int low = mc_text_number(mc_text_take(&range, '.'));
        const int high = range.length ? mc_text_number(mc_text_from(range, 1)) : low;
        for (int number = low; number <= high; number++) {
            char digits[16];
            snprintf(digits, sizeof digits, "%d", number);
            mc_state longer = state;
            assert_true(mc_state_add(
                &longer, (mc_property){next.name, low < 0 ? value : mc_text_of(digits)}, NULL));
            add_states(longer, properties);
        }
    }
}

static bool add_block(void *family, mc_text name) {
    add_states((mc_state){.name = name},
               mc_text_of(((const mc_vanilla_family *)family)->properties));
    return true;
}

// Whether a point of the block's surface is covered. Coordinates are odd within a face, and 16 or
// -16 on it.
static bool covers(const wick_block_info *info, int x, int y, int z) {
    const int face = y == -16 ? 0 : y == 16 ? 1 : z == -16 ? 2 : z == 16 ? 3 : x == -16 ? 4 : 5;
    const int u = ((face < 4 ? x : z) + 15) / 2, v = ((face < 2 ? z : y) + 15) / 2;
    return info->faces[face][v] >> u & 1;
}

static void assert_faces_follow(uint32_t state, uint32_t moved, uint32_t mirror) {
    wick_block_info before = {.size = sizeof before}, after = before;
    assert_ok(GAME_CALL(game, minecraft.describe_state, state, &before));
    assert_ok(GAME_CALL(game, minecraft.describe_state, moved, &after));
    assert_true(before.emission == after.emission && before.opacity == after.opacity &&
                before.flags == after.flags);
    // Thousands of stairs share a few shapes.
    static mc_arena arena;
    static mc_names seen;
    struct {
        uint16_t faces[2][6][16], mirror;
    } key = {.mirror = (uint16_t)mirror};
    memcpy(key.faces[0], before.faces, sizeof before.faces);
    memcpy(key.faces[1], after.faces, sizeof after.faces);
    const uint32_t count = mc_names_count(&seen);
    if (mc_names_add(&seen, &arena, (mc_text){(const char *)&key, sizeof key}, NULL, NULL)->number <
        count)
        return;
    for (int point = 0; point < 6 * 256; point++) {
        const int a = point % 16 * 2 - 15, b = point / 16 % 16 * 2 - 15,
                  side = point / 256 % 2 ? 16 : -16, axis = point / 512;
        const int x = axis == 0 ? side : a, y = axis == 1 ? side : b,
                  z = axis == 2   ? side
                      : axis == 0 ? a
                                  : b;
        require(covers(&before, x, y, z) == (mirror == X   ? covers(&after, -x, y, z)
                                             : mirror == Z ? covers(&after, x, y, -z)
                                                           : covers(&after, -z, y, x)),
                "%s, with mirror %u, is not %s", game_name(game, WICK_NAME_STATE, state), mirror,
                game_name(game, WICK_NAME_STATE, moved));
    }
}

static void every_state_comes_back_and_its_faces_follow(void **unused) {
    (void)unused;
    game = game_open(V26_3, NULL, NULL);
    for (size_t i = 0; i < mc_vanilla_family_count; i++)
        mc_brace_expand(mc_vanilla_families[i].names, add_block, (void *)&mc_vanilla_families[i]);
    const uint32_t count = mc_names_count(&game->names[WICK_NAME_STATE]);
    assert_int_equal(count, 35723);
    uint32_t(*moved)[3] = must_allocate(count, sizeof *moved);
    for (uint32_t state = 0; state < count; state++) {
        for (uint32_t mirror = NONE; mirror <= Z; mirror++) {
            moved[state][mirror] = turn(state, mirror, mirror == NONE);
            assert_faces_follow(state, moved[state][mirror], mirror);
        }
    }
    for (uint32_t state = 0; state < count; state++) {
        const uint32_t half = moved[moved[state][NONE]][NONE];
        assert_int_equal(moved[moved[half][NONE]][NONE], state);
        assert_int_equal(moved[moved[state][X]][X], state);
        assert_int_equal(moved[moved[state][Z]][Z], state);
        assert_int_equal(moved[moved[state][X]][Z], half);
        // One of the longer moves for each, which must be the short ones in turn.
        uint32_t expected = state % 3 ? moved[state][state % 3] : state;
        for (uint32_t i = 0; i < state % 4; i++)
            expected = moved[expected][NONE];
        assert_int_equal(turn(state, state % 3, state % 4), expected);
    }
    free(moved);
    game_close(game);
}

// What no shape shows.
static void directions_and_hands_are_the_games(void **unused) {
    (void)unused;
    static const struct {
        const char *before;
        uint32_t mirror, turns;
        const char *after;
    } cases[] = {
        {"rail[shape=north_east]", NONE, 1, "rail[shape=south_east]"},
        {"rail[shape=north_east]", X, 0, "rail[shape=north_west]"},
        {"rail[shape=north_south]", NONE, 3, "rail[shape=east_west]"},
        {"powered_rail[shape=ascending_west]", NONE, 1, "powered_rail[shape=ascending_north]"},
        {"oak_stairs[facing=east,shape=inner_left]", Z, 0,
         "oak_stairs[facing=east,shape=inner_right]"},
        {"oak_door[facing=east,hinge=left]", X, 0, "oak_door[facing=west,hinge=right]"},
        {"chest[facing=north,type=left]", X, 0, "chest[facing=north,type=right]"},
        {"chest[facing=north,type=left]", NONE, 2, "chest[facing=south,type=left]"},
        {"oak_shelf[side_chain=left]", X, 0, "oak_shelf[side_chain=right]"},
        {"oak_sign[rotation=1]", NONE, 1, "oak_sign[rotation=5]"},
        {"oak_sign[rotation=1]", X, 0, "oak_sign[rotation=15]"},
        {"white_banner[rotation=1]", Z, 0, "white_banner[rotation=7]"},
        {"vine[north=true,up=true]", NONE, 1, "vine[east=true,up=true]"},
        {"redstone_wire[west=up,south=side]", X, 1, "redstone_wire[south=up,west=side]"},
        {"oak_log[axis=x]", Z, 3, "oak_log[axis=z]"},
        {"jigsaw[orientation=up_east]", NONE, 1, "jigsaw[orientation=up_south]"},
        {"crafter[orientation=west_up]", X, 0, "crafter[orientation=east_up]"},
        {"hopper[facing=down]", X, 1, "hopper[facing=down]"},
        {"mod:lathe[facing=north]", NONE, 1, "mod:lathe[facing=east]"},
    };
    game = game_open(V26_3, NULL, NULL);
    game->learns[WICK_NAME_STATE] = true;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mc_state words;
        mc_state_name name;
        // The host leaves out defaults, and is given them.
        const uint32_t turned =
            turn(game_id(game, WICK_NAME_STATE, cases[i].before), cases[i].mirror, cases[i].turns);
        mc_state expected = {0};
        assert_true(
            mc_state_parse(&words, mc_text_of(game_name(game, WICK_NAME_STATE, turned)), NULL) &&
            mc_state_parse(&expected, mc_text_of(cases[i].after), NULL) &&
            mc_state_format(&words, &name, NULL));
        for (size_t k = 0; k < expected.count; k++) {
            const mc_property *found = mc_state_find(&words, expected.properties[k].name);
            require(found && mc_text_equal(found->value, expected.properties[k].value),
                    "%s is not %s", name.bytes, cases[i].after);
        }
    }
    game_close(game);
}

static void a_state_that_the_host_lacks_stays_only_if_it_is_a_mods(void **unused) {
    (void)unused;
    game = game_open(V26_3, NAMES("mod:vane[facing=north]", "minecraft:loom[facing=north]"), NULL);
    assert_int_equal(turn(1, NONE, 1), 1);
    wick_handle buffer;
    assert_ok(GAME_CALL(game, edits.create_buffer, NULL, &buffer));
    assert_ok(GAME_CALL(game, edits.set_block, buffer, 0, 0, 0, 2));
    assert_refused(GAME_CALL(game, minecraft.turn_buffer, buffer, NONE, 1, &buffer), WICK_ABSENT,
                   "loom[facing=east]");
    assert_refused(GAME_CALL(game, minecraft.turn_state, NONE, 4, &(uint32_t){0}), WICK_INVALID,
                   "4 turns");
    assert_refused(GAME_CALL(game, minecraft.turn_state, 3, 0, &(uint32_t){0}), WICK_UNSUPPORTED,
                   "mirror 3");
    game_close(game);
}

static void entities_turn_and_hang_from_the_turned_block(void **unused) {
    (void)unused;
    static const struct {
        const char *before;
        double x, y, z;
        uint32_t mirror, turns;
        const char *after;
    } cases[] = {
        {"{id:'boat',Rotation:[300f,5f],Motion:[1d,2d,3d],UUID:[I;1,2,3,4],Passengers:[{Rotation:["
         "0f,0f],Pos:[9d,9d,9d],UUIDMost:1L}]}",
         1.5, 0, 2.25, NONE, 1,
         "{id:'boat',Rotation:[30f,5f],Motion:[-3d,2d,1d],Pos:[-2.25d,0d,1.5d],Passengers:[{"
         "Rotation:[90f,0f],Pos:[-2.25d,0d,1.5d]}]}"},
        {"{Rotation:[30f,0f],AttachFace:2b}", 1, 0, 2, Z, 0,
         "{Rotation:[150f,0f],AttachFace:3b,Pos:[1d,0d,-2d]}"},
        // Two wide and two high, on the north wall of the cells 0 and 1. It hangs from the left
        // one.
        {"{id:'minecraft:painting',facing:0b,TileX:0}", 1, 1, 0.03125, NONE, 0,
         "{id:'minecraft:painting',facing:0b,Pos:[1d,1d,0.03125d],TileX:0,TileY:0,TileZ:0}"},
        {"{id:'painting',facing:0b,TileX:0}", 1, 1, 0.03125, X, 0,
         "{id:'painting',facing:0b,Pos:[-1d,1d,0.03125d],TileX:-2,TileY:0,TileZ:0}"},
        {"{id:'painting',Facing:0b,TileX:0}", 1, 1, 0.03125, NONE, 1,
         "{id:'painting',Facing:1b,Pos:[-0.03125d,1d,1d],TileX:-1,TileY:0,TileZ:0}"},
        {"{id:'painting',facing:0b,TileX:0}", 1, 1, 0.03125, NONE, 2,
         "{id:'painting',facing:2b,Pos:[-1d,1d,-0.03125d],TileX:-1,TileY:0,TileZ:-1}"},
        {"{id:'painting',facing:0b,TileX:0}", 1, 1, 0.03125, NONE, 3,
         "{id:'painting',facing:3b,Pos:[0.03125d,1d,-1d],TileX:0,TileY:0,TileZ:-1}"},
        {"{id:'item_frame',Facing:5b,ItemRotation:1b,block_pos:[I;7,7,7]}", 0.03125, 0.5, 0.5, NONE,
         1,
         "{id:'item_frame',Facing:3b,ItemRotation:1b,Pos:[-0.5d,0.5d,0.03125d],TileX:-1,TileY:0,"
         "TileZ:0}"},
        {"{Facing:1b,ItemRotation:7b}", 0, 0, 0, NONE, 1,
         "{Facing:1b,ItemRotation:1b,Pos:[0d,0d,0d]}"},
        {"{Facing:0b,ItemRotation:0b,Item:{id:'filled_map'}}", 0, 0, 0, NONE, 1,
         "{Facing:0b,ItemRotation:3b,Item:{id:'filled_map'},Pos:[0d,0d,0d]}"},
    };
    game = game_open(V1_20_4, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mc_buffer nbt = {0};
        snbt_put(&nbt, cases[i].before);
        wick_handle buffer;
        uint8_t bytes[512];
        uint32_t length;
        double at[3];
        byte_buffer placed = {0};
        assert_ok(GAME_CALL(game, edits.create_buffer, NULL, &buffer));
        assert_ok(GAME_CALL(game, edits.add_entity, buffer, cases[i].x, cases[i].y, cases[i].z,
                            nbt.bytes, (uint32_t)nbt.size));
        assert_ok(GAME_CALL(game, minecraft.turn_buffer, buffer, cases[i].mirror, cases[i].turns,
                            &buffer));
        assert_ok(GAME_CALL(game, edits.get_entity, buffer, 0, at, bytes, sizeof bytes, &length));
        assert_ok(GAME_CALL(game, minecraft.place_entity, at[0], at[1], at[2], bytes, length,
                            append_bytes, &placed));
        assert_string_equal(snbt_of((mc_nbt_value){MC_NBT_COMPOUND, {placed.bytes, placed.length}}),
                            cases[i].after);
        assert_refused(
            GAME_CALL(game, minecraft.turn_entity, NONE, 1, bytes, length - 1, discard_bytes, NULL),
            WICK_INVALID, "not a compound");
        free(placed.bytes);
        mc_buffer_free(&nbt);
    }
    game_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_state_comes_back_and_its_faces_follow),
        cmocka_unit_test(directions_and_hands_are_the_games),
        cmocka_unit_test(a_state_that_the_host_lacks_stays_only_if_it_is_a_mods),
        cmocka_unit_test(entities_turn_and_hang_from_the_turned_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
