/* stamp_row.h: the text of a table of stamps, as programs and spreadsheets save it. */
#ifndef TSM_READ_RECORDING_STAMP_ROW_H
#define TSM_READ_RECORDING_STAMP_ROW_H

#include "model/problems.h"

/* Those before TSM_STAMP_SUBMIT must be there. */
typedef enum {
    TSM_STAMP_BEFORE,
    TSM_STAMP_AFTER,
    TSM_STAMP_QUEUED,
    TSM_STAMP_START,
    TSM_STAMP_END,
    TSM_STAMP_SUBMIT,
    TSM_STAMP_SEEN,
    TSM_STAMP_DEVICE,
    TSM_STAMP_NAME,
    TSM_STAMP_COLUMNS
} tsm_stamp_column;

typedef struct {
    char separator, line_end;
    uint64_t header_line; /* From 1. */
    size_t field_count, known_count;
    struct {
        size_t field;
        tsm_stamp_column column;
    } known[TSM_STAMP_COLUMNS];     /* From left to right. */
    const char *missing, *repeated; /* The name of such a column, or NULL. */
} tsm_stamp_layout;

typedef struct {
    uint64_t numbers[TSM_STAMP_NAME]; /* 0 where there is none. */
    tsm_str name;                     /* Its quotes are still doubled. */
} tsm_stamp_row;

/* Looks for the header among the first lines. False if there is nothing like one. */
bool tsm_find_stamp_layout(tsm_str head, tsm_stamp_layout *layout);
/* True if the line has only separators and spaces, as a spreadsheet's empty row has. */
bool tsm_stamp_line_is_blank(const tsm_stamp_layout *layout, tsm_str line);
/* Gives what is wrong with the line, or NULL. */
const tsm_problem_type *tsm_parse_stamp_row(const tsm_stamp_layout *layout, tsm_str line, tsm_stamp_row *row);

#endif
