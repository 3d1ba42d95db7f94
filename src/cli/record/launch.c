#include "cli/record/launch.h"

#include "base/buf.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define RECORDER "libtracesum-record.so"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

static tsm_status find_recorder(char found[PATH_MAX], tsm_error *err)
{
    static const char *const places[] = {"", "/../lib/tracesum"};
    char folder[PATH_MAX], path[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return tsm_fail_errno(err, errno, "cannot find " RECORDER " without /proc/self/exe");
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < TSM_COUNT(places); i++) {
        snprintf(path, sizeof path, "%s%s/" RECORDER, folder, places[i]);
        if (realpath(path, found))
            return TSM_OK;
    }
#ifdef TSM_HAVE_RECORDER
    return tsm_fail(err, TSM_IO, "record needs " RECORDER ", which is neither in %s nor in %s%s", folder, folder,
                    places[1]);
#else
    return tsm_fail(err, TSM_IO,
                    "this tracesum was built without the OpenCL headers, so it cannot record; install them (Debian: "
                    "opencl-c-headers) and build again");
#endif
}

static bool file_holds(const char *path, const char *word)
{
    FILE *file = fopen(path, "rbe");
    const char *rest = word;
    for (int c; file && *rest && (c = getc_unlocked(file)) != EOF;)
        rest = c == *rest ? rest + 1 : word + (c == *word); /* Enough while the first letter does not come again. */
    if (file)
        fclose(file);
    return !*rest;
}

/* No call asks a loader this, but one that has layers must name their variable. */
static bool loader_lacks_layers(void)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    struct link_map *about = NULL;
    /* With no loader of the system's, the program brings its own, which could be of either kind. */
    bool lacks = !loader || dlinfo(loader, RTLD_DI_LINKMAP, &about) != 0 || !file_holds(about->l_name, "OPENCL_LAYERS");
    if (loader)
        dlclose(loader);
    return lacks;
}

/* Last is nearest the program among layers, and leaves a sanitizer's runtime first among preloads. An outer
 * `record`'s entry is dropped. */
static tsm_status add_to_list(const char *variable, const char *separators, const char *path, tsm_error *err)
{
    if (strpbrk(path, separators))
        return tsm_fail(err, TSM_IO, "%s cannot hold the '%c' in %s; move tracesum to another folder", variable,
                        *strpbrk(path, separators), path);
    tsm_buf list = {0};
    for (const char *at = getenv(variable); at && *at; at += strspn(at, separators)) {
        tsm_str entry = {at, strcspn(at, separators)};
        if (entry.size > 0 && !tsm_str_ends(entry, RECORDER))
            tsm_buf_printf(&list, "%.*s:", TSM_STR_ARG(entry));
        at += entry.size;
    }
    tsm_buf_add_text(&list, path);
    const char *text = tsm_buf_text(&list);
    bool set = !list.failed && setenv(variable, text, true) == 0;
    tsm_buf_free(&list);
    return set ? TSM_OK : tsm_fail_memory(err);
}

tsm_status tsm_arm_recorder(bool preload, tsm_error *err)
{
    char recorder[PATH_MAX];
    TSM_TRY(find_recorder(recorder, err));
    if (preload || loader_lacks_layers())
        TSM_TRY(add_to_list("LD_PRELOAD", ": ", recorder, err));
    TSM_TRY(add_to_list("OPENCL_LAYERS", ":", recorder, err));
    return setenv("TRACESUM_RECORDER", recorder, true) == 0 ? TSM_OK : tsm_fail_memory(err);
}

/* Gives an errno. */
static int spawn(tsm_text_list words, const sigset_t *mask, pid_t *child)
{
    posix_spawnattr_t attributes;
    char **argv = calloc(words.count + 1, sizeof *argv);
    int failure = argv ? posix_spawnattr_init(&attributes) : ENOMEM;
    if (failure == 0) {
        memcpy(argv, words.items, words.count * sizeof *argv);
        sigset_t ignored_here;
        sigemptyset(&ignored_here);
        sigaddset(&ignored_here, SIGXFSZ);
        posix_spawnattr_setsigdefault(&attributes, &ignored_here);
        posix_spawnattr_setsigmask(&attributes, mask);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
        failure = posix_spawnp(child, words.items[0], NULL, &attributes, argv, environ);
        posix_spawnattr_destroy(&attributes);
    }
    free(argv);
    return failure;
}

/* The terminal's signals reach the program by themselves. Those that another process sent here are passed on. */
static int wait_for(pid_t child, const sigset_t *awaited)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t about;
        int number = sigwaitinfo(awaited, &about);
        bool was_sent = number > 0 && about.si_code <= 0 && about.si_pid != child;
        if (number != SIGCHLD && (was_sent || (number == SIGHUP && getsid(0) == getpid())))
            kill(child, number);
    }
    return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

tsm_status tsm_launch(tsm_text_list words, const char *recording, int *exit_status, tsm_error *err)
{
    static const int signals[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    sigset_t awaited, usual;
    sigemptyset(&awaited);
    for (size_t i = 0; i < TSM_COUNT(signals); i++)
        sigaddset(&awaited, signals[i]);
    signal(SIGCHLD, SIG_DFL); /* If it is ignored, the child's status is thrown away. */
    sigprocmask(SIG_BLOCK, &awaited, &usual);
    pid_t child = 0;
    int failure = setenv("TRACESUM_RECORDING", recording, true) == 0 ? spawn(words, &usual, &child) : ENOMEM;
    *exit_status = !failure ? wait_for(child, &awaited) : failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    /* The signal that ended the program must not end the conversion too. */
    while (sigtimedwait(&awaited, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return failure ? tsm_fail_errno(err, failure, "cannot run %s", words.items[0]) : TSM_OK;
}
