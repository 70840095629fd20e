// Makes the files of a saved world, in a scratch folder.

#ifndef TESTS_ANVIL_SAVED_FILES_H
#define TESTS_ANVIL_SAVED_FILES_H

#include "anvil/chunk_recipe.h"
#include "anvil/compression.h"
#include "anvil/region.h"
#include "anvil/snbt.h"

// For cmocka: the test runs in a new, empty folder, which is then removed.
int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

// Each makes the file's folders too. The last takes a compound as snbt.h does.
void write_file(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
void write_compressed(const char *path, unsigned compression, mc_span plain);
void write_snbt(const char *path, const char *compound);

// Overwrites `size` bytes with a big-endian number.
void patch_file(const char *path, size_t offset, uint64_t number, size_t size);

mc_span span_of_text(const char *text);

// The caller frees the result.
mc_buffer compress_as(unsigned compression, mc_span plain);

// Each adds a chunk at the end of its region in `folder`, and makes the files that it needs.
// `compression` may include REGION_EXTERNAL. All but the first compress what they are given.
void store_stream(const char *folder, int32_t x, int32_t z, unsigned compression, mc_span stream);
void store_bytes(const char *folder, int32_t x, int32_t z, unsigned compression, mc_span plain);
void store_chunk_as(const char *folder, const chunk_recipe *recipe, unsigned compression);
void store_chunk(const char *folder, const chunk_recipe *recipe);

// Writes a level.dat that enables these, up to a NULL.
void enable_data_packs(const char *path, const char *const *packs);

#endif
