#include "read/perfetto/perfetto.h"

#include "read/classify.h"
#include "read/perfetto/reading.h"

#include <stdio.h>

/* The first may meet descriptors and snapshots late; with those known, the second may find more that is unsorted. */
enum { MOST_READINGS = 3 };

static const tsm_problem_type swapped = {
    TSM_REPAIRED, "span overlaps another on its track without nesting, so it has the other's end, as in Perfetto",
    "spans overlap others on their track without nesting, so they have each other's ends, as in Perfetto"};
static const tsm_problem_type typed_args = {TSM_REMARK,
                                            "event has arguments of the producer's own types, which are not read",
                                            "events have arguments of the producer's own types, which are not read"};

/* What is kept from one reading to the next. */
typedef struct {
    tsm_disorder disorder;
    tsm_pf_places places;
    tsm_pf_clocks clocks;
    bool seen;    /* The whole file has been read once. */
    bool settled; /* A reading has stood, so no pass needs a second. */
} memory;

static void free_memory(void *state)
{
    memory *known = state;
    tsm_vec_free(&known->disorder.lanes);
    tsm_pf_places_free(&known->places);
    tsm_pf_clocks_free(&known->clocks);
    free(known);
}

static void free_reading(tsm_pf_reading *r)
{
    tsm_pairs_free(r->pairs);
    tsm_pf_sequences_free(r);
    tsm_pf_clocks_free(&r->clocks);
    tsm_map_free(&r->sites);
    tsm_string_pool_free(&r->strings);
    tsm_string_pool_free(&r->passing_names);
    tsm_vec_free(&r->own_tracks);
    free(r->shortcuts);
    tsm_vec_free(&r->flow_points);
    tsm_vec_free(&r->args);
    tsm_arena_free(&r->texts);
    tsm_buf_free(&r->scratch);
    tsm_buf_free(&r->json);
}

static void describe_trace(tsm_pf_reading *r)
{
    static const char *const producers[] = {
        [TSM_PF_ANYONE] = "", [TSM_PF_ROCPROF] = " (rocprofv3)", [TSM_PF_ACL] = " (Arm Compute Library)"};
    tsm_trace *trace = r->trace;
    int64_t offset;
    snprintf(trace->description, sizeof trace->description, "Perfetto%s", producers[r->producer]);
    if (tsm_pf_clock_offset(&r->clocks, TSM_PF_REALTIME, &offset))
        trace->base_time = offset;
    if ((trace->has_boot_offset = tsm_pf_clock_offset(&r->clocks, TSM_PF_BOOTTIME, &offset)))
        trace->boot_offset = offset;
    tsm_pf_places_finish(r->places);
    tsm_name_device_tracks(trace);
    tsm_problems_count(&trace->problems, &swapped, tsm_pairs_swapped(r->pairs), TSM_NOWHERE);
    tsm_problems_count(&trace->problems, &typed_args, r->typed_args, TSM_NOWHERE);
}

/* False if something came too late for events that had been emitted, which voids them all. */
static bool finish(tsm_pf_reading *r, memory *known)
{
    bool late_snapshots = !known->seen && r->snapshots_at_miss != 0 && r->clocks.snapshots >= r->snapshots_at_miss;
    bool stands = !late_snapshots && !known->places.misplaced && tsm_pairs_finish(r->pairs);
    if (late_snapshots)
        tsm_pf_forget_time_problems(r->trace);
    if (stands) {
        tsm_pf_emit_flows(r);
        describe_trace(r);
    }
    r->trace->failed |= r->clocks.failed || known->clocks.failed;
    if (!known->seen) {
        known->clocks = r->clocks;
        r->clocks = (tsm_pf_clocks){0};
    }
    known->seen = true;
    return stands;
}

static tsm_status read_once(const tsm_pass *pass, memory *known, bool *stands, tsm_error *err)
{
    tsm_pf_reading r = {.trace = pass->trace,
                        .emitter = pass->emitter,
                        .places = &known->places,
                        .all_clocks = known->seen ? &known->clocks : NULL,
                        .stretch = 1};
    r.pairs = tsm_pairs_new((tsm_pairs_plan){pass->emitter, &known->disorder, tsm_pf_emit, &r});
    r.shortcuts = calloc(TSM_PF_SHORTCUTS, sizeof *r.shortcuts);
    tsm_status status = r.pairs && r.shortcuts && tsm_pf_places_begin(r.places)
                            ? tsm_pf_stream(pass, tsm_pf_take, &r, err)
                            : tsm_fail_memory(err);
    if (status == TSM_OK && !r.has_packets)
        status = pass->trace->cut_off ? tsm_fail(err, TSM_TRUNCATED, "the file is cut off in its first packet")
                                      : tsm_fail(err, TSM_CORRUPT, "no packet of this Perfetto trace can be read");
    if (status == TSM_OK)
        *stands = finish(&r, known);
    free_reading(&r);
    return status;
}

tsm_status tsm_perfetto_read(const tsm_pass *pass, tsm_error *err)
{
    tsm_trace *trace = pass->trace;
    if (!trace->reader_state && !(trace->reader_state = calloc(1, sizeof(memory))))
        return tsm_fail_memory(err);
    trace->free_reader_state = free_memory;
    memory *known = trace->reader_state;
    known->places.trace = trace;
    if (known->settled && pass->last_pass)
        tsm_input_forgo_rewind(pass->input);
    for (unsigned readings = 1;; readings++) {
        bool stands = false;
        TSM_TRY(read_once(pass, known, &stands, err));
        if (stands) {
            known->settled = true;
            return TSM_OK;
        }
        TSM_TRY(tsm_trace_check(trace, err));
        if (known->settled || readings == MOST_READINGS)
            return tsm_fail(err, TSM_IO, "the file changed while it was being read");
        tsm_emitter_restart(pass->emitter);
        trace->first = INT64_MAX;
        trace->last = INT64_MIN;
        TSM_TRY(tsm_input_rewind(pass->input, err));
    }
}
