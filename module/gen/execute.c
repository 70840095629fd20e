#include "gen/attempt.h"

#include "base/sized.h"
#include "gen/kept.h"
#include "gen/plan.h"
#include "gen/requests.h"

typedef struct attempt {
    wick_gen_task task; // first, as the stage hands it back
    const pipeline *p;
    const step *doing;
    const stage *of;
    scratch *room;
    uint32_t *contents;    // the draft's
    uint32_t first_layer;  // of the task's blocks, in the cube
    const product *reused; // the cube's own slab, made earlier
    product *made;
    bool slab_alone;
    bool short_of_memory;
    wick_status status; // the first failure, which is kept here as a stage may fail to pass it on
    wick_error cause;
} attempt;

void scratch_init(scratch *room, const host_services *services) {
    *room = (scratch){.writes.services = services, .note.services = services};
}

void scratch_free(scratch *room, const host_services *services) {
    mem_free(services, room->inputs, room->input_capacity * sizeof *room->inputs);
    writer_free(&room->writes);
    writer_free(&room->note);
}

static wick_status run_short(attempt *work) {
    work->short_of_memory = true;
    return WICK_NO_MEMORY;
}

// The calls of a task.

static attempt *attempt_of(const wick_gen_task *given) {
    return (attempt *)given;
}

// Where a call puts the cause of its failure: nowhere, if there has been one.
static wick_error *first_cause(attempt *work) {
    return work->status == WICK_OK ? &work->cause : NULL;
}

static wick_status remember(attempt *work, wick_status status) {
    if (work->status == WICK_OK)
        work->status = status;
    return status;
}

static uint32_t *contents_of(attempt *work) {
    if (!work->contents)
        work->contents = mem_alloc_zeroed(work->p->services, contents_bytes(&work->p->how));
    if (!work->contents)
        run_short(work);
    return work->contents;
}

static uint32_t *lend_blocks(const wick_gen_task *given) {
    attempt *work = attempt_of(given);
    if (work->slab_alone)
        return (uint32_t *)work->made->bytes;
    uint32_t *contents = contents_of(work);
    return contents ? contents + work->first_layer * layer_cells(&work->p->how) : NULL;
}

static uint32_t *lend_biomes(const wick_gen_task *given) {
    attempt *work = attempt_of(given);
    if (work->doing->layered) {
        remember(work, fail(first_cause(work), WICK_INVALID, "a layered stage has no biomes"));
        return NULL;
    }
    uint32_t *contents = contents_of(work);
    return contents ? contents + cube_cells(&work->p->how) : NULL;
}

static bool in_reach(int64_t offset, uint32_t before, uint32_t length, uint32_t after) {
    return offset >= -(int64_t)before && offset < (int64_t)length + after;
}

static wick_status freeze_write(attempt *work, const wick_gen_write *asked) {
    const wick_gen_task *own = &work->task;
    const wick_stage *limits = &work->of->given;
    const int64_t x = (int64_t)asked->x - own->min_x, y = (int64_t)asked->y - own->min_y,
                  z = (int64_t)asked->z - own->min_z;
    if (work->p->how.flags & WICK_PIPELINE_COLUMNS && !in_reach(y, 0, own->layers, 0))
        return WICK_OK;
    if (!in_reach(x, limits->reach_x, own->side, limits->reach_x) ||
        !in_reach(y, limits->reach_down, own->layers, limits->reach_up) ||
        !in_reach(z, limits->reach_z, own->side, limits->reach_z))
        return fail(first_cause(work), WICK_INVALID, "its write to %d, %d, %d is beyond its reach",
                    asked->x, asked->y, asked->z);
    if (asked->flags & ~WICK_WRITE_ONLY_OVER)
        return fail(first_cause(work), WICK_UNSUPPORTED, "a write has the unknown flags 0x%x",
                    asked->flags);
    const frozen_write frozen = {(int16_t)x,   (int16_t)y, (int16_t)z, (uint16_t)asked->flags,
                                 asked->state, asked->over};
    write_bytes(&work->room->writes, &frozen, sizeof frozen);
    return work->room->writes.failed ? run_short(work) : WICK_OK;
}

