/* arguments.h: tracy-csvexport's command line. */
#ifndef TSM_CLI_COMPAT_CSVEXPORT_ARGUMENTS_H
#define TSM_CLI_COMPAT_CSVEXPORT_ARGUMENTS_H

#include "base/error.h"
#include "base/str.h"

/* Of several that are asked for, the later one here wins. */
typedef enum {
    TSM_EXPORT_STATISTICS,
    TSM_EXPORT_ZONES,
    TSM_EXPORT_GPU_ZONES,
    TSM_EXPORT_MESSAGES,
    TSM_EXPORT_VERSION,
    TSM_EXPORT_HELP,
} tsm_export_mode;

typedef struct {
    tsm_export_mode mode;
    const char *path;
    tsm_str filter, separator;
    bool match_case;
    bool self, plots; /* These and `percentile` are set only in the modes that they apply to. */
    int percentile;   /* 1 to 99, or 0 for no truncated mean. */
} tsm_export_arguments;

extern const char tsm_export_help[];

/* The result borrows from `argv`. */
TSM_MUST_USE tsm_status tsm_export_parse(int argc, char **argv, tsm_export_arguments *out, tsm_error *err);

#endif
