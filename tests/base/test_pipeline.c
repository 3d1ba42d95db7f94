/* The ring's fields are plain on purpose: only the pipeline orders their use, so ThreadSanitizer checks that it does.
 */
#include "base/pipeline.h"
#include "support/support.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_SLOTS = 40, MOST_LANES = 50 };

typedef struct {
    uint64_t chunk_count;
    size_t slot_count, lanes;
    uint64_t fill_calls;
    uint64_t worked_in_lane[MOST_LANES];
    struct {
        uint64_t chunk;
        enum { FREE, FILLED, WORKED } stage;
    } slots[MOST_SLOTS];
    pthread_t caller;
    atomic_uint faults, jobs_under_way, jobs_elsewhere;
} ring;

/* Jobs take unequal times, so that they overtake one another. */
static void dawdle(ring *r, uint64_t seed)
{
    r->jobs_under_way++;
    r->jobs_elsewhere += !pthread_equal(pthread_self(), r->caller);
    if (tsm_test_random_below(&seed, 16) == 0)
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    r->jobs_under_way--;
}

static bool fill(void *context, size_t slot, uint64_t chunk)
{
    ring *r = context;
    r->faults += chunk != r->fill_calls++ || slot != chunk % r->slot_count || r->slots[slot].stage != FREE;
    dawdle(r, ~chunk);
    r->slots[slot].chunk = chunk;
    r->slots[slot].stage = FILLED;
    return chunk < r->chunk_count;
}

static void work(void *context, size_t slot, uint64_t chunk)
{
    ring *r = context;
    r->faults += r->slots[slot].stage != FILLED || r->slots[slot].chunk != chunk;
    dawdle(r, chunk);
    if (r->lanes)
        r->faults += r->worked_in_lane[chunk % r->lanes]++ != chunk / r->lanes;
    r->slots[slot].stage = WORKED;
}

static tsm_pipeline *start(tsm_pipeline_plan plan)
{
    tsm_pipeline *pipeline = NULL;
    tsm_error err;
    tsm_assert_ok(tsm_pipeline_start(&plan, &pipeline, &err), &err);
    return pipeline;
}

/* Takes up to `wanted` chunks, checking each, and stops. */
static void run(ring *r, unsigned threads, uint64_t wanted)
{
    r->caller = pthread_self();
    tsm_pipeline *pipeline = start((tsm_pipeline_plan){
        .context = r, .fill = fill, .work = work, .slot_count = r->slot_count, .lanes = r->lanes, .threads = threads});
    uint64_t taken = 0;
    for (size_t slot; taken < wanted && tsm_pipeline_next(pipeline, &slot); taken++) {
        dawdle(r, taken * 3);
        r->faults += r->slots[slot].chunk != taken || r->slots[slot].stage != WORKED;
        r->slots[slot].stage = FREE;
    }
    if (taken < wanted)
        assert_false(tsm_pipeline_next(pipeline, &(size_t){0}));
    tsm_pipeline_stop(pipeline);
    assert_int_equal(taken, TSM_MIN(wanted, r->chunk_count));
    assert_int_equal(r->faults, 0);
    assert_int_equal(r->jobs_under_way, 0);
}

static ring random_ring(uint64_t *seed, uint64_t chunk_count, size_t lanes)
{
    return (ring){
        .chunk_count = chunk_count, .lanes = lanes, .slot_count = 2 + tsm_test_random_below(seed, MOST_SLOTS - 1)};
}

TSM_TEST(chunks_come_in_order_for_any_threads_slots_and_lanes)
{
    static const unsigned threads[] = {0, 1, 2, 3, 8, 200};
    static const size_t lanes[] = {0, 1, 2, 5, MOST_LANES};
    static const uint64_t counts[] = {0, 1, 2, 3, 150};
    uint64_t seed = 1;
    for (size_t t = 0; t < TSM_COUNT(threads); t++) {
        for (size_t i = 0; i < TSM_COUNT(lanes) * TSM_COUNT(counts); i++) {
            ring r = random_ring(&seed, counts[i / TSM_COUNT(lanes)], lanes[i % TSM_COUNT(lanes)]);
            run(&r, threads[t], UINT64_MAX);
            assert_int_equal(r.fill_calls, r.chunk_count + 1);
            assert_true(threads[t] > 1 || r.jobs_elsewhere == 0);
        }
    }
}

TSM_TEST(an_early_stop_reads_no_further_than_the_ring_holds)
{
    uint64_t seed = 2;
    for (uint64_t wanted = 0; wanted < 60; wanted++) {
        ring r = random_ring(&seed, UINT64_MAX, wanted % 3);
        run(&r, 1 + wanted % 5, wanted);
        assert_in_range(r.fill_calls, wanted, wanted + r.slot_count);
    }
    tsm_pipeline_stop(NULL);
}

static bool fill_eight(void *context, size_t slot, uint64_t chunk)
{
    (void)context, (void)slot;
    return chunk < 8;
}

static void wait_for_the_next_chunk(void *context, size_t slot, uint64_t chunk)
{
    (void)slot;
    if (chunk == 5)
        sem_wait(context);
    if (chunk == 6)
        sem_post(context);
}

/* If jobs never ran side by side, this would not end. */
TSM_TEST(a_slow_chunk_does_not_hold_up_the_next)
{
    sem_t next_began;
    assert_int_equal(sem_init(&next_began, 0, 0), 0);
    tsm_pipeline *pipeline = start((tsm_pipeline_plan){
        .context = &next_began, .fill = fill_eight, .work = wait_for_the_next_chunk, .slot_count = 4, .threads = 2});
    size_t taken = 0;
    for (size_t slot; tsm_pipeline_next(pipeline, &slot); taken++)
        assert_int_equal(slot, taken % 4);
    assert_int_equal(taken, 8);
    tsm_pipeline_stop(pipeline);
    sem_destroy(&next_began);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_come_in_order_for_any_threads_slots_and_lanes),
        cmocka_unit_test(an_early_stop_reads_no_further_than_the_ring_holds),
        cmocka_unit_test(a_slow_chunk_does_not_hold_up_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
