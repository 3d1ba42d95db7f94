#include <tracesum/tracesum.h>

#include "analyze/counters.h"
#include "analyze/markers.h"
#include "analyze/tree.h"
#include "api/report_parts.h"
#include "api/survey.h"

#include <sys/stat.h>

enum { MOST_PROBLEMS = 200 };
enum { STATS, TREE, GPU, STREAMS, MARKERS, WORKERS, COUNTERS, RANKS, COLLECTIVES, TABLES };

static const struct {
    const char *key, *main_column;
    size_t most_rows;
} parts[TABLES] = {{"stats", "total_ns", 3000}, {"tree", "total_ns", 5000},       {"gpu", "busy_ns", 512},
                   {"streams", "busy_ns", 512}, {"markers", "gpu_busy_ns", 1000}, {"workers", "worker", 512},
                   {"counters", "name", 1000},  {"ranks", "compute_ns", 2000},    {"collectives", "wait_ns", 200}};

static const tsm_workers_plan by_worker = {.by = 1u << TSM_WORKERS_BY_WORKER};

typedef struct {
    tsm_request request;
    tsm_options caller; /* With the caller's own callbacks. */
    tsm_string_pool problems;
    tsm_survey survey;
    tsm_tree_nodes tree;
    tsm_timeline timeline;
    tsm_plots plots;
    tsm_table *tables[TABLES], *diff;
    bool by_process;
    /* Of the trace being read. */
    tsm_tree_fold tree_fold;
    tsm_counters_fold counters;
    tsm_usage_list streams;
} report;

/* A comparison reads the files again, and must not repeat their warnings. */
static void note_problem(void *context, const char *message)
{
    report *r = context;
    if (tsm_string_pool_find(&r->problems, tsm_str_of(message)) != TSM_NO_STRING)
        return;
    tsm_string_pool_intern(&r->problems, tsm_str_of(message));
    if (r->caller.on_warning)
        r->caller.on_warning(r->caller.context, message);
}

static bool pass_on_progress(void *context, const char *path, uint64_t done, uint64_t total)
{
    const report *r = context;
    return !r->caller.on_progress || r->caller.on_progress(r->caller.context, path, done, total);
}

static tsm_status read_trace(report *r, tsm_subject *subject, tsm_error *err)
{
    tsm_selection *selection = &subject->selection;
    r->tree_fold = (tsm_tree_fold){.selection = selection};
    r->counters = (tsm_counters_fold){.selection = selection};
    TSM_TRY(tsm_tree_launches_prepare(&r->tree_fold.launches, &subject->work, err));
    tsm_sink sinks[] = {tsm_tree_sink(&r->tree_fold), tsm_counters_sink(&r->counters),
                        tsm_timeline_sink(&r->timeline, selection, r->request.several),
                        tsm_plots_sink(&r->plots, selection, r->request.several)};
    TSM_TRY(tsm_survey_read(&r->survey, subject, sinks, TSM_COUNT(sinks), err));
    TSM_TRY(tsm_tree_hang_device_work(&r->tree_fold, err));
    return tsm_measure_usage(&subject->work, selection, TSM_USAGE_BY_STREAM, &r->streams, err);
}

static tsm_status add_rows(report *r, tsm_subject *subject, tsm_error *err)
{
    const tsm_trace *trace = subject->source.trace;
    const tsm_breakdown *workers = &r->survey.breakdown;
    bool several = r->request.several;
    TSM_TRY(tsm_tree_merge(&r->tree, &r->tree_fold.tree, err));
    tsm_counters_add_rows(&r->counters, several, r->tables[COUNTERS]);
    for (size_t i = 0; i < workers->groups.count; i++)
        tsm_workers_add_row(&by_worker, trace, &workers->groups.items[i], false, several, r->tables[WORKERS]);
    if (workers->groups.count > 0)
        tsm_workers_add_row(&by_worker, trace, &workers->all, true, several, r->tables[WORKERS]);
    TSM_TRY(tsm_usage_add_rows(&r->survey.usage, trace, TSM_USAGE_BY_DEVICE, several, r->tables[GPU], err));
    TSM_TRY(tsm_usage_add_rows(&r->streams, trace, TSM_USAGE_BY_STREAM, several, r->tables[STREAMS], err));
    if (subject->work.ops.count == 0)
        return TSM_OK;
    return tsm_markers_add_rows(&subject->work, &subject->selection, r->by_process, several, r->tables[MARKERS], err);
}

