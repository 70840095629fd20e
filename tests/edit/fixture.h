// A world that edits can write, and the calls that the tests of edits share.

#ifndef TESTS_EDIT_FIXTURE_H
#define TESTS_EDIT_FIXTURE_H

#include "edit/block_array.h"
#include "support/world.h"

#define EDITS(w, name, ...) CALL((w)->host, edits.name, __VA_ARGS__)

// It has the extent of a block_array, and is stone below y 0, all loaded and not yet lit.
test_world *open_editable(host_options options);

// A test whose state is such a world, settled.
#define WITH_WORLD(test) cmocka_unit_test_setup_teardown(test, set_up_world, tear_down_world)
int set_up_world(void **state);
int tear_down_world(void **state);

// A copy of its blocks, biomes and payloads, which lasts until the next call.
block_array *world_contents(const test_world *w);
// The reverse, with no notice to the module.
void set_world_contents(test_world *w, const block_array *contents);

// Changes the world as a player would.
void set_directly(test_world *w, int32_t x, int32_t y, int32_t z, uint32_t state, uint8_t payload);
// Gives the world a random landscape with biomes and payloads.
void randomise_world(test_world *w, prng *rng);

// It has the world's bounds.
wick_handle make_buffer(test_world *w, uint32_t tracking);
wick_handle flush_buffer(test_world *w, wick_handle contents, uint32_t flags);
// Flushes a buffer that is one box of one state.
wick_handle flush_fill(test_world *w, wick_box box, uint32_t state, uint32_t flags);
wick_edit_info info_of(test_world *w, wick_handle edit);

// Makes a random change to a buffer and, if the module agrees, to its model.
wick_status change_at_random(test_world *w, wick_handle contents, block_array *array, prng *rng,
                             wick_error *error);
// Fails the test unless the buffer lists what the model holds.
void assert_buffer_is(test_world *w, wick_handle contents, const block_array *array);

#endif
