/* What must hold for any input, tried on seeded random files. */
#include "transcript.h"

enum { ALL_NEEDS = TSM_NEED_TEXT | TSM_NEED_ARGS | TSM_NEED_LINKS | TSM_NEED_SAMPLES };

#define PICK(seed, choices) (choices)[tsm_test_random_below(seed, TSM_COUNT(choices))]

static void add_event(tsm_buf *out, uint64_t *seed, unsigned time)
{
    static const char *const names[] = {"a",       "a longer name than sixteen", "\\u00e9\\n", "f('x', 'y')",
                                        "C:\\d\\", "},{\\'ph\\':\\'i\\'}",       "\xFF"};
    static const char *const args[] = {"{}",
                                       "{'n':1.5e3,'t':true}",
                                       "{'l':[{'ph':'i','ts':1},{'ph':'i','ts':2}]}",
                                       "{'detail':'\\\\','v':nan}",
                                       "{'a': ,'b':[null,],}",
                                       "{'name':'main'}"};
    static const char *const categories[] = {"", "kernel", "cpu_op"}, *const gaps[] = {"", " ", "\r\n  "};
    const char *gap = PICK(seed, gaps);
    tsm_buf_printf(out, "{%s'ph':'%c',", gap, "XXXXBBEEbeiCsfMP"[tsm_test_random_below(seed, 16)]);
    tsm_buf_printf(out, "'name':%s'%s',", gap, PICK(seed, names));
    tsm_buf_printf(out, "'cat':'%s',", PICK(seed, categories));
    tsm_buf_printf(out, "'tid':%u,'id':%u,", time % 3, time % 2);
    tsm_buf_printf(out, "%s'ts':%u.%u,", gap, time, (unsigned)tsm_test_random_below(seed, 100000));
    tsm_buf_printf(out, "'dur':'5','args':%s%s}", PICK(seed, args), gap);
}

static tsm_str random_trace(uint64_t *seed, bool damaged)
{
    static const char *const heads[] = {"[", "", "{'x':[{'ph':'i','ts':0},'\\''],'traceEvents':["};
    static const char *const tails[] = {"]", "\n", "],'distributedInfo':{'rank':2},'y':[{'ph':'i','ts':0}]}"};
    size_t form = tsm_test_random_below(seed, TSM_COUNT(heads));
    unsigned disorder = tsm_test_random_below(seed, 2) ? 20 : 1;
    tsm_buf out = {0};
    tsm_buf_add_text(&out, heads[form]);
    for (unsigned i = 0; i < 60; i++) {
        tsm_buf_add_text(&out, i == 0 ? "" : form == 1 ? "\n" : ",\n");
        add_event(&out, seed, i + (unsigned)tsm_test_random_below(seed, disorder));
    }
    tsm_buf_add_text(&out, tails[form]);
    for (uint64_t hits = damaged ? tsm_test_random_below(seed, 30) : 0; hits > 0; hits--) {
        size_t at = tsm_test_random_below(seed, out.size);
        out.data[at] = "'{}[],:\\ \nx0"[tsm_test_random_below(seed, 12)];
    }
    if (damaged && tsm_test_random_below(seed, 3) == 0)
        out.size = tsm_test_random_below(seed, out.size);
    return tsm_test_keep(&out);
}

static void assert_same(transcript a, transcript b)
{
    assert_int_equal(a.status, b.status);
    assert_string_equal(a.problems, b.problems);
    if (a.status != TSM_OK)
        return;
    assert_string_equal(a.spans, b.spans);
    assert_string_equal(a.others, b.others);
    assert_string_equal(a.facts, b.facts);
}

TSM_TEST(chunks_and_threads_change_nothing)
{
    static const size_t chunk_sizes[] = {2500, 1000, 301, 64, 7, 1};
    for (uint64_t round = 1; round <= 150; round++) {
        uint64_t seed = round;
        bool damaged = round % 4 != 0;
        const char *path = tsm_test_json("random.json", random_trace(&seed, damaged).data);
        reading_plan plan = {.needs = ALL_NEEDS, .tracks = true};
        transcript whole = transcribe(path, plan);
        assert_true(damaged || (whole.status == TSM_OK && !strstr(whole.problems, "skipped")));
        size_t sizes_tried = round % 25 == 0 ? TSM_COUNT(chunk_sizes) : 4; /* The smallest are slow. */
        for (size_t i = 0; i < sizes_tried; i++) {
            plan.chunk_size = chunk_sizes[i];
            plan.threads = plan.chunk_size < 64 ? 1 : 1 + (unsigned)tsm_test_random_below(&seed, 4);
            assert_same(transcribe(path, plan), whole);
        }
    }
}

