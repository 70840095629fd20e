// A fuzz target, and what all of them share. See "Fuzzing" in docs/architecture.md.
//
// Targets run on one thread, in a scratch folder that is the working directory.

#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "blocks/table.h"
#include "cli/options.h"
#include "fuzz/wrap.h"
#include "minecraft/base/buffer.h"
#include "minecraft/nbt/reader.h"

typedef void fuzz_sink(mc_span seed);

typedef struct fuzz_target {
    const char *name;
    // Makes sound inputs, which `run` must accept.
    void (*make_seeds)(fuzz_sink *sink);
    // Parses the input and uses the result. Returns whether it was accepted, or else says why not.
    bool (*run)(mc_span input, mc_error *why);
} fuzz_target;

#define FUZZ_SAVED_TARGETS(X) X(nbt) X(region) X(datapack) X(schematic) X(pack) X(state) X(edit)
#define FUZZ_TARGETS(X)                                                                            \
    FUZZ_SAVED_TARGETS(X)                                                                          \
    X(members) X(polar) X(import) X(undo) X(scenario) X(scene) X(blocks) X(packets)

#define FUZZ_DECLARE(name) extern const fuzz_target name##_target;
FUZZ_TARGETS(FUZZ_DECLARE)

// Ends the process unless something holds that must hold for every input.
#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

// Makes the scratch folder and loads the module that WICK_MODULE names.
void fuzz_begin(void);
void fuzz_end(void);

// Options for a session: that module, and no workers.
common_options fuzz_options(void);

// A table of vanilla blocks. It lasts until the next call, as names would pile up in it.
mc_blocks *fuzz_blocks(void);

// Gives the seed to the sink, and frees it.
void fuzz_give(fuzz_sink *sink, mc_buffer seed);
void fuzz_give_text(fuzz_sink *sink, const char *text);
// Gives each file that matches a pattern, which is relative to the folder WICK_TESTS.
void fuzz_give_files(fuzz_sink *sink, const char *pattern);

// Take from the front of an input, which may have less than is asked for.
mc_span fuzz_take(mc_span *input, size_t size);
uint64_t fuzz_take_number(mc_span *input, size_t size); // big-endian

#endif
