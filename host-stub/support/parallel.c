#include "support/parallel.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct job_queue {
    parallel_job *job;
    void *context;
    pthread_mutex_t lock; // guards the rest
    unsigned next_worker;
    size_t next_job;
    size_t end; // the count of jobs, or the lowest that failed
    mc_error *why;
} job_queue;

static void *work(void *argument) {
    job_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    unsigned worker = queue->next_worker++;
    while (queue->next_job < queue->end) {
        size_t index = queue->next_job++;
        pthread_mutex_unlock(&queue->lock);
        mc_error why;
        bool done = queue->job(queue->context, worker, index, &why);
        pthread_mutex_lock(&queue->lock);
        if (!done && index < queue->end) {
            queue->end = index;
            mc_fail(queue->why, "%s", why.message);
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool parallel_run(size_t count, unsigned threads, parallel_job *job, void *context, mc_error *why) {
    job_queue queue = {job, context, PTHREAD_MUTEX_INITIALIZER, .end = count, .why = why};
    size_t wanted = threads < count ? threads : count;
    // If a thread cannot be created, the others do its share.
    pthread_t *helpers = wanted > 1 ? calloc(wanted - 1, sizeof *helpers) : NULL;
    size_t started = 0;
    while (helpers && started + 1 < wanted &&
           !pthread_create(&helpers[started], NULL, work, &queue))
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(helpers);
    pthread_mutex_destroy(&queue.lock);
    return queue.end == count;
}
