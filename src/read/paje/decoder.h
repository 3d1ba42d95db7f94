/* decoder.h: reads a Paje file and tells an observer of its states, events, steps of variables and links.
 *
 * The result is that of a stable sort by time. Order matters only within a lane, which is one type in one container,
 * so records are applied as they come. When that proves wrong the reading does not stand: the observer must forget it
 * and read again, and the decoder then holds back and sorts the lanes that need it. */
#ifndef TSM_READ_PAJE_DECODER_H
#define TSM_READ_PAJE_DECODER_H

#include "read/paje/catalog.h"
#include "read/paje/records.h"
#include "read/reader.h"

/* A record, with its names looked up. */
typedef struct {
    tsm_paje_moment when;
    tsm_paje_action action;
    uint32_t value;     /* Of a state. */
    double number;      /* Of a variable. */
    tsm_paje_line line; /* Its layout is NULL unless it is a link, or has extra fields that the observer needs. */
} tsm_paje_change;

/* A state that is open, or the present step of a variable. */
typedef struct {
    int64_t start;
    uint64_t ordinal; /* Within its lane, in order of opening. */
    uint32_t value;
    double number;
    const tsm_paje_layout *layout; /* As in tsm_paje_change, with `text` as the line. */
    tsm_buf text;
} tsm_paje_entry;

static inline tsm_paje_line tsm_paje_line_of(const tsm_paje_entry *entry)
{
    return (tsm_paje_line){entry->layout, entry->text.data};
}

typedef struct tsm_paje_held tsm_paje_held;

typedef struct tsm_paje_lane {
    uint32_t index; /* Dense. */
    uint32_t container, type;
    tsm_paje_nature nature;
    bool is_unsorted;
    /* The rest begins anew with each reading. */
    bool is_met, is_wanted, is_held, is_misplaced;
    uint64_t tag; /* The observer's own. */
    int64_t latest, changed;
    uint64_t opened;
    size_t depth;
    TSM_VEC(tsm_paje_entry) stack; /* Those from `depth` on are kept for their buffers. */
    TSM_VEC(tsm_paje_held) held;
} tsm_paje_lane;

typedef struct {
    int64_t start, end;
    uint32_t from, to; /* Containers. */
    tsm_str value, key;
    tsm_paje_line first, second; /* Its two records, in order of time. */
} tsm_paje_link;

/* Whatever a callback is given is borrowed for the call. */
typedef struct {
    void *context;
    unsigned natures;      /* Those that it has callbacks for. */
    unsigned held_natures; /* To sort from the start, which costs memory but may save a reading. */
    bool needs_extras;
    /* Asked at a lane's first record. */
    bool (*wants)(void *context, tsm_paje_lane *lane);
    /* A state has ended; the lane's depth is now the state's. `by` is NULL at the end of the container. May be NULL. */
    void (*state)(void *context, const tsm_paje_lane *lane, const tsm_paje_entry *state, int64_t end,
                  const tsm_paje_change *by);
    /* The lane's stack was as it is now from `from` to `to`. Stretches are in order, are not empty, and cover all time
     * from INT64_MIN to the end of the container. May be NULL. */
    void (*stretch)(void *context, const tsm_paje_lane *lane, int64_t from, int64_t to);
    /* In the order of the file. */
    void (*event)(void *context, const tsm_paje_lane *lane, const tsm_paje_change *event, tsm_str value);
    void (*step)(void *context, const tsm_paje_lane *lane, const tsm_paje_entry *step, int64_t end);
    void (*link)(void *context, const tsm_paje_lane *lane, const tsm_paje_link *link);
} tsm_paje_observer;

typedef struct {
    int decimals; /* See tsm_paje_filter for these two. They must not change after the first reading. */
    int64_t stop;

    tsm_paje_catalog catalog;
    uint64_t catalogued_lines;
    TSM_VEC(tsm_paje_lane *) lanes;
    tsm_map lane_ids;
    unsigned readings; /* In this pass; whoever makes another sets it to 0. */

    /* Of the latest reading. */
    tsm_paje_times times;
    tsm_paje_faults faults;
    uint64_t cut_line; /* 0 unless the last line is incomplete. */
} tsm_paje_decoder;

TSM_MUST_USE tsm_status tsm_paje_decoder_new(int decimals, tsm_paje_decoder **out, tsm_error *err);
/* One reading, from the input's first byte. Of the emitter it uses only the status and the report of progress. */
TSM_MUST_USE tsm_status tsm_paje_decode(tsm_paje_decoder *decoder, const tsm_pass *pass,
                                        const tsm_paje_observer *observer, bool *stands, tsm_error *err);
/* Gives the trace the problems of a reading that stands. */
void tsm_paje_report(const tsm_paje_decoder *decoder, tsm_trace *trace);
void tsm_paje_decoder_free(tsm_paje_decoder *decoder); /* Accepts NULL. */

/* Final once every line has been read. */
int64_t tsm_paje_end_of(const tsm_paje_decoder *decoder, uint32_t container);

#endif
