/* generate.h: what the trace generators share. Each writes to standard output, and exits on any failure. */
#ifndef TSM_BENCH_GENERATE_H
#define TSM_BENCH_GENERATE_H

#include "base/buf.h"

enum { MOST_NAMES = 512, LONGEST_NAME = 256 };

/* The right answer: what was written under each name. */
typedef struct {
    char name[LONGEST_NAME];
    int64_t count, total_ns;
} tally;

typedef struct {
    tally rows[MOST_NAMES];
} answer;

static inline void count_span(tally *row, int64_t duration_ns)
{
    row->count++;
    row->total_ns += duration_ns;
}

/* The same sequence on every machine. */
static inline uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

/* From `least` to 64 times that, and mostly short, as real durations are. */
static inline int64_t random_duration(uint64_t *seed, uint32_t least)
{
    uint32_t doublings = random_below(seed, 7);
    doublings = random_below(seed, doublings + 1);
    return least + random_below(seed, (least << doublings) - least / 2);
}

void write_out(const void *bytes, size_t size);

/* Each writes at least `spans` spans, and only a few more. */
void generate_kineto(int64_t spans, answer *right);
void generate_paje(int64_t spans, answer *right);
void generate_paje_unsorted(int64_t spans, answer *right);
void generate_perfetto(int64_t spans, answer *right);
void generate_block_table(int64_t spans, answer *right);
void generate_dense_profile(int64_t spans, answer *right);
void generate_rpd(int64_t spans, answer *right);
void generate_tracy(int64_t spans, answer *right);
void generate_vectors(int64_t spans, answer *right);

#endif
