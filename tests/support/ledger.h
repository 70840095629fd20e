// An allocator that checks every size that it gets back, counts, and fails when told to.

#ifndef TESTS_SUPPORT_LEDGER_H
#define TESTS_SUPPORT_LEDGER_H

#include <stdatomic.h>
#include <stdbool.h>

#include <wick/core.h>

typedef struct ledger {
    atomic_llong bytes, calls, refusals, warnings;
    atomic_llong fail_at; // the call to refuse, counted from 1; 0 for none
    atomic_bool keep_failing;
} ledger;

// The allocator and a log that counts warnings. The ledger must start zeroed.
wick_services ledger_services(ledger *book);

// Refuses the nth allocation from now, and if `lasting` all after it. An nth of 0 ends that.
void ledger_fail(ledger *book, long long nth, bool lasting);

#endif
