/* tracy.h: the reader of Tracy captures. docs/tracy.md says what becomes of each part of a capture. */
#ifndef TSM_READ_TRACY_TRACY_H
#define TSM_READ_TRACY_TRACY_H

#include "read/reader.h"
#include "read/tracy/signature.h"

TSM_MUST_USE tsm_status tsm_tracy_read(const tsm_pass *pass, tsm_error *err);

#endif
