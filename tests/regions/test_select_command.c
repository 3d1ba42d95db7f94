#include "support/support.h"

#include <unistd.h>

/* Regions 0, 1 and 3 are near each other, with 1 in the middle; nothing ran in 2; 4 is apart and twice as long.
 * Regions 1 and 4 then give a mix error of 0, and a cover distance of 2 * 0.2 * 0.2. */
static const char *profile(void)
{
    return tsm_test_file("run.bb", "T:1:80 :2:20\nT:2:30 :1:70\nT\nT:1:60 :2:40\nT:7:150 :9:50\n");
}

#define SELECT "regions", "select"

static const char *text_of(const char *path)
{
    return tsm_test_read(path).data;
}

TSM_TEST(the_rows_of_a_worked_example)
{
    const char *csv = tsm_test_csv(SELECT, profile(), "-k", "2");
    assert_string_equal(tsm_test_columns(csv, "region,cluster,weight,regions,start_instruction,instructions"),
                        "1,0,0.6,3,100,100\n4,1,0.4,1,300,200\n");
    assert_string_equal(tsm_test_columns(csv, "cluster_instructions,distance,mix_error,cover_distance"),
                        "300,0.133333,0,0.08\n200,0,0,0.08\n");
    assert_string_equal(tsm_test_columns(csv, "function,first_share_pct,second_function,third_function"),
                        "block 1,70.0000,block 2,\nblock 7,75.0000,block 9,\n");
}

TSM_TEST(the_table_has_the_strip_and_both_figures)
{
    const char *out = tsm_test_clean_output(tsm_test_cli(SELECT, profile(), "-k2"));
    tsm_assert_contains(out, "Phases 0001\nChosen .^.^\n2 of 4 regions: mix error 0.0000, cover distance 0.0800.\n");
    tsm_assert_contains(out, "neither is a CPI error");
}

TSM_TEST(a_warmup_stops_at_the_start_of_the_run)
{
    const char *csv = tsm_test_csv(SELECT, profile(), "-k", "2", "--warmup", "250");
    assert_string_equal(tsm_test_columns(csv, "start_instruction,warmup_instructions,checkpoint_instruction"),
                        "100,100,0\n300,250,50\n");
}

TSM_TEST(blocks_of_one_function_add_up)
{
    const char *map = tsm_test_file("names.map", "F:1:1000:_Z4walkPi\nF:2:1010:_Z4walkPi\nF:7:2000:\nF:9:3000:tidy\n");
    const char *csv = tsm_test_csv(SELECT, profile(), "-k", "2", "--blocks", map);
    assert_string_equal(tsm_test_columns(csv, "function,first_share_pct,second_function,second_share_pct"),
                        "_Z4walkPi,100.0000,,\nblock 7,75.0000,tidy,25.0000\n");
    tsm_assert_contains(tsm_test_csv(SELECT, profile(), "-k", "2", "--blocks", map, "--demangle"), ",walk(int*),");
}

TSM_TEST(identical_regions_get_one_representative)
{
    const char *csv =
        tsm_test_csv(SELECT, tsm_test_file("same.bb", "T:1:1 :2:2\nT:2:20 :1:10\nT:1:1 :2:2\n"), "-k", "5000");
    assert_string_equal(tsm_test_columns(csv, "weight,regions,mix_error,cover_distance"), "1,3,0,0\n");
}

TSM_TEST(fitted_weights_leave_the_shares_alone)
{
    /* The middle region is nearer to the first kind, but a quarter of it is of the second. */
    const char *path = tsm_test_file("fit.bb", "T:1:100\nT:1:100\nT:1:75 :2:25\nT:2:100\nT:2:100\n");
    assert_string_equal(tsm_test_columns(tsm_test_csv(SELECT, path, "-k", "2"), "weight,mix_error"),
                        "0.6,0.1\n0.4,0.1\n");
    const char *weights = tsm_test_path("fit.weights");
    const char *csv = tsm_test_csv(SELECT, path, "-k", "2", "--fit-weights", "--weights", weights);
    assert_string_equal(tsm_test_columns(csv, "regions,mix_error"), "3,0\n2,0\n");
    assert_string_equal(text_of(weights), "0.55 0\n0.45 1\n");
}

