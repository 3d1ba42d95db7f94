/* starpu.h: what the names in a StarPU trace mean. Aliases changed between versions, so only names are matched. */
#ifndef TSM_READ_PAJE_STARPU_H
#define TSM_READ_PAJE_STARPU_H

#include "model/kind.h"
#include "read/paje/catalog.h"

bool tsm_starpu_seems_likely(tsm_str head);
/* True if a type named Worker lies under a Memory Node, and that under a Program. */
bool tsm_starpu_wrote(const tsm_paje_catalog *catalog);

typedef enum { TSM_STARPU_OTHER, TSM_STARPU_PROGRAM, TSM_STARPU_THREAD, TSM_STARPU_WORKER } tsm_starpu_part;
tsm_starpu_part tsm_starpu_part_of(const tsm_paje_catalog *catalog, uint32_t container);

/* The types that only repeat a worker's tasks for each scheduling context. */
bool tsm_starpu_repeats_tasks(tsm_str type_name);
/* The types that say what a worker or its thread is doing. */
bool tsm_starpu_shows_activity(tsm_str type_name);
tsm_class tsm_starpu_class_of(tsm_str state_name, bool is_nested);
/* "CUDA" for "1_CUDA0_2". */
tsm_str tsm_starpu_worker_type(tsm_str worker_name);
/* The rank that a Program's alias or name holds, or 0. */
uint32_t tsm_starpu_rank(const tsm_paje_catalog *catalog, uint32_t program);

/* A start_profiling or stop_profiling event. */
typedef struct {
    int64_t time;
    uint32_t program;
    uint32_t starts;
} tsm_starpu_mark;

typedef struct {
    int64_t from, to;
} tsm_starpu_window;

typedef struct {
    const tsm_starpu_window *items; /* In order of time. */
    size_t count;
} tsm_starpu_windows;

/* The marks of a whole file, and the profiling windows that they make. Zeroed is empty. */
typedef struct {
    TSM_VEC(tsm_starpu_mark) marks;
    TSM_VEC(tsm_starpu_window) windows;
    tsm_map runs; /* From a program to the index of its first window, in the high half, and their number. */
} tsm_starpu_profiling;

/* Sorts the marks and makes the windows. False when out of memory. */
bool tsm_starpu_make_windows(tsm_starpu_profiling *profiling);
bool tsm_starpu_same_marks(const tsm_starpu_profiling *a, const tsm_starpu_profiling *b);
/* A program with no marks has one window, of all time. */
tsm_starpu_windows tsm_starpu_windows_of(const tsm_starpu_profiling *profiling, uint32_t program);
void tsm_starpu_profiling_free(tsm_starpu_profiling *profiling);

/* The index of the first window that ends after `time`, or their number. */
static inline size_t tsm_starpu_window_after(tsm_starpu_windows windows, int64_t time)
{
    size_t low = 0, high = windows.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (windows.items[middle].to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
