/* regex.h: the user's regular expressions, in Perl's syntax. One thread at a time may use one. */
#ifndef TSM_BASE_REGEX_H
#define TSM_BASE_REGEX_H

#include "base/buf.h"

typedef struct tsm_regex tsm_regex;

/* TSM_USAGE if the pattern is wrong; the message starts with `option`, which is borrowed. */
TSM_MUST_USE tsm_status tsm_regex_new(const char *option, tsm_str pattern, tsm_regex **out, tsm_error *err);
/* Matches `text` itself, in any letter case of any alphabet; only of ASCII, if `text` is not UTF-8. */
TSM_MUST_USE tsm_status tsm_regex_new_any_case(const char *option, tsm_str text, tsm_regex **out, tsm_error *err);
/* True if it matches anywhere in `text`. */
bool tsm_regex_finds(tsm_regex *regex, tsm_str text);
/* Appends `text` with every match replaced. In `replacement`, \1 or $1 is a group, and \\ or $$ the sign itself. */
void tsm_regex_replace(tsm_regex *regex, tsm_str text, tsm_str replacement, tsm_buf *out);
/* TSM_USAGE if `replacement` names a group that the pattern does not have. */
TSM_MUST_USE tsm_status tsm_regex_check_replacement(const tsm_regex *regex, tsm_str replacement, tsm_error *err);
/* Fails if some search gave up, so that it was taken for no match. Accepts NULL. */
TSM_MUST_USE tsm_status tsm_regex_check(const tsm_regex *regex, tsm_error *err);
void tsm_regex_free(tsm_regex *regex); /* Accepts NULL. */

#endif
