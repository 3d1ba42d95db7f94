/* Runs random block sequences through a model of Nugget's two runtimes: the one that profiles and the one that fires
 * markers. */
#include "profiles.h"

#include <inttypes.h>
#include <stdio.h>
#include <tracesum/tracesum.h>

enum { MOST_BLOCKS = 9, MOST_STEPS = 400, STAGES = 3 };

typedef struct {
    size_t blocks, steps, regions;
    uint64_t nominal, sizes[MOST_BLOCKS];
    size_t sequence[MOST_STEPS];
    int64_t boundaries[MOST_STEPS + 1]; /* The instruction at which each region starts. */
} program;

typedef struct {
    int64_t block, count;
} marker;

/* Short loops, so that a block often runs again between a marker and its boundary. */
static program draw_program(uint64_t *seed)
{
    program p = {.blocks = 1 + tsm_test_random_below(seed, MOST_BLOCKS),
                 .steps = 1 + tsm_test_random_below(seed, MOST_STEPS),
                 .nominal = 10 + tsm_test_random_below(seed, 200)};
    for (size_t block = 0; block < p.blocks; block++)
        p.sizes[block] = 1 + tsm_test_random_below(seed, 9);
    for (size_t step = 0; step < p.steps; step++)
        p.sequence[step] = step >= 3 && tsm_test_random_below(seed, 3) > 0 ? p.sequence[step - 3]
                                                                           : tsm_test_random_below(seed, p.blocks);
    return p;
}

static const char *write_table(const program *p)
{
    tsm_buf text = {0};
    tsm_buf_add_text(&text, "[0:main]");
    for (size_t block = 0; block < p->blocks; block++)
        tsm_buf_printf(&text, " [%zu::%" PRIu64 "] ", block, p->sizes[block]);
    return write_anew("table", tsm_test_keep(&text));
}

static const char *write_profile(program *p)
{
    tsm_buf text = {0};
    for (size_t step = 0; step < p->steps; p->regions++) {
        uint64_t counts[MOST_BLOCKS] = {0}, stamps[MOST_BLOCKS] = {0}, length = 0;
        for (; step < p->steps && length < p->nominal; step++) {
            counts[p->sequence[step]]++;
            stamps[p->sequence[step]] = length += p->sizes[p->sequence[step]];
        }
        p->boundaries[p->regions + 1] = p->boundaries[p->regions] + (int64_t)length;
        tsm_buf_printf(&text,
                       "Region: %zu\nTotal IR instructions: %" PRId64 "\nTotal IR instructions in region: %" PRIu64
                       "\nThread 0 BBV and Timestamp: [",
                       p->regions, p->boundaries[p->regions + 1], length);
        for (size_t block = 0; block < p->blocks; block++)
            tsm_buf_printf(&text, "%" PRIu64 ":%" PRIu64 ",", counts[block], stamps[block]);
        tsm_buf_add_text(&text, "]\n");
    }
    return write_anew("profile", tsm_test_keep(&text));
}

/* One counter is armed at a time, and the hooks of a block run in the order start, end, warm-up. */
static void replay(const program *p, const marker markers[STAGES], int64_t fired[STAGES])
{
    static const int hooks[STAGES] = {1, 2, 0};
    int armed = markers[0].count > 0 ? 0 : markers[1].count > 0 ? 1 : 2;
    for (int stage = 0; stage < STAGES; stage++)
        fired[stage] = stage < armed ? 0 : -1;
    int64_t now = 0, seen = 0;
    for (size_t step = 0; step < p->steps; step++) {
        now += (int64_t)p->sizes[p->sequence[step]];
        for (int hook = 0; hook < STAGES; hook++) {
            if (hooks[hook] == armed && markers[armed].block == (int64_t)p->sequence[step] &&
                ++seen >= markers[armed].count) {
                fired[armed++] = now;
                seen = 0;
            }
        }
    }
}

static size_t column_of(const tsm_table *table, const char *stage, const char *field)
{
    char name[32];
    size_t column;
    snprintf(name, sizeof name, "%s%s", stage, field);
    assert_true(tsm_table_find_column(table, name, &column));
    return column;
}

/* The first marker that does not fire at the distance from its boundary that the table gives, or "". */
static const char *first_misfire(const program *p, const tsm_table *table, size_t region, size_t warmup)
{
    static const char *const stages[STAGES] = {"warmup", "start", "end"};
    marker markers[STAGES];
    int64_t fired[STAGES];
    for (int stage = 0; stage < STAGES; stage++)
        markers[stage] = (marker){tsm_table_int(table, region, column_of(table, stages[stage], "_block")),
                                  tsm_table_int(table, region, column_of(table, stages[stage], "_count"))};
    replay(p, markers, fired);
    size_t boundaries[STAGES] = {warmup > 0 && region > warmup ? region - warmup : 0, region, region + 1};
    for (int stage = 0; stage < STAGES; stage++) {
        int64_t distance = tsm_table_int(table, region, column_of(table, stages[stage], "_distance"));
        if (fired[stage] != p->boundaries[boundaries[stage]] - distance)
            return stages[stage];
    }
    return "";
}

/* Gives the regions that misfire, having checked that the table names exactly those. */
static size_t count_misfires(const char *rule, size_t most_warmup, uint64_t seed)
{
    size_t misfires = 0;
    for (int round = 0; round < 200; round++) {
        program p = draw_program(&seed);
        size_t warmup = most_warmup > 1 ? tsm_test_random_below(&seed, most_warmup + 1) : 1;
        tsm_options options = TSM_OPTIONS_INIT;
        options.blocks = write_table(&p);
        options.rule = rule;
        options.warmup = tsm_test_printf("%zu", warmup);
        options.window = tsm_test_printf("%" PRIu64 "%%", tsm_test_random_below(&seed, 101));
        options.length = strcmp(rule, "nugget") == 0 ? tsm_test_printf("%" PRIu64, p.nominal) : NULL;
        tsm_table *table;
        tsm_error err;
        tsm_assert_ok(
            tsm_regions_markers((tsm_text_list){(const char *[]){write_profile(&p)}, 1}, &options, &table, &err), &err);
        assert_int_equal(tsm_table_row_count(table), p.regions);
        for (size_t region = 0; region < p.regions; region++) {
            const char *stage = first_misfire(&p, table, region, warmup);
            assert_string_equal(tsm_table_text(table, region, column_of(table, "misfires", ""), NULL), stage);
            misfires += *stage != '\0';
        }
        tsm_table_free(table);
    }
    return misfires;
}

TSM_TEST(the_exact_rule_never_misfires)
{
    assert_int_equal(count_misfires("exact", 1, 1), 0);
    assert_int_equal(count_misfires("exact", 4, 2), 0);
}

TSM_TEST(the_older_rules_misfire_in_exactly_the_regions_named)
{
    assert_true(count_misfires("script", 1, 3) > 500);
    assert_true(count_misfires("nugget", 4, 4) > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_rule_never_misfires),
        cmocka_unit_test(the_older_rules_misfire_in_exactly_the_regions_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
