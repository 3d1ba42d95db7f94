/* options.c: fills tsm_options from a dict. The compiler supplies each field's place and type. */
#include "native.h"

#include "base/macros.h"

typedef enum { FLAG, COUNT, TEXT, LIST } field_type;

typedef struct {
    const char *name;
    size_t offset;
    field_type type;
} field;

/* clang-format off */
#define FIELD(name) {#name, offsetof(tsm_options, name), \
    _Generic((tsm_options){0}.name, bool: FLAG, size_t: COUNT, const char *: TEXT, tsm_text_list: LIST)}

/* A test compares this with options.h. */
static const field fields[] = {
    FIELD(output), FIELD(threads), FIELD(strict),
    FIELD(filter), FIELD(regex), FIELD(exclude), FIELD(kind), FIELD(track),
    FIELD(from), FIELD(to), FIELD(frames), FIELD(within), FIELD(align), FIELD(time_unit),
    FIELD(demangle), FIELD(short_names), FIELD(renames), FIELD(sort), FIELD(top),
    FIELD(exact), FIELD(self), FIELD(links),
    FIELD(by), FIELD(percentiles), FIELD(truncated_mean), FIELD(budget), FIELD(scope),
    FIELD(classes), FIELD(sequential), FIELD(metric), FIELD(versus), FIELD(changed), FIELD(fail_on_new),
    FIELD(per), FIELD(min_change), FIELD(min_delta), FIELD(fail_above), FIELD(stamps), FIELD(method),
    FIELD(blocks), FIELD(warmup),
    FIELD(rule), FIELD(length), FIELD(window), FIELD(out_dir), FIELD(name), FIELD(only),
    FIELD(fit_weights), FIELD(k), FIELD(max_k), FIELD(target_error), FIELD(simpoints), FIELD(weights),
};
/* clang-format on */

static bool read_text(PyObject *bytes, tsm_arena *arena, const char **out)
{
    char *text;
    if (PyBytes_AsStringAndSize(bytes, &text, NULL) != 0) /* Which refuses a NUL. */
        return false;
    return (*out = tsm_arena_copy(arena, tsm_str_of(text)).data) || PyErr_NoMemory();
}

bool tsm_py_read_list(PyObject *list, tsm_arena *arena, tsm_text_list *out)
{
    Py_ssize_t count = PyList_Size(list);
    if (count < 0)
        return false;
    const char **items = tsm_arena_alloc(arena, ((size_t)count + 1) * sizeof *items);
    if (!items) {
        PyErr_NoMemory();
        return false;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!read_text(PyList_GetItem(list, i), arena, &items[i]))
            return false;
    }
    *out = (tsm_text_list){items, (size_t)count};
    return true;
}

static bool read_field(field_type type, PyObject *value, tsm_arena *arena, void *out)
{
    if (type == TEXT)
        return read_text(value, arena, out);
    if (type == LIST)
        return tsm_py_read_list(value, arena, out);
    if (type == COUNT)
        *(size_t *)out = PyLong_AsSize_t(value);
    else
        *(bool *)out = PyObject_IsTrue(value) == 1;
    return !PyErr_Occurred();
}

bool tsm_py_read_options(PyObject *given, tsm_arena *arena, tsm_options *out)
{
    for (size_t i = 0; i < TSM_COUNT(fields); i++) {
        PyObject *value = PyDict_GetItemString(given, fields[i].name);
        if (value && !read_field(fields[i].type, value, arena, (char *)out + fields[i].offset))
            return false;
    }
    return true;
}

PyObject *tsm_py_option_names(PyObject *module, PyObject *unused)
{
    static const char *const types[] = {[FLAG] = "flag", [COUNT] = "count", [TEXT] = "text", [LIST] = "list"};
    (void)module, (void)unused;
    PyObject *names = PyDict_New();
    for (size_t i = 0; names && i < TSM_COUNT(fields); i++) {
        PyObject *type = PyUnicode_FromString(types[fields[i].type]);
        if (!type || PyDict_SetItemString(names, fields[i].name, type) != 0)
            Py_CLEAR(names);
        Py_XDECREF(type);
    }
    return names;
}
