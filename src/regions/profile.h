/* profile.h: streams the regions of a basic-block profile, whatever its format. Errors name the file and the line. */
#ifndef TSM_REGIONS_PROFILE_H
#define TSM_REGIONS_PROFILE_H

#include "io/input.h"
#include "regions/blocks.h"
#include "regions/sniff.h"

#include <tracesum/options.h>

enum { TSM_MOST_REGIONS = 8000000 };

/* What one block did in one region, all threads together. */
typedef struct {
    uint32_t block;        /* An index into the profile's `blocks.list`. */
    uint64_t instructions; /* Executions times size; never 0 unless a Nugget profile has no table. */
    /* Both are 0 in SimPoint vectors. The stamp is the region's instruction counter just after the block last ran. */
    uint64_t executions, stamp;
} tsm_block_use;

typedef struct {
    uint64_t number;           /* From 0, with no gaps: a region in which nothing ran is given too, with no uses. */
    uint64_t start;            /* The sum of the earlier regions' lengths. */
    uint64_t length;           /* As the file states it. With several threads that is only roughly `instructions`. */
    uint64_t instructions;     /* The sum over `uses`. */
    const tsm_block_use *uses; /* Each block that ran, once, in the order of the file. */
    size_t use_count;
} tsm_region;

typedef struct tsm_profile_reader tsm_profile_reader;

typedef struct {
    const char *path;       /* For messages: the file that is read, or "standard input". */
    const char *table_path; /* NULL if there is no table. */
    tsm_profile_format format;
    /* A block that no table lists is added when it first runs, so the list can grow while the regions are read. */
    tsm_blocks blocks;
    /* So far, and final after the last region. */
    uint64_t region_count, length, instructions; /* Each fits in an int64_t. */
    unsigned threads;                            /* The most that one region lists. */
    bool weighted; /* The file held executions times size, and the sizes were divided out. */
    tsm_profile_reader *reader;
} tsm_profile;

enum { TSM_PROFILE_TABLE_OPTIONAL = 1 }; /* Even for a Nugget profile. */

/* `paths` must be one profile, "-", or a folder that holds one. The table is `options->blocks`, or else the one that
 * lies beside the profile. `options` must be whole (see api/sized.h) and is borrowed: its threads, strictness and
 * callbacks apply, and its `output` must not be an input. Close the profile even after a failure. */
TSM_MUST_USE tsm_status tsm_profile_open(tsm_profile *profile, tsm_text_list paths, const tsm_options *options,
                                         unsigned flags, tsm_error *err);
/* The same for an input that is open at its first byte, and is now the profile's. `path` is borrowed. */
TSM_MUST_USE tsm_status tsm_profile_adopt(tsm_profile *profile, const char *path, tsm_input *input,
                                          const tsm_options *options, unsigned flags, tsm_error *err);
/* `*region` is borrowed until the next call, and NULL after the last. The end gives the warnings, and fails if nothing
 * ran in any region. */
TSM_MUST_USE tsm_status tsm_profile_next(tsm_profile *profile, const tsm_region **region, tsm_error *err);
/* False if the callback asks to stop. Reading does this on its own. */
bool tsm_profile_report_progress(const tsm_profile *profile);
/* Fails if writing to `path`, which may be NULL, would replace the profile or its table. */
TSM_MUST_USE tsm_status tsm_profile_protect(const tsm_profile *profile, const char *path, tsm_error *err);
void tsm_profile_close(tsm_profile *profile);

#endif
