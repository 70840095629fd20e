#include "scenario/exact.h"

#include <string.h>

#define FINAL (WICK_CHUNK_COMPLETE | WICK_CHUNK_SETTLED)

typedef struct checker {
    scenario *s;
    bool stored; // it checks the light of chunks that are not loaded, which has no dynamic lights
                 // in it
    mc_buffer chunks; // of wick_chunk_pos
    bool differs;
    mc_error difference;
} checker;

// One section's light: an array, or else a level.
typedef struct section_light {
    const uint8_t *array;
    uint32_t level;
} section_light;

static bool is_out_of_bounds(const wick_world_options *options, int32_t x, int32_t z) {
    return (options->flags & WICK_WORLD_BOUNDED) &&
           (x < options->min_chunk_x || x > options->max_chunk_x || z < options->min_chunk_z ||
            z > options->max_chunk_z);
}

// Complete light is that of the whole world, so this lends chunks that are not loaded too.
static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **acquired) {
    (void)access;
    const scenario *s = ((const checker *)context)->s;
    host_chunk *chunk = host_world_find(&s->world, x, z);
    *acquired = chunk;
    return is_out_of_bounds(&s->options, x, z) || (chunk && chunk->excluded) ? WICK_ABSENT
                                                                             : WICK_OK;
}

// A light without a block becomes a block that is as before, but emits light.
static void add_lights(const scenario *s, const host_chunk *chunk, int32_t section_y,
                       const host_section *section, wick_view *view) {
    size_t count;
    const named_light *lights = scenario_lights(s, &count);
    for (size_t i = 0; i < count; i++) {
        const wick_block_pos at = lights[i].at;
        if (at.x >> 4 != chunk->x || at.y >> 4 != section_y || at.z >> 4 != chunk->z)
            continue;
        if (!view->data)
            host_section_unpack(section, view->buffer);
        view->data = view->buffer;
        view->bits = 32;
        uint32_t *cell = &view->buffer[wick_cell_index(at.x, at.y, at.z)];
        *cell = scenario_emissive_state(*cell, lights[i].level);
    }
}

static wick_status view_blocks(void *context, void *acquired, int32_t section_y, wick_view *view) {
    const checker *check = context;
    const host_chunk *chunk = acquired;
    if (!chunk)
        return WICK_OK;
    const host_section *section = &chunk->sections[section_y - check->s->world.min_section];
    if (chunk->loaded && !check->stored)
        add_lights(check->s, chunk, section_y, section, view);
    if (!view->data)
        host_section_view(section, view);
    return WICK_OK;
}

static uint32_t level_in(section_light light, uint32_t cell) {
    return light.array ? wick_nibble(light.array, cell) : light.level;
}

// `section` counts sections, and `source` says where `found` is from.
static bool compare(section_light expected, section_light found, uint32_t kind,
                    wick_block_pos section, const char *source, mc_error *why) {
    if (expected.level == found.level &&
        (!found.array || memcmp(expected.array, found.array, WICK_LIGHT_BYTES) == 0))
        return true;
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++) {
        if (level_in(expected, cell) == level_in(found, cell))
            continue;
        const int32_t x = section.x * 16 + (int32_t)(cell & 15);
        const int32_t y = section.y * 16 + (int32_t)(cell >> 8);
        const int32_t z = section.z * 16 + (int32_t)(cell >> 4 & 15);
        if (found.level == HOST_LIGHT_UNKNOWN)
            return mc_fail(why, "expected %s light %u at %d %d %d, found none %s",
                           light_kind_name(kind), level_in(expected, cell), x, y, z, source);
        return mc_fail(why, "expected %s light %u at %d %d %d, found %u %s", light_kind_name(kind),
                       level_in(expected, cell), x, y, z, level_in(found, cell), source);
    }
    return true;
}

static uint32_t kind_count(const scenario *s) {
    return s->options.flags & WICK_WORLD_NO_SKY ? 1 : 2;
}

static section_light copy_in(const host_chunk *chunk, uint32_t kind, uint32_t index) {
    return (section_light){chunk->arrays[kind][index], chunk->levels[kind][index]};
}

