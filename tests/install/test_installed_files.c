/* What is installed beside the program: the library's exports, the manual page and the completions. */
#include "support/support.h"

#define STAGED TSM_TEST_BUILD_DIR "/to-install"
#define LIST_COMMANDS "\"$TRACESUM\" --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]\\+\\( [a-z]\\+\\)\\?\\)  .*/\\1/p'"
#define LIST_OPTIONS "\"$TRACESUM\" %s --help | sed -n 's/^ \\{2,6\\}\\(-., \\)\\?\\(--[a-z_-]*\\).*/\\2/p' | sort"

static const char *output_of(const char *line)
{
    return tsm_test_clean_output(tsm_test_shell("%s", line));
}

/* Gives the next line without its end, or NULL. */
static const char *next_line(const char **rest)
{
    const char *start = *rest, *end = strchr(start, '\n');
    if (!end)
        return NULL;
    *rest = end + 1;
    return tsm_test_printf("%.*s", (int)(end - start), start);
}

/* `words` are as bash would split them; the cursor is after the last. */
static const char *bash_offers(const char *words)
{
    return tsm_test_clean_output(tsm_test_shell(
        "bash -c '. \"$0\"; COMP_WORDS=(tracesum \"$@\") COMP_CWORD=$#; _tracesum; for word in \"${COMPREPLY[@]}\"; "
        "do echo \"$word\"; done' '" STAGED "/bash/tracesum' %s | sort",
        words));
}

static const char *zsh_offers(const char *line)
{
    return tsm_test_clean_output(tsm_test_shell(
        "zsh -f '" TSM_TEST_SOURCE_DIR "/tests/install/complete.zsh' '" STAGED "/zsh' 'tracesum %s' | sort -u", line));
}

TSM_TEST(the_library_exports_what_the_headers_declare)
{
    const char *declared =
        output_of("cat '" TSM_TEST_SOURCE_DIR "'/include/tracesum/*.h | grep -v '^#' | tr '\\n' ' ' | "
                  "grep -o 'TSM_API [^(;]*(' | grep -o '[a-z_0-9]*($' | tr -d '(' | sort");
    /* A symbol without a version keeps its address and type, and so differs. */
    const char *exported = output_of("nm -D --defined-only '" TSM_TEST_BUILD_DIR "/libtracesum.so' | "
                                     "sed '/ A TRACESUM_/d; s/.* T \\(.*\\)@@TRACESUM_.*/\\1/' | sort");
    tsm_assert_contains(declared, "tsm_stats\n");
    assert_string_equal(exported, declared);
}

TSM_TEST(the_manual_and_bash_know_every_command_and_option)
{
    const char *manual = output_of("groff -man -ww -Tascii -P-cbou '" STAGED "/manual/tracesum.1'");
    const char *commands = output_of(LIST_COMMANDS), *offered = bash_offers("''");
    tsm_assert_contains(commands, "regions select\n");
    assert_string_equal(bash_offers("regions ''"), "markers\nselect\n");
    for (const char *command; (command = next_line(&commands));) {
        tsm_assert_contains(offered, tsm_test_printf("%.*s\n", (int)strcspn(command, " "), command));
        tsm_assert_contains(manual, tsm_test_printf("\n   tracesum %s", command));
        const char *options = tsm_test_clean_output(tsm_test_shell(LIST_OPTIONS, command));
        assert_string_equal(bash_offers(tsm_test_printf("%s --", command)), options);
        for (const char *option; (option = next_line(&options));)
            tsm_assert_contains(manual, option);
    }
}

TSM_TEST(bash_completes_values)
{
    assert_string_equal(bash_offers("stats --format m"), "markdown\n");
    assert_string_equal(bash_offers("stats --format = m"), "markdown\n");
    assert_string_equal(bash_offers("stats --align ="), "clock\nstart\n");
    assert_string_equal(bash_offers("stats --kind host,k"), "host,kernel\n");
    assert_string_equal(bash_offers("stats --filter --s"), "");
    assert_string_equal(bash_offers("stats --sort count : asc --sel"), "--self\n");
    assert_string_equal(bash_offers("--filter tree sta"), "stats\n");
    assert_string_equal(bash_offers("run.json sta"), "");
    assert_string_equal(bash_offers("help sta"), "stats\n");
}

TSM_TEST(bash_leaves_a_recorded_program_its_options)
{
    assert_string_equal(bash_offers("record -o out.json --keep"), "--keep-raw\n");
    assert_string_equal(bash_offers("record ./train --keep"), "");
    tsm_assert_contains(bash_offers("record -- grof"), "groff\n");
}

TSM_TEST(zsh_completes_commands_options_and_values)
{
    assert_string_equal(zsh_offers("stat"), "stats\n");
    assert_string_equal(zsh_offers("regi"), "regions\n");
    assert_string_equal(zsh_offers("regions s"), "select\n");
    assert_string_equal(zsh_offers("regions select --max"), "--max-k\n");
    assert_string_equal(zsh_offers("stats --sel"), "--self\n");
    assert_string_equal(zsh_offers("stats --format=m"), "markdown\n");
    assert_string_equal(zsh_offers("stats --kind host,k"), "kernel\n");
    assert_string_equal(zsh_offers("csvexport --unw"), "--unwrap\n");
    assert_string_equal(zsh_offers("record --keep"), "--keep-raw\n");
    tsm_assert_contains(zsh_offers("record -- grof"), "groff\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_exports_what_the_headers_declare),
        cmocka_unit_test(the_manual_and_bash_know_every_command_and_option),
        cmocka_unit_test(bash_completes_values),
        cmocka_unit_test(bash_leaves_a_recorded_program_its_options),
        cmocka_unit_test(zsh_completes_commands_options_and_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
