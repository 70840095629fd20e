// Starts, runs and commits relight jobs.

#include "light/live/job.h"

#include "light/live/cache.h"
#include "light/live/chunk_state.h"
#include "light/live/dynamic_lights.h"
#include "light/live/events.h"
#include "light/live/fetch.h"
#include "light/live/publication.h"
#include "light/live/queue.h"

// With fewer chunks to read, waking a worker takes as long as the reading.
enum { MIN_SHARED_READS = 32 };

// New light for a slot.
typedef struct slot_result {
    uint64_t digest;
    section_light *cached; // NULL if uniform, and once the cache has it
    int slot;
} slot_result;

typedef struct job_column {
    chunk *at; // NULL once unloaded; the task does not read it
    cache_entry *cache;
    int32_t x, z;
    int place; // in the area
    job_role role;
    bool unread;        // a new member, whose masks the job builds
    wick_status status; // of that; WICK_NOT_READY if there was no time
    uint32_t mask_bytes;
    uint32_t result_count;
    slot_result *results;
    packed_arrays *packed; // or NULL
} job_column;

// One allocation, with its arrays after it.
struct relight_job {
    task base;
    list link, parked;
    world *w;
    size_t bytes;
    area_input area;
    const block_masks *const **masks; // the area's, by place
    job_column *columns;              // the members first
    chunk **lit_members;              // room for the commit
    uint32_t member_count, count;
    uint32_t loaded_members;
    bool reads_blocks; // in the background
    bool packs_arrays; // for the events, so that the poll need not
    bool out_of_memory;
    const budget *allowed; // while the tick reads blocks
    atomic_bool read_failed;
    wick_error read_error; // of the first failure
};

// clang-format off
bool job_done(relight_job *job) { return task_done(&job->base); }
relight_job *job_at(list *link) { return CONTAINER_OF(link, relight_job, link); }
list *job_parked(relight_job *job) { return &job->parked; }
// clang-format on

// A member that cannot be read is left out of the area, and holds up no other.
static void read_member(relight_job *job, uint32_t index, mask_builder *builder) {
    job_column *column = &job->columns[index];
    if (!column->unread)
        return;
    wick_error cause;
    column->status = index > 0 && job->allowed && budget_time_left(job->allowed) == 0
                         ? WICK_NOT_READY
                     : builder ? read_missing_masks(job->w, column->x, column->z, column->cache,
                                                    builder, &column->mask_bytes, &cause)
                               : fail_memory(&cause);
    if (column->status == WICK_OK)
        return;
    job->masks[column->place] = NULL;
    if (column->status != WICK_NOT_READY && !atomic_exchange(&job->read_failed, true))
        job->read_error = cause;
}

static mask_builder *builder_in(const world *w, arena *scratch) {
    return scratch ? mask_builder_create(w->engine, w->extent.entered_face, scratch) : NULL;
}

static wick_status read_member_anywhere(void *context, size_t index, wick_error *error) {
    (void)error;
    relight_job *job = context;
    arena *scratch = arena_borrow(&job->w->engine->arenas);
    read_member(job, (uint32_t)index, builder_in(job->w, scratch));
    arena_return(&job->w->engine->arenas, scratch);
    return WICK_OK;
}

// The planes that a propagation has been given, in its arena. Each has one share of its own.
typedef struct given_planes {
    struct given_planes *next;
    section_light *cached;
} given_planes;

typedef struct planes_source {
    free_lists *memory;
    arena *scratch;
    given_planes *given;
} planes_source;

static light_planes *planes_for_area(void *context) {
    planes_source *source = context;
    given_planes *next = arena_alloc(source->scratch, sizeof *next);
    if (!next)
        return NULL;
    *next = (given_planes){source->given, section_light_create(source->memory)};
    source->given = next;
    return next->cached ? planes_of(next->cached) : NULL;
}

