#include "support/command.h"

#include "cli/console.h"
#include "cli/dispatch.h"
#include "io/folder.h"

#include <fcntl.h>
#include <ftw.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_WORDS = 64, FOLDER_ROOM = 256, WATCHED_DESCRIPTORS = 6 };

typedef struct {
    tsm_buf words[MOST_WORDS];
    char *argv[MOST_WORDS + 1];
    int argc;
} word_list;

static char folder[FOLDER_ROOM], input_path[PATH_MAX], out_folder[PATH_MAX];
static int output_fd, message_fd, real_output_fd;
static FILE *message_stream;
static tsm_command_run current = {.line = "", .cpus = 1};

/* The linker sends the library's calls here. */
unsigned reported_cpus(void) __asm__("__wrap_tsm_available_cpus");
unsigned reported_cpus(void)
{
    return current.cpus;
}

static void require(bool done, const char *what)
{
    if (!done) {
        perror(what);
        abort();
    }
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type;
    return walk->level > 0 ? remove(path) : 0;
}

static void empty_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
    empty_folder(folder);
    rmdir(folder);
}

/* A failed assertion speaks through `stderr` too, and must be seen. */
static ssize_t take_message(void *cookie, const char *text, size_t size)
{
    (void)cookie;
    bool is_assertion = tsm_str_ends((tsm_str){text, size}, "' failed.\n");
    if (is_assertion && write(STDERR_FILENO, text, size) < 0)
        return -1;
    return write(message_fd, text, size);
}

static void prepare_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/tracesum-fuzz-XXXXXX", parent ? parent : "/tmp");
    require(mkdtemp(folder), folder);
    atexit(remove_scratch);
    snprintf(input_path, sizeof input_path, "%s/input", folder);
    snprintf(out_folder, sizeof out_folder, "%s/out", folder);
    require(mkdir(out_folder, 0700) == 0, out_folder);
    require(freopen("/dev/null", "r", stdin), "/dev/null");
    output_fd = memfd_create("output", 0);
    message_fd = memfd_create("messages", 0);
    real_output_fd = dup(STDOUT_FILENO);
    message_stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = take_message});
    require(output_fd >= 0 && message_fd >= 0 && real_output_fd >= 0 && message_stream, "capturing the output");
    setvbuf(message_stream, NULL, _IONBF, 0);
}

void tsm_command_set_input(tsm_str bytes)
{
    if (!*folder)
        prepare_scratch();
    unlink(input_path); /* Some file systems flush a file that is truncated and written again. */
    int fd = open(input_path, O_WRONLY | O_CREAT, 0600);
    require(fd >= 0 && write(fd, bytes.data, bytes.size) == (ssize_t)bytes.size && close(fd) == 0, input_path);
}

static void read_all(int fd, tsm_buf *out)
{
    struct stat about;
    require(fstat(fd, &about) == 0, "fstat");
    char *room = tsm_buf_room(out, (size_t)about.st_size);
    require(room && pread(fd, room, (size_t)about.st_size, 0) == about.st_size, "reading a result");
    out->size += (size_t)about.st_size;
}

void tsm_fuzz_read_file(const char *path, tsm_buf *out)
{
    int fd = open(path, O_RDONLY);
    require(fd >= 0, path);
    read_all(fd, out);
    close(fd);
}

static void drain(int fd, tsm_buf *out)
{
    read_all(fd, out);
    require(ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0, "emptying a capture");
}

static size_t drain_out_folder(tsm_buf *out)
{
    tsm_file_list list = {0};
    tsm_error err;
    require(tsm_file_list_add(&list, out_folder, &err) == TSM_OK, out_folder);
    size_t count = list.files.count;
    for (size_t i = 0; i < count; i++) {
        tsm_buf_printf(out, "\n%s\n", list.files.items[i].path);
        tsm_fuzz_read_file(list.files.items[i].path, out);
    }
    tsm_file_list_free(&list);
    empty_folder(out_folder);
    return count;
}

static void add_word(word_list *list, tsm_str word, bool expand)
{
    const char *const places[][2] = {{"{}", input_path}, {"{out}", out_folder}, {"{data}", TSM_FUZZ_DIR "/data"}};
    if (list->argc == MOST_WORDS)
        return;
    tsm_buf *text = &list->words[list->argc];
    while (word.size > 0) {
        size_t i = 0;
        while (i < TSM_COUNT(places) && !(expand && tsm_str_starts(word, places[i][0])))
            i++;
        tsm_buf_add(text, i < TSM_COUNT(places) ? tsm_str_of(places[i][1]) : (tsm_str){word.data, 1});
        word = tsm_str_skip(word, i < TSM_COUNT(places) ? strlen(places[i][0]) : 1);
    }
    list->argv[list->argc++] = (char *)tsm_buf_text(text);
}

