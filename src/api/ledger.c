#include "api/ledger.h"

#include "api/figures.h"

#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_NAMED = 5, MOST_COMPARED = 1000 };

typedef enum { DIFFERENT, ALIKE, SAME } likeness;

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
    uint32_t id = tsm_string_pool_intern(&ledger->texts, tsm_buf_str(&text));
    ledger->texts.failed |= text.failed;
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

static tsm_status fold_trace(void *context, tsm_subject *subject, tsm_error *err)
{
    static const tsm_stats_plan plan = {.by = 1u << TSM_BY_KIND | 1u << TSM_BY_NAME};
    (void)context;
    tsm_stats_fold *fold = subject->state;
    *fold = (tsm_stats_fold){.plan = &plan, .selection = &subject->selection};
    return tsm_subject_fold(subject, fold, err);
}

static tsm_status add_fingerprints(void *sum, tsm_subject *subject, tsm_error *err)
{
    (void)err;
    const tsm_trace *trace = subject->source.trace;
    tsm_stats_fold *fold = subject->state;
    for (size_t i = 0; i < fold->cells.count; i++) {
        const tsm_stats_cell *cell = &fold->cells.items[i];
        const tsm_site *site = &trace->sites.items[cell->site];
        if (tsm_stats_cell_is_chosen(fold, cell))
            *(uint64_t *)sum += tsm_fingerprint_of(site->kind, tsm_trace_text(trace, site->name), &cell->tally);
    }
    return TSM_OK;
}

static void release_fold(void *fold)
{
    tsm_stats_fold_free(fold);
}

/* Finds what a summary made with no options would have of the file. If it can no longer be read, it has none. */
static tsm_status take_fingerprint(tsm_ledger *ledger, tsm_ledger_entry *entry, const tsm_options *asked,
                                   tsm_error *err)
{
    if (entry->path == 0)
        return TSM_OK;
    const char *path = tsm_string_pool_get(&ledger->texts, entry->path).data;
    tsm_options plain = {
        .size = sizeof plain, .on_progress = asked->on_progress, .context = asked->context, .threads = asked->threads};
    tsm_visitor visitor = {fold_trace, add_fingerprints, release_fold, &entry->fingerprint,
                           .state_size = sizeof(tsm_stats_fold)};
    tsm_request request;
    tsm_status status = tsm_request_open(&request, (tsm_text_list){&path, 1}, &plain, err);
    if (status == TSM_OK)
        status = tsm_request_visit(&request, &visitor, err);
    tsm_request_close(&request);
    entry->path = 0;
    entry->has_fingerprint = status == TSM_OK;
    return status == TSM_NO_MEMORY || status == TSM_STOPPED ? status : TSM_OK;
}

/* Of two with the same identity. */
static tsm_status compare(tsm_ledger *ledger, tsm_ledger_entry *a, tsm_ledger_entry *b, const tsm_options *options,
                          likeness *found, tsm_error *err)
{
    *found = ALIKE;
    if (a->options != b->options || !(a->path || a->has_fingerprint) || !(b->path || b->has_fingerprint))
        return TSM_OK;
    TSM_TRY(take_fingerprint(ledger, a, options, err));
    TSM_TRY(take_fingerprint(ledger, b, options, err));
    if (a->has_fingerprint && b->has_fingerprint)
        *found = a->fingerprint == b->fingerprint ? SAME : DIFFERENT;
    return TSM_OK;
}

static tsm_status tell_repeat(tsm_ledger *ledger, const tsm_ledger_entry *earlier, const tsm_ledger_entry *later,
                              bool sure, const tsm_options *options, tsm_error *err)
{
    const char *first = tsm_string_pool_get(&ledger->texts, earlier->description).data,
               *second = tsm_string_pool_get(&ledger->texts, later->description).data,
               *verb = sure ? "is" : "seems to be";
    if (options->strict)
        return tsm_fail(err, TSM_CORRUPT, "%s %s the same trace as %s; --strict makes that an error", second, verb,
                        first);
    if (++ledger->repeats <= MOST_NAMED)
        tsm_warn(options, "%s %s the same trace as %s, so it %s counted twice", second, verb, first,
                 sure ? "is" : "may be");
    return TSM_OK;
}

static tsm_ledger_entry entry_for(tsm_ledger *ledger, const tsm_subject *subject, bool summarizing)
{
    const tsm_digest *digest = subject->digest;
    const char *path = subject->source.trace->path;
    tsm_ledger_entry entry = {.description = describe(ledger, subject), .in_summary = summarizing || digest};
    if (digest) {
        entry.options = tsm_string_pool_intern(&ledger->texts, digest->options);
        entry.fingerprint = digest->fingerprint;
        entry.has_fingerprint = true;
    } else if (tsm_input_is_file(subject->source.input, path)) {
        entry.path = entry.description;
    }
    return entry;
}

tsm_status tsm_ledger_enter(tsm_ledger *ledger, const tsm_subject *subject, bool summarizing,
                            const tsm_options *options, tsm_error *err)
{
    tsm_u128 identity = subject->digest ? subject->digest->identity : tsm_identity_of(&subject->source);
    uint64_t high = (uint64_t)(identity >> 64), low = (uint64_t)identity;
    tsm_ledger_entry entry = entry_for(ledger, subject, summarizing);
    if (subject->digest && !summarizing)
        tell_options(ledger, subject, options);
    if (ledger->texts.failed || ledger->options.failed)
        return tsm_fail_memory(err);
    entry.earlier = tsm_map_get(&ledger->latest, high, low);
    for (uint64_t at = entry.earlier, compared = 0; at != TSM_ABSENT && compared < MOST_COMPARED; compared++) {
        tsm_ledger_entry *other = &ledger->entries.items[at];
        likeness found = DIFFERENT;
        if (entry.in_summary || other->in_summary)
            TSM_TRY(compare(ledger, other, &entry, options, &found, err));
        if (found != DIFFERENT)
            return tell_repeat(ledger, other, &entry, found == SAME, options, err);
        at = other->earlier;
    }
    return tsm_vec_push(&ledger->entries, entry) && tsm_map_put(&ledger->latest, high, low, ledger->entries.count - 1)
               ? TSM_OK
               : tsm_fail_memory(err);
}

void tsm_ledger_conclude(const tsm_ledger *ledger, const tsm_options *options)
{
    if (ledger->repeats > MOST_NAMED)
        tsm_warn(options, "in all, %" PRIu64 " traces repeat an earlier one", ledger->repeats);
}

void tsm_ledger_free(tsm_ledger *ledger)
{
    tsm_vec_free(&ledger->entries);
    tsm_map_free(&ledger->latest);
    tsm_string_pool_free(&ledger->texts);
    tsm_string_pool_free(&ledger->options);
}
