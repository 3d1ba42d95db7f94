/* demangle.h: turns "_Z3addPfi" into "add(float*, int)" with the system's C++ runtime, which is loaded only once a
 * mangled name is met. Zeroed is ready. One thread at a time. */
#ifndef TSM_BASE_DEMANGLE_H
#define TSM_BASE_DEMANGLE_H

#include "base/buf.h"
#include "base/string_pool.h"

typedef struct {
    bool tried;
    void *library;
    char *(*demangle)(const char *name, char *buffer, size_t *size, int *status); /* NULL if it is not installed. */
} tsm_cpp_runtime;

typedef struct {
    tsm_cpp_runtime runtimes[2];
    tsm_string_pool asked, answers;
    TSM_VEC(uint32_t) answer_of; /* By id in `asked`; 0 if the name stays as it is. */
    tsm_buf symbol, probe, answer;
    bool failed; /* Sticky: memory ran out. */
} tsm_demangler;

/* Replaces `*name` with text that lasts as long as the demangler. False, leaving it alone, if it is not mangled, if no
 * runtime can read it, or if it might grow without bound. */
bool tsm_demangle(tsm_demangler *demangler, tsm_str *name);
void tsm_demangler_free(tsm_demangler *demangler);

#endif
