// One large world: settled, with light that the host cannot lend, with every chunk pending, or with
// a large edit held for undo.

#include "live/fixture.h"
#include "support/clock.h"
#include "swap/load.h"
#include "world/supplier.h"

enum { WORLD_SIDE = 100, EDIT_SIDE = 80, CHECK_SIDE = 6, EDIT_HEIGHT = 43 };

typedef struct large_world {
    fixture world;
    block_box box; // of the edit
    wick_handle edit;
    uint32_t ticks;
} large_world;

static bool open_lit(large_world *self, const bench *run, const terrain *land, uint32_t side,
                     unsigned workers, session **wick, mc_error *why) {
    *wick = &self->world.live.wick;
    return fixture_open(&self->world, run, land, run->check_only ? CHECK_SIDE : side, workers,
                        why) &&
           fixture_light_all(&self->world, why);
}

static bool open_with_worker(void *self, const bench *run, const terrain *land, session **wick,
                             mc_error *why) {
    return open_lit(self, run, land, WORLD_SIDE, 1, wick, why);
}

// The ticks after a swap are timed, and a second core is busy retiring the old engine.
static bool open_without_worker(void *self, const bench *run, const terrain *land, session **wick,
                                mc_error *why) {
    return open_lit(self, run, land, WORLD_SIDE, 0, wick, why);
}

// Puts another world in place of the fixture's, whose host lends no light.
static bool open_with_flags(large_world *self, const bench *run, const terrain *land,
                            uint32_t flags, session **wick, mc_error *why) {
    fixture *f = &self->world;
    live_world *live = &f->live;
    *wick = &live->wick;
    if (!fixture_open(f, run, land, run->check_only ? CHECK_SIDE : WORLD_SIDE, 0, why))
        return false;
    wick_supplier supplier = host_world_supplier(&f->world);
    supplier.view_light = NULL;
    wick_world_options options = fixture_world_options(f);
    options.flags |= flags;
    options.supplier = &supplier;
    return LIVE_CALL(live, why, live->api.destroy_world, live->handle) &&
           LIVE_CALL(live, why, live->api.create_world, &options, &live->handle) &&
           fixture_light_all(f, why);
}

static bool open_unlent(void *self, const bench *run, const terrain *land, session **wick,
                        mc_error *why) {
    return open_with_flags(self, run, land, 0, wick, why);
}

// The baseline module cannot publish light, and gets the nearest that it has.
static bool open_published(void *self, const bench *run, const terrain *land, session **wick,
                           mc_error *why) {
    const bool is_baseline = run->module == run->baseline_module;
    return open_with_flags(self, run, land, is_baseline ? 0 : WICK_WORLD_PUBLISHED, wick, why);
}

static void close_world(void *self) {
    fixture_close(&((large_world *)self)->world);
}

// A swap drops the cache, and giving back its memory is part of a pause, so each needs it full.
static bool light_again(void *self, mc_error *why) {
    fixture *f = &((large_world *)self)->world;
    return fixture_unload_all(f, why) && fixture_light_all(f, why);
}

static bool tick_world(void *self, double budget_seconds, double *seconds, mc_error *why) {
    live_world *live = &((large_world *)self)->world.live;
    const wick_tick limits = {.size = sizeof limits,
                              .nanoseconds = (uint64_t)(budget_seconds * 1e9)};
    const double start = clock_seconds();
    const bool ticked = LIVE_CALL(live, why, live->api.tick, live->handle, &limits, NULL);
    *seconds = clock_seconds() - start;
    return ticked && live_poll(live, why);
}

