// The wick_gen_task that a stage sees, and the work before and after the stage's call.

#include "gen/execute.h"

#include "base/sized.h"
#include "gen/cache.h"
#include "gen/plan.h"
#include "gen/requests.h"

enum { MAX_IDLE_SCRATCH_BYTES = 1 << 20 };

typedef struct execution {
    wick_gen_task task; // first, so that the task's callbacks can cast it back
    const pipeline *p;
    const step *step_def;
    const gen_stage *of;
    job_scratch *scratch;
    uint32_t *contents;    // the proto-cube's
    uint32_t first_layer;  // of the task's blocks, in the cube
    const product *reused; // the cube's own slab, made earlier
    product *made;
    bool slab_only;
    bool out_of_memory;
    wick_status status; // the first failure, kept in case the stage does not return it
    wick_error cause;
} execution;

void scratch_init(job_scratch *scratch, const host_services *services) {
    *scratch = (job_scratch){.writes.services = services, .note.services = services};
}

void scratch_free(job_scratch *scratch, const host_services *services) {
    mem_free(services, scratch->inputs, scratch->input_capacity * sizeof *scratch->inputs);
    writer_free(&scratch->writes);
    writer_free(&scratch->note);
}

static wick_status fail_alloc(execution *ex) {
    ex->out_of_memory = true;
    return WICK_NO_MEMORY;
}

// The callbacks of wick_gen_task.

static execution *execution_of(const wick_gen_task *given) {
    return (execution *)given;
}

// Where a callback describes its failure: NULL after the first, which is the one reported.
static wick_error *first_cause(execution *ex) {
    return ex->status == WICK_OK ? &ex->cause : NULL;
}

static wick_status keep_status(execution *ex, wick_status status) {
    if (ex->status == WICK_OK)
        ex->status = status;
    return status;
}

static uint32_t *contents_of(execution *ex) {
    if (!ex->contents)
        ex->contents = mem_alloc_zeroed(ex->p->services, contents_bytes(&ex->p->graph));
    if (!ex->contents)
        fail_alloc(ex);
    return ex->contents;
}

static uint32_t *task_blocks(const wick_gen_task *given) {
    execution *ex = execution_of(given);
    if (ex->slab_only)
        return (uint32_t *)ex->made->bytes;
    uint32_t *contents = contents_of(ex);
    return contents ? contents + ex->first_layer * layer_cells(&ex->p->graph) : NULL;
}

static uint32_t *task_biomes(const wick_gen_task *given) {
    execution *ex = execution_of(given);
    if (ex->step_def->layered) {
        keep_status(ex, fail(first_cause(ex), WICK_INVALID, "a layered stage has no biomes"));
        return NULL;
    }
    uint32_t *contents = contents_of(ex);
    return contents ? contents + cube_cells(&ex->p->graph) : NULL;
}

static bool in_reach(int64_t offset, uint32_t before, uint32_t length, uint32_t after) {
    return offset >= -(int64_t)before && offset < (int64_t)length + after;
}

static wick_status defer_write(execution *ex, const wick_gen_write *asked) {
    const wick_gen_task *own = &ex->task;
    const wick_stage *limits = &ex->of->given;
    const int64_t x = (int64_t)asked->x - own->min_x, y = (int64_t)asked->y - own->min_y,
                  z = (int64_t)asked->z - own->min_z;
    if (ex->p->graph.flags & WICK_PIPELINE_COLUMNS && !in_reach(y, 0, own->layers, 0))
        return WICK_OK;
    if (!in_reach(x, limits->reach_x, own->side, limits->reach_x) ||
        !in_reach(y, limits->reach_down, own->layers, limits->reach_up) ||
        !in_reach(z, limits->reach_z, own->side, limits->reach_z))
        return fail(first_cause(ex), WICK_INVALID, "its write to %d, %d, %d is beyond its reach",
                    asked->x, asked->y, asked->z);
    if (asked->flags & ~WICK_WRITE_ONLY_OVER)
        return fail(first_cause(ex), WICK_UNSUPPORTED, "a write has the unknown flags 0x%x",
                    asked->flags);
    const deferred_write deferred = {(int16_t)x,   (int16_t)y, (int16_t)z, (uint16_t)asked->flags,
                                     asked->state, asked->over};
    write_bytes(&ex->scratch->writes, &deferred, sizeof deferred);
    return ex->scratch->writes.failed ? fail_alloc(ex) : WICK_OK;
}

