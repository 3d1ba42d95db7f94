/* file.h: lets SQLite read a trace's bytes, and nothing else.
 *
 * SQLite's own file layer needs a path, takes locks, and makes or replays files beside a database even to read it.
 * This one has no way to write. It also serves a file that has no name, and one that is cut off. */
#ifndef TSM_READ_SQLITE_FILE_H
#define TSM_READ_SQLITE_FILE_H

#include "read/reader.h"

#include <sqlite3.h>

typedef struct tsm_db_file tsm_db_file;

/* Copies the input to a nameless file unless it is a plain one; the input must outlast the result. What is amiss with
 * the file goes to the trace's problems, and sets its `cut_off`. */
TSM_MUST_USE tsm_status tsm_db_file_open(const tsm_pass *pass, tsm_db_file **out, tsm_error *err);
/* As sqlite3_open_v2; each connection may have its own thread. A page past the end of the file reads as SQLITE_CORRUPT.
 */
int tsm_db_file_connect(tsm_db_file *file, sqlite3 **connection);
/* The system's refusal behind an SQLITE_IOERR, or NULL. */
const tsm_error *tsm_db_file_error(const tsm_db_file *file);
uint64_t tsm_db_file_size(const tsm_db_file *file);
/* True if the file or its log was written to since it was opened. */
bool tsm_db_file_changed(const tsm_db_file *file);
void tsm_db_file_close(tsm_db_file *file); /* After its connection. Accepts NULL. */

#endif
