#include <tracesum/tracesum.h>

#include "api/regions.h"
#include "base/number.h"
#include "regions/select/gem5.h"
#include "regions/select/rows.h"

typedef struct {
    tsm_request *request;
    tsm_phase_goal goal;
    tsm_phase_view view;
    tsm_profile profile;
    tsm_gem5_files files;
    tsm_matrix matrix;
    tsm_phases phases;
} select_question;

static tsm_status parse_k(const char *option, const char *text, size_t *k, tsm_error *err)
{
    int64_t value = 0;
    if (text && (!tsm_parse_int(tsm_str_of(text), &value) || value < 1))
        return tsm_fail(err, TSM_USAGE, "%s takes a number of regions, at least 1, not '%s'", option, text);
    *k = (size_t)value;
    return TSM_OK;
}

static tsm_status parse_goal(const tsm_options *o, tsm_phase_goal *goal, tsm_error *err)
{
    *goal = (tsm_phase_goal){.rule = o->k              ? TSM_K_GIVEN
                                     : o->target_error ? TSM_K_FOR_ERROR
                                                       : TSM_K_AUTOMATIC,
                             .fit_weights = o->fit_weights,
                             .threads = (unsigned)TSM_MIN(o->threads, UINT16_MAX)};
    if (o->k && (o->max_k || o->target_error))
        return tsm_fail(err, TSM_USAGE, "-k fixes the number of regions, so %s cannot go with it",
                        o->max_k ? "--max-k" : "--target-error");
    if (o->target_error && !(tsm_parse_real(tsm_str_of(o->target_error), &goal->target_error) &&
                             goal->target_error >= 0 && goal->target_error <= 2))
        return tsm_fail(err, TSM_USAGE, "--target-error takes a mix error from 0 to 2, such as 0.05, not '%s'",
                        o->target_error);
    return parse_k(o->k ? "-k" : "--max-k", o->k ? o->k : o->max_k, &goal->max_k, err);
}

static tsm_status parse_view(const tsm_options *o, tsm_phase_view *view, tsm_error *err)
{
    int64_t warmup = 0;
    if (o->warmup && (!tsm_parse_int(tsm_str_of(o->warmup), &warmup) || warmup < 0))
        return tsm_fail(err, TSM_USAGE, "--warmup takes a number of instructions, not '%s'", o->warmup);
    view->fitted = o->fit_weights;
    view->has_warmup = o->warmup != NULL;
    view->warmup = (uint64_t)warmup;
    return TSM_OK;
}

static bool goes_on(void *profile)
{
    return tsm_profile_report_progress(profile);
}

static tsm_status prepare(select_question *q, tsm_error *err)
{
    tsm_options *options = &q->request->options;
    TSM_TRY(parse_goal(options, &q->goal, err));
    q->goal.goes_on = goes_on;
    q->goal.context = &q->profile;
    TSM_TRY(parse_view(options, &q->view, err));
    tsm_phases_add_columns(&q->view, q->request->table);
    /* The rows follow the run, unless only the heaviest are wanted. */
    if (!options->sort && !options->top)
        options->sort = "cluster:asc";
    return tsm_request_choose_order(q->request, "weight", err);
}

static void tell_missed_target(const select_question *q)
{
    const tsm_options *options = &q->request->options;
    if (q->goal.rule != TSM_K_FOR_ERROR || q->phases.mix_error <= q->goal.target_error)
        return;
    char error[TSM_NUMBER_ROOM + 1];
    *tsm_print_significant(error, q->phases.mix_error, 3) = '\0';
    tsm_warn(options, "%s: the least mix error found is %s, which misses --target-error %s; raise --max-k",
             q->profile.path, error, options->target_error);
}

static tsm_status select_regions(select_question *q, tsm_error *err)
{
    tsm_request *request = q->request;
    TSM_TRY(prepare(q, err));
    TSM_TRY(tsm_profile_open(&q->profile, request->paths, &request->options, 0, err));
    /* The files are opened first, so that a bad path does not wait for a long read. */
    TSM_TRY(tsm_gem5_open(&q->files, &request->options, &q->profile, err));
    TSM_TRY(tsm_matrix_read(&q->matrix, &q->profile, err));
    TSM_TRY(tsm_rename_functions(request, &q->profile.blocks, err));
    TSM_TRY(tsm_request_blame(request, tsm_phases_find(&q->matrix, &q->goal, &q->phases, err), err));
    tell_missed_target(q);
    tsm_phases_add_rows(&q->phases, &q->matrix, &q->profile.blocks, &q->view, request->table);
    TSM_TRY(tsm_order_apply(&request->order, request->table, err));
    return tsm_gem5_write(&q->files, &q->phases, &q->matrix, err);
}

static void draw_strip(const select_question *q, tsm_cluster_strip *strip)
{
    uint64_t last = tsm_vec_last(&q->matrix.rows)->region;
    strip->regions_per_cell = last / TSM_MOST_STRIP_CELLS + 1;
    strip->count = (size_t)(last / strip->regions_per_cell) + 1;
    memset(strip->clusters, 0xFF, sizeof strip->clusters);
    for (size_t row = q->matrix.rows.count; row-- > 0;)
        strip->clusters[q->matrix.rows.items[row].region / strip->regions_per_cell] = (int32_t)q->phases.clusters[row];
}

tsm_status tsm_select_regions(tsm_request *request, tsm_cluster_strip *strip, tsm_error *err)
{
    select_question q = {.request = request, .view.has_strip = !strip};
    tsm_status status = select_regions(&q, err);
    if (status == TSM_OK && strip)
        draw_strip(&q, strip);
    tsm_phases_free(&q.phases);
    tsm_matrix_free(&q.matrix);
    tsm_gem5_close(&q.files);
    tsm_profile_close(&q.profile);
    return status;
}

static tsm_status answer(tsm_request *request, tsm_error *err)
{
    return tsm_select_regions(request, NULL, err);
}

tsm_status tsm_regions_select(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    return tsm_request_answer(paths, options, answer, out, err);
}
