// The CPU quota of a Linux container.

#ifndef WICK_BASE_PLATFORM_CGROUP_H
#define WICK_BASE_PLATFORM_CGROUP_H

#include <stdint.h>

// The least quota of a process's control groups and their ancestors, in CPUs and rounded up, or
// UINT32_MAX if there is none. `membership` is the path of its file `cgroup` in /proc, and `mount`
// the folder of the hierarchies. Versions 1 and 2 are both read.
uint32_t cgroup_cpu_quota(const char *membership, const char *mount);

#endif
