// A module that goes wrong at the step that WRONG_MODULE_FAILS names in the environment.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wick/core.h>
#include <wick/light.h>

const wick_core_api *wick_entry(uint32_t major);

static int fails_at(const char *step) {
    const char *chosen = getenv("WRONG_MODULE_FAILS");
    return chosen && strcmp(chosen, step) == 0;
}

static wick_status refuse(wick_error *error, const char *message) {
    snprintf(error->message, sizeof error->message, "%s", message);
    return error->status = WICK_BAD_VIEW;
}

static wick_status light_section(wick_engine *engine, const wick_view *blocks, uint32_t kind,
                                 uint32_t flags, uint8_t *array, uint32_t *level,
                                 wick_error *error) {
    (void)engine, (void)blocks, (void)kind, (void)flags, (void)array, (void)level;
    return refuse(error, "no light today");
}

static wick_status light_chunk(wick_engine *engine, const wick_light_job *job, int32_t x, int32_t z,
                               wick_error *error) {
    (void)engine, (void)job, (void)x, (void)z;
    return refuse(error, "no light today");
}

static wick_status light_chunks(wick_engine *engine, const wick_light_job *job,
                                const wick_chunk_pos *chunks, uint32_t count, uint32_t stride,
                                wick_error *error) {
    (void)engine, (void)job, (void)chunks, (void)count, (void)stride;
    return refuse(error, "no light today");
}

static const void *find_table(const char *name) {
    static const wick_light_api whole = {.size = sizeof whole,
                                         .light_section = light_section,
                                         .light_chunk = light_chunk,
                                         .light_chunks = light_chunks};
    static const wick_light_api hollow = {.size = sizeof hollow.size};
    (void)name;
    return fails_at("table") ? NULL : fails_at("calls") ? &hollow : &whole;
}

static wick_status create_engine(const wick_engine_options *options, wick_engine **engine,
                                 wick_error *error) {
    static char nothing;
    if (fails_at("engine"))
        return refuse(error, "no engine today");
    options->services->log(options->services->context, WICK_LOG_WARNING, "ring \a");
    *engine = (wick_engine *)&nothing;
    return WICK_OK;
}

static wick_status destroy_engine(wick_engine *engine, wick_error *error) {
    (void)engine, (void)error;
    return WICK_OK;
}

const wick_core_api *wick_entry(uint32_t major) {
    static const wick_core_api core = {.size = sizeof core,
                                       .find_table = find_table,
                                       .create_engine = create_engine,
                                       .destroy_engine = destroy_engine};
    return major == WICK_ABI_MAJOR + fails_at("major") ? &core : NULL;
}
