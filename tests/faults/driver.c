#include "driver.h"

#include <errno.h>
#include <unistd.h>

#define FAILS .can_fail = true, .status = WICK_HOST_FAILED

const callback_facts callback_table[CALLBACKS] = {
    [AT_ALLOCATE] = {"allocate", "the allocator", WICK_NO_MEMORY, .can_fail = true,
                     .may_pass = true},
    [AT_DEALLOCATE] = {"deallocate", .caller = "the allocator"},
    [AT_LOG] = {"log", .caller = "the log"},
    [AT_CLOCK] = {"now", .caller = "the clock"},
    [AT_SUBMIT] = {"submit", "the executor", .can_fail = true, .may_pass = true},
    [AT_THREAD_START] = {"pthread_create", NULL, .can_fail = true, .may_pass = true},
    [AT_DESCRIBE] = {"describe", "the registry", FAILS},
    [AT_NAME_OF] = {"name_of", "the registry", FAILS},
    [AT_ID_OF] = {"id_of", "the registry", FAILS},
    [AT_ACQUIRE] = {"acquire", "a supplier", FAILS},
    [AT_RELEASE] = {"release", .caller = "a supplier"},
    [AT_VIEW_BLOCKS] = {"view_blocks", "a supplier", FAILS},
    [AT_VIEW_LIGHT] = {"view_light", "a supplier", FAILS},
    [AT_WRITE_SECTION] = {"write_section", "a supplier", FAILS},
    [AT_WRITE_CELLS] = {"write_cells", "a supplier", FAILS},
    [AT_READ_BIOMES] = {"read_biomes", "a supplier", FAILS},
    [AT_WRITE_BIOMES] = {"write_biomes", "a supplier", FAILS},
    [AT_LIST_PAYLOADS] = {"list_payloads", "a supplier", FAILS},
    [AT_WRITE_PAYLOAD] = {"write_payload", "a supplier", FAILS},
    [AT_DELIVER] = {"deliver", "deliver", FAILS},
    [AT_WRITE] = {"write", "a write function", FAILS},
    // A chunk that cannot be encoded to keep within a budget stays decoded.
    [AT_ENCODE] = {"encode", "a codec", FAILS, .may_pass = true},
    [AT_DECODE] = {"decode", "a codec", FAILS},
    [AT_TAKE] = {"take", "a taker", FAILS},
    [AT_MISSING] = {"missing", .caller = "missing"},
    [AT_STAGE] = {"stage", "a generation stage", .can_fail = true, .status = WICK_SYSTEM},
};

// A sanitizer must see each thread start, and may be linked into the program itself.
static int start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                        void *argument) {
    void *symbol = dlsym(RTLD_DEFAULT, "__interceptor_pthread_create");
    symbol = symbol ? symbol : dlsym(RTLD_NEXT, "pthread_create");
    __typeof__(start_thread) *real;
    memcpy(&real, &symbol, sizeof real);
    return real(thread, attributes, run, argument);
}

// The program exports this, so the module finds it before the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    return must_fail(AT_THREAD_START) ? EAGAIN : start_thread(thread, attributes, run, argument);
}

// Starts a detached thread, which no injected fault stops.
static void start_host_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    if (start_thread(&thread, NULL, run, argument) != 0)
        abort();
    pthread_detach(thread);
}

// It counts sleeps and reads no clock, so a suspended program is not taken for a stuck one.
static void *watch(void *unused) {
    (void)unused;
    for (long seen = -1, seconds = 0; seconds < 30; seconds++) {
        sleep(1);
        const long calls = callback_count(UINT32_MAX);
        seconds = calls == seen ? seconds : 0;
        seen = calls;
    }
    fprintf(stderr, "deadlock, in or after the callback %s\n", callback_table[faults.latest].name);
    abort();
}

void start_watchdog(void) {
    start_host_thread(watch, NULL);
}

// It stands still, so that no choice of the module's depends on the machine's speed.
static uint64_t now(void *context) {
    (void)context;
    must_fail(AT_CLOCK);
    return 1;
}

