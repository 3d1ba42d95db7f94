/* A StarPU run on many workers, which all go through the same steps a nanosecond apart. */
#include "generate.h"

#include <inttypes.h>
#include <stdio.h>

enum { WORKERS = 256, BLOCK = 64 };

static const char header[] =
    "%EventDef PajeDefineContainerType 1\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineStateType 3\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineVariableType 4\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineEntityValue 6\n% Alias string\n% Type string\n% Name string\n% Color color\n%EndEventDef\n"
    "%EventDef PajeCreateContainer 7\n% Time date\n% Alias string\n% Type string\n% Container string\n% Name string\n"
    "%EndEventDef\n"
    "%EventDef PajeDestroyContainer 8\n% Time date\n% Name string\n% Type string\n%EndEventDef\n"
    "%EventDef PajeSetState 10\n% Time date\n% Container string\n% Type string\n% Value string\n%EndEventDef\n"
    "%EventDef PajeSetVariable 13\n% Time date\n% Container string\n% Type string\n% Value double\n%EndEventDef\n"
    "1 P 0 Program\n1 Mn P \"Memory Node\"\n1 T Mn Thread\n1 W T Worker\n3 WS W \"Worker State\"\n4 gf W GFlop/s\n"
    "7 0 p P 0 program\n7 0 mn0 Mn p MEMNODE0\n";

static const struct {
    const char *alias, *name;
    uint32_t least_ns;
} cycle[] = {{"Sc", "Scheduling", 1000}, {"Fi", "FetchingInput", 2000}, {"B", "Overhead", 1000},
             {"gemm", "gemm", 50000},    {"Po", "PushingOutput", 1000}, {"Sl", "Sleeping", 10000}};

static void begin_record(int id, int64_t ns)
{
    printf("%d\t%" PRId64 ".%06" PRId64 "000\t", id, ns / 1000000, ns % 1000000);
}

static void write_definitions(answer *right)
{
    write_out(header, sizeof header - 1);
    for (size_t i = 0; i < TSM_COUNT(cycle); i++) {
        printf("6 %s WS %s \"0 0 0\"\n", cycle[i].alias, cycle[i].name);
        snprintf(right->rows[i].name, LONGEST_NAME, "%s", cycle[i].name);
    }
    for (int worker = 0; worker < WORKERS; worker++) {
        begin_record(7, worker);
        printf("t%d\tT\tmn0\tT%d\n", worker, worker);
        begin_record(7, worker);
        printf("w%d\tW\tt%d\tCPU%d\n", worker, worker, worker);
    }
}

/* Writes step `first + step` of one worker; `times` holds the starts of a block's steps, and its end. */
static void write_step(const int64_t *times, int64_t first, int step, int worker, answer *right)
{
    size_t state = (size_t)(first + step) % TSM_COUNT(cycle);
    int64_t duration = times[step + 1] - times[step];
    begin_record(10, times[step] + worker);
    printf("w%d\tWS\t\"%s\"\n", worker, cycle[state].alias);
    count_span(&right->rows[state], duration);
    if (state % 2 == 0) {
        begin_record(13, times[step] + worker);
        printf("w%d\tgf\t%" PRId64 ".500000\n", worker, duration % 2000);
    }
}

/* Unsorted, each worker writes a block of its steps at once, and the later half first. */
static void generate(int64_t spans, bool sorted, answer *right)
{
    uint64_t seed = 1;
    int64_t times[BLOCK + 1] = {[BLOCK] = 0};
    write_definitions(right);
    for (int64_t first = 0; first * WORKERS < spans; first += BLOCK) {
        times[0] = times[BLOCK];
        for (int step = 0; step < BLOCK; step++)
            times[step + 1] =
                times[step] + random_duration(&seed, cycle[(size_t)(first + step) % TSM_COUNT(cycle)].least_ns);
        for (int i = 0; i < BLOCK * WORKERS; i++)
            write_step(times, first, sorted ? i / WORKERS : (i + BLOCK / 2) % BLOCK, sorted ? i % WORKERS : i / BLOCK,
                       right);
    }
    for (int worker = 0; worker < WORKERS; worker++) {
        begin_record(8, times[BLOCK] + worker);
        printf("t%d\tT\n", worker);
    }
}

void generate_paje(int64_t spans, answer *right)
{
    generate(spans, true, right);
}

void generate_paje_unsorted(int64_t spans, answer *right)
{
    generate(spans, false, right);
}
