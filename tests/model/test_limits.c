/* The limits that every format shares: each may be reached, and one more is refused. */
#include "model/emitter.h"
#include "support/support.h"

static tsm_trace *new_trace(void)
{
    tsm_trace *trace;
    tsm_error err;
    tsm_assert_ok(tsm_trace_new("trace", &trace, &err), &err);
    return trace;
}

static void assert_sound(const tsm_trace *trace)
{
    tsm_error err;
    tsm_assert_ok(tsm_trace_check(trace, &err), &err);
}

static void assert_refused_and_free(tsm_trace *trace, const char *words)
{
    tsm_error err;
    assert_int_equal(tsm_trace_check(trace, &err), TSM_LIMIT);
    tsm_assert_contains(err.message, words);
    tsm_trace_free(trace);
}

TSM_TEST(sites_end_at_their_limit)
{
    tsm_trace *trace = new_trace();
    for (uint32_t line = 1; line <= TSM_MOST_SITES; line++)
        tsm_trace_site(trace, (tsm_site){.line = line});
    assert_int_equal(tsm_trace_site(trace, (tsm_site){.line = TSM_MOST_SITES}), TSM_MOST_SITES);
    assert_sound(trace);
    assert_int_equal(tsm_trace_site(trace, (tsm_site){.line = TSM_MOST_SITES + 1}), 0);
    assert_refused_and_free(trace, "more than 4000000 different names of spans; fold them together with --rename");
}

TSM_TEST(names_end_at_their_length)
{
    tsm_trace *trace = new_trace();
    char *text = calloc(TSM_LONGEST_STRING + 1, 1);
    assert_int_equal(tsm_trace_name(trace, (tsm_str){text, TSM_LONGEST_STRING}), 1);
    assert_sound(trace);
    assert_int_equal(tsm_trace_name(trace, (tsm_str){text, TSM_LONGEST_STRING + 1}), 0);
    free(text);
    assert_refused_and_free(trace, "longer than 16 MiB");
}

TSM_TEST(tracks_end_at_their_depth)
{
    tsm_trace *trace = new_trace();
    uint32_t track = 0;
    for (int level = 0; level < TSM_MOST_TRACK_LEVELS; level++)
        track = tsm_trace_track(trace, track, TSM_TRACK_OTHER, TSM_STR("part"));
    assert_sound(trace);
    assert_int_equal(tsm_trace_track(trace, track, TSM_TRACK_OTHER, TSM_STR("part")), 0);
    assert_refused_and_free(trace, "more than 256 deep");
}

static tsm_status count_spans(void *count, const tsm_batch *batch, tsm_error *err)
{
    (void)err;
    *(size_t *)count += batch->span_count;
    return TSM_OK;
}

TSM_TEST(spans_end_at_their_depth)
{
    tsm_trace *trace = new_trace();
    tsm_emitter *emitter;
    tsm_error err;
    size_t taken = 0;
    tsm_sink sink = {.needs = TSM_NEED_NESTING, .take = count_spans, .context = &taken};
    tsm_assert_ok(tsm_emitter_new(trace, &sink, &emitter, &err), &err);
    for (int depth = 0; depth < TSM_MOST_DEPTH; depth++) {
        tsm_emit_opening(emitter, (tsm_span){0});
        tsm_emit_span(emitter, (tsm_span){0});
        tsm_emit_opening(emitter, (tsm_span){0});
    }
    tsm_assert_ok(tsm_emitter_flush(emitter, &err), &err);
    tsm_emit_opening(emitter, (tsm_span){0});
    tsm_emit_span(emitter, (tsm_span){0});
    assert_int_equal(tsm_emitter_flush(emitter, &err), TSM_LIMIT);
    assert_int_equal(taken, 3 * TSM_MOST_DEPTH);
    tsm_emitter_free(emitter);
    assert_refused_and_free(trace, "nest more than 4000000 deep");
}

TSM_TEST(a_batch_of_huge_texts_ends_early)
{
    tsm_trace *trace = new_trace();
    tsm_emitter *emitter;
    tsm_error err;
    size_t taken = 0;
    tsm_sink sink = {.needs = TSM_NEED_TEXT, .take = count_spans, .context = &taken};
    tsm_assert_ok(tsm_emitter_new(trace, &sink, &emitter, &err), &err);
    char *text = calloc(TSM_BATCH_BYTES / 2, 1);
    for (int i = 0; i < 4; i++)
        tsm_emit_detailed_span(emitter, (tsm_span){0}, (tsm_detail){.text = {text, TSM_BATCH_BYTES / 2}});
    assert_int_equal(taken, 3);
    free(text);
    tsm_emitter_free(emitter);
    tsm_trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_end_at_their_limit),         cmocka_unit_test(names_end_at_their_length),
        cmocka_unit_test(tracks_end_at_their_depth),        cmocka_unit_test(spans_end_at_their_depth),
        cmocka_unit_test(a_batch_of_huge_texts_ends_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
