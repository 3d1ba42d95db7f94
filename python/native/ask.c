/* ask.c: runs a question without the interpreter lock. Callbacks come on the calling thread and take the lock back. */
#include "native.h"

#include "base/macros.h"
#include "io/folder.h"
#include "model/table.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

/* Taking the lock can mean a wait of milliseconds, so progress is told no more often than this. */
enum { PROGRESS_EVERY_MS = 50 };

typedef struct {
    tsm_text_list paths;
    tsm_options options;
    const char *argument;
    PyObject *warnings, *on_progress, *on_page;
    PyThreadState *thread;
    int64_t next_progress_ms;
    bool raised; /* Python must not be called again while its exception is pending. */
    tsm_table *table;
} call;

/* Exactly one of the functions is set. */
typedef struct {
    const char *name;
    tsm_status (*table)(tsm_text_list, const tsm_options *, tsm_table **, tsm_error *);
    tsm_status (*other)(call *, tsm_error *);
} question;

static void wait_for_exit(void *unused)
{
    (void)unused;
    for (;;)
        pause();
}

/* Runs `step` with the lock, and drops its result. False if Python has raised, now or earlier.
 * An interpreter that is shutting down ends a daemon thread that asks for the lock. The library's other threads still
 * use this one's stack, so it waits here for the end of the process instead. */
static bool in_python(call *c, PyObject *(*step)(call *, const void *), const void *argument)
{
    if (c->raised)
        return false;
    pthread_cleanup_push(wait_for_exit, NULL);
    PyEval_RestoreThread(c->thread);
    Py_DecRef(step(c, argument));
    c->raised = PyErr_Occurred() != NULL;
    c->thread = PyEval_SaveThread();
    pthread_cleanup_pop(0);
    return !c->raised;
}

static PyObject *keep_warning(call *c, const void *message)
{
    PyObject *text = tsm_py_text(tsm_str_of(message));
    if (text)
        PyList_Append(c->warnings, text);
    return text;
}

static void on_warning(void *context, const char *message)
{
    in_python(context, keep_warning, message);
}

static bool is_progress_due(call *c)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (now_ms < c->next_progress_ms)
        return false;
    c->next_progress_ms = now_ms + PROGRESS_EVERY_MS;
    return true;
}

typedef struct {
    const char *path;
    unsigned long long done, total;
} progress;

static PyObject *tell_progress(call *c, const void *argument)
{
    const progress *p = argument;
    if (PyErr_CheckSignals() != 0 || c->on_progress == Py_None)
        return NULL;
    return PyObject_CallFunction(c->on_progress, "NKK", PyUnicode_DecodeFSDefault(p->path), p->done, p->total);
}

static bool on_progress(void *context, const char *path, uint64_t done, uint64_t total)
{
    call *c = context;
    return is_progress_due(c) ? in_python(c, tell_progress, &(progress){path ? path : "", done, total}) : !c->raised;
}

static tsm_status append_page(tsm_table **table, const tsm_table *page, tsm_error *err)
{
    if (!*table) {
        TSM_TRY(tsm_table_new(table, err));
        tsm_table_add_columns(*table, page->columns.items, page->columns.count);
    }
    for (size_t note = (*table)->notes.count; note < page->notes.count; note++)
        tsm_table_add_note(*table, "%s", page->notes.items[note]);
    for (size_t row = 0, rows = tsm_table_row_count(page); row < rows; row++)
        tsm_table_copy_row(*table, page, row);
    (*table)->rows_left_out = page->rows_left_out;
    return tsm_table_check(*table, err);
}

/* Sorted rows come after the last word of progress, so signals are checked here too. */
static PyObject *give_page(call *c, const void *unused)
{
    (void)unused;
    if (PyErr_CheckSignals() != 0 || c->on_page == Py_None)
        return NULL;
    tsm_table *page = c->table;
    c->table = NULL;
    return PyObject_CallFunction(c->on_page, "N", tsm_py_wrap_table(page));
}

static tsm_status on_page(void *context, const tsm_table *page, tsm_error *err)
{
    call *c = context;
    TSM_TRY(append_page(&c->table, page, err));
    return in_python(c, give_page, NULL) ? TSM_OK : tsm_fail(err, TSM_STOPPED, "stopped");
}

static tsm_status ask_spans(call *c, tsm_error *err)
{
    return tsm_spans(c->paths, &c->options, on_page, c, err);
}

