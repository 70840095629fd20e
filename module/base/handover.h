// Passing memory from one engine to the next in a swap, in place of encoding what it holds.
//
// A feature names the layout of the structs that it can pass. If the two modules agree on it and
// share an allocator, `passes` is set in the feature's writer and reader, and its state may hold
// addresses. Otherwise it must encode everything, as it must for export_engine. What is passed must
// not point into a module, nor into an engine unless the feature's `adopt` sets that again.
//
// There are two ways to pass an object, and both leave the old engine whole after a failure. One
// with a refcount is shared: write its address, and let the reader retain it. Any other is moved.

#ifndef WICK_BASE_HANDOVER_H
#define WICK_BASE_HANDOVER_H

#include "base/bytes.h"
#include "base/list.h"

// A layout is a hash of numbers: a revision, which must be raised when a field changes its meaning,
// and the size of each struct with the place of each of its fields.
#define LAYOUT_FIELD(type, field)                                                                  \
    ((uint64_t)offsetof(type, field) << 32 | sizeof(((type *)0)->field))
uint64_t layout_hash(const uint64_t *numbers, size_t bytes);

static inline void write_address(writer *out, const void *address) {
    write_u64(out, (uintptr_t)address);
}

static inline void *read_address(reader *in) {
    return (void *)(uintptr_t)read_u64(in);
}

// Each reads the address of a field of the old engine's, and exchanges that with `to` once the
// whole state has been restored. Until then `to` must stay in its place, with an empty value that
// the old engine's destruction will accept. A list must be empty.
wick_status read_move(reader *in, void *to, size_t bytes, wick_error *error);
wick_status read_move_list(reader *in, list *to, wick_error *error);

// The moves that a restoration has asked for. Starts as {.services = services}.
typedef struct move_list {
    const host_services *services;
    struct move *items;
    size_t count, capacity;
} move_list;

// It cannot fail, and is the point from which the old engine cannot go on.
void moves_perform(const move_list *moves);
void moves_free(move_list *moves);

#endif
