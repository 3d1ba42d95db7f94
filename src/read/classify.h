/* classify.h: what a span's name says about it, in every format of GPU trace. */
#ifndef TSM_READ_CLASSIFY_H
#define TSM_READ_CLASSIFY_H

#include "model/trace.h"

/* For a site whose kind is set: gives device work its class, and makes "ProfilerStep#N" on a thread a step's marker.
 * `name` is the producer's, before any renaming. */
void tsm_classify_by_name(tsm_str name, tsm_site *site);
/* The kind of an operation to which the runtime gave this type, such as "KernelExecution" or "CopyHostToDevice". */
tsm_kind tsm_kind_of_operation(tsm_str type);

#endif
