#include "edit/rows.h"

#include <string.h>

#include "world/supplier.h"

// What a row is timed against.
typedef enum rival { NO_RIVAL, HOST_ALONE, SINGLE_SETS, BASELINE_MODULE } rival;

typedef struct variant {
    const char *label;
    rival against;
    bool builds, keeps_undo, undoes, lit, heightmaps;
    bool as_before; // our side too builds as it would for the baseline module
    unsigned workers;
} variant;

#define ALL_COSTS .builds = true, .keeps_undo = true, .lit = true, .heightmaps = true

static const variant variants[] = {
    {"with all", BASELINE_MODULE, ALL_COSTS},
    {"all by the calls of 1.0", BASELINE_MODULE, ALL_COSTS, .as_before = true},
    {"against single sets", SINGLE_SETS, .builds = true},
    {"with building", HOST_ALONE, .builds = true},
    {"write-back", .against = HOST_ALONE},
    {"on two threads", .workers = 1},
    {"with heightmaps", .heightmaps = true},
    {"with undo kept", .keeps_undo = true},
    {"undoing", .keeps_undo = true, .undoes = true},
    {"with light", .lit = true},
};

// A module with a world of its own.
typedef struct edit_side {
    fixture live;
    edit_builder *build;
    wick_handle contents, edit;
} edit_side;

typedef struct edit_bench {
    const edit_workload *workload;
    const variant *how;
    rival against;
    terrain land; // with the flags of this row's world
    edit_side ours, theirs;
    host_world before, after; // the terrain, without the edit and with it
    host_world plain;         // what the host alone writes to
} edit_bench;

block_box place_box(const terrain *land, int32_t height, bool on_grid) {
    const int32_t x = land->area.x * 16 + (on_grid ? 16 : 5);
    const int32_t z = land->area.z * 16 + (on_grid ? 16 : 9);
    const int32_t y = land->area.min_y + (int32_t)land->area.height / 3 - height / 2;
    const int32_t low = (y < land->area.min_y ? land->area.min_y : y & ~15) + (on_grid ? 0 : 11);
    return (block_box){{x, low, z}, {x + EDIT_SIDE - 1, low + height - 1, z + EDIT_SIDE - 1}};
}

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

static bool build(const edit_bench *t, edit_side *side, mc_error *why) {
    return side->build(t->workload, &side->live.live, side->contents, why);
}

static bool flush(const edit_bench *t, edit_side *side, mc_error *why) {
    live_world *live = &side->live.live;
    return EDIT_CALL(live, why, flush, live->handle, side->contents,
                     t->how->keeps_undo ? 0 : WICK_EDIT_NO_UNDO, &side->edit) &&
           fixture_settle(&side->live, why);
}

static bool relight(const edit_bench *t, edit_side *side, mc_error *why) {
    live_world *live = &side->live.live;
    size_t cursor = 0;
    for (const host_chunk *chunk; (chunk = chunk_map_next(&t->before.chunks, &cursor));)
        if (!LIVE_CALL(live, why, live->api.chunk_changed, live->handle, chunk->x, chunk->z))
            return false;
    return fixture_settle(&side->live, why);
}

static bool prepare_side(const edit_bench *t, edit_side *side, mc_error *why) {
    live_world *live = &side->live.live;
    return (!side->edit || EDIT_CALL(live, why, release_edit, side->edit)) &&
           (!t->how->builds || EDIT_CALL(live, why, clear_buffer, side->contents)) &&
           copy_world(&side->live.world, &t->before, &t->workload->box, why) &&
           (!t->how->lit || relight(t, side, why)) && (!t->how->undoes || flush(t, side, why));
}

static bool run_side(const edit_bench *t, edit_side *side, mc_error *why) {
    if (t->how->undoes)
        return EDIT_CALL(&side->live.live, why, undo, side->edit, 0) &&
               fixture_settle(&side->live, why);
    return (!t->how->builds || build(t, side, why)) && flush(t, side, why);
}

static bool prepare_wick(void *context, mc_error *why) {
    edit_bench *t = context;
    return prepare_side(t, &t->ours, why);
}

static bool run_wick(void *context, mc_error *why) {
    edit_bench *t = context;
    return run_side(t, &t->ours, why);
}

