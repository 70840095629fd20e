#include "minecraft/base/buffer.h"

#include "minecraft/base/bytes.h"

bool mc_buffer_reserve(mc_buffer *target, size_t capacity) {
    if (target->bytes && capacity <= target->capacity)
        return true;
    // Doubling keeps a series of appends linear.
    size_t least = target->capacity ? target->capacity * 2 : 64;
    capacity = capacity > least ? capacity : least;
    uint8_t *bytes = mc_grow(target->allocator, target->bytes, target->capacity, capacity);
    target->failed |= !bytes;
    if (!bytes)
        return false;
    target->bytes = bytes;
    target->capacity = capacity;
    return true;
}

uint8_t *mc_put_room(mc_buffer *target, size_t size) {
    if (size >= target->capacity - target->size && !mc_buffer_reserve(target, target->size + size))
        return NULL;
    target->size += size;
    return target->bytes + target->size - size;
}

bool mc_put_bytes(mc_buffer *target, const void *bytes, size_t size) {
    uint8_t *room = size > 0 ? mc_put_room(target, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
    return room || size == 0;
}

void mc_put_number(mc_buffer *target, uint64_t number, size_t size) {
    const uint64_t big = mc_be64(number);
    mc_put_bytes(target, (const uint8_t *)&big + sizeof big - size, size);
}

void mc_put_real(mc_buffer *target, double number, size_t size) {
    if (size == sizeof(float))
        mc_put_number(target, (mc_real){.f32 = (float)number}.u32, size);
    else
        mc_put_number(target, (mc_real){.f64 = number}.u64, size);
}

void mc_put_varint(mc_buffer *target, uint64_t number) {
    for (; number > 0x7F; number >>= 7)
        mc_put_number(target, number | 0x80, 1);
    mc_put_number(target, number, 1);
}

void mc_buffer_clear(mc_buffer *target) {
    target->size = 0;
    target->failed = false;
}

void mc_buffer_free(mc_buffer *target) {
    mc_free(target->allocator, target->bytes, target->capacity);
    *target = (mc_buffer){.allocator = target->allocator};
}
