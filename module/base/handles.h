// Handles: a kind, a generation and a slot in 64 bits. Any thread may use the table, and finding
// takes no lock. Keeping an object alive while it is used is its feature's business.

#ifndef WICK_BASE_HANDLES_H
#define WICK_BASE_HANDLES_H

#include <stdatomic.h>

#include "base/bytes.h"

// The numbers are part of every handle, so they never change.
typedef enum handle_kind {
    HANDLE_WORLD = 1,
    HANDLE_LIGHT = 2,
    HANDLE_EDIT = 3,
    HANDLE_STORE = 4,
    HANDLE_PIPELINE = 5,
    HANDLE_LAYER = 6,
    HANDLE_VIEWER = 7,
    HANDLE_AUDIENCE = 8,
    HANDLE_PLANE = 9,
    HANDLE_PLANE_LIGHT = 10,
    HANDLE_AMBIENT = 11,
} handle_kind;

enum { HANDLE_PAGE = 4096, HANDLE_PAGES = WICK_MAX_HANDLES / HANDLE_PAGE };

typedef struct handle_table {
    struct handle_slot *_Atomic pages[HANDLE_PAGES];
    const host_services *services;
    mutex lock;
    uint32_t used;       // slots that have ever been taken
    uint32_t first_free; // a slot's index and one, or 0
} handle_table;

void handles_init(handle_table *table, const host_services *services);
void handles_free(handle_table *table);

wick_status handle_make(handle_table *table, handle_kind kind, void *object, wick_handle *out,
                        wick_error *error);
// Zero is ignored.
void handle_drop(handle_table *table, wick_handle handle);

// The object, or NULL.
void *handle_peek(handle_table *table, wick_handle handle, handle_kind kind);

// `noun` names the kind in the message.
static inline wick_status fail_stale_handle(wick_handle handle, const char *noun,
                                            wick_error *error) {
    return fail(error, WICK_STALE_HANDLE, "0x%llx is not the handle of a living %s",
                (unsigned long long)handle, noun);
}

// For a swap. After handles_restore, each feature claims its handles for the objects that it has
// made again; false means that the handle was not live, or is claimed already.
void handles_save(handle_table *table, writer *out);
wick_status handles_restore(handle_table *table, reader *in, wick_error *error);
bool handle_claim(handle_table *table, wick_handle handle, handle_kind kind, void *object);

// Claims all the handles of one kind for objects that are passed by address, without touching
// those.
void handles_pass(handle_table *table, handle_kind kind, writer *out);
void handles_receive(handle_table *table, handle_kind kind, reader *in);

#endif
