#include "cli/dispatch.h"

#include "cli/answer.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/parse.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static int show_help(const tsm_command *command)
{
    if (command && command->stand_in)
        return command->stand_in(2, (char *[]){"tracesum", "--help", NULL});
    tsm_buf text = {0};
    tsm_add_help(&text, command);
    return tsm_print_and_free(&text);
}

static int show_version(void)
{
    tsm_buf text = {0};
    tsm_buf_printf(&text, "tracesum %s\n", tsm_version());
    return tsm_print_and_free(&text);
}

static int show_usage(void)
{
    tsm_buf text = {0};
    tsm_add_help(&text, NULL);
    fputs(tsm_buf_text(&text), stderr);
    tsm_buf_free(&text);
    return TSM_EXIT_USAGE;
}

static tsm_status refuse_command(const char *word, tsm_error *err)
{
    const char *nearest = tsm_suggest_command(word);
    if (nearest)
        return tsm_fail(err, TSM_USAGE, "unknown command '%s'; did you mean '%s'?", word, nearest);
    return tsm_fail(err, TSM_USAGE, "'%s' is neither a command nor a file; 'tracesum --help' lists the commands", word);
}

static int show_family_help(const char *family, const char *member)
{
    const tsm_command *command;
    tsm_error err;
    if (member && member[0] != '-')
        return tsm_find_member(family, member, &command, &err) == TSM_OK ? show_help(command)
                                                                         : tsm_exit_status(TSM_USAGE, &err);
    tsm_buf text = {0};
    tsm_add_family_help(&text, family);
    return tsm_print_and_free(&text);
}

/* `words` ends with NULL. */
static int run_help_command(char **words)
{
    const char *topic = words[0];
    if (topic && tsm_is_family(topic))
        return show_family_help(topic, words[1]);
    tsm_error err;
    const tsm_command *command = topic ? tsm_find_command(topic) : NULL;
    if (topic && !command && topic[0] != '-' && strcmp(topic, "help") != 0)
        return tsm_exit_status(refuse_command(topic, &err), &err);
    return show_help(command);
}

/* A missing "run.json" is a missing file, while a missing "stat" is a mistyped command. */
static bool may_be_file(const char *word)
{
    struct stat about;
    return strpbrk(word, "./") || strcmp(word, "-") == 0 || lstat(word, &about) == 0 || errno != ENOENT;
}

/* For a line that names no command, whose files might be a slip for one. */
static tsm_status check_bare_files(tsm_text_list files, tsm_error *err)
{
    for (size_t i = 0; i < files.count; i++) {
        const char *word = files.items[i];
        if ((tsm_find_command(word) || tsm_is_family(word)) && !may_be_file(word))
            return tsm_fail(err, TSM_USAGE, "the command comes before the files: tracesum %s FILE...", word);
    }
    return TSM_OK;
}

static int write_file(const tsm_command *command, const tsm_invocation *invocation)
{
    tsm_options options = invocation->options;
    tsm_console console = {0};
    tsm_error err;
    if (!invocation->quiet)
        tsm_console_attach(&console, &options);
    tsm_status status = command->write(invocation, &options, &err);
    tsm_console_clear(&console);
    return tsm_exit_status(status, &err);
}

static int run_invocation(const tsm_command *command, bool named, const tsm_invocation *invocation)
{
    tsm_error err;
    if (invocation->help)
        return show_help(named || invocation->files.count > 0 ? command : NULL);
    if (invocation->version)
        return show_version();
    if (invocation->files.count == 0 && !command->runs_program)
        return tsm_exit_status(tsm_fail(&err, TSM_USAGE,
                                        "%s needs a file, or - for standard input; see 'tracesum %s --help'",
                                        command->name, command->name),
                               &err);
    if (!named && check_bare_files(invocation->files, &err) != TSM_OK)
        return tsm_exit_status(TSM_USAGE, &err);
    if (command->write)
        return write_file(command, invocation);
    return command->run ? command->run(invocation) : tsm_answer(command, invocation);
}

/* `argv` no longer holds the command's name. */
static int run_command(const tsm_command *command, bool named, int argc, char **argv)
{
    if (command->stand_in)
        return command->stand_in(argc, argv);
    tsm_arena arena = {0};
    tsm_invocation invocation;
    tsm_error err;
    tsm_status status = tsm_parse_invocation(command, argc, argv, &arena, &invocation, &err);
    int exit_status = status == TSM_OK ? run_invocation(command, named, &invocation) : tsm_exit_status(status, &err);
    tsm_arena_free(&arena);
    return exit_status;
}

/* A wrong option before a word that is no command explains more than the word does: it may be the option's value. */
static int refuse_line(int argc, char **argv, int operand)
{
    const tsm_command *meant = NULL;
    for (int i = operand + 1; i < argc && !meant; i++)
        meant = tsm_find_command(argv[i]);
    tsm_arena arena = {0};
    tsm_invocation invocation;
    tsm_error err;
    tsm_status status = tsm_parse_invocation(NULL, operand, argv, &arena, &invocation, &err);
    if (status != TSM_OK) /* Again, for a suggestion from among one command's options. */
        status = tsm_parse_invocation(meant ? meant : &tsm_overview_command, operand, argv, &arena, &invocation, &err);
    tsm_arena_free(&arena);
    return tsm_exit_status(status == TSM_OK ? refuse_command(argv[operand], &err) : status, &err);
}

/* Gives the new `argc`. */
static int drop_word(int argc, char **argv, int at)
{
    memmove(&argv[at], &argv[at + 1], (size_t)(argc - at) * sizeof *argv);
    return argc - 1;
}

/* `argv` no longer holds the family's name. */
static int run_family(const char *family, int argc, char **argv)
{
    int operand = tsm_first_operand(argc, argv);
    const tsm_command *command;
    tsm_error err;
    if (tsm_find_member(family, argv[operand], &command, &err) == TSM_OK)
        return run_command(command, true, drop_word(argc, argv, operand), argv);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0 || strcmp(argv[i], "help") == 0)
            return show_family_help(family, argv[i + 1]);
    }
    return tsm_exit_status(TSM_USAGE, &err);
}

int tsm_run_command_line(int argc, char **argv)
{
    const tsm_command *command = argc > 0 ? tsm_find_linked_command(argv[0]) : NULL;
    if (command)
        return command->stand_in(argc, argv);
    if (argc < 2)
        return show_usage();
    int operand = tsm_first_operand(argc, argv);
    if (operand < argc && (command = tsm_find_command(argv[operand])))
        return run_command(command, true, drop_word(argc, argv, operand), argv);
    if (operand < argc && tsm_is_family(argv[operand])) {
        const char *family = argv[operand];
        return run_family(family, drop_word(argc, argv, operand), argv);
    }
    if (operand < argc && strcmp(argv[operand], "help") == 0)
        return run_help_command(&argv[operand + 1]);
    if (operand < argc && !may_be_file(argv[operand]))
        return refuse_line(argc, argv, operand);
    return run_command(&tsm_overview_command, false, argc, argv);
}