// Saves all of a member's light, and what has changed of a rising chunk's.
static void save_column(relight_job *job, const area_light *lit, job_column *column) {
    const light_planes_kernels *planes = live_engine_of(job->w->engine)->planes;
    const area_section *sections = area_column(lit, column->place);
    const light_planes *const *before = job->area.lit[column->place].light;
    const int count = before ? lit->top : job->area.section_count;
    slot_result *next = column->results;
    for (uint32_t kind = !job->area.kinds[WICK_BLOCK_LIGHT]; kind < 1U + lit->sky; kind++) {
        const light_planes *below = NULL;
        for (int section = 0; section < count; section++) {
            uint32_t level;
            const light_planes *light = area_section_light(lit, sections, section, kind, &level);
            if (before && (!light | (light == before[slot_of(section, kind)])))
                continue;
            *next = (slot_result){.digest = level, .slot = slot_of(section, kind)};
            if (light) {
                next->digest = light == below ? next[-1].digest : planes->digest(light);
                if (!digest_is_level(next->digest))
                    next->cached = ref_retain(section_light_of((light_planes *)light));
            }
            next++;
            below = light;
        }
    }
    column->result_count = (uint32_t)(next - column->results);
}

// Without memory they are left for the poll to pack.
static void pack_column(const relight_job *job, job_column *column) {
    const section_light *cached[2 * (MAX_SECTIONS + 2)];
    uint64_t digests[2 * (MAX_SECTIONS + 2)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < column->result_count; i++) {
        const slot_result *next = &column->results[i];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `results` has that many.
        if (next->cached && (count == 0 || digests[count - 1] != next->digest)) {
            cached[count] = next->cached;
            digests[count++] = next->digest;
        }
    }
    column->packed = count ? packed_arrays_make(job->w, cached, digests, count) : NULL;
}

// Dynamic lights of a member that was left out would shine in a column that is not there.
static void drop_stray_sources(relight_job *job) {
    dynamic_source *sources = (dynamic_source *)job->area.dynamic;
    size_t kept = 0;
    for (size_t i = 0; i < job->area.dynamic_count; i++)
        if (job->masks[sources[i].column])
            sources[kept++] = sources[i];
    job->area.dynamic_count = kept;
}

static void run_in(relight_job *job, arena *scratch) {
    mask_builder *builder = job->reads_blocks ? builder_in(job->w, scratch) : NULL;
    for (uint32_t i = 0; i < job->member_count && job->reads_blocks; i++)
        read_member(job, i, builder);
    drop_stray_sources(job);
    planes_source source = {&live_engine_of(job->w->engine)->memory, scratch, NULL};
    job->area.new_planes = planes_for_area;
    job->area.context = &source;
    area_light lit;
    const bool ok =
        scratch && job->w->engine->kernels.light->propagate_full(&job->area, scratch, &lit);
    job->area.context = NULL;
    for (job_column *column = job->columns; column < job->columns + job->count && ok; column++)
        if (column->results && column->status == WICK_OK)
            save_column(job, &lit, column);
    for (const given_planes *next = source.given; next; next = next->next)
        section_light_release(source.memory, next->cached);
    for (uint32_t i = 0; i < job->member_count && ok && job->packs_arrays; i++)
        if (job->columns[i].unread)
            pack_column(job, &job->columns[i]);
    job->out_of_memory = !ok;
}

static void run_job(task *self) {
    relight_job *job = (relight_job *)self;
    arena *scratch = arena_borrow(&job->w->engine->arenas);
    run_in(job, scratch);
    arena_return(&job->w->engine->arenas, scratch);
}

// The planes of a slot that is uniform, or whose light is `cached` and not compressed.
ALWAYS_INLINE const light_planes *planes_by_digest(const light_planes *const uniform[16],
                                                   uint64_t digest, const section_light *cached) {
    return either(digest_is_level(digest), uniform[digest & 15],
                  (const void *)((uintptr_t)cached + FREE_LIST_HEADER));
}

