/* Captures that are cut off, damaged or of an unknown version. */
#include "api/source.h"
#include "support/tracy_samples.h"

#include <unistd.h>

static const tsm_container lz4 = {.streams = 1};

static const char *file_of(tsm_str payload)
{
    /* Some file systems wait for the disk when a file is overwritten, and this runs hundreds of times. */
    unlink(tsm_test_path("fault.tracy"));
    return tsm_test_write("fault.tracy", tsm_capture_pack(payload, lz4));
}

static tsm_str tour_stamped(uint32_t layout, unsigned minor, unsigned patch)
{
    tsm_buf payload = {0};
    tsm_buf_add(&payload, tsm_capture_payload(tsm_capture_tour(layout)));
    payload.data[6] = (char)minor;
    payload.data[7] = (char)patch;
    return tsm_test_keep(&payload);
}

TSM_TEST(a_newer_version_that_parses_is_used_with_a_warning)
{
    const char *path = file_of(tour_stamped(TSM_CAPTURE_NEWEST, 15, 2));
    for (const char *const *command = (const char *const[]){"stats", "csvexport", NULL}; *command; command++) {
        tsm_test_run run = tsm_test_cli(*command, path);
        assert_int_equal(run.exit_code, 0);
        tsm_assert_contains(run.out, "Step");
        tsm_assert_contains(run.err, "Tracy 0.15.2 is newer");
    }
}

TSM_TEST(a_newer_version_that_does_not_parse_is_refused_by_name)
{
    tsm_buf longer = {0};
    tsm_buf_add(&longer, tour_stamped(TSM_CAPTURE_NEWEST, 15, 2));
    tsm_buf_add_char(&longer, 0);
    tsm_str payloads[] = {tour_stamped(TSM_TRACY_VERSION(0, 12, 0), 15, 2), tsm_test_keep(&longer)};
    for (size_t i = 0; i < TSM_COUNT(payloads); i++) {
        for (const char *const *command = (const char *const[]){"stats", "spans", "csvexport", NULL}; *command;
             command++)
            tsm_assert_refused(tsm_test_cli(*command, file_of(payloads[i])), 1, "Tracy 0.15.2 is newer");
    }
}

TSM_TEST(old_versions_are_tried_or_refused_by_name)
{
    tsm_test_run run = tsm_test_cli("stats", file_of(tour_stamped(TSM_TRACY_VERSION(0, 8, 2), 8, 2)));
    assert_int_equal(run.exit_code, 0);
    tsm_assert_contains(run.err, "Tracy 0.8.2 is older");
    tsm_assert_refused(tsm_test_cli("stats", file_of(tour_stamped(TSM_CAPTURE_NEWEST, 7, 8))), 1,
                       "Tracy 0.7.8 is older");
}

TSM_TEST(a_bad_container_gets_its_cause)
{
    const struct {
        tsm_str bytes;
        const char *cause;
    } cases[] = {
        {TSM_STR("tr\xFDP"), "cut off at byte 4"},
        {TSM_STR("tr\xFDP\2\1"), "codec 2"},
        {TSM_STR("tr\xFDP\1\0"), "no streams"},
        {TSM_STR("tZst\xFF\xFF\xFF\xFF"), "block at byte 4 does not decompress"},
        {TSM_STR("tZst\10\0\0\0not zstd"), "block at byte 4 does not decompress"},
        {TSM_STR("tZst\6\0\0\0\x28\xB5\x2F\xFD\0\x90"), "zstd window above 128 MiB"},
        {tsm_capture_pack(TSM_STR("something else"), lz4), "not one"},
    };
    for (size_t i = 0; i < TSM_COUNT(cases); i++)
        tsm_assert_refused(tsm_test_cli("stats", tsm_test_write("bad.tracy", cases[i].bytes)), 1, cases[i].cause);
}

TSM_TEST(a_cut_off_capture_gives_its_sound_part)
{
    enum { COUNT = 9000, BLOCK = 65536, ZONE_BYTES = 26 };
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    int16_t outer = tsm_capture_location(c, "outer", "a.c", 1), inner = tsm_capture_location(c, "inner", "a.c", 2);
    tsm_capture_thread(c, 1, "main");
    tsm_capture_open(c, outer, 0, NULL, NULL);
    for (int64_t i = 0; i < COUNT; i++)
        tsm_capture_zone(c, inner, 10 * i, 10 * i + 7);
    tsm_capture_close(c, 10 * COUNT);
    tsm_str payload = tsm_capture_payload(c), file = tsm_capture_pack(payload, (tsm_container){true, 4});
    const char *path = tsm_test_write("cut.tracy", (tsm_str){file.data, file.size - 1});

    /* Three of the four blocks are left. The inner zones follow their count. */
    const char *count = memmem(payload.data, payload.size, &(uint32_t){COUNT}, sizeof(uint32_t));
    size_t sound = (size_t)(payload.data + 3 * BLOCK - (count + sizeof(uint32_t))) / ZONE_BYTES;
    tsm_test_run run = tsm_test_cli("stats", "--self", "--format=csv", path);
    assert_int_equal(run.exit_code, 0);
    assert_string_equal(tsm_test_columns(run.out, "name,count,min_ns,max_ns"),
                        tsm_test_printf("inner,%zu,7,7\n", sound));
    tsm_assert_contains(run.err, tsm_test_printf("cut off at byte %zu, in the CPU zones", file.size - 1));
    tsm_assert_refused(tsm_test_cli("stats", "--strict", path), 1, "cut off");
    tsm_assert_refused(tsm_test_cli("csvexport", "-u", path), 1, "cut.tracy: the capture is cut off");
}

