// The pipelines' part of a swap's state. The plan is left out, as the next tick draws it up again;
// all that has been made is carried over, so that no stage runs twice. Each list ends with a zero.

#include "base/handover.h"
#include "gen/cache.h"
#include "gen/requests.h"
#include "gen/runners.h"

// The numbers are part of the format.
enum { END, A_PROTO_CUBE, A_SUPPLIED_CUBE, A_PRODUCT, A_FAILURE, A_REQUEST };
enum { REGENERATES = 0x80 }; // beside a request's phase

// Stages.

static void save_stage(const gen_stage *next, writer *out) {
    const wick_stage *given = &next->given;
    write_bytes(out, next->name, sizeof next->name);
    write_bytes(out, &given->run, sizeof given->run);
    write_bytes(out, &given->context, sizeof given->context);
    const uint32_t numbers[] = {given->flags,   given->slab_layers, given->need_count,
                                given->reach_x, given->reach_z,     given->reach_down,
                                given->reach_up};
    write_bytes(out, numbers, sizeof numbers);
    // A need is a struct of the ABI, so its layout is as fixed as this format.
    write_u32(out, given->need_stride);
    write_bytes(out, next->needs, (size_t)given->need_count * given->need_stride);
}

// The stage points into the reader's bytes.
static void restore_stage(wick_stage *given, reader *in) {
    *given = (wick_stage){.name = (const char *)read_span(in, STAGE_NAME_BYTES)};
    read_expect(in, given->name && given->name[STAGE_NAME_BYTES - 1] == '\0');
    read_bytes(in, &given->run, sizeof given->run);
    read_bytes(in, &given->context, sizeof given->context);
    given->flags = read_u32(in);
    given->slab_layers = read_u32(in);
    given->need_count = read_u32(in);
    given->reach_x = read_u32(in);
    given->reach_z = read_u32(in);
    given->reach_down = read_u32(in);
    given->reach_up = read_u32(in);
    given->need_stride = read_u32(in);
    given->needs = (const void *)read_span(in, (size_t)given->need_count * given->need_stride);
}

static void save_options(const pipeline *p, writer *out) {
    write_u32(out, p->graph.flags);
    write_u32(out, p->graph.side);
    write_u64(out, p->cube_cache.budget ? p->cube_cache.budget : WICK_NO_CACHE);
    write_u64(out, p->slabs.budget ? p->slabs.budget : WICK_NO_CACHE);
    write_u32(out, p->graph.stage_count);
    for (uint32_t i = 0; i < p->graph.stage_count; i++)
        save_stage(&p->graph.stages[i], out);
}

static wick_status restore_options(world *w, reader *in, wick_error *error) {
    wick_stage stages[WICK_MAX_STAGES];
    wick_pipeline_options options = {.stages = stages, .stage_stride = sizeof *stages};
    options.flags = read_u32(in);
    options.side = read_u32(in);
    options.cube_bytes = read_u64(in);
    options.slab_bytes = read_u64(in);
    options.stage_count = read_u32(in);
    for (uint32_t i = 0;
         read_expect(in, options.stage_count <= WICK_MAX_STAGES) && i < options.stage_count; i++)
        restore_stage(&stages[i], in);
    TRY(reader_status(in, "a pipeline's list of stages", error));
    return pipeline_create(w, &options, error);
}

// Counters.

enum { OWN_COUNTERS = 4, STAGE_COUNTERS = 5 };

// Gives each in the order of the format, and then NULL.
static uint64_t *counter(pipeline *p, uint32_t index) {
    uint64_t *const own[OWN_COUNTERS] = {&p->finished_cubes, &p->peak_bytes,
                                         &p->cube_cache.evictions, &p->slabs.evictions};
    if (index < OWN_COUNTERS)
        return own[index];
    index -= OWN_COUNTERS;
    if (index / STAGE_COUNTERS >= p->graph.stage_count)
        return NULL;
    wick_stage_stats *of = &p->totals[index / STAGE_COUNTERS];
    return (uint64_t *[STAGE_COUNTERS]){&of->runs, &of->repeats, &of->slab_runs, &of->slabs_reused,
                                        &of->cells}[index % STAGE_COUNTERS];
}

