#include "read/classify.h"

#include "base/number.h"

/* Before Kineto had a category for annotations, a step was written as an operator. */
static void classify_step(tsm_str name, tsm_site *site)
{
    static const char prefix[] = "ProfilerStep#";
    int64_t step;
    if (tsm_str_starts(name, prefix) && tsm_parse_int(tsm_str_skip(name, sizeof prefix - 1), &step) && step >= 0 &&
        step <= UINT32_MAX) {
        site->kind = TSM_KIND_MARKER;
        site->role = TSM_ROLE_STEP;
        site->step = (uint32_t)step;
    }
}

static bool is_collective(tsm_str name)
{
    return tsm_str_contains_any_case(name, TSM_STR("nccl")) || tsm_str_contains_any_case(name, TSM_STR("rccl"));
}

void tsm_classify_by_name(tsm_str name, tsm_site *site)
{
    if (site->kind == TSM_KIND_HOST || site->kind == TSM_KIND_MARKER)
        classify_step(name, site);
    else if (site->kind == TSM_KIND_COPY)
        site->work = TSM_CLASS_MEMORY;
    else if (site->kind == TSM_KIND_KERNEL && is_collective(name))
        site->work = TSM_CLASS_COMMUNICATION;
}

tsm_kind tsm_kind_of_operation(tsm_str type)
{
    static const char *const copies[] = {"Copy", "Fill", "Memcpy", "Memset", "MEMORY_COPY", "hcMemcpy"};
    for (size_t i = 0; i < TSM_COUNT(copies); i++) {
        if (tsm_str_starts(type, copies[i]))
            return TSM_KIND_COPY;
    }
    bool waits = tsm_str_is(type, "Marker") || tsm_str_is(type, "hcCommandMarker") || tsm_str_is(type, "Barrier");
    return waits ? TSM_KIND_DEVICE : TSM_KIND_KERNEL;
}

static void name_after_id(tsm_trace *trace, tsm_track *track, const char *word)
{
    tsm_buf name = {0};
    tsm_buf_add_text(&name, word);
    tsm_buf_add(&name, tsm_trace_text(trace, track->id));
    track->name = tsm_trace_string(trace, tsm_str_trim(tsm_buf_str(&name)));
    trace->failed |= name.failed;
    tsm_buf_free(&name);
}

void tsm_name_device_tracks(tsm_trace *trace)
{
    for (size_t i = 1; i < trace->tracks.count; i++) {
        tsm_track *track = &trace->tracks.items[i];
        if (track->name == 0 && (track->type == TSM_TRACK_DEVICE || track->type == TSM_TRACK_QUEUE))
            name_after_id(trace, track, track->type == TSM_TRACK_DEVICE ? "GPU " : "stream ");
    }
}

static tsm_str text_of(const tsm_detail *detail, const char *key)
{
    for (size_t i = 0; i < detail->arg_count; i++) {
        const tsm_arg *arg = &detail->args[i];
        if (tsm_str_is(arg->key, key) && (arg->type == TSM_ARG_TEXT || arg->type == TSM_ARG_JSON))
            return arg->text;
    }
    return TSM_STR("");
}

bool tsm_name_collective(tsm_str kernel, const tsm_detail *detail, tsm_str *name, tsm_buf *group)
{
    tsm_str stated = text_of(detail, "Collective name"), members = text_of(detail, "Process Group Ranks");
    *name = stated.size > 0 ? stated : kernel;
    tsm_buf_add(group, text_of(detail, "Process Group Name"));
    tsm_buf_add_text(group, group->size > 0 && members.size > 0 ? " " : "");
    tsm_buf_add(group, members);
    return !tsm_str_starts(stated, "send") && !tsm_str_starts(stated, "recv");
}
