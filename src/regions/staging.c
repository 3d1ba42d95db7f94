#include "regions/staging.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void tsm_staging_open(tsm_staging *s)
{
    *s = (tsm_staging){.signals_before = tsm_hold_signals()};
}

static bool is_interrupted(const tsm_staging *s)
{
    static const int endings[] = {SIGINT, SIGTERM};
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < TSM_COUNT(endings); i++) {
        struct sigaction action;
        if (sigismember(&waiting, endings[i]) && !sigismember(&s->signals_before, endings[i]) &&
            sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

/* Also makes room for a step, so that whatever is then created can be undone. NULL when out of memory. */
static const char *keep_path(tsm_staging *s, tsm_str path)
{
    return tsm_vec_reserve(&s->steps, s->steps.count + 1) ? tsm_arena_copy(&s->paths, path).data : NULL;
}

/* The helpers below give 0 or an errno value. */

static int make_folder_above(tsm_staging *s, tsm_str path)
{
    while (path.size > 0 && path.data[--path.size] != '/') {
    }
    const char *folder = keep_path(s, path);
    if (!folder || path.size == 0)
        return folder ? 0 : ENOMEM;
    int failure = mkdir(folder, 0777) == 0 ? 0 : errno;
    if (failure == ENOENT && (failure = make_folder_above(s, path)) == 0) {
        if (!tsm_vec_reserve(&s->steps, s->steps.count + 1))
            return ENOMEM;
        failure = mkdir(folder, 0777) == 0 ? 0 : errno;
    }
    if (!failure)
        s->steps.items[s->steps.count++] = (tsm_staged){folder, NULL};
    return failure == EEXIST ? 0 : failure;
}

static int write_new(const char *path, tsm_str text)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return errno;
    int failure = fwrite(text.data, 1, text.size, file) == text.size ? 0 : errno;
    if (fclose(file) != 0 && !failure)
        failure = errno;
    if (failure)
        unlink(path);
    return failure;
}

static int add_hidden(tsm_staging *s, const char *path, tsm_str text, const char **twin)
{
    const char *slash = strrchr(path, '/');
    s->name.size = 0;
    tsm_buf_printf(&s->name, "%.*s.tracesum-%ld-%zu", slash ? (int)(slash + 1 - path) : 0, path, (long)getpid(),
                   s->names_tried++);
    tsm_staged file = {keep_path(s, tsm_str_of(path)), keep_path(s, tsm_buf_str(&s->name))};
    if (!file.path || !file.hidden || s->name.failed)
        return ENOMEM;
    bool linked = twin && *twin && link(*twin, file.hidden) == 0;
    int failure = linked ? 0 : write_new(file.hidden, text);
    if (failure)
        return failure;
    s->steps.items[s->steps.count++] = file;
    if (twin && !linked)
        *twin = file.hidden;
    return 0;
}

tsm_status tsm_staging_add(tsm_staging *s, const char *path, tsm_str text, const char **twin, tsm_error *err)
{
    if (is_interrupted(s))
        return tsm_fail(err, TSM_STOPPED, "stopped");
    int failure = make_folder_above(s, tsm_str_of(path));
    if (!failure) {
        do
            failure = add_hidden(s, path, text, twin);
        while (failure == EEXIST);
    }
    return failure == ENOMEM ? tsm_fail_memory(err)
           : failure         ? tsm_fail_errno(err, failure, "cannot write %s", path)
                             : TSM_OK;
}

tsm_status tsm_staging_commit(tsm_staging *s, tsm_error *err)
{
    for (bool begun = false; s->steps.count > 0; s->steps.count--, begun = true) {
        const tsm_staged *step = tsm_vec_last(&s->steps);
        if (step->hidden && rename(step->hidden, step->path) != 0)
            return tsm_fail_errno(err, errno, "%scannot write %s", begun ? "only some files were replaced: " : "",
                                  step->path);
    }
    return TSM_OK;
}

void tsm_staging_close(tsm_staging *s)
{
    for (; s->steps.count > 0; s->steps.count--) {
        const tsm_staged *step = tsm_vec_last(&s->steps);
        if (step->hidden)
            unlink(step->hidden);
        else
            rmdir(step->path);
    }
    tsm_vec_free(&s->steps);
    tsm_arena_free(&s->paths);
    tsm_buf_free(&s->name);
    tsm_release_signals(&s->signals_before);
}
