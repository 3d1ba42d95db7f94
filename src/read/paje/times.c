#include "read/paje/times.h"

#include "base/number.h"
#include "model/events.h"

/* Of a valid number, without trailing zeros. */
static int count_decimals(tsm_str text)
{
    int64_t count = 0, exponent = 0;
    for (size_t i = 0, point = SIZE_MAX; i < text.size; i++) {
        if ((text.data[i] | 0x20) == 'e' && tsm_parse_int(tsm_str_skip(text, i + 1), &exponent))
            break;
        if (text.data[i] == '.')
            point = i;
        else if (i > point && text.data[i] != '0')
            count = (int64_t)(i - point);
    }
    return (int)TSM_MIN(count - TSM_MAX(TSM_MIN(exponent, 99), -99), 99);
}

static bool is_in_range(int64_t ticks)
{
    return ticks > -TSM_TIME_LIMIT && ticks < TSM_TIME_LIMIT;
}

bool tsm_paje_parse_unusual_time(tsm_str text, int decimals, tsm_paje_times *times, int64_t *ticks)
{
    bool fits = tsm_parse_scaled(text, decimals, ticks) && is_in_range(*ticks);
    int64_t whole = 0;
    if (!fits && !(tsm_parse_scaled(text, 0, &whole) && is_in_range(whole)))
        return false;
    int needed = count_decimals(text);
    times->finest = TSM_MAX(times->finest, needed);
    times->widest = TSM_MAX(times->widest, whole < 0 ? -whole : whole);
    return fits;
}
