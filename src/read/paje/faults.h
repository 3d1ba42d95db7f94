/* faults.h: what can be wrong with a line. Counts are kept here until it is known that a reading stands. */
#ifndef TSM_READ_PAJE_FAULTS_H
#define TSM_READ_PAJE_FAULTS_H

#include "model/problems.h"

/* The warnings state these. A name is copied or hashed wherever its alias is used, so it has the lower limit. */
enum { TSM_PAJE_LONGEST_LINE = 16 * 1024 * 1024, TSM_PAJE_LONGEST_NAME = 64 * 1024 };

typedef enum {
    TSM_PAJE_BEFORE_HEADER,
    TSM_PAJE_UNDECLARED,
    TSM_PAJE_LONG_LINE,
    TSM_PAJE_ZERO_BYTE,
    TSM_PAJE_FIELD_COUNT,
    TSM_PAJE_BAD_DEFINITION,
    TSM_PAJE_BAD_TIME,
    TSM_PAJE_BAD_NUMBER,
    TSM_PAJE_DECIMAL_COMMA,
    TSM_PAJE_LONG_NAME,
    TSM_PAJE_OTHER_FILE,
    TSM_PAJE_REDEFINED,
    TSM_PAJE_NO_TYPE,
    TSM_PAJE_NO_CONTAINER,
    TSM_PAJE_DESTROYED,
    TSM_PAJE_STRAGGLER,
    TSM_PAJE_MISPLACED,
    TSM_PAJE_EMPTY_POP,
    TSM_PAJE_UNPAIRED,
    TSM_PAJE_FAULT_COUNT,
    TSM_PAJE_SOUND = TSM_PAJE_FAULT_COUNT
} tsm_paje_fault;

/* Zeroed is empty. */
typedef struct {
    uint64_t count[TSM_PAJE_FAULT_COUNT], first_line[TSM_PAJE_FAULT_COUNT];
} tsm_paje_faults;

void tsm_paje_count_fault(tsm_paje_faults *faults, tsm_paje_fault fault, uint64_t line);
/* Adds `more`, whose line numbers leave out `lines_before`. */
void tsm_paje_add_faults(tsm_paje_faults *faults, const tsm_paje_faults *more, uint64_t lines_before);
void tsm_paje_report_faults(const tsm_paje_faults *faults, tsm_problems *problems);

#endif
