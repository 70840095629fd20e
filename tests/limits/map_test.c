// Through the ABI, a map of a quarter of a million keys lies behind hundreds of megabytes. So this
// test is linked with the module's code.

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#undef fail // the module has its own

#include "base/map.h"

// Enough for submaps to be split in their turn.
enum { KEYS = 250000, MOST_BYTES_IN_A_CALL = 512 << 10 };

static struct {
    uint64_t live_bytes, moved_bytes; // the second counts both ways
    uint32_t calls, refuse_every;
} heap;

static void *allocate(void *context, uint64_t bytes, uint64_t alignment) {
    (void)context, (void)alignment;
    if (heap.refuse_every && ++heap.calls % heap.refuse_every == 0)
        return NULL;
    heap.live_bytes += bytes;
    heap.moved_bytes += bytes;
    return malloc(bytes);
}

static void deallocate(void *context, void *memory, uint64_t bytes, uint64_t alignment) {
    (void)context, (void)alignment;
    heap.live_bytes -= bytes;
    heap.moved_bytes += bytes;
    free(memory);
}

static callback_tracker tracker;
static const host_services lent = {.host = {.allocate = allocate, .deallocate = deallocate},
                                   .tracker = &tracker};

// The plain array. A key's value is its place there.
static bool present[KEYS];

static uint64_t key_at(size_t index) {
    return map_key((int32_t)(index % 500) - 250, (int32_t)(index / 500) - 250);
}

static void assert_matches(const map *table) {
    size_t count = 0, visited = 0;
    for (size_t i = 0; i < KEYS; i++) {
        assert_ptr_equal(map_get(table, key_at(i)), present[i] ? &present[i] : NULL);
        count += present[i];
    }
    MAP_EACH (slot, table) {
        assert_ptr_equal(map_get(table, slot->key), slot->value);
        visited++;
    }
    assert_int_equal(table->count, count);
    assert_int_equal(visited, count);
}

static void put_at(map *table, size_t index) {
    heap.moved_bytes = 0;
    present[index] |= map_put(table, &lent, key_at(index), &present[index]);
    assert_in_range(heap.moved_bytes, 0, MOST_BYTES_IN_A_CALL);
}

static void remove_at(map *table, size_t index) {
    heap.moved_bytes = 0;
    assert_ptr_equal(map_remove(table, key_at(index)), present[index] ? &present[index] : NULL);
    present[index] = false;
    map_shrink(table, &lent);
    assert_in_range(heap.moved_bytes, 0, MOST_BYTES_IN_A_CALL);
}

static void a_map_follows_a_plain_array_and_resizes_in_small_steps(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int failing = 0; failing < 2; failing++) {
        heap.refuse_every = failing ? 41 : 0;
        map table = {0};
        for (size_t i = 0; i < KEYS; i++) {
            put_at(&table, i);
            random = random * 6364136223846793005U + 1442695040888963407U;
            if (i % 4 == 0)
                (random >> 63 ? put_at : remove_at)(&table, (random >> 20) % KEYS);
        }
        assert_true(table.count > KEYS * 3 / 4);
        assert_matches(&table);
        for (size_t i = 0; i < KEYS; i++) {
            remove_at(&table, i);
            if (i == KEYS - 1000)
                assert_matches(&table);
        }
        assert_in_range(heap.live_bytes, 0, 4096);
        map_free(&table, &lent);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static void a_split_map_is_reserved_copied_and_cleared(void **state) {
    (void)state;
    heap.refuse_every = 0;
    map table = {0}, copy = {0};
    assert_true(map_reserve(&table, &lent, 10000));
    const uint64_t reserved = heap.live_bytes;
    for (size_t i = 0; i < 10000; i++)
        put_at(&table, i * 7);
    assert_int_equal(heap.live_bytes, reserved);
    heap.refuse_every = 20;
    assert_false(map_copy(&copy, &lent, &table));
    assert_int_equal(heap.live_bytes, reserved);
    heap.refuse_every = 0;
    assert_true(map_copy(&copy, &lent, &table));
    map_clear(&table);
    assert_true(table.count == 0 && !map_next(&table, NULL));
    assert_matches(&copy);
    map_free(&table, &lent);
    map_free(&copy, &lent);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void) {
    if (callback_tracker_init(&tracker, NULL) != WICK_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_follows_a_plain_array_and_resizes_in_small_steps),
        cmocka_unit_test(a_split_map_is_reserved_copied_and_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
