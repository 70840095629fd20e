// What the targets share with guard.c, which is linked into their copy of the module.

#ifndef TESTS_FUZZ_CALLBACKS_H
#define TESTS_FUZZ_CALLBACKS_H

#include <wick/gen.h>
#include <wick/store.h>

// None of them uses its context.
typedef struct fuzz_callbacks {
    wick_supplier supplier;
    wick_codec codec;
    wick_stage stage;
} fuzz_callbacks;

// The module's pointer of this name, unless it is NULL, gives the only callbacks that it takes.
#define FUZZ_CALLBACKS_SYMBOL "fuzz_forced_callbacks"

#endif