// Bricks.

static void save_position(cube_pos at, writer *out) {
    write_i32(out, at.x);
    write_i32(out, at.y);
    write_i32(out, at.z);
}

static wick_status restore_cube(pipeline *p, reader *in, cube_ref *out, wick_error *error) {
    // Cubes lie a little beyond the limit of requests, where margins draw them in.
    const int32_t limit = 2 * WICK_MAX_CHUNK_COORDINATE;
    int32_t axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = read_i32(in);
        read_expect(in, axes[i] >= -limit && axes[i] <= limit);
    }
    TRY(reader_status(in, "a cube's position", error));
    *out = cube_map_ensure(&p->cubes, (cube_pos){axes[0], axes[1], axes[2]});
    return out->in ? WICK_OK : fail_memory(error);
}

static void save_brick(const pipeline *p, const brick *next, writer *out) {
    write_u8(out, 1);
    save_position(next->origin, out);
    write_bytes(out, next->finished, sizeof next->finished);
    for (uint32_t index = 0; index < p->graph.step_count; index++)
        for (int word = 0; word < BRICK_WORDS; word++) {
            write_u64(out, next->flags[index][RAN][word]);
            write_u64(out, next->flags[index][READY][word] & ~next->flags[index][HELD][word]);
        }
}

static wick_status restore_bricks(pipeline *p, reader *in, wick_error *error) {
    while (read_u8(in)) {
        cube_ref at;
        TRY(restore_cube(p, in, &at, error));
        read_bytes(in, at.in->finished, sizeof at.in->finished);
        for (uint32_t index = 0; index < p->graph.step_count; index++)
            for (int word = 0; word < BRICK_WORDS; word++) {
                at.in->flags[index][RAN][word] = read_u64(in);
                at.in->flags[index][READY][word] = read_u64(in);
            }
    }
    return WICK_OK;
}

// What belongs to a cube. Each record opens with its kind, its cube, and a level, step or stage.

static void open_record(uint8_t kind, cube_ref at, uint32_t number, writer *out) {
    write_u8(out, kind);
    save_position(cube_position(at), out);
    write_u32(out, number);
}

// Contents are plain numbers, in the order that stages see.
uint64_t pipelines_layout(void) {
    enum { REVISION = 1 };
    const uint64_t numbers[] = {REVISION, contents_bytes(&(step_graph){.side = 32, .height = 48})};
    return layout_hash(numbers, sizeof numbers);
}

static void save_contents(const pipeline *p, const proto_cube *pc, writer *out) {
    if (out->passes)
        write_address(out, &pc->contents);
    else
        write_bytes(out, pc->contents, contents_bytes(&p->graph));
}

// The proto-cube has contents already, which the old engine gets in exchange if its own are passed.
// It is NULL if they are not wanted.
static bool restore_contents(const pipeline *p, proto_cube *pc, reader *in) {
    if (!pc)
        read_span(in, in->passes ? sizeof(uint64_t) : contents_bytes(&p->graph));
    else if (!in->passes)
        read_bytes(in, pc->contents, contents_bytes(&p->graph));
    return !pc || !in->passes || read_move(in, &pc->contents, sizeof pc->contents, NULL) == WICK_OK;
}

static void save_proto(const pipeline *p, const proto_cube *pc, writer *out) {
    open_record(A_PROTO_CUBE, pc->entry.at, pc->level, out);
    write_u8(out, pc->from_supplied);
    write_u8(out, pc->contents != NULL);
    if (pc->contents)
        save_contents(p, pc, out);
}

static bool restore_proto(pipeline *p, reader *in, cube_ref at, uint32_t level) {
    const bool from_supplied = read_u8(in);
    const size_t bytes = read_u8(in) ? contents_bytes(&p->graph) : 0;
    if (!read_expect(in, level <= p->graph.step_count && (in->passes || bytes <= in->left)))
        return true;
    proto_cube *pc = proto_create(p, at, level);
    if (!pc)
        return false;
    pc->from_supplied = from_supplied;
    proto_adopt(p, pc, bytes ? mem_alloc(p->services, bytes) : NULL);
    const bool whole = pc->contents || bytes == 0;
    const bool kept = proto_unpin(p, pc);
    return whole && (bytes == 0 || restore_contents(p, kept ? pc : NULL, in));
}