static wick_status freeze_writes(attempt *work, const wick_gen_write *writes, uint32_t count,
                                 uint32_t stride) {
    wick_error *error = first_cause(work);
    if (work->of->first_step == work->of->last_step)
        return fail(error, WICK_INVALID, "it calls write, but declares no reach");
    TRY(STRIDED_CHECK_INPUT(writes, count, stride, over, "the array of writes", error));
    if (count > WICK_MAX_TASK_WRITES - work->room->writes.length / sizeof(frozen_write))
        return fail(error, WICK_LIMIT, "it writes more than the limit of %u blocks",
                    WICK_MAX_TASK_WRITES);
    for (uint32_t i = 0; i < count; i++) {
        wick_gen_write asked;
        strided_read(&asked, sizeof asked, writes, i, stride);
        TRY(freeze_write(work, &asked));
    }
    return WICK_OK;
}

static wick_status take_writes(const wick_gen_task *given, const wick_gen_write *writes,
                               uint32_t count, uint32_t stride) {
    return remember(attempt_of(given), freeze_writes(attempt_of(given), writes, count, stride));
}

static wick_status freeze_note(attempt *work, const void *bytes, uint32_t length) {
    writer *note = &work->room->note;
    if (work->doing->layered)
        return fail(first_cause(work), WICK_INVALID, "a layered stage cannot publish a note");
    if (!bytes && length > 0)
        return fail(first_cause(work), WICK_INVALID, "the bytes of its note are NULL");
    if (length > WICK_MAX_NOTE_BYTES - note->length)
        return fail(first_cause(work), WICK_LIMIT, "its note passes the limit of %u bytes",
                    WICK_MAX_NOTE_BYTES);
    write_bytes(note, bytes, length);
    return note->failed ? run_short(work) : WICK_OK;
}

static wick_status take_note(const wick_gen_task *given, const void *bytes, uint32_t length) {
    return remember(attempt_of(given), freeze_note(attempt_of(given), bytes, length));
}

// Before the job, with the lock.

static bool comes_before(const wick_gen_input *a, const wick_gen_input *b) {
    if (a->need != b->need || a->y != b->y)
        return a->need != b->need ? a->need < b->need : a->y < b->y;
    return a->z != b->z ? a->z < b->z : a->x < b->x;
}

// A step that takes writes gets them in place of a note.
static void add_input(attempt *work, uint32_t need_index, const product *held) {
    const recipe *how = &work->p->how;
    const step *maker = &how->steps[held->step];
    const spot at = place_spot(held->item.at);
    const bool writes = work->doing->takes_writes;
    wick_gen_input input = {.need = need_index, .x = at.x, .y = at.y, .z = at.z};
    input.note_bytes = writes ? held->body_bytes : held->note_bytes;
    if (input.note_bytes)
        input.note = held->bytes + (writes ? 0 : held->body_bytes);
    if (maker->slab_layers) {
        input.slab = (const uint32_t *)held->bytes;
        input.min_y = cube_corner(how, at).y + (int32_t)maker->slab_first;
        input.layers = maker->slab_layers;
    }
    if (!input.note && !input.slab)
        return;
    scratch *room = work->room;
    if (!mem_reserve(work->p->services, &room->inputs, &room->input_capacity,
                     work->task.input_count + 1, sizeof input)) {
        run_short(work);
        return;
    }
    // Spans come nearly in order.
    uint32_t slot = work->task.input_count++;
    for (; slot > 0 && comes_before(&input, &room->inputs[slot - 1]); slot--)
        room->inputs[slot] = room->inputs[slot - 1];
    room->inputs[slot] = input;
    work->task.inputs = room->inputs;
}

static void gather_inputs(pipeline *p, attempt *work, spot at) {
    for (uint32_t i = 0; i < work->doing->need_count; i++) {
        const need *of = &work->doing->needs[i];
        if (p->held[of->maker] == 0)
            continue;
        for (span s = span_before(region_around(at, &of->makers)); span_next(&p->cubes, &s);)
            for (uint64_t left = span_marked(&s, of->maker, HELD); left; left &= left - 1)
                add_input(work, i, product_find(span_place(&s, left), of->maker));
    }
}

