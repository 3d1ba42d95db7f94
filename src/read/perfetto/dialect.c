/* dialect.c: Perfetto has no kinds of span, so they come from the habits of tracesum, rocprofv3 and Arm Compute
 * Library. */
#include "base/number.h"
#include "read/classify.h"
#include "read/perfetto/reading.h"

/* A row with a name holds only for that name. */
static const struct {
    const char *category, *name;
    tsm_kind kind;
    tsm_pf_producer producer;
} habits[] = {
    {"hip_api", NULL, TSM_KIND_API, TSM_PF_ROCPROF},
    {"hsa_api", NULL, TSM_KIND_API, TSM_PF_ROCPROF},
    {"rccl_api", NULL, TSM_KIND_API, TSM_PF_ROCPROF},
    {"rocdecode_api", NULL, TSM_KIND_API, TSM_PF_ROCPROF},
    {"rocjpeg_api", NULL, TSM_KIND_API, TSM_PF_ROCPROF},
    {"marker_api", NULL, TSM_KIND_MARKER, TSM_PF_ROCPROF},
    {"kernel_dispatch", NULL, TSM_KIND_KERNEL, TSM_PF_ROCPROF},
    {"memory_copy", NULL, TSM_KIND_COPY, TSM_PF_ROCPROF},
    {"GPU", "GPU::Run", TSM_KIND_KERNEL, TSM_PF_ACL},
    {"GPU", "GPU::Queue", TSM_KIND_DEVICE, TSM_PF_ACL},
    {"GPU", "GPU::Flush", TSM_KIND_DEVICE, TSM_PF_ACL},
};

static bool take_own_word(tsm_str word, tsm_site *site)
{
    for (size_t kind = 0; kind < TSM_KIND_COUNT; kind++) {
        if (tsm_str_is(word, tsm_kind_names[kind])) {
            site->kind = (uint8_t)kind;
            return true;
        }
    }
    if (tsm_str_is(word, "main-frame")) {
        site->kind = TSM_KIND_FRAME;
        site->role = TSM_ROLE_FRAME;
    } else if (tsm_str_is(word, "summary")) {
        site->role = TSM_ROLE_SUMMARY;
    }
    return site->role != TSM_ROLE_NONE;
}

/* Takes the last of `*categories` off them if it is one that tracesum wrote. */
static bool take_own_category(tsm_str *categories, tsm_site *site)
{
    static const char prefix[] = "tracesum.";
    size_t start = categories->size;
    while (start > 0 && categories->data[start - 1] != ',')
        start--;
    tsm_str last = tsm_str_skip(*categories, start);
    if (!tsm_str_starts(last, prefix) || !take_own_word(tsm_str_skip(last, sizeof prefix - 1), site))
        return false;
    categories->size = start > 0 ? start - 1 : 0;
    return true;
}

static tsm_pf_producer follow_habit(tsm_str category, tsm_str name, tsm_site *site)
{
    for (size_t i = 0; i < TSM_COUNT(habits); i++) {
        if (tsm_str_is(category, habits[i].category) && (!habits[i].name || tsm_str_is(name, habits[i].name))) {
            site->kind = (uint8_t)habits[i].kind;
            return habits[i].producer;
        }
    }
    return TSM_PF_ANYONE;
}

tsm_pf_site tsm_pf_learn_site(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_use use)
{
    tsm_str name = tsm_pf_text(r, event->name), category = tsm_pf_text(r, event->category);
    tsm_str location = tsm_pf_text(r, event->location);
    tsm_site site = {.kind = use == TSM_PF_SLICE   ? TSM_KIND_HOST
                             : use == TSM_PF_ASYNC ? TSM_KIND_ASYNC
                                                   : TSM_KIND_INSTANT};
    tsm_pf_site known = {.packed = 0};
    if (use == TSM_PF_POINT && tsm_str_is(category, "tracesum.launch")) {
        known.is_lone_launch = true;
        return known;
    }
    if (!take_own_category(&category, &site) && use == TSM_PF_SLICE)
        known.producer = (uint8_t)follow_habit(category, name, &site);
    if (site.role == TSM_ROLE_NONE)
        tsm_classify_by_name(name, &site);
    if (location.size > sizeof site.line) {
        memcpy(&site.line, location.data, sizeof site.line);
        site.file = tsm_trace_string(r->trace, tsm_str_skip(location, sizeof site.line));
    }
    site.name = tsm_trace_name(r->trace, name);
    site.category = tsm_trace_string(r->trace, category);
    known.id = tsm_trace_site(r->trace, site);
    known.is_work = (TSM_KINDS(site.kind) & TSM_DEVICE_WORK_KINDS) != 0;
    known.on_device = known.is_work || known.producer == TSM_PF_ACL;
    if (known.producer != TSM_PF_ANYONE)
        r->producer = known.producer;
    return known;
}

/* An annotation that is a number, or a text that ends in one, as "Agent-2" does. */
static int64_t number_in(tsm_pf_reading *r, const tsm_pf_event *event, const char *key, int64_t otherwise)
{
    tsm_pf_read_annotations(r, event, key);
    if (r->args.count == 0)
        return otherwise;
    const tsm_arg *arg = r->args.items;
    if (arg->type != TSM_ARG_TEXT)
        return arg->type == TSM_ARG_INT ? arg->integer : otherwise;
    size_t start = arg->text.size;
    while (start > 0 && arg->text.data[start - 1] >= '0' && arg->text.data[start - 1] <= '9')
        start--;
    int64_t number;
    return tsm_parse_int(tsm_str_skip(arg->text, start), &number) ? number : otherwise;
}

/* A number below 0 stands for the queue of a device's copies, for which rocprofv3 names none. */
static uint32_t numbered_track(tsm_pf_reading *r, uint32_t parent, tsm_track_type type, int64_t number)
{
    char text[TSM_NUMBER_ROOM];
    tsm_str id = {text, (size_t)(tsm_print_int(text, number) - text)};
    return tsm_trace_track(r->trace, parent, type, number < 0 ? TSM_STR("copies") : id);
}

uint32_t tsm_pf_queue_of(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_site site)
{
    int64_t device = 0, queue = 0;
    if (site.producer == TSM_PF_ROCPROF && r->trace->sites.items[site.id].kind == TSM_KIND_COPY) {
        bool leaves_device = tsm_str_ends(tsm_pf_text(r, event->name), "DEVICE_TO_HOST");
        device = number_in(r, event, leaves_device ? "src_agent" : "dst_agent", 0);
        queue = -1;
    } else if (site.producer == TSM_PF_ROCPROF) {
        device = number_in(r, event, "agent", 0);
        queue = number_in(r, event, "queue", 0);
    }
    return numbered_track(r, numbered_track(r, 0, TSM_TRACK_DEVICE, TSM_MAX(device, 0)), TSM_TRACK_QUEUE, queue);
}

const char *tsm_pf_launch_key(tsm_pf_site site)
{
    return site.producer == TSM_PF_ROCPROF ? "corr_id" : "tracesum.launch";
}

const char *tsm_pf_text_key(tsm_pf_site site)
{
    return site.producer == TSM_PF_ACL ? "arg" : "detail";
}
