#include "paje/traces.h"

#include "base/number.h"
#include "read/paje/chunks.h"
#include "read/paje/masks.h"

#include <stdio.h>

enum { WORKERS = 5, OWNERS = 2 * WORKERS + 1 };

typedef TSM_VEC(const char *) lines;

#define add(list, ...) assert_true(tsm_vec_push(list, tsm_test_printf(__VA_ARGS__)))

/* No two records of one list have the same time, and each ends before its container does. */
static void add_states(lines *list, uint64_t *seed, const char *whose, int count)
{
    static const char *const values[] = {"I", "Sl", "Fi", "B", "E", "gemm", "\"a long name, with blanks\""};
    for (int i = 0, depth = 0, time = 0; i < count; i++) {
        int id = 9 + (int)tsm_test_random_below(seed, depth > 0 ? 4 : 3);
        const char *value = id == 10 || id == 11 ? values[tsm_test_random_below(seed, TSM_COUNT(values))] : "";
        depth = id == 9 ? 0 : id == 10 ? 1 : depth + (id == 11 ? 1 : -1);
        time += 1 + (int)tsm_test_random_below(seed, 9);
        add(list, "%d %d.25 %s %s", id, time, whose, value);
    }
}

static void make_run(lines *owners, uint64_t seed, int count)
{
    lines *program = &owners[OWNERS - 1];
    add(program, "6 0 p P 0 program");
    add(program, "6 0 m Mn p MEM");
    for (int i = 0; i < 4 * (int)(seed % 2); i++)
        add(program, "8 %d p pe %s_profiling", (i + 1) * count, tsm_test_random_below(&seed, 2) ? "start" : "stop");
    for (int i = 0; i < WORKERS; i++) {
        lines *worker = &owners[2 * i], *thread = worker + 1;
        add(thread, "6 0 t%d T m T%d", i, i);
        add(worker, "6 0 w%d W t%d CPU%d", i, TSM_MIN(i, WORKERS - 2), i);
        add_states(thread, &seed, tsm_test_printf("t%d S", i), count);
        add_states(worker, &seed, tsm_test_printf("w%d WS", i), count);
        for (int step = 0; step < 5; step++)
            add(worker, "%d %d w%d gf %d.5", 13 + step % 3, step, i, step + i);
        add(worker, "16 %d p L m w%d k%d", i + 1, i, i);
        add(thread, "17 %d p L m w0 k%d", i + 9, i);
        add(thread, "7 %d t%d T", 10 * count + i, i);
    }
}

/* Moves the first `turn` words after the first to the end. The long name counts as one. */
static void add_turned(tsm_buf *text, const char *line, size_t turn, const char *separator)
{
    tsm_paje_fields fields;
    const char *ended = tsm_test_printf("%s\n", line);
    tsm_paje_split(ended, &fields);
    for (size_t i = 0; i + 1 < fields.count; i++) {
        const uint32_t *edges = fields.edges + 2 * (1 + (i + turn) % (fields.count - 1));
        tsm_buf_printf(text, "%s%.*s", separator, (int)(edges[1] - edges[0]), ended + edges[0]);
    }
}

static int renumbered(int id, size_t variant)
{
    return variant == 0 ? id : (id * 7 + (int)variant) % 19 * (int)(variant * variant * variant);
}

static void add_record(tsm_buf *text, const char *line, size_t variant)
{
    tsm_buf_printf(text, "%d", renumbered((int)strtol(line, NULL, 10), variant));
    add_turned(text, line, variant / 2, variant == 3 ? " \t" : "\t");
    tsm_buf_add_char(text, '\n');
}

static void add_header(tsm_buf *text, size_t variant)
{
    for (size_t id = 0; id < TSM_COUNT(layouts); id++) {
        tsm_buf words = {0};
        tsm_buf_add(&words, (tsm_str){layouts[id], strcspn(layouts[id], " ")});
        add_turned(&words, layouts[id], variant / 2, " ");
        add_layout(text, renumbered((int)id, variant), tsm_test_keep(&words));
    }
    tsm_str types = TSM_STR(STARPU_TYPES);
    for (tsm_str line; tsm_str_split(&types, '\n', &line) && line.size > 0;)
        add_record(text, tsm_test_printf("%.*s", TSM_STR_ARG(line)), variant);
}

