#include "layers/lookup.h"

#include <string.h>

static uint64_t chunk_key(int32_t x, int32_t z) {
    return (uint64_t)(uint32_t)z << 32 | (uint32_t)x;
}

static size_t find_slot(const lookup *table, uint64_t key) {
    size_t slot = key * 0x9E3779B97F4A7C15U >> (64 - LOOKUP_BITS);
    while (table->first[slot] && table->chunks[table->first[slot]] != key)
        slot = (slot + 1) % LOOKUP_SLOTS;
    return slot;
}

void lookup_fill(lookup *table, const crowd *from) {
    memset(table->first, 0, sizeof table->first);
    for (uint16_t number = CROWD_VIEWERS; number > 0; number--) {
        const wick_message *sent = &from->messages[number - 1];
        table->chunks[number] = chunk_key(sent->chunk_x, sent->chunk_z);
        memcpy(table->payloads[number], sent->bytes, CROWD_MESSAGE_BYTES);
        const size_t slot = find_slot(table, table->chunks[number]);
        table->next[number] = table->first[slot];
        table->first[slot] = number;
    }
}

size_t lookup_serve(const lookup *table, const crowd *from, size_t viewer, wick_span *spans) {
    const int32_t distance = from->plan.distance;
    const int32_t x = from->messages[viewer].chunk_x, z = from->messages[viewer].chunk_z;
    const size_t own = from->plan.except_sender ? viewer + 1 : 0;
    size_t count = 0;
    for (int32_t dz = -distance, reach = 0; dz <= distance; dz++) {
        while (reach * reach + dz * dz <= distance * distance)
            reach++;
        while (reach * reach + dz * dz > distance * distance)
            reach--;
        for (int32_t dx = -reach; dx <= reach; dx++) {
            const size_t slot = find_slot(table, chunk_key(x + dx, z + dz));
            for (uint16_t number = table->first[slot]; number; number = table->next[number])
                if (number != own)
                    spans[count++] = (wick_span){table->payloads[number], CROWD_MESSAGE_BYTES};
        }
    }
    return count;
}
