// The test host's chunk supplier, which lends a model. Any of its callbacks can be made to fail.

#ifndef TESTS_SUPPORT_SUPPLIER_H
#define TESTS_SUPPORT_SUPPLIER_H

#include "support/model.h"

struct test_world;

// It only lends blocks.
wick_supplier model_supplier(model *blocks);
// Lends the world's copy of the light too, and takes every kind of write, as the options say. It
// checks each section that it is given against the layout in the world's `supplier`.
wick_supplier world_supplier(struct test_world *w, bool lends_light, bool writable);

#endif