// Equal light in sections that follow each other gets the same planes, as the kernel wants.
static void list_light(const world *w, const live_chunk *live, const light_planes **planes) {
    const light_planes *const *uniform = live_engine_of(w->engine)->uniform;
    section_light *const *cached = live->cache->light;
    const light_planes *below[2] = {NULL, NULL};
    uint64_t digest_below[2] = {DIGEST_UNKNOWN, DIGEST_UNKNOWN};
    for (int first = 0, end = slot_count(w); first < end; first += 2) {
#pragma GCC unroll 2
        for (int kind = 0; kind < 2; kind++) {
            const uint64_t digest = live->digests[first + kind];
            planes[first + kind] = below[kind] =
                either(digest == digest_below[kind], below[kind],
                       planes_by_digest(uniform, digest, cached[first + kind]));
            digest_below[kind] = digest;
        }
    }
}

// The sizes of a job's arrays.
typedef struct job_layout {
    wick_chunk_pos low, high;
    size_t places, written, lit, sources;
} job_layout;

static job_layout measure(const area_plan *plan) {
    const wick_chunk_pos first = {plan->chunks[0]->x, plan->chunks[0]->z};
    job_layout size = {.low = first, .high = first};
    for (uint32_t i = 0; i < plan->count; i++) {
        const chunk *at = plan->chunks[i];
        const live_chunk *live = live_of(at);
        size.low.x = at->x < size.low.x ? at->x : size.low.x;
        size.low.z = at->z < size.low.z ? at->z : size.low.z;
        size.high.x = at->x > size.high.x ? at->x : size.high.x;
        size.high.z = at->z > size.high.z ? at->z : size.high.z;
        size.written += live->role == ROLE_MEMBER || live->role == ROLE_RISING;
        size.lit += live->role == ROLE_RISING || live->role == ROLE_BORDER;
        size.sources += live->source_count;
    }
    size.places = (size_t)(size.high.x - size.low.x + 1) * (size_t)(size.high.z - size.low.z + 1);
    return size;
}

static void claim(world *w, relight_job *job, uint32_t index) {
    chunk *at = job->columns[index].at;
    live_chunk *live = live_of(at);
    live->job = job;
    live->job_column = (uint16_t)index;
    list_remove(&live->cache->lru_link);
    if (live->role != ROLE_MEMBER)
        return;
    live->job_since = live->work_since;
    live->isolated = false;
    work_remove(w, at, WORK_RELIGHT | WORK_PUBLISH);
}

static relight_job *make_job(world *w, const area_plan *plan) {
    const job_layout size = measure(plan);
    const size_t slots = (size_t)slot_count(w);
    const size_t bytes = sizeof(relight_job) + plan->count * sizeof(job_column) +
                         size.written * slots * sizeof(slot_result) +
                         size.places * sizeof(lit_column) +
                         (size.places + size.lit * slots + plan->member_count) * sizeof(void *) +
                         size.sources * sizeof(dynamic_source);
    relight_job *job = free_lists_take(&live_engine_of(w->engine)->memory, bytes);
    if (!job)
        return NULL;
    memset(job, 0, offsetof(relight_job, read_error));
    job->base.run = run_job;
    job->w = w;
    job->bytes = bytes;
    job->count = plan->count;
    job->member_count = job->loaded_members = plan->member_count;
    job->columns = (job_column *)(job + 1);
    slot_result *results = (slot_result *)(job->columns + plan->count);
    lit_column *lit = (lit_column *)(results + size.written * slots);
    job->masks = (const block_masks *const **)(lit + size.places);
    memset(lit, 0, size.places * (sizeof *lit + sizeof *job->masks));
    job->lit_members = (chunk **)(job->masks + size.places);
    const light_planes **planes = (const light_planes **)(job->lit_members + plan->member_count);
    dynamic_source *sources = (dynamic_source *)(planes + size.lit * slots);
    job->area = (area_input){.width = size.high.x - size.low.x + 1,
                             .depth = size.high.z - size.low.z + 1,
                             .section_count = (int)slots / 2,
                             .columns = job->masks,
                             .lit = lit,
                             .dynamic = sources,
                             .shapes = &w->engine->registry->shapes,
                             .entered_face = w->extent.entered_face,
                             .kinds = {!plan->sky_only, w->extent.sky}};
    for (uint32_t i = 0; i < plan->count; i++) {
        chunk *at = plan->chunks[i];
        const live_chunk *live = live_of(at);
        const int place = (at->z - size.low.z) * job->area.width + (at->x - size.low.x);
        job->columns[i] = (job_column){
            at, live->cache, at->x, at->z, place, live->role, .unread = !has_light(at)};
        job->masks[place] = live->cache->masks;
        if (live->role == ROLE_MEMBER || live->role == ROLE_RISING) {
            job->columns[i].results = results;
            results += slots;
        }
        if (live->role == ROLE_RISING || live->role == ROLE_BORDER) {
            list_light(w, live, planes);
            lit[place] = (lit_column){planes, live->role == ROLE_RISING};
            planes += slots;
        } else {
            job->area.dynamic_count +=
                dynamic_sources_copy(at, place, sources + job->area.dynamic_count);
        }
        claim(w, job, i);
    }
    list_init(&job->parked);
    list_append(&live_world_of(w)->jobs, &job->link);
    live_world_of(w)->in_flight += plan->member_count;
    return job;
}

