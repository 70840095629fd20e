// Every call of every table that takes an engine, with sound arguments on the driver's latest
// objects.

#ifndef TESTS_FAULTS_EVERY_CALL_H
#define TESTS_FAULTS_EVERY_CALL_H

#include "driver.h"

// Is told what came of one call. `error` is the call's own.
typedef void call_checker(void *context, const char *name, wick_status status,
                          const wick_error *error);

// Any thread. It ends the program if a table has a call that is not made here or by make_notices.
void make_all_but_notices(driver *d, call_checker *check, void *context);
void make_notices(driver *d, call_checker *check, void *context);

#endif
