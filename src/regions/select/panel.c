#include "regions/select/panel.h"

#include "regions/select/jobs.h"

#include <string.h>

enum { ROWS_PER_JOB = 64 };

typedef struct {
    const tsm_panel *panel;
    size_t lanes, count, stride;
    const uint32_t *rows;
    uint32_t *out;
} measurement;

/* Written for the compiler to vectorise, with the sums in registers: as SSE2 or NEON, and again as AVX2. */
TSM_INLINE tsm_lanes_of_shares overlap(const tsm_panel *panel, tsm_shares row)
{
    enum { GROUP = TSM_PANEL_LANES / 4 };
    uint32_t sums[4][GROUP] = {{0}};
    for (; row.at < row.end; row.at++) {
        const uint32_t *theirs = panel->columns[panel->place_of[row.at->column]].lanes;
        int32_t own = (int32_t)row.at->share;
#pragma GCC unroll 4
        for (size_t group = 0; group < 4; group++)
            for (size_t i = 0; i < GROUP; i++)
                sums[group][i] += (uint32_t)TSM_MIN(own, (int32_t)theirs[group * GROUP + i]);
    }
    tsm_lanes_of_shares all;
    memcpy(all.lanes, sums, sizeof sums);
    return all;
}

TSM_INLINE void measure_rows(const measurement *m, size_t job)
{
    const tsm_matrix *matrix = m->panel->matrix;
    for (size_t i = job * ROWS_PER_JOB; i < TSM_MIN(m->count, (job + 1) * ROWS_PER_JOB); i++) {
        tsm_lanes_of_shares common = overlap(m->panel, tsm_matrix_shares(matrix, m->rows[i]));
        uint32_t sum = matrix->rows.items[m->rows[i]].sum;
        for (size_t lane = 0; lane < m->lanes; lane++)
            m->out[lane * m->stride + i] = sum + m->panel->sums[lane] - 2 * common.lanes[lane];
    }
}

static void measure_portably(void *context, size_t job)
{
    measure_rows(context, job);
}

#if defined(__x86_64__)
#define HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#define WIDE_VECTORS __attribute__((target("avx2")))
#else
#define HAS_WIDE_VECTORS false
#define WIDE_VECTORS
#endif

WIDE_VECTORS static void measure_widely(void *context, size_t job)
{
    measure_rows(context, job);
}

static void empty(tsm_panel *panel)
{
    memset(panel->place_of, 0, panel->matrix->columns.count * sizeof *panel->place_of);
    panel->columns[0] = (tsm_lanes_of_shares){0};
    panel->column_count = 1;
    memset(panel->sums, 0, sizeof panel->sums);
}

bool tsm_panel_open(tsm_panel *panel, const tsm_matrix *matrix, unsigned threads)
{
    *panel = (tsm_panel){.matrix = matrix, .threads = threads, .portable = !HAS_WIDE_VECTORS};
    panel->columns = aligned_alloc(_Alignof(tsm_lanes_of_shares), (matrix->columns.count + 1) * sizeof *panel->columns);
    panel->place_of = malloc(matrix->columns.count * sizeof *panel->place_of);
    if (!panel->columns || !panel->place_of)
        return false;
    empty(panel);
    return true;
}

void tsm_panel_add(tsm_panel *panel, size_t lane, uint32_t row, double part)
{
    uint64_t factor = (uint64_t)(part * 0x1p32);
    for (tsm_shares s = tsm_matrix_shares(panel->matrix, row); s.at < s.end; s.at++) {
        uint32_t share = (uint32_t)(s.at->share * factor >> 32);
        uint32_t *place = &panel->place_of[s.at->column];
        if (*place == 0)
            panel->columns[ *place = panel->column_count++] = (tsm_lanes_of_shares){0};
        panel->columns[*place].lanes[lane] += share;
        panel->sums[lane] += share;
    }
}

bool tsm_panel_measure(tsm_panel *panel, size_t lanes, const uint32_t *rows, size_t count, uint32_t *out, size_t stride)
{
    measurement m = {.panel = panel, .lanes = lanes, .count = count, .stride = stride, .rows = rows};
    m.out = out;
    bool done = tsm_run_jobs(panel->threads, (count + ROWS_PER_JOB - 1) / ROWS_PER_JOB,
                             panel->portable ? measure_portably : measure_widely, &m);
    empty(panel);
    return done;
}

void tsm_panel_close(tsm_panel *panel)
{
    free(panel->columns);
    free(panel->place_of);
    *panel = (tsm_panel){0};
}
