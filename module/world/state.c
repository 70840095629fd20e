// The worlds' part of a swap's state: their options, chunks, notices and events.

#include "world/world.h"

enum { POSTED_EVENT = 1, CHUNK_MARKER, STALE_MARKER };

static void save_options(const world *w, writer *out) {
    write_u32(out, w->flags);
    write_i32(out, w->extent.min_section * 16);
    write_u32(out, (uint32_t)w->extent.section_count * 16);
    write_i32(out, w->min_x);
    write_i32(out, w->min_z);
    write_i32(out, w->max_x);
    write_i32(out, w->max_z);
    write_u32(out, w->area_chunks);
    // The supplier is a struct of the ABI, so its layout is as fixed as this format. A store's
    // holds addresses of this module, so it is left out, and the store's part sets it again.
    const uint32_t supplier_bytes = w->store ? 0 : sizeof w->supplier;
    write_u32(out, supplier_bytes);
    write_bytes(out, &w->supplier, supplier_bytes);
}

static wick_status restore_options(wick_engine *engine, reader *in, world **out,
                                   wick_error *error) {
    wick_supplier supplier = empty_supplier;
    wick_world_options options = {.size = sizeof options, .supplier = &supplier};
    options.flags = read_u32(in);
    options.min_y = read_i32(in);
    options.height = read_u32(in);
    options.min_chunk_x = read_i32(in);
    options.min_chunk_z = read_i32(in);
    options.max_chunk_x = read_i32(in);
    options.max_chunk_z = read_i32(in);
    options.area_chunks = read_u32(in);
    const uint32_t supplier_bytes = read_count(in, 1);
    const uint8_t *saved = read_span(in, supplier_bytes);
    if (!saved)
        return fail(error, WICK_DAMAGED, "a world's options are damaged");
    if (supplier_bytes > 0)
        sized_copy(&supplier, sizeof supplier, saved, supplier_bytes);
    supplier.size = sizeof supplier;
    return world_create(engine, &options, out, error);
}

static void save_position(const chunk *at, writer *out) {
    write_i32(out, at->x);
    write_i32(out, at->z);
}

static void save_world(world *w, writer *out) {
    write_u64(out, w->handle);
    save_options(w, out);
    const uint64_t counters[] = {w->change_number,  w->tick_number,       w->ticks,
                                 w->last_tick_time, w->longest_tick_time, w->total_tick_time};
    write_bytes(out, counters, sizeof counters);

    chunk_set_save(&w->excluded, out);
    chunk_set_save(&w->stale, out);

    // Each list ends with a zero.
    LIST_EACH (link, &w->all_chunks) {
        const chunk *at = CONTAINER_OF(link, chunk, link);
        if (at->presence != LOADED)
            continue;
        write_u8(out, (uint8_t)at->presence);
        save_position(at, out);
        write_u8(out, (uint8_t)at->priority);
    }
    write_u8(out, 0);
    LIST_EACH (link, &w->notices.in_order) {
        const notice *next = CONTAINER_OF(link, notice, link);
        write_u8(out, 1);
        write_i32(out, next->x);
        write_i32(out, next->z);
        change_save(&next->what, &w->extent, out);
    }
    write_u8(out, 0);
    LIST_EACH (link, &w->events.waiting) {
        const event_node *node = CONTAINER_OF(link, event_node, link);
        write_u8(out, node->posted               ? POSTED_EVENT
                      : node == &w->stale_events ? STALE_MARKER
                                                 : CHUNK_MARKER);
        if (node->posted)
            event_save(CONTAINER_OF(node, posted_event, node), out);
        else if (node != &w->stale_events)
            save_position(CONTAINER_OF(node, chunk, pending_events), out);
    }
    write_u8(out, 0);
}

wick_status worlds_save(wick_engine *engine, writer *out, wick_error *error) {
    const uint64_t tick_number = engine_worlds(engine)->run.tick_number;
    if (tick_number != 0 || engine_worlds(engine)->count > 0)
        write_u64(out, tick_number);
    LIST_EACH (link, &engine_worlds(engine)->all) {
        world *w = CONTAINER_OF(link, world, link);
        if (w->entered)
            return fail(error, WICK_BUSY, "a call is using one of the worlds");
        save_world(w, out);
    }
    return WICK_OK;
}

