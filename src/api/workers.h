/* workers.h: the workers' breakdown, for the questions that have it as one part. */
#ifndef TSM_API_WORKERS_H
#define TSM_API_WORKERS_H

#include "analyze/workers.h"
#include "api/request.h"

/* By worker. If the settled trace has workers this runs a pass, which is not the last. */
TSM_MUST_USE tsm_status tsm_read_workers(tsm_subject *subject, tsm_breakdown *breakdown, tsm_error *err);

#endif