static void *run_task(void *context) {
    const held_task mine = *(held_task *)context;
    free(context);
    mine.run(mine.task);
    return NULL;
}

static wick_status submit(void *executor, void (*run)(void *task), void *task) {
    MAY_FAIL(AT_SUBMIT);
    if (executor)
        return deferred_submit(executor, run, task);
    held_task *next = must_allocate(1, sizeof *next);
    *next = (held_task){run, task};
    start_host_thread(run_task, next);
    return WICK_OK;
}

static callback failing;

void driver_inject(callback at, long nth, bool lasting) {
    failing = at;
    inject_fault(ONLY(at), nth, lasting);
}

// A later call reports a failed stage or background task, so several may fail after faults stop.
enum { MAX_LATE_ERRORS = 20 };

bool driver_must_repeat(driver *d, wick_status status, const char *file, int line) {
    if (status == WICK_BUSY && strstr(d->error.message, "the executor still holds tasks")) {
        sched_yield();
        return true;
    }
    const callback_facts *armed = &callback_table[failing];
    if (status == WICK_OK) {
        d->errors_of_step = 0;
        d->failures_before_step = faults.injected;
        pthread_mutex_lock(&d->lock);
        d->shared = d->latest;
        pthread_mutex_unlock(&d->lock);
        return false;
    }
    const bool may_be_late = d->workers != NO_WORKERS || failing == AT_STAGE;
    const bool caused = faults.injected > (may_be_late ? 0 : d->failures_before_step);
    require(caused && status == armed->status && d->error.status == status && d->error.message[0] &&
                d->errors_of_step < MAX_LATE_ERRORS,
            "%s:%d: status %d after %ld failures of %s, and %d tries: %s", file, line, status,
            faults.injected, armed->name, d->errors_of_step, d->error.message);
    d->error = (wick_error){0};
    d->errors++;
    d->failures_before_step = faults.injected;
    if (d->gives_up)
        longjmp(d->exit, 1);
    // A lasting failure meets the second try too.
    if (++d->errors_of_step == 2 || d->errors > 2)
        stop_faults();
    return true;
}

void driver_record(driver *d, const void *bytes, size_t length) {
    d->digest += XXH3_64bits(bytes, length);
}

void keep_module_loaded(void) {
    setenv("WICK_OPEN_IN_PLACE", "1", 1);
    require(dlopen(required_env("WICK_MODULE"), RTLD_NOW), "%s", dlerror());
}

void driver_open(driver *d, uint64_t kept_bytes) {
    const host_options options = {.workers = d->workers == NO_WORKERS ? 0 : 3,
                                  .kept_bytes = kept_bytes,
                                  .quirks.unknown_state = UNKNOWN_STATE,
                                  .submit = d->workers == HOST_EXECUTOR ? submit : NULL,
                                  .executor = d->holds_tasks,
                                  .now = now};
    STEP(host_try_open(d->host, options, &d->error));
    d->bound = true;
}

void driver_swap(driver *d) {
    d->swapping = true;
    // A hook calls the engine, which only a swap in one call refuses from start to end.
    if (faults.hook) {
        STEP(host_try_swap_by(d->host, SWAP_AT_ONCE, &d->error));
    } else {
        STEP(host_try_swap_by(d->host, SWAP_IN_STEPS, &d->error));
        STEP(host_try_swap_by(d->host, SWAP_BY_EXPORT, &d->error));
    }
    d->swapping = false;
}

