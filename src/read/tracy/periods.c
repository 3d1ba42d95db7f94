/* periods.c: frame sets and named ranges. */
#include "read/tracy/sections.h"

/* Tracy opens the main set with entries of its own: program start, the end of its set-up and, on demand, the
 * connection. */
enum { START_UP_ENTRIES = 2, CONNECTION_ENTRY = 2, IMAGE_NUMBER_SIZE = 4 };

typedef struct {
    int64_t start, end;
    uint64_t name; /* A string key for a frame, a tsm_tracy_string for a range. */
    uint64_t type;
} spooled_period;

static void add_period(tsm_tracy_capture *c, spooled_period period)
{
    if (!tsm_tracy_ok(&c->in))
        return;
    if (period.end < period.start)
        period.end = tsm_tracy_missing_end(c, period.end);
    tsm_tracy_cover(c, period.start, TSM_MAX(period.start, period.end));
    if (c->visitor.period)
        tsm_spool_append(&c->periods, &period, sizeof period);
}

static void read_continuous_frames(tsm_tracy_capture *c, spooled_period frame)
{
    bool is_main = frame.type == TSM_TRACY_MAIN_FRAME;
    uint64_t unmarked = is_main ? START_UP_ENTRIES + c->facts.on_demand : 0, entry = 0;
    TSM_TRACY_EACH (&c->in, left) {
        frame.end = tsm_tracy_read_time(&c->in, frame.start);
        tsm_tracy_skip(&c->in, IMAGE_NUMBER_SIZE);
        if (is_main && c->facts.on_demand && entry == CONNECTION_ENTRY)
            c->facts.start = frame.end;
        if (entry++ > unmarked)
            add_period(c, frame);
        frame.start = frame.end;
    }
}

static void read_separate_frames(tsm_tracy_capture *c, spooled_period frame)
{
    TSM_TRACY_EACH (&c->in, left) {
        frame.start = tsm_tracy_read_time(&c->in, frame.end);
        frame.end = tsm_tracy_read_time(&c->in, frame.start);
        tsm_tracy_skip(&c->in, IMAGE_NUMBER_SIZE);
        add_period(c, frame);
    }
}

static int64_t read_int48(tsm_tracy_cursor *in)
{
    return (int64_t)(tsm_tracy_uint(in, 6) << 16) >> 16;
}

static void read_ranges(tsm_tracy_capture *c)
{
    TSM_TRACY_EACH (&c->in, left) {
        spooled_period range = {.type = TSM_TRACY_RANGE};
        range.start = read_int48(&c->in);
        range.end = read_int48(&c->in);
        range.name = tsm_tracy_uint(&c->in, 3);
        add_period(c, range);
    }
}

void tsm_tracy_read_periods(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "frames");
    TSM_TRACY_EACH (in, sets) {
        spooled_period frame = {.name = tsm_tracy_uint(in, 8)};
        frame.type = frame.name == 0 ? TSM_TRACY_MAIN_FRAME : TSM_TRACY_NAMED_FRAME;
        if (tsm_tracy_uint(in, 1))
            read_continuous_frames(c, frame);
        else
            read_separate_frames(c, frame);
    }
    tsm_tracy_cover(c, c->facts.start, c->facts.start);

    tsm_tracy_enter(in, "named ranges");
    if (tsm_tracy_since(c, 0, 13, 5)) {
        TSM_TRACY_EACH (in, categories) {
            tsm_tracy_skip(in, 2);
            read_ranges(c);
        }
        tsm_tracy_skip_list(in, 2 + 3); /* The categories' descriptions. */
    } else if (tsm_tracy_since(c, 0, 13, 4)) {
        read_ranges(c);
    }
}

void tsm_tracy_visit_periods(tsm_tracy_capture *c)
{
    spooled_period spooled;
    for (uint64_t at = 0; at < c->periods.size; at += sizeof spooled) {
        tsm_spool_read(&c->periods, at, &spooled, sizeof spooled);
        if (c->periods.failure)
            return;
        tsm_tracy_period period = {(tsm_tracy_period_type)spooled.type, (tsm_tracy_string)spooled.name, spooled.start,
                                   spooled.end};
        if (period.type == TSM_TRACY_NAMED_FRAME)
            period.name = tsm_tracy_string_of_key(c, spooled.name);
        c->visitor.period(c->visitor.context, &period);
    }
    tsm_spool_free(&c->periods);
}
