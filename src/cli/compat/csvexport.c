#include "cli/compat/csvexport.h"

#include "cli/compat/csvexport/print.h"
#include "cli/console.h"
#include "read/tracy/tracy.h"

static const tsm_problem_type unfinished = {TSM_LOST, "zone never ended and is left out",
                                            "zones never ended and are left out"};

static tsm_status gather(tsm_export *export, tsm_source *source, tsm_error *err)
{
    TSM_TRY(source->reader->read == tsm_tracy_read ? tsm_export_from_tracy(export, source, err)
                                                   : tsm_export_from_model(export, source, err));
    tsm_problems_count(&source->trace->problems, &unfinished, export->unfinished, TSM_NOWHERE);
    tsm_status status = tsm_export_check(export, err);
    if (status == TSM_OK)
        status = tsm_trace_check(source->trace, err);
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", source->trace->path);
    return status;
}

static tsm_status run(const tsm_export_arguments *arguments, tsm_error *err)
{
    tsm_options options = TSM_OPTIONS_INIT;
    tsm_console console = {0};
    tsm_console_attach(&console, &options);
    tsm_export export;
    tsm_export_init(&export, arguments);
    tsm_source source;
    tsm_output *output = NULL;
    tsm_status status;
    if ((status = tsm_source_open(&source, arguments->path, &options, err)) == TSM_OK)
        status = gather(&export, &source, err);
    tsm_console_clear(&console);
    if (status == TSM_OK && (status = tsm_output_open(NULL, &output, err)) == TSM_OK &&
        (status = tsm_export_print(&export, tsm_thread_count(&options), output, err)) == TSM_OK &&
        (status = tsm_output_commit(output, err)) == TSM_OK)
        tsm_source_warn(&source);
    tsm_output_close(output);
    tsm_source_close(&source);
    tsm_export_free(&export);
    return status;
}

int tsm_csvexport_main(int argc, char **argv)
{
    tsm_export_arguments arguments;
    tsm_error err;
    tsm_buf text = {0};
    tsm_status status = tsm_export_parse(argc, argv, &arguments, &err);
    if (status != TSM_OK)
        return tsm_exit_status(status, &err);
    if (arguments.mode == TSM_EXPORT_HELP)
        tsm_buf_add_text(&text, tsm_export_help);
    else if (arguments.mode == TSM_EXPORT_VERSION)
        tsm_buf_printf(&text, "tracy-csvexport 0.14.0 / tracesum %s\n", tsm_version());
    else
        return tsm_exit_status(run(&arguments, &err), &err);
    return tsm_print_and_free(&text);
}