static void save_supplied_cubes(const pipeline *p, brick *in, writer *out) {
    for (uint32_t index = 0; in->cubes && index < BRICK_CUBES; index++) {
        const proto_cube *supplied = in->cubes[index].supplied;
        if (!supplied)
            continue;
        open_record(A_SUPPLIED_CUBE, supplied->entry.at, supplied->level, out);
        save_contents(p, supplied, out);
    }
}

static bool restore_supplied(pipeline *p, reader *in, cube_ref at, uint32_t level) {
    if (!read_expect(in, level > 0 && level <= p->graph.step_count && !cube_peek(at).supplied))
        return true;
    proto_cube *supplied = supplied_create(p, at, level);
    return supplied && restore_contents(p, supplied, in);
}

static void save_product(const product *held, writer *out) {
    open_record(A_PRODUCT, held->entry.at, held->step, out);
    write_u32(out, held->body_bytes);
    write_u32(out, held->note_bytes);
    write_bytes(out, held->bytes, (size_t)held->body_bytes + held->note_bytes);
}

static bool restore_product(pipeline *p, reader *in, cube_ref at, uint32_t step_index) {
    const size_t body = read_u32(in), note = read_u32(in);
    const uint8_t *saved = read_span(in, body + note);
    if (!read_expect(in, step_index < p->graph.step_count) || !saved)
        return true;
    const size_t slab = slab_bytes(&p->graph, step_index);
    if (!read_expect(in, slab ? body == slab : body % sizeof(deferred_write) == 0))
        return true;
    product *made = product_create(p, body, note);
    if (!made || !cube_retain(&p->cubes, at)) {
        product_destroy(p, made);
        return false;
    }
    memcpy(made->bytes, saved, body + note);
    product_keep(p, at, step_index, made);
    cube_release(&p->cubes, at);
    return true;
}

static void save_lru(const pipeline *p, const lru *from, writer *out) {
    LIST_EACH (link, &from->items) {
        const cache_item *entry = CONTAINER_OF(link, cache_item, link);
        if (entry->is_proto)
            save_proto(p, (const proto_cube *)entry, out);
        else
            save_product((const product *)entry, out);
    }
}

static void save_failure(const step_failure *next, writer *out) {
    open_record(A_FAILURE, next->at, next->step, out);
    write_i32(out, next->cause.status);
    write_u32(out, (uint32_t)strlen(next->cause.message));
    write_bytes(out, next->cause.message, strlen(next->cause.message));
}

static bool restore_failure(pipeline *p, reader *in, cube_ref at, uint32_t step_index) {
    wick_error cause = {.status = read_i32(in)};
    const uint32_t length = read_u32(in);
    if (!read_expect(in, step_index < p->graph.step_count && length < sizeof cause.message))
        return true;
    read_bytes(in, cause.message, length);
    return pipeline_add_failure(p, at, step_index, &cause);
}

// `wait` is where they are parked, or NULL.
static void save_requests(const pipeline *p, const list *all, const chunk_wait *wait, writer *out) {
    LIST_EACH (link, all) {
        const gen_request *req = CONTAINER_OF(link, gen_request, link);
        const proto_cube *complete = proto_complete(p, req->at);
        if (complete && !list_linked(&complete->entry.link))
            save_proto(p, complete, out);
        open_record(A_REQUEST, req->at, req->stage, out);
        write_u8(out, (uint8_t)(req->phase | (req->regenerates ? REGENERATES : 0)));
        write_u8(out, (uint8_t)req->priority);
        write_u16(out, req->chunks_written);
        write_i32(out, wait ? wait->x : 0);
        write_i32(out, wait ? wait->z : 0);
    }
}

