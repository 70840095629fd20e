// Asks the host about block states, and caches its answers as traits.

#include "world/registry.h"

#include "base/sized.h"

// Open addressing, with state and traits in one word. A full table is replaced by a larger one but
// not freed, as a reader may still be in it.
typedef struct sparse_states {
    struct sparse_states *outgrown;
    size_t capacity, count;
    _Atomic uint64_t slots[];
} sparse_states;

static size_t sparse_bytes(size_t capacity) {
    return sizeof(sparse_states) + capacity * sizeof(uint64_t);
}

// The slot that holds the state, or the empty one where it belongs.
static _Atomic uint64_t *sparse_slot(sparse_states *table, uint32_t state, uint64_t *entry) {
    for (size_t i = state * UINT64_C(0x9E3779B97F4A7C15) >> 32;; i++) {
        _Atomic uint64_t *slot = &table->slots[i & (table->capacity - 1)];
        *entry = atomic_load_explicit(slot, memory_order_acquire);
        if (*entry == 0 || *entry >> 32 == state)
            return slot;
    }
}

static void sparse_put(sparse_states *table, uint64_t entry) {
    uint64_t old;
    atomic_store_explicit(sparse_slot(table, entry >> 32, &old), entry, memory_order_release);
    table->count++;
}

static bool sparse_reserve(registry *states) {
    sparse_states *old = states->sparse;
    if (old && old->count * 2 < old->capacity)
        return true;
    size_t capacity = old ? old->capacity * 4 : 1024;
    sparse_states *table = mem_alloc_zeroed(states->services, sparse_bytes(capacity));
    if (!table)
        return false;
    table->outgrown = old;
    table->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->slots[i])
            sparse_put(table, old->slots[i]);
    states->sparse = table;
    return true;
}

static traits cached(registry *states, uint32_t state) {
    sparse_states *table = states->sparse;
    if (state < DIRECT_STATES || !table)
        return registry_peek(states, state);
    uint64_t entry;
    sparse_slot(table, state, &entry);
    return (traits)entry;
}

wick_status registry_create(const host_services *services, const wick_registry *host,
                            bool must_describe, registry **out, wick_error *error) {
    wick_registry callbacks;
    TRY(sized_read_callbacks(&callbacks, sizeof callbacks, host, "wick_registry", error));
    if (must_describe && !callbacks.describe)
        return fail(error, WICK_INVALID, "wick_registry has no describe callback");
    registry *states = mem_alloc_zeroed(services, sizeof *states);
    if (!states)
        return fail_memory(error);
    states->host = callbacks;
    states->services = services;
    mutex_init(&states->lock);
    *out = states;
    return WICK_OK;
}

void registry_forget(registry *states) {
    if (states->hooks)
        states->hooks->forget(states->game);
    for (size_t i = 0; i < DIRECT_STATES; i++)
        atomic_store_explicit(&states->direct[i], 0, memory_order_relaxed);
    while (states->sparse) {
        sparse_states *table = states->sparse;
        states->sparse = table->outgrown;
        mem_free(states->services, table, sparse_bytes(table->capacity));
    }
}

void registry_destroy(registry *states) {
    if (!states)
        return;
    registry_forget(states);
    shapes_free(&states->shapes, states->services);
    mutex_destroy(&states->lock);
    mem_free(states->services, states, sizeof *states);
}

static wick_status ask_host(registry *states, uint32_t state, const game_facts *facts, traits *out,
                            wick_error *error) {
    if (state >= DIRECT_STATES && !sparse_reserve(states))
        return fail_memory(error);
    wick_block_info info = facts->info;
    info.size = sizeof info;
    wick_status status = WICK_ABSENT;
    if (states->host.describe)
        CALL_HOST(states->services->tracker, CALLBACK_REGISTRY,
                  status = states->host.describe(states->host.context, state, &info));
    if (status == WICK_ABSENT) {
        if (!facts->is_known)
            log_line(states->services, WICK_LOG_WARNING,
                     "state %u is unknown, and counts as transparent%s%s", state,
                     *facts->name ? ": " : "", facts->name);
        info = facts->info;
    } else if (status != WICK_OK) {
        return fail(error, WICK_HOST_FAILED, "the registry failed to describe state %u (status %d)",
                    state, status);
    }
    if (info.emission > 15 || info.opacity > 15)
        return fail(error, WICK_HOST_FAILED,
                    "the registry gives state %u emission %u and opacity %u; the most is 15", state,
                    info.emission, info.opacity);
    if (info.flags & ~0x1FFU)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the flags 0x%x of state %u",
                    info.flags, state);
    uint32_t shape_id;
    TRY(shapes_intern(&states->shapes, states->services, &info, &shape_id, error));
    *out = info.opacity | info.emission << 4 | shape_id << 8 | info.flags << 22 | 1U << 31;
    if (state < DIRECT_STATES)
        atomic_store_explicit(&states->direct[state], *out, memory_order_release);
    else
        sparse_put(states->sparse, (uint64_t)state << 32 | *out);
    return WICK_OK;
}

wick_status registry_find(registry *states, uint32_t state, traits *out, wick_error *error) {
    *out = cached(states, state);
    if (*out)
        return WICK_OK;
    game_facts facts = {0};
    if (states->hooks)
        TRY(states->hooks->describe(states->game, state, &facts, error));
    mutex_lock(&states->lock);
    *out = cached(states, state);
    wick_status status = *out ? WICK_OK : ask_host(states, state, &facts, out, error);
    mutex_unlock(&states->lock);
    return status;
}

static wick_status naming_result(wick_status status, const char *callback, wick_error *error) {
    if (status == WICK_OK || status == WICK_ABSENT)
        return status;
    return fail(error, WICK_HOST_FAILED, "the registry's %s failed (status %d)", callback, status);
}

wick_status registry_name_of(registry *states, uint32_t kind, uint32_t id, char *name,
                             uint32_t capacity, uint32_t *length, wick_error *error) {
    if (!states->host.name_of)
        return fail(error, WICK_INVALID, "wick_registry has no name_of callback");
    mutex_lock(&states->lock);
    wick_status status;
    CALL_HOST(states->services->tracker, CALLBACK_REGISTRY,
              status =
                  states->host.name_of(states->host.context, kind, id, name, capacity, length));
    mutex_unlock(&states->lock);
    return naming_result(status, "name_of", error);
}

wick_status registry_exact_id_of(registry *states, uint32_t kind, const char *name, uint32_t length,
                                 uint32_t *id, wick_error *error) {
    if (!states->host.id_of)
        return fail(error, WICK_INVALID, "wick_registry has no id_of callback");
    mutex_lock(&states->lock);
    wick_status status;
    CALL_HOST(states->services->tracker, CALLBACK_REGISTRY,
              status = states->host.id_of(states->host.context, kind, name, length, id));
    mutex_unlock(&states->lock);
    return naming_result(status, "id_of", error);
}
