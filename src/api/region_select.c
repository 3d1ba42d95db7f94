#include <tracesum/tracesum.h>

#include "api/sized.h"
#include "base/buf.h"
#include "base/number.h"
#include "model/order.h"
#include "regions/select/gem5.h"
#include "regions/select/rows.h"

typedef struct {
    tsm_options options;
    tsm_phase_goal goal;
    tsm_phase_view view;
    tsm_order order;
    tsm_table *table;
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
    *view = (tsm_phase_view){.fitted = o->fit_weights,
                             .demangle = o->demangle || o->short_names,
                             .has_warmup = o->warmup != NULL,
                             .warmup = (uint64_t)warmup};
    return TSM_OK;
}

static tsm_status prepare(select_question *q, const tsm_options *options, tsm_error *err)
{
    TSM_TRY(tsm_copy_sized(options, &q->options, sizeof q->options, "TSM_OPTIONS_INIT", err));
    TSM_TRY(parse_goal(&q->options, &q->goal, err));
    TSM_TRY(parse_view(&q->options, &q->view, err));
    TSM_TRY(tsm_table_new(&q->table, err));
    tsm_phases_add_columns(&q->view, q->table);
    const char *sort = q->options.sort ? q->options.sort : q->options.top ? NULL : "cluster:asc";
    return tsm_order_choose(q->table, "weight", sort, q->options.top, &q->order, err);
}

static tsm_status tell_missed_target(const select_question *q, tsm_error *err)
{
    if (q->goal.rule != TSM_K_FOR_ERROR || q->phases.mix_error <= q->goal.target_error || !q->options.on_warning)
        return TSM_OK;
    char error[TSM_NUMBER_ROOM + 1];
    *tsm_print_significant(error, q->phases.mix_error, 3) = '\0';
    tsm_buf message = {0};
    tsm_buf_printf(&message, "%s: the least mix error found is %s, which misses --target-error %s; raise --max-k",
                   q->profile.path, error, q->options.target_error);
    const char *text = tsm_buf_text(&message);
    bool failed = message.failed;
    if (!failed)
        q->options.on_warning(q->options.context, text);
    tsm_buf_free(&message);
    return failed ? tsm_fail_memory(err) : TSM_OK;
}

static tsm_status answer(select_question *q, tsm_text_list paths, tsm_error *err)
{
    TSM_TRY(tsm_profile_open(&q->profile, paths, &q->options, 0, err));
    /* The files are opened first, so that a bad path does not wait for a long read. */
    TSM_TRY(tsm_gem5_open(&q->files, &q->options, &q->profile, err));
    TSM_TRY(tsm_matrix_read(&q->matrix, &q->profile, err));
    tsm_status status = tsm_phases_find(&q->matrix, &q->goal, &q->phases, err);
    if (status != TSM_OK) {
        tsm_error_wrap(err, "%s", q->profile.path);
        return status;
    }
    TSM_TRY(tell_missed_target(q, err));
    tsm_phases_add_rows(&q->phases, &q->matrix, &q->profile.blocks, &q->view, q->table);
    TSM_TRY(tsm_order_apply(&q->order, q->table, err));
    return tsm_gem5_write(&q->files, &q->phases, &q->matrix, err);
}

tsm_status tsm_region_select(tsm_text_list paths, const tsm_options *options, tsm_table **out, tsm_error *err)
{
    select_question q = {0};
    tsm_status status;
    if ((status = prepare(&q, options, err)) == TSM_OK && (status = answer(&q, paths, err)) == TSM_OK) {
        *out = q.table;
        q.table = NULL;
    }
    tsm_table_free(q.table);
    tsm_phases_free(&q.phases);
    tsm_matrix_free(&q.matrix);
    tsm_gem5_close(&q.files);
    tsm_profile_close(&q.profile);
    return status;
}
