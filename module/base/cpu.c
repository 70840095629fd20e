// Detects which CPU level the kernels may use.

#include "base/cpu.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>

// Not every compiler's __builtin_cpu_supports knows it.
static bool has_lzcnt(void) {
    unsigned a, b, c, d;
    return __get_cpuid(0x80000001, &a, &b, &c, &d) && c & bit_LZCNT;
}
#endif

cpu_level cpu_detect(void) {
    const char *forced = getenv("WICK_CPU");
    if (forced && strcmp(forced, "baseline") == 0)
        return CPU_BASELINE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && has_lzcnt())
        return CPU_AVX2;
#endif
    return CPU_BASELINE;
}

const char *cpu_name(cpu_level level) {
    return level == CPU_AVX2 ? "avx2" : "baseline";
}
