/* locate.h: finds a profile in a folder, and the block table that goes with it. Paths are copied into `arena`. */
#ifndef TSM_REGIONS_LOCATE_H
#define TSM_REGIONS_LOCATE_H

#include "base/arena.h"
#include "regions/profile.h"

/* The one profile in or below `folder`. None, or several, is an error. */
TSM_MUST_USE tsm_status tsm_locate_profile(const char *folder, tsm_arena *arena, const char **path, tsm_error *err);
/* The table beside the profile, or else the one in or below `folder`, which may be NULL. `*table` is NULL if there is
 * none, and several are an error. Valgrind's map is known by its name, since many runs can share a folder. */
TSM_MUST_USE tsm_status tsm_locate_table(const char *profile, tsm_profile_format format, const char *folder,
                                         tsm_arena *arena, const char **table, tsm_error *err);

#endif
