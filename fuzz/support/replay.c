/* replay.c: runs a target's stored inputs whole, on several threads, in a foreign locale, cut at every byte, and
 * with each allocation failing in turn. See docs/testing.md. */
#include "cli/console.h"
#include "io/folder.h"
#include "support/allocator.h"
#include "support/command.h"
#include "support/target.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SEVERAL_CPUS = 3, HANG_SECONDS = 120 };

typedef struct {
    const char *path;
    tsm_buf bytes;
    bool was_starved;
} stored_input;

typedef TSM_VEC(stored_input) input_list;

static struct {
    const char *path, *fault;
    long number;
} doing = {"", "", 0};
static long run_count;
static bool allocation_failed;
static bool thorough; /* Every input meets every fault under every command. */
static long only_allocation;

void set_death_callback(void (*callback)(void)) __asm__("__sanitizer_set_death_callback") __attribute__((weak));

/* NOLINTBEGIN(bugprone-signal-handler): the process is ending either way. */
static void say_where(void)
{
    dprintf(STDERR_FILENO, "That was '%s' on %s, %s %ld\n", tsm_command_current(), doing.path, doing.fault,
            doing.number);
}

static void die_of(int signal_number)
{
    say_where();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}
/* NOLINTEND(bugprone-signal-handler) */

static void explain_deaths(void)
{
    signal(SIGABRT, die_of);
    signal(SIGALRM, die_of);
    if (set_death_callback)
        set_death_callback(say_where);
    else
        signal(SIGSEGV, die_of);
}

static tsm_outcome try(tsm_command_run run, const char *fault, long number)
{
    doing.fault = fault;
    doing.number = number;
    run_count++;
    alarm(HANG_SECONDS);
    return tsm_command_try(run);
}

static tsm_outcome try_whole(size_t command)
{
    return try((tsm_command_run){.line = tsm_target_command(command), .cpus = 1}, "with threads:", 1);
}

static bool set_input(const stored_input *input)
{
    doing.path = input->path;
    return tsm_target_set_input(tsm_buf_str(&input->bytes));
}

static bool same_result(const tsm_outcome *a, const tsm_outcome *b)
{
    return a->exit_status == b->exit_status && tsm_str_equal(tsm_buf_str(&a->result), tsm_buf_str(&b->result));
}

static bool same_messages(const tsm_outcome *a, const tsm_outcome *b)
{
    return tsm_str_equal(tsm_buf_str(&a->messages), tsm_buf_str(&b->messages));
}

static void require_same(tsm_outcome *expected, tsm_outcome *got, const char *why)
{
    if (same_result(expected, got) && same_messages(expected, got))
        return;
    dprintf(STDERR_FILENO, "Expected:\n%.2000s%s\nGot:\n%.2000s\n", tsm_buf_text(&expected->result),
            tsm_buf_text(&expected->messages), tsm_buf_text(&got->result));
    tsm_outcome_reject(got, why);
}

/* Gives the exit status. */
static int try_threads(size_t command)
{
    tsm_outcome alone = try_whole(command);
    tsm_outcome several = try((tsm_command_run){.line = tsm_target_command(command), .cpus = SEVERAL_CPUS},
                              "with threads:", SEVERAL_CPUS);
    require_same(&alone, &several, "the answer depends on the number of threads");
    tsm_outcome_free(&alone);
    tsm_outcome_free(&several);
    return alone.exit_status;
}

/* The program never sets a locale, but one that uses the library may. Turkish has a decimal comma, and its own
 * capital for "i". */
static bool set_foreign_locale(void)
{
    setenv("LOCPATH", TSM_LOCALE_DIR, 1);
    return setlocale(LC_ALL, "tr_TR.UTF-8") && setlocale(LC_MESSAGES, "C");
}

static void try_locale(size_t command)
{
    tsm_outcome plain = try_whole(command);
    set_foreign_locale();
    tsm_outcome abroad =
        try((tsm_command_run){.line = tsm_target_command(command), .cpus = 1}, "in Turkish, threads:", 1);
    setlocale(LC_ALL, "C");
    require_same(&plain, &abroad, "the answer depends on the locale");
    tsm_outcome_free(&plain);
    tsm_outcome_free(&abroad);
}

static void try_cuts(const stored_input *input, size_t command, size_t first, size_t step)
{
    set_input(input);
    tsm_outcome whole = try_whole(command);
    for (size_t size = first; size < input->bytes.size; size += step) {
        tsm_target_set_input((tsm_str){input->bytes.data, size});
        tsm_outcome cut =
            try((tsm_command_run){.line = tsm_target_command(command), .cpus = 1}, "cut at byte", (long)size);
        if (tsm_target.tells_cuts && whole.exit_status == 0 && cut.messages.size == 0 && whole.messages.size == 0 &&
            strstr(tsm_target_command(command), "--format csv"))
            require_same(&whole, &cut, "a cut file was misread without a word");
        tsm_outcome_free(&cut);
    }
    tsm_outcome_free(&whole);
}

