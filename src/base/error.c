#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(tsm_error *err, const char *text)
{
    size_t used = strlen(err->message);
    size_t size = strnlen(text, sizeof err->message - 1 - used);
    memcpy(err->message + used, text, size);
    err->message[used + size] = '\0';
}

void tsm_error_set(tsm_error *err, tsm_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    err->status = status;
}

void tsm_error_wrap(tsm_error *err, const char *format, ...)
{
    tsm_error cause = *err;
    va_list args;
    va_start(args, format);
    /* Half the room at most, so that a very long path cannot push the cause out. */
    vsnprintf(err->message, sizeof err->message / 2, format, args);
    va_end(args);
    append(err, ": ");
    append(err, cause.message);
}

void tsm_error_set_errno(tsm_error *err, int errno_value, const char *format, ...)
{
    char words[128] = "";
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message - sizeof words, format, args);
    va_end(args);
    err->status = TSM_IO;
    append(err, ": ");
#ifdef __GLIBC__
    append(err, strerror_r(errno_value, words, sizeof words));
#else
    append(err, strerror_r(errno_value, words, sizeof words) == 0 ? words : "unknown error");
#endif
}
