/* tally_layout.h: a tally in a summary. What is read is consistent enough for every function of tally.h. */
#ifndef TSM_SUMMARY_TALLY_LAYOUT_H
#define TSM_SUMMARY_TALLY_LAYOUT_H

#include "analyze/tally.h"
#include "summary/coder.h"

void tsm_code_tally(tsm_coder *c, tsm_tally *tally);

#endif
