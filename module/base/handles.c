// The handle table: slots with generations, and their part of a swap's state.

#include "base/handles.h"

#include "base/handover.h"

typedef struct handle_slot {
    _Atomic wick_handle handle; // with kind 0 while the slot is free
    void *_Atomic object;
    uint32_t next_free;
} handle_slot;

// From the top: 8 bits of kind, 32 of generation, 24 of index.
#define KIND_SHIFT 56
#define GENERATION ((UINT64_C(1) << KIND_SHIFT) - WICK_MAX_HANDLES)

void handles_init(handle_table *table, const host_services *services) {
    table->services = services;
    mutex_init(&table->lock);
}

void handles_free(handle_table *table) {
    for (size_t i = 0; i < HANDLE_PAGES && table->pages[i]; i++)
        mem_free(table->services, table->pages[i], HANDLE_PAGE * sizeof(handle_slot));
    mutex_destroy(&table->lock);
}

static handle_slot *slot_of(handle_table *table, wick_handle handle) {
    const uint32_t index = handle % WICK_MAX_HANDLES;
    handle_slot *page = table->pages[index / HANDLE_PAGE];
    return page ? &page[index % HANDLE_PAGE] : NULL;
}

static wick_status add_slot(handle_table *table, handle_slot **out, wick_error *error) {
    if (table->used == WICK_MAX_HANDLES)
        return fail(error, WICK_LIMIT, "the engine has %u handles already", WICK_MAX_HANDLES);
    if (!slot_of(table, table->used))
        table->pages[table->used / HANDLE_PAGE] =
            mem_alloc_zeroed(table->services, HANDLE_PAGE * sizeof(handle_slot));
    *out = slot_of(table, table->used);
    if (!*out)
        return fail_memory(error);
    atomic_store_explicit(&(*out)->handle, table->used++, memory_order_relaxed);
    return WICK_OK;
}

// A slot whose generations are used up is never taken again.
static void release_slot(handle_table *table, handle_slot *slot) {
    if ((slot->handle & GENERATION) == GENERATION)
        return;
    slot->next_free = table->first_free;
    table->first_free = slot->handle % WICK_MAX_HANDLES + 1;
}

wick_status handle_make(handle_table *table, handle_kind kind, void *object, wick_handle *out,
                        wick_error *error) {
    mutex_lock(&table->lock);
    handle_slot *slot = table->first_free ? slot_of(table, table->first_free - 1) : NULL;
    wick_status status = WICK_OK;
    if (slot)
        table->first_free = slot->next_free;
    else
        status = add_slot(table, &slot, error);
    if (status == WICK_OK) {
        slot->object = object;
        *out = (slot->handle + WICK_MAX_HANDLES) | (uint64_t)kind << KIND_SHIFT;
        slot->handle = *out;
    }
    mutex_unlock(&table->lock);
    return status;
}

void handle_drop(handle_table *table, wick_handle handle) {
    mutex_lock(&table->lock);
    handle_slot *slot = slot_of(table, handle);
    if (handle && slot && slot->handle == handle) {
        slot->handle = handle & ((UINT64_C(1) << KIND_SHIFT) - 1);
        slot->object = NULL;
        release_slot(table, slot);
    }
    mutex_unlock(&table->lock);
}

void *handle_peek(handle_table *table, wick_handle handle, handle_kind kind) {
    handle_slot *slot = handle >> KIND_SHIFT == kind ? slot_of(table, handle) : NULL;
    if (!slot || slot->handle != handle)
        return NULL;
    void *object = slot->object;
    // The slot may have been dropped and taken again in between.
    return slot->handle == handle ? object : NULL;
}

void handles_save(handle_table *table, writer *out) {
    write_u32(out, table->used);
    for (uint32_t i = 0; i < table->used; i++)
        write_u64(out, slot_of(table, i)->handle);
}

wick_status handles_restore(handle_table *table, reader *in, wick_error *error) {
    const uint32_t count = read_count(in, sizeof(wick_handle));
    for (uint32_t i = 0; i < count; i++) {
        const wick_handle handle = read_u64(in);
        if (!read_expect(in, handle % WICK_MAX_HANDLES == i))
            break;
        handle_slot *slot;
        TRY(add_slot(table, &slot, error));
        atomic_store_explicit(&slot->handle, handle, memory_order_relaxed);
        if (handle >> KIND_SHIFT == 0)
            release_slot(table, slot);
    }
    return reader_status(in, "the table of handles", error);
}

bool handle_claim(handle_table *table, wick_handle handle, handle_kind kind, void *object) {
    handle_slot *slot = handle >> KIND_SHIFT == kind ? slot_of(table, handle) : NULL;
    if (!slot || slot->handle != handle || slot->object)
        return false;
    slot->object = object;
    return true;
}

void handles_pass(handle_table *table, handle_kind kind, writer *out) {
    for (uint32_t i = 0; i < table->used; i++) {
        const handle_slot *slot = slot_of(table, i);
        if (slot->handle >> KIND_SHIFT == kind)
            write_address(out, slot->object);
    }
}

void handles_receive(handle_table *table, handle_kind kind, reader *in) {
    for (uint32_t i = 0; i < table->used; i++) {
        handle_slot *slot = slot_of(table, i);
        if (slot->handle >> KIND_SHIFT == kind)
            atomic_store_explicit(&slot->object, read_address(in), memory_order_relaxed);
    }
}
