// Small changes to settled light, in the kinds of terrain that take different paths through a mend.

#include "support/check.h"
#include "support/live_host.h"

enum { PLACES = 10 };

typedef struct site {
    dice d;
    live_rig *t;
    model *blocks;
    wick_block_pos places[PLACES]; // where the changes happen
    int odd_percent;               // of the blocks placed: shaped, murky or dim
    wick_handle lamp;
} site;

static int32_t clamp(int32_t value, int extent) {
    return value < 0 ? 0 : value >= extent ? extent - 1 : value;
}

static wick_block_pos inside(const model *m, wick_block_pos at) {
    return (wick_block_pos){clamp(at.x, m->width * 16), clamp(at.y, m->height),
                            clamp(at.z, m->depth * 16)};
}

static wick_block_pos anywhere(site *s) {
    const int x = dice_below(&s->d, s->blocks->width * 16),
              y = dice_below(&s->d, s->blocks->height);
    return (wick_block_pos){x, y, dice_below(&s->d, s->blocks->depth * 16)};
}

static wick_block_pos stepped(const model *m, wick_block_pos at, int face) {
    int32_t *axis = face / 2 == 0 ? &at.y : face / 2 == 1 ? &at.z : &at.x;
    *axis += face % 2 * 2 - 1;
    return inside(m, at);
}

static uint32_t state_at(const site *s, wick_block_pos at) {
    return s->blocks->cells[model_index(s->blocks, at.x, at.y, at.z)];
}

static void open_site(site *s, int seed, int width, int depth, int height) {
    *s = (site){.d = {(uint64_t)seed}, .odd_percent = seed % 3 * 40};
    s->t = live_rig_open(width, depth, height, (rig_options){.baseline_cpu = seed % 4 == 3});
    s->blocks = &s->t->host.blocks;
    s->blocks->view_seed = (uint64_t)seed;
}

static void fill_all(site *s, uint32_t (*choose)(dice *d, int percent), int percent) {
    for (int y = 0; y < s->blocks->height; y++)
        for (int z = 0; z < s->blocks->depth * 16; z++)
            for (int x = 0; x < s->blocks->width * 16; x++)
                model_set(s->blocks, x, y, z, choose(&s->d, percent));
}

// Nothing murky, few shapes, and sources of every level.
static uint32_t plain_block(dice *d, int solid_percent) {
    if (dice_below(d, 3000) == 0) {
        const int emission = dice_below(d, 16);
        return toy_plain(emission, dice_chance(d, 50) ? 0 : 15);
    }
    if (dice_below(d, 40000) == 0)
        return TOY_LOW_SLAB;
    return dice_chance(d, solid_percent) ? TOY_STONE : dice_chance(d, 3) ? TOY_WATER : TOY_AIR;
}

static uint32_t rock(dice *d, int percent) {
    (void)d, (void)percent;
    return TOY_STONE;
}

// One cell wide, so that no other change in the same layer can hide a missed step.
static void dig_tunnel(site *s, int top) {
    for (int y = top; y < s->blocks->height; y++)
        model_set(s->blocks, 15, y, 8, TOY_AIR);
    wick_block_pos at = {dice_between(&s->d, 13, 18), top, 8};
    for (int i = 0, face = WICK_FACE_DOWN; i < PLACES; i++) {
        s->places[i] = at;
        model_set(s->blocks, at.x, at.y, at.z, TOY_AIR);
        face = i > 1 && dice_chance(&s->d, 30) ? dice_below(&s->d, 6) : face;
        at = stepped(s->blocks, at, face);
    }
}

static void change_emission(site *s, wick_block_pos at) {
    const wick_block_info *old = toy_block(state_at(s, at));
    const int emission = old->emission && dice_chance(&s->d, 70) ? 0 : dice_between(&s->d, 1, 15);
    live_set(&s->t->host, at.x, at.y, at.z, toy_plain(emission, (int)old->opacity));
}

static void carry_lamp(site *s, wick_block_pos at) {
    const wick_light_api *light = &s->t->r.light;
    const uint32_t level = (uint32_t)dice_below(&s->d, 16);
    if (s->lamp)
        assert_ok(light->remove_light(s->t->r.wick.engine, s->lamp, &error));
    assert_ok(light->add_light(ON_WORLD(s->t), at.x, at.y, at.z, level, &s->lamp, &error));
    memset(s->blocks->extra, 0, model_cell_count(s->blocks));
    s->blocks->extra[model_index(s->blocks, at.x, at.y, at.z)] = (uint8_t)level;
}

