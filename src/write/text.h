/* text.h: makes any bytes safe to show, and measures and cuts what is shown. Nothing here follows the locale. */
#ifndef TSM_WRITE_TEXT_H
#define TSM_WRITE_TEXT_H

#include "base/utf8.h"

/* Appends `text` as valid UTF-8 on one line, with controls spelled \n, \x1b or \u202e. */
void tsm_add_visible(tsm_buf *out, tsm_str text);
/* JSON has no infinity or NaN, so those become null. */
void tsm_add_json_real(tsm_buf *out, double value);
void tsm_add_spaces(tsm_buf *out, size_t count);

/* The rest take text that tsm_add_visible made. Widths are in the columns of a terminal. */

size_t tsm_text_width(tsm_str text);
/* The longest start, or end, of `text` that fits. */
tsm_str tsm_text_head(tsm_str text, size_t width);
tsm_str tsm_text_tail(tsm_str text, size_t width);
/* Appends `text`, cut to `width` if need be. The ellipsis is followed by up to `tail_width` columns of the end. */
void tsm_add_cut(tsm_buf *out, tsm_str text, size_t width, size_t tail_width, const char *ellipsis);
/* Takes a line of at most `width` off `*text`, breaking at a space where there is one. It takes at least a character.
 */
tsm_str tsm_take_line(tsm_str *text, size_t width);

#endif
