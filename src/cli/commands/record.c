#include "api/convert.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/record/launch.h"
#include "cli/record/raw_file.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const tsm_option options[] = {
    {"--output", "FILE",
     "The file to write: any that convert writes, or " TSM_REC_SUFFIX " for the raw recording alone",
     TSM_SETS(options.output), .letter = 'o'},
    {"--format", "FORMAT", "As for convert, where the name does not say", TSM_SETS(write.format)},
    {"--keep-raw", NULL, "Keep the raw recording beside the converted file", TSM_SETS(keep_raw)},
    {"--preload", NULL, "Use LD_PRELOAD too, for a program with its own OpenCL loader that has no layers",
     TSM_SETS(preload)},
    {0},
};

TSM_PRINTF(3, 4) static void say(bool is_silent, const char *label, const char *format, ...)
{
    char message[3 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!is_silent)
        tsm_say(label, message);
}

static bool wants_raw(const tsm_invocation *invocation)
{
    return !invocation->write.format && tsm_str_ends(tsm_str_of(invocation->options.output), TSM_REC_SUFFIX);
}

static tsm_status check_usage(const tsm_invocation *invocation, tsm_error *err)
{
    if (invocation->files.count == 0 || !invocation->options.output)
        return tsm_fail(err, TSM_USAGE, "record needs %s: tracesum record -o out.pftrace -- PROGRAM...",
                        invocation->files.count == 0 ? "a program to run" : "a file to write");
    return wants_raw(invocation) ? TSM_OK
                                 : tsm_convert_check_name(invocation->options.output, invocation->write.format, err);
}

static tsm_status convert(const tsm_invocation *invocation, const char *raw, tsm_error *err)
{
    tsm_options chosen = invocation->options;
    tsm_console console = {0};
    if (!invocation->quiet)
        tsm_console_attach(&console, &chosen);
    tsm_status status = tsm_convert((tsm_text_list){&raw, 1}, &chosen, invocation->write.format, err);
    tsm_console_clear(&console);
    return status;
}

static void warn_of(const tsm_invocation *invocation, const tsm_raw_survey *survey)
{
    bool quiet = invocation->quiet;
    if (survey->header.lost > 0)
        say(quiet, "warning: ", "%" PRIu64 " records could not be stored: %s", survey->header.lost,
            strerror((int)survey->header.lost_errno));
    else if (!survey->has_opencl)
        say(quiet, "warning: ", "%s made no OpenCL call on a queue and built no kernel, so %s %s%s",
            invocation->files.items[0], invocation->options.output,
            survey->has_ranges ? "holds only its ranges" : "was not written",
            invocation->preload ? "" : "; if it has an OpenCL loader of its own, try --preload");
    if (survey->in_use)
        say(quiet, "warning: ", "a process that %s started is still being recorded", invocation->files.items[0]);
}

/* Makes the output from the raw file, and decides whether that stays. */
static tsm_status deliver(const tsm_invocation *invocation, tsm_raw_file *raw, bool *keep, tsm_error *err)
{
    tsm_raw_survey survey;
    *keep = true;
    TSM_TRY(tsm_raw_file_survey(raw, &survey, err));
    warn_of(invocation, &survey);
    bool is_empty = !survey.has_opencl && !survey.has_ranges;
    *keep = !is_empty || survey.in_use;
    if (is_empty && survey.header.lost > 0)
        return tsm_fail(err, TSM_IO, "nothing was recorded, so %s was not written", invocation->options.output);
    tsm_status status = TSM_OK;
    if (!is_empty && wants_raw(invocation)) {
        if ((status = tsm_raw_file_move(raw, invocation->options.output, err)) == TSM_OK)
            return TSM_OK;
    } else if (!is_empty && (status = convert(invocation, raw->name, err)) == TSM_OK) {
        *keep = invocation->keep_raw || survey.in_use;
    }
    if (status != TSM_OK)
        tsm_error_wrap(err, "the raw recording is kept as %s", raw->name);
    else if (*keep)
        say(invocation->quiet, "", "the raw recording is %s", raw->name);
    return status;
}

static int run(const tsm_invocation *invocation)
{
    tsm_error err;
    tsm_raw_file raw;
    tsm_status status;
    if ((status = check_usage(invocation, &err)) != TSM_OK ||
        (status = tsm_arm_recorder(invocation->preload, &err)) != TSM_OK ||
        (status = tsm_raw_file_create(invocation->options.output, &raw, &err)) != TSM_OK)
        return tsm_exit_status(status, &err);
    int program_status = 0;
    bool keep = false;
    if ((status = tsm_launch(invocation->files, raw.path, &program_status, &err)) == TSM_OK)
        status = deliver(invocation, &raw, &keep, &err);
    tsm_raw_file_close(&raw, keep);
    int own_status = tsm_exit_status(status, &err);
    return program_status ? program_status : own_status;
}

const tsm_command tsm_record_command = {
    .name = "record",
    .summary = "Run an OpenCL program and write its trace",
    .description = "Records the kernels, transfers and host calls of an unmodified OpenCL program and its children, "
                   "with device time on the host's clock. A crash or Ctrl-C keeps what was recorded. The exit status "
                   "is the program's.",
    .operands = "[--] PROGRAM [ARGUMENT...]",
    .examples = {{"A trace for ui.perfetto.dev", "-o out.pftrace -- clpeak --kernel-latency"},
                 {"The raw recording, which every command reads", "-o run" TSM_REC_SUFFIX " -- ./train --epochs 1"}},
    .options = options,
    .run = run,
    .runs_program = true,
};
