/* request.h: what every question shares: the caller's options, checked, and a walk over the traces they name. */
#ifndef TSM_API_REQUEST_H
#define TSM_API_REQUEST_H

#include "analyze/device_work.h"
#include "api/source.h"
#include "io/folder.h"
#include "model/order.h"
#include "summary/container.h"
#include "summary/digest.h"

/* One trace while it is being asked about. */
typedef struct {
    tsm_source source;
    tsm_selection selection;
    tsm_device_work work; /* Joined, if the visitor needs it. */
    void *state;          /* The visitor's own. */
    tsm_summary *summary; /* The file, if it is a summary. Visitors see only its records, each as a subject. */
    /* Of such a record, whose source has only a trace and whose work has only its counts. See figures.h. */
    tsm_digest *digest;
    const char *summary_path;
} tsm_subject;

/* Passes `status` on, naming the trace in a failure that came from an analysis. */
TSM_MUST_USE tsm_status tsm_subject_blame(const tsm_subject *subject, tsm_status status, tsm_error *err);

bool tsm_subject_has_work(const tsm_subject *subject);
/* Counts what could not be joined among the trace's problems, and fails if it has no device work. */
TSM_MUST_USE tsm_status tsm_subject_require_work(const tsm_subject *subject, tsm_error *err);
/* Fails for an export of several traces, whose figures would pass for those of one rank. */
TSM_MUST_USE tsm_status tsm_subject_require_one_trace(const tsm_subject *subject, tsm_error *err);

typedef struct {
    tsm_options options; /* Whole, whichever release the caller was built against. */
    tsm_criteria criteria;
    tsm_text_list paths;
    tsm_file_list files;
    bool several;     /* More than one path, a folder, or a summary that turns out to hold several traces. */
    tsm_table *table; /* The answer; it starts with no columns. */
    tsm_order order;
    /* If a visit found no trace but met a basic-block profile: its path and, unless it lay in a folder, its input. */
    const char *profile_path;
    tsm_input *profile_input;
} tsm_request;

typedef enum { TSM_REFUSES_SUMMARIES, TSM_READS_SUMMARIES, TSM_COPIES_SUMMARIES } tsm_summary_use;

typedef struct {
    /* Runs the question's passes. If this fails for one file of several, the file is left out and the others
     * are still asked, so it must change nothing that outlasts the subject. May be NULL. */
    tsm_status (*read)(void *context, tsm_subject *subject, tsm_error *err);
    /* Adds what was read to the answer. A failure here ends the question. */
    tsm_status (*keep)(void *context, tsm_subject *subject, tsm_error *err);
    /* Releases what `read` made, whether or not it was kept. It is given the subject's `state` if there is one, and
     * otherwise `context`; only then may it be NULL. */
    void (*release)(void *context);
    void *context;
    /* If not 0, each subject has this many zeroed bytes of `state`. `read` then runs for several files at once, on any
     * thread, and must change nothing else. Settling always runs that way; `keep` never does. */
    size_t state_size;
    bool writes_trace;      /* So its output may replace one that is not an input. */
    bool ignores_ranks;     /* The files are not one job, so a repeated or missing rank is worth no warning. */
    bool settle_first;      /* The trace is to be settled, and its zero known, before `read`. A window implies this. */
    bool needs_device_work; /* It is gathered in the settling pass, which this implies. */
    unsigned range_kinds;   /* See tsm_device_work. */
    bool reads_no_more;     /* The settling pass is the only one. */
    /* Gives a sink that the settling pass feeds too. It can restart and needs no nesting. May be NULL. */
    tsm_sink (*settling_sink)(void *context, tsm_subject *subject);
    tsm_summary_use summaries;
} tsm_visitor;

/* Call tsm_request_close whatever this returns. */
TSM_MUST_USE tsm_status tsm_request_open(tsm_request *request, tsm_text_list paths, const tsm_options *options,
                                         tsm_error *err);
/* Fails if the output is an existing trace, even one that is no input: `-o *.json` takes the first for the output. */
TSM_MUST_USE tsm_status tsm_request_spare_traces(const tsm_request *request, tsm_error *err);
/* Checks --sort against the table's columns, so that a slip is told before a long read. */
TSM_MUST_USE tsm_status tsm_request_choose_order(tsm_request *request, const char *main_column, tsm_error *err);
/* Orders a table whose last column names each row's file, and first drops that if there was only one trace. */
TSM_MUST_USE tsm_status tsm_request_order_file_rows(tsm_request *request, const char *main_column, tsm_error *err);
/* Visits each trace, keeping them in order, and gives its warnings. */
TSM_MUST_USE tsm_status tsm_request_visit(tsm_request *request, const tsm_visitor *visitor, tsm_error *err);
/* Passes `status` on, naming the input in a failure that came after the traces were pooled. */
TSM_MUST_USE tsm_status tsm_request_blame(const tsm_request *request, tsm_status status, tsm_error *err);
void tsm_request_close(tsm_request *request);

/* A whole public question: opens a request, lets `answer` fill its table, and hands that to the caller. */
TSM_MUST_USE tsm_status tsm_request_answer(tsm_text_list paths, const tsm_options *options,
                                           tsm_status (*answer)(tsm_request *request, tsm_error *err), tsm_table **out,
                                           tsm_error *err);

#endif
