#include "base/map.h"
#include "base/string_pool.h"
#include "support/support.h"

/* Few keys keep the map small and crowded, so that runs wrap around its end; many make it grow. */
static void check_map_against_an_array(uint64_t seed, size_t key_count)
{
    static uint64_t model[4096];
    memset(model, 0xFF, sizeof model);
    tsm_map map = {0};
    size_t count = 0;
    for (uint64_t step = 0; step < 20000; step++) {
        uint64_t key = tsm_test_random_below(&seed, key_count), a = key / 4 << 40, b = key % 4 - key_count;
        assert_int_equal(tsm_map_get(&map, a, b), model[key]);
        count -= model[key] != TSM_ABSENT;
        if (tsm_test_random_below(&seed, 3) == 0) {
            assert_int_equal(tsm_map_take(&map, a, b), model[key]);
            model[key] = TSM_ABSENT;
        } else {
            assert_true(tsm_map_put(&map, a, b, step));
            model[key] = step;
            count++;
        }
        assert_int_equal(map.count, count);
    }
    tsm_map_clear(&map);
    for (size_t i = 0; i < map.capacity; i++)
        assert_int_equal(map.entries[i].value, TSM_ABSENT);
    tsm_map_free(&map);
}

TSM_TEST(the_map_behaves_like_an_array)
{
    for (size_t keys = 1; keys <= 4096; keys += 1 + keys / 2)
        check_map_against_an_array(keys, keys);
}

static tsm_str nth_text(uint32_t n)
{
    return tsm_str_of(tsm_test_printf("%0*u", (int)(n % 70), n));
}

TSM_TEST(pool_ids_follow_first_appearance_and_texts_never_move)
{
    tsm_string_pool pool = {0};
    uint64_t seed = 1;
    for (int use = 0; use < 2; use++) {
        assert_int_equal(tsm_string_pool_intern(&pool, TSM_STR("")), 0);
        const char *first = tsm_string_pool_get(&pool, tsm_string_pool_intern(&pool, nth_text(1))).data;
        for (uint32_t id = 2; id < 5000; id++) {
            assert_int_equal(tsm_string_pool_find(&pool, nth_text(id)), TSM_NO_STRING);
            assert_int_equal(tsm_string_pool_intern(&pool, nth_text(id)), id);
            uint32_t old = 1 + (uint32_t)tsm_test_random_below(&seed, id);
            assert_int_equal(tsm_string_pool_intern(&pool, nth_text(old)), old);
            assert_int_equal(tsm_string_pool_find(&pool, nth_text(old)), old);
            assert_string_equal(tsm_string_pool_get(&pool, old).data, nth_text(old).data);
        }
        assert_int_equal(tsm_string_pool_count(&pool), 5000);
        assert_ptr_equal(tsm_string_pool_get(&pool, 1).data, first);
        tsm_string_pool_clear(&pool);
    }
    tsm_string_pool_free(&pool);
}

TSM_TEST(the_pool_tells_texts_apart_past_a_nul)
{
    tsm_string_pool pool = {0};
    assert_int_equal(tsm_string_pool_intern(&pool, TSM_STR("a\0b")), 1);
    assert_int_equal(tsm_string_pool_intern(&pool, TSM_STR("a\0c")), 2);
    assert_int_equal(tsm_string_pool_intern(&pool, TSM_STR("a")), 3);
    assert_int_equal(pool.bytes, 7);
    tsm_string_pool_free(&pool);
}

TSM_TEST(arena_allocations_are_aligned_and_apart)
{
    tsm_arena arena = {0};
    tsm_str pieces[200];
    uint64_t seed = 2;
    for (size_t i = 0; i < TSM_COUNT(pieces); i++) {
        size_t size = i == 100 ? 3000000 : tsm_test_random_below(&seed, 3000);
        pieces[i] = (tsm_str){memset(tsm_arena_alloc(&arena, size), (int)i, size), size};
        assert_int_equal((uintptr_t)pieces[i].data % 8, 0);
    }
    for (size_t i = 0; i < TSM_COUNT(pieces); i++)
        for (size_t at = 0; at < pieces[i].size; at++)
            assert_int_equal((uint8_t)pieces[i].data[at], i);
    assert_null(tsm_arena_alloc(&arena, SIZE_MAX));
    tsm_arena_free(&arena);
}

TSM_TEST(a_vector_zeroes_what_it_adds_and_survives_a_failure)
{
    TSM_VEC(int64_t) numbers = {0};
    bool grown = tsm_vec_push(&numbers, 7) && tsm_vec_extend(&numbers, 1000);
    assert_true(grown);
    assert_false(tsm_vec_reserve(&numbers, SIZE_MAX / 4));
    assert_int_equal(numbers.count, 1000);
    for (size_t i = 0; i < numbers.count; i++)
        assert_int_equal(numbers.items[i], i == 0 ? 7 : 0);
    tsm_vec_free(&numbers);
}

TSM_TEST(a_buffer_that_ran_out_of_memory_gives_no_partial_text)
{
    tsm_buf buf = {0};
    tsm_buf_printf(&buf, "%100s", "=");
    tsm_buf_add_int(&buf, -12);
    assert_string_equal(tsm_buf_text(&buf) + 99, "=-12");
    assert_null(tsm_buf_room(&buf, SIZE_MAX));
    assert_true(buf.failed);
    assert_string_equal(tsm_buf_text(&buf), "");
    tsm_buf_free(&buf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_behaves_like_an_array),
        cmocka_unit_test(pool_ids_follow_first_appearance_and_texts_never_move),
        cmocka_unit_test(the_pool_tells_texts_apart_past_a_nul),
        cmocka_unit_test(arena_allocations_are_aligned_and_apart),
        cmocka_unit_test(a_vector_zeroes_what_it_adds_and_survives_a_failure),
        cmocka_unit_test(a_buffer_that_ran_out_of_memory_gives_no_partial_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
