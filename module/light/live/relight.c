// An area is lit with the ring of loaded chunks around it, which is all that can reach it. Only its
// own chunks take the result, so areas leave no seam and may run in any order.

#include "light/live/relight.h"

#include "light/kernel/spread.h"
#include "light/live/cache.h"
#include "light/live/fetch.h"
#include "light/live/news.h"
#include "light/live/queue.h"
#include "light/live/update.h"

typedef struct result {
    uint64_t digest;
    glow *light; // NULL if uniform, and once the cache has it
} result;

typedef struct member {
    chunk *at; // NULL once unloaded; the task does not read it
    int column;
    bool surrounded;
} member;

// One block of memory, with its arrays after it.
struct job {
    task base;
    list link;
    wick_engine *engine;
    size_t bytes;
    area blocks;
    uint32_t member_count, column_count;
    uint32_t loaded_count; // of the members
    member *members;
    const terrain **terrains; // shared with the caches: `column_count` columns of them
    result *results;          // by member, section and kind
    bool refused;             // memory
};

// The chunks of an area while it grows, and the rectangle that holds them.
typedef struct plan {
    chunk **chunks;
    uint32_t count;
    wick_chunk_pos low, high;
    chunk **columns; // by position in the rectangle and its ring
    int width, depth;
} plan;

// clang-format off
uint32_t job_chunk_count(const job *work) { return work->member_count; }
uint32_t job_column_count(const job *work) { return work->column_count; }
bool job_has_block_light(const job *work) { return work->blocks.kinds[WICK_BLOCK_LIGHT]; }
bool job_done(job *work) { return task_done(&work->base); }
job *job_at(list *link) { return CONTAINER_OF(link, job, link); }
// clang-format on

static bool keep_result(job *work, const lit_area *lit, const site *column, int section,
                        uint32_t kind, result *out) {
    uint32_t level;
    const glow *light = lit_section(lit, column, section, kind, &level);
    out->digest = light ? live_of_engine(work->engine)->glows->digest(light) : level;
    if (!light || digest_is_level(out->digest))
        return true;
    out->light = mem_alloc(&work->engine->services, sizeof *light);
    if (out->light)
        *out->light = *light;
    return out->light != NULL;
}

static void run_job(task *self) {
    job *work = (job *)self;
    arena *scratch = arena_borrow(&work->engine->arenas);
    lit_area lit;
    bool fine = scratch && work->engine->kernels.light->spread(&work->blocks, scratch, &lit);
    result *next = work->results;
    for (uint32_t m = 0; m < work->member_count && fine; m++) {
        const site *column = lit_column(&lit, work->members[m].column);
        for (int i = 0; i < 2 * work->blocks.section_count && fine; i++)
            fine = keep_result(work, &lit, column, i / 2, i % 2, next++);
    }
    arena_return(&work->engine->arenas, scratch);
    work->refused = !fine;
}

static bool fits(const plan *p, const chunk *at, int32_t side) {
    return at->x - p->low.x < side && p->high.x - at->x < side && at->z - p->low.z < side &&
           p->high.z - at->z < side;
}

static void enlist(plan *p, chunk *at) {
    p->chunks[p->count++] = at;
    record_of(at)->planned = true;
    p->low =
        (wick_chunk_pos){at->x < p->low.x ? at->x : p->low.x, at->z < p->low.z ? at->z : p->low.z};
    p->high = (wick_chunk_pos){at->x > p->high.x ? at->x : p->high.x,
                               at->z > p->high.z ? at->z : p->high.z};
}

// Breadth first, which makes squares out of a dense field. Changes next to each chunk are examined
// as it joins, so that they do not dirty it again the moment it has started. Their blocks are read
// then too: a supplier may be slow, and the area ends where the time does.
static wick_status grow_plan(world *w, plan *p, uint32_t most, const budget *allowed,
                             surveyor *work, wick_error *error) {
    int32_t side = 1;
    while ((uint32_t)(side * side) < 4 * most)
        side++;
    for (uint32_t next = 0; next < p->count; next++) {
        if (next > 0 && allowed && budget_time_left(allowed) == 0) {
            while (p->count > next)
                record_of(p->chunks[--p->count])->planned = false;
            break;
        }
        chunk *const *around = p->chunks[next]->neighbours;
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            TRY(update_chunk(w, around[i], work, error));
        for (int i = 0; i < NEIGHBOURHOOD; i++)
            if (chunk_loaded(around[i]) && !has_terrain(around[i]))
                TRY(fetch_terrain(w, around[i], work, error));
        for (int i = 0; i < NEIGHBOURHOOD && p->count < most; i++) {
            const record *r = around[i] ? record_of(around[i]) : NULL;
            if (r && r->dirty && !r->job && !r->planned && !r->suspect && fits(p, around[i], side))
                enlist(p, around[i]);
        }
    }
    return WICK_OK;
}

