/* copies.h: notices a converted copy that lies in a folder beside its original. */
#ifndef TSM_API_COPIES_H
#define TSM_API_COPIES_H

#include "api/source.h"
#include "base/map.h"

typedef struct {
    const char *path;
    const tsm_reader *reader;
    int64_t rank;
} tsm_seen_trace;

/* Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_seen_trace) seen;
    tsm_map by_length;
    size_t suspects;
    const char *first_pair[2];
} tsm_copy_finder;

/* `source` has had a pass, and its path is borrowed. False when out of memory. */
bool tsm_copies_note(tsm_copy_finder *finder, const tsm_source *source);
void tsm_copies_warn(const tsm_copy_finder *finder, const tsm_options *options);
void tsm_copies_free(tsm_copy_finder *finder);

#endif
