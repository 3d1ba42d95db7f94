#include "cli/compat/roctx/run.h"

#include "analyze/call_stack.h"
#include "analyze/markers.h"
#include "base/sort.h"

#define MARKER_TEXT "Marker start:"

enum { UNKNOWN, MARKER, OTHER };

static bool has_marker_name(tsm_roctx_run *run, const tsm_span *span)
{
    uint8_t *verdict = &run->site_verdicts.items[span->site];
    if (*verdict == UNKNOWN)
        *verdict = tsm_str_contains(tsm_roctx_name(run, span), TSM_STR(MARKER_TEXT)) ? MARKER : OTHER;
    return *verdict == MARKER;
}

static tsm_kind kind_of(const tsm_roctx_run *run, const tsm_span *span)
{
    return run->trace->sites.items[span->site].kind;
}

static bool is_described_as(const tsm_detail *detail, const char *words)
{
    for (size_t i = 0; i < detail->arg_count; i++) {
        if (detail->args[i].type == TSM_ARG_TEXT && tsm_str_is(detail->args[i].key, "desc"))
            return tsm_str_contains(detail->args[i].text, tsm_str_of(words));
    }
    return false;
}

/* Other producers mirror markers onto the device too, by rules of their own; their launch links say more. */
static tsm_span_list *list_for(tsm_roctx_run *run, const tsm_span *span, const tsm_detail *detail)
{
    if (!has_marker_name(run, span))
        return kind_of(run, span) == TSM_KIND_KERNEL || is_described_as(detail, "KernelExecution") ? &run->kernels
                                                                                                   : NULL;
    if (is_described_as(detail, "UserMarker frame:"))
        return &run->frames;
    return TSM_KINDS(kind_of(run, span)) & (TSM_DEVICE_WORK_KINDS | TSM_KINDS(TSM_KIND_DEVICE)) ? NULL : &run->ranges;
}

