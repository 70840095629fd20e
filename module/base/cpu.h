// Which build of the kernels an engine runs.
//
// A kernel source is compiled once for each level. It names what it exports through PER_CPU, and
// the rest of the module reaches it through a table chosen when the engine is made.

#ifndef WICK_BASE_CPU_H
#define WICK_BASE_CPU_H

typedef enum cpu_level { CPU_BASELINE, CPU_AVX2 } cpu_level;

// The best level that this machine runs, unless the environment has WICK_CPU=baseline.
cpu_level cpu_detect(void);

const char *cpu_name(cpu_level level);

#ifdef KERNEL_AVX2
#define PER_CPU(name) name##_avx2
#else
#define PER_CPU(name) name##_baseline
#endif

#ifdef __x86_64__
#define FOR_CPU(level, name) ((level) == CPU_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define FOR_CPU(level, name) ((void)(level), &name##_baseline)
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Starts bringing memory into the cache.
ALWAYS_INLINE void prefetch_bytes(const void *memory, unsigned bytes) {
#pragma GCC unroll 32
    for (unsigned i = 0; i < bytes; i += 64)
        __builtin_prefetch((const char *)memory + i);
    __asm__ volatile(""); // or gcc drops the calls of a function that does nothing else
}

#endif
