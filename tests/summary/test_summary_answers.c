#include "job.h"

#include "model/table.h"

enum { RANKS = 5 };

typedef struct {
    tsm_status (*ask)(tsm_text_list, const tsm_options *, tsm_table **, tsm_error *);
    tsm_options options;
} question;

static const char *const fold_numbers[] = {" [0-9]+="};

static const question questions[] = {
    {tsm_stats, {0}},
    {tsm_stats, {.by = "rank,file,site", .percentiles = "1,37.5,99.9"}},
    {tsm_stats, {.by = "kind", .exclude = "launch", .kind = "host,kernel"}},
    {tsm_stats, {.short_names = true, .renames = {fold_numbers, 1}, .regex = "^(relu|leaf)$"}},
    {tsm_stats, {.self = true, .demangle = true, .filter = "L"}},
    {tsm_gpu, {0}},
    {tsm_gpu, {.by = "stream"}},
    {tsm_gpu, {.by = "step", .sort = "ops"}},
    {tsm_gpu, {.by = "step,stream", .kind = "kernel,copy"}},
    {tsm_markers, {0}},
    {tsm_markers, {.scope = "process", .renames = {fold_numbers, 1}, .filter = "layer"}},
    {tsm_ranks, {0}},
    {tsm_ranks, {.by = "step"}},
    {tsm_ranks, {.by = "collective", .renames = {(const char *const[]){"nccl=x"}, 1}}},
    {tsm_diff, {0}},
    {tsm_diff, {.metric = "self", .by = "name", .per = "step"}},
    {tsm_diff, {.metric = "mean", .filter = "walk"}},
    {tsm_diff, {.metric = "total", .kind = "host"}},
};

static void collect(void *text, const char *message)
{
    tsm_buf_printf(text, "%s\n", message);
}

static void print_table(const tsm_table *table, tsm_buf *text)
{
    for (size_t at = 0; at < table->cells.count; at++) {
        const tsm_column *column = &table->columns.items[at % table->columns.count];
        const tsm_cell *cell = &table->cells.items[at];
        if (column->type == TSM_COLUMN_TEXT)
            tsm_buf_printf(text, "%s=%s\n", column->name, tsm_cell_text(cell).data);
        else
            tsm_buf_printf(text, "%s=%" PRId64 "\n", column->name, cell->integer);
    }
    for (size_t note = 0; note < table->notes.count; note++)
        collect(text, table->notes.items[note]);
}

static const char *answer(const question *q, tsm_text_list paths, bool with_warnings)
{
    tsm_buf text = {0};
    tsm_options options = q->options;
    options.size = sizeof options;
    options.on_warning = with_warnings ? collect : NULL;
    options.context = &text;
    options.versus = (tsm_text_list){(const char *const[]){tsm_test_path("other.json")}, 1};
    tsm_table *table;
    tsm_error err;
    tsm_assert_ok(q->ask(paths, &options, &table, &err), &err);
    assert_true(tsm_table_row_count(table) > 0);
    print_table(table, &text);
    tsm_table_free(table);
    return tsm_test_keep(&text).data;
}

static tsm_text_list job(const char **paths, uint64_t seed)
{
    write_rank("other.json", 0, 1, seed);
    for (int rank = 0; rank < RANKS; rank++)
        paths[rank] = write_rank(tsm_test_printf("%d.json", rank), rank, RANKS, tsm_test_random(&seed));
    return (tsm_text_list){paths, RANKS};
}

TSM_TEST(a_summary_gives_the_rows_notes_and_warnings_of_its_traces)
{
    const char *paths[RANKS];
    job(paths, 1);
    for (size_t count = 1; count <= 2; count++) {
        tsm_text_list traces = {paths, count};
        const char *summary = summarize("all.tsum", traces, (tsm_options){.self = true});
        for (const question *q = questions; q < questions + TSM_COUNT(questions); q++) {
            if (count > 1 || q->ask != tsm_ranks)
                assert_string_equal(answer(q, PATHS(summary), true), answer(q, traces, true));
        }
    }
}

TSM_TEST(any_order_and_grouping_gives_the_same_answers)
{
    const char *paths[RANKS], *expected[TSM_COUNT(questions)];
    tsm_text_list traces = job(paths, 2);
    for (size_t i = 0; i < TSM_COUNT(questions); i++)
        expected[i] = answer(&questions[i], traces, false);
    for (uint64_t round = 0, seed = 3; round < 6; round++) {
        const char *parts[RANKS];
        size_t count = RANKS;
        memcpy(parts, paths, sizeof parts);
        for (uint64_t merges = 1 + round % 4; merges > 0; merges--) {
            size_t one = (size_t)tsm_test_random_below(&seed, count);
            const char *taken = parts[one];
            parts[one] = parts[--count];
            size_t other = (size_t)tsm_test_random_below(&seed, count);
            parts[other] = summarize(tsm_test_printf("%zu.tsum", count), PATHS(taken, parts[other]),
                                     (tsm_options){.self = true, .threads = 1 + (size_t)round % 3});
        }
        for (size_t i = 0; i < TSM_COUNT(questions); i++)
            assert_string_equal(answer(&questions[i], (tsm_text_list){parts, count}, false), expected[i]);
    }
}

TSM_TEST(what_is_chosen_when_summarizing_is_what_the_summary_holds)
{
    static const tsm_options choices[] = {
        {0},           {.from = "100us", .to = "700us"}, {.frames = "2"}, {.within = "layer"}, {.exclude = "gemm|leaf"},
        {.track = "1"}};
    const char *paths[RANKS];
    tsm_text_list traces = {job(paths, 4).items, 2};
    for (size_t i = 0; i < TSM_COUNT(choices); i++) {
        const char *summary = summarize("chosen.tsum", traces, choices[i]);
        const question kinds[] = {{tsm_stats, {0}}, {tsm_markers, {0}}, {tsm_gpu, {0}}};
        for (size_t k = 0; k < TSM_COUNT(kinds) - (choices[i].track != NULL); k++)
            assert_string_equal(answer(&kinds[k], PATHS(summary), false),
                                answer(&(question){kinds[k].ask, choices[i]}, traces, false));
    }
}

TSM_TEST(the_bytes_do_not_depend_on_threads_or_grouping)
{
    const char *paths[RANKS];
    tsm_text_list traces = job(paths, 5);
    const char *rest = summarize("rest.tsum", (tsm_text_list){paths + 1, RANKS - 1}, PLAIN);
    assert_true(tsm_str_equal(tsm_test_read(summarize("a.tsum", traces, (tsm_options){.threads = 1})),
                              tsm_test_read(summarize("b.tsum", PATHS(paths[0], rest), (tsm_options){.threads = 4}))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_summary_gives_the_rows_notes_and_warnings_of_its_traces),
        cmocka_unit_test(any_order_and_grouping_gives_the_same_answers),
        cmocka_unit_test(what_is_chosen_when_summarizing_is_what_the_summary_holds),
        cmocka_unit_test(the_bytes_do_not_depend_on_threads_or_grouping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
