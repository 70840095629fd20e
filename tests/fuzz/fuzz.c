#include "fuzz/fuzz.h"

#include <dlfcn.h>
#include <elf.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "anvil/saved_files.h"
#include "support/file.h"

#define MODULE_STAND_IN "./module.so"
#define USES_OF_A_TABLE 1000
#define MAX_SEED_BYTES ((size_t)1 << 20)

static void *module;
static mc_blocks *blocks;

// The module is loaded once, since libFuzzer must know its counters from the start. Every load
// then gives that copy, so no input can have another library loaded.
FUZZ_WRAP(dlopen);
void *wrap_dlopen(const char *path, int mode) {
    (void)path, (void)mode;
    return module;
}

FUZZ_WRAP(dlclose);
int wrap_dlclose(void *library) {
    (void)library;
    return 0;
}

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

void fuzz_begin(void) {
    fuzz_require(getenv("WICK_MODULE") && getenv("WICK_TESTS"));
    module = real_dlopen(getenv("WICK_MODULE"), RTLD_NOW | RTLD_LOCAL);
    fuzz_require(module && enter_scratch(NULL) == 0);
    // The loader reads all of a module's file before it loads it, so it gets a short one.
    Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                         .e_machine = EM_X86_64};
#ifdef __aarch64__
    header.e_machine = EM_AARCH64;
#endif
    write_file(MODULE_STAND_IN, &header, sizeof header);
    setenv("WICK_OPEN_IN_PLACE", "1", 1);
}

void fuzz_end(void) {
    mc_blocks_destroy(blocks);
    blocks = NULL;
    leave_scratch(NULL);
}

common_options fuzz_options(void) {
    common_options common = cli_defaults();
    common.module = MODULE_STAND_IN;
    common.threads = 0;
    return common;
}

mc_blocks *fuzz_blocks(void) {
    static unsigned uses;
    if (!blocks || ++uses % USES_OF_A_TABLE == 0) {
        mc_blocks_destroy(blocks);
        blocks = block_table_create(NULL);
        fuzz_require(blocks);
        mc_blocks_assume(blocks, MC_UNKNOWN_TRANSPARENT);
    }
    return blocks;
}

void fuzz_give(fuzz_sink *sink, mc_buffer seed) {
    sink(mc_span_of(&seed));
    mc_buffer_free(&seed);
}

void fuzz_give_text(fuzz_sink *sink, const char *text) {
    sink(span_of_text(text));
}

void fuzz_give_files(fuzz_sink *sink, const char *pattern) {
    char path[PATH_MAX];
    glob_t found;
    fuzz_require(path_format(path, NULL, "%s/%s", getenv("WICK_TESTS"), pattern));
    if (glob(path, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        mc_buffer contents = {0};
        fuzz_require(file_read_all(found.gl_pathv[i], MAX_SEED_BYTES, &contents, NULL));
        fuzz_give(sink, contents);
    }
    globfree(&found);
}

mc_span fuzz_take(mc_span *input, size_t size) {
    const mc_span taken = {input->bytes, size < input->size ? size : input->size};
    if (taken.size > 0)
        *input = (mc_span){input->bytes + taken.size, input->size - taken.size};
    return taken;
}

uint64_t fuzz_take_number(mc_span *input, size_t size) {
    const mc_span digits = fuzz_take(input, size);
    uint64_t number = 0;
    for (size_t i = 0; i < digits.size; i++)
        number = number << 8 | digits.bytes[i];
    return number;
}
