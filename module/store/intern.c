// The pool of interned sections, keyed by a hash of their bytes.

#include "store/intern.h"

interned_section *interned_make(const host_services *services, uint16_t length) {
    interned_section *made = mem_alloc(services, sizeof *made + length);
    if (made)
        *made = (interned_section){.owners = 1, .length = length};
    return made;
}

void interned_discard(const host_services *services, interned_section *fresh) {
    if (!fresh)
        return;
    packed_fill(&fresh->blocks, services, 0);
    mem_free(services, fresh, sizeof *fresh + fresh->length);
}

size_t interned_bytes(const interned_section *held) {
    if (!held)
        return 0;
    const packed_section *blocks = &held->blocks;
    return sizeof *held + held->length + (blocks->bits ? layout_bytes(blocks->bits) : 0) +
           (blocks->palette ? sizeof *blocks->palette << blocks->bits : 0);
}

static size_t palette_bytes(const packed_section *blocks) {
    return blocks->palette_count * sizeof *blocks->palette;
}

static uint64_t hash_of(const intern_pool *pool, const interned_section *filled) {
    if (filled->length)
        return pool->hash(filled->bytes, filled->length);
    const packed_section *blocks = &filled->blocks;
    return pool->hash(blocks->words, layout_bytes(blocks->bits)) ^
           pool->hash(blocks->palette, palette_bytes(blocks));
}

static bool sections_equal(const interned_section *a, const interned_section *b) {
    if (a->length || b->length)
        return a->length == b->length && !memcmp(a->bytes, b->bytes, a->length);
    const packed_section *left = &a->blocks, *right = &b->blocks;
    return left->bits == right->bits && left->palette_count == right->palette_count &&
           !memcmp(left->words, right->words, layout_bytes(left->bits)) &&
           (!left->palette || !memcmp(left->palette, right->palette, palette_bytes(left)));
}

static void count_in(intern_pool *pool, const interned_section *fresh) {
    pool->count++;
    pool->bytes += interned_bytes(fresh);
}

// After a hash collision, or without memory for the map, the section is simply not shared.
static interned_section *add(intern_pool *pool, interned_section *fresh, bool collides) {
    fresh->listed = !collides && map_put(&pool->by_hash, pool->services, fresh->hash, fresh);
    fresh->serial = ++pool->last_serial;
    count_in(pool, fresh);
    return fresh;
}

interned_section *intern(intern_pool *pool, interned_section *fresh) {
    fresh->hash = hash_of(pool, fresh);
    interned_section *known = map_get(&pool->by_hash, fresh->hash);
    if (known && sections_equal(known, fresh)) {
        interned_discard(pool->services, fresh);
        return interned_retain(known);
    }
    return add(pool, fresh, known != NULL);
}

interned_section *intern_bytes(intern_pool *pool, const void *bytes, uint16_t length,
                               interned_section **spare) {
    const uint64_t hash = pool->hash(bytes, length);
    interned_section *known = map_get(&pool->by_hash, hash);
    if (known && known->length == length && !memcmp(known->bytes, bytes, length))
        return interned_retain(known);
    interned_section *fresh = *spare ? *spare : interned_make(pool->services, length);
    if (!fresh)
        return NULL;
    *spare = NULL;
    memcpy(fresh->bytes, bytes, length);
    fresh->hash = hash;
    return add(pool, fresh, known != NULL);
}

interned_section *intern_unlisted(intern_pool *pool, interned_section *fresh) {
    count_in(pool, fresh);
    return fresh;
}

static void unlist(intern_pool *pool, interned_section *held) {
    if (held->listed) {
        map_remove(&pool->by_hash, held->hash);
        map_shrink(&pool->by_hash, pool->services);
    }
    held->listed = false;
}

void interned_release(intern_pool *pool, interned_section *held) {
    if (!held || --held->owners > 0)
        return;
    unlist(pool, held);
    pool->count--;
    pool->bytes -= interned_bytes(held);
    interned_discard(pool->services, held);
}

static bool set_in_copy(intern_pool *pool, interned_section **held, uint32_t uniform, uint32_t cell,
                        uint32_t state) {
    interned_section *copy = interned_make(pool->services, 0);
    const packed_section before = *held ? (*held)->blocks : (packed_section){.state = uniform};
    if (!copy || !packed_copy(&copy->blocks, pool->services, &before) ||
        !packed_set(&copy->blocks, pool->services, cell, state)) {
        interned_discard(pool->services, copy);
        return false;
    }
    count_in(pool, copy);
    interned_release(pool, *held);
    *held = copy;
    return true;
}

bool interned_set_block(intern_pool *pool, interned_section **held, uint32_t uniform, uint32_t cell,
                        uint32_t state) {
    interned_section *own = *held;
    if (!own || own->owners > 1)
        return set_in_copy(pool, held, uniform, cell, state);
    unlist(pool, own);
    pool->bytes -= interned_bytes(own);
    const bool set = packed_set(&own->blocks, pool->services, cell, state);
    pool->bytes += interned_bytes(own);
    return set;
}
