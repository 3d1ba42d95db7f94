/* gather.h: what an export keeps of a trace. Nothing is printed until the file has proved whole, and the rows of one
 * location must come together, so everything is gathered first. Running out of memory is sticky. */
#ifndef TSM_CLI_COMPAT_CSVEXPORT_GATHER_H
#define TSM_CLI_COMPAT_CSVEXPORT_GATHER_H

#include "api/source.h"
#include "cli/compat/csvexport/arguments.h"

/* Values of a row's `duration` that are not one. */
#define TSM_EXPORT_NO_ROW UINT32_MAX         /* Room was kept for a zone that then did not count. */
#define TSM_EXPORT_WIDE_ROW (UINT32_MAX - 1) /* `start` is the index of a tsm_export_wide_row. */

/* There is one for every zone, so it is kept to 8 bytes. */
typedef struct {
    uint32_t start; /* From its run's `base`. */
    uint32_t duration;
} tsm_export_row;

/* A row that has a text, or a duration that does not fit. */
typedef struct {
    int64_t duration;
    uint32_t start;
    uint32_t text; /* In `texts`. */
} tsm_export_wide_row;

/* Consecutive rows of one location and one thread. */
typedef struct tsm_export_run {
    struct tsm_export_run *next;
    int64_t base;
    uint32_t thread, count;
    tsm_export_row rows[];
} tsm_export_run;

typedef struct {
    bool known, chosen;
    uint32_t thread; /* These two are the last run's. */
    int64_t base;
    tsm_export_row *next_row, *rows_end;
    uint64_t count;
    int64_t total, min, max;
    tsm_u128 squares;
    tsm_export_run *first_run, *last_run;
    tsm_str name, file;
    uint32_t line;
    uint32_t number; /* The giver's; it orders locations that look the same. */
} tsm_export_location;

typedef struct {
    int64_t time;
    double value;
    size_t number; /* Keeps points of one time in order. */
} tsm_export_point;

typedef struct {
    tsm_str name;
    bool is_memory, unsorted;
    TSM_VEC(tsm_export_point) points;
} tsm_export_plot;

typedef struct {
    int64_t time;
    uint32_t text;
} tsm_export_message;

typedef struct {
    tsm_export_row *row;
    int64_t children; /* Their summed time, if self times are wanted. */
} tsm_export_open_zone;

typedef struct {
    const tsm_export_arguments *arguments;
    bool keeps_rows, keeps_sums;
    bool nested; /* Zones must be given as TSM_NEED_NESTING describes; otherwise without openings. */
    bool failed, overflowed;
    uint32_t thread;   /* Of the zones being given; the giver sets it. */
    int64_t last_time; /* What `total_perc` divides by; the giver sets it. */
    uint64_t unfinished;
    TSM_VEC(tsm_export_location) locations;
    TSM_VEC(tsm_export_open_zone) open;
    TSM_VEC(tsm_export_wide_row) wide_rows;
    TSM_VEC(tsm_export_plot) plots;
    TSM_VEC(tsm_export_message) messages;
    tsm_string_pool texts;
    tsm_arena slabs; /* Runs are cut from these. */
    char *slab;
    size_t slab_size, slab_used;
} tsm_export;

void tsm_export_init(tsm_export *export, const tsm_export_arguments *arguments);
/* Fails if memory ran out or a sum overflowed. */
TSM_MUST_USE tsm_status tsm_export_check(const tsm_export *export, tsm_error *err);
void tsm_export_free(tsm_export *export);

/* These two fill an export from an open source, and fail if it is cut off. */
TSM_MUST_USE tsm_status tsm_export_from_tracy(tsm_export *export, tsm_source *source, tsm_error *err);
TSM_MUST_USE tsm_status tsm_export_from_model(tsm_export *export, tsm_source *source, tsm_error *err);

/* Numbers are the giver's own, and should be dense. Every text given here is copied. */
bool tsm_export_define(tsm_export *export, size_t location, tsm_str name, tsm_str file, uint32_t line);
void tsm_export_add_message(tsm_export *export, int64_t time, tsm_str text);
bool tsm_export_add_plot(tsm_export *export, tsm_str name, bool is_memory);
void tsm_export_add_point(tsm_export *export, size_t plot, int64_t time, double value);