// Unless the host allows more, the supplier may be called only while the host's call lasts.
relight_job *job_start(world *w, const area_plan *plan, bool background, const budget *allowed,
                       mask_builder *builder) {
    relight_job *job = make_job(w, plan);
    if (!job)
        return NULL;
    task_pool *tasks = &w->engine->tasks;
    background = background && tasks->workers > 0;
    const bool concurrent = background && w->supplier.flags & WICK_SUPPLIER_CONCURRENT;
    job->reads_blocks = concurrent && w->supplier.flags & WICK_SUPPLIER_BACKGROUND_READS;
    job->packs_arrays = background && !(w->flags & WICK_WORLD_NO_LIGHT_EVENTS);
    job->allowed = allowed;
    if (!job->reads_blocks && concurrent && job->member_count >= MIN_SHARED_READS)
        tasks_parallel_for(tasks, job->member_count, read_member_anywhere, job, NULL);
    else
        for (uint32_t i = 0; i < job->member_count && !job->reads_blocks; i++)
            read_member(job, i, builder);
    job->allowed = NULL;
    if (background) {
        tasks_submit(tasks, &job->base);
    } else {
        run_in(job, builder->scratch);
        job->base.done = true;
    }
    return job;
}

static void release_claims(world *w, relight_job *job) {
    for (const job_column *column = job->columns; column < job->columns + job->count; column++) {
        if (!column->at)
            continue;
        live_of(column->at)->job = NULL;
        live_of(column->at)->role = ROLE_NONE;
        cache_touch(w, column->cache);
        cache_add_bytes(w, column->cache, column->mask_bytes);
    }
    live_world_of(w)->in_flight -= job->member_count;
    list_remove(&job->link);
    queue_unpark(w, &job->parked);
}

static void free_job(world *w, relight_job *job) {
    free_lists *memory = &live_engine_of(w->engine)->memory;
    for (const job_column *column = job->columns; column < job->columns + job->count; column++) {
        for (uint32_t i = 0; i < column->result_count; i++)
            section_light_release(memory, column->results[i].cached);
        events_discard(&w->events, column->packed);
        if (!column->at)
            cache_entry_free(w, column->cache);
    }
    free_lists_give(memory, job, job->bytes);
}

// A neighbour's completeness may have waited only for the claim to end.
static void review_all(world *w, const relight_job *job, uint32_t first) {
    for (const job_column *column = job->columns + first; column < job->columns + job->count;
         column++)
        if (column->at)
            state_review(w, column->at);
}

static void abandon(world *w, relight_job *job) {
    release_claims(w, job);
    for (const job_column *column = job->columns; column < job->columns + job->member_count;
         column++)
        if (column->at)
            work_add(w, column->at, WORK_RELIGHT, live_of(column->at)->job_since);
    review_all(w, job, job->member_count);
    free_job(w, job);
}