static tsm_status take(void *context, const tsm_batch *batch, tsm_error *err)
{
    tsm_roctx_run *run = context;
    if (!tsm_vec_extend(&run->site_verdicts, run->trace->sites.count))
        return tsm_fail_memory(err);
    for (size_t i = 0; i < batch->span_count; i++) {
        tsm_span_list *list = list_for(run, &batch->spans[i], &batch->details[i]);
        if (list && !tsm_vec_push(list, batch->spans[i]))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static void restart(void *context)
{
    tsm_roctx_run *run = context;
    run->ranges.count = run->frames.count = run->kernels.count = run->site_verdicts.count = 0;
}

static tsm_roctx_row *row_of(tsm_roctx_run *run, const tsm_span *span)
{
    return &run->rows.items[run->trace->sites.items[span->site].name];
}

/* Gives each name a row, keeps only the spans that have a length, and lowers `*first` to the earliest start. */
static void enrol(tsm_roctx_run *run, tsm_span_list *markers, int64_t *first)
{
    size_t kept = 0;
    for (size_t i = 0; i < markers->count; i++) {
        const tsm_span *span = &markers->items[i];
        row_of(run, span)->is_marker = true;
        *first = TSM_MIN(*first, span->start);
        if (!tsm_span_is_finished(span))
            tsm_problems_count(&run->trace->problems, &tsm_unfinished_spans, 1, TSM_NOWHERE);
        else if (kind_of(run, span) != TSM_KIND_INSTANT)
            markers->items[kept++] = *span;
    }
    markers->count = kept;
}

static void keep_kernels_from(tsm_span_list *kernels, int64_t first)
{
    size_t kept = 0;
    for (size_t i = 0; i < kernels->count; i++) {
        if (kernels->items[i].start >= first && tsm_span_is_finished(&kernels->items[i]))
            kernels->items[kept++] = kernels->items[i];
    }
    kernels->count = kept;
}

static void add_sample(tsm_roctx_row *row, tsm_u128 ns)
{
    if (row->count == 0 || ns > row->max) {
        row->max = ns;
        row->max_index = row->count;
        row->max_occur = 0;
    }
    row->max_occur += ns == row->max;
    row->min = row->count == 0 ? ns : TSM_MIN(row->min, ns);
    row->sum += ns;
    row->count++;
}

static bool names_gpu(const tsm_roctx_run *run, const tsm_span *span)
{
    return tsm_str_contains(tsm_roctx_name(run, span), TSM_STR("gpu::"));
}

static void sample_frames(tsm_roctx_run *run)
{
    for (size_t i = 0; i < run->frames.count; i++) {
        const tsm_span *frame = &run->frames.items[i];
        if (names_gpu(run, frame))
            add_sample(row_of(run, frame), tsm_roctx_length(frame));
    }
    for (size_t i = 0; i < run->ranges.count; i++) {
        const tsm_span *range = &run->ranges.items[i];
        if (!names_gpu(run, range))
            add_sample(row_of(run, range), tsm_roctx_length(range));
        else if (row_of(run, range)->count == 0)
            run->unframed += tsm_roctx_length(range);
    }
}

static inline bool starts_before(const tsm_span *a, const tsm_span *b)
{
    return a->start < b->start;
}

TSM_DEFINE_SORT(sort_by_start, tsm_span, starts_before)

/* The ranges are in order of start. */
static tsm_status find_nesting(tsm_roctx_run *run, tsm_error *err)
{
    const tsm_span **latest = calloc(run->trace->tracks.count, sizeof *latest);
    if (!latest)
        return tsm_fail_memory(err);
    for (size_t i = 0; i < run->ranges.count && !run->nests; i++) {
        const tsm_span *range = &run->ranges.items[i], *before = latest[range->track];
        if (range->end == range->start)
            continue;
        run->nests = before && range->start < before->end;
        latest[range->track] = range;
    }
    free(latest);
    return TSM_OK;
}

/* A name is device time if any of its calls launches work, so that one row never mixes the two clocks. */
static void sample_calls(tsm_roctx_run *run, tsm_attribution *attribution)
{
    for (size_t i = 0; i < run->ranges.count; i++) {
        tsm_roctx_row *row = row_of(run, &run->ranges.items[i]);
        row->launches = row->launches || tsm_attribute(attribution, &run->ranges.items[i]).ops > 0;
    }
    for (size_t i = 0; i < run->ranges.count; i++) {
        const tsm_span *range = &run->ranges.items[i];
        tsm_roctx_row *row = row_of(run, range);
        add_sample(row, row->launches ? tsm_attribute(attribution, range).sum : (tsm_u128)tsm_roctx_length(range));
    }
}

static tsm_status sample_launches(tsm_roctx_run *run, tsm_subject *subject, tsm_error *err)
{
    if (!sort_by_start(run->ranges.items, run->ranges.count))
        return tsm_fail_memory(err);
    TSM_TRY(find_nesting(run, err));
    TSM_TRY(tsm_device_work_join(&subject->work, err));
    tsm_device_work_report(&subject->work);
    tsm_attribution attribution = {.work = &subject->work, .selection = &subject->selection, .ranges = &run->ranges};
    tsm_status status = tsm_attribution_prepare(&attribution, err);
    if (status == TSM_OK)
        sample_calls(run, &attribution);
    tsm_attribution_free(&attribution);
    return status;
}

static tsm_status work_out(tsm_roctx_run *run, tsm_subject *subject, tsm_error *err)
{
    if (run->ranges.count + run->frames.count == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "it has no '" MARKER_TEXT "' marker, which 'migraphx-driver roctx' writes; 'tracesum markers' "
                        "takes markers of any name");
    if (!tsm_vec_extend(&run->rows, tsm_string_pool_count(&run->trace->strings)))
        return tsm_fail_memory(err);
    int64_t first = INT64_MAX;
    enrol(run, &run->ranges, &first);
    enrol(run, &run->frames, &first);
    keep_kernels_from(&run->kernels, first);
    run->from_frames = run->frames.count > 0;
    if (!run->from_frames)
        return sample_launches(run, subject, err);
    sample_frames(run);
    return TSM_OK;
}

tsm_status tsm_roctx_read(void *context, tsm_subject *subject, tsm_error *err)
{
    tsm_roctx_run *run = context;
    run->trace = subject->work.trace = subject->source.trace;
    tsm_sink_pair pair = {{TSM_NEED_ARGS, TSM_ALL_KINDS, take, restart, run}, tsm_device_work_sink(&subject->work)};
    tsm_sink sink = tsm_sink_both(&pair);
    TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
    return tsm_subject_blame(subject, work_out(run, subject, err), err);
}

void tsm_roctx_release(void *context)
{
    tsm_roctx_run *run = context;
    tsm_vec_free(&run->rows);
    tsm_vec_free(&run->kernels);
    tsm_vec_free(&run->ranges);
    tsm_vec_free(&run->frames);
    tsm_vec_free(&run->site_verdicts);
    *run = (tsm_roctx_run){0};
}
