#include "read/acl/line.h"

#include "base/number.h"
#include "model/events.h"

static const char *const raw_stages[TSM_ACL_STAGE_COUNT] = {"[queued]", "[flushed]", "[start]", "[end]"};
static const char *const kernel_stages[TSM_ACL_STAGE_COUNT] = {"Queued: ", "Flushed: ", "Start: ", "End: "};

static tsm_str without_colours(tsm_str text, char *room)
{
    if (!memchr(text.data, '\x1b', text.size))
        return tsm_str_trim(text);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!tsm_str_starts(tsm_str_skip(text, i), "\x1b[")) {
            room[size++] = text.data[i];
            continue;
        }
        for (i += 2; i < text.size && text.data[i] < '@';)
            i++;
    }
    return tsm_str_trim((tsm_str){room, size});
}

/* Leaves what follows the first `word`. Whatever a logger put before it is dropped. */
static bool skip_past(tsm_str *text, const char *word)
{
    const char *found = memmem(text->data, text->size, word, strlen(word));
    if (found)
        *text = tsm_str_skip(*text, (size_t)(found - text->data) + strlen(word));
    return found != NULL;
}

/* Takes what follows the last `word` off the text, with that word. */
static bool take_tail(tsm_str *text, const char *word, tsm_str *tail)
{
    for (size_t at = text->size; at-- > 0;) {
        if (tsm_str_starts(tsm_str_skip(*text, at), word)) {
            *tail = tsm_str_trim(tsm_str_skip(*text, at + strlen(word)));
            *text = tsm_str_trim((tsm_str){text->data, at});
            return true;
        }
    }
    return false;
}

/* Four digits after a lone comma are the benchmark's decimals in another locale. Thousands would come in threes. */
static bool parse_number(tsm_str text, int scale, int64_t *ns)
{
    char copy[TSM_NUMBER_ROOM];
    size_t comma = text.size - strlen(",1234");
    if (text.size < sizeof copy && comma < text.size && text.data[comma] == ',') {
        text.data = memcpy(copy, text.data, text.size);
        copy[comma] = '.';
    }
    return tsm_parse_scaled(text, scale, ns);
}

/* "1.25 us". False if it is not of that shape. */
static bool parse_time(tsm_str text, int64_t *ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    tsm_str unit;
    if (!take_tail(&text, " ", &unit))
        return false;
    for (size_t i = 0; i < TSM_COUNT(units); i++) {
        if (!tsm_str_is(unit, units[i]))
            continue;
        if (!parse_number(text, 3 * (int)i, ns) || *ns < 0 || *ns >= TSM_TIME_LIMIT)
            *ns = -1;
        return true;
    }
    return false;
}

static bool skip_stage(tsm_str *text, const char *const *words, tsm_acl_stage *stage)
{
    for (*stage = 0; *stage < TSM_ACL_STAGE_COUNT; ++*stage) {
        if (skip_past(text, words[*stage]))
            return true;
    }
    return false;
}

/* Takes "Iteration-3" and its separator off the front, and gives one more than its number; or 0. */
static uint32_t take_iteration(tsm_str *text)
{
    uint32_t number = 0;
    if (!skip_past(text, "Iteration-"))
        return 0;
    for (; text->size > 0 && text->data[0] >= '0' && text->data[0] <= '9'; *text = tsm_str_skip(*text, 1))
        number = number * 10 + (uint32_t)(text->data[0] - '0');
    while (text->size > 0 && strchr("/: ", text->data[0]))
        *text = tsm_str_skip(*text, 1);
    return number + 1;
}

