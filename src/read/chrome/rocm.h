/* rocm.h: the dialects of AMD's tools, in which a slice's meaning lies in its process's name and in its arguments.
 *
 * No one sign proves a dialect, and the signs can come in any order. So they are kept from one reading to the next,
 * and a reading that learnt something too late is void. */
#ifndef TSM_READ_CHROME_ROCM_H
#define TSM_READ_CHROME_ROCM_H

#include "read/chrome/details.h"
#include "read/chrome/lanes.h"

typedef enum { TSM_ROCM_NONE, TSM_ROCM_V1, TSM_ROCM_V2, TSM_ROCM_RPD } tsm_rocm_form;

/* Set `trace` and zero the rest. Running out of memory fails the trace. */
typedef struct {
    tsm_trace *trace;
    tsm_rocm_form form;
    bool in_use; /* This reading has given some event a meaning. The reader sets it. */

    int64_t shift;
    bool learnt_late;
    unsigned signs;
    tsm_map roles;          /* By pid, and by tid or TSM_NO_STRING. */
    uint32_t first_device;  /* The string that numbers the first kernel's device, or 0. */
    bool device_was_needed; /* Before that was known. */
} tsm_rocm;

typedef struct {
    tsm_kind kind;
    int64_t start, duration; /* The caller's, unless the slice has exact ones. */
    uint32_t track;
    uint64_t launch; /* 0 where flows stand in for it. */
} tsm_rocm_slice;

/* The first entry of the list is {}. */
void tsm_rocm_note_empty_start(tsm_rocm *rocm);
void tsm_rocm_note_name(tsm_rocm *rocm, const tsm_chrome_lane *lane, tsm_track_type type, tsm_str name);
/* It is enough to show the first slice of each lane. */
void tsm_rocm_note_slice(tsm_rocm *rocm, int64_t ts, tsm_chrome_args args);
/* Ends a reading. False if it is void. */
bool tsm_rocm_finish(tsm_rocm *rocm);

/* `ts` on the clock of the slices' exact times, to within a microsecond. */
int64_t tsm_rocm_shifted(const tsm_rocm *rocm, int64_t ts);
/* Once `form` is known: fills in `slice`, whose times the caller has set. */
void tsm_rocm_read_slice(tsm_rocm *rocm, tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, tsm_str name,
                         tsm_chrome_args args, tsm_rocm_slice *slice);
void tsm_rocm_free(tsm_rocm *rocm);

#endif
