/* reader.h: what every format's reader offers, and the table that tells the formats apart. */
#ifndef TSM_READ_READER_H
#define TSM_READ_READER_H

#include "io/input.h"
#include "model/emitter.h"

/* One pass over one file. The input is at its first byte. */
typedef struct {
    tsm_input *input;
    tsm_trace *trace;
    tsm_emitter *emitter; /* Its sink says what is needed. The caller flushes it. */
    unsigned threads;
    int time_scale; /* For formats that state no unit: the user's, as a power of ten of nanoseconds; or -1. */
    bool last_pass; /* The caller will not rewind, so a reader that will not either can forgo it. */
} tsm_pass;

typedef struct {
    const char *name;
    bool (*sniff)(tsm_str head);
    /* Whether `sniff` found the trace only after other text, which may merely quote it. NULL if it never does. */
    bool (*follows_text)(tsm_str head);
    /* Gives what is sound and counts the rest among the trace's problems. It fails only if nothing can be used;
     * TSM_UNSUPPORTED then means "not a trace after all". The caller adds the path to the error, and reports damage
     * to the file's compression. */
    tsm_status (*read)(const tsm_pass *pass, tsm_error *err);
    /* It meets TSM_NEED_NESTING itself, and describes each site fully when it makes it. No other is asked to. */
    bool nests;
    bool guesses; /* Its format has no magic number, so a file that it refuses is probably no trace at all. */
} tsm_reader;

/* NULL if no reader knows it. */
const tsm_reader *tsm_find_reader(tsm_str head, bool may_guess);
/* These are only for a file whose content leaves doubt. The second counts a bare ".gz" and its like too. */
bool tsm_is_named_as_trace(const char *path);
bool tsm_has_trace_suffix(const char *path);

#endif
