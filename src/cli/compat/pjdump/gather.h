/* gather.h: keeps every row of a Paje trace by lane, since pj_dump's order is by container and not by time. */
#ifndef TSM_CLI_COMPAT_PJDUMP_GATHER_H
#define TSM_CLI_COMPAT_PJDUMP_GATHER_H

#include "api/source.h"
#include "cli/compat/pjdump/arguments.h"
#include "read/paje/decoder.h"

typedef struct {
    int64_t start, end;
    union {
        double number; /* Of a variable. */
        struct {
            uint32_t value, depth;
        } state;
        size_t text; /* Of an event or a link: all that follows its times. */
    };
} tsm_dump_row;

typedef struct {
    TSM_VEC(tsm_dump_row) rows;
    TSM_VEC(size_t) extras; /* Texts, by row of a state or a variable. Rows past its end have none. */
} tsm_dump_lane;

/* Set `arguments`, and zero the rest. */
typedef struct {
    const tsm_dump_arguments *arguments;
    const char *path; /* For messages. */
    tsm_paje_decoder *decoder;
    TSM_VEC(tsm_dump_lane) lanes; /* In step with the decoder's. */
    tsm_buf texts;                /* Each ends with '\n', and is named by its offset. The first is empty. */
    bool failed;
} tsm_dump;

TSM_MUST_USE tsm_status tsm_dump_gather(tsm_dump *dump, tsm_source *source, tsm_error *err);
/* A time from the command line as the decoder's ticks; `otherwise` if it is NULL. */
int64_t tsm_dump_ticks(const tsm_dump *dump, const char *time, int64_t otherwise);
void tsm_dump_free(tsm_dump *dump);

#endif
