#include "api/formats.h"

#include "read/log/log.h"
#include "regions/profile.h"
#include "summary/container.h"

/* A summary lies beside its traces, and the questions that need spans pass over it. */
static const tsm_reader summary_reader = {
    .name = "summary", .sniff = tsm_summary_sniff, .read = tsm_summary_refuse_pass, .guesses = true};

/* It takes any long text, so it is asked last. */
static const tsm_reader log_reader = {.name = "log", .sniff = tsm_log_sniff, .read = tsm_log_read, .guesses = true};

/* What people are handed in place of a trace. A tar archive of a text trace would otherwise be read as that text. */
static const char *describe_wrapping(tsm_str head)
{
#define AT(offset, magic) offset, magic, sizeof(magic) - 1
    static const struct {
        size_t offset;
        const char *magic;
        size_t size;
        const char *what;
    } wrappings[] = {
        {AT(0, "PK\3\4"), "a zip archive; unpack it"},
        {AT(0, "7z\xbc\xaf\x27\x1c"), "a 7-Zip archive; unpack it"},
        {AT(257, "ustar\0"), "a tar archive; unpack it"},
        {AT(257, "ustar  \0"), "a tar archive; unpack it"},
        {AT(4, "1AY&SY"), "compressed with bzip2; unpack it, or pipe it through bzcat"},
        {AT(0, "\x04\x22\x4d\x18"), "compressed with lz4; unpack it, or pipe it through lz4cat"},
        {AT(0, "\x1f\x8b"), "compressed more than twice over; unpack it"},
        {AT(0, "\x28\xb5\x2f\xfd"), "compressed more than twice over; unpack it"},
        {AT(0, "\xfd\x37zXZ\0"), "compressed more than twice over; unpack it"},
        {AT(0, "\xff\xfe\0\0"), "text in UTF-32; save it as UTF-8"},
        {AT(0, "\0\0\xfe\xff"), "text in UTF-32; save it as UTF-8"},
        {AT(0, "version https://git-lfs"), "a Git LFS pointer; run 'git lfs pull'"},
        {AT(0, "PERFILE2"), "a perf.data file, which holds samples and not spans"},
    };
#undef AT
    for (size_t i = 0; i < TSM_COUNT(wrappings); i++) {
        if (head.size >= wrappings[i].offset + wrappings[i].size &&
            memcmp(head.data + wrappings[i].offset, wrappings[i].magic, wrappings[i].size) == 0)
            return wrappings[i].what;
    }
    return NULL;
}

/* Every other byte is zero. */
static bool is_unmarked_utf16(tsm_str head)
{
    enum { LOOKED_AT = 16 };
    for (size_t i = 0; i < LOOKED_AT; i++) {
        if (i >= head.size || (head.data[i] == 0) != ((head.data[0] == 0) == (i % 2 == 0)))
            return false;
    }
    return true;
}

static const char *describe_text(tsm_str head)
{
    tsm_str start = {head.data, TSM_MIN(head.size, 64)};
    if (is_unmarked_utf16(head))
        return "text in UTF-16 with no byte-order mark; save it as UTF-8";
    if (tsm_str_contains_any_case(start, TSM_STR("<!doctype html")) ||
        tsm_str_contains_any_case(start, TSM_STR("<html")))
        return "a web page; if it was downloaded, fetch the raw file";
    return NULL;
}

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
    const char *wrapping = describe_wrapping(head);
    if (wrapping)
        return refuse(wrapping, err);
    tsm_profile_format profile = tsm_sniff_profile(head);
    *out = summary_reader.sniff(head) ? &summary_reader : tsm_find_reader(head, !profile);
    if (*out)
        return TSM_OK;
    if (profile)
        return refuse_profile(profile, err);
    const char *text = describe_text(head);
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
