// What layers cost under load, in work and in bytes. The module is linked in, to read its counters.

#include <sys/mman.h>

#include "layers/audience.h"
#undef fail
#include "support/allocator.h"
#include "support/check.h"
#include "support/random.h"

const wick_core_api *wick_entry(uint32_t major);

enum { VIEWERS = 3000, SIDE = 6400, REGION_BYTES = 64 << 20 };

static const wick_layers_api *api;
static wick_engine *engine;
static wick_handle crowd;
static wick_deliveries got = {.size = sizeof got};

#define AUDIENCE(name, ...) api->name(engine, crowd, __VA_ARGS__, &error)

static void open_engine(wick_services services) {
    const wick_core_api *core = wick_entry(WICK_ABI_MAJOR);
    api = core->find_table(WICK_LAYERS_API);
    assert_ok(core->create_engine(
        SIZED(wick_engine_options, .workers = WICK_NO_WORKERS, .services = &services), &engine,
        &error));
    assert_ok(api->create_audience(engine, NULL, &crowd, &error));
}

static void close_engine(void) {
    assert_ok(wick_entry(WICK_ABI_MAJOR)->destroy_engine(engine, &error));
}

static wick_handle add_layer(void) {
    wick_handle made;
    assert_ok(AUDIENCE(create_layer, WICK_LAYER_ENTITIES, &made));
    return made;
}

// A viewer with an entity where it stands.
static wick_handle add_player(wick_handle in, uint64_t id, double x, double z) {
    wick_handle made;
    const wick_sight *seen =
        SIZED(wick_sight, .entity_layers = &in, .entity_layer_count = 1, .x = x, .z = z);
    assert_ok(AUDIENCE(create_viewer, seen, id, &made));
    assert_ok(AUDIENCE(place_entities, (&(wick_entity){id, in, x, z}), 1, sizeof(wick_entity)));
    return made;
}

static void shout(wick_handle in, double x, double z, double radius) {
    const wick_message sent = {WICK_TO_RADIUS, 1, "!", in, .x = x, .z = z, .radius = radius};
    assert_ok(AUDIENCE(send, &sent, 1, sizeof sent));
}

static void huge_radii_widen_no_search_for_small_ones(void **state) {
    (void)state;
    atomic_llong bytes = 0;
    open_engine(counting_services(&bytes));
    const wick_handle all = add_layer();
    static double x[VIEWERS], z[VIEWERS];
    prng rng = {1};
    for (int i = 0; i < VIEWERS; i++)
        add_player(all, (uint64_t)i + 1, x[i] = rng_below(&rng, SIDE),
                   z[i] = rng_below(&rng, SIDE));
    for (int huge = 1; huge <= 40; huge += 39) {
        for (int i = 0; i < VIEWERS; i++)
            shout(all, x[i], z[i], i < huge ? 2000 : 16);
        assert_ok(AUDIENCE(tick, &got));
        for (int who = 0; who < VIEWERS; who += 7) {
            uint64_t heard = 0;
            for (int i = 0; i < VIEWERS; i++) {
                const double dx = x[i] - x[who], dz = z[i] - z[who];
                heard += dx * dx + dz * dz <= (i < huge ? 2000 * 2000 : 16 * 16);
            }
            assert_int_equal(got.items[who].byte_count, heard);
        }
        const audience *a = handle_peek(&engine->handles, crowd, HANDLE_AUDIENCE);
        assert_in_range(a->shards[0].spheres_tested, got.byte_count, 3 * got.byte_count);
    }
    close_engine();
}

// Takes memory from one region in order, so that a stretch of it can be made untouchable.
static char *region, *region_end;

static void *allocate_in_order(void *context, uint64_t bytes, uint64_t alignment) {
    (void)context, (void)alignment;
    region_end += (bytes + 63) / 64 * 64;
    return region_end - (bytes + 63) / 64 * 64;
}

static void keep(void *context, void *memory, uint64_t bytes, uint64_t alignment) {
    (void)context, (void)memory, (void)bytes, (void)alignment;
}

static void protect_players(int count, int access) {
    const audience *a = handle_peek(&engine->handles, crowd, HANDLE_AUDIENCE);
    const uintptr_t page = 64 << 10;
    const uintptr_t first = ((uintptr_t)a->viewers[count / 2 + 1] + page) / page * page;
    const uintptr_t end = (uintptr_t)a->viewers[count - 1] / page * page;
    assert_true(first < end);
    assert_int_equal(mprotect((void *)first, end - first, access), 0);
}

// A visit to the others would be a fault of the processor's, which fails the test.
static void destroying_visits_no_other_viewer_or_entity(void **state) {
    (void)state;
    enum { PLAYERS = 2000, ARENAS = 50 };
    region_end = region =
        mmap(NULL, REGION_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(region != MAP_FAILED);
    open_engine((wick_services){sizeof(wick_services), .allocate = allocate_in_order, keep});
    wick_handle arenas[ARENAS], first[ARENAS];
    for (int i = 0; i < ARENAS; i++)
        arenas[i] = add_layer();
    for (int i = 0; i < PLAYERS; i++) {
        const wick_handle made = add_player(arenas[i % ARENAS], (uint64_t)i + 1, 0, 0);
        if (i < ARENAS)
            first[i] = made;
    }
    assert_ok(AUDIENCE(tick, &got));
    protect_players(PLAYERS, PROT_NONE);
    for (int i = 0; i < ARENAS; i++) {
        assert_ok(AUDIENCE(destroy_layer, arenas[i]));
        assert_ok(AUDIENCE(destroy_viewer, first[i]));
    }
    assert_int_equal(mprotect(region, REGION_BYTES, PROT_READ | PROT_WRITE), 0);
    assert_ok(AUDIENCE(tick, &got));
    assert_int_equal(got.count, PLAYERS - ARENAS);
    for (uint32_t i = 0; i < got.count; i++)
        assert_int_equal(got.items[i].event_count, PLAYERS / ARENAS);
    close_engine();
    munmap(region, REGION_BYTES);
}

static void a_small_audience_takes_little_even_after_a_burst(void **state) {
    (void)state;
    enum { BURST = 20000, SMALL = 64 << 10 };
    atomic_llong bytes = 0;
    open_engine(counting_services(&bytes));
    const long long start = bytes;
    assert_ok(api->create_audience(engine, NULL, &crowd, &error));
    const wick_handle all = add_layer();
    add_player(all, BURST + 1, 0, 0);
    shout(all, 0, 0, 5);
    assert_ok(AUDIENCE(tick, &got));
    assert_in_range(bytes - start, 1, SMALL);

    const wick_handle event = add_layer();
    for (int i = 0; i < BURST; i++) {
        const wick_entity extra = {(uint64_t)i + 1, event, i * 16.0, 0};
        assert_ok(AUDIENCE(place_entities, &extra, 1, sizeof extra));
        shout(all, i % 100, 0, i % 200);
    }
    assert_ok(AUDIENCE(tick, &got));
    assert_ok(AUDIENCE(destroy_layer, event));
    for (int i = 0; i < 4; i++)
        assert_ok(AUDIENCE(tick, &got));
    assert_in_range(bytes - start, 1, 4 * SMALL);
    close_engine();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(huge_radii_widen_no_search_for_small_ones),
        cmocka_unit_test(destroying_visits_no_other_viewer_or_entity),
        cmocka_unit_test(a_small_audience_takes_little_even_after_a_burst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
