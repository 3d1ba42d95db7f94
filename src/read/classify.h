/* classify.h: what names mean, and what unnamed tracks are called, in every format of GPU trace. */
#ifndef TSM_READ_CLASSIFY_H
#define TSM_READ_CLASSIFY_H

#include "model/events.h"

/* For a site whose kind is set: gives device work its class, and makes "ProfilerStep#N" on a thread a step's marker.
 * `name` is the producer's, before any renaming. */
void tsm_classify_by_name(tsm_str name, tsm_site *site);
/* The kind of an operation to which the runtime gave this type, such as "KernelExecution" or "CopyHostToDevice". */
tsm_kind tsm_kind_of_operation(tsm_str type);
/* For a communication kernel: its operation and its group of ranks, where the arguments say. False for a send or a
 * receive, which has only one partner. */
bool tsm_name_collective(tsm_str kernel, const tsm_detail *detail, tsm_str *name, tsm_buf *group);
/* Calls each device and queue that has no name "GPU 0" or "stream 7". */
void tsm_name_device_tracks(tsm_trace *trace);

#endif
