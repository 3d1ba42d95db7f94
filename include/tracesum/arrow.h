/* arrow.h: hands a table to Polars, DuckDB, Parquet writers and anything else that takes an Arrow C stream.
 * The three structs are Arrow's stable ABI, under the guards that it prescribes, so no Arrow library is needed. */
#ifndef TRACESUM_ARROW_H
#define TRACESUM_ARROW_H

#include <tracesum/table.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

/* Fills `*out` with a stream of one batch, which the caller releases. It holds a copy, so the table may be freed first.
 * Integers and nanoseconds are int64, reals and percentages float64, and text is large UTF-8, with U+FFFD for each
 * byte that is not valid. Empty cells are null. */
TSM_API TSM_MUST_USE tsm_status tsm_table_to_arrow(const tsm_table *table, struct ArrowArrayStream *out,
                                                   tsm_error *err);

#ifdef __cplusplus
}
#endif
#endif
