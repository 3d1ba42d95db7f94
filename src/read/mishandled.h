/* mishandled.h: binary traces that were treated as text: captured together with log lines, or converted on the way. */
#ifndef TSM_READ_MISHANDLED_H
#define TSM_READ_MISHANDLED_H

#include "io/input.h"
#include "model/problems.h"

/* Moves `*at` past the line of `head` that begins there. False if that is no whole line of text. */
bool tsm_next_log_line(tsm_str head, size_t *at);
/* Reads past `size` bytes, which may be 0, and warns of them. */
TSM_MUST_USE tsm_status tsm_skip_log(tsm_input *input, size_t size, tsm_problems *problems, tsm_error *err);

extern const char tsm_sign_of_encoding[];
/* What seems to have been done to binary data, as a clause, or NULL. Ask only of data that does not parse. */
const char *tsm_signs_of_text_mode(tsm_str head);
TSM_MUST_USE tsm_status tsm_refuse_text_mode(const char *format_name, const char *signs, tsm_error *err);

#endif
