/* survey.h: gathers what the overview says. The report gathers it too, in the same passes as its other parts. */
#ifndef TSM_API_SURVEY_H
#define TSM_API_SURVEY_H

#include "analyze/overview.h"
#include "api/job.h"

/* Zeroed apart from the first two fields. */
typedef struct {
    tsm_stats_plan plan; /* At least tsm_overview_plan. */
    bool compares_ranks;
    tsm_job job;
    tsm_stats_rows rows;
    tsm_overview_facts facts;
    /* Of the trace being read. */
    tsm_stats_fold fold;
    tsm_sink stats;
    TSM_VEC(bool) tracks_in_use;
    tsm_usage_list usage;
    tsm_breakdown breakdown;
    tsm_arrivals arrivals;
    uint64_t samples;
} tsm_survey;

/* Runs the last passes over a subject whose device work is joined. `others` get the nested spans too. */
TSM_MUST_USE tsm_status tsm_survey_read(tsm_survey *survey, tsm_subject *subject, const tsm_sink *others, size_t count,
                                        tsm_error *err);
/* A visitor's `keep` and `release`. */
TSM_MUST_USE tsm_status tsm_survey_keep(void *survey, tsm_subject *subject, tsm_error *err);
void tsm_survey_release(void *survey);
/* After the last trace: fills the request's table with the overview. */
TSM_MUST_USE tsm_status tsm_survey_conclude(tsm_survey *survey, tsm_request *request, tsm_error *err);
void tsm_survey_free(tsm_survey *survey);

#endif
