#include "base/cpu.h"

#include <stdlib.h>
#include <string.h>

cpu_level cpu_detect(void) {
    const char *forced = getenv("WICK_CPU");
    if (forced && strcmp(forced, "baseline") == 0)
        return CPU_BASELINE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        return CPU_AVX2;
#endif
    return CPU_BASELINE;
}

const char *cpu_name(cpu_level level) {
    return level == CPU_AVX2 ? "avx2" : "baseline";
}
