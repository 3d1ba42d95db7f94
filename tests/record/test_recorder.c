/* What the recorder stores, and that the program cannot tell. */
#include "record/recorded.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>

/* Every record with an id has it first, and must come before `user`. */
static const void *defined(const recorded *r, tsm_rec_type type, uint32_t id, const void *user)
{
    const tsm_rec_string *found = next_record(r, NULL, type);
    while (found && found->id != id)
        found = next_record(r, found, type);
    if (!found || (const void *)found > user)
        abort();
    return found;
}

static tsm_str text(const recorded *r, uint32_t id, const void *user)
{
    const tsm_rec_string *string = defined(r, TSM_REC_STRING, id, user);
    return (tsm_str){(const char *)(string + 1), string->length};
}

static const char *list_commands(const recorded *r)
{
    static const char *const kinds[] = {"other", "kernel", "read",  "write",   "copy",
                                        "fill",  "map",    "unmap", "migrate", "sync"};
    tsm_buf list = {0};
    EACH (tsm_rec_command, c, r, TSM_REC_COMMAND) {
        tsm_buf_printf(&list, "%.*s %s %" PRIu64 "%s", TSM_STR_ARG(text(r, c->name, c)), kinds[c->kind], c->bytes,
                       c->flags ? " blocking" : "");
        for (size_t i = 0; i < c->dimensions; i++)
            tsm_buf_printf(&list, " %" PRIu64 "/%u", c->global[i], c->local[i]);
        tsm_buf_add_char(&list, '\n');
    }
    return tsm_test_keep(&list).data;
}

static const char *list_spans(const recorded *r, tsm_rec_type type)
{
    tsm_buf list = {0};
    EACH (tsm_rec_span, span, r, type) {
        assert_true(span->begin > 0 && (!span->end || span->end >= span->begin));
        tsm_buf_printf(&list, "%.*s%s,", TSM_STR_ARG(text(r, span->name, span)), span->end ? "" : " unfinished");
    }
    return tsm_test_keep(&list).data;
}

/* PoCL stamps with the host's clock, so the bounds must hold as they stand. */
static void assert_causal(const tsm_rec_times *t)
{
    assert_int_equal(t->state, TSM_REC_COMPLETE);
    assert_in_range(t->queued, t->before, t->after);
    assert_in_range(t->submit, t->queued, t->start);
    assert_in_range(t->end, t->start, t->seen);
}

static void assert_whole(const recorded *r, size_t commands)
{
    tsm_test_clean_output(r->run);
    assert_int_equal(count_records(r, TSM_REC_COMMAND), commands);
    EACH (tsm_rec_command, c, r, TSM_REC_COMMAND)
        assert_causal(&c->times);
    EACH (tsm_rec_probe, probe, r, TSM_REC_PROBE)
        assert_causal(&probe->times);
}

TSM_TEST(kernels_have_names_and_sizes)
{
    recorded r = record(SUBJECT, "open", "kernels");
    assert_whole(&r, 4);
    assert_string_equal(r.run.out, "28 14 7\n");
    assert_string_equal(
        list_commands(&r),
        "FillBuffer fill 1024\ntwice kernel 0 8/1 4/1\ntwice kernel 0 1/1\nReadBuffer read 1024 blocking\n");
    tsm_assert_contains(list_spans(&r, TSM_REC_CALL), "clBuildProgram,");
    assert_string_equal(list_spans(&r, TSM_REC_RANGE), "doubling,");
}

TSM_TEST(every_form_of_transfer_has_its_bytes)
{
    recorded r = record(SUBJECT, "open", "buffers", "images", "svm");
    assert_whole(&r, 21);
    assert_string_equal(list_commands(&r),
                        "WriteBuffer write 100\nCopyBuffer copy 80\nReadBuffer read 60 blocking\n"
                        "WriteBufferRect write 24 blocking\nCopyBufferRect copy 24\nReadBufferRect read 24\n"
                        "MapBuffer map 40 blocking\nUnmapMemObject unmap 0\nMigrateMemObjects migrate 2048\n"
                        "BarrierWithWaitList sync 0\n"
                        "FillImage fill 32\nWriteImage write 32 blocking\nCopyImage copy 32\n"
                        "CopyImageToBuffer copy 32\nCopyBufferToImage copy 32\nReadImage read 32 blocking\n"
                        "MapImage map 32 blocking\n"
                        "SVMMemFill fill 64\nSVMMemcpy copy 48 blocking\nSVMMap map 16 blocking\nSVMUnmap unmap 0\n");
    tsm_assert_contains(list_spans(&r, TSM_REC_CALL), "clFlush,clFinish,");
}