static void start_failing(void)
{
    tsm_allocator_fail_at(doing.number);
}

static void stop_failing(void)
{
    allocation_failed = tsm_allocator_stop_failing();
}

static bool blames_memory(const tsm_outcome *outcome)
{
    return outcome->exit_status != 0 && tsm_str_contains(tsm_buf_str(&outcome->messages), TSM_STR("memory"));
}

/* False, with nothing tried, if the command refuses the input anyway and `even_if_refused` is not set. */
static bool try_allocations(stored_input *input, size_t command, bool even_if_refused)
{
    set_input(input);
    tsm_outcome whole = try_whole(command);
    bool worth_it = whole.exit_status == 0 || even_if_refused;
    tsm_command_run run = {tsm_target_command(command), 1, start_failing, stop_failing};
    allocation_failed = worth_it;
    for (long number = TSM_MAX(only_allocation, 1); allocation_failed; number++) {
        tsm_outcome starved = try(run, "with the failure of allocation", number);
        if (!blames_memory(&starved) && !(whole.exit_status != 0 && starved.exit_status == whole.exit_status))
            require_same(&whole, &starved, "a failed allocation changed the answer, or was blamed on something else");
        tsm_outcome_free(&starved);
        allocation_failed &= !only_allocation;
    }
    tsm_outcome_free(&whole);
    input->was_starved |= worth_it;
    return worth_it;
}

static void replay_threads(input_list *inputs)
{
    for (size_t command = 0; command < tsm_target_command_count(); command++) {
        bool is_understood = false;
        for (size_t i = 0; i < inputs->count; i++) {
            set_input(&inputs->items[i]);
            is_understood |= try_threads(command) != TSM_EXIT_USAGE;
        }
        if (!is_understood)
            tsm_outcome_reject(&(tsm_outcome){.exit_status = TSM_EXIT_USAGE},
                               "it is always wrong usage, so it tries nothing");
    }
}

static void replay_locale(input_list *inputs)
{
    bool has_locale = set_foreign_locale();
    setlocale(LC_ALL, "C");
    if (!has_locale)
        puts("The locale was not tried: localedef could not build it.");
    for (size_t i = 0; has_locale && i < inputs->count; i++) {
        set_input(&inputs->items[i]);
        for (size_t command = 0; command < tsm_target_command_count(); command++)
            try_locale(command);
    }
}

/* Unless `thorough`, the commands take the cuts in turn. */
static void replay_cuts(input_list *inputs)
{
    size_t commands = tsm_target_command_count();
    for (size_t i = 0; i < inputs->count; i++) {
        for (size_t command = 0; command < commands; command++)
            try_cuts(&inputs->items[i], command, thorough ? 0 : command, thorough ? 1 : commands);
    }
}

/* Unless `thorough`, each command is starved on one input that it accepts, and each input under one command. */
static void replay_allocations(input_list *inputs)
{
    for (size_t command = 0; command < tsm_target_command_count(); command++) {
        for (size_t i = 0; i < inputs->count; i++) {
            if (try_allocations(&inputs->items[(command + i) % inputs->count], command, thorough) && !thorough)
                break;
        }
    }
    for (size_t i = 0; i < inputs->count; i++) {
        if (!inputs->items[i].was_starved)
            try_allocations(&inputs->items[i], 0, true);
    }
}

static void load_inputs(const tsm_file_list *files, input_list *inputs)
{
    for (size_t i = 0; i < files->files.count; i++) {
        stored_input input = {.path = files->files.items[i].path};
        tsm_fuzz_read_file(input.path, &input.bytes);
        if (!set_input(&input))
            tsm_buf_free(&input.bytes);
        else if (!tsm_vec_push(inputs, input))
            abort();
    }
}

static bool is_chosen(const char *fault)
{
    const char *chosen = getenv("TSM_REPLAY");
    return !chosen || strstr(chosen, fault);
}

int main(int argc, char **argv)
{
    const char *allocation = getenv("TSM_REPLAY_ALLOCATION");
    only_allocation = allocation ? strtol(allocation, NULL, 10) : 0;
    thorough = getenv("TSM_REPLAY_THOROUGH");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    explain_deaths();
    tsm_file_list files = {0};
    tsm_error err;
    for (int i = 1; i < argc; i++) {
        if (access(argv[i], F_OK) == 0 && tsm_file_list_add(&files, argv[i], &err) != TSM_OK)
            abort();
    }
    input_list inputs = {0};
    load_inputs(&files, &inputs);
    if (is_chosen("threads"))
        replay_threads(&inputs);
    if (is_chosen("locale"))
        replay_locale(&inputs);
    if (is_chosen("cuts"))
        replay_cuts(&inputs);
    if (is_chosen("allocations"))
        replay_allocations(&inputs);
    printf("%zu inputs, %ld runs\n", inputs.count, run_count);
    for (size_t i = 0; i < inputs.count; i++)
        tsm_buf_free(&inputs.items[i].bytes);
    tsm_vec_free(&inputs);
    tsm_file_list_free(&files);
    return run_count == 0;
}