static void shuffle(lines *list, uint64_t *seed)
{
    for (size_t i = list->count; i > 1; i--) {
        size_t other = tsm_test_random_below(seed, i);
        const char *line = list->items[other];
        list->items[other] = list->items[i - 1];
        list->items[i - 1] = line;
    }
}

/* Variant 0 lists container by container. Others interleave them, and from 3 on also shuffle within each. */
static const char *write_run(uint64_t seed, int count, size_t variant)
{
    lines owners[OWNERS] = {{0}};
    size_t taken[OWNERS] = {0}, left = 0;
    tsm_buf text = {0};
    make_run(owners, seed, count);
    add_header(&text, variant);
    seed += variant;
    for (size_t i = 0; i < OWNERS; i++) {
        left += owners[i].count;
        if (variant >= 3)
            shuffle(&owners[i], &seed);
    }
    for (; left > 0; left--) {
        size_t owner = variant == 0 ? OWNERS - 1 : tsm_test_random_below(&seed, OWNERS);
        while (taken[owner] == owners[owner].count)
            owner = (owner + OWNERS - 1) % OWNERS;
        add_record(&text, owners[owner].items[taken[owner]++], variant);
    }
    for (size_t i = 0; i < OWNERS; i++)
        tsm_vec_free(&owners[i]);
    return tsm_test_write("run.paje", tsm_test_keep(&text));
}

static const char *answers(const char *path, size_t threads)
{
    return tsm_test_clean_output(
        tsm_test_shell("f=%s; \"$TRACESUM\" pjdump $f && for c in workers 'stats --self' counters; "
                       "do \"$TRACESUM\" $c $f --format=csv --threads=%zu || exit; done",
                       path, threads));
}

TSM_TEST(the_order_of_lines_and_the_numbers_in_the_header_change_no_answer)
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        int count = seed == 5 ? 2000 : 40; /* The last is several chunks long. */
        const char *expected = answers(write_run(seed, count, 0), 1);
        tsm_assert_contains(expected, "\nALL,");
        for (size_t variant = 1; variant <= 4; variant++)
            assert_string_equal(answers(write_run(seed, count, variant), variant), expected);
    }
}

static void assert_mask(tsm_paje_form form, const char *text, char c)
{
    uint64_t equal = 0, above = 0;
    for (unsigned i = 0; i < 64; i++) {
        equal |= (uint64_t)(text[i] == c) << i;
        above |= (uint64_t)((signed char)text[i] > c) << i;
    }
    assert_int_equal(tsm_paje_mask(form, text, TSM_PAJE_EQUAL, c), equal);
    assert_int_equal(tsm_paje_mask(form, text, TSM_PAJE_ABOVE, c), above);
}

TSM_TEST(every_form_of_mask_agrees)
{
    uint64_t seed = 3;
    for (int round = 0; round < 4096; round++) {
        char text[64], c = (char)(round % 128);
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(c - 1 + (int)tsm_test_random_below(&seed, round % 3 ? 256 : 3));
        assert_mask(TSM_PAJE_PORTABLE, text, c);
        assert_mask(TSM_PAJE_VECTORS, text, c);
#ifdef __x86_64__
        if (tsm_paje_has_avx2())
            assert_mask(TSM_PAJE_AVX2, text, c);
#endif
    }
}

/* A long comment keeps a line from having a shape. */
static tsm_test_run dump_of_odd_lines(const char *line_end)
{
    static const char *const heads[] = {"10", "8", "13", "14", "18", "12"};
    static const char *const tails[] = {"a S", "a E", "a V", "a\tV ", "a \"S\"", "a S y"};
    static const char *const values[] = {"1",  "2.5", "x",        "\"7\"", "\"7",   "3\r",
                                         "4 ", "",    "\xC3\xA9", "1!",    "1e999", "2,5"};
    static const char *const fractions[] = {".5", ".123456789", ".", "", "e1", ".5x", ",5", ".0000000001"};
    uint64_t seed = 4;
    tsm_buf body = {0};
    tsm_buf_add_text(&body, ONE_NODE);
#define ANY(list) list[tsm_test_random_below(&seed, TSM_COUNT(list))]
    for (int i = 0; i < 8000; i++) {
        tsm_buf_printf(&body, "%s %d", ANY(heads), i);
        tsm_buf_printf(&body, "%s ", ANY(fractions));
        tsm_buf_printf(&body, "%s ", ANY(tails));
        tsm_buf_printf(&body, "%s%s", ANY(values), line_end);
    }
    return tsm_test_cli("pjdump", "-ul10", paje(tsm_test_keep(&body).data));
}

