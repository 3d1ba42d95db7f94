#include "clock/clock.h"

#include <math.h>

/* The first knot of the piece that holds `device`. */
static const tsm_clock_pair *piece_of(const tsm_clock *clock, uint64_t device)
{
    size_t low = 0, high = clock->knots.count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (clock->knots.items[middle].device <= device)
            low = middle;
        else
            high = middle;
    }
    return &clock->knots.items[low];
}

bool tsm_clock_to_host(const tsm_clock *clock, uint64_t device, int64_t *host)
{
    const tsm_clock_pair *from = piece_of(clock, device), *to = from + 1;
    tsm_i128 elapsed = (tsm_i128)device - from->device, run = to->device - from->device, rise = to->host - from->host;
    tsm_i128 time = from->host + (rise == run ? elapsed : elapsed * rise / run);
    *host = (int64_t)time;
    return time > -TSM_HOST_LIMIT && time < TSM_HOST_LIMIT;
}

int64_t tsm_clock_miss(const tsm_clock *clock, int64_t host, int64_t earliest, int64_t latest)
{
    if (host <= latest)
        return TSM_MAX(earliest - host, 0);
    /* A tick in the host's nanoseconds, and the rounding of the knots. */
    double tick = (double)clock->step * 1e6 / fmax(1e6 + tsm_clock_drift_ppm(clock), 1);
    double late = (double)(host - latest) - fmax(tick, (double)clock->step) * 1.001 - 2;
    return (int64_t)ceil(fmin(fmax(late, 0), (double)TSM_HOST_LIMIT));
}

double tsm_clock_drift_ppm(const tsm_clock *clock)
{
    const tsm_clock_pair *first = clock->knots.items, *last = tsm_vec_last(&clock->knots);
    int64_t rise = TSM_MAX(last->host - first->host, 1);
    return 1e6 * (double)((tsm_i128)(last->device - first->device) - rise) / (double)rise;
}

void tsm_clock_free(tsm_clock *clock)
{
    tsm_vec_free(&clock->knots);
}