static wick_status defer_writes(execution *ex, const wick_gen_write *writes, uint32_t count,
                                uint32_t stride) {
    wick_error *error = first_cause(ex);
    if (ex->of->first_step == ex->of->last_step)
        return fail(error, WICK_INVALID, "it calls write, but declares no reach");
    TRY(STRIDED_CHECK_INPUT(writes, count, stride, over, "the array of writes", error));
    if (count > WICK_MAX_TASK_WRITES - ex->scratch->writes.length / sizeof(deferred_write))
        return fail(error, WICK_LIMIT, "it writes more than the limit of %u blocks",
                    WICK_MAX_TASK_WRITES);
    for (uint32_t i = 0; i < count; i++) {
        wick_gen_write asked;
        strided_read(&asked, sizeof asked, writes, i, stride);
        TRY(defer_write(ex, &asked));
    }
    return WICK_OK;
}

static wick_status task_write(const wick_gen_task *given, const wick_gen_write *writes,
                              uint32_t count, uint32_t stride) {
    return keep_status(execution_of(given),
                       defer_writes(execution_of(given), writes, count, stride));
}

static wick_status append_note(execution *ex, const void *bytes, uint32_t length) {
    writer *note = &ex->scratch->note;
    if (ex->step_def->layered)
        return fail(first_cause(ex), WICK_INVALID, "a layered stage cannot publish a note");
    if (!bytes && length > 0)
        return fail(first_cause(ex), WICK_INVALID, "the bytes of its note are NULL");
    if (length > WICK_MAX_NOTE_BYTES - note->length)
        return fail(first_cause(ex), WICK_LIMIT, "its note passes the limit of %u bytes",
                    WICK_MAX_NOTE_BYTES);
    write_bytes(note, bytes, length);
    return note->failed ? fail_alloc(ex) : WICK_OK;
}

static wick_status task_publish(const wick_gen_task *given, const void *bytes, uint32_t length) {
    return keep_status(execution_of(given), append_note(execution_of(given), bytes, length));
}

// Before the job, with the lock.

static bool comes_before(const wick_gen_input *a, const wick_gen_input *b) {
    if (a->need != b->need || a->y != b->y)
        return a->need != b->need ? a->need < b->need : a->y < b->y;
    return a->z != b->z ? a->z < b->z : a->x < b->x;
}

// For a step that applies writes, the input's note holds the neighbour's writes.
static void add_input(execution *ex, uint32_t need_index, const product *held) {
    const step_graph *graph = &ex->p->graph;
    const step *producer = &graph->steps[held->step];
    const cube_pos at = cube_position(held->entry.at);
    const bool writes = ex->step_def->applies_writes;
    wick_gen_input input = {.need = need_index, .x = at.x, .y = at.y, .z = at.z};
    input.note_bytes = writes ? held->body_bytes : held->note_bytes;
    if (input.note_bytes)
        input.note = held->bytes + (writes ? 0 : held->body_bytes);
    if (producer->slab_layers) {
        input.slab = (const uint32_t *)held->bytes;
        input.min_y = cube_corner(graph, at).y + (int32_t)producer->slab_first;
        input.layers = producer->slab_layers;
    }
    if (!input.note && !input.slab)
        return;
    job_scratch *scratch = ex->scratch;
    if (!mem_reserve(ex->p->services, &scratch->inputs, &scratch->input_capacity,
                     ex->task.input_count + 1, sizeof input)) {
        fail_alloc(ex);
        return;
    }
    // An insertion sort, as the cubes are visited nearly in order.
    uint32_t slot = ex->task.input_count++;
    for (; slot > 0 && comes_before(&input, &scratch->inputs[slot - 1]); slot--)
        scratch->inputs[slot] = scratch->inputs[slot - 1];
    scratch->inputs[slot] = input;
    ex->task.inputs = scratch->inputs;
}

static void gather_inputs(pipeline *p, execution *ex, cube_pos at) {
    for (uint32_t i = 0; i < ex->step_def->need_count; i++) {
        const need *of = &ex->step_def->needs[i];
        if (p->held[of->producer] == 0)
            continue;
        for (word_iter s = word_iter_begin(box_at(at, &of->producers));
             word_iter_next(&p->cubes, &s);)
            for (uint64_t left = word_flagged(&s, of->producer, HELD); left; left &= left - 1)
                add_input(ex, i, product_find(word_cube(&s, left), of->producer));
    }
}

