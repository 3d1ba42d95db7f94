#include "read/reader.h"

#include "read/acl/acl.h"
#include "read/chrome/chrome.h"
#include "read/paje/paje.h"
#include "read/perfetto/perfetto.h"
#include "read/recording/recording.h"
#include "read/rocprofv3/rocprofv3.h"
#include "read/sqlite/sqlite.h"
#include "read/tracy/tracy.h"
#include "regions/profile.h"
#include "summary/container.h"

/* The first match wins: formats with a magic number go before those we must guess at. */
static const tsm_reader readers[] = {
    {.name = "tracy", .sniff = tsm_tracy_sniff, .read = tsm_tracy_read, .nests = true},
    {.name = "recording", .sniff = tsm_recording_sniff, .read = tsm_recording_read},
    /* These two are sure of the format. But other programs keep databases too, and a report lies beside its export. */
    {.name = "sqlite", .sniff = tsm_sqlite_sniff, .read = tsm_sqlite_read, .guesses = true},
    {.name = "nsys-rep", .sniff = tsm_nsys_report_sniff, .read = tsm_nsys_report_read, .guesses = true},
    /* A summary lies beside its traces, and the questions that need spans pass over it. */
    {.name = "summary", .sniff = tsm_summary_sniff, .read = tsm_summary_refuse_pass, .guesses = true},
    {.name = "rocprofv3", .sniff = tsm_rocprofv3_sniff, .read = tsm_rocprofv3_read},
    {.name = "paje", .sniff = tsm_paje_sniff, .read = tsm_paje_read},
    {.name = "perfetto", .sniff = tsm_perfetto_sniff, .read = tsm_perfetto_read, .guesses = true},
    {.name = "chrome", .sniff = tsm_chrome_sniff, .read = tsm_chrome_read, .guesses = true},
    {.name = "stamps", .sniff = tsm_stamp_table_sniff, .read = tsm_recording_read},
    {.name = "acl", .sniff = tsm_acl_sniff, .read = tsm_acl_read, .guesses = true},
    {.name = NULL},
};

tsm_status tsm_pick_reader(tsm_str head, const tsm_reader **out, tsm_error *err)
{
    if (head.size == 0)
        return tsm_fail(err, TSM_UNSUPPORTED, "the file is empty");
    tsm_profile_format profile = tsm_sniff_profile(head);
    for (const tsm_reader *reader = readers; reader->name; reader++) {
        if (!(profile && reader->guesses) && reader->sniff(head)) {
            *out = reader;
            return TSM_OK;
        }
    }
    if (profile)
        return tsm_fail(err, TSM_UNSUPPORTED, "this is %s, which counts instructions, not time; run %s",
                        tsm_describe_profile_format(profile),
                        profile == TSM_SIMPOINT_PROFILE ? "'tracesum regions select'"
                                                        : "'tracesum regions select' or 'tracesum regions markers'");
    return tsm_fail(err, TSM_UNSUPPORTED, "not a trace in any format that tracesum reads");
}
