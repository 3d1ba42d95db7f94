/* name.h: shortens the name of a function or kernel, giving up its least telling parts first. */
#ifndef TSM_WRITE_NAME_H
#define TSM_WRITE_NAME_H

#include "base/buf.h"

/* Appends `name`, which tsm_add_visible made, in at most `width` columns. From a C++ name go, as far as needed, the
 * return type and parameters, the detail of template arguments, and namespaces. Only then is a name cut. */
void tsm_add_short_name(tsm_buf *out, tsm_str name, size_t width, const char *ellipsis);

#endif
