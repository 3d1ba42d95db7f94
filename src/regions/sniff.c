#include "regions/sniff.h"

#include "base/utf8.h"

static tsm_str without(tsm_str text, const char *prefix)
{
    return tsm_str_starts(text, prefix) ? tsm_str_skip(text, strlen(prefix)) : text;
}

tsm_str tsm_bare_text(tsm_str text)
{
    return tsm_str_trim(tsm_skip_byte_order_mark(text));
}

tsm_status tsm_check_line_ends(tsm_str head, tsm_error *err)
{
    head = tsm_str_trim(head);
    if (head.size == 0 || memchr(head.data, '\n', head.size) || !memchr(head.data, '\r', head.size))
        return TSM_OK;
    return tsm_fail(err, TSM_UNSUPPORTED, "line 1: lines end with a carriage return alone; save it with LF or CRLF");
}

static bool take_heading(tsm_str *line, const char *name)
{
    tsm_str rest = without(*line, "\"");
    if (!tsm_str_starts(rest, name))
        return false;
    rest = without(without(rest, name), "\"");
    if (!tsm_str_starts(rest, ",") && !tsm_str_starts(rest, ";") && !tsm_str_starts(rest, "\t"))
        return false;
    *line = tsm_str_skip(rest, 1);
    return true;
}

bool tsm_is_header(tsm_str line, const char *first, const char *second, const char *third)
{
    return take_heading(&line, first) && take_heading(&line, second) && tsm_str_starts(without(line, "\""), third);
}

static bool is_vector(tsm_str line)
{
    if (!tsm_str_starts(line, "T"))
        return false;
    line = tsm_str_trim(tsm_str_skip(line, 1));
    size_t at = 1;
    while (at < line.size && line.data[at] >= '0' && line.data[at] <= '9')
        at++;
    return at > 1 && line.data[0] == ':' && at < line.size && line.data[at] == ':';
}

/* A log can have a line "Region: " of its own, so the next must fit too, if there is one. */
static bool opens_dense(tsm_str line, tsm_str rest)
{
    return tsm_str_starts(line, "Region: ") && (rest.size == 0 || tsm_str_starts(tsm_str_trim(rest), "Total IR"));
}

tsm_profile_start tsm_find_profile_start(tsm_str head)
{
    tsm_str line, rest = head;
    for (size_t before = 0; tsm_str_split(&rest, '\n', &line) && !memchr(line.data, '\0', line.size); before++) {
        line = tsm_bare_text(line);
        if (opens_dense(line, rest))
            return (tsm_profile_start){TSM_DENSE_PROFILE, before, !tsm_str_contains(rest, TSM_STR("\nTime:"))};
        if (tsm_is_header(line, "type", "region", "thread"))
            return (tsm_profile_start){TSM_SPARSE_PROFILE, before, true};
        if (is_vector(line) || tsm_str_starts(line, "#   Total intervals:"))
            return (tsm_profile_start){TSM_SIMPOINT_PROFILE, 0, is_vector(line)};
    }
    return (tsm_profile_start){tsm_str_starts(tsm_bare_text(head), "Region: ") ? TSM_DENSE_PROFILE : TSM_NOT_A_PROFILE,
                               0, false};
}

tsm_profile_format tsm_sniff_profile(tsm_str head)
{
    return tsm_find_profile_start(head).format;
}

const char *tsm_describe_profile_format(tsm_profile_format format)
{
    return format == TSM_DENSE_PROFILE    ? "a dense Nugget profile"
           : format == TSM_SPARSE_PROFILE ? "a sparse Nugget profile"
                                          : "a SimPoint profile";
}
