/* The values of options: times, ranges, percentages, lists and expressions. A line of the input is an option's
 * letter, in the order below, and its value. No option that names a file is among them. */
#include "support/target.h"

static const char *const names[] = {
    "from",       "to",         "frames",     "within",      "filter",
    "regex",      "exclude",    "kind",       "track",       "rename",
    "sort",       "top",        "by",         "format",      "align",
    "time-unit",  "budget",     "scope",      "percentiles", "truncated-mean",
    "min-change", "min-delta",  "fail-above", "metric",      "per",
    "class",      "sequential",
};

static void wrap(tsm_str bytes, tsm_buf *file)
{
    for (tsm_str line; bytes.size > 0 && tsm_str_split(&bytes, '\n', &line);) {
        if (line.size == 0)
            continue;
        tsm_buf_printf(file, "--%s=", names[(uint8_t)(line.data[0] - 'a') % TSM_COUNT(names)]);
        tsm_buf_add(file, tsm_str_skip(line, 1));
        tsm_buf_add_char(file, '\n');
    }
}

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"stats {words} {data}/trace.json", "markers {words} {data}/trace.json",
                                      "diff {words} {data}/trace.json --vs {data}/trace.json", NULL},
    .wrap = wrap,
};
