// Detects which CPU level the kernels may use.

#include "base/cpu.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>

// The compilers' __builtin_cpu_supports needs a runtime library that not every toolchain has.
static bool has_avx2_level(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_POPCNT,
                   newer = bit_AVX2 | bit_BMI | bit_BMI2;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0)); // the registers that the system saves
    return (a & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & newer) == newer &&
           __get_cpuid(0x80000001, &a, &b, &c, &d) && c & bit_LZCNT;
}
#endif

cpu_level cpu_detect(void) {
    const char *forced = getenv("WICK_CPU");
    if (forced && strcmp(forced, "baseline") == 0)
        return CPU_BASELINE;
#ifdef __x86_64__
    if (has_avx2_level())
        return CPU_AVX2;
#endif
    return CPU_BASELINE;
}

const char *cpu_name(cpu_level level) {
    return level == CPU_AVX2 ? "avx2" : "baseline";
}
