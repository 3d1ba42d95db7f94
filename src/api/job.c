#include "api/job.h"

#include "read/classify.h"

#include <inttypes.h>

tsm_status tsm_read_arrivals(tsm_subject *subject, bool last, tsm_arrivals *arrivals, tsm_error *err)
{
    bool any;
    *arrivals = (tsm_arrivals){.work = &subject->work, .selection = &subject->selection, .namer = tsm_name_collective};
    TSM_TRY(tsm_arrivals_prepare(arrivals, &any, err));
    tsm_sink sink = tsm_arrivals_sink(arrivals);
    return any && subject->source.trace->rank >= 0 ? tsm_source_scan(&subject->source, &sink, last, err) : TSM_OK;
}

tsm_status tsm_job_finish(tsm_job *job, const tsm_request *request, tsm_error *err)
{
    TSM_TRY(tsm_ranks_find_stragglers(&job->ranks, err));
    TSM_TRY(tsm_request_blame(request, tsm_collectives_total(&job->collectives, &job->totals, err), err));
    if (job->totals.unmatched > 0)
        tsm_warn(&request->options,
                 "%" PRIu64 " %s not matched: only one rank has them, or the ranks have different numbers of them",
                 job->totals.unmatched, job->totals.unmatched == 1 ? "collective is" : "collectives are");
    return TSM_OK;
}

void tsm_job_free(tsm_job *job)
{
    tsm_ranks_free(&job->ranks);
    tsm_collectives_free(&job->collectives);
    tsm_vec_free(&job->totals.by_name);
}
