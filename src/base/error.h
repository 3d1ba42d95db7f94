/* error.h: builds the one line that the user sees when something fails. */
#ifndef TSM_BASE_ERROR_H
#define TSM_BASE_ERROR_H

#include <tracesum/error.h>

#define TSM_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

void tsm_error_set(tsm_error *err, tsm_status status, const char *format, ...) TSM_PRINTF(3, 4);
/* Puts "context: " before the message. Each caller adds what only it knows. */
void tsm_error_wrap(tsm_error *err, const char *format, ...) TSM_PRINTF(2, 3);
/* Sets the message to "what: the system's words for `errno_value`". */
void tsm_error_set_errno(tsm_error *err, int errno_value, const char *format, ...) TSM_PRINTF(3, 4);

/* These yield the status. They are macros so that static analysis sees that it is never TSM_OK. */
#define tsm_fail(err, status, ...) (tsm_error_set(err, status, __VA_ARGS__), (tsm_status)(status))
#define tsm_fail_errno(err, errno_value, ...) (tsm_error_set_errno(err, errno_value, __VA_ARGS__), (tsm_status)TSM_IO)
#define tsm_fail_memory(err) tsm_fail(err, TSM_NO_MEMORY, "out of memory")
#define tsm_fail_total(err) tsm_fail(err, TSM_LIMIT, "a total passes 292 years, which is more than can be held")

/* Returns early on failure. Only for functions that hold nothing to release. */
#define TSM_TRY(call) \
    do { \
        tsm_status tried_ = (call); \
        if (tried_ != TSM_OK) \
            return tried_; \
    } while (0)

#endif
