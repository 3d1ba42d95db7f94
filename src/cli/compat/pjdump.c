#include "cli/compat/pjdump.h"

#include "cli/compat/pjdump/print.h"
#include "cli/console.h"
#include "read/paje/paje.h"

static tsm_status gather(tsm_dump *dump, tsm_source *source, tsm_error *err)
{
    tsm_status status = source->reader->read == tsm_paje_read
                            ? tsm_dump_gather(dump, source, err)
                            : tsm_fail(err, TSM_NOT_APPLICABLE, "not a Paje trace; 'tracesum spans' lists any trace");
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", source->trace->path);
    return status;
}

static tsm_status run(const tsm_dump_arguments *arguments, tsm_error *err)
{
    tsm_options options = TSM_OPTIONS_INIT;
    tsm_console console = {0};
    tsm_console_attach(&console, &options);
    tsm_dump dump = {.arguments = arguments};
    tsm_source source;
    tsm_output *output = NULL;
    tsm_status status;
    if ((status = tsm_source_open(&source, arguments->path, &options, err)) == TSM_OK)
        status = gather(&dump, &source, err);
    tsm_console_clear(&console);
    if (status == TSM_OK && (status = tsm_output_open(NULL, &output, err)) == TSM_OK &&
        (status = tsm_dump_print(&dump, tsm_thread_count(&options), output, err)) == TSM_OK &&
        (status = tsm_output_commit(output, err)) == TSM_OK)
        tsm_source_warn(&source);
    tsm_output_close(output);
    tsm_source_close(&source);
    tsm_dump_free(&dump);
    return status;
}

int tsm_pjdump_main(int argc, char **argv)
{
    tsm_dump_arguments arguments;
    tsm_error err;
    tsm_buf text = {0};
    tsm_status status = tsm_dump_parse(argc, argv, &arguments, &err);
    if (status != TSM_OK)
        return tsm_exit_status(status, &err);
    if (arguments.help)
        tsm_buf_add_text(&text, tsm_dump_help);
    else if (arguments.version)
        tsm_buf_printf(&text, "pj_dump 1.3.10 / tracesum %s\n", tsm_version());
    else
        return tsm_exit_status(run(&arguments, &err), &err);
    return tsm_print_and_free(&text);
}
