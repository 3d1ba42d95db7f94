#include "api/request.h"

#include "api/sized.h"

#include <tracesum/tracesum.h>

#include <sys/stat.h>

const char *tsm_version(void)
{
    return TSM_VERSION_TEXT;
}

static tsm_status list_files(tsm_request *request, tsm_error *err)
{
    size_t standard_inputs = 0;
    for (size_t i = 0; i < request->paths.count; i++) {
        standard_inputs += strcmp(request->paths.items[i], "-") == 0;
        TSM_TRY(tsm_file_list_add(&request->files, request->paths.items[i], err));
    }
    if (standard_inputs > 1)
        return tsm_fail(err, TSM_USAGE, "standard input can be read only once");
    request->several = request->files.files.count != 1 || request->files.files.items[0].from_folder;
    return TSM_OK;
}

tsm_status tsm_request_open(tsm_request *request, tsm_text_list paths, const tsm_options *options, tsm_error *err)
{
    *request = (tsm_request){.paths = paths};
    int time_scale;
    TSM_TRY(tsm_copy_sized(options, &request->options, sizeof request->options, "TSM_OPTIONS_INIT", err));
    TSM_TRY(tsm_criteria_parse(&request->options, &request->criteria, err));
    TSM_TRY(tsm_time_scale(&request->options, &time_scale, err));
    if (paths.count == 0)
        return tsm_fail(err, TSM_USAGE, "no trace was given");
    TSM_TRY(list_files(request, err));
    return tsm_table_new(&request->table, err);
}

tsm_status tsm_request_spare_traces(const tsm_request *request, tsm_error *err)
{
    const char *path = request->options.output;
    struct stat about;
    tsm_input *input = NULL;
    bool is_trace = path && strcmp(path, "-") != 0 && stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
                    tsm_input_open(path, &input, err) == TSM_OK && tsm_is_surely_trace(tsm_input_head(input));
    tsm_input_close(input);
    return is_trace ? tsm_fail(err, TSM_IO, "%s: it is a trace, so it will not be overwritten", path) : TSM_OK;
}

tsm_status tsm_request_choose_order(tsm_request *request, const char *main_column, tsm_error *err)
{
    TSM_TRY(tsm_order_choose(request->table, main_column, request->options.sort, request->options.top, &request->order,
                             err));
    request->table->columns.items[request->order.column].show &= ~(unsigned)TSM_SHOW_IF_ROOM;
    return TSM_OK;
}

tsm_status tsm_request_order_file_rows(tsm_request *request, const char *main_column, tsm_error *err)
{
    TSM_TRY(tsm_table_check(request->table, err));
    if (!request->several)
        tsm_table_drop_last_column(request->table);
    TSM_TRY(tsm_request_choose_order(request, main_column, err));
    return tsm_order_apply(&request->order, request->table, err);
}

tsm_status tsm_subject_blame(const tsm_subject *subject, tsm_status status, tsm_error *err)
{
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", subject->source.trace->path);
    return status;
}

bool tsm_subject_has_work(const tsm_subject *subject)
{
    return (subject->digest ? subject->digest->ops : subject->work.ops.count) > 0;
}

tsm_status tsm_subject_require_work(const tsm_subject *subject, tsm_error *err)
{
    tsm_device_work_report(&subject->work);
    if (!tsm_subject_has_work(subject))
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: the trace %sholds no device work (no kernels or copies)",
                        subject->source.trace->path,
                        subject->source.trace->cut_off ? "is cut off, and what is left " : "");
    return TSM_OK;
}

tsm_status tsm_subject_require_one_trace(const tsm_subject *subject, tsm_error *err)
{
    if (subject->source.trace->origins.count > 1)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: an export of several traces is not one rank; export each alone",
                        subject->source.trace->path);
    return TSM_OK;
}

tsm_status tsm_request_blame(const tsm_request *request, tsm_status status, tsm_error *err)
{
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s%s", request->paths.items[0], request->paths.count > 1 ? " and the other traces" : "");
    return status;
}

void tsm_request_close(tsm_request *request)
{
    tsm_input_close(request->profile_input);
    tsm_table_free(request->table);
    tsm_criteria_free(&request->criteria);
    tsm_file_list_free(&request->files);
}

tsm_status tsm_request_answer(tsm_text_list paths, const tsm_options *options,
                              tsm_status (*answer)(tsm_request *request, tsm_error *err), tsm_table **out,
                              tsm_error *err)
{
    tsm_request request;
    tsm_status status;
    if ((status = tsm_request_open(&request, paths, options, err)) == TSM_OK &&
        (status = answer(&request, err)) == TSM_OK) {
        *out = request.table;
        request.table = NULL;
    }
    tsm_request_close(&request);
    return status;
}
