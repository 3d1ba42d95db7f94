/* The forms that a file can take, the faults that are read past, and the files that are refused. */
#include "transcript.h"

#include "read/log/log.h"

#define A "{'ph':'X','name':'a','ts':1,'dur':2}"
#define B "{'ph':'X','name':'b','ts':3,'dur':4}"
#define BOTH "host a 1000+2000\nhost b 3000+4000\n"

TSM_TEST(sound_forms_have_no_problem)
{
    static const char *const forms[] = {
        "[" A "," B "]",
        "\xEF\xBB\xBF{'traceEvents':[\r\n" A ",\r\n" B "\r\n]}\r\n",
        A "\n" B "\n",
        A ",\n" B ",\n",
        "{'name':'run','meta':{'traceEvents':[" A "],'s':'}]\\''},'traceEvents' : [" A "," B "],'samples':[" A "]}",
        "[\n\t{\n\t\t'ph' : 'X' ,\n\t\t'name' :'a',\n\t\t'ts': 1\n\t\t,'dur' : 2\n\t}\n\t," B "\n]",
        "[{'args':{'name':'z','ts':9,'l':[[],{'ph':']}'}]},'dur':2,'tts':5,'ts':1,'name':'a','ph':'X'}," B "]",
    };
    for (size_t i = 0; i < TSM_COUNT(forms); i++) {
        assert_true(tsm_chrome_sniff(tsm_test_read(tsm_test_json("trace.json", forms[i]))));
        transcript t = read_json(forms[i], 0);
        assert_string_equal(t.problems, "");
        assert_string_equal(t.spans, BOTH);
    }
}

