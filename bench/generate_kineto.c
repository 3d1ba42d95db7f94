/* A trace laid out as PyTorch's profiler writes one: nested operators, each launching a kernel, with flow arrows. */
#include "generate.h"

#include <err.h>
#include <stdio.h>

enum { OPERATORS = 300, KERNELS = 120, LAUNCH_ROW = OPERATORS + KERNELS, FLUSH_AT = 1 << 20 };

#define ON_HOST "\"pid\": 48211, \"tid\": 48211"
#define ON_DEVICE "\"pid\": 0, \"tid\": 7"

typedef struct {
    tsm_buf text;
    answer *right;
    uint64_t seed;
    int64_t spans, id, host_ns, device_ns;
} writer;

static void add_microseconds(tsm_buf *text, int64_t ns)
{
    char fraction[] = {'.', (char)('0' + ns / 100 % 10), (char)('0' + ns / 10 % 10), (char)('0' + ns % 10)};
    tsm_buf_add_int(text, ns / 1000);
    tsm_buf_add(text, (tsm_str){fraction, sizeof fraction});
}

/* Copies `pattern`, with the next value for each '#' (a number) or '@' (a time). printf takes several times as long. */
static void add(writer *w, const char *pattern, const int64_t *values)
{
    for (const char *mark; (mark = strpbrk(pattern, "#@")) != NULL; pattern = mark + 1) {
        tsm_buf_add(&w->text, (tsm_str){pattern, (size_t)(mark - pattern)});
        (*mark == '#' ? tsm_buf_add_int : add_microseconds)(&w->text, *values++);
    }
    tsm_buf_add_text(&w->text, pattern);
}

/* Leaves the event open, inside its "args". */
static void begin_span(writer *w, const char *category, size_t row, const char *track, int64_t start, int64_t duration)
{
    const char *parts[] = {
        "  {\n    \"ph\": \"X\", \"cat\": \"", category, "\", \"name\": \"", w->right->rows[row].name, "\", ", track};
    for (size_t i = 0; i < TSM_COUNT(parts); i++)
        tsm_buf_add_text(&w->text, parts[i]);
    add(w, ",\n    \"ts\": @, \"dur\": @,\n    \"args\": {\n      \"External id\": #, ",
        (int64_t[]){start, duration, w->id});
    count_span(&w->right->rows[row], duration);
    w->spans++;
}

static void add_operator(writer *w, int64_t start, int64_t duration)
{
    int64_t width = 64 << random_below(&w->seed, 6);
    begin_span(w, "cpu_op", random_below(&w->seed, OPERATORS), ON_HOST, start, duration);
    add(w,
        "\"Record function id\": 0, \"Concrete Inputs\": [\"\", \"\", \"1\"], "
        "\"Input type\": [\"float\", \"float\", \"Scalar\"], \"Input Dims\": [[32, #], [#, 512], []], \"Ev Idx\": #\n"
        "    }\n  },\n",
        (int64_t[]){width, width, w->spans});
}

static void add_launch(writer *w, int64_t start, int64_t duration)
{
    begin_span(w, "cuda_runtime", LAUNCH_ROW, ON_HOST, start, duration);
    add(w,
        "\"cbid\": 211, \"correlation\": #\n    }\n  },\n"
        "  {\n    \"ph\": \"s\", \"id\": #, " ON_HOST ", \"ts\": @,\n    \"cat\": \"ac2g\", \"name\": \"ac2g\"\n  },\n",
        (int64_t[]){w->id, w->id, start});
}

static void add_kernel(writer *w, int64_t launched)
{
    int64_t start = TSM_MAX(launched + 4000, w->device_ns + 900), duration = random_duration(&w->seed, 2500);
    uint32_t kernel = random_below(&w->seed, KERNELS);
    begin_span(w, "kernel", OPERATORS + kernel, ON_DEVICE, start, duration);
    add(w,
        "\"queued\": 0, \"device\": 0, \"context\": 1, \"stream\": 7, \"correlation\": #, \"registers per thread\": #, "
        "\"shared memory\": 0, \"grid\": [#, 1, 1], \"block\": [128, 1, 1]\n    }\n  },\n"
        "  {\n    \"ph\": \"f\", \"id\": #, " ON_DEVICE ", \"ts\": @,\n"
        "    \"cat\": \"ac2g\", \"name\": \"ac2g\", \"bp\": \"e\"\n  },\n",
        (int64_t[]){w->id, 16 + kernel, 8 << kernel % 8, w->id, start});
    w->device_ns = start + duration;
}

/* One to three operators, one inside another, around a launch. */
static void add_call(writer *w)
{
    int64_t margin = random_duration(&w->seed, 700);
    int64_t launch = random_duration(&w->seed, 3000);
    int64_t depth = 1 + random_below(&w->seed, 3), start = w->host_ns + depth * margin;
    w->id++;
    for (int64_t level = depth; level > 0; level--)
        add_operator(w, start - level * margin, launch + 2 * level * margin);
    add_launch(w, start, launch);
    add_kernel(w, start + launch);
    w->host_ns = start + launch + depth * margin + random_duration(&w->seed, 500);
}

static void flush(writer *w)
{
    if (w->text.failed)
        errx(1, "out of memory");
    write_out(w->text.data, w->text.size);
    w->text.size = 0;
}

static void name_rows(tally *rows)
{
    static const char *const verbs[] = {"add", "addmm", "as_strided", "convolution", "layer_norm", "to", "view"};
    for (size_t i = 0; i < OPERATORS; i++)
        snprintf(rows[i].name, LONGEST_NAME, "aten::%s_%zu", verbs[i % TSM_COUNT(verbs)], i);
    for (size_t i = 0; i < KERNELS; i++)
        snprintf(rows[OPERATORS + i].name, LONGEST_NAME,
                 "void at::native::elementwise_kernel<128, %zu, at::native::%s_functor<float>, "
                 "std::array<char*, 3ul> >(int, std::array<char*, 3ul>)",
                 i, verbs[i % TSM_COUNT(verbs)]);
    snprintf(rows[LAUNCH_ROW].name, LONGEST_NAME, "cudaLaunchKernel");
}

void generate_kineto(int64_t spans, answer *right)
{
    writer w = {.right = right, .seed = 1, .host_ns = 5210987654321000};
    name_rows(right->rows);
    tsm_buf_add_text(&w.text, "{\n  \"schemaVersion\": 1,\n  \"baseTimeNanoseconds\": 1759300000000000000,\n"
                              "  \"traceEvents\": [\n");
    while (w.spans < spans) {
        add_call(&w);
        if (w.text.size >= FLUSH_AT)
            flush(&w);
    }
    tsm_buf_add_text(&w.text, "  {\n    \"name\": \"process_name\", \"ph\": \"M\", " ON_HOST ",\n"
                              "    \"args\": {\"name\": \"python\"}\n  }\n  ],\n  \"traceName\": \"generated\"\n}\n");
    flush(&w);
    tsm_buf_free(&w.text);
}
