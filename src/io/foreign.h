/* foreign.h: names what people are handed in place of a trace or a profile, in words that follow "it is". */
#ifndef TSM_IO_FOREIGN_H
#define TSM_IO_FOREIGN_H

#include "base/str.h"

/* NULL unless a magic number proves it. Ask before any reader guesses: a tar archive may hold a trace's text. */
const char *tsm_describe_wrapping(tsm_str head);
/* The same, and then guesses; for a file that no reader knows. */
const char *tsm_describe_unreadable(tsm_str head);

#endif
