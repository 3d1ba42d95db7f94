#include <tracesum/tracesum.h>

#include "api/convert.h"
#include "api/query.h"
#include "base/suggest.h"
#include "read/classify.h"
#include "write/folded.h"
#include "write/trace/trace_writer.h"

#include <strings.h>

typedef struct {
    const char *name;
    const char *suffixes[4];
    const tsm_trace_target *target;
    tsm_status (*write)(tsm_request *request, tsm_packer *packer, tsm_error *err); /* Where there is no target. */
} trace_format;

static tsm_status write_stacks(tsm_request *request, tsm_packer *packer, tsm_error *err);

static const trace_format formats[] = {
    {"pftrace", {".pftrace", ".perfetto-trace", ".pb", ".perfetto"}, &tsm_perfetto_target, NULL},
    {"json", {".json"}, &tsm_chrome_target, NULL},
    {"sqlite", {".sqlite", ".sqlite3", ".db"}, NULL, tsm_write_database},
    {"folded", {".folded", ".collapsed"}, NULL, write_stacks}};

typedef struct {
    tsm_trace_writer writer;
    tsm_selection *selection;
    bool whole; /* No span has been left out. */
} conversion;

static bool has_suffix_of(tsm_str name, const trace_format *format)
{
    for (size_t i = 0; i < TSM_COUNT(format->suffixes) && format->suffixes[i]; i++) {
        size_t size = strlen(format->suffixes[i]);
        if (name.size >= size && strncasecmp(name.data + name.size - size, format->suffixes[i], size) == 0)
            return true;
    }
    return false;
}

static tsm_status pick_format(const char *name, const char *path, size_t *index, tsm_error *err)
{
    const char *names[TSM_COUNT(formats)];
    for (size_t i = 0; i < TSM_COUNT(formats); i++)
        names[i] = formats[i].name;
    if (!path && !name)
        return tsm_fail(err, TSM_USAGE,
                        "convert needs -o FILE, such as -o out.pftrace, or --format for standard output");
    if (tsm_str_ends(tsm_str_of(path), ".xz"))
        return tsm_fail(err, TSM_USAGE, "%s: tracesum compresses as .gz or .zst, not as .xz", path);
    if (name)
        return tsm_choose("format", tsm_str_of(name), names, TSM_COUNT(names), index, err);
    for (*index = 0; *index < TSM_COUNT(formats); ++*index) {
        if (has_suffix_of(tsm_unpacked_name(path), &formats[*index]))
            return TSM_OK;
    }
    return tsm_fail(err, TSM_USAGE,
                    "%s: name it .pftrace, .json, .sqlite or .folded, perhaps with .gz or .zst; or give --format",
                    path);
}

tsm_status tsm_convert_check_name(const char *path, const char *format, tsm_error *err)
{
    size_t index;
    return pick_format(format, path, &index, err);
}

static bool in_window(const tsm_selection *s, int64_t time)
{
    return time >= s->from && time < s->to && time >= s->trace->first;
}

static tsm_status take(void *context, const tsm_batch *batch, tsm_error *err)
{
    conversion *c = context;
    tsm_selection *s = c->selection;
    for (size_t i = 0; i < batch->span_count; i++) {
        if (tsm_selection_has_span(s, &batch->spans[i]))
            tsm_trace_writer_span(&c->writer, tsm_selection_cut(s, batch->spans[i]), &batch->details[i]);
        else
            c->whole = false;
    }
    for (const tsm_span *call = batch->launches; call < batch->launches + batch->launch_count; call++) {
        if (tsm_selection_has_span(s, call))
            tsm_trace_writer_launch(&c->writer, tsm_selection_cut(s, *call));
    }
    for (const tsm_link *link = batch->links; link < batch->links + batch->link_count; link++) {
        if (in_window(s, link->from_time) && in_window(s, link->to_time))
            tsm_trace_writer_link(&c->writer, *link);
    }
    for (const tsm_sample *sample = batch->samples; sample < batch->samples + batch->sample_count; sample++) {
        if (tsm_selection_has_sample(s, sample))
            tsm_trace_writer_sample(&c->writer, sample);
    }
    return tsm_trace_writer_drain(&c->writer, err);
}

