/* suggest.h: finds what a mistyped word was probably meant to be. */
#ifndef TSM_BASE_SUGGEST_H
#define TSM_BASE_SUGGEST_H

#include "base/error.h"
#include "base/str.h"

/* The nearest of `choices`, or NULL if none is near enough to be a slip. */
const char *tsm_suggest(tsm_str word, const char *const *choices, size_t count);
/* Finds `word` among `choices`. Otherwise TSM_USAGE: "unknown WHAT 'word'", with the nearest choice or all of them. */
TSM_MUST_USE tsm_status tsm_choose(const char *what, tsm_str word, const char *const *choices, size_t count,
                                   size_t *index, tsm_error *err);

#endif
