/* formats.h: tells what a file is from its first bytes: a trace, a summary, or something that can be named. */
#ifndef TSM_API_FORMATS_H
#define TSM_API_FORMATS_H

#include "read/reader.h"

/* TSM_UNSUPPORTED, with what the file seems to be instead, if no reader knows it. */
TSM_MUST_USE tsm_status tsm_pick_reader(tsm_str head, const tsm_reader **out, tsm_error *err);
/* True only for what no question could have written as its result. */
bool tsm_is_surely_trace(tsm_str head);

#endif
