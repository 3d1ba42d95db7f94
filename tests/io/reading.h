/* reading.h: what the tests of the input layer share. */
#ifndef TSM_TESTS_IO_READING_H
#define TSM_TESTS_IO_READING_H

#include "io/input.h"
#include "support/pack.h"
#include "support/support.h"

#include <stdlib.h>

static inline tsm_str join(tsm_str a, tsm_str b)
{
    tsm_buf both = {0};
    tsm_buf_add(&both, a);
    tsm_buf_add(&both, b);
    return tsm_test_keep(&both);
}

/* Numbers among repeated words, which compress to about a third. */
static inline tsm_str sample_text(uint64_t seed, size_t size)
{
    tsm_buf text = {0};
    while (text.size < size) {
        tsm_buf_add_text(&text, tsm_test_random_below(&seed, 2) ? "\"ts\":" : ",\n\"dur\":");
        tsm_buf_add_int(&text, (int64_t)tsm_test_random_below(&seed, 1000000));
    }
    text.size = size;
    return tsm_test_keep(&text);
}

static inline tsm_input *open_input(const char *path)
{
    tsm_input *input = NULL;
    tsm_error err;
    tsm_assert_ok(tsm_input_open(path, &input, &err), &err);
    return input;
}

static inline tsm_input *open_bytes(tsm_str stored)
{
    return open_input(tsm_test_write("input", stored));
}

/* Reads up to `limit` bytes, in pieces of every order of size. */
static inline tsm_str read_some(tsm_input *input, uint64_t seed, size_t limit)
{
    tsm_buf all = {0};
    tsm_error err;
    for (size_t asked = 0, got = 0; got == asked && all.size < limit; all.size += got) {
        asked = tsm_test_random_below(&seed, (uint64_t)2 << tsm_test_random_below(&seed, 18));
        asked = TSM_MIN(asked, limit - all.size);
        tsm_assert_ok(tsm_input_read(input, tsm_buf_room(&all, asked), asked, &got, &err), &err);
    }
    return tsm_test_keep(&all);
}

static inline tsm_str read_rest(tsm_input *input, uint64_t seed)
{
    return read_some(input, seed, SIZE_MAX);
}

static inline void assert_same_bytes(tsm_str got, tsm_str expected)
{
    assert_int_equal(got.size, expected.size);
    assert_true(tsm_str_equal(got, expected));
}

static inline void assert_prefix(tsm_str part, tsm_str whole)
{
    assert_same_bytes(part, (tsm_str){whole.data, TSM_MIN(part.size, whole.size)});
}

#endif
