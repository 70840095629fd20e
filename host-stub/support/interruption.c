#include "support/interruption.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int caught;

static void note(int number) {
    caught = number;
}

void interruption_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESETHAND | SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        // A signal that is ignored, as SIGHUP is under nohup, stays ignored.
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

bool interruption_check(mc_error *why) {
    return !caught || mc_fail(why, "interrupted");
}

void interruption_pass_on(void) {
    if (caught) {
        fflush(NULL);
        raise(caught);
    }
}
