/* error.h: how every tracesum function reports failure. The library never prints and never exits. */
#ifndef TRACESUM_ERROR_H
#define TRACESUM_ERROR_H

#if defined(__GNUC__)
#define TSM_MUST_USE __attribute__((warn_unused_result))
#define TSM_API __attribute__((visibility("default")))
#else
#define TSM_MUST_USE
#define TSM_API
#endif

/* The numbers are stable; later releases only add to them. */
typedef enum {
    TSM_OK = 0,
    TSM_USAGE = 1,          /* An option or argument is wrong. */
    TSM_IO = 2,             /* The system refused a read or a write. */
    TSM_UNSUPPORTED = 3,    /* Not a format, or not a version, that tracesum reads. */
    TSM_TRUNCATED = 4,      /* The input ends too early. */
    TSM_CORRUPT = 5,        /* The input contradicts its format. */
    TSM_NOT_APPLICABLE = 6, /* The trace is sound, but the question does not apply to it. */
    TSM_LIMIT = 7,          /* A size or a sum is past what can be held exactly. */
    TSM_NO_MEMORY = 8,
    TSM_STOPPED = 9, /* A callback asked to stop. */
} tsm_status;

/* Filled on failure with one line that names the file, the place and the cause. */
typedef struct {
    tsm_status status;
    char message[2048];
} tsm_error;

#endif