static int column_of(const plan *p, const chunk *at) {
    return (at->z - p->low.z + 1) * p->width + (at->x - p->low.x + 1);
}

static wick_status fetch_plan(world *w, plan *p, surveyor *work, wick_error *error) {
    p->width = p->high.x - p->low.x + 3;
    p->depth = p->high.z - p->low.z + 3;
    const size_t bytes = (size_t)p->width * p->depth * sizeof *p->columns;
    p->columns = arena_alloc(work->scratch, bytes);
    if (!p->columns)
        return fail_memory(error);
    memset(p->columns, 0, bytes);
    for (uint32_t m = 0; m < p->count; m++) {
        for (int i = 0; i < NEIGHBOURHOOD; i++) {
            chunk *at = p->chunks[m]->neighbours[i];
            if (!chunk_loaded(at) || p->columns[column_of(p, at)])
                continue;
            p->columns[column_of(p, at)] = at;
            TRY(fetch_terrain(w, at, work, error));
        }
        // Trusted light gets its digests now, so that only what really changes is sent.
        if (*digest_of(p->chunks[m], 0, WICK_BLOCK_LIGHT) == DIGEST_TRUSTED) {
            const wick_status status = fetch_light(w, p->chunks[m], error);
            TRY(status == WICK_NOT_READY ? WICK_OK : status);
        }
    }
    return WICK_OK;
}

// Whether some chunk's kept block light will not do.
static bool needs_block_light(const world *w, const plan *p) {
    for (uint32_t m = 0; m < p->count; m++) {
        const record *r = record_of(p->chunks[m]);
        if (r->block_dirty || !r->complete || !r->cache->has_light ||
            !chunk_surrounded(w, p->chunks[m]))
            return true;
    }
    return false;
}

static job *make_job(world *w, const plan *p) {
    const size_t sections = (size_t)live_of(w)->section_count, places = (size_t)p->width * p->depth;
    size_t columns = 0, sparks = 0;
    for (size_t i = 0; i < places; i++) {
        columns += p->columns[i] != NULL;
        sparks += p->columns[i] ? record_of(p->columns[i])->cache->spark_count : 0;
    }
    const size_t bytes = sizeof(job) + p->count * (sizeof(member) + 2 * sections * sizeof(result)) +
                         (columns * sections + places) * sizeof(void *) + sparks * sizeof(spark);
    job *work = mem_alloc_zeroed(&w->engine->services, bytes);
    if (!work)
        return NULL;
    *work = (job){.base.run = run_job,
                  .engine = w->engine,
                  .bytes = bytes,
                  .member_count = p->count,
                  .loaded_count = p->count,
                  .column_count = (uint32_t)columns,
                  .members = (member *)(work + 1)};
    work->results = (result *)(work->members + p->count);
    const terrain **next = work->terrains =
        (const terrain **)(work->results + p->count * 2 * sections);
    const terrain *const **grid = (const terrain *const **)(next + columns * sections);
    spark *all_sparks = (spark *)(grid + places);
    work->blocks = (area){.width = p->width,
                          .depth = p->depth,
                          .section_count = (int)sections,
                          .columns = grid,
                          .sparks = all_sparks,
                          .shapes = &w->engine->registry->shapes,
                          .entered_face = w->extent.entered_face,
                          .kinds = {needs_block_light(w, p), w->extent.sky}};
    for (size_t i = 0; i < places; i++) {
        if (!p->columns[i])
            continue;
        const kept *cache = record_of(p->columns[i])->cache;
        grid[i] = next;
        for (size_t k = 0; k < sections; k++)
            *next++ = terrain_share(cache->terrain[k]);
        work->blocks.spark_count +=
            copy_sparks(cache, (int)i, all_sparks + work->blocks.spark_count);
    }
    return work;
}

static void assign(world *w, const plan *p, job *work) {
    for (uint32_t m = 0; m < p->count; m++) {
        chunk *at = p->chunks[m];
        record *r = record_of(at);
        work->members[m] = (member){at, column_of(p, at), chunk_surrounded(w, at)};
        r->job = work;
        r->job_slot = m;
        r->job_since = r->dirty ? r->dirty_since : UINT64_MAX;
        r->dirty = r->block_dirty = false;
        queue_review(w, at);
    }
    live_of(w)->in_flight += p->count;
    list_append(&live_of(w)->jobs, &work->link);
}

