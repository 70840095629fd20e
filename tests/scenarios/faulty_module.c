// The module that WICK_MODULE names, with the fault that MODULE_FAULT names.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <wick/core.h>
#include <wick/light.h>
#include <wick/world.h>

const wick_core_api *wick_entry(uint32_t major);

static const wick_core_api *real_core;
static const wick_world_api *real_world;
static const wick_light_api *real_light;

static int has_fault(const char *fault) {
    const char *chosen = getenv("MODULE_FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

static wick_status tick(wick_engine *engine, wick_handle world, const wick_tick *limits,
                        wick_tick_report *report, wick_error *error) {
    const wick_status status = real_world->tick(engine, world, limits, report, error);
    report->pending += has_fault("never-settles");
    return status;
}

static wick_status poll_events(wick_engine *engine, wick_handle world, wick_event *events,
                               uint32_t capacity, uint32_t stride, uint32_t *count,
                               wick_error *error) {
    const wick_status status =
        real_world->poll_events(engine, world, events, capacity, stride, count, error);
    for (wick_event *event = events; event < events + *count; event++) {
        const int is_array = event->kind == WICK_EVENT_LIGHT && event->value == WICK_LEVEL_MIXED;
        if ((is_array && has_fault("loses-arrays")) ||
            (event->kind == WICK_EVENT_LIGHT_STALE && has_fault("hides-staleness")))
            event->kind = 0;
        if (is_array && has_fault("malformed-event"))
            event->data = NULL;
    }
    return status;
}

static wick_status get_light(wick_engine *engine, wick_handle world, uint32_t kind, int32_t x,
                             int32_t y, int32_t z, uint8_t *array, uint32_t *level,
                             wick_error *error) {
    const wick_status status =
        real_light->get_light(engine, world, kind, x, y, z, array, level, error);
    if (has_fault("wrong-query") && *level == WICK_LEVEL_MIXED)
        array[0] ^= 1;
    return status;
}

static const void *find_table(const char *name) {
    static wick_world_api world;
    static wick_light_api light;
    world = *real_world;
    world.tick = tick;
    world.poll_events = poll_events;
    light = *real_light;
    light.get_light = get_light;
    if (strcmp(name, WICK_WORLD_API) == 0)
        return &world;
    return strcmp(name, WICK_LIGHT_API) == 0 ? &light : real_core->find_table(name);
}

const wick_core_api *wick_entry(uint32_t major) {
    void *library = dlopen(getenv("WICK_MODULE"), RTLD_NOW);
    void *symbol = library ? dlsym(library, WICK_ENTRY_SYMBOL) : NULL;
    wick_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry);
    real_core = entry ? entry(major) : NULL;
    if (!real_core)
        return NULL;
    real_world = real_core->find_table(WICK_WORLD_API);
    real_light = real_core->find_table(WICK_LIGHT_API);
    static wick_core_api core;
    core = *real_core;
    core.find_table = find_table;
    return &core;
}
