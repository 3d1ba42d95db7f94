/* Tracy captures and Perfetto traces that were handled as text. */
#include "../perfetto/packets.h"
#include "base/utf8.h"
#include "support/tracy_samples.h"

enum { ZONES = 500, SAMPLES = 5 };

static tsm_str perfetto_trace(void)
{
    tsm_buf text = {0};
    for (unsigned i = 0; i < ZONES; i++)
        tsm_buf_printf(&text, PACKET("8:%u 11{9:1 23'a'}") PACKET("8:%u 11{9:2}"), 100 * i, 100 * i + 7);
    return encode(tsm_test_keep(&text).data);
}

/* Each of Tracy's headers with each of its codecs, and last a Perfetto trace. */
static tsm_str sample(unsigned number)
{
    static tsm_drawn_zone zones[ZONES];
    if (number == SAMPLES - 1)
        return perfetto_trace();
    return tsm_capture_pack(tsm_capture_payload(tsm_capture_draw(1, zones, ZONES)),
                            (tsm_container){.zstd = number % 2, .streams = number / 2 * 4});
}

static tsm_test_run stats_of(tsm_str bytes)
{
    return tsm_test_cli("stats", "--format=csv", tsm_test_write("saved.json", bytes));
}

TSM_TEST(log_lines_before_a_trace_are_passed_over)
{
    for (unsigned i = 0; i < SAMPLES; i++) {
        tsm_buf file = {0};
        tsm_buf_add_text(&file, "[\33[32minfo\33[0m] Saving…\r\n\ntZst is no capture\n");
        const char *warning = tsm_test_printf("%zu bytes of text before the trace", file.size);
        tsm_buf_add(&file, sample(i));
        tsm_test_run run = stats_of(tsm_test_keep(&file));
        assert_string_equal(run.out, tsm_test_clean_output(stats_of(sample(i))));
        tsm_assert_contains(run.err, warning);
    }
}

typedef enum { TO_CRLF, TO_UTF8, TO_REPLACEMENTS, TO_UTF16, CONVERSIONS } conversion;

static tsm_str convert(tsm_str bytes, conversion how)
{
    tsm_buf out = {0};
    tsm_buf_add_text(&out, how == TO_UTF16 ? "\xFF\xFE" : "");
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = (uint8_t)bytes.data[i];
        if (byte == '\n' && (how == TO_CRLF || how == TO_UTF16))
            tsm_buf_add(&out, (tsm_str){"\r", how == TO_UTF16 ? 2 : 1});
        if (how == TO_CRLF || how == TO_UTF16)
            tsm_buf_add(&out, (tsm_str){(char[]){(char)byte, 0}, how == TO_UTF16 ? 2 : 1});
        else
            tsm_add_utf8(&out, how == TO_REPLACEMENTS && byte >= 0x80 ? TSM_REPLACEMENT_CHAR : byte);
    }
    return tsm_test_keep(&out);
}

TSM_TEST(a_trace_that_was_saved_as_text_is_refused_with_the_cause)
{
    for (unsigned i = 0; i < SAMPLES; i++) {
        for (conversion how = 0; how < CONVERSIONS; how++) {
            const char *cause = tsm_test_printf("%s, but its %s", i < SAMPLES - 1 ? "Tracy capture" : "Perfetto trace",
                                                how == TO_CRLF ? "line feeds became CRLF" : "bytes were encoded");
            tsm_assert_refused(stats_of(convert(sample(i), how)), 1, cause);
        }
    }
}

TSM_TEST(a_perfetto_trace_of_long_names_is_known_too)
{
    const char *name = "a name that is long enough to make the few bytes of its types and its ids rare in the file";
    tsm_str trace = encode(tsm_test_printf(EVENT(200, "9:3 23'%s'") EVENT(300, "9:3 23'%s'"), name, name));
    tsm_assert_refused(stats_of(convert(trace, TO_CRLF)), 1, "line feeds became CRLF");
}

TSM_TEST(text_that_only_begins_like_one_is_no_trace)
{
    tsm_assert_refused(stats_of(TSM_STR("\r\nDear José,\r\n")), 1, "not a trace");
    tsm_assert_refused(stats_of(TSM_STR("tréPas de capture\n")), 1, "not a trace");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_lines_before_a_trace_are_passed_over),
        cmocka_unit_test(a_trace_that_was_saved_as_text_is_refused_with_the_cause),
        cmocka_unit_test(a_perfetto_trace_of_long_names_is_known_too),
        cmocka_unit_test(text_that_only_begins_like_one_is_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
