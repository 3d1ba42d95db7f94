#include "read/reader.h"

#include "read/acl/acl.h"
#include "read/chrome/chrome.h"
#include "read/paje/paje.h"
#include "read/perfetto/perfetto.h"
#include "read/recording/recording.h"
#include "read/rocprofv3/rocprofv3.h"
#include "read/sqlite/sqlite.h"
#include "read/tracy/tracy.h"

/* The first match wins: formats with a magic number go before those we must guess at. */
static const tsm_reader readers[] = {
    {.name = "tracy", .sniff = tsm_tracy_sniff, .read = tsm_tracy_read, .nests = true},
    {.name = "recording", .sniff = tsm_recording_sniff, .read = tsm_recording_read},
    /* These two are sure of the format. But other programs keep databases too, and a report lies beside its export. */
    {.name = "sqlite", .sniff = tsm_sqlite_sniff, .read = tsm_sqlite_read, .guesses = true},
    {.name = "nsys-rep", .sniff = tsm_nsys_report_sniff, .read = tsm_nsys_report_read, .guesses = true},
    {.name = "rocprofv3",
     .sniff = tsm_rocprofv3_sniff,
     .follows_text = tsm_rocprofv3_follows_text,
     .read = tsm_rocprofv3_read},
    {.name = "paje", .sniff = tsm_paje_sniff, .follows_text = tsm_paje_follows_text, .read = tsm_paje_read},
    {.name = "perfetto", .sniff = tsm_perfetto_sniff, .read = tsm_perfetto_read, .guesses = true},
    {.name = "chrome",
     .sniff = tsm_chrome_sniff,
     .follows_text = tsm_chrome_follows_text,
     .read = tsm_chrome_read,
     .guesses = true},
    {.name = "stamps",
     .sniff = tsm_stamp_table_sniff,
     .follows_text = tsm_stamp_table_follows_text,
     .read = tsm_recording_read},
    {.name = "acl", .sniff = tsm_acl_sniff, .read = tsm_acl_read, .guesses = true},
    /* These look further into the file, so they come last. */
    {.name = "tracy", .sniff = tsm_tracy_sniff_mishandled, .read = tsm_tracy_read, .nests = true},
    {.name = "perfetto", .sniff = tsm_perfetto_sniff_mishandled, .read = tsm_perfetto_read, .guesses = true},
    {.name = NULL},
};

const tsm_reader *tsm_find_reader(tsm_str head, bool may_guess)
{
    for (const tsm_reader *reader = readers; reader->name; reader++) {
        if ((may_guess || !reader->guesses) && reader->sniff(head))
            return reader;
    }
    return NULL;
}

static tsm_str without_compression_suffix(tsm_str path)
{
    static const char *const suffixes[] = {".gz", ".zst", ".xz"};
    for (size_t i = 0; i < TSM_COUNT(suffixes); i++) {
        if (tsm_str_ends(path, suffixes[i]))
            return (tsm_str){path.data, path.size - strlen(suffixes[i])};
    }
    return path;
}

bool tsm_is_named_as_trace(const char *path)
{
    static const char *const suffixes[] = {".json", ".tracy", ".pftrace", ".trace", ".paje",
                                           ".rpd",  ".db",    ".sqlite",  ".tsum",  ".tsrec"};
    tsm_str name = without_compression_suffix(tsm_str_of(path));
    for (size_t i = 0; i < TSM_COUNT(suffixes); i++) {
        if (tsm_str_ends(name, suffixes[i]))
            return true;
    }
    return false;
}

bool tsm_has_trace_suffix(const char *path)
{
    return tsm_is_named_as_trace(path) || without_compression_suffix(tsm_str_of(path)).size < strlen(path);
}
