/* What Perfetto's viewer needs of a trace, checked on what protoc makes of ours, so that no decoder of ours is trusted.
 */
#include "support/events.h"
#include "support/tracy_samples.h"

#include "base/map.h"

#include <stdlib.h>

enum { MOST_PACKETS = 2048, BEGIN = 1, END = 2 };

/* `fields` has a line "\nPATH=VALUE" for each field, as in "\n11.9=1", and "\nPATH=" for each message. */
typedef struct {
    const char *fields[MOST_PACKETS];
    size_t count;
} packets;

static void decode(const char *path, packets *out)
{
    tsm_str rest = tsm_str_of(tsm_test_clean_output(tsm_test_shell("protoc --decode_raw < %s", path))), line;
    tsm_buf packet = {0}, prefix = {0};
    size_t prefix_sizes[16], depth = 0;
    out->count = 0;
    while (tsm_str_split(&rest, '\n', &line) && (line = tsm_str_trim(line)).size > 0) {
        char *after;
        unsigned long field = strtoul(line.data, &after, 10);
        if (tsm_str_is(line, "}") && depth > 0) {
            prefix.size = prefix_sizes[--depth];
            if (depth == 0 && out->count < MOST_PACKETS)
                out->fields[out->count++] = tsm_test_keep(&packet).data;
            continue;
        }
        assert_true(depth > 0 || field == 1);
        tsm_buf_printf(&packet, "\n%s%lu=%.*s", tsm_buf_text(&prefix), field,
                       *after == ':' ? (int)(line.data + line.size - after - 2) : 0, after + 2);
        if (*after != ':' && depth < TSM_COUNT(prefix_sizes)) {
            prefix_sizes[depth] = prefix.size;
            if (depth++ > 0)
                tsm_buf_printf(&prefix, "%lu.", field);
        }
    }
    tsm_buf_free(&prefix);
    tsm_buf_free(&packet);
    assert_in_range(out->count, 1, MOST_PACKETS - 1);
}

static const char *find(const char *packet, const char *path)
{
    const char *key = tsm_test_printf("\n%s=", path), *found = strstr(packet, key);
    return found ? found + strlen(key) : NULL;
}

static uint64_t number(const char *packet, const char *path)
{
    return find(packet, path) ? strtoull(find(packet, path), NULL, 0) : 0;
}

static void check_sequence_and_tracks(const packets *all)
{
    tsm_map known = {0}; /* Tracks by uuid and 0; names by id and 1. */
    assert_int_equal(number(all->fields[0], "6.1.1"), 6);
    for (size_t i = 0; i < all->count; i++) {
        const char *p = all->fields[i];
        assert_int_not_equal(number(p, "10"), 0);
        assert_int_equal(number(p, "13"), i == 0 ? 1 : 2);
        assert_true(number(p, "8") <= INT64_MAX);
        if (find(p, "60.5"))
            assert_int_not_equal(tsm_map_get(&known, number(p, "60.5"), 0), TSM_ABSENT);
        if (find(p, "60") || find(p, "12.2"))
            assert_true(tsm_map_put(&known, number(p, "60.1") + number(p, "12.2.1"), !find(p, "60"), 0));
        if (number(p, "11.11") != 0)
            assert_int_not_equal(tsm_map_get(&known, number(p, "11.11"), 0), TSM_ABSENT);
        if (find(p, "11.10"))
            assert_int_not_equal(tsm_map_get(&known, number(p, "11.10"), 1), TSM_ABSENT);
        if (number(p, "11.9") == END)
            assert_true(!find(p, "11.10") && !find(p, "11.3"));
    }
    tsm_map_free(&known);
}

/* Pairs as the viewer does. Each track's times never go back, so its stable sort by time changes nothing. */
static uint64_t add_up_lengths(const packets *all, uint64_t *squares)
{
    tsm_map latest = {0}, depths = {0}, starts = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < all->count; i++) {
        uint64_t type = number(all->fields[i], "11.9"), track = number(all->fields[i], "11.11"),
                 time = number(all->fields[i], "8");
        if (type != BEGIN && type != END)
            continue;
        uint64_t before = tsm_map_get(&latest, track, 0), depth = tsm_map_get(&depths, track, 0) + 1;
        assert_true(before == TSM_ABSENT || before <= time);
        assert_true(tsm_map_put(&latest, track, 0, time));
        if (type == BEGIN)
            assert_true(tsm_map_put(&starts, track, depth, time) && tsm_map_put(&depths, track, 0, depth));
        if (type == END) {
            assert_int_not_equal(depth, 0);
            uint64_t length = time - tsm_map_take(&starts, track, depth - 1);
            tsm_map_take(&depths, track, 0);
            assert_true(depth == 1 || tsm_map_put(&depths, track, 0, depth - 2));
            total += length;
            *squares += length * length;
        }
    }
    assert_int_equal(starts.count, 0);
    tsm_map_free(&latest);
    tsm_map_free(&depths);
    tsm_map_free(&starts);
    return total;
}

static const packets *convert_and_check(const char *path)
{
    static packets all;
    tsm_test_clean_output(tsm_test_cli("convert", "-q", path, "-o", tsm_test_path("out.pftrace")));
    decode(tsm_test_path("out.pftrace"), &all);
    check_sequence_and_tracks(&all);
    return &all;
}

TSM_TEST(overlapping_touching_and_empty_spans_pair_rightly)
{
    for (uint64_t round = 0; round < 4; round++) {
        uint64_t seed = round, total = 0, squares = 0, found_squares = 0;
        tsm_buf events = {0};
        for (int i = 0; i < 200; i++) {
            uint64_t length = tsm_test_random_below(&seed, 3 + 20 * round);
            tsm_test_add_slice(&events, "s", i % 2, (int64_t)tsm_test_random_below(&seed, 100) - 50, (int64_t)length);
            total += length;
            squares += length * length;
        }
        assert_int_equal(add_up_lengths(convert_and_check(tsm_test_trace(tsm_test_keep(&events).data)), &found_squares),
                         total);
        assert_int_equal(found_squares, squares);
    }
}

TSM_TEST(a_capture_s_tracks_are_described_before_use)
{
    uint64_t squares = 0;
    assert_true(add_up_lengths(convert_and_check(tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "t.tracy")),
                               &squares) > 0);
}

TSM_TEST(an_arrow_leaves_the_call_s_begin_and_ends_at_the_work_s)
{
    const packets *all = convert_and_check(tsm_test_trace(TSM_LAUNCH(8, 1, 10, 5) TSM_KERNEL(
        "a", 8, 7, 100, 50) "{'ph':'s','name':'go','id':8,'pid':1,'tid':1,'ts':12},"
                            "{'ph':'f','name':'go','id':8,'pid':0,'tid':7,'ts':100},"));
    const char *from = "", *to = "";
    for (size_t i = 0; i < all->count; i++) {
        from = find(all->fields[i], "11.47") ? all->fields[i] : from;
        to = find(all->fields[i], "11.48") ? all->fields[i] : to;
    }
    assert_int_not_equal(number(from, "11.47"), 0);
    assert_int_equal(number(from, "11.47"), number(to, "11.48"));
    assert_int_equal(number(from, "11.9") + number(to, "11.9"), 2 * BEGIN);
    assert_int_equal(number(to, "8") - number(from, "8"), 90000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_touching_and_empty_spans_pair_rightly),
        cmocka_unit_test(a_capture_s_tracks_are_described_before_use),
        cmocka_unit_test(an_arrow_leaves_the_call_s_begin_and_ends_at_the_work_s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
