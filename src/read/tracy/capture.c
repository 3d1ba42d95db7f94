#include "read/tracy/sections.h"

/* Versions outside the known ones are tried, and trusted only if they parse to the last byte. */
#define OLDEST_TRIED TSM_TRACY_VERSION(0, 8, 0)
#define OLDEST_KNOWN TSM_TRACY_VERSION(0, 8, 3)
#define NEWEST_KNOWN TSM_TRACY_VERSION(0, 14, 0)
#define KNOWN_VERSIONS "0.8.3 to 0.14.0"

static bool is_only_tried(const tsm_tracy_facts *facts)
{
    return facts->version > NEWEST_KNOWN || (facts->version >= OLDEST_TRIED && facts->version < OLDEST_KNOWN);
}

static const char *age(const tsm_tracy_facts *facts)
{
    return facts->version > NEWEST_KNOWN ? "newer" : "older";
}

static tsm_status outcome(const tsm_tracy_capture *c, tsm_error *err)
{
    const tsm_spool *spools[] = {&c->string_index, &c->string_bytes, &c->periods,
                                 &c->extras,       &c->messages,     &c->message_handles};
    for (size_t i = 0; i < TSM_COUNT(spools); i++)
        TSM_TRY(tsm_spool_check(spools[i], err));
    if (c->program.failed || c->text.failed || c->kept_texts.failed)
        return tsm_fail_memory(err);
    if (is_only_tried(&c->facts) && tsm_tracy_is_damage(c->in.status))
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "Tracy %s is %s than the versions that tracesum reads (" KNOWN_VERSIONS
                        "), and this capture does not parse as one of those: it stops making sense in the %s",
                        c->facts.version_text, age(&c->facts), c->in.section);
    if (!tsm_tracy_ok(&c->in))
        *err = c->in.error;
    return c->in.status;
}

tsm_status tsm_tracy_open(tsm_input *input, unsigned threads, const tsm_tracy_visitor *visitor, tsm_problems *problems,
                          tsm_tracy_capture **out, tsm_error *err)
{
    tsm_tracy_capture *c = *out = calloc(1, sizeof *c);
    if (!c)
        return tsm_fail_memory(err);
    c->visitor = *visitor;
    c->problems = problems;
    c->in.pos = c->in.end = c->in.joined;
    c->in.proceed = visitor->proceed;
    c->in.context = visitor->context;
    TSM_TRY(tsm_tracy_blocks_open(input, threads, problems, &c->in.blocks, err));
    tsm_tracy_read_signature(c);
    if (tsm_tracy_ok(&c->in) && c->facts.version < OLDEST_TRIED)
        return tsm_fail(err, TSM_NOT_APPLICABLE,
                        "Tracy %s is older than the versions that tracesum reads (" KNOWN_VERSIONS
                        "); Tracy's update tool converts old captures",
                        c->facts.version_text);
    tsm_tracy_read_facts(c);
    tsm_tracy_read_periods(c);
    tsm_tracy_read_strings(c);
    tsm_tracy_read_thread_tables(c);
    tsm_tracy_read_locations(c);
    return outcome(c, err);
}

tsm_status tsm_tracy_decode(tsm_tracy_capture *c, tsm_error *err)
{
    tsm_tracy_visit_periods(c);
    tsm_tracy_skip_locks(c);
    tsm_tracy_read_messages(c);
    tsm_tracy_read_extras(c);
    tsm_tracy_read_threads(c);
    tsm_tracy_visit_messages(c);
    tsm_tracy_read_gpu_contexts(c);
    tsm_tracy_read_plots(c);
    tsm_tracy_read_memory_pools(c);
    tsm_tracy_skip_tail(c);
    tsm_tracy_expect_end(&c->in);
    TSM_TRY(outcome(c, err));
    if (is_only_tried(&c->facts))
        tsm_problems_say(c->problems, TSM_REPAIRED,
                         "Tracy %s is %s than the versions that tracesum knows (" KNOWN_VERSIONS
                         "); the capture parsed to its last byte, so it was used",
                         c->facts.version_text, age(&c->facts));
    return TSM_OK;
}

const tsm_tracy_facts *tsm_tracy_facts_of(const tsm_tracy_capture *c)
{
    return &c->facts;
}

void tsm_tracy_close(tsm_tracy_capture *c)
{
    if (!c)
        return;
    tsm_tracy_blocks_close(c->in.blocks);
    tsm_buf_free(&c->program);
    tsm_spool_free(&c->string_index);
    tsm_spool_free(&c->string_bytes);
    tsm_map_free(&c->keys);
    tsm_map_free(&c->thread_names);
    tsm_buf_free(&c->text);
    tsm_string_pool_free(&c->kept_texts);
    tsm_vec_free(&c->thread_table);
    tsm_map_free(&c->thread_positions);
    free(c->locations);
    tsm_spool_free(&c->periods);
    tsm_spool_free(&c->extras);
    tsm_spool_free(&c->messages);
    tsm_spool_free(&c->message_handles);
    tsm_vec_free(&c->mailboxes);
    free(c);
}
