// One section's light of one kind as the cache holds it: planes, or compressed. It never changes
// while it is shared or published, holds no address, and counts its owners, so any thread may keep
// and read it.

#ifndef WICK_LIGHT_LIVE_SECTION_LIGHT_H
#define WICK_LIGHT_LIVE_SECTION_LIGHT_H

#include "base/bytes.h"
#include "base/refcount.h"
#include "light/kernel/light_planes.h"
#include "light/live/free_lists.h"

// One allocation of `bytes`. Compressed, each 64-bit word of the planes is XORed with the same word
// of the layer below, and `words` holds a bitmap of those that are not 0, and then those.
typedef struct section_light {
    refcount owners;
    uint32_t bytes;
    uint64_t words[];
} section_light;

enum { SECTION_LIGHT_BYTES = FREE_LIST_HEADER + sizeof(light_planes) };

static inline bool is_compressed(const section_light *cached) {
    return cached->bytes < SECTION_LIGHT_BYTES;
}

// Of light that is not compressed.
static inline light_planes *planes_of(const section_light *cached) {
    return (light_planes *)((char *)cached + FREE_LIST_HEADER);
}

static inline section_light *section_light_of(light_planes *planes) {
    return (section_light *)((char *)planes - FREE_LIST_HEADER);
}

// These two give NULL without memory. The first leaves the planes for the caller to fill.
section_light *section_light_create(free_lists *memory);
// A compressed copy; also NULL if it is compressed already.
section_light *section_light_compress(free_lists *memory, const section_light *cached);
// NULL is ignored.
void section_light_release(free_lists *memory, const section_light *cached);

// The planes, compressed or not: its own, or `buffer`.
const light_planes *section_light_read(const section_light *cached, light_planes *buffer);

// In a swap's state: shared if that passes memory, and otherwise compressed. `*out` is left alone
// if the reader fails.
uint64_t section_light_layout(void);
void section_light_save(const section_light *cached, writer *out);
wick_status section_light_restore(free_lists *memory, reader *in, section_light **out,
                                  wick_error *error);

#endif