// Places a stone in every tenth chunk, or takes it away.
static bool change_and_tick(void *context, double budget_seconds, double *seconds, mc_error *why) {
    large_world *self = context;
    fixture *f = &self->world;
    uint32_t stone;
    if (!mc_blocks_parse(f->land->blocks, "stone", &stone, why))
        return false;
    for (uint32_t i = self->ticks++ % 10; i < f->area.width * f->area.depth; i += 10) {
        const int32_t x = (f->area.x + (int32_t)(i % f->area.width)) * 16 + 8,
                      z = (f->area.z + (int32_t)(i / f->area.width)) * 16 + 8;
        const int32_t y = f->area.min_y + (int32_t)f->area.height / 2;
        if (!live_set(&f->live, x, y, z,
                      host_world_get(&f->world, x, y, z) == stone ? MC_AIR : stone, why))
            return false;
    }
    return tick_world(self, budget_seconds, seconds, why);
}

static bool change_everything(void *self, mc_error *why) {
    fixture *f = &((large_world *)self)->world;
    if (!light_again(self, why))
        return false;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&f->world.chunks, &cursor));)
        if (!LIVE_CALL(&f->live, why, f->live.api.chunk_changed, f->live.handle, chunk->x,
                       chunk->z))
            return false;
    double seconds;
    return tick_world(self, 0.005, &seconds, why);
}

static bool check_light(void *self, uint64_t *digest, mc_error *why) {
    (void)digest;
    fixture *f = &((large_world *)self)->world;
    return fixture_settle(f, why) && fixture_verify(f, why);
}

// The box fills whole chunks, and cuts through the terrain's caves and ores.
static bool open_edited(void *context, const bench *run, const terrain *land, session **wick,
                        mc_error *why) {
    large_world *self = context;
    if (!open_lit(self, run, land, EDIT_SIDE, 0, wick, why))
        return false;
    const queue_area *area = &self->world.area;
    live_world *live = &self->world.live;
    const wick_block_pos low = {area->x * 16, area->min_y + (int32_t)area->height / 8,
                                area->z * 16};
    const int32_t side = (int32_t)area->width * 16;
    self->box = (block_box){low, {low.x + side - 1, low.y + EDIT_HEIGHT - 1, low.z + side - 1}};
    const wick_box cells = box_for_module(&self->box);
    uint32_t state;
    wick_handle contents;
    return mc_blocks_parse(land->blocks, "sandstone", &state, why) && live_bind_edits(live, why) &&
           EDIT_CALL(live, why, create_buffer, NULL, &contents) &&
           EDIT_CALL(live, why, fill, contents, &cells, state) &&
           EDIT_CALL(live, why, flush, live->handle, contents, 0, &self->edit) &&
           fixture_settle(&self->world, why);
}

static bool undo_and_check(void *context, uint64_t *digest, mc_error *why) {
    large_world *self = context;
    fixture *f = &self->world;
    if (!EDIT_CALL(&f->live, why, undo, self->edit, 0) || !check_light(self, digest, why))
        return false;
    const queue_area *tile = &f->land->area;
    const wick_block_pos low = self->box.min, high = self->box.max;
    for (int32_t z = low.z; z <= high.z; z += 5)
        for (int32_t x = low.x; x <= high.x; x += 7)
            for (int32_t y = low.y; y <= high.y; y++)
                if (host_world_get(&f->world, x, y, z) !=
                    terrain_state_at(f->land, low.x + (x - low.x) % (int32_t)(16 * tile->width), y,
                                     low.z + (z - low.z) % (int32_t)(16 * tile->depth)))
                    return mc_fail(why, "the undo missed the block at %d, %d, %d", x, y, z);
    return true;
}

const swap_load settled_world_load = {"settled",   sizeof(large_world), open_with_worker,
                                      close_world, light_again,         .check = check_light};
const swap_load unlent_world_load = {"unlent",    sizeof(large_world), open_unlent, close_world,
                                     light_again, change_and_tick,     check_light};
const swap_load published_world_load = {"published", sizeof(large_world), open_published,
                                        close_world, light_again,         change_and_tick,
                                        check_light};
const swap_load pending_world_load = {"pending",   sizeof(large_world), open_without_worker,
                                      close_world, change_everything,   tick_world,
                                      check_light};
const swap_load held_edit_load = {"undo",      sizeof(large_world), open_edited,
                                  close_world, light_again,         .check = undo_and_check};
