#include <stdlib.h>
#include <string.h>

#include "harness/bench.h"

#define CPU_VARIABLE "WICK_CPU"

bool bench_open(const bench *run, session *wick, const wick_registry *registry, unsigned workers,
                bool baseline_cpu, mc_error *why) {
    common_options options = cli_defaults();
    options.module = run->module;
    options.threads = workers;
    if (!baseline_cpu)
        return session_open(wick, &options, registry, why);

    // The module reads the variable only while it makes an engine.
    const char *given = getenv(CPU_VARIABLE);
    char *saved = given ? strdup(given) : NULL;
    setenv(CPU_VARIABLE, "baseline", 1);
    bool opened = session_open(wick, &options, registry, why);
    if (saved)
        setenv(CPU_VARIABLE, saved, 1);
    else
        unsetenv(CPU_VARIABLE);
    free(saved);
    return opened;
}
