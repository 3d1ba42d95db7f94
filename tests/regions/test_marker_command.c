#include "profiles.h"

#include "regions/staging.h"

#include <unistd.h>

#define NUMBERS \
    "region,warmup_fid,warmup_block,warmup_count,start_fid,start_block,start_count,end_fid,end_block,end_count"
#define EXACT "0,0,0,0,0,0,0,1,1,1\n1,0,0,0,1,2,3,1,2,2\n2,1,2,3,1,2,1,1,2,2\n"

/* Runs a line of sh in a folder of its own, with the profile in run/p.txt, its table in run/t.txt, and `m` for the
 * command. */
static tsm_test_run in_folder(const char *profile, const char *line)
{
    const char *path = write_anew("p.txt", tsm_str_of(profile)), *table = write_anew("t.txt", tsm_str_of(TABLE));
    return tsm_test_shell("cd \"$(mktemp -d %s)\" && mkdir run && cp %s %s run && "
                          "m() { \"$TRACESUM\" regions markers --format csv \"$@\"; } && %s",
                          tsm_test_path("XXXXXX"), path, table, line);
}

static const char *columns(const char *profile, const char *line, const char *names)
{
    return tsm_test_columns(tsm_test_clean_output(in_folder(profile, line)), names);
}

TSM_TEST(the_exact_rule_is_the_default_for_every_form_of_input)
{
    assert_string_equal(columns(DENSE, "m run", NUMBERS), EXACT);
    assert_string_equal(columns(SPARSE, "m run/p.txt", NUMBERS), EXACT);
    assert_string_equal(columns(SPARSE, "gzip <run/p.txt | m - --blocks run/t.txt", NUMBERS), EXACT);
    assert_string_equal(columns(DENSE REGION(3, 0, "0:0,0:0,0:0,"), "mv run/t.txt .; m .", NUMBERS), EXACT);
}

TSM_TEST(markers_are_named_with_their_distances)
{
    assert_string_equal(columns(DENSE, "m run --demangle --top 2", "start,start_distance,end,end_distance"),
                        ",,1 x #1 work():test,4\n3 x #2 work(),0,2 x #2 work(),0\n");
}

TSM_TEST(the_script_rule_names_its_misfires)
{
    tsm_test_run run = in_folder(DENSE, "m run --rule script");
    assert_string_equal(tsm_test_columns(run.out, NUMBERS ",misfires"),
                        "0,0,0,0,0,0,0,1,1,1,\n1,0,0,0,1,1,1,1,2,1,end\n2,1,1,1,1,2,1,1,2,1,start\n");
    tsm_assert_contains(run.err, "early in 2 of 3 regions: 1-2;");
}

TSM_TEST(nuggets_rule_counts_over_the_whole_span)
{
    assert_string_equal(columns(SPARSE, "m -q run --rule nugget --length 100 --warmup 0", NUMBERS),
                        "0,0,0,0,0,0,0,1,2,3\n1,0,0,0,1,2,3,1,2,1\n2,0,0,0,0,0,4,1,2,1\n");
    tsm_assert_contains(in_folder(SPARSE, "m run --rule nugget --length 1000").err, "regions average 100 ");
}

TSM_TEST(the_windows_edge_is_exact)
{
    const char *profile = REGION(0, 1000000000, "1:929999999,2:930000000,499999975:1000000000,");
    assert_string_equal(columns(profile, "m run --window 7%", "end_block"), "1\n");
}

TSM_TEST(with_no_candidate_the_latest_block_is_taken)
{
    tsm_test_run run = in_folder(REGION(0, 100, "2:50,0:0,1:3,") THREAD(1, "0:0,3:60,0:99,"), "m run --window 0%");
    assert_string_equal(tsm_test_columns(run.out, "end_block,end_count"), "2,1\n");
    tsm_assert_contains(run.err, "so no rule is exact");
}

TSM_TEST(a_folder_must_hold_one_profile_and_one_table)
{
    tsm_assert_refused(in_folder(DENSE, "rm run/t.txt; m run"), 1, "no block table lies beside it");
    tsm_assert_refused(in_folder(DENSE, "cp run/t.txt run/u.txt; m run"), 1, "2 block tables (run/t.txt, run/u.txt)");
    tsm_assert_refused(in_folder(DENSE, "cp run/p.txt run/q; m run"), 1, "2 profiles (run/p.txt, run/q)");
    tsm_assert_refused(in_folder(DENSE, "rm run/p.txt; m run"), 1, "holds no basic-block profile");
    tsm_assert_refused(in_folder("T:1:1\n", "m run"), 1, "give no markers");
    assert_string_equal(columns(DENSE,
                                "printf 'Region: 0\\nTime: 1\\n' >run/times; m run --out-dir run/out >/dev/null;"
                                "m run",
                                NUMBERS),
                        EXACT);
}

