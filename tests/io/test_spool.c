#include "io/spool.h"
#include "support/support.h"

TSM_TEST(a_spool_behaves_as_an_array_three_times_its_cache)
{
    enum { SIZE = 12 << 20, LONGEST = 10000 };
    static char plain[SIZE + LONGEST], piece[LONGEST];
    tsm_spool spool = {0};
    uint64_t seed = 9;
    for (int round = 0; round < 6000; round++) {
        size_t offset = tsm_test_random_below(&seed, SIZE), size = tsm_test_random_below(&seed, LONGEST);
        if (round % 2 == 0) {
            for (size_t i = 0; i < size; i++)
                plain[offset + i] = (char)(round + i % 251);
            tsm_spool_write(&spool, offset, plain + offset, size);
        } else {
            tsm_spool_read(&spool, offset, piece, size);
            assert_memory_equal(piece, plain + offset, size);
        }
    }
    tsm_error err;
    tsm_assert_ok(tsm_spool_check(&spool, &err), &err);
    tsm_spool_free(&spool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spool_behaves_as_an_array_three_times_its_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
