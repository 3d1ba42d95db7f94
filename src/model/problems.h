/* problems.h: counts what a reader or an analysis had to repair or leave out, so that each kind is told once. */
#ifndef TSM_MODEL_PROBLEMS_H
#define TSM_MODEL_PROBLEMS_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/vec.h"

typedef enum {
    TSM_LOST,     /* A record was lost or skipped: a warning, and an error under --strict. */
    TSM_REPAIRED, /* Every record was kept, but something was guessed or is suspect: a warning. */
    TSM_REMARK,   /* Nothing is wrong; only the overview mentions it. */
} tsm_severity;

/* Give it static storage: its address is its identity. The texts follow the count, as in "3 events have no time". */
typedef struct {
    tsm_severity severity;
    const char *one, *many;
} tsm_problem_type;

typedef struct {
    const char *unit; /* "byte", "line", "row"; NULL if there is no place. */
    uint64_t number;
} tsm_place;

#define TSM_AT_BYTE(offset) ((tsm_place){"byte", (offset)})
#define TSM_AT_LINE(line) ((tsm_place){"line", (line)})
#define TSM_NOWHERE ((tsm_place){NULL, 0})

typedef struct {
    const tsm_problem_type *type; /* NULL for one that is only `text`. */
    const char *text;
    tsm_severity severity;
    uint64_t count; /* The most that any one pass met. */
    uint64_t count_this_pass;
    tsm_place first;
} tsm_problem;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_problem) list;
    tsm_arena texts;
    bool failed; /* Sticky: memory ran out. */
} tsm_problems;

/* Adds `count`, which may be 0, and keeps the lowest place. */
void tsm_problems_count(tsm_problems *problems, const tsm_problem_type *type, uint64_t count, tsm_place place);
/* A problem that happens once and needs its own words. The same words twice are one problem. */
void tsm_problems_say(tsm_problems *problems, tsm_severity severity, const char *format, ...) TSM_PRINTF(3, 4);
/* A problem in the words that tsm_problem_describe once gave. */
void tsm_problems_restore(tsm_problems *problems, tsm_severity severity, tsm_str text);
/* Appends those of `from`, starting at index `first`. It borrows their texts. */
void tsm_problems_copy(tsm_problems *problems, const tsm_problems *from, size_t first);
/* The same records are about to be read again, and must not be counted twice. */
void tsm_problems_begin_pass(tsm_problems *problems);
/* Forgets a problem that an abandoned pass counted wrongly. */
void tsm_problems_forget(tsm_problems *problems, const tsm_problem_type *type);
void tsm_problem_describe(const tsm_problem *problem, tsm_buf *out);
void tsm_problems_free(tsm_problems *problems);

#endif
