/* recorded.h: records subject.c on PoCL, and walks the raw file without the library's reader. */
#ifndef TSM_TESTS_RECORDED_H
#define TSM_TESTS_RECORDED_H

#include "read/recording/format.h"
#include "support/support.h"

#include <stdlib.h>

#define SUBJECT (TSM_TEST_BUILD_DIR "/tests/record/record_subject")

typedef struct {
    tsm_test_run run;
    tsm_str bytes;
} recorded;

static inline void use_pocl(void)
{
    setenv("OCL_ICD_VENDORS", "pocl.icd", true);
    setenv("POCL_DEVICES", "pthread", true);
    setenv("POCL_CACHE_DIR", tsm_test_path("cache"), true);
    /* For the children only: PoCL never frees its own state, and a preload comes before the sanitizer's runtime. */
    setenv("ASAN_OPTIONS", "detect_leaks=0:verify_asan_link_order=0", true);
}

static inline recorded load(tsm_test_run run, const char *name)
{
    recorded r = {run, tsm_test_read(tsm_test_path(name))};
    assert_true(r.bytes.size >= sizeof(tsm_rec_header));
    assert_memory_equal(r.bytes.data, "\x89TSMREC\n\1\0\0\0", 12);
    return r;
}

#define record(...) load(tsm_test_cli("record", "-o", tsm_test_path("r.tsrec"), __VA_ARGS__), "r.tsrec")

/* The first record of this type after `previous`, or after the header if that is NULL. */
static inline const void *next_record(const recorded *r, const void *previous, tsm_rec_type type)
{
    const char *at = previous ? (const char *)previous + ((const tsm_rec_head *)previous)->size
                              : r->bytes.data + sizeof(tsm_rec_header);
    while (at < r->bytes.data + r->bytes.size) {
        const tsm_rec_head *head = (const tsm_rec_head *)at;
        if (head->type == type)
            return head;
        at += TSM_MAX(head->size, sizeof *head);
    }
    return NULL;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration takes none. */
#define EACH(type, name, r, code) for (const type *name = NULL; (name = next_record(r, name, code));)

static inline size_t count_records(const recorded *r, tsm_rec_type type)
{
    size_t count = 0;
    EACH (void, each, r, type)
        count++;
    return count;
}

static inline size_t count_commands(const recorded *r, tsm_rec_state state)
{
    size_t count = 0;
    EACH (tsm_rec_command, command, r, TSM_REC_COMMAND)
        count += command->times.state == state;
    return count;
}

#endif