TSM_TEST(the_program_sees_no_difference)
{
#define SCENES "open", "references", "queries", "refusals", "ranges"
    const char *plain = tsm_test_clean_output(tsm_test_spawn((const char *[]){SUBJECT, SCENES, NULL}));
    tsm_assert_contains(plain, "properties 0, list of 0 with 0, stamp -7\n");
    tsm_assert_contains(plain, "properties 2, list of 24 with 2, stamp 0\n");
    recorded r = record(SUBJECT, SCENES);
    assert_string_equal(tsm_test_clean_output(r.run), plain);
    assert_int_equal(count_commands(&r, TSM_REC_COMPLETE), 1014);
    assert_int_equal(count_commands(&r, TSM_REC_REFUSED), 3);
    assert_string_equal(list_spans(&r, TSM_REC_RANGE), "outer,inner,open unfinished,");
    r = record("--preload", SUBJECT, "no-layers", SCENES);
    assert_string_equal(tsm_test_clean_output(r.run), plain);
    assert_int_equal(count_commands(&r, TSM_REC_COMPLETE), 1014);
}

TSM_TEST(layer_and_preload_together_record_once)
{
    recorded r = record("--preload", SUBJECT, "open", "close-all", "many");
    assert_whole(&r, 1000);
}

TSM_TEST(preload_finds_a_plugins_loader)
{
    recorded r = record("--preload", (TSM_TEST_BUILD_DIR "/tests/record/record_plugin_host"),
                        (TSM_TEST_BUILD_DIR "/tests/record/librecord_plugin.so"), "no-layers", "open", "one");
    assert_whole(&r, 1);
}

TSM_TEST(threads_queues_and_devices_stay_apart)
{
    setenv("POCL_DEVICES", "pthread basic", true);
    recorded r = record(SUBJECT, "open", "threads");
    use_pocl();
    assert_whole(&r, 4000);
    assert_int_equal(count_records(&r, TSM_REC_THREAD), 5);
    assert_int_equal(count_records(&r, TSM_REC_QUEUE), 5);
    size_t on_device[2] = {0};
    EACH (tsm_rec_command, c, &r, TSM_REC_COMMAND) {
        const tsm_rec_queue *queue = defined(&r, TSM_REC_QUEUE, c->queue, c);
        const tsm_rec_device *device = defined(&r, TSM_REC_DEVICE, queue->device, queue);
        const tsm_rec_thread *thread = defined(&r, TSM_REC_THREAD, c->thread, c);
        assert_int_equal(thread->process, device->process);
        assert_true(tsm_str_is(text(&r, device->platform, device), "Portable Computing Language"));
        on_device[device->index != 0]++;
    }
    assert_int_equal(on_device[0], 2000);
    assert_int_equal(on_device[1], 2000);
}

TSM_TEST(children_share_the_file)
{
    recorded r = record("sh", "-c", "cd /; \"$0\" fork open many & \"$0\" open many fork-exit; wait", SUBJECT);
    assert_whole(&r, 3000);
    assert_string_equal(list_spans(&r, TSM_REC_RANGE), "forking,");
    assert_int_equal(count_records(&r, TSM_REC_PROCESS), 3);
    EACH (tsm_rec_process, process, &r, TSM_REC_PROCESS) {
        assert_true(tsm_str_is(text(&r, process->name, process), "record_subject"));
        size_t commands = 0;
        EACH (tsm_rec_command, c, &r, TSM_REC_COMMAND)
            commands += ((const tsm_rec_thread *)defined(&r, TSM_REC_THREAD, c->thread, c))->process == process->id;
        assert_int_equal(commands, 1000);
    }
}

