#include "summary/tally_layout.h"

_Static_assert(TSM_KEPT_VALUES == 256 && TSM_BUCKET_BITS == 6, "stored summaries depend on these");

/* The other figures follow from the values, so they are not stored. */
static void code_values(tsm_coder *c, tsm_tally *tally, uint64_t count)
{
    for (uint64_t i = 0, value = 0; i < count && tsm_coder_is_sound(c); i++) {
        value += tsm_code_up_to(c, c->out ? tally->durations.items[i] - value : 0, INT64_MAX - value);
        if (!c->out && !tsm_tally_add(tally, value, false))
            c->out_of_memory = true;
    }
}

static void code_buckets(tsm_coder *c, tsm_tally *tally, uint64_t count)
{
    tsm_distribution *d = &tally->durations;
    uint64_t min = tsm_code_count(c, ~tally->min_inverted), left = count;
    tally->count = count;
    tally->min_inverted = ~min;
    tally->max = min + tsm_code_up_to(c, tally->max - min, INT64_MAX - min);
    tally->sum = tsm_code_wide(c, tally->sum);
    tally->squares = tsm_code_wide(c, tally->squares);
    for (uint32_t at = tsm_bucket_of(min); at <= tsm_bucket_of(tally->max) && tsm_coder_is_sound(c); at++) {
        uint64_t held = tsm_code_up_to(c, c->out ? d->items[at - d->first_bucket] : 0, left);
        left -= held;
        if (!c->out && held > 0 && !tsm_distribution_fill_bucket(d, at, held))
            c->out_of_memory = true;
    }
    c->malformed |= left > 0 || tally->sum < (tsm_u128)count * min || tally->sum > (tsm_u128)count * tally->max;
}

void tsm_code_tally(tsm_coder *c, tsm_tally *tally)
{
    uint64_t count = tsm_code_count(c, tally->count);
    (count <= TSM_KEPT_VALUES ? code_values : code_buckets)(c, tally, count);
    tally->unfinished = tsm_code_count(c, tally->unfinished);
    tally->outside = tsm_code_wide(c, tally->outside);
    tally->self = tsm_code_wide(c, tally->self);
    tally->outer = tsm_code_wide(c, tally->outer);
    c->malformed |= tally->outside > tally->sum;
}
