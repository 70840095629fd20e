// Plans, runs and commits relight jobs. An area is lit with the ring of loaded chunks around it,
// which is all that can reach it. Only its own chunks take the result, so areas leave no seam and
// may run in any order.

#include "light/live/relight.h"

#include "light/live/cache.h"
#include "light/live/fetch.h"
#include "light/live/pending_events.h"
#include "light/live/queue.h"
#include "light/live/update.h"

typedef struct section_result {
    uint64_t digest;
    light_planes *light; // NULL if uniform, and once the cache has it
} section_result;

typedef struct job_chunk {
    chunk *at; // NULL once unloaded; the task does not read it
    int column;
    bool surrounded;
} job_chunk;

// One block of memory, with its arrays after it.
struct relight_job {
    task base;
    list link;
    wick_engine *engine;
    size_t bytes;
    area_input area;
    uint32_t chunk_count, column_count;
    uint32_t loaded_count; // of its chunks
    job_chunk *chunks;
    const block_masks **masks; // shared with the cache: `column_count` chunks of them
    section_result *results;   // by chunk, section and kind
    bool out_of_memory;
};

// The chunks of an area while it grows, and the rectangle that holds them.
typedef struct area_plan {
    chunk **chunks;
    uint32_t count;
    wick_chunk_pos low, high;
    chunk **columns; // by position in the rectangle and its ring
    int width, depth;
} area_plan;

// clang-format off
uint32_t job_chunk_count(const relight_job *job) { return job->chunk_count; }
uint32_t job_column_count(const relight_job *job) { return job->column_count; }
bool job_has_block_light(const relight_job *job) { return job->area.kinds[WICK_BLOCK_LIGHT]; }
bool job_done(relight_job *job) { return task_done(&job->base); }
relight_job *job_at(list *link) { return CONTAINER_OF(link, relight_job, link); }
// clang-format on

static bool save_result(relight_job *job, const area_light *lit, const area_section *column,
                        int section, uint32_t kind, section_result *out) {
    uint32_t level;
    const light_planes *light = area_section_light(lit, column, section, kind, &level);
    out->digest = light ? live_of_engine(job->engine)->planes->digest(light) : level;
    if (!light || digest_is_level(out->digest))
        return true;
    out->light = mem_alloc(&job->engine->services, sizeof *light);
    if (out->light)
        *out->light = *light;
    return out->light != NULL;
}

static void run_job(task *self) {
    relight_job *job = (relight_job *)self;
    arena *scratch = arena_borrow(&job->engine->arenas);
    area_light lit;
    bool ok = scratch && job->engine->kernels.light->propagate_full(&job->area, scratch, &lit);
    section_result *next = job->results;
    for (uint32_t m = 0; m < job->chunk_count && ok; m++) {
        const area_section *column = area_column(&lit, job->chunks[m].column);
        for (int i = 0; i < 2 * job->area.section_count && ok; i++)
            ok = save_result(job, &lit, column, i / 2, i % 2, next++);
    }
    arena_return(&job->engine->arenas, scratch);
    job->out_of_memory = !ok;
}

static bool fits(const area_plan *p, const chunk *at, int32_t side) {
    return at->x - p->low.x < side && p->high.x - at->x < side && at->z - p->low.z < side &&
           p->high.z - at->z < side;
}

static void add_to_plan(area_plan *p, chunk *at) {
    p->chunks[p->count++] = at;
    light_of(at)->planned = true;
    p->low =
        (wick_chunk_pos){at->x < p->low.x ? at->x : p->low.x, at->z < p->low.z ? at->z : p->low.z};
    p->high = (wick_chunk_pos){at->x > p->high.x ? at->x : p->high.x,
                               at->z > p->high.z ? at->z : p->high.z};
}

// Breadth first, which makes squares out of a dense field. Pending changes next to each chunk are
// applied as it joins, so that they do not dirty it again the moment it has started. Their blocks
// are read then too: a supplier may be slow, and the area stops growing when the time is up.
static wick_status grow_plan(world *w, area_plan *p, uint32_t max_chunks, const budget *allowed,
                             mask_builder *builder, wick_error *error) {
    int32_t side = 1;
    while ((uint32_t)(side * side) < 4 * max_chunks)
        side++;
    for (uint32_t next = 0; next < p->count; next++) {
        if (next > 0 && allowed && budget_time_left(allowed) == 0) {
            while (p->count > next)
                light_of(p->chunks[--p->count])->planned = false;
            break;
        }
        chunk *const *neighbours = p->chunks[next]->neighbours;
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            TRY(update_chunk(w, neighbours[i], builder, error));
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            if (chunk_loaded(neighbours[i]) && !has_masks(neighbours[i]))
                TRY(fetch_masks(w, neighbours[i], builder, error));
        for (int i = 0; i < NEIGHBOURHOOD && p->count < max_chunks; i++) {
            const chunk_light *state = neighbours[i] ? light_of(neighbours[i]) : NULL;
            if (state && state->dirty && !state->job && !state->planned && !state->isolated &&
                fits(p, neighbours[i], side))
                add_to_plan(p, neighbours[i]);
        }
    }
    return WICK_OK;
}