TSM_TEST(the_fit_finds_pocls_true_clock)
{
    tsm_test_clean_output(record(SUBJECT, "open", "many").run);
    const char *fit =
        tsm_test_columns(tsm_test_csv("clocks", tsm_test_path("r.tsrec")), "offset_ns,uncertainty_ns,violations");
    char *rest;
    long long offset = strtoll(fit, &rest, 10), uncertainty = strtoll(rest + 1, &rest, 10);
    assert_true(llabs(offset) <= uncertainty);
    assert_string_equal(rest, ",0\n");
}

TSM_TEST(clocks_are_tied_together)
{
    time_t began = time(NULL);
    recorded r = record(SUBJECT, "open", "one");
    assert_true(count_records(&r, TSM_REC_CLOCKS) > 0);
    tsm_assert_contains(list_spans(&r, TSM_REC_CALL), "tracesum calibration,clFinish,tracesum calibration,");
    assert_in_range(count_records(&r, TSM_REC_PROBE), 1, 24);
    EACH (tsm_rec_clocks, clocks, &r, TSM_REC_CLOCKS) {
        assert_in_range(clocks->realtime / 1000000000, began, time(NULL) + 1);
        assert_true(clocks->before <= clocks->after && clocks->monotonic > 0 && clocks->boottime > 0);
    }
}

TSM_TEST(a_kill_keeps_everything_up_to_it)
{
    recorded r = record(SUBJECT, "open", "many", "stuck", "die");
    assert_int_equal(r.run.exit_code, 128 + 9);
    assert_int_equal(count_commands(&r, TSM_REC_COMPLETE), 1000);
    assert_int_equal(count_commands(&r, TSM_REC_PENDING), 1);
}

TSM_TEST(a_command_that_never_runs_does_not_hold_up_the_exit)
{
    recorded r = record(SUBJECT, "open", "stuck");
    tsm_test_clean_output(r.run);
    assert_int_equal(count_commands(&r, TSM_REC_PENDING), 1);
}

TSM_TEST(with_no_room_the_program_goes_on)
{
    recorded r = record(SUBJECT, "open", "small-disk", "many");
    assert_int_equal(r.run.exit_code, 0);
    tsm_assert_contains(r.run.err, "records could not be stored: File too large");
    const tsm_rec_header *header = (const tsm_rec_header *)r.bytes.data;
    size_t kept = count_commands(&r, TSM_REC_COMPLETE);
    assert_in_range(kept, 400, 500);
    assert_true(kept + header->lost >= 1000);
    assert_int_equal(header->lost_errno, EFBIG);
}

TSM_TEST(the_last_queue_may_be_released_in_a_callback)
{
    recorded r = record(SUBJECT, "open", "one", "release-in-callback");
    assert_whole(&r, 1);
    assert_string_equal(list_spans(&r, TSM_REC_CALL), "tracesum calibration,clFinish,tracesum calibration,");
}

TSM_TEST(an_extensions_queue_is_not_taken_for_a_released_one)
{
    recorded r = record(SUBJECT, "open", "reuse-handles");
    assert_whole(&r, 32);
    assert_int_equal(count_records(&r, TSM_REC_QUEUE), 65);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_have_names_and_sizes),
        cmocka_unit_test(every_form_of_transfer_has_its_bytes),
        cmocka_unit_test(the_program_sees_no_difference),
        cmocka_unit_test(layer_and_preload_together_record_once),
        cmocka_unit_test(preload_finds_a_plugins_loader),
        cmocka_unit_test(threads_queues_and_devices_stay_apart),
        cmocka_unit_test(children_share_the_file),
        cmocka_unit_test(the_fit_finds_pocls_true_clock),
        cmocka_unit_test(clocks_are_tied_together),
        cmocka_unit_test(a_kill_keeps_everything_up_to_it),
        cmocka_unit_test(a_command_that_never_runs_does_not_hold_up_the_exit),
        cmocka_unit_test(with_no_room_the_program_goes_on),
        cmocka_unit_test(the_last_queue_may_be_released_in_a_callback),
        cmocka_unit_test(an_extensions_queue_is_not_taken_for_a_released_one),
    };
    use_pocl();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