/* The slow paths of what follows. */
bool tsm_export_begin_run(tsm_export *export, tsm_export_location *location, int64_t base);
void tsm_export_widen(tsm_export *export, tsm_export_row *row, int64_t duration, uint32_t text);

static inline bool tsm_export_knows(const tsm_export *export, size_t location)
{
    return location < export->locations.count && export->locations.items[location].known;
}

TSM_INLINE bool tsm_export_fits_run(const tsm_export *export, const tsm_export_location *location, int64_t start)
{
    return location->next_row != location->rows_end && location->thread == export->thread && start >= location->base &&
           (uint64_t)start - (uint64_t)location->base <= UINT32_MAX;
}

/* The place is taken when the zone opens, so that a parent's row is before its children's. */
TSM_INLINE void tsm_export_open(tsm_export *export, tsm_export_location *location, int64_t start)
{
    tsm_export_row *row = NULL;
    if (export->keeps_rows && location->chosen &&
        (TSM_LIKELY(tsm_export_fits_run(export, location, start)) || tsm_export_begin_run(export, location, start))) {
        row = location->next_row++;
        row->start = (uint32_t)(start - location->base);
        __builtin_prefetch(row + 8, 1); /* Hundreds of runs fill at once: too many for the hardware to follow. */
    }
    if (!tsm_vec_push(&export->open, (tsm_export_open_zone){.row = row}))
        export->failed = true;
}

TSM_INLINE void tsm_export_count(tsm_export *export, tsm_export_location *location, int64_t duration)
{
    tsm_u128 square = (tsm_u128)((tsm_i128)duration * duration);
    if (TSM_UNLIKELY(__builtin_add_overflow(location->total, duration, &location->total) ||
                     __builtin_add_overflow(location->squares, square, &location->squares)))
        export->overflowed |= location->chosen;
    location->count++;
    location->min = TSM_MIN(location->min, duration);
    location->max = TSM_MAX(location->max, duration);
}

TSM_INLINE void tsm_export_add_child(tsm_export *export, tsm_export_open_zone *parent, int64_t duration)
{
    if (TSM_UNLIKELY(__builtin_add_overflow(parent->children, duration, &parent->children))) {
        parent->children = 0;
        export->overflowed = true;
    }
}

/* Gives a zone, or its opening, at a location that is defined. As in Tracy, it counts if it lasted more than 0 ns. */
TSM_INLINE void tsm_export_zone(tsm_export *export, size_t index, int64_t start, int64_t end, uint32_t text)
{
    tsm_export_location *location = &export->locations.items[index];
    if (end == TSM_OPENS) {
        tsm_export_open(export, location, start);
        return;
    }
    bool counts = end > start;
    int64_t whole = counts ? end - start : 0, duration = whole;
    tsm_export_row *row = NULL;
    if (export->open.count > 0) {
        const tsm_export_open_zone *closed = &export->open.items[--export->open.count];
        row = closed->row;
        duration -= closed->children;
        if (export->arguments->self && export->open.count > 0)
            tsm_export_add_child(export, tsm_vec_last(&export->open), whole);
    }
    if (TSM_UNLIKELY(!counts)) {
        export->unfinished += end == TSM_UNFINISHED && location->chosen;
        if (row)
            row->duration = TSM_EXPORT_NO_ROW;
        return;
    }
    if (export->keeps_sums)
        tsm_export_count(export, location, duration);
    if (row && TSM_UNLIKELY(text != 0 || (uint64_t)duration >= TSM_EXPORT_WIDE_ROW))
        tsm_export_widen(export, row, duration, text);
    else if (row)
        row->duration = (uint32_t)duration;
}

/* How many of a run's rows are taken, some perhaps by TSM_EXPORT_NO_ROW. */
static inline size_t tsm_export_run_size(const tsm_export_location *location, const tsm_export_run *run)
{
    return run == location->last_run ? (size_t)(location->next_row - run->rows) : run->count;
}

static inline tsm_export_wide_row tsm_export_row_values(const tsm_export *export, const tsm_export_row *row)
{
    if (TSM_UNLIKELY(row->duration == TSM_EXPORT_WIDE_ROW))
        return export->wide_rows.items[row->start];
    return (tsm_export_wide_row){row->duration, row->start, 0};
}

#endif
