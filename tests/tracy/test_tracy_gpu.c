#include "support/events.h"
#include "support/tracy_samples.h"

/* Render [0,300) issues Pass [100,200). Its child Shadows [110,130) issues the part of Pass called Depth [120,150). */
static const char *nested_zones(void)
{
    tsm_capture *c = tsm_capture_new(TSM_CAPTURE_NEWEST, 1000);
    int16_t render = tsm_capture_location(c, "Render", "a.cpp", 1),
            shadows = tsm_capture_location(c, "Shadows", "a.cpp", 2);
    int16_t pass = tsm_capture_location(c, "Pass", "a.cpp", 3), depth = tsm_capture_location(c, "Depth", "a.cpp", 4);
    tsm_capture_thread(c, 5, "Main");
    tsm_capture_open(c, render, 0, NULL, NULL);
    tsm_capture_zone(c, shadows, 110, 130);
    tsm_capture_close(c, 300);
    tsm_capture_gpu_context(c, "Queue", 5);
    tsm_capture_gpu_open(c, pass, 100);
    tsm_capture_gpu_open(c, depth, 120);
    tsm_capture_gpu_close(c, 150);
    tsm_capture_gpu_close(c, 200);
    return tsm_capture_file(c, "nested.tracy");
}

TSM_TEST(a_zone_inside_another_counts_once)
{
    const char *path = nested_zones();
    tsm_assert_rows("ops,busy_ns", "1,100\n", "gpu", path);
    tsm_assert_rows("ops,busy_ns", "1,30\n", "gpu", path, "--filter=depth");
    tsm_assert_rows("name,gpu_ops,gpu_sum_ns", "Render,1,100\nShadows,1,30\n", "markers", path, "--kind=host");
    tsm_assert_rows("name,total_ns", "Depth,30\n", "stats", path, "--kind=kernel", "--within=Shadows");
    tsm_assert_rows("path,gpu_ns", "Render,100\nRender;Shadows,0\nRender;Pass,100\nRender;Pass;Depth,30\n", "tree",
                    path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zone_inside_another_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