TSM_TEST(the_files_are_those_that_nugget_reads)
{
    assert_string_equal(
        tsm_test_clean_output(in_folder(DENSE, "echo 2 0 >s; m run --only s --name bt_0 --out-dir a/b | cut -d, -f1;"
                                               "cd a/b; ls; cmp 2/t.txt ../../run/t.txt; xargs <2/2_marker_info.txt;"
                                               "tail -n 13 bt_0_info.json")),
        "region\n2\n2\nbt_0_info.json\n1 2 3 1 2 1 1 2 2\n    },\n    \"2\": {\n"
        "        \"warmup_marker_bbid\": 2,\n        \"warmup_marker_bbid_count\": 3,\n"
        "        \"warmup_marker_fid\": 1,\n        \"start_marker_bbid\": 2,\n"
        "        \"start_marker_bbid_count\": 1,\n        \"start_marker_fid\": 1,\n"
        "        \"end_marker_bbid\": 2,\n        \"end_marker_bbid_count\": 2,\n        \"end_marker_fid\": 1\n"
        "    }\n}");
    tsm_assert_refused(in_folder(DENSE, "printf '1 0\\n7 1\\n' >s; m run --only s"), 1, "s: line 2: region 7 is not");
}

#define AFTER_SCRIPT "m -q run --rule script --out-dir o >/dev/null; "

TSM_TEST(only_its_own_files_are_replaced)
{
    assert_string_equal(tsm_test_clean_output(in_folder(DENSE, AFTER_SCRIPT "echo mine >o/1/result; m run --out-dir o "
                                                                            ">/dev/null; cat o/1/[r1]* | xargs")),
                        "0 0 0 1 2 3 1 2 2 mine\n");
    tsm_assert_refused(in_folder(DENSE, AFTER_SCRIPT "echo 5 >>o/2/2_marker_info.txt; m run --out-dir o"), 1,
                       "o/2/2_marker_info.txt: something that tracesum did not write");
    assert_string_equal(
        in_folder(DENSE, "mkdir -p o/2; echo mine >o/2/t.txt; m run --out-dir o; ls -A o; cat o/2/*").out, "2\nmine\n");
    assert_string_equal(in_folder(DENSE, "mkdir o; ln -s ../x o/info.json; m run --out-dir o; ls").out, "o\nrun\n");
    tsm_assert_refused(in_folder(DENSE, "m run -o run/t.txt"), 1, "will not be overwritten");
    tsm_assert_contains(in_folder(DENSE, AFTER_SCRIPT "echo 2 0 >s; m run --only s --out-dir o").err,
                        "1 region is not chosen now");
}

/* The table is the first file past the limit, and comes after two that are written. */
#define WITH_LITTLE_ROOM "printf '%9000s' >>run/t.txt; (trap '' XFSZ; ulimit -f 8; m run --out-dir o/.); "

TSM_TEST(a_write_that_fails_leaves_the_folder_as_it_was)
{
    tsm_test_run run = in_folder(DENSE, AFTER_SCRIPT "cp -r o old; " WITH_LITTLE_ROOM "diff -r old o");
    tsm_assert_contains(run.err, "cannot write o/./0/t.txt");
    assert_string_equal(run.out, "");
    assert_string_equal(in_folder(DENSE, WITH_LITTLE_ROOM "ls -A").out, "run\n");
}

static volatile sig_atomic_t signals_met;

static void count_signal(int number)
{
    signals_met += number == SIGINT;
}

TSM_TEST(ctrl_c_comes_once_the_staged_files_are_gone)
{
    void (*before)(int) = signal(SIGINT, count_signal);
    tsm_staging staging;
    tsm_error err;
    tsm_staging_open(&staging);
    tsm_assert_ok(tsm_staging_add(&staging, tsm_test_path("new/0/a"), TSM_STR("a"), NULL, &err), &err);
    assert_int_equal(raise(SIGINT), 0);
    assert_int_equal(tsm_staging_add(&staging, tsm_test_path("new/b"), TSM_STR("b"), NULL, &err), TSM_STOPPED);
    assert_int_equal(signals_met, 0);
    tsm_staging_close(&staging);
    assert_int_equal(signals_met, 1);
    assert_int_not_equal(access(tsm_test_path("new"), F_OK), 0);
    (void)signal(SIGINT, before);
}

TSM_TEST(a_changed_table_replaces_its_links)
{
    tsm_test_run run = in_folder(DENSE, AFTER_SCRIPT "echo >>run/t.txt; m run --out-dir o >/dev/null;"
                                                     "cmp run/t.txt o/2/t.txt; stat -c %h o/2/t.txt; LC_ALL=C ls -A o");
    assert_string_equal(tsm_test_clean_output(run), "3\n.tracesum-written\n0\n1\n2\ninfo.json\n");
}

