/* print.h: writes a gathered export. */
#ifndef TSM_CLI_COMPAT_CSVEXPORT_PRINT_H
#define TSM_CLI_COMPAT_CSVEXPORT_PRINT_H

#include "cli/compat/csvexport/gather.h"
#include "io/output.h"

/* Puts the export's locations and points in order first, so nothing can be added afterwards. */
TSM_MUST_USE tsm_status tsm_export_print(tsm_export *export, unsigned threads, tsm_output *output, tsm_error *err);

/* Its parts. The first appends the fields that follow the name, the file and the line. */
void tsm_export_add_statistics(const tsm_export *export, const tsm_export_location *location, tsm_buf *out);
TSM_MUST_USE tsm_status tsm_export_print_zones(const tsm_export *export, unsigned threads, tsm_output *output,
                                               tsm_error *err);
/* Appends the fields that name a location. */
void tsm_export_add_location(const tsm_export *export, const tsm_export_location *location, tsm_buf *out);

#endif
