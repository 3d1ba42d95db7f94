/* tracesum.h: says where the time went in a CPU or GPU run.
 *
 * Each question takes the paths of traces or folders ("-" is standard input) and options (NULL for the defaults).
 * On success `*out` is the caller's, to release with tsm_table_free; on failure it is left alone and `err` says why.
 * docs/commands.md gives the columns, under the command of the same name. The library has no global state, so
 * questions may be asked from several threads at once. */
#ifndef TRACESUM_TRACESUM_H
#define TRACESUM_TRACESUM_H

#include <tracesum/arrow.h>
#include <tracesum/error.h>
#include <tracesum/options.h>
#include <tracesum/table.h>
#include <tracesum/writer.h>

#ifdef __cplusplus
extern "C" {
#endif

TSM_API const char *tsm_version(void);

/* What the trace is and where its time went, in sections. */
TSM_API TSM_MUST_USE tsm_status tsm_overview(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                             tsm_error *err);
/* Time per kind and name. */
TSM_API TSM_MUST_USE tsm_status tsm_stats(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                          tsm_error *err);
/* The call tree, merged by path. */
TSM_API TSM_MUST_USE tsm_status tsm_tree(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                         tsm_error *err);
/* The values of each plot or counter. */
TSM_API TSM_MUST_USE tsm_status tsm_counters(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                             tsm_error *err);
/* How busy each device was, and why it was idle. */
TSM_API TSM_MUST_USE tsm_status tsm_gpu(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                        tsm_error *err);
/* Host and device time per marker or operator. */
TSM_API TSM_MUST_USE tsm_status tsm_markers(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                            tsm_error *err);
/* Each worker's execution, idle, overhead and fetch time, and then a row ALL for each file. */
TSM_API TSM_MUST_USE tsm_status tsm_workers(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                            tsm_error *err);
/* One row for each rank of a job, or for each kind of collective. */
TSM_API TSM_MUST_USE tsm_status tsm_ranks(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                          tsm_error *err);
/* What changed from `paths` to `options->versus`, or, if that is empty, from the first of two paths to the second. */
TSM_API TSM_MUST_USE tsm_status tsm_diff(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                         tsm_error *err);
/* How many rows fail `fail_above` or `fail_on_new`, including any that `top` left out. 0 for any other table. */
TSM_API size_t tsm_diff_regressions(const tsm_table *table);
/* How each device's clock fits the host's, in a raw recording or a table of stamps. */
TSM_API TSM_MUST_USE tsm_status tsm_clocks(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                           tsm_error *err);
/* A few weighted regions that stand for a basic-block profile. Also writes `options->simpoints` and `->weights`. */
TSM_API TSM_MUST_USE tsm_status tsm_regions_select(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                                   tsm_error *err);
/* The markers of each region of one Nugget profile. With `options->out_dir` it also writes Nugget's files. */
TSM_API TSM_MUST_USE tsm_status tsm_regions_markers(tsm_text_list paths, const tsm_options *options, tsm_table **out,
                                                    tsm_error *err);
/* The rows of one SQL statement, which can only read. docs/query.md gives the tables and the columns' types. */
TSM_API TSM_MUST_USE tsm_status tsm_query(const char *sql, tsm_text_list paths, const tsm_options *options,
                                          tsm_table **out, tsm_error *err);

/* `page` is borrowed for the call. Any status but TSM_OK ends the question, which then returns it. */
typedef tsm_status (*tsm_page_callback)(void *context, const tsm_table *page, tsm_error *err);

/* Every span (or link), a page of rows at a time. There is always at least one page, which may have no rows. */
TSM_API TSM_MUST_USE tsm_status tsm_spans(tsm_text_list paths, const tsm_options *options, tsm_page_callback on_page,
                                          void *context, tsm_error *err);

/* Writes the chosen events to `options->output`, whole or not at all, or else to standard output. `format` is
 * "pftrace", "json", "sqlite", "folded", or NULL to go by the file's name. */
TSM_API TSM_MUST_USE tsm_status tsm_convert(tsm_text_list paths, const tsm_options *options, const char *format,
                                            tsm_error *err);
/* Writes a summary of traces and other summaries to `options->output`, whole or not at all. tsm_stats, tsm_gpu,
 * tsm_markers, tsm_ranks and tsm_diff read it in place of the traces. */
TSM_API TSM_MUST_USE tsm_status tsm_summarize(tsm_text_list paths, const tsm_options *options, tsm_error *err);
/* Writes one self-contained HTML page in the same way. With `options->versus` it includes a comparison. */
TSM_API TSM_MUST_USE tsm_status tsm_report(tsm_text_list paths, const tsm_options *options, tsm_error *err);

#ifdef __cplusplus
}
#endif
#endif
