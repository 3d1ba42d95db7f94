/* csvexport.h: the stand-in for tracy-csvexport. docs/tracy.md lists its options and where it differs. */
#ifndef TSM_CLI_COMPAT_CSVEXPORT_H
#define TSM_CLI_COMPAT_CSVEXPORT_H

/* `argv[0]` is the name of the command or of the link. Gives the exit status. */
int tsm_csvexport_main(int argc, char **argv);

#endif
