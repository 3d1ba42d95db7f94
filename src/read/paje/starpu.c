#include "read/paje/starpu.h"

#include "base/number.h"
#include "base/sort.h"

#define DIGITS "0123456789"

bool tsm_starpu_seems_likely(tsm_str head)
{
    return tsm_str_contains(head, TSM_STR("Memory Node")) && tsm_str_contains(head, TSM_STR("Worker"));
}

/* Looks only a few levels up, which keeps the time linear however deep the types nest. */
static uint32_t type_above(const tsm_paje_catalog *catalog, uint32_t type, const char *name)
{
    for (size_t level = 0; level < 4 && type != 0; level++) {
        type = catalog->types.items[type].parent;
        if (tsm_str_is(tsm_paje_type_name(catalog, type), name))
            return type;
    }
    return 0;
}

bool tsm_starpu_wrote(const tsm_paje_catalog *catalog)
{
    for (uint32_t type = 1; type < catalog->types.count; type++) {
        if (tsm_str_is(tsm_paje_type_name(catalog, type), "Worker") &&
            type_above(catalog, type_above(catalog, type, "Memory Node"), "Program") != 0)
            return true;
    }
    return false;
}

tsm_starpu_part tsm_starpu_part_of(const tsm_paje_catalog *catalog, uint32_t container)
{
    tsm_str type = tsm_paje_type_name(catalog, catalog->containers.items[container].type);
    if (tsm_str_is(type, "Worker"))
        return TSM_STARPU_WORKER;
    if (tsm_str_is(type, "Thread"))
        return TSM_STARPU_THREAD;
    return tsm_str_is(type, "Program") ? TSM_STARPU_PROGRAM : TSM_STARPU_OTHER;
}

bool tsm_starpu_repeats_tasks(tsm_str type_name)
{
    return tsm_str_starts(type_name, "InCtx");
}

bool tsm_starpu_shows_activity(tsm_str type_name)
{
    return tsm_str_is(type_name, "Worker State") || tsm_str_is(type_name, "Thread State");
}

tsm_class tsm_starpu_class_of(tsm_str state_name, bool is_nested)
{
    static const char *const overheads[] = {"Overhead",
                                            "Blocked",
                                            "Scheduling",
                                            "Progressing",
                                            "PushingOutput",
                                            "Callback",
                                            "Initializing",
                                            "Deinitializing",
                                            "Unpartitioning",
                                            "Hypervisor",
                                            "Parallel sync",
                                            "Building task",
                                            "Submitting task",
                                            "Submittings task",
                                            "Throttling task submission",
                                            "Decoding task for MPI",
                                            "Preparing task for MPI",
                                            "Post-processing task for MPI"};
    if (tsm_str_is(state_name, "Sleeping") || tsm_str_is(state_name, "Idle"))
        return TSM_CLASS_IDLE;
    if (tsm_str_is(state_name, "FetchingInput"))
        return TSM_CLASS_FETCH;
    for (size_t i = 0; i < TSM_COUNT(overheads); i++) {
        if (tsm_str_is(state_name, overheads[i]))
            return TSM_CLASS_OVERHEAD;
    }
    return is_nested ? TSM_CLASS_OVERHEAD : TSM_CLASS_COMPUTE;
}

/* The catalog's texts end with a NUL. */
tsm_str tsm_starpu_worker_type(tsm_str worker_name)
{
    tsm_str type = tsm_str_skip(worker_name, strspn(worker_name.data, DIGITS "_"));
    type.size = strcspn(type.data, DIGITS "_ ");
    if (type.size == strlen("OpenCL") && tsm_str_contains_any_case(type, TSM_STR("OpenCL")))
        return TSM_STR("OpenCL");
    return type.size > 0 ? type : TSM_STR("Worker");
}

uint32_t tsm_starpu_rank(const tsm_paje_catalog *catalog, uint32_t program)
{
    const tsm_paje_container *container = &catalog->containers.items[program];
    uint32_t words[] = {container->name, container->alias};
    for (size_t i = 0; i < TSM_COUNT(words); i++) {
        const char *text = tsm_paje_text(catalog, words[i]).data, *digits = text + strcspn(text, DIGITS);
        int64_t rank;
        if (tsm_parse_int((tsm_str){digits, strspn(digits, DIGITS)}, &rank) && rank <= INT32_MAX)
            return (uint32_t)rank;
    }
    return 0;
}

static inline bool goes_before(const tsm_starpu_mark *a, const tsm_starpu_mark *b)
{
    return a->program != b->program ? a->program < b->program : a->time < b->time;
}

TSM_DEFINE_SORT(sort_marks, tsm_starpu_mark, goes_before)

static bool add_program(tsm_starpu_profiling *profiling, const tsm_starpu_mark *marks, size_t count)
{
    uint64_t first = profiling->windows.count;
    bool is_open = !marks[0].starts;
    if (is_open && !tsm_vec_push(&profiling->windows, (tsm_starpu_window){INT64_MIN, INT64_MAX}))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (is_open && !marks[i].starts)
            tsm_vec_last(&profiling->windows)->to = marks[i].time;
        if (!is_open && marks[i].starts &&
            !tsm_vec_push(&profiling->windows, (tsm_starpu_window){marks[i].time, INT64_MAX}))
            return false;
        is_open = marks[i].starts;
    }
    return tsm_map_put(&profiling->runs, marks[0].program, 0, first << 32 | (profiling->windows.count - first));
}

bool tsm_starpu_make_windows(tsm_starpu_profiling *profiling)
{
    tsm_starpu_mark *marks = profiling->marks.items;
    bool fine = sort_marks(marks, profiling->marks.count);
    for (size_t from = 0, to = 0; fine && from < profiling->marks.count; from = to) {
        while (to < profiling->marks.count && marks[to].program == marks[from].program)
            to++;
        fine = add_program(profiling, marks + from, to - from);
    }
    return fine;
}

bool tsm_starpu_same_marks(const tsm_starpu_profiling *a, const tsm_starpu_profiling *b)
{
    size_t count = a->marks.count;
    return count == b->marks.count &&
           (count == 0 || memcmp(a->marks.items, b->marks.items, count * sizeof(tsm_starpu_mark)) == 0);
}

tsm_starpu_windows tsm_starpu_windows_of(const tsm_starpu_profiling *profiling, uint32_t program)
{
    static const tsm_starpu_window always = {INT64_MIN, INT64_MAX};
    uint64_t run = tsm_map_get(&profiling->runs, program, 0);
    if (run == TSM_ABSENT)
        return (tsm_starpu_windows){&always, 1};
    return (tsm_starpu_windows){profiling->windows.items + (run >> 32), (uint32_t)run};
}

void tsm_starpu_profiling_free(tsm_starpu_profiling *profiling)
{
    tsm_vec_free(&profiling->marks);
    tsm_vec_free(&profiling->windows);
    tsm_map_free(&profiling->runs);
}
