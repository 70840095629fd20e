// Replaces a rig's engine by a fresh copy of the same module.

#ifndef TESTS_LAYERS_SWAP_H
#define TESTS_LAYERS_SWAP_H

#include "support/rig.h"

wick_status swap_engine(rig *host, wick_error *error);

#endif