TSM_TEST(a_target_that_is_missed_gets_a_warning)
{
    assert_string_equal(tsm_test_columns(tsm_test_csv(SELECT, profile(), "--target-error", "0.01"), "region"),
                        "1\n4\n");
    tsm_test_run run = tsm_test_cli(SELECT, profile(), "--target-error", "0.01", "--max-k", "1");
    assert_int_equal(run.exit_code, 0);
    tsm_assert_contains(run.err, "run.bb: the least mix error found is 0.8, which misses --target-error 0.01");
}

TSM_TEST(gem5_gets_every_cluster_whatever_rows_are_shown)
{
    const char *simpoints = tsm_test_path("out.simpoints"), *weights = tsm_test_path("out.weights");
    const char *csv = tsm_test_csv(SELECT, profile(), "-k2", "--top=1", "--simpoints", simpoints, "--weights", weights);
    assert_string_equal(tsm_test_columns(csv, "region"), "1\n");
    assert_string_equal(text_of(simpoints), "1 0\n4 1\n");
    assert_string_equal(text_of(weights), "0.6 0\n0.4 1\n");
}

TSM_TEST(a_failure_leaves_earlier_files_as_they_were)
{
    const char *kept = tsm_test_file("kept.simpoints", "5 0\n"), *input = profile();
    const char *empty = tsm_test_file("empty.bb", "# Thread 1\n#   Total intervals: 0\n");
    tsm_assert_refused(tsm_test_cli(SELECT, empty, "--simpoints", kept), 1, "empty.bb");
    tsm_assert_refused(tsm_test_cli(SELECT, input, "--simpoints", kept, "--weights", tsm_test_path("no/w")), 1, "no/w");
    tsm_assert_refused(tsm_test_cli(SELECT, input, "--simpoints", kept, "--weights", tsm_test_path("./kept.simpoints")),
                       2, "two outputs");
    tsm_assert_refused(tsm_test_cli(SELECT, input, "--weights", kept, "-o", kept), 2, "two outputs");
    assert_string_equal(text_of(kept), "5 0\n");
}

TSM_TEST(an_input_is_never_replaced)
{
    const char *input = profile(), *before = text_of(input), *link = tsm_test_path("link");
    assert_int_equal(symlink(input, link), 0);
    const char *options[] = {"--simpoints", "--weights", "-o"};
    for (size_t i = 0; i < TSM_COUNT(options); i++) {
        assert_int_not_equal(tsm_test_cli(SELECT, input, options[i], link).exit_code, 0);
        assert_string_equal(text_of(input), before);
    }
}

TSM_TEST(wrong_options_are_named)
{
    tsm_assert_refused(tsm_test_cli(SELECT, profile(), "-k", "0"), 2, "-k takes");
    tsm_assert_refused(tsm_test_cli(SELECT, profile(), "--max-k", "many"), 2, "--max-k takes");
    tsm_assert_refused(tsm_test_cli(SELECT, profile(), "-k", "2", "--max-k", "3"), 2, "--max-k cannot");
    tsm_assert_refused(tsm_test_cli(SELECT, profile(), "--target-error", "nan"), 2, "--target-error takes");
    tsm_assert_refused(tsm_test_cli(SELECT, profile(), "--warmup", "-1"), 2, "--warmup takes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rows_of_a_worked_example),
        cmocka_unit_test(the_table_has_the_strip_and_both_figures),
        cmocka_unit_test(a_warmup_stops_at_the_start_of_the_run),
        cmocka_unit_test(blocks_of_one_function_add_up),
        cmocka_unit_test(identical_regions_get_one_representative),
        cmocka_unit_test(fitted_weights_leave_the_shares_alone),
        cmocka_unit_test(a_target_that_is_missed_gets_a_warning),
        cmocka_unit_test(gem5_gets_every_cluster_whatever_rows_are_shown),
        cmocka_unit_test(a_failure_leaves_earlier_files_as_they_were),
        cmocka_unit_test(an_input_is_never_replaced),
        cmocka_unit_test(wrong_options_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
