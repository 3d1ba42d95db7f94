#include "regions/select/jobs.h"

#include "base/macros.h"
#include "base/pipeline.h"

enum { MOST_SLOTS = 256 };

typedef struct {
    size_t count;
    void (*work)(void *context, size_t job);
    void *context;
} job_list;

static bool job_exists(void *list, size_t slot, uint64_t job)
{
    (void)slot;
    return job < ((job_list *)list)->count;
}

static void run_job(void *list, size_t slot, uint64_t job)
{
    (void)slot;
    job_list *jobs = list;
    jobs->work(jobs->context, (size_t)job);
}

bool tsm_run_jobs(unsigned threads, size_t count, void (*work)(void *context, size_t job), void *context)
{
    job_list jobs = {count, work, context};
    tsm_pipeline_plan plan = {.context = &jobs,
                              .fill = job_exists,
                              .work = run_job,
                              .slot_count = TSM_MIN(count + 2, MOST_SLOTS),
                              .threads = (unsigned)TSM_MAX(TSM_MIN(threads, count), 1),
                              .chunks_are_long = true};
    tsm_pipeline *pipeline;
    tsm_error ignored;
    if (tsm_pipeline_start(&plan, &pipeline, &ignored) != TSM_OK)
        return false;
    for (size_t slot; tsm_pipeline_next(pipeline, &slot);)
        continue;
    tsm_pipeline_stop(pipeline);
    return true;
}
