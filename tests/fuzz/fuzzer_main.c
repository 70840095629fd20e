// The entry points of libFuzzer. WICK_FUZZ_TARGET names the target, and its seeds are added to the
// folder WICK_FUZZ_CORPUS. Every path must be absolute.

#include <stdio.h>
#include <stdlib.h>

#include "anvil/saved_files.h"
#include "fuzz/fuzz.h"
#include "support/file.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define ADDRESS(name) &name##_target,
#define NAME(name) " " #name
static const fuzz_target *const targets[] = {FUZZ_TARGETS(ADDRESS)};
static const fuzz_target *chosen;

static void write_seed(mc_span seed) {
    static unsigned count;
    char path[PATH_MAX];
    fuzz_require(path_format(path, NULL, "%s/seed-%u", getenv("WICK_FUZZ_CORPUS"), count++));
    write_file(path, seed.bytes, seed.size);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *name = getenv("WICK_FUZZ_TARGET");
    for (size_t i = 0; name && i < sizeof targets / sizeof *targets; i++)
        if (strcmp(name, targets[i]->name) == 0)
            chosen = targets[i];
    if (!chosen) {
        fputs("wick-fuzz: the targets are" FUZZ_TARGETS(NAME) "\n", stderr);
        exit(2);
    }
    fuzz_begin();
    atexit(fuzz_end);
    if (getenv("WICK_FUZZ_CORPUS"))
        chosen->make_seeds(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    mc_error why = {0};
    fuzz_require(chosen->run((mc_span){bytes, size}, &why) || why.message[0]);
    return 0;
}
