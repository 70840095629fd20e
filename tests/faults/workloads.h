// Short uses of each feature, and of several together. Between them they reach every callback.
// The results of one are the same with any threading.

#ifndef TESTS_FAULTS_WORKLOADS_H
#define TESTS_FAULTS_WORKLOADS_H

#include "driver.h"

enum { WORKLOADS = 10 };
extern const workload workloads[WORKLOADS];

#endif
