#include "edit/rows.h"

#include <string.h>

#include "world/supplier.h"

typedef struct variant {
    const char *label;
    bool compared; // with the baseline
    bool builds, keeps_undo, undoes, lit, heightmaps;
    unsigned workers;
} variant;

static const variant variants[] = {
    {"write-back", .compared = true},
    {"on two threads", .workers = 1},
    {"with heightmaps", .heightmaps = true},
    {"with building", .compared = true, .builds = true},
    {"with undo kept", .keeps_undo = true},
    {"undoing", .keeps_undo = true, .undoes = true},
    {"with light", .lit = true},
    {"with all", .builds = true, .keeps_undo = true, .lit = true, .heightmaps = true},
};

typedef struct edit_bench {
    const edit_workload *workload;
    const variant *how;
    terrain land; // with the flags of this row's world
    fixture live;
    host_world before, after; // the terrain, without the edit and with it
    host_world plain;         // what the baseline writes to
    wick_handle contents, edit;
} edit_bench;

// Copies the sections that the edit can touch, or all of a chunk that is new.
static bool copy_world(host_world *to, const host_world *from, const block_box *box,
                       mc_error *why) {
    size_t cursor = 0;
    for (const host_chunk *source; (source = chunk_map_next(&from->chunks, &cursor));) {
        const bool is_new = !host_world_find(to, source->x, source->z);
        host_chunk *chunk = host_world_ensure(to, source->x, source->z, why);
        for (int32_t i = 0; i < (int32_t)from->section_count; i++) {
            const int32_t y = from->min_section + i;
            if ((is_new || (y >= box->min.y >> 4 && y <= box->max.y >> 4)) &&
                !(chunk && host_section_copy(&chunk->sections[i], &source->sections[i])))
                return mc_fail(why, "no memory to copy the terrain");
        }
    }
    return true;
}

static bool same_blocks(const host_world *found, const host_world *expected, mc_error *why) {
    uint32_t ours[WICK_SECTION_CELLS], theirs[WICK_SECTION_CELLS];
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&expected->chunks, &cursor));)
        for (uint32_t i = 0; i < chunk->section_count; i++) {
            const host_section *a = &host_world_find(found, chunk->x, chunk->z)->sections[i];
            const host_section *b = &chunk->sections[i];
            if (a->bits == 0 && b->bits == 0 && a->state == b->state)
                continue;
            host_section_unpack(a, ours);
            host_section_unpack(b, theirs);
            if (memcmp(ours, theirs, sizeof ours) != 0)
                return mc_fail(why, "the blocks of section %d, %d, %d differ", chunk->x,
                               expected->min_section + (int32_t)i, chunk->z);
        }
    return true;
}

static bool build(edit_bench *t, mc_error *why) {
    return t->workload->build(t->workload, &t->live.live, t->contents, why);
}

static bool flush(edit_bench *t, mc_error *why) {
    live_world *live = &t->live.live;
    return EDIT_CALL(live, why, flush, live->handle, t->contents,
                     t->how->keeps_undo ? 0 : WICK_EDIT_NO_UNDO, &t->edit) &&
           fixture_settle(&t->live, why);
}

static bool relight(edit_bench *t, mc_error *why) {
    live_world *live = &t->live.live;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&t->before.chunks, &cursor));)
        if (!LIVE_CALL(live, why, live->api.chunk_changed, live->handle, chunk->x, chunk->z))
            return false;
    return fixture_settle(&t->live, why);
}

static bool prepare_wick(void *context, mc_error *why) {
    edit_bench *t = context;
    live_world *live = &t->live.live;
    return (!t->edit || EDIT_CALL(live, why, release_edit, t->edit)) &&
           (!t->how->builds || EDIT_CALL(live, why, clear_buffer, t->contents)) &&
           copy_world(&t->live.world, &t->before, &t->workload->box, why) &&
           (!t->how->lit || relight(t, why)) && (!t->how->undoes || flush(t, why));
}

static bool run_wick(void *context, mc_error *why) {
    edit_bench *t = context;
    if (t->how->undoes)
        return EDIT_CALL(&t->live.live, why, undo, t->edit, 0) && fixture_settle(&t->live, why);
    return (!t->how->builds || build(t, why)) && flush(t, why);
}

static bool prepare_baseline(void *context, mc_error *why) {
    edit_bench *t = context;
    return copy_world(&t->plain, &t->before, &t->workload->box, why);
}

static bool run_baseline(void *context, mc_error *why) {
    edit_bench *t = context;
    return t->workload->apply(t->workload, &t->plain, t->how->builds ? NULL : &t->after) ||
           mc_fail(why, "no memory for a section");
}

static bool check(void *context, mc_error *why) {
    edit_bench *t = context;
    return same_blocks(&t->live.world, t->how->undoes ? &t->before : &t->after, why) &&
           (!t->how->compared || same_blocks(&t->live.world, &t->plain, why)) &&
           (!t->how->lit || fixture_verify(&t->live, why));
}

static bool open_row(edit_bench *t, const bench *run, mc_error *why) {
    live_world *live = &t->live.live;
    t->land.area.flags |= t->how->lit ? 0 : WICK_WORLD_UNLIT;
    t->before = t->after = t->plain = host_world_empty(t->land.area.min_y, t->land.area.height);
    if (!fixture_open(&t->live, run, &t->land, EDIT_WORLD_SIDE, t->how->workers, why))
        return false;
    if (t->how->heightmaps)
        t->live.world.heightmaps = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE);
    const wick_supplier supplier = host_world_supplier(&t->live.world);
    return LIVE_CALL(live, why, live->api.set_supplier, live->handle, &supplier) &&
           fixture_load_all(&t->live, why) &&
           copy_world(&t->before, &t->live.world, &t->workload->box, why) &&
           copy_world(&t->after, &t->before, &t->workload->box, why) &&
           (t->workload->apply(t->workload, &t->after, NULL) ||
            mc_fail(why, "no memory for a section")) &&
           live_bind_edits(live, why) && EDIT_CALL(live, why, create_buffer, NULL, &t->contents) &&
           build(t, why);
}

static bool time_row(edit_bench *t, bench *run, mc_error *why) {
    const bench_row row = {.label = t->how->label,
                           .unit = "ms",
                           .seconds = t->how->compared ? 1 : 0.3,
                           .wall_clock = t->how->workers > 0,
                           .context = t,
                           .wick = {run_wick, prepare_wick},
                           .baseline = {t->how->compared ? run_baseline : NULL, prepare_baseline},
                           .check = check};
    bench_result time;
    if (!bench_time(run, &row, &time, why))
        return false;
    char label[64];
    snprintf(label, sizeof label, "%s, rate", t->how->label);
    if (time.wick > 0)
        bench_report(run, label, "M blocks/s",
                     (bench_result){.wick = (double)t->workload->blocks / time.wick / 1000});
    return true;
}

bool time_edit(bench *run, const terrain *land, const edit_workload *workload, mc_error *why) {
    bool timed = true;
    for (size_t i = 0; i < sizeof variants / sizeof *variants && timed; i++) {
        if (!row_is_wanted(run, variants[i].label))
            continue;
        edit_bench t = {.workload = workload, .how = &variants[i], .land = *land};
        timed = open_row(&t, run, why) && time_row(&t, run, why);
        fixture_close(&t.live);
        host_world_free(&t.before);
        host_world_free(&t.after);
        host_world_free(&t.plain);
    }
    return timed;
}
