/* opening.h: finds a Paje header among a file's first bytes, and how its lines end. */
#ifndef TSM_READ_PAJE_OPENING_H
#define TSM_READ_PAJE_OPENING_H

#include "base/str.h"

typedef struct {
    size_t offset;     /* Of the '%' of the first %EventDef. A program's log may come before it. */
    bool ends_in_cr;   /* Its lines end with a carriage return alone. */
    bool follows_text; /* Other than comments. */
} tsm_paje_opening;

/* False if there is no header. */
bool tsm_paje_find_opening(tsm_str head, tsm_paje_opening *out);

#endif