TSM_TEST(files_may_be_saved_as_windows_saves_them)
{
    assert_string_equal(columns(DENSE,
                                "echo 2 0 >run/s; mkdir 'd\xC3\xA9 j\xC3\xA0'; for f in p.txt t.txt s; do "
                                "sed 's/$/\\r/' run/$f | iconv -t UTF-16 >\"$(echo d*)/$f\"; done; m d* --only d*/s",
                                NUMBERS),
                        "2,1,2,3,1,2,1,1,2,2\n");
    /* Nugget's pass gets the table without what came before it. */
    assert_string_equal(
        tsm_test_clean_output(in_folder(DENSE, "mv run/t.txt t; (printf '\\357\\273\\277log\\n'; cat t) >run/t.txt;"
                                               "m run --out-dir o >/dev/null; cmp t o/1/t.txt")),
        "");
    assert_string_equal(columns(DENSE,
                                "for f in p t; do (echo Notes; cat run/$f.txt) >run/notes-$f.txt; done;"
                                "echo '[12:30:45] started' >run/log.txt; m run",
                                NUMBERS),
                        EXACT);
    tsm_assert_refused(in_folder(DENSE, "printf '1 0\\r2 1\\r' >s; m run --only s"), 1, "carriage return alone");
    tsm_assert_refused(in_folder(DENSE, "m - --only - <run/p.txt"), 2, "only once");
}

TSM_TEST(other_commands_know_a_profile)
{
    const char *out = tsm_test_clean_output(in_folder(DENSE, "\"$TRACESUM\" run"));
    tsm_assert_contains(out, "300, or 100 a region");
    tsm_assert_contains(out, "92.0% of the instructions");
    tsm_assert_contains(out, "tracesum regions markers run\n");
    tsm_assert_contains(in_folder(SPARSE, "cat run/p.txt | \"$TRACESUM\" -").out, "markers - --blocks TABLE");
    tsm_assert_contains(in_folder("T:1:4\n", "echo F:1:a0:spin >x.pc; mv run/p.txt x.bb.2; \"$TRACESUM\" x.bb.2").out,
                        "spin  100.0%");
    tsm_assert_refused(in_folder(DENSE, "\"$TRACESUM\" stats run/p.txt"), 1, "is a dense Nugget profile");
    tsm_assert_refused(in_folder(DENSE, "\"$TRACESUM\" tree run"), 1, "holds a basic-block profile");
}

TSM_TEST(slips_are_explained)
{
    tsm_assert_refused(tsm_test_cli("regions"), 2, "regions needs a second word");
    tsm_assert_refused(tsm_test_cli("regions", "marker", "x"), 2, "did you mean 'regions markers'?");
    tsm_assert_refused(tsm_test_cli("region", "markers"), 2, "did you mean 'regions'?");
    tsm_assert_refused(in_folder(DENSE, "m run --rule nugget"), 2, "needs --length");
    tsm_assert_refused(in_folder(DENSE, "m run --window 0.05"), 2, "such as 5%");
    tsm_assert_refused(in_folder(DENSE, "m run --name ../x --out-dir o"), 2, "--name takes");
    tsm_assert_refused(in_folder(DENSE, "m run/p.txt run/t.txt"), 2, "its table follows --blocks");
    tsm_assert_contains(tsm_test_cli("regions", "--help").out, "  regions markers ");
    tsm_assert_contains(tsm_test_cli("help", "regions", "markers").out, "--out-dir DIR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_rule_is_the_default_for_every_form_of_input),
        cmocka_unit_test(markers_are_named_with_their_distances),
        cmocka_unit_test(the_script_rule_names_its_misfires),
        cmocka_unit_test(nuggets_rule_counts_over_the_whole_span),
        cmocka_unit_test(the_windows_edge_is_exact),
        cmocka_unit_test(with_no_candidate_the_latest_block_is_taken),
        cmocka_unit_test(a_folder_must_hold_one_profile_and_one_table),
        cmocka_unit_test(the_files_are_those_that_nugget_reads),
        cmocka_unit_test(only_its_own_files_are_replaced),
        cmocka_unit_test(a_write_that_fails_leaves_the_folder_as_it_was),
        cmocka_unit_test(ctrl_c_comes_once_the_staged_files_are_gone),
        cmocka_unit_test(a_changed_table_replaces_its_links),
        cmocka_unit_test(files_may_be_saved_as_windows_saves_them),
        cmocka_unit_test(other_commands_know_a_profile),
        cmocka_unit_test(slips_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
