#include "clock/step.h"

#include "base/sort.h"

#include <math.h>

/* A gap fits a tick of 8 ns by chance one time in four, and so 16 gaps practically never do. */
enum { FINEST_TICK = 8, GAPS_FOR_PROOF = 16, MOST_TICKS_IN_LEAST_GAP = 256 };

static bool is_less(const uint64_t *a, const uint64_t *b)
{
    return *a < *b;
}

TSM_DEFINE_SORT(sort_numbers, uint64_t, is_less)

static uint64_t common_divisor(const uint64_t *gaps, size_t count)
{
    uint64_t divisor = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint64_t other = gaps[i]; other != 0;) {
            uint64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor;
}

/* Every gap is within 1 ns of a multiple of the tick. Each narrows the tick enough to count the ticks in the next. */
static double tick_between(double low, double high, const uint64_t *gaps, size_t count)
{
    size_t proofs = 0;
    for (size_t i = 1; i < count; i++) {
        double gap = (double)gaps[i], fewest = ceil((gap - 1) / high), most = floor((gap + 1) / low);
        if (fewest > most)
            return 0;
        if (fewest < most)
            break;
        proofs += gaps[i] > gaps[i - 1] + 1 && (high - low) * most < low / 4;
        low = fmax(low, (gap - 1) / most);
        high = fmin(high, (gap + 1) / most);
    }
    return proofs >= GAPS_FOR_PROOF ? high : 0;
}

static uint64_t step_of_gaps(const uint64_t *gaps, size_t count)
{
    uint64_t whole = common_divisor(gaps, count);
    if (whole != 1)
        return TSM_MAX(whole, 1);
    for (uint64_t ticks = 1; ticks <= TSM_MIN(gaps[0] / FINEST_TICK, MOST_TICKS_IN_LEAST_GAP); ticks++) {
        double least = (double)gaps[0];
        double tick = tick_between((least - 1) / (double)ticks, (least + 1) / (double)ticks, gaps, count);
        if (tick > 0)
            return (uint64_t)tick + 2;
    }
    return 1;
}

static uint64_t step_of_stamps(uint64_t *stamps, size_t count)
{
    if (!sort_numbers(stamps, count))
        return 0;
    size_t gaps = 0;
    for (size_t i = 1; i < count; i++) {
        if (stamps[i] != stamps[i - 1])
            stamps[gaps++] = stamps[i] - stamps[i - 1];
    }
    return sort_numbers(stamps, gaps) ? step_of_gaps(stamps, gaps) : 0;
}

uint64_t tsm_clock_step(const tsm_stamps *commands, size_t count, bool use_queued)
{
    uint64_t *stamps = malloc((3 * count + 1) * sizeof *stamps);
    if (!stamps)
        return 0;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (use_queued && commands[i].queued != 0 && commands[i].queued <= commands[i].start)
            stamps[used++] = commands[i].queued;
        stamps[used++] = commands[i].start;
        stamps[used++] = commands[i].end;
    }
    uint64_t step = step_of_stamps(stamps, used);
    free(stamps);
    return step;
}
