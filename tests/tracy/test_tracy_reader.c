/* What the commands make of sound captures. */
#include "api/source.h"
#include "support/tracy_samples.h"

#include <inttypes.h>
#include <math.h>

#define SPAN_COLUMNS "kind,name,track,start_ns,duration_ns,text"

static const char tour_frames[] = "frame,Frame,demo (77)/Frames,100,200,\n"
                                  "frame,Frame,demo (77)/Frames,300,300,\n"
                                  "frame,audio,demo (77)/audio,120,10,\n";
static const char tour_range[] = "async,intro,demo (77)/Ranges,90,410,\n";
static const char tour_rest[] = "host,\"a,\"\"b\"\"\",demo (77)/main (11),110,30,\n"
                                "host,Step,demo (77)/main (11),150,20,\n"
                                "host,Step,demo (77)/main (11),100,100,level 1\n"
                                "host,load,demo (77)/12,300,50,\n"
                                "host,function,demo (77)/12,360,0,\n"
                                "instant,Message,demo (77)/main (11),105,0,hello\n"
                                "instant,Message,demo (77)/12,310,0,\"one, two\"\n"
                                "instant,Message,demo (77)/main (11),400,0,bye\n"
                                "kernel,draw,demo (77)/Vulkan (0)/main (11),510,20,\n"
                                "kernel,pass,demo (77)/Vulkan (0)/main (11),500,60,\n";

static const char *spans_of(const char *path)
{
    return tsm_test_columns(tsm_test_csv("spans", path), SPAN_COLUMNS);
}

static tsm_capture *one_thread(int16_t *location)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    *location = tsm_capture_location(c, "work", "a.c", 1);
    tsm_capture_thread(c, 1, "main");
    return c;
}

TSM_TEST(every_version_gives_the_same_spans)
{
    for (unsigned minor = 8; minor <= 14; minor++) {
        for (unsigned patch = minor == 8 ? 3 : 0; patch <= (minor == 14 ? 0 : 6); patch++) {
            uint32_t version = TSM_TRACY_VERSION(0, minor, patch);
            const char *range = version >= TSM_TRACY_VERSION(0, 13, 4) ? tour_range : "";
            assert_string_equal(spans_of(tsm_capture_file(tsm_capture_tour(version), "tour.tracy")),
                                tsm_test_printf("%s%s%s", tour_frames, range, tour_rest));
        }
    }
}

/* These are more blocks than one thread's ring holds, and than there are streams. */
TSM_TEST(every_container_and_thread_count_gives_the_drawn_totals)
{
    enum { COUNT = 120000 };
    static tsm_drawn_zone zones[COUNT];
    tsm_str payload = tsm_capture_payload(tsm_capture_draw(1, zones, COUNT));
    int64_t counts[TSM_DRAWN_LOCATIONS] = {0}, totals[TSM_DRAWN_LOCATIONS] = {0}, selves[TSM_DRAWN_LOCATIONS] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        counts[zones[i].location]++;
        totals[zones[i].location] += zones[i].duration;
        selves[zones[i].location] += zones[i].self;
    }
    tsm_buf rows = {0};
    for (int i = 0; i < TSM_DRAWN_LOCATIONS; i++)
        tsm_buf_printf(&rows, "z%d,%" PRId64 ",%" PRId64 ",%" PRId64 "\n", i, counts[i], totals[i], selves[i]);
    const char *expected = tsm_test_keep(&rows).data;
    static const unsigned stream_counts[] = {0, 1, 3, 33, 255};
    for (size_t i = 0; i < 2 * TSM_COUNT(stream_counts); i++) {
        const char *path =
            tsm_test_write("drawn.tracy", tsm_capture_pack(payload, (tsm_container){i % 2, stream_counts[i / 2]}));
        for (const char *const *threads = (const char *const[]){"1", "5", NULL}; *threads; threads++) {
            const char *csv = tsm_test_csv("stats", "--self", "--sort=name", "-j", *threads, path);
            assert_string_equal(tsm_test_columns(csv, "name,count,total_ns,self_ns"), expected);
        }
    }
}

TSM_TEST(plots_and_pools_are_counters)
{
    const char *path = tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "tour.tracy");
    /* The pool holds 8, 24, 16, 48 and 16 bytes: at 60 ns the release comes first. */
    assert_string_equal(tsm_test_columns(tsm_test_csv("counters", "--sort=name", path), "name,track,count,min,max"),
                        "CPU usage,demo (77),1,100,100\n"
                        "Memory usage,demo (77)/Memory,5,8,48\n"
                        "queue,demo (77),2,1.9e-08,2.5\n");
}

TSM_TEST(a_plot_value_that_is_not_finite_is_left_out)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 100);
    tsm_capture_plot(c, "ratio");
    tsm_capture_point(c, 1, NAN);
    tsm_capture_point(c, 2, 4);
    tsm_test_run run = tsm_test_cli("counters", "--format=csv", tsm_capture_file(c, "nan.tracy"));
    assert_string_equal(tsm_test_columns(run.out, "name,count,mean"), "ratio,1,4\n");
    tsm_assert_contains(run.err, "1 plot value is not a finite number");
}