static void change_source(site *s) {
    const wick_block_pos at = s->places[dice_below(&s->d, PLACES)];
    if (dice_chance(&s->d, 25))
        carry_lamp(s, at);
    else
        change_emission(s, at);
}

// Whatever stands in the way is soon cleared again, so that light keeps meeting light.
static void change_anything(site *s) {
    static const uint32_t states[] = {TOY_TORCH, TOY_TORCH, TOY_LAMP, TOY_STONE, TOY_WATER};
    const wick_block_pos at = s->places[dice_below(&s->d, PLACES)];
    const uint32_t other =
        dice_chance(&s->d, s->odd_percent) ? toy_random(&s->d) : states[dice_below(&s->d, 5)];
    const bool clear = state_at(s, at) != TOY_AIR || dice_chance(&s->d, 60);
    live_set(&s->t->host, at.x, at.y, at.z, clear ? TOY_AIR : other);
}

static void play(site *s, void (*change)(site *s), int rounds) {
    live_host *host = &s->t->host;
    live_load_all(host);
    live_settle(host);
    host->repeats = 0;
    for (int round = 0; round < rounds; round++) {
        for (int left = dice_between(&s->d, 1, 3); left > 0; left--)
            change(s);
        live_settle(host);
        live_check(host);
    }
    assert_true(live_stats(host).updates > (uint64_t)rounds / 3);
    assert_int_equal(host->repeats, 0);
    live_rig_close(s->t);
}

static void sources_that_come_and_go_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        site s;
        open_site(&s, seed, 3, 2, 32);
        fill_all(&s, plain_block, seed % 6 * 13);
        s.places[0] = anywhere(&s);
        for (int i = 1; i < PLACES; i++)
            s.places[i] = dice_chance(&s.d, 30)
                              ? anywhere(&s)
                              : stepped(s.blocks, s.places[i - 1], dice_below(&s.d, 6));
        play(&s, change_source, 20);
    }
}

static void tunnels_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(24); seed++) {
        site s;
        open_site(&s, seed, 2, 1, seed % 5 == 4 ? 32 : 16);
        fill_all(&s, rock, 0);
        dig_tunnel(&s, seed % 5 == 4 ? 18 : 15);
        play(&s, change_anything, 50);
    }
}

// Blocks in the air cast shadows of one cell, alone, side by side and onto water.
static void shadows_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(4); seed++) {
        site s;
        open_site(&s, seed, 2, 2, 32);
        const int first = dice_between(&s.d, 10, 15);
        for (int i = 0; i < PLACES; i++) {
            s.places[i].x = first + dice_below(&s.d, 3);
            s.places[i].y = dice_between(&s.d, 8, 20);
            s.places[i].z = first + dice_below(&s.d, 3);
        }
        play(&s, change_anything, 30);
    }
}

// Tall air under a roof, where sections are stepped as one layer, with a few things in the way.
static void shafts_match_the_reference(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(6); seed++) {
        dice d = {(uint64_t)seed};
        live_rig *t = live_rig_open(3, 3, 112, (rig_options){.baseline_cpu = seed % 2});
        const int roof = dice_between(&d, 90, 111), width = dice_between(&d, 20, 48);
        for (int i = 0; i < width * 48; i++)
            model_set(&t->host.blocks, i % width, roof, i / width, TOY_STONE);
        live_load_all(&t->host);
        wick_block_pos at = {0};
        for (int round = 0; round < 24; round++) {
            live_settle(&t->host);
            if (round % 3 == 0)
                live_check(&t->host);
            if (dice_chance(&d, 70)) {
                at.x = dice_below(&d, 48);
                at.y = dice_chance(&d, 75) ? roof : dice_below(&d, 112);
                at.z = dice_below(&d, 48);
            }
            const bool empty =
                t->host.blocks.cells[model_index(&t->host.blocks, at.x, at.y, at.z)] == TOY_AIR;
            live_set(&t->host, at.x, at.y, at.z, empty ? toy_random(&d) : TOY_AIR);
        }
        live_rig_close(t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sources_that_come_and_go_match_the_reference),
        cmocka_unit_test(tunnels_match_the_reference),
        cmocka_unit_test(shadows_match_the_reference),
        cmocka_unit_test(shafts_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
