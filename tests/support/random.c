#include "support/support.h"

/* SplitMix64. */
uint64_t tsm_test_random(uint64_t *seed)
{
    uint64_t mixed = *seed += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return mixed ^ mixed >> 31;
}

uint64_t tsm_test_random_below(uint64_t *seed, uint64_t limit)
{
    return tsm_test_random(seed) % limit;
}
