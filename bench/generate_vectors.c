/* SimPoint vectors as valgrind writes them. Here a span is one block of one region, a name is a phase's number, and
 * its total is in instructions. The phases share a few blocks and are otherwise far apart, so the clusters are known.
 */
#include "generate.h"

#include <err.h>
#include <stdio.h>

enum { PHASES = 12, COMMON_BLOCKS = 100, BLOCKS_PER_REGION = 900, LEAST_REGIONS = 8 * PHASES, MEAN_STAY = 20 };

static int64_t add_region(tsm_buf *line, uint32_t phase, uint64_t *noise)
{
    uint64_t shape = phase;
    int64_t total = 0;
    tsm_buf_add_char(line, 'T');
    for (uint32_t i = 0; i < BLOCKS_PER_REGION; i++) {
        int64_t instructions = random_duration(&shape, 1000) * (980 + random_below(noise, 41)) / 1000;
        tsm_buf_printf(line, ":%u:%d   ", 1 + i + (i < COMMON_BLOCKS ? 0 : phase * BLOCKS_PER_REGION),
                       (int)instructions);
        total += instructions;
    }
    tsm_buf_add_char(line, '\n');
    return total;
}

void generate_vectors(int64_t spans, answer *right)
{
    tsm_buf line = {0};
    uint64_t seed = 1;
    uint32_t phase = 0;
    for (int64_t region = 0; region < LEAST_REGIONS || region * BLOCKS_PER_REGION < spans; region++) {
        /* Clusters are numbered as they first appear, so the phases start in order. */
        if (region < LEAST_REGIONS)
            phase = (uint32_t)(region % PHASES);
        else if (random_below(&seed, MEAN_STAY) == 0)
            phase = random_below(&seed, PHASES);
        line.size = 0;
        snprintf(right->rows[phase].name, LONGEST_NAME, "%u", phase);
        count_span(&right->rows[phase], add_region(&line, phase, &seed));
        if (line.failed)
            errx(1, "out of memory");
        write_out(line.data, line.size);
    }
    tsm_buf_free(&line);
}
