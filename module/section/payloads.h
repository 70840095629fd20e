// The payloads of a section's cells: bytes of the host's that the module only carries.

#ifndef WICK_SECTION_PAYLOADS_H
#define WICK_SECTION_PAYLOADS_H

#include "base/bytes.h"
#include "base/refcount.h"
#include "section/bit_plane.h"

// It never changes once it is made.
typedef struct payload {
    refcount refs;
    uint32_t length;
    uint8_t bytes[];
} payload;

// NULL when memory is refused.
payload *payload_make(const host_services *services, const void *bytes, uint32_t length);
// NULL is ignored.
void payload_release(const host_services *services, payload *content);
// Either may be NULL, for none.
bool payloads_equal(const payload *a, const payload *b);

typedef struct cell_payload {
    uint32_t cell;
    payload *content;
} cell_payload;

// Shared, and copied when it is changed. NULL is the empty list, and no other list is empty.
typedef struct payload_list {
    refcount refs;
    uint32_t count, capacity;
    cell_payload items[]; // by cell
} payload_list;

static inline uint32_t payload_count(const payload_list *all) {
    return all ? all->count : 0;
}

void payload_list_release(const host_services *services, payload_list *all);

// A cell's payload, or NULL.
payload *payload_at(const payload_list *all, uint32_t cell);

// These two fail only without memory, and then leave the list as it was.

// Takes over the caller's share of `content`, even if it fails. NULL removes the cell's payload.
bool payload_put(payload_list **all, const host_services *services, uint32_t cell,
                 payload *content);
bool payloads_remove(payload_list **all, const host_services *services, const bit_plane *cells);

// A count, and then each payload's cell, length and bytes. Reading adds to an empty list, and
// leaves damage in the reader.
void payloads_write(const payload_list *all, writer *out);
wick_status payloads_read(payload_list **all, const host_services *services, reader *in,
                          wick_error *error);

// As in handover.h, for payloads and their lists.
uint64_t payloads_layout(void);

#endif
