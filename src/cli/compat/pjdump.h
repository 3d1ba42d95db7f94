/* pjdump.h: stands in for PajeNG's pj_dump. docs/paje.md lists the differences. */
#ifndef TSM_CLI_COMPAT_PJDUMP_H
#define TSM_CLI_COMPAT_PJDUMP_H

/* Gives the exit status. */
int tsm_pjdump_main(int argc, char **argv);

#endif