TSM_TEST(each_fault_around_events_is_told_once)
{
    static const struct {
        const char *json, *problem;
    } cases[] = {
        {"[" A "," B ",\n", "remark: the list of events has no closing bracket\n"},
        {"[" A "," B ",]", "remark: 1 list of events ends with a comma (at byte 75)\n"},
        {"[{}," A "," B ",{ }]", "remark: 2 entries are empty (first at byte 1)\n"},
        {"[" A "," B ",{'ph':'X','na", "lost: the file is cut off inside the event at byte 75\n"},
        {"{'traceEvents':[" A "," B, "lost: the file is cut off among its events, at byte 89\n"},
        {"{'traceEvents':[" A "," B "],'x':[1", "repaired: the file is cut off after its events, at byte 97\n"},
        {"[" A "][" B "]", "repaired: 1 more list of events follows the first and was read too (at byte 39)\n"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        transcript t = read_json(cases[i].json, 0);
        assert_string_equal(t.problems, cases[i].problem);
        assert_string_equal(t.spans, BOTH);
    }
}

TSM_TEST(damage_costs_only_its_own_event)
{
    static const char *const damage[] = {
        "{'ph':'X','name':'cut short\n",
        "{'ph':'X','name':'cut short",
        "{'ph':'X','ts':1,'args':{'a':[1,\n",
        "{'ph':'X','ts':1,'args':{'a':1},\n",
        "{'ph':'X' 'ts':1},",
        "null,",
        "WARNING: buffer full\n",
        "],",
        "\x01\x02\xFF",
    };
    for (size_t i = 0; i < TSM_COUNT(damage); i++) {
        transcript t =
            read_json(tsm_test_printf("{'traceEvents':[" A ",\n%s" B "],'beginningOfTime':7}", damage[i]), 0);
        assert_string_equal(t.spans, BOTH);
        tsm_assert_contains(t.problems, "lost: 1 stretch of text is no event");
        tsm_assert_contains(t.facts, "base 7000,");
    }
}

TSM_TEST(names_are_decoded_and_mended)
{
    static const struct {
        const char *written, *name, *problem;
    } cases[] = {
        {"caf\\u00e9 \\ud83d\\uDE80\\/\\'\\\\\\t", "café 🚀/\"\\\t", ""},
        {"\\ud83d!\\ude80", "\xEF\xBF\xBD!\xEF\xBF\xBD", ""},
        {"a\tb\nc", "a\tb\nc", "repaired: 1 event has a raw control character"},
        {"pkg\\model\\util.py", "pkg\\model\\util.py", "repaired: 1 event has a backslash"},
        {"C:\\dir\\", "C:\\dir\\", "repaired: 1 event has a backslash"},
        {"open('rows', 'ro')", "open(\"rows\", \"ro\")", "repaired: 1 event has unescaped quotes"},
        {"join(', ')", "join(\", \")", "repaired: 1 event has unescaped quotes"},
        {"5' disk", "5\" disk", "repaired: 1 event has unescaped quotes"},
        {"f'}x", "f\"}x", "repaired: 1 event has unescaped quotes"},
        {"\xFF\xFE", "\xFF\xFE", "repaired: 1 event has a name that is not UTF-8"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        const char *json = tsm_test_printf("[{'ph':'i','name':'%s', 'ts':1}," B "]", cases[i].written);
        transcript t = read_json(json, 0);
        assert_string_equal(t.spans, tsm_test_printf("instant %s 1000+0\nhost b 3000+4000\n", cases[i].name));
        tsm_assert_contains(t.problems, cases[i].problem);
        assert_true(strchr(t.problems, '\n') == strrchr(t.problems, '\n') && !*t.problems == !*cases[i].problem);
    }
    assert_string_equal(read_json("[{'ph':'i','odd\tkey':1,'name':'f('x')','ts':1}]", 0).spans,
                        "instant f(\"x\") 1000+0\n");
}

TSM_TEST(faults_in_arguments_are_noticed_although_they_are_skipped)
{
    static const struct {
        const char *args, *problem;
    } cases[] = {
        {"{'a':inf,'b':-nan,'c':NaN,'d':-nan(ind),'e':1.#INF}", "bare word"},
        {"{'a': , 'b':1}", "key with no value"},
        {"{'a':'x\ny'}", "raw control character"},
        {"{'a':'C:\\dir\\'}", "backslash"},
        {"{'a':'a 5' disk','b':['say 'hi' twice','x']}", "unescaped quotes"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        const char *json = tsm_test_printf("[{'ph':'X','name':'a','args':%s,'ts':1,'dur':2}," B "]", cases[i].args);
        transcript t = read_json(json, 0);
        assert_string_equal(t.spans, BOTH);
        tsm_assert_contains(t.problems, cases[i].problem);
        assert_null(strstr(t.problems, "lost"));
    }
}

TSM_TEST(only_traces_are_accepted)
{
    static const struct {
        const char *json;
        tsm_status status;
    } cases[] = {
        {"[]", TSM_OK},
        {"[{}]", TSM_OK},
        {"{'traceEvents':[]}", TSM_OK},
        {"{}", TSM_UNSUPPORTED},
        {"{'name':'package','version':[1]}", TSM_UNSUPPORTED},
        {"{'traceEvents':null}", TSM_UNSUPPORTED},
        {"[{'kind':'host','name':'a','count':1}]", TSM_UNSUPPORTED},
        {"{'level':'info'}\n{'level':'warn'}\n", TSM_UNSUPPORTED},
        {"{'traceEvents':[{'name':'a'}]}", TSM_CORRUPT},
        {"{'traceEvents':[{'ph':'X',", TSM_TRUNCATED},
        {"{'schemaVersion':1,'deviceProp", TSM_TRUNCATED},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        assert_int_equal(read_json(cases[i].json, 0).status, cases[i].status);
    assert_false(tsm_chrome_sniff(TSM_STR("[1, 2]")));
    assert_false(tsm_chrome_sniff(TSM_STR("[section]\n")));
}

static const char *repeated(const char *part, size_t count)
{
    tsm_buf text = {0};
    while (count-- > 0)
        tsm_buf_add_text(&text, part);
    return tsm_test_keep(&text).data;
}

TSM_TEST(values_may_be_far_larger_than_a_chunk)
{
    const char *list = repeated("{'ph':'i','ts':0,'s':'\\'{'},", 40000), *text = repeated("\\\\ \\'", 100000);
    const char *json = tsm_test_printf("{'before':[%s0],'text':'%s','traceEvents':[{'ph':'X','name':'a','ts':1,"
                                       "'args':{'list':[%s0],'text':'%s'},'dur':2}," B "],'after':[%s0]}",
                                       list, text, list, text, list);
    static const size_t chunk_sizes[] = {0, 251};
    for (size_t i = 0; i < TSM_COUNT(chunk_sizes); i++) {
        transcript t = read_json(json, .threads = 2, .chunk_size = chunk_sizes[i]);
        assert_string_equal(t.spans, BOTH);
        assert_string_equal(t.problems, "");
    }
}

TSM_TEST(endless_nesting_is_damage)
{
    const char *json = tsm_test_printf("[" A ",{'ph':'i','args':%s," B "]", repeated("[", 200000));
    transcript t = read_json(json, .needs = TSM_NEED_ARGS);
    assert_string_equal(t.spans, BOTH);
    tsm_assert_contains(t.problems, "lost: 1 stretch");
}

TSM_TEST(a_trace_is_found_among_the_lines_of_a_log)
{
    static const char *const forms[] = {"[\n" A ",\n" B "]", "{'x':1,\n'traceEvents':[" A "," B "]}", A "\n" B};
    const char *log = "[INFO] begin {}\r\n{'level':'warn'}\n[]\n{braces\n";
    for (size_t i = 0; i < TSM_COUNT(forms); i++) {
        const char *path = tsm_test_json("run.log", tsm_test_printf("%s%s\n[INFO] done\n", log, forms[i]));
        assert_true(tsm_chrome_sniff(tsm_test_read(path)));
        for (size_t chunk_size = 0; chunk_size < 9; chunk_size++) {
            transcript t = transcribe(path, (reading_plan){.chunk_size = chunk_size});
            assert_string_equal(t.spans, BOTH);
            assert_string_equal(
                t.problems, tsm_test_printf("lost: the text before the trace, which begins at byte 45, was skipped\n"
                                            "lost: 1 stretch of text is no event and was skipped (at byte %zu)\n",
                                            46 + strlen(forms[i])));
        }
    }
    assert_false(tsm_chrome_sniff(TSM_STR("def f():\n    return [{\"ph\": \"X\", \"ts\": 1}]\n")));
    assert_int_equal(read_json("notes\n[{'a':'ph'}]\n", 0).status, TSM_UNSUPPORTED);
}

static tsm_status read_log(const tsm_pass *pass, size_t chunk_size __attribute__((unused)), tsm_error *err)
{
    return tsm_log_read(pass, err);
}

TSM_TEST(a_log_may_be_far_longer_than_what_is_sniffed)
{
    /* The search reads a mebibyte at a time, and the trace lies across that edge. */
    const char *log = repeated("still waiting...\n", 61680);
    reading_plan plan = {.read = read_log, .chunk_size = 1};
    transcript t = transcribe(tsm_test_json("json.log", tsm_test_printf("%s[%20s" A "," B "]", log, "")), plan);
    assert_string_equal(t.spans, BOTH);
    t = transcribe(tsm_test_file("acl.log", tsm_test_printf("%sOpenCLTimer/k #0:    AVG=2 us\n", log)), plan);
    assert_string_equal(t.spans, "kernel k 0+2000\n");
    assert_int_equal(transcribe(tsm_test_file("other.log", log), plan).status, TSM_UNSUPPORTED);
}

TSM_TEST(a_comma_in_a_number_is_named_and_never_guessed_at)
{
    static const char *const members[] = {"'ts':12,5", "'ts':1,'dur':1,250", "'ts':'12,5'", "'pid':4,711,'ts':1"};
    for (size_t i = 0; i < TSM_COUNT(members); i++) {
        transcript t = read_json(tsm_test_printf("[" A ",{'ph':'X',%s}," B "]", members[i]), 0);
        assert_string_equal(t.spans, BOTH);
        tsm_assert_contains(t.problems, "lost: events cannot be read where a number has a comma");
        t = read_json(tsm_test_printf("{'ph':'X',%s}\n", members[i]), 0);
        assert_int_not_equal(t.status, TSM_OK);
        tsm_assert_contains(t.problems, "LC_ALL=C");
    }
    transcript t = read_json("[{'ph':'C','name':'c','ts':1,'args':{'a':1,'b':2,5}},"
                             "{'ph':'i','name':'i','ts':1,'args':{'l':[1,2],'o':{'m':1,'n':0,25},'z':1}}]",
                             .needs = TSM_NEED_ARGS | TSM_NEED_SAMPLES);
    assert_string_equal(t.others, "c a: @1000 = 1\n");
    assert_string_equal(t.spans, "instant i 1000+0 l=json:[1,2] o=json:{\"m\":1} z=int:1\n");
    tsm_assert_contains(t.problems, "lost: 2 events have arguments that are damaged or hold a number with a comma");
}

/* Each of the open events holds all that follows it, so reading from every one of them would take the square. */
TSM_TEST(text_that_many_damaged_events_share_is_given_up)
{
    const char *open = "{'ph':'i','args':[", *good = repeated(B ",", 4000);
    transcript few = read_json(tsm_test_printf("[%s%s!" A "]", repeated(open, 3), good), 0);
    assert_int_equal(strlen(few.spans), 4001 * strlen("host a 1000+2000\n"));
    transcript many = read_json(tsm_test_printf("[%s%s!" A "]", repeated(open, 60), good), 0);
    assert_string_equal(many.spans, "host a 1000+2000\n");
    tsm_assert_contains(many.problems, "lost: 1 stretch");
}

TSM_TEST(a_counter_s_name_is_not_copied_without_bound)
{
    const char *json = tsm_test_printf("[{'ph':'C','name':'%s','ts':1,'args':{'a':1}}]", repeated("n", 4097));
    assert_string_equal(read_json(json, .needs = TSM_NEED_SAMPLES).problems,
                        "lost: 1 counter event has a name of over 4096 bytes and was left out (at byte 1)\n");
}

/* More threads than there are remembered phrases, and phrases that differ only in their last byte or past the 64th. */
TSM_TEST(text_that_nearly_repeats_is_read_afresh)
{
    tsm_buf json = {0}, expected = {0};
    for (unsigned i = 0, tid = 0; i < 400; i++, tid = i < 200 ? i % 3 * 5 : i % 23) {
        tsm_buf_printf(&json, "{'ph':'X','tid':99,'name':'%.*s',%*s'tid':%u,'ts':%*s%u,'dur':1}\n", (int)(30 + i % 4),
                       repeated("n", 40), (int)(i / 50 * 9), "", tid, (int)(i % 2), "", i);
        tsm_buf_printf(&expected, "host %s %u+1000 thread %u\n", repeated("n", 30 + i % 4), i * 1000, tid);
    }
    assert_string_equal(read_json(tsm_test_keep(&json).data, .tracks = true).spans, tsm_test_keep(&expected).data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_forms_have_no_problem),
        cmocka_unit_test(each_fault_around_events_is_told_once),
        cmocka_unit_test(damage_costs_only_its_own_event),
        cmocka_unit_test(names_are_decoded_and_mended),
        cmocka_unit_test(faults_in_arguments_are_noticed_although_they_are_skipped),
        cmocka_unit_test(only_traces_are_accepted),
        cmocka_unit_test(values_may_be_far_larger_than_a_chunk),
        cmocka_unit_test(endless_nesting_is_damage),
        cmocka_unit_test(a_trace_is_found_among_the_lines_of_a_log),
        cmocka_unit_test(a_log_may_be_far_longer_than_what_is_sniffed),
        cmocka_unit_test(a_comma_in_a_number_is_named_and_never_guessed_at),
        cmocka_unit_test(text_that_many_damaged_events_share_is_given_up),
        cmocka_unit_test(a_counter_s_name_is_not_copied_without_bound),
        cmocka_unit_test(text_that_nearly_repeats_is_read_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
