// Short uses of each feature, and of several together. Between them they spring every trap. The
// results of one are the same with any crew.

#ifndef TESTS_FAULTS_PLAYS_H
#define TESTS_FAULTS_PLAYS_H

#include "host.h"

enum { PLAYS = 10 };
extern const play plays[PLAYS];

#endif