static tsm_status ignore_batch(void *context, const tsm_batch *batch, tsm_error *err)
{
    (void)context, (void)batch, (void)err;
    return TSM_OK;
}

TSM_TEST(an_on_demand_capture_begins_at_its_connection)
{
    static const uint32_t versions[] = {TSM_TRACY_VERSION(0, 9, 1), TSM_CAPTURE_NEWEST};
    for (size_t i = 0; i < TSM_COUNT(versions); i++) {
        tsm_capture *c = tsm_capture_new(versions[i], 900);
        tsm_capture_set_on_demand(c);
        tsm_capture_frames(c, NULL, true, (int64_t[]){0, 5, 600, 650, 700}, 5);
        const char *path = tsm_capture_file(c, "late.tracy");
        assert_string_equal(spans_of(path), "frame,Frame,demo (77)/Frames,650,50,\n");

        tsm_source source;
        tsm_error err;
        tsm_options options = TSM_OPTIONS_INIT;
        tsm_assert_ok(tsm_source_open(&source, path, &options, &err), &err);
        tsm_assert_ok(tsm_source_scan(&source, NULL, true, &err), &err);
        assert_int_equal(source.trace->first, 600);
        assert_int_equal(source.trace->last, 900);
        assert_int_equal(tsm_trace_zero(source.trace), 0);
        assert_int_equal(source.trace->base_time, TSM_CAPTURE_UNIX_TIME * (int64_t)1000000000);
        tsm_assert_contains(source.trace->description, ", on demand");
        tsm_source_close(&source);
    }
}

TSM_TEST(a_run_time_name_keeps_its_source_location)
{
    const char *path = tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "tour.tracy");
    tsm_source source;
    tsm_error err;
    tsm_options options = TSM_OPTIONS_INIT;
    tsm_assert_ok(tsm_source_open(&source, path, &options, &err), &err);
    tsm_assert_ok(tsm_source_scan(&source, &(tsm_sink){.kinds = TSM_ALL_KINDS, .take = ignore_batch}, true, &err),
                  &err);
    const tsm_trace *trace = source.trace;
    tsm_site found = {0};
    for (size_t i = 0; i < trace->sites.count; i++) {
        if (tsm_str_is(tsm_trace_text(trace, trace->sites.items[i].name), "load"))
            found = trace->sites.items[i];
    }
    assert_string_equal(tsm_trace_text(trace, found.location_name).data, "function");
    assert_string_equal(tsm_trace_text(trace, found.file).data, "job.cpp");
    assert_int_equal(found.line, 20);
    tsm_source_close(&source);
}

static void note_issuers(void *context, const tsm_tracy_gpu_zone *zones, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tsm_buf_printf(context, "%" PRIu64 " %" PRId64 "-%" PRId64 ";", zones[i].thread_id, zones[i].cpu_start,
                       zones[i].cpu_end);
}

TSM_TEST(the_decoder_tells_who_issued_a_gpu_zone_and_when)
{
    tsm_buf notes = {0};
    tsm_problems problems = {0};
    tsm_input *input;
    tsm_tracy_capture *capture;
    tsm_error err;
    tsm_tracy_visitor visitor = {.context = &notes, .gpu_zones = note_issuers};
    tsm_assert_ok(tsm_input_open(tsm_capture_file(tsm_capture_tour(TSM_CAPTURE_NEWEST), "t.tracy"), &input, &err),
                  &err);
    tsm_assert_ok(tsm_tracy_open(input, 1, &visitor, &problems, &capture, &err), &err);
    tsm_assert_ok(tsm_tracy_decode(capture, &err), &err);
    assert_string_equal(tsm_test_keep(&notes).data, "11 505-525;11 495-555;");
    tsm_tracy_close(capture);
    tsm_input_close(input);
}

TSM_TEST(open_zones_are_unfinished_and_their_children_count)
{
    int16_t work;
    tsm_capture *c = one_thread(&work);
    tsm_capture_open(c, work, 10, NULL, NULL);
    tsm_capture_zone(c, work, 20, 50);
    tsm_capture_close(c, -1);
    tsm_capture_zone(c, work, 60, 65); /* Its start is relative to -1. */
    tsm_capture_zone(c, work, 90, 80);
    tsm_test_run run = tsm_test_cli("stats", "--self", "--format=csv", tsm_capture_file(c, "open.tracy"));
    assert_string_equal(tsm_test_columns(run.out, "name,count,total_ns,self_ns"), "work,2,35,35\n");
    tsm_assert_contains(run.err, "2 spans never end");
    tsm_assert_contains(run.err, "1 zone or frame ends before it starts");
}

TSM_TEST(a_gpu_zone_with_no_time_is_left_out_but_not_its_children)
{
    int16_t work;
    tsm_capture *c = one_thread(&work);
    tsm_capture_gpu_context(c, "queue", 1);
    tsm_capture_gpu_open(c, work, -1);
    tsm_capture_gpu_open(c, work, 40);
    tsm_capture_gpu_close(c, 47);
    tsm_capture_gpu_close(c, -1);
    tsm_test_run run = tsm_test_cli("stats", "--self", "--format=csv", tsm_capture_file(c, "gpu.tracy"));
    assert_string_equal(tsm_test_columns(run.out, "kind,count,total_ns"), "kernel,1,7\n");
    tsm_assert_contains(run.err, "1 GPU zone never got its time");
}

