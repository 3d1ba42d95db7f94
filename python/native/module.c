#include "native.h"

#include "base/utf8.h"

PyObject *tsm_py_text(tsm_str text)
{
    if (tsm_utf8_is_valid(text))
        return PyUnicode_FromStringAndSize(text.data, (Py_ssize_t)text.size);
    tsm_buf valid = {0};
    tsm_add_valid_utf8(&valid, text);
    PyObject *result =
        valid.failed ? PyErr_NoMemory() : PyUnicode_FromStringAndSize(valid.data, (Py_ssize_t)valid.size);
    tsm_buf_free(&valid);
    return result;
}

PyObject *tsm_py_raise(const tsm_error *err)
{
    PyObject *errors = PyErr_Occurred() ? NULL : PyImport_ImportModule("tracesum._errors");
    if (errors) {
        Py_XDECREF(PyObject_CallMethod(errors, "fail", "iN", (int)err->status, tsm_py_text(tsm_str_of(err->message))));
        Py_DECREF(errors);
    }
    return NULL;
}

static PyObject *version(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyUnicode_FromString(tsm_version());
}

static PyMethodDef functions[] = {
    {"version", version, METH_NOARGS, NULL},
    {"option_names", tsm_py_option_names, METH_NOARGS, NULL},
    {"ask", tsm_py_ask, METH_VARARGS, NULL},
    {"list_files", tsm_py_list_files, METH_O, NULL},
    {"describe", tsm_py_describe, METH_O, NULL},
    {"cells", tsm_py_cells, METH_VARARGS, NULL},
    {"arrow_stream", tsm_py_arrow_stream, METH_O, NULL},
    {"write", tsm_py_write, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tracesum._native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void); /* NOLINT(bugprone-reserved-identifier): Python picks the name. */

PyMODINIT_FUNC PyInit__native(void)
{
    return PyModuleDef_Init(&definition);
}
