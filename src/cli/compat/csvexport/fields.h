/* fields.h: CSV with any separator, quoted only where a reader would otherwise split a field or end the line. */
#ifndef TSM_CLI_COMPAT_CSVEXPORT_FIELDS_H
#define TSM_CLI_COMPAT_CSVEXPORT_FIELDS_H

#include "base/buf.h"

/* Each of these appends one field, and then the separator, or a line end if it is the `last`. */
void tsm_field_text(tsm_buf *out, tsm_str separator, tsm_str text, bool last);
void tsm_field_int(tsm_buf *out, tsm_str separator, int64_t value, bool last);
/* Six decimals, as "%f" gives. */
void tsm_field_fixed(tsm_buf *out, tsm_str separator, double value, bool last);
/* Six decimals if they read back as `value`, otherwise as many digits as do. */
void tsm_field_exact(tsm_buf *out, tsm_str separator, double value, bool last);
/* Appends the comma-separated `names` as a line. */
void tsm_field_header(tsm_buf *out, tsm_str separator, const char *names);

#endif
