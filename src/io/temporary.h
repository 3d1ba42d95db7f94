/* temporary.h: scratch files that have no name, so that nothing is left however the process ends. */
#ifndef TSM_IO_TEMPORARY_H
#define TSM_IO_TEMPORARY_H

/* TMPDIR, or /tmp. */
const char *tsm_temporary_folder(void);
/* A descriptor for reading and writing, or -1 with errno set. */
int tsm_open_nameless_file(void);

#endif
