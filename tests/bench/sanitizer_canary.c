// Commits the fault that its argument names. A sanitized build expects it to fail, which shows that
// the sanitizer is watching and that a finding fails the run.

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static volatile int shared = INT_MAX;
static char *volatile block;

static void *write_shared(void *unused) {
    shared = 0;
    return unused;
}

static void race(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, write_shared, NULL) != 0)
        return;
    // Waiting without synchronising: TSan can miss two writes that fall at the same instant.
    while (shared != 0)
        sched_yield();
    pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    const char *fault = argc > 1 ? argv[1] : "";
    block = calloc(1, 8);
    if (strcmp(fault, "overrun") == 0 && block)
        shared = block[8] != 0;
    if (strcmp(fault, "overflow") == 0)
        shared += argc;
    if (strcmp(fault, "race") == 0)
        race();
    free(block);
    return 0;
}
