/* sniff.h: tells the profiles apart by their first bytes, past a byte-order mark and log lines. */
#ifndef TSM_REGIONS_SNIFF_H
#define TSM_REGIONS_SNIFF_H

#include "base/error.h"
#include "base/str.h"

typedef enum {
    TSM_NOT_A_PROFILE,
    TSM_DENSE_PROFILE,   /* Nugget's all_output_N_threads.txt. */
    TSM_SPARSE_PROFILE,  /* Nugget's analysis-output.csv. */
    TSM_SIMPOINT_PROFILE /* The .bb of gem5 and valgrind. */
} tsm_profile_format;

typedef struct {
    tsm_profile_format format;
    size_t log_lines; /* Before the profile. 0 for SimPoint vectors, which may have other lines anywhere. */
    bool has_vectors; /* Not so for a timing run, or a thread too short for one region. */
} tsm_profile_start;

tsm_profile_start tsm_find_profile_start(tsm_str head);
tsm_profile_format tsm_sniff_profile(tsm_str head);
/* Such as "a dense Nugget profile". */
const char *tsm_describe_profile_format(tsm_profile_format format);

/* Without the blanks around it, and without a byte-order mark. */
tsm_str tsm_bare_text(tsm_str text);
/* Fails if the lines of `head` end with a carriage return alone, since they would be read as one. */
TSM_MUST_USE tsm_status tsm_check_line_ends(tsm_str head, tsm_error *err);
/* Whether `line` is a header of these three names and more, whatever a spreadsheet put around and between them. */
bool tsm_is_header(tsm_str line, const char *first, const char *second, const char *third);
/* What to expect of such a header when it is not as Nugget wrote it. */
#define TSM_PLAIN_CSV \
    "commas between the fields and no quotes, as Nugget wrote them; it was saved with semicolons, tabs or quotes"

#endif
