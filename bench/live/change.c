#include "live/change.h"

#include <stdlib.h>
#include <string.h>

#include "harness/memory.h"
#include "light/light_copy.h"

#define EVENTS_AT_ONCE 16U

typedef struct change_bench {
    fixture wick;
    queue_world *queue;
    light_copy wick_light, queue_light;
    size_t sections_changed; // by the queue's last batch

    // By place, the change and then its reversal.
    wick_block_change *blocks;
    size_t batch_count;
    uint32_t batch_size;
} change_bench;

static const wick_block_change *batch_at(const change_bench *self, size_t index) {
    return &self->blocks[index * self->batch_size];
}

static bool copy_events(change_bench *self, mc_error *why) {
    live_world *live = &self->wick.live;
    const light_copy *copy = &self->wick_light;
    wick_event events[EVENTS_AT_ONCE];
    for (uint32_t count = 1; count > 0;) {
        if (!LIVE_CALL(live, why, live->api.poll_events, live->handle, events, EVENTS_AT_ONCE,
                       sizeof *events, &count))
            return false;
        for (const wick_event *each = events; each < events + count; each++) {
            if (each->kind != WICK_EVENT_LIGHT)
                continue;
            const size_t entry = light_copy_entry(copy, each->detail, each->x, each->y, each->z);
            *light_copy_level(copy, entry) = (uint8_t)each->value;
            if (each->data)
                light_copy_put(copy, entry, each->data);
        }
    }
    return true;
}

static bool settle_wick(change_bench *self, mc_error *why) {
    live_world *live = &self->wick.live;
    return LIVE_CALL(live, why, live->api.tick, live->handle, NULL, NULL) && copy_events(self, why);
}

static bool step_wick(change_bench *self, const wick_block_change *batch, mc_error *why) {
    live_world *live = &self->wick.live;
    uint32_t old_state;
    for (const wick_block_change *each = batch; each < batch + self->batch_size; each++)
        if (!host_world_set(live->world, each->x, each->y, each->z, each->new_state, &old_state,
                            why))
            return false;
    return LIVE_CALL(live, why, live->api.blocks_changed, live->handle, batch, self->batch_size,
                     sizeof *batch) &&
           settle_wick(self, why);
}

// The queue is spared the host's paletted blocks, and packs its light straight into the copy.
static bool step_queue(change_bench *self, const wick_block_change *batch, mc_error *why) {
    for (const wick_block_change *each = batch; each < batch + self->batch_size; each++)
        if (!queue_set_block(self->queue, each->x, each->y, each->z, each->new_state, why))
            return false;
    const queue_change *changes;
    self->sections_changed = queue_update(self->queue, &changes);
    const light_copy *copy = &self->queue_light;
    for (const queue_change *each = changes; each < changes + self->sections_changed; each++) {
        const size_t entry = light_copy_entry(copy, each->kind, each->x, each->section_y, each->z);
        *light_copy_level(copy, entry) =
            (uint8_t)queue_read_light(self->queue, each->kind, each->x, each->section_y, each->z,
                                      light_copy_array(copy, entry));
    }
    return true;
}

static bool run_wick(void *context, mc_error *why) {
    change_bench *self = context;
    for (size_t i = 0; i < self->batch_count; i++)
        if (!step_wick(self, batch_at(self, i), why))
            return false;
    return true;
}

static bool run_queue(void *context, mc_error *why) {
    change_bench *self = context;
    for (size_t i = 0; i < self->batch_count; i++)
        if (!step_queue(self, batch_at(self, i), why))
            return false;
    return true;
}

static bool same_light(const change_bench *self, mc_error *why) {
    const light_copy *ours = &self->wick_light, *theirs = &self->queue_light;
    for (size_t entry = 0; entry < ours->entry_count; entry++) {
        const uint8_t level = *light_copy_level(ours, entry);
        if (level != *light_copy_level(theirs, entry) ||
            (level == WICK_LEVEL_MIXED &&
             memcmp(light_copy_array(ours, entry), light_copy_array(theirs, entry),
                    WICK_LIGHT_BYTES) != 0))
            return mc_fail(why, "the light of a section differs");
    }
    return true;
}

static bool check_every_step(void *context, mc_error *why) {
    change_bench *self = context;
    size_t sections_changed = 0;
    for (size_t i = 0; i < self->batch_count; i++) {
        const wick_block_change *batch = batch_at(self, i);
        if (!step_wick(self, batch, why) || !step_queue(self, batch, why) || !same_light(self, why))
            return mc_error_prefix(why, "after the %s at %d, %d, %d", i % 2 ? "reversal" : "change",
                                   batch->x, batch->y, batch->z);
        sections_changed += self->sections_changed;
    }
    return sections_changed > 0 || mc_fail(why, "no light changed");
}

static void plan_batches(change_bench *self, const terrain *land, const change_row *row,
                         uint32_t state) {
    self->batch_count = 2 * row->place_count;
    self->batch_size = (uint32_t)(row->side * row->side);
    self->blocks = bench_allocate(self->batch_count * self->batch_size, sizeof *self->blocks);
    for (size_t place = 0; place < row->place_count; place++) {
        wick_block_change *change = &self->blocks[2 * place * self->batch_size];
        wick_block_change *reversal = change + self->batch_size;
        const wick_block_pos corner = row->places[place];
        for (int32_t i = 0; i < (int32_t)self->batch_size; i++) {
            const int32_t x = corner.x + i % row->side, y = corner.y, z = corner.z + i / row->side;
            const uint32_t before = terrain_state_at(land, x, y, z);
            change[i] = (wick_block_change){x, y, z, WICK_CHANGE_STATES, before, state};
            reversal[i] = (wick_block_change){x, y, z, WICK_CHANGE_STATES, state, before};
        }
    }
}

static bool light_both(change_bench *self, const bench *run, const terrain *land, mc_error *why) {
    if (!fixture_open(&self->wick, run, land, FIXTURE_TERRAIN, 0, why) ||
        !fixture_load_all(&self->wick, why) || !settle_wick(self, why))
        return false;
    self->queue = queue_create(mc_blocks_registry(land->blocks), &land->area, why);
    return self->queue && queue_light(self->queue, &land->supplier, why) &&
           queue_deliver(self->queue, light_copy_deliver, &self->queue_light, why);
}

bool time_change(bench *run, const terrain *land, const change_row *row, mc_error *why) {
    if (!row_is_wanted(run, row->label))
        return true;
    if (row->place_count == 0) {
        bench_note(run, row->label, "this world has no place for it");
        return true;
    }
    uint32_t state;
    if (!mc_blocks_parse(land->blocks, row->state, &state, why))
        return false;
    change_bench self = {0};
    plan_batches(&self, land, row, state);
    light_copy_init(&self.wick_light, &land->area);
    light_copy_init(&self.queue_light, &land->area);
    const bench_row timed = {.label = row->label,
                             .unit = "us/pair",
                             .items = (double)row->place_count,
                             .context = &self,
                             .wick.run = run_wick,
                             .baseline.run = run_queue,
                             .check = check_every_step};
    const bool done = light_both(&self, run, land, why) && bench_time(run, &timed, NULL, why);
    fixture_close(&self.wick);
    queue_destroy(self.queue);
    light_copy_free(&self.wick_light);
    light_copy_free(&self.queue_light);
    free(self.blocks);
    return done;
}
