/* A dense Nugget profile of four threads, and its block table. Here a span is a region. */
#include "generate.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

enum { BLOCKS = 640, THREADS = 4, PHASES = 16, PHASE_BLOCKS = BLOCKS / PHASES, PHASE_REGIONS = 50, LEAST_BUSY = 100 };

static int size_of(int block)
{
    return 2 + block % 23;
}

static void flush(tsm_buf *text)
{
    if (text->failed)
        errx(1, "out of memory");
    write_out(text->data, text->size);
    text->size = 0;
}

void generate_block_table(int64_t spans __attribute__((unused)), answer *right __attribute__((unused)))
{
    tsm_buf text = {0};
    tsm_buf_add_text(&text, "[functionID:functionName] [basicBlockID:basicBlockName:basicBlockIRInstCount] ");
    for (int block = 0; block < BLOCKS; block++) {
        if (block % PHASE_BLOCKS == 0)
            tsm_buf_printf(&text, "\n[%d:phase%d]", block / PHASE_BLOCKS, block / PHASE_BLOCKS);
        tsm_buf_printf(&text, " [%d:for.body%d:%d] ", block, block % PHASE_BLOCKS, size_of(block));
    }
    flush(&text);
    tsm_buf_free(&text);
}

typedef struct {
    int first_block, rare; /* The rare one runs least and last, so it is the end marker. */
    int64_t counts[THREADS][PHASE_BLOCKS], length;
} region;

static region draw_region(int64_t number, uint64_t *seed)
{
    region r = {.first_block = (int)(number / PHASE_REGIONS % PHASES) * PHASE_BLOCKS,
                .rare = (int)random_below(seed, PHASE_BLOCKS / 2)};
    for (int thread = 0; thread < THREADS; thread++) {
        for (int i = 0; i < PHASE_BLOCKS; i++) {
            int64_t count = i == r.rare                  ? 1 + random_below(seed, LEAST_BUSY / THREADS - 1)
                            : random_below(seed, 3) == 0 ? random_duration(seed, LEAST_BUSY) + LEAST_BUSY
                                                         : 0;
            r.length += (r.counts[thread][i] = count) * size_of(r.first_block + i);
        }
    }
    return r;
}

static void add_thread(tsm_buf *text, const region *r, int thread, uint64_t *seed)
{
    tsm_buf_printf(text, "Thread %d BBV and Timesamp: [", thread);
    for (int i = -r->first_block; i < BLOCKS - r->first_block; i++) {
        if (i < 0 || i >= PHASE_BLOCKS || r->counts[thread][i] == 0)
            tsm_buf_add(text, TSM_STR("0:0,"));
        else
            tsm_buf_printf(text, "%" PRId64 ":%" PRId64 ",", r->counts[thread][i],
                           r->length - (i == r->rare ? (uint32_t)thread : random_below(seed, (uint32_t)r->length / 8)));
    }
    tsm_buf_add_text(text, "]\n");
}

/* The answer has, for each end marker's block, its regions and the sum of their counts. */
void generate_dense_profile(int64_t spans, answer *right)
{
    uint64_t seed = 6;
    tsm_buf text = {0};
    for (int64_t number = 0, total = 0; number < spans; number++) {
        region r = draw_region(number, &seed);
        tsm_buf_printf(&text,
                       "Region: %" PRId64 "\nTotal IR instructions: %" PRId64
                       "\nTotal IR instructions in region: %" PRId64 "\n",
                       number, total += r.length, r.length);
        int64_t rare_count = 0;
        for (int thread = 0; thread < THREADS; thread++) {
            add_thread(&text, &r, thread, &seed);
            rare_count += r.counts[thread][r.rare];
        }
        flush(&text);
        tally *row = &right->rows[r.first_block / 2 + r.rare];
        snprintf(row->name, sizeof row->name, "%d", r.first_block + r.rare);
        count_span(row, rare_count);
    }
    tsm_buf_free(&text);
}
