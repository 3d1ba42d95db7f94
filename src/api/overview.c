#include <tracesum/tracesum.h>

#include "api/regions.h"
#include "api/survey.h"

static tsm_status read_trace(void *survey, tsm_subject *subject, tsm_error *err)
{
    return tsm_survey_read(survey, subject, NULL, 0, err);
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    if (request->options.sort)
        return tsm_fail(err, TSM_USAGE, "the overview has a fixed order; use --sort with stats");
    tsm_survey survey = {.plan = tsm_overview_plan(), .compares_ranks = request->files.files.count > 1};
    tsm_visitor visitor = {read_trace, tsm_survey_keep, tsm_survey_release, &survey, .needs_device_work = true};
    tsm_status status = tsm_request_visit(request, &visitor, err);
    if (status == TSM_OK)
        status = tsm_survey_conclude(&survey, request, err);
    else if (request->profile_path)
        status = tsm_overview_of_profile(request, err);
    tsm_survey_free(&survey);
    return status;
}

tsm_status tsm_overview(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