/* The timeline cannot take a trace back, so all is read here, where a failure ends the report. */
static tsm_status keep_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    report *r = context;
    TSM_TRY(read_trace(r, subject, err));
    TSM_TRY(tsm_subject_blame(subject, add_rows(r, subject, err), err));
    return tsm_survey_keep(&r->survey, subject, err);
}

static void release_trace(void *context)
{
    report *r = context;
    tsm_survey_release(&r->survey);
    tsm_tree_fold_free(&r->tree_fold);
    tsm_counters_fold_free(&r->counters);
    tsm_vec_free(&r->streams);
}

static tsm_status make_tables(report *r, tsm_error *err)
{
    bool several = r->request.several;
    for (size_t i = 0; i < TABLES; i++)
        TSM_TRY(tsm_table_new(&r->tables[i], err));
    tsm_stats_add_columns(&r->survey.plan, r->tables[STATS]);
    tsm_tree_add_columns(r->tables[TREE]);
    tsm_usage_add_columns(TSM_USAGE_BY_DEVICE, several, r->tables[GPU]);
    tsm_usage_add_columns(TSM_USAGE_BY_STREAM, several, r->tables[STREAMS]);
    tsm_markers_add_columns(several, r->tables[MARKERS]);
    tsm_workers_add_columns(&by_worker, several, r->tables[WORKERS]);
    tsm_counters_add_columns(several, r->tables[COUNTERS]);
    tsm_ranks_add_columns(false, r->tables[RANKS]);
    tsm_collectives_add_columns(r->tables[COLLECTIVES]);
    return TSM_OK;
}

static tsm_status finish_tables(report *r, tsm_error *err)
{
    tsm_stats_add_rows(&r->survey.plan, &r->survey.rows, r->tables[STATS]);
    tsm_ranks_add_rows(&r->survey.job.ranks, false, r->tables[RANKS]);
    tsm_collectives_add_rows(&r->survey.job.collectives, &r->survey.job.totals, r->tables[COLLECTIVES]);
    for (size_t i = 0; i < TABLES; i++) {
        tsm_order order;
        TSM_TRY(tsm_order_choose(r->tables[i], parts[i].main_column, NULL, parts[i].most_rows, &order, err));
        if (i == TREE)
            TSM_TRY(tsm_tree_add_rows(&r->tree, &order, r->tables[i], err));
        else if (i != WORKERS || tsm_table_row_count(r->tables[i]) > parts[i].most_rows)
            TSM_TRY(tsm_order_apply(&order, r->tables[i], err));
        TSM_TRY(tsm_table_check(r->tables[i], err));
    }
    tsm_timeline_finish(&r->timeline);
    return TSM_OK;
}

static tsm_status gather(report *r, tsm_error *err)
{
    tsm_options *options = &r->request.options;
    r->survey.plan = tsm_overview_plan();
    r->survey.compares_ranks = r->request.files.files.count > 1;
    r->survey.plan.percentile_count = 3;
    memcpy(r->survey.plan.percentiles, (int64_t[]){50 * TSM_ONE_PERCENT, 90 * TSM_ONE_PERCENT, 99 * TSM_ONE_PERCENT},
           3 * sizeof(int64_t));
    TSM_TRY(tsm_parse_scope(options, &r->by_process, err));
    TSM_TRY(make_tables(r, err));
    if (options->versus.count > 0) {
        tsm_options compared = *options;
        compared.top = parts[STATS].most_rows;
        TSM_TRY(tsm_diff(r->request.paths, &compared, &r->diff, err));
    }
    tsm_visitor visitor = {
        NULL, keep_trace, release_trace, r, .needs_device_work = true, .range_kinds = TSM_KINDS(TSM_KIND_MARKER)};
    tsm_status status = tsm_request_visit(&r->request, &visitor, err);
    if (status != TSM_OK)
        return r->request.profile_path ? tsm_overview_of_profile(&r->request, err) : status;
    TSM_TRY(tsm_survey_conclude(&r->survey, &r->request, err));
    return tsm_request_blame(&r->request, finish_tables(r, err), err);
}

