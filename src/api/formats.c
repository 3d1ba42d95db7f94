#include "api/formats.h"

#include "io/foreign.h"
#include "read/log/log.h"
#include "regions/profile.h"
#include "summary/container.h"

/* A summary lies beside its traces, and the questions that need spans pass over it. */
static const tsm_reader summary_reader = {
    .name = "summary", .sniff = tsm_summary_sniff, .read = tsm_summary_refuse_pass, .guesses = true};

/* It takes any long text, so it is asked last. */
static const tsm_reader log_reader = {
    .name = "log", .sniff = tsm_log_sniff, .read = tsm_log_read, .follows_text = tsm_log_sniff, .guesses = true};

static tsm_status refuse(const char *what, tsm_error *err)
{
    return what ? tsm_fail(err, TSM_UNSUPPORTED, "not a trace: it is %s", what)
                : tsm_fail(err, TSM_UNSUPPORTED, "not a trace in any format that tracesum reads");
}

static tsm_status refuse_profile(tsm_profile_format profile, tsm_error *err)
{
    return tsm_fail(err, TSM_UNSUPPORTED, "this is %s, which counts instructions, not time; run %s",
                    tsm_describe_profile_format(profile),
                    profile == TSM_SIMPOINT_PROFILE ? "'tracesum regions select'"
                                                    : "'tracesum regions select' or 'tracesum regions markers'");
}

tsm_status tsm_pick_reader(tsm_str head, const tsm_reader **out, tsm_error *err)
{
    if (head.size == 0)
        return tsm_fail(err, TSM_UNSUPPORTED, "the file is empty");
    const char *wrapping = tsm_describe_wrapping(head);
    if (wrapping)
        return refuse(wrapping, err);
    tsm_profile_format profile = tsm_sniff_profile(head);
    *out = summary_reader.sniff(head) ? &summary_reader : tsm_find_reader(head, !profile);
    if (*out)
        return TSM_OK;
    if (profile)
        return refuse_profile(profile, err);
    const char *text = tsm_describe_unreadable(head);
    *out = !text && log_reader.sniff(head) ? &log_reader : NULL;
    return *out ? TSM_OK : refuse(text, err);
}

/* Our own JSON, and JSON that is no trace, also begin as a trace might, so there it takes a trace's own words. */
bool tsm_is_surely_trace(tsm_str head)
{
    const tsm_reader *reader;
    tsm_error why_not;
    if (tsm_pick_reader(head, &reader, &why_not) != TSM_OK || reader == &log_reader || tsm_str_starts(head, "[\n  {\""))
        return false;
    if (reader == &summary_reader) /* A result, though it is read back too. */
        return false;
    return strcmp(reader->name, "chrome") != 0 || tsm_str_contains(head, TSM_STR("\"ph\"")) ||
           tsm_str_contains(head, TSM_STR("\"traceEvents\""));
}