static void begin(attempt *work, pipeline *p, const job *taken, scratch *room) {
    const recipe *how = &p->how;
    const step *doing = &how->steps[taken->step];
    work->p = p;
    work->doing = doing;
    work->of = &how->stages[doing->stage];
    work->room = room;
    work->slab_alone = !taken->onto;
    work->contents = taken->onto ? taken->onto->contents : NULL;
    work->reused = taken->onto && doing->slab_alone && doing->freezes
                       ? product_find(taken->at, taken->step)
                       : NULL;
    work->made = NULL;
    work->short_of_memory = false;
    work->status = WICK_OK;
    room->writes.length = room->note.length = 0;
    room->writes.failed = room->note.failed = false;

    const uint32_t left_out = work->reused ? doing->slab_layers : 0;
    work->first_layer = work->slab_alone ? doing->slab_first : doing->slab_first ? 0 : left_out;
    const spot at = place_spot(taken->at), corner = cube_corner(how, at);
    work->task =
        (wick_gen_task){.size = sizeof work->task,
                        .stage = doing->stage,
                        .x = at.x,
                        .y = at.y,
                        .z = at.z,
                        .min_x = corner.x,
                        .min_y = corner.y + (int32_t)work->first_layer,
                        .min_z = corner.z,
                        .side = how->side,
                        .layers = work->slab_alone ? doing->slab_layers : how->height - left_out,
                        .input_stride = sizeof(wick_gen_input),
                        .blocks = lend_blocks,
                        .biomes = lend_biomes,
                        .write = take_writes,
                        .publish = take_note};
    gather_inputs(p, work, at);
}

// The job itself, without the lock.

static void apply_writes(attempt *work, const wick_gen_input *from) {
    const wick_gen_task *own = &work->task;
    const int32_t side = (int32_t)own->side;
    const spot shift = {(from->x - own->x) * side, (from->y - own->y) * side,
                        (from->z - own->z) * side};
    const frozen_write *writes = from->note;
    for (size_t i = 0; i < from->note_bytes / sizeof *writes; i++) {
        const uint32_t x = (uint32_t)(writes[i].x + shift.x), y = (uint32_t)(writes[i].y + shift.y),
                       z = (uint32_t)(writes[i].z + shift.z);
        if (x >= own->side || y >= own->layers || z >= own->side)
            continue;
        if (!contents_of(work))
            return;
        uint32_t *cell = &work->contents[(y * own->side + z) * own->side + x];
        if (!(writes[i].flags & WICK_WRITE_ONLY_OVER) || *cell == writes[i].over)
            *cell = writes[i].state;
    }
}

// Gives a layered stage blocks that are 0, beside a slab that has been made.
static void clear_layers(attempt *work, uint32_t step_index) {
    const recipe *how = &work->p->how;
    const size_t bytes = slab_bytes(how, step_index);
    if (work->slab_alone) {
        work->made = product_create(work->p, bytes, 0);
        if (work->made)
            memset(work->made->bytes, 0, bytes);
        else
            run_short(work);
        return;
    }
    if (work->contents)
        memset(work->contents, 0, cube_cells(how) * sizeof *work->contents);
    if (work->reused && contents_of(work))
        memcpy(work->contents + work->doing->slab_first * layer_cells(how), work->reused->bytes,
               bytes);
}

static void call_stage(attempt *work) {
    wick_error theirs;
    theirs.message[0] = '\0';
    const wick_stage *given = &work->of->given;
    wick_status answer;
    CALL_HOST(work->p->services->tracker, CALLBACK_STAGE,
              answer = given->run(given->context, &work->task, &theirs));
    if (answer == WICK_OK)
        return;
    theirs.message[sizeof theirs.message - 1] = '\0';
    if (theirs.message[0])
        error_set(first_cause(work), answer, "%s", theirs.message);
    else
        error_set(first_cause(work), answer, "it failed with status %d", answer);
    remember(work, answer);
}