/* These formats have no place for a kernel's class or a step's number: readers tell them from the name. */
static void count_changed_meanings(tsm_selection *s)
{
    static const tsm_problem_type changed = {
        TSM_REPAIRED,
        "name was changed so that it will be read back as another class of work, or as another step or none",
        "names were changed so that they will be read back as another class of work, or as another step or none"};
    for (uint32_t id = 1; id < s->trace->sites.count; id++) {
        const tsm_site *site = &s->trace->sites.items[id];
        tsm_site read_back = {.kind = site->kind};
        tsm_classify_by_name(tsm_trace_text(s->trace, site->name), &read_back);
        bool differs =
            site->kind == TSM_KIND_KERNEL
                ? (site->work == TSM_CLASS_COMMUNICATION) != (read_back.work == TSM_CLASS_COMMUNICATION)
                : (site->role == TSM_ROLE_STEP) != (read_back.role == TSM_ROLE_STEP) || site->step != read_back.step;
        tsm_problems_count(&s->trace->problems, &changed, differs && tsm_selection_has_site(s, id), TSM_NOWHERE);
    }
}

static tsm_status write_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    conversion *c = context;
    tsm_trace *trace = subject->source.trace;
    const tsm_criteria *criteria = subject->selection.criteria;
    c->selection = &subject->selection;
    c->whole = !criteria->has_kinds;
    tsm_trace_writer_begin(&c->writer, trace, TSM_MIN(subject->selection.zero, trace->first));
    unsigned needs = TSM_NEED_TEXT | TSM_NEED_ARGS | TSM_NEED_LINKS | TSM_NEED_LAUNCHES;
    tsm_sink sink = {needs | (criteria->has_kinds ? 0 : TSM_NEED_SAMPLES), criteria->kinds, take, NULL, c};
    TSM_TRY(tsm_source_scan(&subject->source, &sink, true, err));
    if (criteria->renames.count > 0 || criteria->shortens)
        count_changed_meanings(c->selection);
    return tsm_trace_writer_end(&c->writer, c->whole, err);
}

static tsm_status write_traces(tsm_request *request, const tsm_trace_target *target, tsm_packer *packer, tsm_error *err)
{
    conversion c = {.writer = {.target = target, .packer = packer, .canvas.merges = request->files.files.count > 1}};
    tsm_status status = tsm_request_visit(
        request,
        &(tsm_visitor){
            .keep = write_trace, .context = &c, .writes_trace = true, .ignores_ranks = true, .settle_first = true},
        err);
    if (status == TSM_OK)
        status = tsm_trace_writer_finish(&c.writer, err);
    tsm_trace_writer_free(&c.writer);
    return status;
}

static bool has_device_time(const tsm_table *tree)
{
    size_t column = 0;
    tsm_table_find_column(tree, "gpu_ns", &column);
    for (size_t row = 0; row < tsm_table_row_count(tree); row++) {
        if (tsm_table_int(tree, row, column) > 0)
            return true;
    }
    return false;
}

static tsm_status write_stacks(tsm_request *request, tsm_packer *packer, tsm_error *err)
{
    static const char *const metrics[] = {"self", "gpu"};
    size_t metric = 0;
    if (request->options.metric)
        TSM_TRY(tsm_choose("metric", tsm_str_of(request->options.metric), metrics, TSM_COUNT(metrics), &metric, err));
    tsm_table *tree;
    TSM_TRY(tsm_tree(request->paths, &request->options, &tree, err));
    if (!request->options.metric && has_device_time(tree))
        tsm_warn(&request->options,
                 "folded stacks hold one measure, so device time is left out; --metric gpu gives it");
    tsm_status status = tsm_write_folded(tree, metric == 1, packer, err);
    tsm_table_free(tree);
    return status;
}

tsm_status tsm_convert(tsm_text_list paths, const tsm_options *options, const char *format, tsm_error *err)
{
    tsm_request request;
    tsm_packer *packer = NULL;
    size_t index = 0;
    tsm_status status;
    if ((status = tsm_request_open(&request, paths, options, err)) != TSM_OK ||
        (status = pick_format(format, request.options.output, &index, err)) != TSM_OK ||
        (status = tsm_packer_open(request.options.output, &packer, err)) != TSM_OK)
        goto done;
    if (request.options.metric && formats[index].write != write_stacks)
        status = tsm_fail(err, TSM_USAGE, "--metric is for folded stacks only");
    else
        status = formats[index].target ? write_traces(&request, formats[index].target, packer, err)
                                       : formats[index].write(&request, packer, err);
    if (status == TSM_OK)
        status = tsm_packer_commit(packer, err);
done:
    tsm_packer_close(packer);
    tsm_request_close(&request);
    return status;
}