TSM_TEST(a_zone_that_cannot_be_right_ends_the_sound_part)
{
    static const struct {
        int16_t location;
        int64_t start, end;
        const char *cause;
    } cases[] = {{2, 20, 30, "does not exist"},
                 {-1, 20, 30, "does not exist"},
                 {1, INT64_MIN, 30, "out of range"},
                 {1, 20, TSM_TIME_LIMIT, "out of range"}};
    for (size_t i = 0; i < TSM_COUNT(cases); i++) {
        tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
        tsm_capture_thread(c, 1, "main");
        tsm_capture_zone(c, tsm_capture_location(c, "work", "a.c", 1), 1, 10);
        tsm_capture_zone(c, cases[i].location, cases[i].start, cases[i].end);
        tsm_test_run run = tsm_test_cli("stats", "--format=csv", tsm_capture_file(c, "damaged.tracy"));
        assert_string_equal(tsm_test_columns(run.out, "name,count,total_ns"), "work,1,9\n");
        tsm_assert_contains(run.err, cases[i].cause);
    }
}

typedef struct {
    TSM_VEC(tsm_span) open;
    size_t finished;
} brackets;

static tsm_status check_brackets(void *context, const tsm_batch *batch, tsm_error *err)
{
    (void)err;
    brackets *b = context;
    for (const tsm_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        assert_true(span->start > -TSM_TIME_LIMIT && span->start < TSM_TIME_LIMIT && span->end < TSM_TIME_LIMIT);
        if (span->end == TSM_OPENS) {
            assert_true(tsm_vec_push(&b->open, *span));
            continue;
        }
        assert_true(b->open.count > 0 && (tsm_span_is_finished(span) || span->end == TSM_UNFINISHED));
        const tsm_span *opening = &b->open.items[--b->open.count];
        assert_true(opening->start == span->start && opening->site == span->site && opening->track == span->track);
        b->finished += tsm_span_is_finished(span);
    }
    return TSM_OK;
}

/* Whatever the bytes, a pass that succeeds keeps the model's rules. True if it found nothing wrong. */
static bool reads_cleanly(tsm_str payload, size_t *finished)
{
    brackets b = {0};
    tsm_sink sink = {.needs = TSM_NEED_NESTING | TSM_NEED_TEXT | TSM_NEED_SAMPLES,
                     .kinds = TSM_ALL_KINDS,
                     .take = check_brackets,
                     .context = &b};
    tsm_options options = TSM_OPTIONS_INIT;
    tsm_source source;
    tsm_error err;
    bool read = tsm_source_open(&source, file_of(payload), &options, &err) == TSM_OK &&
                tsm_source_scan(&source, &sink, true, &err) == TSM_OK;
    assert_true(!read || b.open.count == 0);
    bool clean = read && source.trace->problems.list.count == 0;
    *finished = b.finished;
    tsm_vec_free(&b.open);
    tsm_source_close(&source);
    return clean;
}

TSM_TEST(a_cut_anywhere_in_the_payload_is_noticed)
{
    enum { STRIDE = 11 }; /* Every byte would take a minute under a sanitizer. */
    tsm_str payload = tsm_capture_payload(tsm_capture_tour(TSM_CAPTURE_NEWEST));
    size_t before = 0, finished;
    for (size_t size = 0; size <= payload.size; size += payload.size - size > 2 * STRIDE ? STRIDE : 1) {
        assert_int_equal(reads_cleanly((tsm_str){payload.data, size}, &finished), size == payload.size);
        assert_true(finished >= before);
        before = finished;
    }
    assert_int_equal(before, 14);
}

TSM_TEST(changed_bytes_never_break_the_rules_of_the_model)
{
    enum { ROUNDS = 300, EVENT_BYTES = 2400 };
    tsm_str original = tsm_capture_payload(tsm_capture_tour(TSM_CAPTURE_NEWEST));
    uint64_t seed = 5;
    size_t noticed = 0, finished;
    for (int round = 0; round < ROUNDS; round++) {
        tsm_buf payload = {0};
        tsm_buf_add(&payload, original);
        for (int changes = 1 + round % 3; changes > 0; changes--)
            payload.data[tsm_test_random_below(&seed, EVENT_BYTES)] = (char)tsm_test_random(&seed);
        noticed += !reads_cleanly(tsm_buf_str(&payload), &finished);
        tsm_buf_free(&payload);
    }
    assert_in_range(noticed, ROUNDS / 10, ROUNDS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newer_version_that_parses_is_used_with_a_warning),
        cmocka_unit_test(a_newer_version_that_does_not_parse_is_refused_by_name),
        cmocka_unit_test(old_versions_are_tried_or_refused_by_name),
        cmocka_unit_test(a_bad_container_gets_its_cause),
        cmocka_unit_test(a_cut_off_capture_gives_its_sound_part),
        cmocka_unit_test(a_zone_that_cannot_be_right_ends_the_sound_part),
        cmocka_unit_test(a_cut_anywhere_in_the_payload_is_noticed),
        cmocka_unit_test(changed_bytes_never_break_the_rules_of_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
