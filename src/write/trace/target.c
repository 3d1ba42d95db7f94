#include "write/trace/target.h"

#include "base/number.h"

/* Above any real process or thread of Linux. */
enum { FIRST_MADE_UP_NUMBER = 10000000 };

static bool is_taken(const tsm_canvas *c, int64_t owner, int64_t number)
{
    return tsm_map_get(&c->taken, (uint64_t)owner, (uint64_t)number) != TSM_ABSENT;
}

int64_t tsm_canvas_claim_number(tsm_canvas *c, int64_t owner, tsm_str id, int64_t least)
{
    int64_t number;
    if (!tsm_parse_int(id, &number) || number < least || number > INT32_MAX || is_taken(c, owner, number)) {
        number = TSM_MAX(c->made_up, FIRST_MADE_UP_NUMBER + (int64_t)c->taken.count);
        while (is_taken(c, owner, number))
            number++;
        c->made_up = number;
    }
    c->out.failed |= !tsm_map_put(&c->taken, (uint64_t)owner, (uint64_t)number, 0);
    return number;
}

tsm_str tsm_canvas_track_name(const tsm_canvas *c, uint32_t track)
{
    const tsm_track *about = &c->trace->tracks.items[track];
    return tsm_trace_text(c->trace, about->name ? about->name : about->id);
}

int64_t tsm_canvas_wall_clock(const tsm_canvas *c)
{
    /* Some formats count from 1970 themselves. No other clock has run for ten years. */
    const int64_t ten_years = (int64_t)10 * 365 * 86400 * 1000000000;
    int64_t time;
    return !__builtin_add_overflow(c->trace->base_time, c->zero, &time) && time > ten_years ? time : 0;
}
