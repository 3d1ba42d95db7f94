/* native.h: the module tracesum._native, which _native.pyi describes. It keeps to Python's stable ABI, so one build
 * serves every later Python. A function that fails has set an exception. */
#ifndef TSM_PYTHON_NATIVE_H
#define TSM_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x03090000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "base/arena.h"

#include <tracesum/tracesum.h>

/* Sets the exception for `err`, unless a callback has set its own, and gives NULL. */
PyObject *tsm_py_raise(const tsm_error *err);
/* With U+FFFD for each bad byte, as in the Arrow stream. */
PyObject *tsm_py_text(tsm_str text);

/* These copy into `arena`, since other threads may change the originals while the library runs. */
bool tsm_py_read_list(PyObject *list, tsm_arena *arena, tsm_text_list *out);
bool tsm_py_read_options(PyObject *given, tsm_arena *arena, tsm_options *out);
PyObject *tsm_py_option_names(PyObject *module, PyObject *unused);

PyObject *tsm_py_ask(PyObject *module, PyObject *args);
PyObject *tsm_py_list_files(PyObject *module, PyObject *paths);

/* Takes over `table`, even if it fails. */
PyObject *tsm_py_wrap_table(tsm_table *table);
PyObject *tsm_py_describe(PyObject *module, PyObject *handle);
PyObject *tsm_py_cells(PyObject *module, PyObject *args);
PyObject *tsm_py_arrow_stream(PyObject *module, PyObject *handle);
PyObject *tsm_py_write(PyObject *module, PyObject *args);

#endif
