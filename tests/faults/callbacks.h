// The callbacks that the test host lacks. Each can be made to fail.

#ifndef TESTS_FAULTS_CALLBACKS_H
#define TESTS_FAULTS_CALLBACKS_H

#include "driver.h"

extern const wick_codec copying_codec;

// The context of these is the driver, in which they keep what they get.
wick_status deliver_light(void *context, const wick_chunk_light *light);
wick_status take_payload(void *context, uint32_t cell, const void *bytes, uint32_t length);
void note_missing(void *context, uint32_t kind, const char *name, uint32_t length,
                  uint32_t stand_in);

// Empties `d->saved`, and returns it, as the context for append_bytes.
void *start_saving(driver *d);

// Between them they use slabs, notes, biomes and writes across borders.
enum { STAGES = 3 };
extern const wick_stage test_stages[STAGES];

#endif
