// The table wick.world/1.

#include "world/own_writes.h"
#include "world/registry.h"
#include "world/world.h"

static wick_status create_world(wick_engine *engine, const wick_world_options *theirs,
                                wick_handle *handle, wick_error *error) {
    if (!handle)
        return fail(error, WICK_INVALID, "create_world needs somewhere to put the handle");
    wick_world_options options;
    TRY(sized_read(&options, sizeof options, theirs, "wick_world_options", error));
    world *w;
    TRY(world_create(engine, &options, &w, error));
    wick_status status = handle_make(&engine->handles, HANDLE_WORLD, w, &w->handle, error);
    if (status == WICK_OK)
        *handle = w->handle;
    else
        world_destroy(w);
    return status;
}

static wick_status destroy_world(wick_engine *engine, wick_handle handle, wick_error *error) {
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    world_destroy(w);
    return WICK_OK;
}

static wick_status set_supplier(wick_engine *engine, wick_handle handle,
                                const wick_supplier *theirs, wick_error *error) {
    wick_supplier supplier;
    TRY(supplier_read(&supplier, theirs, error));
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    if (w->store)
        return world_leave(w, fail(error, WICK_INVALID, "the world's supplier is a store"));
    world_set_supplier(w, &supplier);
    return world_leave(w, WICK_OK);
}

static wick_status check_priority(uint32_t priority, wick_error *error) {
    if (priority > WICK_MAX_PRIORITY)
        return fail(error, WICK_INVALID, "the priority is %u, not 0 to %u", priority,
                    WICK_MAX_PRIORITY);
    return WICK_OK;
}

static wick_status load_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                              uint32_t flags, uint32_t priority, wick_error *error) {
    TRY(check_priority(priority, error));
    if (flags & ~WICK_LOAD_TRUSTED)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the load flags 0x%x",
                    flags);
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    return world_leave(w, world_load(w, x, z, flags, priority, error));
}

static wick_status unload_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                uint32_t *trusted, wick_error *error) {
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    bool storable = false;
    wick_status status = world_unload(w, x, z, &storable, error);
    if (trusted)
        *trusted = storable;
    return world_leave(w, status);
}

static wick_status exclude_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 wick_error *error) {
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    return world_leave(w, world_exclude(w, x, z, error));
}

static wick_status include_chunk(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 wick_error *error) {
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    return world_leave(w, world_include(w, x, z, error));
}

static wick_status set_priority(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                uint32_t priority, wick_error *error) {
    TRY(check_priority(priority, error));
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    chunk *at = world_chunk(w, x, z);
    if (!chunk_loaded(at))
        return world_leave(w, fail(error, WICK_ABSENT, "chunk %d, %d is not loaded", x, z));
    if (at->priority != priority) {
        at->priority = priority;
        if (w->light)
            w->light->priority_changed(w, at);
    }
    return world_leave(w, WICK_OK);
}

static void blame_position(const world *w, const wick_block_change *block, wick_error *error) {
    if (world_check_chunk(w, block->x >> 4, block->z >> 4, error) == WICK_OK)
        world_check_section(w, block->y >> 4, error);
    error_prefix(error, "the block at %d, %d, %d", block->x, block->y, block->z);
}

// Checks a change, and says what it means to light.
ALWAYS_INLINE wick_status weigh_change(const world *w, callback_mark inside,
                                       const wick_block_change *block, change_effect *effect,
                                       wick_error *error) {
    const uint32_t section = (uint32_t)((block->y >> 4) - w->extent.min_section);
    if (!world_in_bounds(w, block->x >> 4, block->z >> 4) ||
        section >= (uint32_t)w->extent.section_count) {
        blame_position(w, block, error);
        return WICK_INVALID;
    }
    if (block->flags & ~WICK_CHANGE_STATES)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the change flags 0x%x",
                    block->flags);
    const bool own = is_own_write(inside, w->handle, block->x, block->y, block->z);
    *effect = own ? EFFECT_NONE : EFFECT_ANY;
    return own || !block->flags ? WICK_OK
                                : registry_effect(w->engine->registry, block->old_state,
                                                  block->new_state, effect, error);
}

// A supplier's callbacks run with no lock that a notice needs.
ALWAYS_INLINE wick_status find_for_notice(wick_engine *engine, wick_handle handle, world **out,
                                          wick_error *error) {
    TRY(engine_check_allowing(engine, CALLBACK_SUPPLIER, error));
    *out = handle_peek(&engine->handles, handle, HANDLE_WORLD);
    return *out ? WICK_OK : fail_stale_handle(handle, "world", error);
}