static wick_status compare_with_copy(void *context, const wick_chunk_light *light) {
    checker *check = context;
    const host_chunk *chunk = host_world_find(&check->s->world, light->x, light->z);
    for (uint32_t kind = 0; kind < kind_count(check->s); kind++)
        for (uint32_t i = 0; i < light->section_count && !check->differs; i++)
            check->differs = !compare(
                (section_light){light->arrays[kind][i], light->levels[kind][i]},
                copy_in(chunk, kind, i), kind,
                (wick_block_pos){light->x, light->first_section + (int32_t)i, light->z},
                check->stored ? "in light that is stored as trusted" : "in the host's copy",
                &check->difference);
    return WICK_OK;
}

static bool check_copies(checker *check, mc_error *why) {
    scenario *s = check->s;
    const wick_supplier supplier = {
        .size = sizeof supplier, .context = check, .acquire = acquire, .view_blocks = view_blocks};
    const wick_light_job job = {.size = sizeof job,
                                .flags = s->options.flags & ~WICK_WORLD_BOUNDED,
                                .min_y = s->options.min_y,
                                .height = s->options.height,
                                .supplier = &supplier,
                                .context = check,
                                .deliver = compare_with_copy};
    const uint32_t count = (uint32_t)(check->chunks.size / sizeof(wick_chunk_pos));
    return (count == 0 || LIVE_CALL(&s->live, why, s->live.wick.light.light_chunks, &job,
                                    (const wick_chunk_pos *)check->chunks.bytes, count,
                                    sizeof(wick_chunk_pos))) &&
           (!check->differs || scenario_miss(s, why, "%s", check->difference.message));
}

// The host's copy is known to be right by now.
static bool check_queries(scenario *s, const host_chunk *chunk, mc_error *why) {
    uint8_t array[WICK_LIGHT_BYTES];
    for (uint32_t kind = 0; kind < kind_count(s); kind++)
        for (uint32_t i = 0; i < chunk->section_count + 2; i++) {
            const wick_block_pos at = {chunk->x, s->world.min_section - 1 + (int32_t)i, chunk->z};
            section_light found = {0};
            if (!LIGHT_CALL(s, why, get_light, kind, at.x, at.y, at.z, array, &found.level)) {
                s->missed = s->live.error.status == WICK_NOT_READY;
                return false;
            }
            found.array = found.level == WICK_LEVEL_MIXED ? array : NULL;
            s->missed = !compare(copy_in(chunk, kind, i), found, kind, at, "by a query", why);
            if (s->missed)
                return false;
        }
    return true;
}

static bool list_chunks(checker *check, mc_error *why) {
    scenario *s = check->s;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));) {
        const wick_chunk_pos at = {chunk->x, chunk->z};
        uint32_t flags;
        if (!LIGHT_CALL(s, why, get_chunk_flags, at.x, at.z, &flags))
            return false;
        const bool wanted = check->stored ? chunk->trusted : (flags & FINAL) == FINAL;
        if (wanted && !mc_put_bytes(&check->chunks, &at, sizeof at))
            return mc_fail(why, "no memory to list the chunks");
    }
    return true;
}

bool check_exact(scenario *s, size_t *checked, mc_error *why) {
    checker loaded = {.s = s}, stored = {.s = s, .stored = true};
    bool exact = live_poll(&s->live, why) && list_chunks(&loaded, why) &&
                 check_copies(&loaded, why) && list_chunks(&stored, why) &&
                 check_copies(&stored, why);
    const wick_chunk_pos *chunks = (const wick_chunk_pos *)loaded.chunks.bytes;
    *checked = loaded.chunks.size / sizeof *chunks;
    for (size_t i = 0; i < *checked && exact; i++)
        exact = check_queries(s, host_world_find(&s->world, chunks[i].x, chunks[i].z), why);
    mc_buffer_free(&loaded.chunks);
    mc_buffer_free(&stored.chunks);
    return exact && live_poll(&s->live, why);
}
