#include "store/piece.h"

piece *piece_make(const host_services *services, uint16_t length) {
    piece *made = mem_alloc(services, sizeof *made + length);
    if (made)
        *made = (piece){.owners = 1, .length = length};
    return made;
}

void piece_discard(const host_services *services, piece *fresh) {
    if (!fresh)
        return;
    packed_fill(&fresh->blocks, services, 0);
    mem_free(services, fresh, sizeof *fresh + fresh->length);
}

size_t piece_bytes(const piece *held) {
    if (!held)
        return 0;
    const packed_section *blocks = &held->blocks;
    return sizeof *held + held->length + (blocks->bits ? layout_bytes(blocks->bits) : 0) +
           (blocks->palette ? sizeof *blocks->palette << blocks->bits : 0);
}

static size_t palette_bytes(const packed_section *blocks) {
    return blocks->palette_count * sizeof *blocks->palette;
}

static uint64_t hash_of(const piece_pool *pool, const piece *filled) {
    if (filled->length)
        return pool->hash(filled->bytes, filled->length);
    const packed_section *blocks = &filled->blocks;
    return pool->hash(blocks->words, layout_bytes(blocks->bits)) ^
           pool->hash(blocks->palette, palette_bytes(blocks));
}

static bool pieces_equal(const piece *a, const piece *b) {
    if (a->length || b->length)
        return a->length == b->length && !memcmp(a->bytes, b->bytes, a->length);
    const packed_section *left = &a->blocks, *right = &b->blocks;
    return left->bits == right->bits && left->palette_count == right->palette_count &&
           !memcmp(left->words, right->words, layout_bytes(left->bits)) &&
           (!left->palette || !memcmp(left->palette, right->palette, palette_bytes(left)));
}

static void count_in(piece_pool *pool, const piece *fresh) {
    pool->count++;
    pool->bytes += piece_bytes(fresh);
}

// A piece whose hash is taken, or that the map has no room for, is only not shared.
piece *piece_share(piece_pool *pool, piece *fresh) {
    fresh->hash = hash_of(pool, fresh);
    piece *known = map_get(&pool->by_hash, fresh->hash);
    if (known && pieces_equal(known, fresh)) {
        piece_discard(pool->services, fresh);
        return piece_hold(known);
    }
    fresh->listed = !known && map_put(&pool->by_hash, pool->services, fresh->hash, fresh);
    count_in(pool, fresh);
    return fresh;
}

static void unlist(piece_pool *pool, piece *held) {
    if (held->listed)
        map_remove(&pool->by_hash, held->hash);
    held->listed = false;
}

void piece_drop(piece_pool *pool, piece *held) {
    if (!held || --held->owners > 0)
        return;
    unlist(pool, held);
    pool->count--;
    pool->bytes -= piece_bytes(held);
    piece_discard(pool->services, held);
}

static bool set_in_copy(piece_pool *pool, piece **held, uint32_t uniform, uint32_t cell,
                        uint32_t state) {
    piece *copy = piece_make(pool->services, 0);
    const packed_section before = *held ? (*held)->blocks : (packed_section){.state = uniform};
    if (!copy || !packed_copy(&copy->blocks, pool->services, &before) ||
        !packed_set(&copy->blocks, pool->services, cell, state)) {
        piece_discard(pool->services, copy);
        return false;
    }
    count_in(pool, copy);
    piece_drop(pool, *held);
    *held = copy;
    return true;
}

bool piece_set_block(piece_pool *pool, piece **held, uint32_t uniform, uint32_t cell,
                     uint32_t state) {
    piece *own = *held;
    if (!own || own->owners > 1)
        return set_in_copy(pool, held, uniform, cell, state);
    unlist(pool, own);
    pool->bytes -= piece_bytes(own);
    const bool set = packed_set(&own->blocks, pool->services, cell, state);
    pool->bytes += piece_bytes(own);
    return set;
}
