/* table.c: reads a tsm_table, which Python holds as a capsule. */
#include "native.h"

#include "base/macros.h"

#define TABLE "tracesum.table"
#define STREAM "arrow_array_stream" /* The name that consumers look for. */

static void free_table(PyObject *handle)
{
    tsm_table_free(PyCapsule_GetPointer(handle, TABLE));
}

PyObject *tsm_py_wrap_table(tsm_table *table)
{
    PyObject *handle = PyCapsule_New(table, TABLE, free_table);
    if (!handle)
        tsm_table_free(table);
    return handle;
}

typedef PyObject *(*item_maker)(const tsm_table *table, size_t index, size_t column);

static PyObject *list_of(item_maker make, const tsm_table *table, size_t first, size_t end, size_t column)
{
    PyObject *list = PyList_New((Py_ssize_t)(end - first));
    for (size_t i = first; list && i < end; i++) {
        PyObject *item = make(table, i, column);
        if (!item || PyList_SetItem(list, (Py_ssize_t)(i - first), item) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *make_heading(const tsm_table *table, size_t column, size_t unused)
{
    (void)unused;
    return Py_BuildValue("Ni", tsm_py_text(tsm_str_of(tsm_table_column_name(table, column))),
                         (int)tsm_table_column_type(table, column));
}

static PyObject *make_note(const tsm_table *table, size_t note, size_t unused)
{
    (void)unused;
    return tsm_py_text(tsm_str_of(tsm_table_note(table, note)));
}

static PyObject *make_cell(const tsm_table *table, size_t row, size_t column)
{
    tsm_column_type type = tsm_table_column_type(table, column);
    if (tsm_table_is_empty(table, row, column))
        return Py_BuildValue("");
    if (type == TSM_COLUMN_INT || type == TSM_COLUMN_NS)
        return PyLong_FromLongLong(tsm_table_int(table, row, column));
    if (type != TSM_COLUMN_TEXT)
        return PyFloat_FromDouble(tsm_table_real(table, row, column));
    tsm_str text;
    text.data = tsm_table_text(table, row, column, &text.size);
    return tsm_py_text(text);
}

PyObject *tsm_py_describe(PyObject *module, PyObject *handle)
{
    (void)module;
    const tsm_table *table = PyCapsule_GetPointer(handle, TABLE);
    PyObject *headings = table ? list_of(make_heading, table, 0, tsm_table_column_count(table), 0) : NULL;
    if (!headings)
        return NULL;
    return Py_BuildValue("NnNn", headings, (Py_ssize_t)tsm_table_row_count(table),
                         list_of(make_note, table, 0, tsm_table_note_count(table), 0),
                         (Py_ssize_t)tsm_diff_regressions(table));
}

PyObject *tsm_py_cells(PyObject *module, PyObject *args)
{
    (void)module;
    PyObject *handle;
    Py_ssize_t column, first, end;
    const tsm_table *table;
    if (!PyArg_ParseTuple(args, "Onnn", &handle, &column, &first, &end) ||
        !(table = PyCapsule_GetPointer(handle, TABLE)))
        return NULL;
    if ((size_t)column >= tsm_table_column_count(table) || (size_t)end > tsm_table_row_count(table) ||
        (size_t)first > (size_t)end)
        return PyErr_Format(PyExc_IndexError, "the table has no such cells");
    return list_of(make_cell, table, (size_t)first, (size_t)end, (size_t)column);
}

/* A consumer that takes the stream leaves it marked as released. */
static void free_stream(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, STREAM);
    if (stream && stream->release)
        stream->release(stream);
    free(stream);
}

PyObject *tsm_py_arrow_stream(PyObject *module, PyObject *handle)
{
    (void)module;
    const tsm_table *table = PyCapsule_GetPointer(handle, TABLE);
    if (!table)
        return NULL;
    struct ArrowArrayStream *stream = calloc(1, sizeof *stream);
    PyObject *capsule = stream ? PyCapsule_New(stream, STREAM, free_stream) : PyErr_NoMemory();
    if (!capsule) {
        free(stream);
        return NULL;
    }
    tsm_error err;
    PyThreadState *thread = PyEval_SaveThread();
    tsm_status status = tsm_table_to_arrow(table, stream, &err);
    PyEval_RestoreThread(thread);
    if (status == TSM_OK)
        return capsule;
    Py_DECREF(capsule);
    return tsm_py_raise(&err);
}

static tsm_status write_table(const tsm_table *table, const char *path, const tsm_write_options *options,
                              tsm_error *err)
{
    tsm_writer *writer = NULL;
    tsm_status status;
    if ((status = tsm_writer_open(path, options, &writer, err)) == TSM_OK &&
        (status = tsm_writer_add(writer, table, err)) == TSM_OK)
        status = tsm_writer_finish(writer, err);
    tsm_writer_free(writer);
    return status;
}

PyObject *tsm_py_write(PyObject *module, PyObject *args)
{
    (void)module;
    PyObject *handle;
    const char *path;
    Py_ssize_t width, max_rows;
    const tsm_table *table;
    if (!PyArg_ParseTuple(args, "Oynn", &handle, &path, &width, &max_rows) ||
        !(table = PyCapsule_GetPointer(handle, TABLE)))
        return NULL;
    tsm_write_options options = {
        .size = sizeof options, .format = "table", .width = (size_t)width, .max_rows = (size_t)max_rows};
    tsm_error err;
    return write_table(table, path, &options, &err) == TSM_OK ? Py_BuildValue("") : tsm_py_raise(&err);
}
