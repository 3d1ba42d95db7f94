/* Random traces, against answers worked out by looking at every microsecond. */
#include "support/events.h"

#include "analyze/intervals.h"

enum { TIME = 400, OPS = 40, RANGES = 12, ROUNDS = 15 };
enum { COMPUTE, COMMUNICATION, MEMORY };

typedef struct {
    int start, end, work, stream, thread, launched;
} item;

typedef struct {
    item ops[OPS], ranges[RANGES];
    const char *path;
} scene;

static int below(uint64_t *seed, int limit)
{
    return (int)tsm_test_random_below(seed, (uint64_t)limit);
}

static item random_item(uint64_t *seed, int longest)
{
    item made = {.start = 1 + below(seed, TIME - longest - 1)};
    made.end = made.start + below(seed, longest);
    made.work = below(seed, 3);
    made.stream = below(seed, 3);
    made.thread = below(seed, 2);
    made.launched = below(seed, made.start);
    return made;
}

static scene random_scene(uint64_t seed)
{
    static const char *const kinds[] = {"'kernel','name':'k'", "'kernel','name':'NCCL'", "'gpu_memset','name':'m'"};
    scene s;
    tsm_buf events = {0};
    for (int i = 0; i < OPS; i++) {
        item op = s.ops[i] = random_item(&seed, 25);
        int id = 1 + i * 37 % 41;
        tsm_buf_printf(
            &events,
            "{'ph':'X','cat':%s,'pid':0,'tid':%d,'ts':%d,'dur':%d,'args':{'correlation':%d}},"
            "{'ph':'X','cat':'cuda_runtime','name':'l','pid':1,'tid':%d,'ts':%d,'dur':1,'args':{'correlation':%d}},",
            kinds[op.work], op.stream, op.start, op.end - op.start, id, op.thread, op.launched, id);
    }
    for (int i = 0; i < RANGES; i++) {
        item range = s.ranges[i] = random_item(&seed, 200);
        tsm_buf_printf(&events, "{'ph':'X','cat':'user_annotation','name':'%c','pid':1,'tid':%d,'ts':%d,'dur':%d},",
                       'a' + i, range.thread, range.start, range.end - range.start);
    }
    s.path = tsm_test_trace(tsm_test_keep(&events).data);
    return s;
}

typedef struct {
    int ops, sum, busy, span, by_class[3], overlap;
} figures;

/* Over the operations launched in `range`, or all if it is NULL. */
static figures count_slowly(const scene *s, const item *range, bool any_thread)
{
    figures f = {0};
    unsigned running[TIME] = {0};
    int first = TIME, last = 0;
    for (const item *op = s->ops; op < s->ops + OPS; op++) {
        if (range &&
            (op->launched < range->start || op->launched >= range->end || (!any_thread && op->thread != range->thread)))
            continue;
        f.ops++;
        f.sum += op->end - op->start;
        first = TSM_MIN(first, op->start);
        last = TSM_MAX(last, op->end);
        for (int t = op->start; t < op->end; t++)
            running[t] |= 1u << op->work;
    }
    for (int t = 0; t < TIME; t++) {
        f.busy += running[t] != 0;
        f.overlap += (running[t] & 3) == 3;
        for (int work = 0; work < 3; work++)
            f.by_class[work] += running[t] >> work & 1;
    }
    f.span = f.ops ? last - first : 0;
    return f;
}

TSM_TEST(device_unions)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        scene s = random_scene(seed);
        figures f = count_slowly(&s, NULL, true);
        const char *row =
            tsm_test_printf("%d,%d,%d,%d,%d,%d\n", f.span * 1000, f.busy * 1000, f.by_class[COMPUTE] * 1000,
                            f.by_class[COMMUNICATION] * 1000, f.by_class[MEMORY] * 1000, f.overlap * 1000);
        tsm_assert_rows("span_ns,busy_ns,compute_ns,comm_ns,memory_ns,comm_overlap_ns", row, "gpu", s.path);
    }
}

TSM_TEST(attribution_in_both_scopes)
{
    for (uint64_t seed = 0; seed < 2 * ROUNDS; seed++) {
        scene s = random_scene(seed);
        bool any_thread = seed % 2;
        tsm_buf rows = {0};
        for (int i = 0; i < RANGES; i++) {
            figures f = count_slowly(&s, &s.ranges[i], any_thread);
            tsm_buf_printf(&rows, "%d,%d,%d,%d\n", f.ops, f.sum * 1000, f.busy * 1000, f.span * 1000);
        }
        tsm_assert_rows("gpu_ops,gpu_sum_ns,gpu_busy_ns,gpu_span_ns", tsm_test_keep(&rows).data, "markers", s.path,
                        "-q", "--sort=name", any_thread ? "--scope=process" : "--scope=thread");
    }
}

TSM_TEST(interval_sets)
{
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        tsm_intervals set = {0};
        bool held[TIME] = {0};
        for (uint64_t i = 0; i < round % 30; i++) {
            item next = random_item(&seed, 30);
            assert_true(tsm_intervals_add(&set, next.start, next.end));
            memset(held + next.start, true, (size_t)(next.end - next.start));
        }
        tsm_intervals_unite(&set);
        item probe = random_item(&seed, 300);
        int overlap = 0;
        for (int t = 0; t < TIME; t++) {
            assert_int_equal(tsm_intervals_hold(&set, t), held[t]);
            overlap += held[t] && t >= probe.start && t < probe.end;
        }
        assert_int_equal(tsm_intervals_overlap(&set, probe.start, probe.end), overlap);
        tsm_vec_free(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(device_unions),
        cmocka_unit_test(attribution_in_both_scopes),
        cmocka_unit_test(interval_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
