#include "base/pipeline.h"

#include "base/macros.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_HELPERS = 63 };

typedef enum { SLOT_FILLED, SLOT_WORKING, SLOT_DONE } slot_state;

struct tsm_pipeline {
    tsm_pipeline_plan plan;
    pthread_mutex_t lock;
    pthread_cond_t job_ready, chunk_done;
    pthread_t helpers[MOST_HELPERS];
    unsigned helper_count, idle_helpers;
    uint64_t filled, given, released; /* Chunks that have passed each stage. */
    bool filling, exhausted, stopping, caller_waits;
    slot_state states[];
};

static slot_state *state_of(tsm_pipeline *p, uint64_t chunk)
{
    return &p->states[chunk % p->plan.slot_count];
}

static bool can_fill(const tsm_pipeline *p)
{
    return !p->filling && !p->exhausted && p->filled - p->released < p->plan.slot_count;
}

static bool find_work(tsm_pipeline *p, uint64_t *found)
{
    size_t lanes = p->plan.lanes;
    for (uint64_t chunk = p->given; chunk < p->filled; chunk++) {
        bool lane_free = lanes == 0 || chunk < p->given + lanes || *state_of(p, chunk - lanes) == SLOT_DONE;
        if (*state_of(p, chunk) == SLOT_FILLED && lane_free) {
            *found = chunk;
            return true;
        }
    }
    return false;
}

/* Called with a job in hand: passes on whatever else could run now. */
static void wake_for_other_jobs(tsm_pipeline *p)
{
    uint64_t chunk;
    if ((p->idle_helpers > 0 || p->caller_waits) && (can_fill(p) || find_work(p, &chunk)))
        pthread_cond_signal(p->idle_helpers > 0 ? &p->job_ready : &p->chunk_done);
}

static void run_fill(tsm_pipeline *p)
{
    uint64_t chunk = p->filled;
    p->filling = true;
    wake_for_other_jobs(p);
    pthread_mutex_unlock(&p->lock);
    bool more = p->plan.fill(p->plan.context, chunk % p->plan.slot_count, chunk);
    pthread_mutex_lock(&p->lock);
    p->filling = false;
    p->exhausted = !more;
    if (more)
        *state_of(p, p->filled++) = SLOT_FILLED;
    else
        pthread_cond_signal(&p->chunk_done);
}

static void run_work(tsm_pipeline *p, uint64_t chunk)
{
    *state_of(p, chunk) = SLOT_WORKING;
    wake_for_other_jobs(p);
    pthread_mutex_unlock(&p->lock);
    p->plan.work(p->plan.context, chunk % p->plan.slot_count, chunk);
    pthread_mutex_lock(&p->lock);
    *state_of(p, chunk) = SLOT_DONE;
    if (p->caller_waits && chunk == p->given)
        pthread_cond_signal(&p->chunk_done);
}

/* A lane's state is in this core's cache now, so the thread stays with the lane while it has chunks. */
static void run_lane(tsm_pipeline *p, uint64_t chunk)
{
    size_t lanes = p->plan.lanes;
    do {
        run_work(p, chunk);
        chunk += lanes;
    } while (lanes > 1 && chunk < p->filled && !p->stopping);
}

/* Helpers fill first, since filling is serial and may be the slowest stage. The caller works first, since what it
 * waits for is a finished chunk. */
static bool run_one_job(tsm_pipeline *p, bool fill_first)
{
    uint64_t chunk;
    if (!(fill_first && can_fill(p)) && find_work(p, &chunk))
        run_lane(p, chunk);
    else if (can_fill(p))
        run_fill(p);
    else
        return false;
    return true;
}

static void *help(void *pipeline)
{
    tsm_pipeline *p = pipeline;
    pthread_mutex_lock(&p->lock);
    while (!p->stopping) {
        if (!run_one_job(p, true)) {
            p->idle_helpers++;
            pthread_cond_wait(&p->job_ready, &p->lock);
            p->idle_helpers--;
        }
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* A thread that cannot be started only costs time: the caller does its share. */
static void start_helpers(tsm_pipeline *p)
{
    size_t wanted = TSM_MIN(TSM_MIN(p->plan.threads, p->plan.slot_count), MOST_HELPERS + 1);
    if (wanted < 2)
        return;
    /* The helpers inherit this mask, so that Ctrl-C reaches a thread that may be holding it back for a moment. */
    sigset_t from_outside, before;
    sigemptyset(&from_outside);
    sigaddset(&from_outside, SIGINT);
    sigaddset(&from_outside, SIGTERM);
    sigaddset(&from_outside, SIGHUP);
    sigaddset(&from_outside, SIGQUIT);
    pthread_sigmask(SIG_BLOCK, &from_outside, &before);
    while (p->helper_count + 1 < wanted && pthread_create(&p->helpers[p->helper_count], NULL, help, p) == 0)
        p->helper_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

tsm_status tsm_pipeline_start(const tsm_pipeline_plan *plan, tsm_pipeline **out, tsm_error *err)
{
    assert(plan->slot_count > (plan->threads > 1 || plan->lanes > 0));
    tsm_pipeline *p = calloc(1, sizeof *p + plan->slot_count * sizeof p->states[0]);
    if (!p)
        return tsm_fail_memory(err);
    p->plan = *plan;
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->job_ready, NULL);
    pthread_cond_init(&p->chunk_done, NULL);
    if (plan->chunks_are_long)
        start_helpers(p);
    *out = p;
    return TSM_OK;
}

bool tsm_pipeline_next(tsm_pipeline *p, size_t *slot)
{
    pthread_mutex_lock(&p->lock);
    p->released = p->given;
    bool ready;
    while (!(ready = p->given < p->filled && *state_of(p, p->given) == SLOT_DONE)) {
        if (p->exhausted && p->given == p->filled)
            break;
        if (!run_one_job(p, false)) {
            p->caller_waits = true;
            pthread_cond_wait(&p->chunk_done, &p->lock);
            p->caller_waits = false;
        }
    }
    if (ready) {
        *slot = p->given++ % p->plan.slot_count;
        /* Small inputs are the usual ones, and are done before a thread would have started. */
        if (p->given == 2 && !p->plan.chunks_are_long)
            start_helpers(p);
        wake_for_other_jobs(p);
    }
    pthread_mutex_unlock(&p->lock);
    return ready;
}

void tsm_pipeline_stop(tsm_pipeline *p)
{
    if (!p)
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_broadcast(&p->job_ready);
    pthread_mutex_unlock(&p->lock);
    for (unsigned i = 0; i < p->helper_count; i++)
        pthread_join(p->helpers[i], NULL);
    pthread_cond_destroy(&p->chunk_done);
    pthread_cond_destroy(&p->job_ready);
    pthread_mutex_destroy(&p->lock);
    free(p);
}

unsigned tsm_available_cpus(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}
