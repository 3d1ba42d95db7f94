/* statistics.c: the figures of one location. */
#include "cli/compat/csvexport/fields.h"
#include "cli/compat/csvexport/print.h"

#include <assert.h>
#include <math.h>

static int64_t divide_down(tsm_i128 total, uint64_t count)
{
    tsm_i128 divisor = count;
    return (int64_t)(total / divisor - (total % divisor < 0));
}

/* The squares are first taken about the whole part of the mean, in integers, so that nothing is lost to cancellation.
 * The steps may wrap, but the result is less than the sum of squares, so it fits. */
static double deviation(const tsm_export_location *location)
{
    if (location->count < 2)
        return 0;
    int64_t count = (int64_t)location->count, mean = location->total / count, rest = location->total % count;
    tsm_u128 about_mean = location->squares - (tsm_u128)mean * ((tsm_u128)location->total + (tsm_u128)rest);
    long double exact = (long double)about_mean - (long double)rest * rest / count;
    return (double)sqrtl(fmaxl(exact, 0) / (count - 1));
}

/* Leaves the value of that rank in its place, with none greater before it and none less after it.
 * The pivots are scattered, so that no ordinary pattern in the values makes it slow. */
static void select_rank(int64_t *values, size_t count, size_t rank)
{
    uint64_t scatter = count;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        scatter = scatter * 6364136223846793005u + 1442695040888963407u;
        int64_t pivot = values[low + (ptrdiff_t)((scatter >> 16) % (uint64_t)(high - low + 1))];
        ptrdiff_t up = low, down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up <= down) {
                int64_t swapped = values[up];
                values[up++] = values[down];
                values[down--] = swapped;
            }
        }
        low = down < (ptrdiff_t)rank ? up : low;
        high = (ptrdiff_t)rank < up ? down : high;
    }
}

static void copy_durations(const tsm_export *export, const tsm_export_location *location, int64_t *values)
{
    size_t count = 0;
    for (const tsm_export_run *run = location->first_run; run; run = run->next) {
        for (size_t i = 0, size = tsm_export_run_size(location, run); i < size; i++) {
            if (run->rows[i].duration != TSM_EXPORT_NO_ROW)
                values[count++] = tsm_export_row_values(export, &run->rows[i]).duration;
        }
    }
    assert(count == location->count);
}

/* In doubles and in this order, as Tracy does it, so that a half rounds the same way. */
static double interpolate(int64_t *values, size_t count, int percentile)
{
    double position = percentile / 100.0 * (double)(count - 1);
    size_t rank = (size_t)position;
    select_rank(values, count, rank);
    int64_t above = values[count - 1];
    for (size_t i = rank + 1; i < count; i++)
        above = TSM_MIN(above, values[i]);
    double below = (double)values[rank], step = (position - (double)rank) * ((double)above - below);
    return below + step;
}

static void add_truncated_mean(const tsm_export *export, const tsm_export_location *location, tsm_buf *out)
{
    int64_t *values = calloc(location->count, sizeof *values);
    if (!values) {
        out->failed = true;
        return;
    }
    copy_durations(export, location, values);
    double limit = interpolate(values, location->count, export->arguments->percentile);
    tsm_i128 total = 0;
    uint64_t kept = 0;
    for (size_t i = 0; i < location->count; i++) {
        bool within = (double)values[i] <= limit;
        total += within ? values[i] : 0;
        kept += within;
    }
    free(values);
    assert(kept > 0);
    tsm_field_int(out, export->arguments->separator, limit < (double)location->max ? llround(limit) : location->max,
                  false);
    tsm_field_int(out, export->arguments->separator, divide_down(total, kept), true);
}

void tsm_export_add_statistics(const tsm_export *export, const tsm_export_location *location, tsm_buf *out)
{
    tsm_str separator = export->arguments->separator;
    double share = export->last_time > 0 ? 100.0 * (double)location->total / (double)export->last_time : 0;
    tsm_field_int(out, separator, location->total, false);
    tsm_field_fixed(out, separator, share, false);
    tsm_field_int(out, separator, (int64_t)location->count, false);
    tsm_field_int(out, separator, divide_down(location->total, location->count), false);
    tsm_field_int(out, separator, location->min, false);
    tsm_field_int(out, separator, location->max, false);
    tsm_field_fixed(out, separator, deviation(location), export->arguments->percentile == 0);
    if (export->arguments->percentile != 0)
        add_truncated_mean(export, location, out);
}
