// The lines that start an engine, or replace it.

#include "scenario/arguments.h"
#include "scenario/named_edits.h"
#include "scenario/named_file.h"

// Far from the ends of 32 bits, so that no sum of heights overflows.
#define MAX_WORLD_Y (1 << 30)

static bool take_bounds(words *line, wick_world_options *options, mc_error *why) {
    chunk_range bounds;
    if (!take_chunk_corners(line, &bounds, why))
        return false;
    options->flags |= WICK_WORLD_BOUNDED;
    options->min_chunk_x = bounds.min.x;
    options->min_chunk_z = bounds.min.z;
    options->max_chunk_x = bounds.max.x;
    options->max_chunk_z = bounds.max.z;
    return true;
}

static bool take_world_option(words *line, wick_world_options *options, mc_error *why) {
    if (take_keyword(line, "bounds"))
        return take_bounds(line, options, why);
    if (take_keyword(line, "area"))
        return take_int32(line, "the area", 1, WICK_MAX_AREA_CHUNKS,
                          (int32_t *)&options->area_chunks, why);
    if (take_keyword(line, "nosky"))
        options->flags |= WICK_WORLD_NO_SKY;
    else if (take_keyword(line, "entered-face"))
        options->flags |= WICK_WORLD_ENTERED_FACE;
    else
        return mc_fail(why, "'%.40s' is not one of: nosky, entered-face, bounds, area",
                       take_word(line));
    return true;
}

static bool play_world(scenario *s, words *line, mc_error *why) {
    wick_world_options *options = &s->options;
    options->size = sizeof *options;
    if (!take_int32(line, "MIN_Y", -MAX_WORLD_Y, MAX_WORLD_Y, &options->min_y, why) ||
        !take_int32(line, "HEIGHT", 16, WICK_MAX_HEIGHT, (int32_t *)&options->height, why))
        return false;
    while (words_left(line))
        if (!take_world_option(line, options, why))
            return false;
    s->world = host_world_empty(options->min_y, options->height);
    return scenario_start_engine(s, why);
}

static bool play_swap(scenario *s, words *line, mc_error *why) {
    if (words_left(line) && !take_file(s, line, s->module_path, why))
        return false;
    return live_swap(&s->live, s->module_path, why);
}

// Does what a server does when it stops: keeps the light that may be trusted, and notes in
// `reload` each chunk that was loaded.
static bool save_chunks(scenario *s, mc_buffer *reload, mc_error *why) {
    if (!live_poll(&s->live, why))
        return false;
    size_t cursor = 0;
    for (host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));) {
        uint32_t flags;
        if (!chunk->loaded)
            continue;
        if (!LIGHT_CALL(s, why, get_chunk_flags, chunk->x, chunk->z, &flags))
            return false;
        if (!mc_put_bytes(reload, &chunk, sizeof chunk))
            return mc_fail(why, "no memory to restart");
        chunk->trusted = flags & WICK_CHUNK_STORABLE;
    }
    return true;
}

static bool restore_chunks(scenario *s, const mc_buffer *reload, mc_error *why) {
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&s->world.chunks, &cursor));)
        if (chunk->excluded && !WORLD_CALL(s, why, exclude_chunk, chunk->x, chunk->z))
            return false;
    host_chunk *const *chunks = (host_chunk *const *)reload->bytes;
    const size_t count = reload->size / sizeof *chunks;
    for (size_t i = 0; i < count; i++)
        host_chunk_unload(chunks[i], chunks[i]->trusted);
    for (size_t i = 0; i < count; i++)
        if (!live_load(&s->live, chunks[i]->x, chunks[i]->z, why))
            return false;
    return true;
}

static bool play_restart(scenario *s, words *line, mc_error *why) {
    (void)line;
    mc_buffer reload = {0};
    const bool saved = save_chunks(s, &reload, why) && edits_save(s, why);
    live_close(&s->live);
    const bool restarted = saved && scenario_start_engine(s, why) &&
                           restore_chunks(s, &reload, why) && edits_load(s, why);
    mc_buffer_free(&reload);
    return restarted;
}

const verb engine_verbs[] = {
    {"world MIN_Y HEIGHT [OPTION...]", play_world},
    {"swap [PATH]", play_swap},
    {"restart", play_restart},
    {0},
};