/* `rest` follows the instrument's name in `whole`. */
static tsm_acl_line parse_measurement(tsm_str whole, tsm_str rest, tsm_acl_form form)
{
    tsm_acl_line line = {.type = TSM_ACL_TIME, .form = form, .stage = TSM_ACL_END};
    tsm_str mean, dropped;
    if (!take_tail(&rest, "AVG=", &mean) || !take_tail(&rest, ":", &dropped))
        return (tsm_acl_line){.type = TSM_ACL_UNREADABLE};
    while (take_tail(&mean, ", ", &dropped))
        line.is_mean = true;
    if (!parse_time(mean, &line.ns))
        return (tsm_acl_line){.type = TSM_ACL_UNREADABLE};
    line.iteration = take_iteration(&whole);
    if (form == TSM_ACL_STAMPS && !skip_stage(&rest, raw_stages, &line.stage))
        line.type = tsm_str_ends(rest, "Now Wall clock") ? TSM_ACL_WALL_CLOCK
                    : tsm_str_ends(rest, "Now OpenCL")   ? TSM_ACL_DEVICE_CLOCK
                                                         : TSM_ACL_OTHER;
    take_iteration(&rest);
    line.label = rest;
    return line;
}

static tsm_acl_line parse_plain_line(tsm_str whole)
{
    tsm_str rest = whole, time;
    tsm_acl_line line = {.type = TSM_ACL_TIME};
    if (skip_past(&rest, "OpenCLTimer/"))
        return parse_measurement(whole, rest, TSM_ACL_DURATIONS);
    if (skip_past(&rest, "OpenCLTimestamps/"))
        return parse_measurement(whole, rest, TSM_ACL_STAMPS);
    if (skip_past(&rest, "RAW GPU timestamps:") || skip_past(&rest, "Running ["))
        return (tsm_acl_line){.type = TSM_ACL_HEADING};
    if (skip_stage(&rest, raw_stages, &line.stage)) {
        line.label = rest;
        if (take_tail(&line.label, ": ", &time) && parse_time(time, &line.ns))
            return line;
        /* Other programs print "[start]" too, but with a space after it. */
        return (tsm_acl_line){.type = rest.size > 0 && rest.data[0] != ' ' ? TSM_ACL_UNREADABLE : TSM_ACL_OTHER};
    }
    if (skip_past(&rest, "Kernel: "))
        return (tsm_acl_line){.type = TSM_ACL_KERNEL, .form = TSM_ACL_PER_KERNEL, .label = rest};
    line.form = TSM_ACL_PER_KERNEL;
    return skip_stage(&rest, kernel_stages, &line.stage) && parse_time(rest, &line.ns) ? line : (tsm_acl_line){0};
}

tsm_acl_line tsm_acl_parse_line(tsm_str text, char *room)
{
    tsm_acl_line line =
        parse_plain_line(without_colours((tsm_str){text.data, TSM_MIN(text.size, TSM_ACL_LONGEST_LINE)}, room));
    if (text.size > TSM_ACL_LONGEST_LINE && line.type != TSM_ACL_OTHER)
        line.type = TSM_ACL_UNREADABLE;
    return line;
}

bool tsm_acl_may_hold_times(tsm_str text)
{
    bool may = skip_past(&text, "OpenCLTime") || skip_past(&text, kernel_stages[TSM_ACL_QUEUED]);
    return may || skip_stage(&text, raw_stages, &(tsm_acl_stage){0});
}

static tsm_str take_sizes(tsm_str *name, const char *word)
{
    tsm_str sizes;
    return tsm_str_ends(*name, "]") && take_tail(name, word, &sizes) ? (tsm_str){sizes.data, sizes.size - 1}
                                                                     : TSM_STR("");
}

tsm_acl_label tsm_acl_parse_label(tsm_str label)
{
    tsm_acl_label parts = {.name = label};
    tsm_str digits;
    if (!take_tail(&parts.name, "#", &digits) || !tsm_parse_int(digits, &parts.number))
        parts = (tsm_acl_label){.name = label, .number = -1};
    parts.local = take_sizes(&parts.name, " LWS[");
    parts.global = take_sizes(&parts.name, " GWS[");
    return parts;
}
