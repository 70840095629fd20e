// What a section holds beside its blocks: biomes, and the payloads of block entities.

#ifndef HOST_WORLD_EXTRAS_H
#define HOST_WORLD_EXTRAS_H

#include <wick/supplier.h>

#include "minecraft/base/buffer.h"

typedef struct host_payload {
    uint32_t cell, length;
    void *bytes;
} host_payload;

// All biome 0, with no payload, when zeroed.
typedef struct host_extras {
    uint32_t biomes[WICK_SECTION_BIOMES];
    mc_buffer payloads; // of host_payload, in no order
} host_extras;

extern const host_extras no_extras;

static inline host_payload *host_extras_payloads(const host_extras *extras, size_t *count) {
    *count = extras->payloads.size / sizeof(host_payload);
    return (host_payload *)extras->payloads.bytes;
}

// NULL if the cell has none.
host_payload *host_extras_payload(const host_extras *extras, uint32_t cell);

// Copies a cell's payload, or removes it if `length` is 0. Fails only without memory, and then
// changes nothing.
bool host_extras_set_payload(host_extras *extras, uint32_t cell, const void *bytes,
                             uint32_t length);

void host_extras_free(host_extras *extras);

#endif
