/* arguments.h: pj_dump's command line. */
#ifndef TSM_CLI_COMPAT_PJDUMP_ARGUMENTS_H
#define TSM_CLI_COMPAT_PJDUMP_ARGUMENTS_H

#include "base/error.h"

#include <stdbool.h>

typedef struct {
    const char *path;
    const char *start, *end, *stop; /* Numbers in the file's unit, or NULL. */
    int decimals;
    bool extras, header, tree, quiet, help, version;
} tsm_dump_arguments;

extern const char tsm_dump_help[];

TSM_MUST_USE tsm_status tsm_dump_parse(int argc, char **argv, tsm_dump_arguments *out, tsm_error *err);

#endif