static int column_of(const area_plan *p, const chunk *at) {
    return (at->z - p->low.z + 1) * p->width + (at->x - p->low.x + 1);
}

static wick_status fetch_plan(world *w, area_plan *p, mask_builder *builder, wick_error *error) {
    p->width = p->high.x - p->low.x + 3;
    p->depth = p->high.z - p->low.z + 3;
    const size_t bytes = (size_t)p->width * p->depth * sizeof *p->columns;
    p->columns = arena_alloc(builder->scratch, bytes);
    if (!p->columns)
        return fail_memory(error);
    memset(p->columns, 0, bytes);
    for (uint32_t m = 0; m < p->count; m++) {
        for (int i = 0; i < NEIGHBOURHOOD; i++) {
            chunk *at = p->chunks[m]->neighbours[i];
            if (!chunk_loaded(at) || p->columns[column_of(p, at)])
                continue;
            p->columns[column_of(p, at)] = at;
            TRY(fetch_masks(w, at, builder, error));
        }
        // Trusted light gets its digests now, so that only what really changes is sent.
        if (*digest_of(p->chunks[m], 0, WICK_BLOCK_LIGHT) == DIGEST_TRUSTED) {
            const wick_status status = fetch_light(w, p->chunks[m], error);
            TRY(status == WICK_NOT_READY ? WICK_OK : status);
        }
    }
    return WICK_OK;
}

// False if every chunk's cached block light is still right, so that sky light is enough.
static bool needs_block_light(const world *w, const area_plan *p) {
    for (uint32_t m = 0; m < p->count; m++) {
        const chunk_light *state = light_of(p->chunks[m]);
        if (state->block_dirty || !state->complete || !state->cache->has_light ||
            !chunk_surrounded(w, p->chunks[m]))
            return true;
    }
    return false;
}

static relight_job *make_job(world *w, const area_plan *p) {
    const size_t sections = (size_t)live_of(w)->section_count, places = (size_t)p->width * p->depth;
    size_t columns = 0, dynamic = 0;
    for (size_t i = 0; i < places; i++) {
        columns += p->columns[i] != NULL;
        dynamic += p->columns[i] ? light_of(p->columns[i])->cache->dynamic_count : 0;
    }
    const size_t bytes = sizeof(relight_job) +
                         p->count * (sizeof(job_chunk) + 2 * sections * sizeof(section_result)) +
                         (columns * sections + places) * sizeof(void *) +
                         dynamic * sizeof(dynamic_source);
    relight_job *job = mem_alloc_zeroed(&w->engine->services, bytes);
    if (!job)
        return NULL;
    *job = (relight_job){.base.run = run_job,
                         .engine = w->engine,
                         .bytes = bytes,
                         .chunk_count = p->count,
                         .loaded_count = p->count,
                         .column_count = (uint32_t)columns,
                         .chunks = (job_chunk *)(job + 1)};
    job->results = (section_result *)(job->chunks + p->count);
    const block_masks **next = job->masks =
        (const block_masks **)(job->results + p->count * 2 * sections);
    const block_masks *const **grid = (const block_masks *const **)(next + columns * sections);
    dynamic_source *all_dynamic = (dynamic_source *)(grid + places);
    job->area = (area_input){.width = p->width,
                             .depth = p->depth,
                             .section_count = (int)sections,
                             .columns = grid,
                             .dynamic = all_dynamic,
                             .shapes = &w->engine->registry->shapes,
                             .entered_face = w->extent.entered_face,
                             .kinds = {needs_block_light(w, p), w->extent.sky}};
    for (size_t i = 0; i < places; i++) {
        if (!p->columns[i])
            continue;
        const cache_entry *cache = light_of(p->columns[i])->cache;
        grid[i] = next;
        for (size_t k = 0; k < sections; k++)
            *next++ = masks_retain(cache->masks[k]);
        job->area.dynamic_count +=
            copy_dynamic_sources(cache, (int)i, all_dynamic + job->area.dynamic_count);
    }
    return job;
}

static void mark_in_flight(world *w, const area_plan *p, relight_job *job) {
    for (uint32_t m = 0; m < p->count; m++) {
        chunk *at = p->chunks[m];
        chunk_light *state = light_of(at);
        job->chunks[m] = (job_chunk){at, column_of(p, at), chunk_surrounded(w, at)};
        state->job = job;
        state->job_slot = m;
        state->job_since = state->dirty ? state->dirty_since : UINT64_MAX;
        state->dirty = state->block_dirty = false;
        queue_update(w, at);
    }
    live_of(w)->in_flight += p->count;
    list_append(&live_of(w)->jobs, &job->link);
}

