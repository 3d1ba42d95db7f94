/* line.h: what one line of Arm Compute Library's output says. */
#ifndef TSM_READ_ACL_LINE_H
#define TSM_READ_ACL_LINE_H

#include "base/str.h"

#include <stdint.h>

enum { TSM_ACL_LONGEST_LINE = 4096 };

/* The forms in which a kernel's times are printed, the most telling first. */
typedef enum { TSM_ACL_RAW, TSM_ACL_PER_KERNEL, TSM_ACL_STAMPS, TSM_ACL_DURATIONS, TSM_ACL_FORM_COUNT } tsm_acl_form;
typedef enum { TSM_ACL_QUEUED, TSM_ACL_FLUSHED, TSM_ACL_START, TSM_ACL_END, TSM_ACL_STAGE_COUNT } tsm_acl_stage;

typedef enum {
    TSM_ACL_OTHER,
    TSM_ACL_UNREADABLE, /* It begins as a measurement does, but was cut or wrapped, or is too long. */
    TSM_ACL_HEADING,    /* Of a sync or a test; the kernels' numbers begin again. */
    TSM_ACL_KERNEL,     /* The label for the per-kernel lines that follow. */
    TSM_ACL_TIME,       /* A duration is given as the time of the end. */
    TSM_ACL_WALL_CLOCK, /* These two were read at one moment. */
    TSM_ACL_DEVICE_CLOCK,
} tsm_acl_line_type;

typedef struct {
    tsm_acl_line_type type;
    tsm_acl_form form;
    tsm_acl_stage stage;
    tsm_str label;
    int64_t ns; /* -1 if it is not a usable time. */
    uint32_t iteration;
    bool is_mean; /* Of several iterations. */
} tsm_acl_line;

/* The result borrows from `text` or from `room`, which holds TSM_ACL_LONGEST_LINE bytes. A longer line is not read. */
tsm_acl_line tsm_acl_parse_line(tsm_str text, char *room);
/* False if no line of `text` can be a kernel's time. Far faster than parsing them. */
bool tsm_acl_may_hold_times(tsm_str text);

/* The parts of "node/kernel GWS[8,1,1] LWS[4,1,1] #2". Sizes that are missing are empty, and such a number is -1. */
typedef struct {
    tsm_str name, global, local;
    int64_t number;
} tsm_acl_label;

tsm_acl_label tsm_acl_parse_label(tsm_str label);

#endif