wick_status relight_plan(world *w, chunk *first, uint32_t most, const budget *allowed,
                         surveyor *work, job **out, wick_error *error) {
    plan p = {.chunks = arena_alloc(work->scratch, most * sizeof *p.chunks),
              .low = {first->x, first->z},
              .high = {first->x, first->z}};
    if (!p.chunks)
        return fail_memory(error);
    enlist(&p, first);
    wick_status status =
        grow_plan(w, &p, record_of(first)->suspect ? 1 : most, allowed, work, error);
    if (status == WICK_OK)
        status = fetch_plan(w, &p, work, error);
    *out = status == WICK_OK ? make_job(w, &p) : NULL;
    for (uint32_t m = 0; m < p.count; m++) {
        record_of(p.chunks[m])->planned = false;
        record_of(p.chunks[m])->suspect = !*out;
    }
    if (!*out)
        return status != WICK_OK ? status : fail_memory(error);
    assign(w, &p, *out);
    return WICK_OK;
}

void relight_run(world *w, job *planned, bool background) {
    if (background)
        tasks_submit(&w->engine->tasks, &planned->base);
    else
        task_run_here(&planned->base);
}

static void free_job(world *w, job *work) {
    live_of(w)->in_flight -= work->member_count;
    list_remove(&work->link);
    const host_services *services = &work->engine->services;
    const size_t sections = (size_t)work->blocks.section_count;
    for (size_t i = 0; i < work->member_count * 2 * sections; i++)
        if (work->results[i].light)
            mem_free(services, work->results[i].light, sizeof(glow));
    for (size_t i = 0; i < work->column_count * sections; i++)
        terrain_release(services, work->terrains[i]);
    mem_free(services, work, work->bytes);
}

// A job counts as in flight until it is freed, so that those with nothing left to do cannot pile
// up.
void relight_forget(world *w, chunk *at) {
    record *r = record_of(at);
    job *work = r->job;
    if (!work)
        return;
    work->members[r->job_slot].at = NULL;
    r->job = NULL;
    if (--work->loaded_count == 0 &&
        (job_done(work) || tasks_cancel(&w->engine->tasks, &work->base)))
        free_job(w, work);
}

static bool take_result(world *w, const job *work, uint32_t slot) {
    const member *done = &work->members[slot];
    chunk *at = done->at;
    record *r = record_of(at);
    const bool both = job_has_block_light(work);
    // The block light that was to stay has been evicted meanwhile.
    if (!both && !(r->cache && r->cache->has_light)) {
        mark_dirty(w, at, r->job_since);
        return true;
    }
    kept *cache = cache_use(w, at);
    if (!cache)
        return false;
    uniform_glows *shared = &live_of_engine(w->engine)->shared;
    const int count = 2 * work->blocks.section_count;
    for (int i = !both; i < count; i += 1 + !both) {
        result *next = &work->results[(size_t)slot * count + i];
        cache_put_light(w, cache, i % 2, i / 2,
                        next->light ? next->light : &shared->of[next->digest]);
        next->light = NULL;
        news_of_section(w, at, i % 2, i / 2, next->digest);
    }
    if (!r->lit || r->complete != done->surrounded)
        news_of_chunk(w, at);
    cache->has_light = r->lit = true;
    r->complete = done->surrounded;
    live_of(w)->counters.computed++;
    return true;
}

wick_status relight_commit(world *w, job *work, wick_error *error) {
    tasks_join(&w->engine->tasks, &work->base);
    bool fine = !work->refused;
    for (uint32_t m = 0; m < work->member_count; m++) {
        chunk *at = work->members[m].at;
        if (!at)
            continue;
        fine = fine && take_result(w, work, m);
        record_of(at)->job = NULL;
        if (!fine)
            mark_dirty(w, at, record_of(at)->job_since);
        queue_review(w, at);
    }
    free_job(w, work);
    return fine ? WICK_OK : fail_memory(error);
}

void relight_cancel_all(world *w) {
    for (list *link; (link = list_pop(&live_of(w)->jobs));) {
        job *work = job_at(link);
        if (!tasks_cancel(&w->engine->tasks, &work->base))
            tasks_join(&w->engine->tasks, &work->base);
        free_job(w, work);
    }
}

bool relight_is_surrounded(const chunk *at) {
    const record *r = record_of(at);
    return r->job->members[r->job_slot].surrounded;
}