wick_status relight_plan(world *w, chunk *first, uint32_t max_chunks, const budget *allowed,
                         mask_builder *builder, relight_job **out, wick_error *error) {
    area_plan p = {.chunks = arena_alloc(builder->scratch, max_chunks * sizeof *p.chunks),
                   .low = {first->x, first->z},
                   .high = {first->x, first->z}};
    if (!p.chunks)
        return fail_memory(error);
    add_to_plan(&p, first);
    wick_status status =
        grow_plan(w, &p, light_of(first)->isolated ? 1 : max_chunks, allowed, builder, error);
    if (status == WICK_OK)
        status = fetch_plan(w, &p, builder, error);
    *out = status == WICK_OK ? make_job(w, &p) : NULL;
    for (uint32_t m = 0; m < p.count; m++) {
        light_of(p.chunks[m])->planned = false;
        light_of(p.chunks[m])->isolated = !*out;
    }
    if (!*out)
        return status != WICK_OK ? status : fail_memory(error);
    mark_in_flight(w, &p, *out);
    return WICK_OK;
}

void relight_run(world *w, relight_job *planned, bool background) {
    if (background)
        tasks_submit(&w->engine->tasks, &planned->base);
    else
        task_run_here(&planned->base);
}

static void free_job(world *w, relight_job *job) {
    live_of(w)->in_flight -= job->chunk_count;
    list_remove(&job->link);
    const host_services *services = &job->engine->services;
    const size_t sections = (size_t)job->area.section_count;
    for (size_t i = 0; i < job->chunk_count * 2 * sections; i++)
        if (job->results[i].light)
            mem_free(services, job->results[i].light, sizeof(light_planes));
    for (size_t i = 0; i < job->column_count * sections; i++)
        masks_release(services, job->masks[i]);
    mem_free(services, job, job->bytes);
}

// A job counts as in flight until it is freed, so that abandoned ones cannot pile up.
void relight_forget(world *w, chunk *at) {
    chunk_light *state = light_of(at);
    relight_job *job = state->job;
    if (!job)
        return;
    job->chunks[state->job_slot].at = NULL;
    state->job = NULL;
    if (--job->loaded_count == 0 && (job_done(job) || tasks_cancel(&w->engine->tasks, &job->base)))
        free_job(w, job);
}

static bool commit_chunk(world *w, const relight_job *job, uint32_t slot) {
    const job_chunk *done = &job->chunks[slot];
    chunk *at = done->at;
    chunk_light *state = light_of(at);
    const bool block_too = job_has_block_light(job);
    // The job left out block light, and the cached copy has been evicted meanwhile.
    if (!block_too && !(state->cache && state->cache->has_light)) {
        mark_dirty(w, at, state->job_since);
        return true;
    }
    cache_entry *cache = cache_get(w, at);
    if (!cache)
        return false;
    uniform_planes *shared = &live_of_engine(w->engine)->shared;
    const int count = 2 * job->area.section_count;
    for (int i = !block_too; i < count; i += 1 + !block_too) {
        section_result *next = &job->results[(size_t)slot * count + i];
        cache_put_light(w, cache, i % 2, i / 2,
                        next->light ? next->light : &shared->of[next->digest]);
        next->light = NULL;
        pending_add_section(w, at, i % 2, i / 2, next->digest);
    }
    if (!state->lit || state->complete != done->surrounded)
        pending_add_chunk_lit(w, at);
    cache->has_light = state->lit = true;
    state->complete = done->surrounded;
    live_of(w)->counters.computed++;
    return true;
}

wick_status relight_commit(world *w, relight_job *job, wick_error *error) {
    tasks_join(&w->engine->tasks, &job->base);
    bool ok = !job->out_of_memory;
    for (uint32_t m = 0; m < job->chunk_count; m++) {
        chunk *at = job->chunks[m].at;
        if (!at)
            continue;
        ok = ok && commit_chunk(w, job, m);
        light_of(at)->job = NULL;
        if (!ok)
            mark_dirty(w, at, light_of(at)->job_since);
        queue_update(w, at);
    }
    free_job(w, job);
    return ok ? WICK_OK : fail_memory(error);
}

void relight_cancel_all(world *w) {
    for (list *link; (link = list_pop(&live_of(w)->jobs));) {
        relight_job *job = job_at(link);
        if (!tasks_cancel(&w->engine->tasks, &job->base))
            tasks_join(&w->engine->tasks, &job->base);
        free_job(w, job);
    }
}

bool relight_is_surrounded(const chunk *at) {
    const chunk_light *state = light_of(at);
    return state->job->chunks[state->job_slot].surrounded;
}
