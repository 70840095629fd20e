// CPU levels, and the table of kernels that an engine fills once for its CPU.
//
// A kernel source is compiled once for each level, and names what it exports through PER_CPU. Each
// family of kernels is a struct of function pointers, `NAME_kernels`, which one of its sources
// defines as PER_CPU(NAME_kernels). All other code calls them through `engine->kernels.NAME`.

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

#define KERNEL_FAMILIES(X) X(index) X(blit) X(light) X(paint) X(store) X(layers) X(plane)

typedef struct kernel_table {
#define KERNEL_FIELD(name) const struct name##_kernels *name;
    KERNEL_FAMILIES(KERNEL_FIELD)
} kernel_table;

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Whether AddressSanitizer is on. GCC tells by a macro, and Clang by __has_feature.
#if defined(__SANITIZE_ADDRESS__)
#define ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define ADDRESS_SANITIZER 0
#endif

// Starts bringing memory into the cache.
ALWAYS_INLINE void prefetch_bytes(const void *memory, unsigned bytes) {
#pragma GCC unroll 32
    for (unsigned i = 0; i < bytes; i += 64)
        __builtin_prefetch((const char *)memory + i);
    __asm__ volatile(""); // or gcc drops the calls of a function that does nothing else
}

#endif
