/* convert.h: for a caller that must know, before long work, whether tsm_convert will take its arguments. */
#ifndef TSM_API_CONVERT_H
#define TSM_API_CONVERT_H

#include "base/error.h"

TSM_MUST_USE tsm_status tsm_convert_check_name(const char *path, const char *format, tsm_error *err);

#endif
