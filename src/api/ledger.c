#include "api/ledger.h"

#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_NAMED = 5 };

/* Hashing every byte would cost a read of its own, since readers take a file in parallel pieces or by its pages. */
tsm_u128 tsm_identity_of(const tsm_source *source)
{
    const tsm_trace *trace = source->trace;
    const int64_t facts[] = {trace->first, trace->last, trace->base_time, trace->rank};
    uint8_t bytes[sizeof facts];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)((uint64_t)facts[i / 8] >> i % 8 * 8);
    tsm_str head = tsm_input_head(source->input);
    return (tsm_u128)XXH64(head.data, head.size, 0) << 64 | XXH64(bytes, sizeof bytes, 0);
}

static uint32_t describe(tsm_ledger *ledger, const tsm_subject *subject)
{
    tsm_buf text = {0};
    tsm_buf_add_text(&text, subject->source.trace->path);
    if (subject->digest)
        tsm_buf_printf(&text, " in %s", subject->summary_path);
    uint32_t id = tsm_string_pool_intern(&ledger->descriptions, tsm_buf_str(&text));
    ledger->descriptions.failed |= text.failed;
    tsm_buf_free(&text);
    return id;
}

static void tell_options(tsm_ledger *ledger, const tsm_subject *subject, const tsm_options *options)
{
    size_t known = tsm_string_pool_count(&ledger->options);
    if (tsm_string_pool_intern(&ledger->options, subject->digest->options) == known)
        tsm_warn(options, "%s: it has figures that were summarized with%s", subject->summary_path,
                 tsm_string_pool_get(&ledger->options, (uint32_t)known).data);
}

static tsm_status tell_repeat(tsm_ledger *ledger, uint32_t earlier, uint32_t later, const tsm_options *options,
                              tsm_error *err)
{
    const char *first = tsm_string_pool_get(&ledger->descriptions, earlier).data,
               *second = tsm_string_pool_get(&ledger->descriptions, later).data;
    if (options->strict)
        return tsm_fail(err, TSM_CORRUPT, "%s is the same trace as %s; --strict makes that an error", second, first);
    if (++ledger->repeats <= MOST_NAMED)
        tsm_warn(options, "%s is the same trace as %s, so it is counted twice", second, first);
    return TSM_OK;
}

tsm_status tsm_ledger_enter(tsm_ledger *ledger, const tsm_subject *subject, bool summarizing,
                            const tsm_options *options, tsm_error *err)
{
    tsm_u128 identity = subject->digest ? subject->digest->identity : tsm_identity_of(&subject->source);
    uint64_t high = (uint64_t)(identity >> 64), low = (uint64_t)identity, entry = tsm_map_get(&ledger->seen, high, low);
    uint32_t description = describe(ledger, subject);
    bool in_summary = summarizing || subject->digest;
    if (subject->digest && !summarizing)
        tell_options(ledger, subject, options);
    if (ledger->descriptions.failed || ledger->options.failed)
        return tsm_fail_memory(err);
    if (entry != TSM_ABSENT && (in_summary || entry % 2))
        return tell_repeat(ledger, (uint32_t)(entry / 2), description, options, err);
    return tsm_map_put(&ledger->seen, high, low, 2 * (uint64_t)description + in_summary) ? TSM_OK
                                                                                         : tsm_fail_memory(err);
}

void tsm_ledger_conclude(const tsm_ledger *ledger, const tsm_options *options)
{
    if (ledger->repeats > MOST_NAMED)
        tsm_warn(options, "in all, %" PRIu64 " traces repeat an earlier one", ledger->repeats);
}

void tsm_ledger_free(tsm_ledger *ledger)
{
    tsm_map_free(&ledger->seen);
    tsm_string_pool_free(&ledger->descriptions);
    tsm_string_pool_free(&ledger->options);
}