static void begin(execution *ex, pipeline *p, const gen_job *taken, job_scratch *scratch) {
    const step_graph *graph = &p->graph;
    const step *step_def = &graph->steps[taken->step];
    ex->p = p;
    ex->step_def = step_def;
    ex->of = &graph->stages[step_def->stage];
    ex->scratch = scratch;
    ex->slab_only = !taken->proto;
    ex->contents = taken->proto ? taken->proto->contents : NULL;
    ex->reused = taken->proto && step_def->slab_only && step_def->keeps_product
                     ? product_find(taken->at, taken->step)
                     : NULL;
    ex->made = NULL;
    ex->out_of_memory = false;
    ex->status = WICK_OK;
    scratch->writes.length = scratch->note.length = 0;
    scratch->writes.failed = scratch->note.failed = false;

    const uint32_t left_out = ex->reused ? step_def->slab_layers : 0;
    ex->first_layer = ex->slab_only ? step_def->slab_first : step_def->slab_first ? 0 : left_out;
    const cube_pos at = cube_position(taken->at), corner = cube_corner(graph, at);
    ex->task =
        (wick_gen_task){.size = sizeof ex->task,
                        .stage = step_def->stage,
                        .x = at.x,
                        .y = at.y,
                        .z = at.z,
                        .min_x = corner.x,
                        .min_y = corner.y + (int32_t)ex->first_layer,
                        .min_z = corner.z,
                        .side = graph->side,
                        .layers = ex->slab_only ? step_def->slab_layers : graph->height - left_out,
                        .input_stride = sizeof(wick_gen_input),
                        .blocks = task_blocks,
                        .biomes = task_biomes,
                        .write = task_write,
                        .publish = task_publish};
    gather_inputs(p, ex, at);
}

// The job itself, without the lock.

static void apply_writes(execution *ex, const wick_gen_input *from) {
    const wick_gen_task *own = &ex->task;
    const int32_t side = (int32_t)own->side;
    const cube_pos shift = {(from->x - own->x) * side, (from->y - own->y) * side,
                            (from->z - own->z) * side};
    const deferred_write *writes = from->note;
    for (size_t i = 0; i < from->note_bytes / sizeof *writes; i++) {
        const uint32_t x = (uint32_t)(writes[i].x + shift.x), y = (uint32_t)(writes[i].y + shift.y),
                       z = (uint32_t)(writes[i].z + shift.z);
        if (x >= own->side || y >= own->layers || z >= own->side)
            continue;
        if (!contents_of(ex))
            return;
        uint32_t *cell = &ex->contents[(y * own->side + z) * own->side + x];
        if (!(writes[i].flags & WICK_WRITE_ONLY_OVER) || *cell == writes[i].over)
            *cell = writes[i].state;
    }
}

// Zeroes the blocks for a layered stage, and copies in its slab if that was made earlier.
static void clear_layers(execution *ex, uint32_t step_index) {
    const step_graph *graph = &ex->p->graph;
    const size_t bytes = slab_bytes(graph, step_index);
    if (ex->slab_only) {
        ex->made = product_create(ex->p, bytes, 0);
        if (ex->made)
            memset(ex->made->bytes, 0, bytes);
        else
            fail_alloc(ex);
        return;
    }
    if (ex->contents)
        memset(ex->contents, 0, cube_cells(graph) * sizeof *ex->contents);
    if (ex->reused && contents_of(ex))
        memcpy(ex->contents + ex->step_def->slab_first * layer_cells(graph), ex->reused->bytes,
               bytes);
}

static void call_stage(execution *ex) {
    wick_error theirs;
    theirs.message[0] = '\0';
    const wick_stage *given = &ex->of->given;
    wick_status answer;
    CALL_HOST(ex->p->services->tracker, CALLBACK_STAGE,
              answer = given->run(given->context, &ex->task, &theirs));
    if (answer == WICK_OK)
        return;
    theirs.message[sizeof theirs.message - 1] = '\0';
    if (theirs.message[0])
        error_set(first_cause(ex), answer, "%s", theirs.message);
    else
        error_set(first_cause(ex), answer, "it failed with status %d", answer);
    keep_status(ex, answer);
}

