/* The forms that a file can take, the faults that are read past, and the files that are refused. */
#include "transcript.h"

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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