static bool prepare_baseline(void *context, mc_error *why) {
    edit_bench *t = context;
    return t->theirs.build ? prepare_side(t, &t->theirs, why)
                           : copy_world(&t->plain, &t->before, &t->workload->box, why);
}

static bool run_baseline(void *context, mc_error *why) {
    edit_bench *t = context;
    if (t->theirs.build)
        return run_side(t, &t->theirs, why);
    return t->workload->apply(t->workload, &t->plain, t->how->builds ? NULL : &t->after) ||
           mc_fail(why, "no memory for a section");
}

static bool check_side(const edit_bench *t, edit_side *side, mc_error *why) {
    return same_blocks(&side->live.world, t->how->undoes ? &t->before : &t->after, why) &&
           (!t->how->lit || fixture_verify(&side->live, why));
}

static bool check(void *context, mc_error *why) {
    edit_bench *t = context;
    return check_side(t, &t->ours, why) && (!t->theirs.build || check_side(t, &t->theirs, why)) &&
           (t->against != HOST_ALONE || same_blocks(&t->ours.live.world, &t->plain, why));
}

static bool open_side(edit_bench *t, edit_side *side, const char *module, mc_error *why) {
    live_world *live = &side->live.live;
    if (!fixture_open(&side->live, &(bench){.module = module}, &t->land, EDIT_WORLD_SIDE,
                      t->how->workers, why))
        return false;
    if (t->how->heightmaps)
        side->live.world.heightmaps = WICK_BLOCK_HEIGHTMAP(WICK_HEIGHTMAP_WORLD_SURFACE);
    const wick_supplier supplier = host_world_supplier(&side->live.world);
    return LIVE_CALL(live, why, live->api.set_supplier, live->handle, &supplier) &&
           fixture_load_all(&side->live, why) && live_bind_edits(live, why) &&
           EDIT_CALL(live, why, create_buffer, NULL, &side->contents) && build(t, side, why);
}

static bool open_row(edit_bench *t, const bench *run, mc_error *why) {
    const edit_workload *workload = t->workload;
    t->land.area.flags |= t->how->lit ? 0 : WICK_WORLD_UNLIT;
    t->before = t->after = t->plain = host_world_empty(t->land.area.min_y, t->land.area.height);
    t->against = t->how->against;
    if (t->against == BASELINE_MODULE &&
        !(workload->build_as_before && bench_has_baseline_module(run)))
        t->against = NO_RIVAL;
    t->ours.build = t->how->as_before ? workload->build_as_before : workload->build;
    t->theirs.build = t->against == BASELINE_MODULE ? workload->build_as_before
                      : t->against == SINGLE_SETS   ? workload->build_by_cell
                                                    : NULL;
    const char *theirs = t->against == BASELINE_MODULE ? run->baseline_module : run->module;
    return open_side(t, &t->ours, run->module, why) &&
           (!t->theirs.build || open_side(t, &t->theirs, theirs, why)) &&
           copy_world(&t->before, &t->ours.live.world, &workload->box, why) &&
           copy_world(&t->after, &t->before, &workload->box, why) &&
           (workload->apply(workload, &t->after, NULL) || mc_fail(why, "no memory for a section"));
}

static bool time_row(edit_bench *t, bench *run, mc_error *why) {
    const bench_row row = {.label = t->how->label,
                           .unit = "ms",
                           .seconds = t->against == BASELINE_MODULE ? 2
                                      : t->against                  ? 1
                                                                    : 0.3,
                           .wall_clock = t->how->workers > 0,
                           .context = t,
                           .wick = {run_wick, prepare_wick},
                           .baseline = {t->against ? run_baseline : NULL, prepare_baseline},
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
        const variant *how = &variants[i];
        if (!row_is_wanted(run, how->label) || (how->as_before && !workload->build_as_before) ||
            (how->against == SINGLE_SETS && !workload->build_by_cell))
            continue;
        edit_bench t = {.workload = workload, .how = how, .land = *land};
        timed = open_row(&t, run, why) && time_row(&t, run, why);
        fixture_close(&t.ours.live);
        if (t.theirs.live.land)
            fixture_close(&t.theirs.live);
        host_world_free(&t.before);
        host_world_free(&t.after);
        host_world_free(&t.plain);
    }
    return timed;
}