wick_status world_restore_chunk(world *w, reader *in, chunk **out, wick_error *error) {
    const int32_t x = read_i32(in), z = read_i32(in);
    if (!read_expect(in, world_in_bounds(w, x, z)))
        return fail(error, WICK_DAMAGED, "a chunk's position is damaged");
    *out = world_pin_chunk(w, x, z);
    return *out ? WICK_OK : fail_memory(error);
}

static wick_status restore_sets(world *w, reader *in, wick_error *error) {
    const host_services *services = &w->engine->services;
    if (!chunk_set_restore(&w->excluded, services, in) ||
        !chunk_set_restore(&w->stale, services, in))
        return fail_memory(error);
    read_expect(in, w->light || w->stale.tiles == 0);
    return reader_status(in, "a set of chunks", error);
}

// A listed chunk is its presence, its position and its priority.
enum { LISTED_CHUNK_BYTES = 10 };

static size_t count_loaded(reader ahead) {
    size_t count = 0;
    for (const uint8_t *next; (next = read_span(&ahead, LISTED_CHUNK_BYTES)) && *next != UNLOADED;)
        count += *next == LOADED;
    return count;
}

// Version 1 lists excluded chunks here too.
static wick_status restore_chunks(world *w, reader *in, wick_error *error) {
    if (!map_reserve(&w->chunks, &w->engine->services, count_loaded(*in)))
        return fail_memory(error);
    for (uint8_t saved; (saved = read_u8(in)) != UNLOADED;) {
        chunk *at;
        TRY(world_restore_chunk(w, in, &at, error));
        const uint8_t priority = read_u8(in);
        if (read_expect(in, at->presence == UNLOADED && saved <= EXCLUDED &&
                                priority <= WICK_MAX_PRIORITY)) {
            at->presence = saved;
            at->priority = priority;
            w->loaded_count += saved == LOADED;
        }
        const bool refused = at->presence == EXCLUDED &&
                             !chunk_set_add(&w->excluded, &w->engine->services, at->x, at->z);
        world_unpin_chunk(w, at);
        if (refused)
            return fail_memory(error);
    }
    return WICK_OK;
}

static wick_status restore_notices(world *w, reader *in, wick_error *error) {
    while (read_u8(in)) {
        const int32_t x = read_i32(in), z = read_i32(in);
        const change what = change_restore(in, &w->extent);
        if (read_expect(in, world_in_bounds(w, x, z)))
            TRY(world_notice(w, x, z, &what, error));
    }
    return WICK_OK;
}

static wick_status restore_events(world *w, reader *in, wick_error *error) {
    for (uint8_t form; (form = read_u8(in)) != 0;) {
        if (form == POSTED_EVENT) {
            TRY(event_restore(&w->events, in, error));
        } else if (form == STALE_MARKER) {
            events_mark(&w->events, &w->stale_events);
        } else if (read_expect(in, form == CHUNK_MARKER && w->light)) {
            chunk *at;
            TRY(world_restore_chunk(w, in, &at, error));
            events_mark(&w->events, &at->pending_events);
            world_unpin_chunk(w, at);
        }
    }
    return WICK_OK;
}

wick_status worlds_restore(wick_engine *engine, reader *in, uint32_t version, wick_error *error) {
    if (version >= 2)
        engine_worlds(engine)->run.tick_number = read_u64(in);
    while (in->left > 0 && !in->failed) {
        const wick_handle handle = read_u64(in);
        world *w;
        TRY(restore_options(engine, in, &w, error));
        if (!read_expect(in, handle_claim(&engine->handles, handle, HANDLE_WORLD, w)))
            break;
        w->handle = handle;
        uint64_t *const counters[] = {
            &w->change_number,  &w->tick_number,       &w->ticks,
            &w->last_tick_time, &w->longest_tick_time, &w->total_tick_time};
        for (size_t i = 0; i < sizeof counters / sizeof *counters; i++)
            *counters[i] = read_u64(in);
        if (version >= 2)
            TRY(restore_sets(w, in, error));
        TRY(restore_chunks(w, in, error));
        TRY(restore_notices(w, in, error));
        TRY(restore_events(w, in, error));
        run_queue_update(w);
        world_wake(w); // for the work that the features have yet to restore
    }
    return reader_status(in, "a world", error);
}