TSM_TEST(zones_may_nest_very_deep)
{
    enum { DEPTH = 200000 };
    int16_t work;
    tsm_capture *c = one_thread(&work);
    tsm_capture_gpu_context(c, NULL, 1);
    for (int64_t time = 0; time < DEPTH; time++) {
        tsm_capture_open(c, work, time, NULL, NULL);
        tsm_capture_gpu_open(c, work, time);
    }
    for (int64_t time = DEPTH; time < 2 * DEPTH; time++) {
        tsm_capture_close(c, time);
        tsm_capture_gpu_close(c, time);
    }
    const char *csv = tsm_test_csv("stats", "--self", "--sort=kind", tsm_capture_file(c, "deep.tracy"));
    assert_string_equal(tsm_test_columns(csv, "kind,count,self_ns"), "host,200000,399999\nkernel,200000,399999\n");
}

/* Ordinary zones are taken in a loop of their own, which must hand these over and carry on after them. */
TSM_TEST(time_may_jump_or_run_backwards_among_ordinary_zones)
{
    const int64_t far = TSM_TIME_LIMIT - 1000;
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    int16_t a = tsm_capture_location(c, "a", "a.c", 1), b = tsm_capture_run_time_location(c, "b", "a.c", 2);
    tsm_capture_thread(c, 1, "main");
    tsm_capture_open(c, a, 500, NULL, NULL); /* It ends before it starts, though after its last child. */
    tsm_capture_zone(c, b, 100, 101);
    tsm_capture_zone(c, b, 102, 104);
    tsm_capture_close(c, 105);
    tsm_capture_zone(c, b, 110, -1);
    tsm_capture_zone(c, INT16_MAX, 120, 124);
    tsm_capture_zone(c, b, 130, 125);
    tsm_capture_zone(c, b, 140, 148);
    tsm_capture_zone(c, b, far, far + 16);
    tsm_capture_zone(c, b, far + 20, far + 1020);
    tsm_test_run run = tsm_test_cli("stats", "--format=csv", tsm_capture_file(c, "jumps.tracy"));
    assert_string_equal(tsm_test_columns(run.out, "name,count,total_ns"), "b,4,27\n???,1,4\n");
    tsm_assert_contains(run.err, "2 zones or frames end before they start");
    tsm_assert_contains(run.err, "a time is out of range");
}

/* Enough that the strings, the extras and the messages all overflow their spools, and each thread's messages its
 * look-ahead. Each zone is named after its thread. */
TSM_TEST(tables_larger_than_their_spools_are_read_back)
{
    enum { PER_THREAD = 200000, THREADS = 3 };
    static const char *const names[THREADS] = {"red", "green", "blue"};
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    int16_t work = tsm_capture_location(c, "work", "a.c", 1);
    for (int thread = 0; thread < THREADS; thread++) {
        tsm_capture_thread(c, (uint64_t)thread + 1, names[thread]);
        for (int64_t i = 0; i < PER_THREAD; i++) {
            tsm_capture_open(c, work, 10 * i, NULL, names[thread]);
            tsm_capture_close(c, 10 * i + thread + 1);
            tsm_capture_message(c, i * (thread + 1), "a message");
        }
    }
    const char *path = tsm_capture_file(c, "large.tracy");
    for (int writable = 0; writable < 2; writable++) {
        tsm_test_run run = tsm_test_shell("TMPDIR=%s \"$TRACESUM\" stats --by=name,track --sort=track --format=csv %s",
                                          tsm_test_path(writable ? "" : "missing"), path);
        assert_string_equal(tsm_test_columns(tsm_test_clean_output(run), "name,track,count,total_ns"),
                            "blue,demo (77)/blue (3),200000,600000\nMessage,demo (77)/blue (3),200000,0\n"
                            "green,demo (77)/green (2),200000,400000\nMessage,demo (77)/green (2),200000,0\n"
                            "red,demo (77)/red (1),200000,200000\nMessage,demo (77)/red (1),200000,0\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_gives_the_same_spans),
        cmocka_unit_test(every_container_and_thread_count_gives_the_drawn_totals),
        cmocka_unit_test(plots_and_pools_are_counters),
        cmocka_unit_test(a_plot_value_that_is_not_finite_is_left_out),
        cmocka_unit_test(an_on_demand_capture_begins_at_its_connection),
        cmocka_unit_test(a_run_time_name_keeps_its_source_location),
        cmocka_unit_test(the_decoder_tells_who_issued_a_gpu_zone_and_when),
        cmocka_unit_test(open_zones_are_unfinished_and_their_children_count),
        cmocka_unit_test(a_gpu_zone_with_no_time_is_left_out_but_not_its_children),
        cmocka_unit_test(zones_may_nest_very_deep),
        cmocka_unit_test(time_may_jump_or_run_backwards_among_ordinary_zones),
        cmocka_unit_test(tables_larger_than_their_spools_are_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