static wick_status notice_blocks(world *w, const wick_block_change *changes, uint32_t count,
                                 uint32_t stride, wick_error *error) {
    wick_block_change block;
    change_effect effect;
    const callback_mark inside = callback_current(&w->engine->tracker).inside;
    // All are checked before any counts; the first is checked in time by the loop after this one.
    for (uint32_t i = 1; i < count; i++) {
        strided_read(&block, sizeof block, changes, i, stride);
        TRY(weigh_change(w, inside, &block, &effect, error));
    }
    notice run = {0};
    for (uint32_t i = 0; i < count; i++) {
        strided_read(&block, sizeof block, changes, i, stride);
        TRY(weigh_change(w, inside, &block, &effect, error));
        if (effect == EFFECT_NONE)
            continue;
        if (run.what.cells > 0 && (run.x != block.x >> 4 || run.z != block.z >> 4)) {
            TRY(world_notice(w, run.x, run.z, &run.what, error));
            run.what = (change){0};
        }
        run.x = block.x >> 4;
        run.z = block.z >> 4;
        change_add_cell(&run.what, world_section_index(w, block.y >> 4),
                        wick_cell_index(block.x, block.y, block.z), effect == EFFECT_EMISSION);
    }
    return run.what.cells > 0 ? world_notice(w, run.x, run.z, &run.what, error) : WICK_OK;
}

__attribute__((noinline)) static wick_status
check_and_notice(wick_engine *engine, wick_handle handle, const wick_block_change *changes,
                 uint32_t count, uint32_t stride, wick_error *error) {
    world *w;
    TRY(find_for_notice(engine, handle, &w, error));
    TRY(STRIDED_CHECK_INPUT(changes, count, stride, z, "the changes", error));
    return notice_blocks(w, changes, count, stride, error);
}

// A host may report each block of an edit, so those are passed over before anything else.
static wick_status blocks_changed(wick_engine *engine, wick_handle handle,
                                  const wick_block_change *changes, uint32_t count, uint32_t stride,
                                  wick_error *error) {
    if (engine && changes && stride == sizeof *changes) {
        const callback_mark inside = callback_mark_in_slot(&engine->tracker);
        for (wick_block_change block; count > 0; changes++) {
            memcpy(&block, changes, sizeof block);
            if (block.flags & ~WICK_CHANGE_STATES ||
                !is_own_write(inside, handle, block.x, block.y, block.z))
                break;
            if (--count == 0)
                return WICK_OK;
        }
    }
    return check_and_notice(engine, handle, changes, count, stride, error);
}

__attribute__((noinline)) static wick_status notice_block(wick_engine *engine, wick_handle handle,
                                                          int32_t x, int32_t y, int32_t z,
                                                          wick_error *error) {
    const wick_block_change block = {.x = x, .y = y, .z = z};
    return check_and_notice(engine, handle, &block, 1, sizeof block, error);
}

// Likewise, an edit's own block takes not even a stack frame.
static wick_status block_changed(wick_engine *engine, wick_handle handle, int32_t x, int32_t y,
                                 int32_t z, wick_error *error) {
    if (engine && is_own_write(callback_mark_in_slot(&engine->tracker), handle, x, y, z))
        return WICK_OK;
    return notice_block(engine, handle, x, y, z, error);
}

static wick_status notice_sections(world *w, int32_t x, int32_t z, int32_t first, int count,
                                   wick_error *error) {
    TRY(world_check_chunk(w, x, z, error));
    TRY(world_check_section(w, first, error));
    change what = {.cells = UNKNOWN_CELLS};
    for (int i = 0; i < count; i++)
        section_set_add(&what.sections, world_section_index(w, first + i));
    return world_notice(w, x, z, &what, error);
}

static wick_status section_changed(wick_engine *engine, wick_handle handle, int32_t x,
                                   int32_t section_y, int32_t z, wick_error *error) {
    world *w;
    TRY(find_for_notice(engine, handle, &w, error));
    if (own_write_cells(callback_current(&engine->tracker).inside, handle, x, section_y, z) ==
        &all_cells)
        return WICK_OK;
    return notice_sections(w, x, z, section_y, 1, error);
}

static wick_status chunk_changed(wick_engine *engine, wick_handle handle, int32_t x, int32_t z,
                                 wick_error *error) {
    world *w;
    TRY(find_for_notice(engine, handle, &w, error));
    return notice_sections(w, x, z, w->extent.min_section, w->extent.section_count, error);
}

static wick_status read_limits(wick_tick *limits, const wick_tick *theirs, wick_error *error) {
    *limits = (wick_tick){0};
    if (theirs)
        TRY(sized_read(limits, sizeof *limits, theirs, "wick_tick", error));
    if (limits->flags & ~WICK_TICK_WAIT)
        return fail(error, WICK_UNSUPPORTED, "this module does not know the tick flags 0x%x",
                    limits->flags);
    return WICK_OK;
}