static void freeze_product(attempt *work, uint32_t step_index) {
    const recipe *how = &work->p->how;
    const writer *writes = &work->room->writes, *note = &work->room->note;
    const size_t slab = slab_bytes(how, step_index), body = slab + writes->length;
    if (body + note->length == 0)
        return;
    product *made = work->made = product_create(work->p, body, note->length);
    if (!made) {
        run_short(work);
        return;
    }
    if (writes->length)
        memcpy(made->bytes, writes->bytes, body);
    else if (work->contents)
        memcpy(made->bytes, work->contents + work->doing->slab_first * layer_cells(how), slab);
    else
        memset(made->bytes, 0, slab);
    if (note->length)
        memcpy(made->bytes + body, note->bytes, note->length);
}

static bool going_well(const attempt *work) {
    return work->status == WICK_OK && !work->short_of_memory;
}

static void perform(attempt *work, uint32_t step_index) {
    const step *doing = work->doing;
    if (doing->takes_writes) {
        for (uint32_t i = 0; i < work->task.input_count && going_well(work); i++)
            apply_writes(work, &work->task.inputs[i]);
        return;
    }
    if (doing->layered)
        clear_layers(work, step_index);
    if (going_well(work) && work->task.layers > 0)
        call_stage(work);
    if (going_well(work) && doing->read_by && doing->freezes && !work->slab_alone && !work->reused)
        freeze_product(work, step_index);
}

// After the job, with the lock.

static void count_run(pipeline *p, const attempt *work, const job *taken) {
    wick_stage_stats *totals = &p->totals[work->doing->stage];
    totals->runs += !work->slab_alone;
    totals->repeats += !work->slab_alone && place_has(taken->at, taken->step, RAN);
    totals->slab_runs += work->slab_alone;
    totals->slabs_reused += work->reused != NULL;
    totals->cells += work->task.layers * layer_cells(&p->how);
}

static void succeed(pipeline *p, const attempt *work, job *taken) {
    const job was = *taken;
    if (!work->doing->takes_writes)
        count_run(p, work, taken);
    if (work->slab_alone || work->doing->freezes)
        product_keep(p, was.at, was.step, work->made);
    plan_end_job(p, taken);
    kept_step_ended(p, was.at, was.step, !work->slab_alone);
    if (!was.onto)
        return;
    if (++was.onto->level == was.onto->goal)
        draft_rest(p, was.onto);
    // A request that is far down the queue would be a cache miss.
    request *wanted = p->meeting_steps >> was.step & 1 ? place_peek(was.at).request : NULL;
    if (wanted && wanted->phase == ACTIVE && request_check_made(p, wanted))
        condvar_signal(&p->host_needed);
}

// The draft goes too, as the stage may have changed some of it.
static void give_up(pipeline *p, attempt *work, job *taken) {
    const job was = *taken;
    product_destroy(p, work->made);
    plan_drop(p);
    plan_end_job(p, taken);
    if (was.onto)
        draft_destroy(p, was.onto);
    if (!work->short_of_memory)
        error_prefix(&work->cause, "stage %u (%s) of cube %d, %d, %d", work->task.stage,
                     work->of->name, work->task.x, work->task.y, work->task.z);
    if (work->short_of_memory || !pipeline_add_failure(p, was.at, was.step, &work->cause))
        p->short_of_memory = true;
    condvar_signal(&p->host_needed);
}

void attempt_job(pipeline *p, job *taken, scratch *room) {
    attempt work;
    begin(&work, p, taken, room);
    p->running++;
    mutex_unlock(&p->lock);
    perform(&work, taken->step);
    mutex_lock(&p->lock);
    p->running--;
    if (taken->onto && !taken->onto->contents)
        draft_adopt(p, taken->onto, work.contents);
    if (going_well(&work))
        succeed(p, &work, taken);
    else
        give_up(p, &work, taken);
    kept_trim(p);
    if (p->runners_stalled > 0)
        condvar_broadcast(&p->job_ended);
}