/* With the options that chose what the page shows. The page adds its own window. */
static void add_convert_command(const tsm_request *request, tsm_page *page)
{
    tsm_buf command = {0};
    bool can_reread = true;
    tsm_buf_add_text(&command, "tracesum convert");
    for (size_t i = 0; i < request->paths.count; i++) {
        struct stat about;
        const char *path = request->paths.items[i];
        can_reread &=
            strcmp(path, "-") != 0 && stat(path, &about) == 0 && (S_ISREG(about.st_mode) || S_ISDIR(about.st_mode));
        tsm_add_shell_word(&command, path);
    }
    if (request->criteria.shared_clock)
        tsm_buf_add_text(&command, " --align clock");
    tsm_options choice = request->options;
    choice.from = choice.to = choice.frames = NULL;
    choice.demangle &= choice.filter || choice.regex || choice.exclude || choice.within || choice.renames.count > 0;
    tsm_describe_choice(&choice, &command);
    if (can_reread)
        tsm_page_text(page, "convertCommand", tsm_buf_str(&command));
    page->json.failed |= command.failed;
    tsm_buf_free(&command);
}

static void add_heading(const report *r, tsm_page *page)
{
    const char *path = r->request.paths.items[0], *slash = strrchr(path, '/');
    tsm_buf title = {0};
    tsm_buf_add_text(&title, strcmp(path, "-") == 0 ? "standard input" : slash && slash[1] ? slash + 1 : path);
    if (r->request.paths.count > 1)
        tsm_buf_printf(&title, " and %zu more", r->request.paths.count - 1);
    tsm_page_text(page, "version", tsm_str_of(tsm_version()));
    tsm_page_text(page, "title", tsm_buf_str(&title));
    tsm_page_open(page, "problems", '[');
    for (uint32_t id = 1; id < tsm_string_pool_count(&r->problems) && id <= MOST_PROBLEMS + 1; id++)
        tsm_page_text(page, NULL,
                      id <= MOST_PROBLEMS ? tsm_string_pool_get(&r->problems, id) : TSM_STR("There are more."));
    tsm_page_close(page, ']');
    page->json.failed |= title.failed || r->problems.failed;
    tsm_buf_free(&title);
}

static void add_trace_parts(const report *r, tsm_page *page)
{
    add_convert_command(&r->request, page);
    for (size_t i = 0; i < TABLES; i++)
        tsm_page_table(page, parts[i].key, r->tables[i]);
    tsm_page_table(page, "diff", r->diff);
    tsm_page_histograms(page, &r->survey.rows, r->tables[STATS]);
    tsm_page_timeline(page, &r->timeline);
    tsm_page_plots(page, &r->plots);
}

static tsm_status write_page(const report *r, tsm_packer *output, tsm_error *err)
{
    tsm_page page = {0};
    tsm_status status = TSM_OK;
    add_heading(r, &page);
    tsm_page_table(&page, "overview", r->request.table);
    if (r->request.profile_path)
        status = tsm_page_phases(&page, &r->request, err);
    else
        add_trace_parts(r, &page);
    if (status == TSM_OK)
        status = tsm_page_write(&page, output, err);
    tsm_page_free(&page);
    return status == TSM_OK ? tsm_packer_commit(output, err) : status;
}

static void free_report(report *r)
{
    for (size_t i = 0; i < TABLES; i++)
        tsm_table_free(r->tables[i]);
    tsm_table_free(r->diff);
    tsm_survey_free(&r->survey);
    tsm_tree_free(&r->tree);
    tsm_timeline_free(&r->timeline);
    tsm_plots_free(&r->plots);
    tsm_string_pool_free(&r->problems);
    tsm_request_close(&r->request);
}

tsm_status tsm_report(tsm_text_list paths, const tsm_options *options, tsm_error *err)
{
    report r = {0};
    tsm_packer *output = NULL;
    tsm_status status = tsm_request_open(&r.request, paths, options, err);
    r.caller = r.request.options;
    r.request.options.on_warning = note_problem;
    r.request.options.on_progress = pass_on_progress;
    r.request.options.context = &r;
    if (status == TSM_OK && (status = tsm_packer_open(r.caller.output, &output, err)) == TSM_OK &&
        (status = gather(&r, err)) == TSM_OK)
        status = write_page(&r, output, err);
    tsm_packer_close(output);
    free_report(&r);
    return status;
}