static wick_status tick(wick_engine *engine, wick_handle handle, const wick_tick *theirs,
                        wick_tick_report *their_report, wick_error *error) {
    wick_tick limits;
    uint32_t report_size;
    TRY(read_limits(&limits, theirs, error));
    if (their_report)
        TRY(sized_check(their_report, "wick_tick_report", &report_size, error));
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    wick_tick_report report;
    wick_status status = world_tick(w, &limits, &report, error);
    if (their_report)
        sized_write(their_report, &report, sizeof report, "wick_tick_report", NULL);
    return status;
}

static wick_status poll_events(wick_engine *engine, wick_handle handle, wick_event *events,
                               uint32_t capacity, uint32_t stride, uint32_t *count,
                               wick_error *error) {
    if (count)
        *count = 0;
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    return world_poll(w, events, capacity, stride, count, error);
}

static wick_status tick_worlds(wick_engine *engine, const wick_tick *theirs,
                               wick_worlds_report *their_report, wick_error *error) {
    TRY(engine_check(engine, error));
    wick_tick limits;
    uint32_t report_size;
    TRY(read_limits(&limits, theirs, error));
    if (their_report)
        TRY(sized_check(their_report, "wick_worlds_report", &report_size, error));
    wick_worlds_report report = {0};
    const wick_status status = worlds_tick(engine, &limits, &report, error);
    if (their_report)
        sized_write(their_report, &report, sizeof report, "wick_worlds_report", NULL);
    return status;
}

static wick_status worlds_with_events(wick_engine *engine, wick_handle *handles, uint32_t capacity,
                                      uint32_t *count, wick_error *error) {
    if (count)
        *count = 0;
    TRY(engine_check(engine, error));
    if (!count || (!handles && capacity > 0))
        return fail(error, WICK_INVALID,
                    "worlds_with_events needs somewhere to put the handles and their count");
    *count = worlds_list_with_events(engine, handles, capacity);
    return WICK_OK;
}

static wick_status world_stats(wick_engine *engine, wick_handle handle, wick_world_stats *theirs,
                               wick_error *error) {
    world *w;
    TRY(world_enter(engine, handle, &w, error));
    const workload work = world_workload(w);
    const wick_world_stats stats = {.loaded_chunks = w->loaded_count,
                                    .pending = work.pending,
                                    .running = work.running,
                                    .waiting = work.waiting,
                                    .ticks = w->ticks,
                                    .last_tick_nanoseconds = w->last_tick_time,
                                    .longest_tick_nanoseconds = w->longest_tick_time,
                                    .total_tick_nanoseconds = w->total_tick_time};
    return world_leave(w, sized_write(theirs, &stats, sizeof stats, "wick_world_stats", error));
}

static const wick_world_api table = {
    .size = sizeof table,
    .create_world = create_world,
    .destroy_world = destroy_world,
    .set_supplier = set_supplier,
    .load_chunk = load_chunk,
    .unload_chunk = unload_chunk,
    .exclude_chunk = exclude_chunk,
    .set_priority = set_priority,
    .block_changed = block_changed,
    .blocks_changed = blocks_changed,
    .section_changed = section_changed,
    .chunk_changed = chunk_changed,
    .tick = tick,
    .poll_events = poll_events,
    .world_stats = world_stats,
    .tick_worlds = tick_worlds,
    .worlds_with_events = worlds_with_events,
    .include_chunk = include_chunk,
};

static wick_status create_list(wick_engine *engine, wick_error *error) {
    world_list *worlds = mem_alloc_zeroed(&engine->services, sizeof *worlds);
    if (!worlds)
        return fail_memory(error);
    mutex_init(&worlds->lock);
    list_init(&worlds->all);
    run_queue_init(&worlds->run);
    deadline_table_init(&worlds->deadlines);
    engine->state[FEATURE_WORLD] = worlds;
    return WICK_OK;
}

static void destroy_list(wick_engine *engine) {
    world_list *worlds = engine_worlds(engine);
    if (!worlds)
        return;
    mutex_destroy(&worlds->lock);
    run_queue_free(&worlds->run);
    deadline_table_free(&worlds->deadlines);
    mem_free(&engine->services, worlds, sizeof *worlds);
}

const feature world_feature = {
    .id = FEATURE_WORLD,
    .name = WICK_WORLD_API,
    .table = &table,
    .create = create_list,
    .destroy = destroy_list,
    .state_version = 2,
    .save = worlds_save,
    .restore = worlds_restore,
};
