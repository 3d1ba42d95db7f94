#include "base/key_pool.h"
#include "base/sort.h"
#include "support/support.h"

static inline bool is_less(const int *a, const int *b)
{
    return *a < *b;
}

TSM_DEFINE_SEARCH(search, int, is_less)

TSM_TEST(a_search_finds_the_first_place_from_wherever_it_begins)
{
    int items[30];
    for (int i = 0; i < 30; i++)
        items[i] = i / 3 * 2;
    for (size_t near = 0; near <= 30; near++) {
        for (int key = -1; key <= 20; key++)
            assert_int_equal(search(items, 30, &key, near), (key + 1) / 2 * 3);
    }
    assert_int_equal(search(NULL, 0, items, 0), 0);
}

TSM_TEST(keys_are_numbered_in_order_whatever_their_family)
{
    tsm_key_pool pool = {0};
    for (int round = 0; round < 2; round++) {
        for (uint32_t key = 0; key < 500; key++) {
            assert_int_equal(tsm_key_pool_find(&pool, key * 7 % 90, &key, sizeof key), round == 0 ? 0 : key + 1);
            assert_int_equal(tsm_key_pool_intern(&pool, key * 7 % 90, &key, sizeof key), key + 1);
            assert_memory_equal(tsm_key_pool_get(&pool, key + 1, sizeof key), &key, sizeof key);
        }
    }
    tsm_key_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_the_first_place_from_wherever_it_begins),
        cmocka_unit_test(keys_are_numbered_in_order_whatever_their_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