static void add_input_words(word_list *list)
{
    tsm_buf text = {0};
    tsm_fuzz_read_file(input_path, &text);
    for (tsm_str rest = tsm_buf_str(&text), word; rest.size > 0 && tsm_str_split(&rest, '\n', &word);)
        add_word(list, word, false);
    tsm_buf_free(&text);
}

static void split_line(const char *line, word_list *list)
{
    add_word(list, TSM_STR("tracesum"), false);
    for (; *line; line += strspn(line, " ")) {
        bool quoted = *line == '\'';
        tsm_str word = {line + quoted, strcspn(line + quoted, quoted ? "'" : " ")};
        line = word.data + word.size + quoted;
        if (tsm_str_is(word, "{words}"))
            add_input_words(list);
        else
            add_word(list, word, true);
    }
}

/* Descriptors are given out lowest first, so one that stays open is among the first few that were free. */
static int sum_free_descriptors(void)
{
    int fds[WATCHED_DESCRIPTORS], sum = 0;
    for (size_t i = 0; i < TSM_COUNT(fds); i++)
        sum += fds[i] = dup(output_fd);
    for (size_t i = 0; i < TSM_COUNT(fds); i++)
        close(fds[i]);
    return sum;
}

/* Descriptor 2 is left alone, for the sanitizers' reports. */
static int run_captured(word_list *list)
{
    FILE *real_stream = stderr;
    fflush(stdout);
    dup2(output_fd, STDOUT_FILENO);
    stderr = message_stream;
    optind = 0;
    if (current.enter)
        current.enter();
    int exit_status = tsm_run_command_line(list->argc, list->argv);
    if (current.leave)
        current.leave();
    stderr = real_stream;
    dup2(real_output_fd, STDOUT_FILENO);
    return exit_status;
}

void tsm_outcome_reject(const tsm_outcome *outcome, const char *why)
{
    fprintf(stderr, "'%s': %s. Its status was %d, and it said:\n%.*s", current.line, why, outcome->exit_status,
            TSM_STR_ARG(tsm_buf_str(&outcome->messages)));
    abort();
}

static void check(const tsm_outcome *outcome, size_t files_left)
{
    bool failed = outcome->exit_status == TSM_EXIT_FAILED || outcome->exit_status == TSM_EXIT_USAGE;
    if (!failed && outcome->exit_status != TSM_EXIT_OK && outcome->exit_status != TSM_EXIT_REGRESSION)
        tsm_outcome_reject(outcome, "no such exit status is promised");
    if (failed && (outcome->messages.size == 0 || tsm_str_ends(tsm_buf_str(&outcome->messages), ": \n")))
        tsm_outcome_reject(outcome, "it failed without a cause");
    /* These files are whole and in place before the table is printed, which can still fail. */
    bool writes_beside = strstr(current.line, "--out-dir") || strstr(current.line, "--simpoints");
    if (failed && files_left > 0 && !writes_beside)
        tsm_outcome_reject(outcome, "it failed and left a file");
    for (size_t i = 0; i < outcome->messages.size; i++) {
        unsigned char c = (unsigned char)outcome->messages.data[i];
        if (c < ' ' && c != '\n')
            tsm_outcome_reject(outcome, "a message holds a control character");
    }
}

tsm_outcome tsm_command_try(tsm_command_run run)
{
    current = run;
    word_list list = {0};
    split_line(run.line, &list);
    int free_before = sum_free_descriptors();
    tsm_outcome outcome = {.exit_status = run_captured(&list)};
    for (size_t i = 0; i < MOST_WORDS; i++)
        tsm_buf_free(&list.words[i]);
    drain(output_fd, &outcome.result);
    drain(message_fd, &outcome.messages);
    check(&outcome, strstr(run.line, "{out}") ? drain_out_folder(&outcome.result) : 0);
    if (sum_free_descriptors() != free_before)
        tsm_outcome_reject(&outcome, "it left a descriptor open");
    return outcome;
}

void tsm_outcome_free(tsm_outcome *outcome)
{
    tsm_buf_free(&outcome->result);
    tsm_buf_free(&outcome->messages);
}

const char *tsm_command_current(void)
{
    return current.line;
}
