/* document.h: follows the text around the events: the brackets, the other top-level keys, and damage.
 * It is fed one window after another, and holds on to nothing that it has passed. */
#ifndef TSM_READ_CHROME_DOCUMENT_H
#define TSM_READ_CHROME_DOCUMENT_H

#include "read/chrome/dialect.h"
#include "read/chrome/event.h"

#include <inttypes.h>

/* A format, for a document's `comma_offset`. */
#define TSM_CHROME_COMMA_MESSAGE \
    "events cannot be read where a number has a comma in it (first at byte %" PRIu64 \
    "); run the traced program with LC_ALL=C"

typedef enum {
    TSM_CHROME_OUTSIDE,
    TSM_CHROME_IN_LOG, /* Text before the trace. */
    TSM_CHROME_AT_MEMBER,
    TSM_CHROME_SKIPPING, /* A top-level value of no interest. */
    TSM_CHROME_AT_EVENT,
    TSM_CHROME_SEARCHING, /* For the next event, after damage. */
    TSM_CHROME_FOREIGN,   /* This is no trace. */
} tsm_chrome_stage;

typedef enum { TSM_CHROME_LINES, TSM_CHROME_ARRAY, TSM_CHROME_OBJECT } tsm_chrome_form;

/* `json` is the window that the events' views lie in. */
typedef void (*tsm_chrome_taker)(void *context, tsm_chrome_batch *batch, const tsm_json *json);

/* Set the first three and zero the rest. */
typedef struct {
    tsm_chrome_dialect *dialect;
    tsm_chrome_taker take;
    void *context;

    tsm_chrome_stage stage;
    tsm_chrome_form form;
    uint64_t lists;        /* Of events, begun so far. */
    uint64_t lists_before; /* The object that is being read. */
    uint64_t depth;        /* Within a value that is being skipped. */
    bool in_string;
    uint64_t damage_offset;
    bool damage_is_cut;
    uint64_t wasted;       /* Bytes that were read as part of an event that proved to be none. */
    uint64_t comma_offset; /* Of the first comma in a number, or 0. */
    bool has_preamble;     /* Something came before the first list or its object, */
    bool is_log;           /* and not all of that was JSON. */
    bool is_cut;           /* Known once the document has ended. */
} tsm_chrome_document;

/* Reads the window from its start, passing its events on through `batch`, and gives the place from which the next
 * window must begin. It stops there for want of text, or because an event begins at or after `limit`. */
const char *tsm_chrome_document_read(tsm_chrome_document *document, tsm_chrome_window *window, const char *limit,
                                     tsm_chrome_batch *batch);
/* Passes on events that were parsed from `json`. */
void tsm_chrome_document_pass_on(tsm_chrome_document *document, tsm_chrome_batch *batch, tsm_json json);
/* Counts what the end of the file, `size` bytes in, left open. */
void tsm_chrome_document_end(tsm_chrome_document *document, uint64_t size);

#endif