// A job counts as in flight until it is freed, so that abandoned ones cannot pile up.
void job_forget(world *w, chunk *at) {
    live_chunk *live = live_of(at);
    relight_job *job = live->job;
    if (!job)
        return;
    job->columns[live->job_column].at = NULL;
    cache_detach(w, at);
    live->job = NULL;
    job->loaded_members -= live->role == ROLE_MEMBER;
    if (job->loaded_members == 0 && (job_done(job) || tasks_cancel(&w->engine->tasks, &job->base)))
        abandon(w, job);
}

static void take_results(world *w, const relight_job *job, job_column *column) {
    if (column->role == ROLE_MEMBER && column->status == WICK_OK &&
        job->area.kinds[WICK_BLOCK_LIGHT]) {
        column->cache->holds_all = column->cache->has_all_masks = true;
        column->cache->has_compressed = false;
    }
    for (uint32_t i = 0; i < column->result_count && job->packs_arrays; i++)
        __builtin_prefetch(column->results[i].cached); // a worker has made it
    if (column->packed)
        column->packed = cache_swap_packed(w, column->cache, column->packed);
    for (uint32_t i = 0; i < column->result_count; i++) {
        const slot_result *next = &column->results[i];
        if (column->unread && !next->cached)
            live_of(column->at)->digests[next->slot] = next->digest;
        else
            set_light(w, column->at, next->slot, next->digest, next->cached);
    }
    column->result_count = 0;
}

// A ring chunk may hold light from missing chunks, which the members have not had from it.
static void inherit_from_ring(const world *w, const job_column *ring) {
    for (int i = 0; i < NEIGHBOURHOOD && live_of(ring->at)->departed; i++) {
        const chunk *at = ring->at->neighbours[i];
        if (at && live_of(at)->role == ROLE_MEMBER && missing_neighbours(w, at))
            live_of(at)->departed |= LIT_ELSEWHERE;
    }
}

static wick_status requeue(world *w, const relight_job *job, const job_column *column,
                           wick_error *error) {
    live_chunk *live = live_of(column->at);
    work_add(w, column->at, WORK_RELIGHT, live->job_since);
    if (column->status == WICK_NOT_READY)
        return WICK_OK;
    live->isolated = true;
    live->failed_tick = live_world_of(w)->tick;
    queue_send_to_back(w, column->at, 0);
    if (column->status == WICK_OK)
        return fail_memory(error);
    return fail(error, job->read_error.status, "%s", job->read_error.message);
}

wick_status job_commit(world *w, relight_job *job, wick_error *error) {
    tasks_join(&w->engine->tasks, &job->base);
    publication_lock(w);
    for (job_column *column = job->columns; column < job->columns + job->count; column++) {
        if (column->at && !job->out_of_memory)
            take_results(w, job, column);
        if (column->at && column->role == ROLE_RING)
            inherit_from_ring(w, column);
    }
    publication_unlock(w);
    release_claims(w, job);
    wick_status status = WICK_OK;
    uint32_t lit_count = 0;
    for (const job_column *column = job->columns; column < job->columns + job->member_count;
         column++) {
        if (column->at && column->status == WICK_OK && !job->out_of_memory) {
            job->lit_members[lit_count++] = column->at;
            live_world_of(w)->counters.misses += column->unread;
        } else if (column->at) {
            const wick_status failure = requeue(w, job, column, status == WICK_OK ? error : NULL);
            status = status == WICK_OK ? failure : status;
        }
    }
    state_relit(w, job->lit_members, lit_count);
    review_all(w, job, job->member_count);
    live_world_of(w)->counters.computed += lit_count;
    free_job(w, job);
    return status;
}

void jobs_cancel(world *w) {
    while (!list_empty(&live_world_of(w)->jobs)) {
        relight_job *job = job_at(live_world_of(w)->jobs.next);
        if (!tasks_cancel(&w->engine->tasks, &job->base))
            tasks_join(&w->engine->tasks, &job->base);
        abandon(w, job);
    }
}

void jobs_finish_reads(world *w) {
    LIST_EACH (link, &live_world_of(w)->jobs)
        if (job_at(link)->reads_blocks)
            tasks_join(&w->engine->tasks, &job_at(link)->base);
}
