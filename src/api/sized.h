/* sized.h: reads the public structs whose first member is their size, from callers built against any release. */
#ifndef TSM_API_SIZED_H
#define TSM_API_SIZED_H

#include "base/error.h"

#include <stddef.h>

/* Copies `given`, which may be NULL, over the zeroed `whole`. An earlier release's struct is shorter, and a later
 * one's may be longer if the rest is unused. `initializer` names the macro that the caller should have used. */
TSM_MUST_USE tsm_status tsm_copy_sized(const void *given, void *whole, size_t whole_size, const char *initializer,
                                       tsm_error *err);

#endif