static void make_product(execution *ex, uint32_t step_index) {
    const step_graph *graph = &ex->p->graph;
    const writer *writes = &ex->scratch->writes, *note = &ex->scratch->note;
    const size_t slab = slab_bytes(graph, step_index), body = slab + writes->length;
    if (body + note->length == 0)
        return;
    product *made = ex->made = product_create(ex->p, body, note->length);
    if (!made) {
        fail_alloc(ex);
        return;
    }
    if (writes->length)
        memcpy(made->bytes, writes->bytes, body);
    else if (ex->contents)
        memcpy(made->bytes, ex->contents + ex->step_def->slab_first * layer_cells(graph), slab);
    else
        memset(made->bytes, 0, slab);
    if (note->length)
        memcpy(made->bytes + body, note->bytes, note->length);
}

static bool is_ok(const execution *ex) {
    return ex->status == WICK_OK && !ex->out_of_memory;
}

static void perform(execution *ex, uint32_t step_index) {
    const step *step_def = ex->step_def;
    if (step_def->applies_writes) {
        for (uint32_t i = 0; i < ex->task.input_count && is_ok(ex); i++)
            apply_writes(ex, &ex->task.inputs[i]);
        return;
    }
    if (step_def->layered)
        clear_layers(ex, step_index);
    if (is_ok(ex) && ex->task.layers > 0)
        call_stage(ex);
    if (is_ok(ex) && step_def->read_by && step_def->keeps_product && !ex->slab_only && !ex->reused)
        make_product(ex, step_index);
}

// After the job, with the lock.

static void count_run(pipeline *p, const execution *ex, const gen_job *taken) {
    wick_stage_stats *totals = &p->totals[ex->step_def->stage];
    totals->runs += !ex->slab_only;
    totals->repeats += !ex->slab_only && cube_has(taken->at, taken->step, RAN);
    totals->slab_runs += ex->slab_only;
    totals->slabs_reused += ex->reused != NULL;
    totals->cells += ex->task.layers * layer_cells(&p->graph);
}

static void record_success(pipeline *p, const execution *ex, gen_job *taken) {
    const gen_job was = *taken;
    if (!ex->step_def->applies_writes)
        count_run(p, ex, taken);
    if (ex->slab_only || ex->step_def->keeps_product)
        product_keep(p, was.at, was.step, ex->made);
    plan_end_job(p, taken);
    cache_step_ended(p, was.at, was.step, !ex->slab_only);
    if (!was.proto)
        return;
    if (++was.proto->level == was.proto->goal)
        proto_unpin(p, was.proto);
    // The look-up is often a cache miss, so it is made only if this step can complete a request.
    gen_request *req = p->final_steps >> was.step & 1 ? cube_peek(was.at).request : NULL;
    if (req && req->phase == ACTIVE && request_check_made(p, req))
        condvar_signal(&p->host_needed);
}

// Also destroys the proto-cube, which the stage may have left half changed.
static void record_failure(pipeline *p, execution *ex, gen_job *taken) {
    const gen_job was = *taken;
    product_destroy(p, ex->made);
    plan_drop(p);
    plan_end_job(p, taken);
    if (was.proto)
        proto_destroy(p, was.proto);
    if (!ex->out_of_memory)
        error_prefix(&ex->cause, "stage %u (%s) of cube %d, %d, %d", ex->task.stage, ex->of->name,
                     ex->task.x, ex->task.y, ex->task.z);
    if (ex->out_of_memory || !pipeline_add_failure(p, was.at, was.step, &ex->cause))
        p->out_of_memory = true;
    condvar_signal(&p->host_needed);
}

void execute_job(pipeline *p, gen_job *taken, job_scratch *scratch) {
    execution ex;
    begin(&ex, p, taken, scratch);
    p->running++;
    mutex_unlock(&p->lock);
    perform(&ex, taken->step);
    if (scratch->writes.capacity + scratch->note.capacity > MAX_IDLE_SCRATCH_BYTES) {
        writer_free(&scratch->writes);
        writer_free(&scratch->note);
    }
    mutex_lock(&p->lock);
    p->running--;
    if (taken->proto && !taken->proto->contents) {
        taken->proto->empty_level = taken->step;
        proto_adopt(p, taken->proto, ex.contents);
    }
    if (is_ok(&ex))
        record_success(p, &ex, taken);
    else
        record_failure(p, &ex, taken);
    cache_evict(p);
    if (p->runners_stalled > 0)
        condvar_broadcast(&p->job_ended);
}
