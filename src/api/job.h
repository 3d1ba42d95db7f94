/* job.h: gathers what compares the ranks of a job, for `ranks`, the overview and the report. */
#ifndef TSM_API_JOB_H
#define TSM_API_JOB_H

#include "analyze/collectives.h"
#include "analyze/ranks.h"
#include "api/request.h"

/* Zeroed is empty. */
typedef struct {
    tsm_rank_rows ranks;
    tsm_collectives collectives;
    tsm_collective_totals totals;
} tsm_job;

/* If the subject, whose device work is joined, states its rank and has communication, this runs a pass. */
TSM_MUST_USE tsm_status tsm_read_arrivals(tsm_subject *subject, bool last, tsm_arrivals *arrivals, tsm_error *err);
/* After the last file: finds the stragglers and the totals, and warns of collectives that could not be matched. */
TSM_MUST_USE tsm_status tsm_job_finish(tsm_job *job, const tsm_request *request, tsm_error *err);
void tsm_job_free(tsm_job *job);

#endif
