/* aligned.h: what the two layouts of aligned text share. Text that is passed here comes from tsm_add_visible. */
#ifndef TSM_WRITE_ALIGNED_H
#define TSM_WRITE_ALIGNED_H

#include "write/cell.h"
#include "write/format.h"
#include "write/text.h"

enum { TSM_GAP = 2 }; /* Between columns. */

typedef enum { TSM_STYLE_PLAIN, TSM_STYLE_HEADING, TSM_STYLE_FAINT, TSM_STYLE_BAR } tsm_style;

void tsm_add_grid(tsm_printer *printer, const tsm_table *page);
/* Appends a sentence that names the columns for which the screen had no room, if there are any. */
void tsm_add_columns_left(tsm_buf *out, const tsm_printer *printer, const tsm_table *page);
void tsm_add_sections(tsm_printer *printer, const tsm_table *page, size_t width);

/* A cell as it is shown whole, borrowed from the printer until the next. */
tsm_str tsm_aligned_cell(tsm_printer *printer, const tsm_table *page, size_t row, size_t column);
/* `text` in at most `width` columns, borrowed from the printer until the next. */
tsm_str tsm_fit_text(tsm_printer *printer, tsm_str text, size_t width, bool is_name);

/* These append to the printer's text. */

void tsm_put_styled(tsm_printer *printer, tsm_str text, tsm_style style);
/* Padded to `width`, on the left if it is a number. */
void tsm_put_padded(tsm_printer *printer, tsm_str text, size_t width, bool is_number, tsm_style style);
/* Always `width` columns, all of them filled at 100. */
void tsm_put_bar(tsm_printer *printer, const tsm_cell *percent, size_t width);
/* Always `width` columns, shared among the TSM_SHOW_PART columns. */
void tsm_put_stack(tsm_printer *printer, const tsm_table *page, size_t row, size_t total_column, size_t width);
void tsm_put_stack_legend(tsm_printer *printer, const tsm_table *page);
/* Continues a line that has reached `indent`, and ends it. Further lines are indented as far. */
void tsm_put_wrapped(tsm_printer *printer, tsm_str text, size_t indent, size_t width, tsm_style style);
/* Drops the spaces at the end of the line, and ends it. */
void tsm_end_line(tsm_printer *printer);

#endif
