#include "host.h"

#include <xxhash.h>

#include "callbacks.h"
#include "support/rig.h"

// A later call tells of a stage or a background task that failed, so several may fail after a cure.
enum { MOST_LATE_ERRORS = 20 };

bool host_must_repeat(host *h, wick_status status, const char *file, int line) {
    if (status == WICK_BUSY && strstr(h->error.message, "the executor still holds tasks")) {
        sched_yield();
        return true;
    }
    const trap_facts *armed = &trap_table[traps_armed()];
    if (status == WICK_OK) {
        h->errors_of_step = 0;
        h->failures_before_step = traps_failures();
        pthread_mutex_lock(&h->lock);
        h->shown = h->the;
        pthread_mutex_unlock(&h->lock);
        return false;
    }
    const bool may_be_late = h->workers != NO_WORKERS || traps_armed() == AT_STAGE;
    const bool caused = traps_failures() > (may_be_late ? 0 : h->failures_before_step);
    require(caused && status == armed->told && h->error.status == status && h->error.message[0] &&
                h->errors_of_step < MOST_LATE_ERRORS,
            "%s:%d: status %d after %ld failures of %s, and %d tries: %s", file, line, status,
            traps_failures(), armed->name, h->errors_of_step, h->error.message);
    h->error = (wick_error){0};
    h->errors++;
    h->failures_before_step = traps_failures();
    if (h->gives_up)
        longjmp(h->exit, 1);
    // A lasting failure meets the second try too.
    if (++h->errors_of_step == 2 || h->errors > 2)
        traps_heal();
    return true;
}

void keep_light(uint8_t *kept, const uint8_t *array, uint32_t level) {
    if (array)
        memcpy(kept, array, WICK_LIGHT_BYTES);
    else
        memset(kept, (int)level * 0x11, WICK_LIGHT_BYTES);
}

void host_record(host *h, const void *bytes, size_t length) {
    h->digest += XXH3_64bits(bytes, length);
}

void keep_module_loaded(void) {
    setenv("WICK_OPEN_IN_PLACE", "1", 1);
    require(dlopen(rig_path("WICK_MODULE"), RTLD_NOW), "%s", dlerror());
}

#define BIND(name, table) assert_ok(wick_bind(&h->wick, name, &h->table, sizeof h->table, &error))

void host_open(host *h, uint64_t kept_bytes) {
    const wick_registry registry = trapped_registry(h);
    const wick_services services = trapped_services(h);
    const wick_engine_options options = {sizeof options,
                                         h->workers == NO_WORKERS ? WICK_NO_WORKERS : 3, kept_bytes,
                                         &registry, &services};
    STEP(wick_open(&h->wick, rig_path("WICK_MODULE"), &options, &h->error));
    BIND(WICK_WORLD_API, worlds);
    BIND(WICK_LIGHT_API, light);
    BIND(WICK_EDIT_API, edits);
    BIND(WICK_STORE_API, stores);
    BIND(WICK_GEN_API, gen);
    BIND(WICK_LAYERS_API, layers);
    BIND(WICK_PLANE_API, planes);
    h->bound = true;
}

void host_swap(host *h) {
    h->swapping = true;
    STEP(wick_swap(&h->wick, rig_path("WICK_MODULE"), &h->error));
    h->swapping = false;
}

// Puts the failure of a cube in `cause`.
static void take_event(host *h, wick_event event, wick_error *cause) {
    switch (event.kind) {
    case WICK_EVENT_LIGHT:
        keep_light(h->chunks[event.z * SIDE + event.x].light[event.detail][event.y + 1], event.data,
                   (uint32_t)event.value);
        break;
    case WICK_EVENT_CUBE_FAILED:
        cause->status = (wick_status)event.value;
        snprintf(cause->message, sizeof cause->message, "%s", (const char *)event.data);
        break;
    // Each of these must come exactly once, whatever fails.
    case WICK_EVENT_EDIT_PROGRESS:
    case WICK_EVENT_HEIGHTMAP:
        host_record(h, &event, offsetof(wick_event, data));
        break;
    case WICK_EVENT_EDIT_WRITTEN:
    case WICK_EVENT_EDIT_CANCELLED:
    case WICK_EVENT_EDIT_FAILED:
    case WICK_EVENT_EDIT_LIT:
    case WICK_EVENT_EDIT_SKIPPED:
    case WICK_EVENT_PAYLOAD_DROPPED:
    case WICK_EVENT_CHUNK_RESET:
    case WICK_EVENT_CUBE_READY:
        host_record(h, &event, offsetof(wick_event, data));
        host_record(h, &event.value, sizeof event.value);
        host_record(h, event.data, event.data_bytes);
        break;
    default:
        break;
    }
}

static wick_status poll_all(host *h, wick_error *cube_failure) {
    wick_event events[32];
    uint32_t count;
    wick_status status;
    do {
        status = h->worlds.poll_events(h->wick.engine, h->the.world, events, COUNT_OF(events),
                                       sizeof *events, &count, &h->error);
        for (uint32_t i = 0; i < count; i++)
            take_event(h, events[i], cube_failure);
    } while (status == WICK_OK && count > 0);
    return status;
}

// A cube's failure counts as that of the tick, and is cured by `retry`.
static wick_status tick_and_poll(host *h, const wick_tick *limits, wick_tick_report *report) {
    wick_status status = h->worlds.tick(h->wick.engine, h->the.world, limits, report, &h->error);
    wick_error cube_failure = {0};
    if (status == WICK_OK)
        status = poll_all(h, &cube_failure);
    if (cube_failure.status == WICK_OK)
        return status;
    assert_ok(h->gen.retry(h->wick.engine, h->the.pipeline, &error));
    h->error = cube_failure;
    return cube_failure.status;
}

void host_tick(host *h, uint64_t units) {
    STEP(tick_and_poll(h, SIZED(wick_tick, .units = units), NULL));
}

void host_settle(host *h) {
    wick_tick_report report = {.size = sizeof report};
    do {
        STEP(tick_and_poll(h, SIZED(wick_tick, .flags = WICK_TICK_WAIT), &report));
    } while (atomic_exchange(&h->noticed, false));
    assert_int_equal(report.pending, 0);
}

outcome host_perform(host *h, const play *what, crew workers, bool gives_up) {
    memset(h, 0, sizeof *h);
    pthread_mutex_init(&h->lock, NULL);
    h->workers = workers;
    h->gives_up = gives_up;
    if (!setjmp(h->exit))
        what->run(h);
    assert_int_equal(wick_close(&h->wick), WICK_OK);
    require(h->book.bytes == 0 && h->loans == 0, "%s leaks %lld bytes and %d chunks", what->name,
            (long long)h->book.bytes, (int)h->loans);
    pthread_mutex_destroy(&h->lock);
    host_record(h, h->chunks, sizeof h->chunks);
    return (outcome){h->digest, h->errors};
}