static void take_event(test_world *w, const wick_event *event) {
    driver *d = w->context;
    switch (event->kind) {
    case WICK_EVENT_CUBE_FAILED:
        d->cube_failure.status = (wick_status)event->value;
        snprintf(d->cube_failure.message, sizeof d->cube_failure.message, "%s",
                 (const char *)event->data);
        break;
    // Each of these must come exactly once, whatever fails.
    case WICK_EVENT_EDIT_PROGRESS:
    case WICK_EVENT_HEIGHTMAP:
        driver_record(d, event, offsetof(wick_event, data));
        break;
    case WICK_EVENT_EDIT_WRITTEN:
    case WICK_EVENT_EDIT_CANCELLED:
    case WICK_EVENT_EDIT_FAILED:
    case WICK_EVENT_EDIT_LIT:
    case WICK_EVENT_EDIT_SKIPPED:
    case WICK_EVENT_PAYLOAD_DROPPED:
    case WICK_EVENT_CHUNK_RESET:
    case WICK_EVENT_CUBE_READY:
        driver_record(d, event, offsetof(wick_event, data));
        driver_record(d, &event->value, sizeof event->value);
        driver_record(d, event->data, event->data_bytes);
        break;
    default:
        break;
    }
}

// A cube's failure counts as that of the tick, and is cleared by `retry`.
static wick_status tick_and_poll(driver *d, const wick_tick *limits, wick_tick_report *report) {
    wick_status status =
        d->host->worlds.tick(d->host->loader.engine, d->latest.world, limits, report, &d->error);
    d->cube_failure.status = WICK_OK;
    d->world->handle = d->latest.world;
    if (status == WICK_OK)
        status = world_try_poll_all(d->world, 32, &d->error);
    if (d->cube_failure.status == WICK_OK)
        return status;
    assert_ok(CALL(d->host, gen.retry, d->latest.pipeline));
    d->error = d->cube_failure;
    return d->cube_failure.status;
}

void driver_tick(driver *d, uint64_t units) {
    STEP(tick_and_poll(d, SIZED(wick_tick, .units = units), NULL));
}

void driver_settle(driver *d) {
    wick_tick_report report = {.size = sizeof report};
    do {
        STEP(tick_and_poll(d, SIZED(wick_tick, .flags = WICK_TICK_WAIT), &report));
    } while (atomic_exchange(&d->noticed, false));
    assert_int_equal(report.pending, 0);
}

static test_world *make_world(driver *d) {
    const model extent = {
        .width = SIDE, .depth = SIDE, .height = HEIGHT, .views = VIEWS_OF_16_BITS, .repeats = true};
    test_world *w = world_new(extent, true, true);
    memset(w->blocks.present, true, CHUNKS);
    w->supplier.flags = WICK_SUPPLIER_CONCURRENT | WICK_SUPPLIER_CONCURRENT_WRITES;
    w->supplier.most_bits = WICK_NO_PALETTE;
    w->supplier.direct_bits = 16;
    w->supplier.heightmaps = WICK_BLOCK_HEIGHTMAP(1);
    w->host = d->host;
    w->listen = take_event;
    w->context = d;
    return w;
}

void driver_record_world(driver *d) {
    const model *blocks = &d->world->blocks;
    const size_t first = model_index(blocks, 0, 0, 0), count = CHUNKS * 256 * HEIGHT;
    driver_record(d, blocks->cells + first, count * sizeof *blocks->cells);
    driver_record(d, blocks->payloads + first, count);
    driver_record(d, blocks->biomes, count / 64 * sizeof *blocks->biomes);
}

void driver_record_light(driver *d, int chunk) {
    d->digest += XXH3_64bits_withSeed(d->world->chunks[chunk].light,
                                      2 * (HEIGHT / 16 + 2) * WICK_LIGHT_BYTES, (uint64_t)chunk);
}

outcome driver_run(driver *d, const workload *what, threading workers, bool gives_up) {
    *d = (driver){
        .host = must_allocate(1, sizeof *d->host), .workers = workers, .gives_up = gives_up};
    d->world = make_world(d);
    pthread_mutex_init(&d->lock, NULL);
    if (!setjmp(d->exit))
        what->run(d);
    driver_record_world(d);
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        driver_record_light(d, chunk);
    driver_record(d, d->taken, sizeof d->taken);
    driver_record(d, d->stand_ins, sizeof d->stand_ins);
    world_close(d->world);
    pthread_mutex_destroy(&d->lock);
    free(d->saved.bytes);
    return (outcome){d->digest, d->errors};
}
