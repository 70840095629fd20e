#include "pack/steps.h"

#include <stdlib.h>

#include <xxhash.h>

// Every pack encodes the table and every reader decodes it, so it stays small. The steps that
// matter come in the first chunks.
enum { MOST_STEP_BYTES = 512, MOST_TABLE_BYTES = 64 << 10, SIGHTINGS = 1 << 16 };

// A step is shared from the second time that it is seen. One that loses its place to another is
// only not shared.
typedef struct sighting {
    uint32_t hash, number;
} sighting;

void steps_free(step_table *all) {
    buffer_free(&all->bytes);
    buffer_free(&all->ends);
    free(all->sightings);
    all->sightings = NULL;
}

static uint32_t count_of(const step_table *all) {
    return (uint32_t)(all->ends.size / sizeof(size_t));
}

static bool append(step_table *all, nbt_span step) {
    return buffer_append(&all->bytes, step.bytes, step.size) &&
           buffer_append(&all->ends, &all->bytes.size, sizeof(size_t));
}

bool steps_at(const step_table *all, uint32_t number, nbt_span *step) {
    if (number == 0 || number > count_of(all))
        return false;
    const size_t *ends = (const size_t *)all->ends.bytes, start = number > 1 ? ends[number - 2] : 0;
    *step = (nbt_span){all->bytes.bytes + start, ends[number - 1] - start};
    return true;
}

// Gives 0 for a step that is not shared. Fails only without memory.
static bool find_number(step_table *all, nbt_span step, uint32_t *number) {
    *number = 0;
    if (step.size > MOST_STEP_BYTES)
        return true;
    if (!all->sightings && !(all->sightings = calloc(SIGHTINGS, sizeof(sighting))))
        return false;
    const uint64_t hash = XXH3_64bits(step.bytes, step.size);
    sighting *seen = &all->sightings[(hash >> 32) % SIGHTINGS];
    nbt_span known;
    if (steps_at(all, seen->number, &known)) {
        *number = nbt_span_equals(known, step) ? seen->number : 0;
    } else if (seen->hash == (uint32_t)hash && all->bytes.size + step.size <= MOST_TABLE_BYTES) {
        if (!append(all, step))
            return false;
        *number = seen->number = count_of(all);
    }
    seen->hash = (uint32_t)hash;
    return true;
}

void steps_put(step_table *all, nbt_span step, nbt_output *data) {
    uint32_t number;
    data->failed |= !find_number(all, step, &number);
    varint_put(data, number);
    if (number == 0)
        nbt_put_bytes(data, step.bytes, step.size);
}

void steps_write(const step_table *all, nbt_output *out) {
    nbt_put_list(out, "steps", NBT_BYTE_ARRAY, count_of(all));
    nbt_span step;
    for (uint32_t number = 1; steps_at(all, number, &step); number++) {
        nbt_put_number(out, step.size, 4);
        nbt_put_bytes(out, step.bytes, step.size);
    }
}

bool steps_read(step_table *all, nbt_value compound, problem *why) {
    const nbt_value list = nbt_find(compound, "steps");
    if (list.type != NBT_LIST)
        return problem_set(why, "the list of steps is missing");
    nbt_reader reader = nbt_reader_over(list.payload);
    nbt_type element;
    for (size_t left = nbt_enter_list(&reader, &element); left > 0; left--) {
        const nbt_span step = nbt_contents(nbt_read(&reader, element), NBT_BYTE_ARRAY);
        if (step.size == 0)
            return problem_set(why, "the list of steps is damaged");
        if (!append(all, step))
            return problem_set(why, "out of memory");
    }
    return true;
}

void varint_put(nbt_output *out, uint32_t number) {
    for (; number >= 0x80; number >>= 7)
        nbt_put_number(out, number | 0x80, 1);
    nbt_put_number(out, number, 1);
}

bool varint_take(nbt_span *from, uint32_t *number) {
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 32 && from->size > 0; shift += 7) {
        const uint8_t group = *from->bytes++;
        from->size--;
        sum |= (uint64_t)(group & 0x7F) << shift;
        *number = (uint32_t)sum;
        if (group < 0x80)
            return sum <= UINT32_MAX;
    }
    return false;
}