static bool restore_request(pipeline *p, reader *in, cube_ref at, uint32_t stage_index) {
    const uint8_t marked = read_u8(in), phase = marked & ~REGENERATES, priority = read_u8(in);
    const uint16_t written = read_u16(in);
    const int32_t x = read_i32(in), z = read_i32(in);
    if (!read_expect(in, stage_index < p->graph.stage_count && phase < PHASES &&
                             priority <= WICK_MAX_PRIORITY && !cube_peek(at).request))
        return true;
    gen_request *req = request_create(p, at);
    if (!req)
        return false;
    req->stage = stage_index;
    req->priority = priority;
    req->chunks_written = written;
    req->regenerates = marked & REGENERATES;
    request_queue(p, req);
    if (phase == MADE)
        request_check_made(p, req);
    if (phase == BLOCKED)
        request_block(p, req);
    return phase != PARKED || request_park(p, req, x, z, false);
}

static void save_records(pipeline *p, writer *out) {
    LIST_EACH (link, &p->cubes.bricks)
        save_supplied_cubes(p, CONTAINER_OF(link, brick, link), out);
    save_lru(p, &p->cube_cache, out);
    save_lru(p, &p->small_items, out);
    save_lru(p, &p->slabs, out);
    LIST_EACH (link, &p->failures)
        save_failure(CONTAINER_OF(link, step_failure, link), out);
    save_requests(p, &p->made, NULL, out);
    for (uint32_t priority = 0; priority <= WICK_MAX_PRIORITY; priority++)
        save_requests(p, &p->queued[priority], NULL, out);
    save_requests(p, &p->blocked, NULL, out);
    LIST_EACH (link, &p->waits) {
        const chunk_wait *wait = CONTAINER_OF(link, chunk_wait, link);
        save_requests(p, &wait->requests, wait, out);
    }
    write_u8(out, END);
}

static wick_status restore_records(pipeline *p, reader *in, wick_error *error) {
    // Each leaves damage in the reader, and returns false when memory is refused.
    static bool (*const restorers[])(pipeline *, reader *, cube_ref, uint32_t) = {
        [A_PROTO_CUBE] = restore_proto, [A_SUPPLIED_CUBE] = restore_supplied,
        [A_PRODUCT] = restore_product,  [A_FAILURE] = restore_failure,
        [A_REQUEST] = restore_request,
    };
    for (uint8_t kind; (kind = read_u8(in)) != END && read_expect(in, kind <= A_REQUEST);) {
        cube_ref at;
        TRY(restore_cube(p, in, &at, error));
        if (!restorers[kind](p, in, at, read_u32(in)))
            return fail_memory(error);
    }
    return WICK_OK;
}

static void save_pipeline(pipeline *p, writer *out) {
    runners_stop(p);
    write_u64(out, p->w->handle);
    write_u64(out, p->handle);
    save_options(p, out);
    for (uint32_t i = 0; counter(p, i); i++)
        write_u64(out, *counter(p, i));
    LIST_EACH (link, &p->cubes.bricks)
        save_brick(p, CONTAINER_OF(link, brick, link), out);
    write_u8(out, END);
    save_records(p, out);
}

wick_status pipelines_save(wick_engine *engine, writer *out, wick_error *error) {
    (void)error;
    LIST_EACH (link, &engine_worlds(engine)->all) {
        pipeline *p = world_pipeline(CONTAINER_OF(link, world, link));
        if (p)
            save_pipeline(p, out);
    }
    return WICK_OK;
}

wick_status pipelines_restore(wick_engine *engine, reader *in, uint32_t version,
                              wick_error *error) {
    (void)version;
    while (in->left > 0 && !in->failed) {
        world *w = handle_peek(&engine->handles, read_u64(in), HANDLE_WORLD);
        const wick_handle handle = read_u64(in);
        if (!read_expect(in, w) || !w)
            break;
        TRY(restore_options(w, in, error));
        pipeline *p = world_pipeline(w);
        if (!read_expect(in, handle_claim(&engine->handles, handle, HANDLE_PIPELINE, p)))
            break;
        p->handle = handle;
        for (uint32_t i = 0; counter(p, i); i++)
            *counter(p, i) = read_u64(in);
        TRY(restore_bricks(p, in, error));
        TRY(restore_records(p, in, error));
    }
    return reader_status(in, "a pipeline", error);
}
