// A runner's loop, and starting and joining runners.

#include "gen/runners.h"

#include "gen/execute.h"
#include "gen/plan.h"

// After this long a runner gives its worker to tasks that wait, such as light's.
#define TURN_NANOSECONDS 20000000U

static void run_jobs(pipeline *p, job_scratch *scratch) {
    const uint64_t turn_ends = clock_now(p->services) + TURN_NANOSECONDS;
    while (p->job_count > 0) {
        gen_job *next = plan_take_job(p);
        if (!next) {
            p->runners_stalled++;
            condvar_wait(&p->job_ended, &p->lock);
            p->runners_stalled--;
            continue;
        }
        execute_job(p, next, scratch);
        if (clock_now(p->services) > turn_ends && tasks_queued(&p->w->engine->tasks))
            return;
    }
}

static void run(task *self) {
    runner *mine = (runner *)self;
    pipeline *p = mine->of;
    mutex_lock(&p->lock);
    if (p->starting && p->starter == thread_id()) {
        p->ran_inline = true;
    } else {
        p->runners_awake++;
        run_jobs(p, &mine->scratch);
        p->runners_awake--;
        condvar_signal(&p->host_needed);
    }
    mutex_unlock(&p->lock);
}

static void start(pipeline *p, runner *idle) {
    idle->base.run = run;
    idle->out = true;
    p->starter = thread_id();
    p->starting = true;
    mutex_unlock(&p->lock);
    tasks_submit(&p->w->engine->tasks, &idle->base);
    mutex_lock(&p->lock);
    p->starting = false;
}

bool runners_start(pipeline *p) {
    if (p->runners_stalled > 0)
        condvar_broadcast(&p->job_ended);
    p->ran_inline = false;
    for (uint32_t i = 0; i < p->runner_count && i < p->job_count + p->running && !p->ran_inline;
         i++)
        if (p->job_count > 0 && (!p->runners[i].out || task_done(&p->runners[i].base)))
            start(p, &p->runners[i]);
    return p->runner_count > 0 && !p->ran_inline;
}

void runners_stop(pipeline *p) {
    mutex_lock(&p->lock);
    plan_drop(p);
    mutex_unlock(&p->lock);
    for (uint32_t i = 0; i < p->runner_count; i++) {
        if (p->runners[i].out)
            tasks_join(&p->w->engine->tasks, &p->runners[i].base);
        p->runners[i].out = false;
    }
}