static tsm_status ask_convert(call *c, tsm_error *err)
{
    return tsm_convert(c->paths, &c->options, c->argument, err);
}

static tsm_status ask_report(call *c, tsm_error *err)
{
    return tsm_report(c->paths, &c->options, err);
}

static tsm_status ask_summarize(call *c, tsm_error *err)
{
    return tsm_summarize(c->paths, &c->options, err);
}

static tsm_status ask_query(call *c, tsm_error *err)
{
    return tsm_query(c->argument, c->paths, &c->options, &c->table, err);
}

static const question questions[] = {
    {"overview", .table = tsm_overview},
    {"stats", .table = tsm_stats},
    {"tree", .table = tsm_tree},
    {"counters", .table = tsm_counters},
    {"gpu", .table = tsm_gpu},
    {"markers", .table = tsm_markers},
    {"workers", .table = tsm_workers},
    {"ranks", .table = tsm_ranks},
    {"diff", .table = tsm_diff},
    {"clocks", .table = tsm_clocks},
    {"regions.markers", .table = tsm_regions_markers},
    {"regions.select", .table = tsm_regions_select},
    {"spans", .other = ask_spans},
    {"convert", .other = ask_convert},
    {"report", .other = ask_report},
    {"summarize", .other = ask_summarize},
    {"query", .other = ask_query},
};

static PyObject *run(const question *asked, call *c)
{
    tsm_error err;
    c->options.on_warning = on_warning;
    c->options.on_progress = on_progress;
    c->options.context = c;
    c->thread = PyEval_SaveThread();
    tsm_status status = asked->table ? asked->table(c->paths, &c->options, &c->table, &err) : asked->other(c, &err);
    PyEval_RestoreThread(c->thread);
    if (status != TSM_OK || c->raised) {
        tsm_table_free(c->table);
        return c->raised ? NULL : tsm_py_raise(&err);
    }
    return c->table ? tsm_py_wrap_table(c->table) : Py_BuildValue("");
}

PyObject *tsm_py_ask(PyObject *module, PyObject *args)
{
    (void)module;
    call c = {.options = TSM_OPTIONS_INIT};
    const char *name;
    PyObject *paths, *options;
    if (!PyArg_ParseTuple(args, "sOO!zO!OO", &name, &paths, &PyDict_Type, &options, &c.argument, &PyList_Type,
                          &c.warnings, &c.on_progress, &c.on_page))
        return NULL;
    for (size_t i = 0; i < TSM_COUNT(questions); i++) {
        if (strcmp(questions[i].name, name) != 0)
            continue;
        tsm_arena arena = {0};
        bool is_read = tsm_py_read_list(paths, &arena, &c.paths) && tsm_py_read_options(options, &arena, &c.options);
        PyObject *answer = is_read ? run(&questions[i], &c) : NULL;
        tsm_arena_free(&arena);
        return answer;
    }
    return PyErr_Format(PyExc_ValueError, "there is no question '%s'", name);
}

static PyObject *describe_files(const tsm_file_list *list)
{
    PyObject *files = PyList_New((Py_ssize_t)list->files.count);
    for (size_t i = 0; files && i < list->files.count; i++) {
        const tsm_listed_file *file = &list->files.items[i];
        PyObject *pair = Py_BuildValue("yN", file->path, PyBool_FromLong(file->from_folder));
        if (!pair || PyList_SetItem(files, (Py_ssize_t)i, pair) != 0)
            Py_CLEAR(files);
    }
    return Py_BuildValue("Nnn", files, (Py_ssize_t)list->passed_over, (Py_ssize_t)list->repeated);
}

PyObject *tsm_py_list_files(PyObject *module, PyObject *paths)
{
    (void)module;
    tsm_arena arena = {0};
    tsm_file_list list = {0};
    tsm_text_list named;
    PyObject *result = NULL;
    if (tsm_py_read_list(paths, &arena, &named)) {
        tsm_error err;
        tsm_status status = TSM_OK;
        PyThreadState *thread = PyEval_SaveThread();
        for (size_t i = 0; i < named.count && status == TSM_OK; i++)
            status = tsm_file_list_add(&list, named.items[i], &err);
        PyEval_RestoreThread(thread);
        result = status == TSM_OK ? describe_files(&list) : tsm_py_raise(&err);
    }
    tsm_file_list_free(&list);
    tsm_arena_free(&arena);
    return result;
}