TSM_TEST(compression_changes_nothing)
{
    for (uint64_t round = 1; round <= 8; round++) {
        uint64_t seed = round;
        const char *path = tsm_test_json("random.json", random_trace(&seed, true).data),
                   *packed = tsm_test_path("packed");
        assert_int_equal(tsm_test_shell("gzip -c '%s' > '%s'", path, packed).exit_code, 0);
        assert_same(transcribe(packed, (reading_plan){.needs = ALL_NEEDS, .threads = 3, .chunk_size = 500}),
                    transcribe(path, (reading_plan){.needs = ALL_NEEDS}));
    }
}

TSM_TEST(a_cut_keeps_exactly_the_whole_events)
{
    const char *head = "{'traceEvents':[", *event = "{'ph':'X','name':'a\\'}','ts':1,'dur':25,'args':{'k':[true]}},";
    const char *json = tsm_test_printf("%s%s%s%s", head, event, event, event), *span = "host a\"} 1000+25000\n";
    for (size_t size = strlen(head); size <= strlen(json); size++) {
        transcript t = read_json(tsm_test_printf("%.*s", (int)size, json), 0);
        size_t whole = (size - strlen(head) + 1) / strlen(event);
        assert_int_equal(t.status, whole > 0 ? TSM_OK : TSM_TRUNCATED);
        assert_string_equal(
            t.spans, tsm_test_printf("%.*s", (int)(whole * strlen(span)), tsm_test_printf("%s%s%s", span, span, span)));
        tsm_assert_contains(t.problems, "cut off");
    }
}

/* Span i runs from i to 2 * count - i, so each holds the next. */
TSM_TEST(any_order_of_begins_and_ends_gives_the_same_spans)
{
    enum { SPANS = 40, EDGES = 2 * SPANS };
    tsm_buf text = {0};
    for (unsigned i = SPANS; i-- > 0;)
        tsm_buf_printf(&text, "host s%u %u+%u\n", i, i * 1000, (EDGES - 1 - 2 * i) * 1000);
    const char *expected = tsm_test_keep(&text).data;
    unsigned times[EDGES];
    for (unsigned i = 0; i < EDGES; i++)
        times[i] = i;
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        tsm_buf_add_text(&text, "[");
        for (unsigned i = 0; i < EDGES; i++)
            tsm_buf_printf(&text, "{'ph':'%c','name':'s%u','ts':%u},", times[i] < SPANS ? 'B' : 'E', times[i],
                           times[i]);
        assert_string_equal(read_json(tsm_test_keep(&text).data, .chunk_size = 200).spans, expected);
        unsigned *a = &PICK(&seed, times), *b = &PICK(&seed, times), swapped = *a;
        *a = *b;
        *b = swapped;
    }
}

TSM_TEST(names_survive_the_emptying_of_a_full_pool)
{
    tsm_buf json = {0}, expected = {0};
    tsm_buf_add_text(&json, "[");
    for (unsigned i = 0; i < 60000; i++) {
        tsm_buf_printf(&json, "{'ph':'i','name':'n%u','tid':%u,'ts':0},", i % 3 ? i : 0, i % 5);
        tsm_buf_printf(&expected, "instant n%u 0+0 thread %u\n", i % 3 ? i : 0, i % 5);
    }
    transcript t = read_json(tsm_test_keep(&json).data, .tracks = true, .chunk_size = 20000);
    assert_true(tsm_str_is(tsm_test_keep(&expected), t.spans));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_and_threads_change_nothing),
        cmocka_unit_test(compression_changes_nothing),
        cmocka_unit_test(a_cut_keeps_exactly_the_whole_events),
        cmocka_unit_test(any_order_of_begins_and_ends_gives_the_same_spans),
        cmocka_unit_test(names_survive_the_emptying_of_a_full_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