TSM_TEST(a_line_of_a_known_shape_reads_as_any_other)
{
    tsm_test_run quick = dump_of_odd_lines("\n");
    tsm_test_run slow = dump_of_odd_lines(tsm_test_printf("%64s\n", "#"));
    tsm_assert_contains(quick.out, "\nVariable, ");
    assert_string_equal(quick.out, slow.out);
    assert_string_equal(quick.err, slow.err);
}

TSM_TEST(both_splitters_agree)
{
    uint64_t seed = 1;
    for (int round = 0; round < 30000; round++) {
        static const char *const pieces[] = {" ", "\t", "ab", "c ", " \"d e\" ", " \"\" ", "\r", "\"", "#"};
        char line[1024] = {0}, *end = line;
        for (uint64_t count = tsm_test_random_below(&seed, 70); count > 0; count--)
            end = stpcpy(end, pieces[tsm_test_random_below(&seed, round % 4 ? 7 : TSM_COUNT(pieces))]);
        stpcpy(end, "\n \"next # line\n");
        tsm_paje_fields plain, fast;
        assert_ptr_equal(tsm_paje_split_padded(line, &fast), tsm_paje_split(line, &plain));
        assert_true(fast.count == plain.count && fast.unclosed == plain.unclosed);
        assert_memory_equal(fast.edges, plain.edges, 2 * plain.count * sizeof *plain.edges);
    }
}

TSM_TEST(the_quick_ways_with_numbers_agree_with_the_general_ones)
{
    uint64_t seed = 2;
    for (int round = 0; round < 50000; round++) {
        char text[64] = {0}, ours[TSM_NUMBER_ROOM], theirs[64];
        size_t size = 1 + tsm_test_random_below(&seed, 19);
        for (size_t i = 0; i < size + 2; i++)
            text[i] = "01234567890123456789000555.x-"[tsm_test_random_below(&seed, round % 8 ? 26 : 29)];
        text[tsm_test_random_below(&seed, size)] = '.';
        int64_t quick = 0, general = 0;
        bool is_number = tsm_parse_scaled((tsm_str){text, size}, 6, &general) && llabs(general) < TSM_TIME_LIMIT;
        assert_int_equal(tsm_paje_parse_time(TSM_PAJE_PORTABLE, (tsm_str){text, size}, 6, &(tsm_paje_times){0}, &quick),
                         is_number);
#ifdef __x86_64__
        uint64_t portable = 0, avx2 = 0;
        bool is_usual = tsm_paje_billionths_portable((tsm_str){text, size}, &portable);
        if (tsm_paje_has_avx2())
            assert_true(tsm_paje_billionths_avx2((tsm_str){text, size}, &avx2) == is_usual &&
                        (!is_usual || avx2 == portable));
#endif
        if (!is_number)
            continue;
        double real = 0;
        text[size] = '\0';
        assert_true(quick == general && tsm_parse_real((tsm_str){text, size}, &real) && real == strtod(text, NULL));
        *tsm_print_fixed(ours, real, round % 19) = '\0';
        snprintf(theirs, sizeof theirs, "%.*f", round % 19, real);
        assert_string_equal(ours, theirs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_lines_and_the_numbers_in_the_header_change_no_answer),
        cmocka_unit_test(every_form_of_mask_agrees),
        cmocka_unit_test(a_line_of_a_known_shape_reads_as_any_other),
        cmocka_unit_test(both_splitters_agree),
        cmocka_unit_test(the_quick_ways_with_numbers_agree_with_the_general_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
