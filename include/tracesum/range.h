/* range.h: names stretches of a program's time for `tracesum record`.
 *
 *     tsm_range_begin("upload");
 *     ...
 *     tsm_range_end();
 *
 * Copy this file or include it; there is nothing to link. When the program is not being recorded, a call tests one
 * pointer. With TSM_NO_RANGES defined, or anywhere but Linux, it compiles to nothing. */
#ifndef TRACESUM_RANGE_H
#define TRACESUM_RANGE_H

#if defined(__linux__) && defined(__GNUC__) && !defined(TSM_NO_RANGES)

#include <dlfcn.h>
#include <errno.h>

/* Weak, so that a C library that keeps them elsewhere still links. A set-user-ID program gets no variable. */
#ifdef __cplusplus
extern "C" {
#endif
static void *tsm_range_dlopen_(const char *, int) __attribute__((weakref("dlopen")));
static void *tsm_range_dlsym_(void *, const char *) __attribute__((weakref("dlsym")));
static char *tsm_range_getenv_(const char *) __attribute__((weakref("secure_getenv")));
#ifdef __cplusplus
}
#endif

typedef void (*tsm_range_hook_)(const char *name);

static inline tsm_range_hook_ tsm_range_find_(void)
{
    int saved = errno;
    const char *path = tsm_range_getenv_ ? tsm_range_getenv_("TRACESUM_RECORDER") : 0;
    void *library = path && tsm_range_dlopen_ && tsm_range_dlsym_ ? tsm_range_dlopen_(path, RTLD_LAZY) : 0;
    void *symbol = library ? tsm_range_dlsym_(library, "tsm_recorder_range") : 0;
    tsm_range_hook_ hook;
    __builtin_memcpy(&hook, &symbol, sizeof hook);
    errno = saved;
    return hook;
}

static inline void tsm_range_call_(const char *name)
{
    static tsm_range_hook_ hook = tsm_range_call_; /* Until the first call has looked. */
    tsm_range_hook_ found = __atomic_load_n(&hook, __ATOMIC_ACQUIRE);
    if (__builtin_expect(!found, 1))
        return;
    if (found == tsm_range_call_) {
        found = tsm_range_find_();
        __atomic_store_n(&hook, found, __ATOMIC_RELEASE);
    }
    if (found)
        found(name);
}

#else

static inline void tsm_range_call_(const char *name)
{
    (void)name;
}

#endif

/* Ranges nest within a thread. The name is copied. */
static inline void tsm_range_begin(const char *name)
{
    tsm_range_call_(name ? name : "");
}

/* Ends this thread's innermost range, if it has one. */
static inline void tsm_range_end(void)
{
    tsm_range_call_(0);
}

#endif
