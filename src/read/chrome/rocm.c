#include "read/chrome/rocm.h"

#include "base/number.h"
#include "read/classify.h"
#include "read/json/text.h"

static const tsm_problem_type no_device = {TSM_REMARK, "copy names no device, and is shown on the first kernel's",
                                           "copies name no device, and are shown on the first kernel's"};

enum {
    SIGN_EMPTY_START = 1 << 0,
    SIGN_V1_PROCESS = 1 << 1,
    SIGN_V2_PROCESS = 1 << 2,
    SIGN_RPD_NAME = 1 << 3,
    SIGN_EXACT_TIMES = 1 << 4,
    SIGN_V1_ARGS = 1 << 5,
    SIGN_CID = 1 << 6,
    SIGN_DESC = 1 << 7,
    SIGN_RPD_DESC = 1 << 8,
};

/* What the name of a process, or of a thread, says of its slices. From ROLE_KERNELS on they are a device's. */
typedef enum { ROLE_NONE, ROLE_MARKERS, ROLE_CALLS, ROLE_KERNELS, ROLE_COPIES, ROLE_BLITS, ROLE_BARRIERS } role;

static const struct {
    const char *name;
    bool numbered;
    role role;
    unsigned sign;
} process_names[] = {
    {"Markers and Ranges", false, ROLE_MARKERS, SIGN_V1_PROCESS},
    {"CPU HIP API", false, ROLE_CALLS, SIGN_V1_PROCESS},
    {"CPU HSA API", false, ROLE_CALLS, SIGN_V1_PROCESS},
    {"CPU KFD API", false, ROLE_CALLS, SIGN_V1_PROCESS},
    {"GPU Barriers", true, ROLE_BARRIERS, SIGN_V1_PROCESS},
    {"GPU", true, ROLE_KERNELS, 0},
    {"GPU", false, ROLE_KERNELS, 0},
    {"CPU", false, ROLE_CALLS, 0},
    {"COPY", false, ROLE_COPIES, 0},
    {"HIPBLITKERNELS", false, ROLE_BLITS, SIGN_V2_PROCESS},
};

/* As the value of a map. */
typedef union {
    struct {
        uint32_t role, device; /* The device is a string, or 0. */
    };
    uint64_t packed;
} known_role;

static tsm_rocm_form form_of(unsigned signs)
{
    if ((signs & SIGN_EXACT_TIMES) && (signs & (SIGN_V1_PROCESS | SIGN_V1_ARGS)))
        return TSM_ROCM_V1;
    if ((signs & SIGN_CID) && (signs & SIGN_V2_PROCESS))
        return TSM_ROCM_V2;
    if ((signs & SIGN_DESC) && (signs & SIGN_RPD_NAME) && (signs & (SIGN_EMPTY_START | SIGN_RPD_DESC)))
        return TSM_ROCM_RPD;
    return TSM_ROCM_NONE;
}

static void note_signs(tsm_rocm *rocm, unsigned signs)
{
    tsm_rocm_form form = form_of(rocm->signs |= signs);
    rocm->learnt_late |= rocm->in_use && form != rocm->form;
    rocm->form = form;
}

void tsm_rocm_note_empty_start(tsm_rocm *rocm)
{
    note_signs(rocm, SIGN_EMPTY_START);
}

/* The first name stands, so that a second reading learns nothing new. */
static void note_role(tsm_rocm *rocm, uint32_t pid, uint32_t tid, known_role known)
{
    if (tsm_map_get(&rocm->roles, pid, tid) == TSM_ABSENT) {
        rocm->learnt_late |= rocm->in_use;
        rocm->trace->failed |= !tsm_map_put(&rocm->roles, pid, tid, known.packed);
    }
}

static known_role role_of(const tsm_rocm *rocm, uint32_t pid, uint32_t tid)
{
    uint64_t packed = tsm_map_get(&rocm->roles, pid, tid);
    return (known_role){.packed = packed == TSM_ABSENT ? 0 : packed};
}

static void note_process(tsm_rocm *rocm, uint32_t pid, tsm_str name)
{
    for (size_t i = 0; i < TSM_COUNT(process_names); i++) {
        if (!tsm_str_starts(name, process_names[i].name))
            continue;
        tsm_str rest = tsm_str_skip(name, strlen(process_names[i].name));
        int64_t number;
        if (process_names[i].numbered ? !tsm_parse_int(rest, &number) : rest.size > 0)
            continue;
        known_role known = {.role = process_names[i].role, .device = tsm_trace_string(rocm->trace, rest)};
        note_role(rocm, pid, TSM_NO_STRING, known);
        note_signs(rocm, process_names[i].sign | (known.device != 0 && known.device == pid ? SIGN_RPD_NAME : 0));
        return;
    }
}

void tsm_rocm_note_name(tsm_rocm *rocm, const tsm_chrome_lane *lane, tsm_track_type type, tsm_str name)
{
    if (type == TSM_TRACK_PROCESS) {
        note_process(rocm, lane->pid, name);
    } else if ((tsm_str_starts(name, "Hip ") || tsm_str_starts(name, "HSA ")) &&
               tsm_str_equal(tsm_str_skip(name, strlen("Hip ")), tsm_trace_text(rocm->trace, lane->tid))) {
        note_role(rocm, lane->pid, lane->tid, (known_role){.role = ROLE_CALLS});
        note_signs(rocm, SIGN_RPD_NAME);
    }
}

static bool read_time(tsm_json_value value, int64_t *ns)
{
    return tsm_parse_int(value.text, ns) && *ns >= 0 && *ns < TSM_TIME_LIMIT;
}

static bool is_text(tsm_json_value value)
{
    return value.type == TSM_JSON_STRING || value.type == TSM_JSON_ESCAPED_STRING;
}

/* Where there is no kernel, an operation's type stands in for its name. A kernel may be called CopyRows, though. */
static bool is_type_of_copy(tsm_str name)
{
    return tsm_str_starts(name, "CopyHostTo") || tsm_str_starts(name, "CopyDeviceTo") || tsm_str_is(name, "FillBuffer");
}

void tsm_rocm_note_slice(tsm_rocm *rocm, int64_t ts, tsm_chrome_args args)
{
    enum { BEGIN, END, DURATION, CID, DESC };
    const tsm_str keys[] = {TSM_STR("BeginNs"), TSM_STR("EndNs"), TSM_STR("DurationNs"), TSM_STR("cid"),
                            TSM_STR("desc")};
    tsm_json_value values[TSM_COUNT(keys)];
    tsm_json_pick(&args.json, args.object, keys, TSM_COUNT(keys), values);
    unsigned signs = values[CID].type == TSM_JSON_NUMBER ? SIGN_CID : 0;
    int64_t begin, end;
    if (read_time(values[BEGIN], &begin) && read_time(values[END], &end)) {
        if (!(rocm->signs & SIGN_EXACT_TIMES) && ts >= 0 && begin / 1000 != ts / 1000)
            rocm->shift = begin - ts;
        signs |= SIGN_EXACT_TIMES | (is_text(values[DURATION]) && (rocm->signs & SIGN_EMPTY_START) ? SIGN_V1_ARGS : 0);
    }
    if (is_text(values[DESC]))
        signs |= SIGN_DESC;
    if (tsm_str_is(values[DESC].text, "KernelExecution") || is_type_of_copy(values[DESC].text))
        signs |= SIGN_RPD_DESC;
    note_signs(rocm, signs);
}

bool tsm_rocm_finish(tsm_rocm *rocm)
{
    bool stands = rocm->form == TSM_ROCM_NONE || !rocm->learnt_late;
    rocm->in_use = rocm->learnt_late = false;
    return stands;
}

int64_t tsm_rocm_shifted(const tsm_rocm *rocm, int64_t ts)
{
    int64_t shifted = rocm->form == TSM_ROCM_V1 ? ts + rocm->shift : ts;
    return TSM_MAX(1 - TSM_TIME_LIMIT, TSM_MIN(shifted, TSM_TIME_LIMIT - 1));
}

/* An empty `device` is taken to be the first kernel's. */
static uint32_t queue_track(tsm_rocm *rocm, tsm_kind kind, tsm_str device, tsm_str queue)
{
    if (device.size == 0) {
        tsm_problems_count(&rocm->trace->problems, &no_device, kind == TSM_KIND_COPY, TSM_NOWHERE);
        rocm->device_was_needed = true;
        device = rocm->first_device ? tsm_trace_text(rocm->trace, rocm->first_device) : TSM_STR("0");
    } else if (kind == TSM_KIND_KERNEL && rocm->first_device == 0) {
        rocm->first_device = tsm_trace_string(rocm->trace, device);
        rocm->learnt_late |= rocm->device_was_needed && !tsm_str_is(device, "0");
    }
    return tsm_chrome_queue_track(rocm->trace, device, queue.size > 0 ? queue : TSM_STR("0"));
}

static tsm_kind kind_of_role(role of_process, tsm_str name)
{
    static const tsm_kind kinds[] = {
        [ROLE_NONE] = TSM_KIND_HOST,      [ROLE_MARKERS] = TSM_KIND_MARKER, [ROLE_CALLS] = TSM_KIND_API,
        [ROLE_KERNELS] = TSM_KIND_KERNEL, [ROLE_COPIES] = TSM_KIND_COPY,    [ROLE_BLITS] = TSM_KIND_COPY,
        [ROLE_BARRIERS] = TSM_KIND_DEVICE};
    if (of_process < ROLE_KERNELS || of_process == ROLE_BARRIERS)
        return kinds[of_process];
    if (tsm_kind_of_operation(name) == TSM_KIND_DEVICE || tsm_str_is(name, "<barrier packet>"))
        return TSM_KIND_DEVICE;
    return is_type_of_copy(name) ? TSM_KIND_COPY : kinds[of_process];
}

/* Its pids only sort slices by what they are, so all threads go under one process that has no number. */
static void read_v1(tsm_rocm *rocm, tsm_chrome_lane *lane, tsm_str name, tsm_chrome_args args, tsm_rocm_slice *slice)
{
    enum { BEGIN, END, QUEUE, DEV_ID, GPU_ID };
    const tsm_str keys[] = {TSM_STR("BeginNs"), TSM_STR("EndNs"), TSM_STR("queue-id"), TSM_STR("dev-id"),
                            TSM_STR("gpu-id")};
    tsm_json_value values[TSM_COUNT(keys)];
    tsm_trace *trace = rocm->trace;
    known_role known = role_of(rocm, lane->pid, TSM_NO_STRING);
    bool on_device = known.role >= ROLE_KERNELS;
    tsm_json_pick(&args.json, args.object, keys, on_device ? TSM_COUNT(keys) : QUEUE, values);
    int64_t begin, end;
    if (read_time(values[BEGIN], &begin) && read_time(values[END], &end)) {
        slice->start = begin;
        slice->duration = end - begin;
    } else {
        slice->start = tsm_rocm_shifted(rocm, slice->start);
    }
    slice->kind = kind_of_role(known.role, name);
    if (slice->kind == TSM_KIND_MARKER && slice->duration == 1) {
        slice->kind = TSM_KIND_INSTANT;
        slice->duration = 0;
    }
    if (on_device) {
        tsm_str device = values[values[DEV_ID].text.size > 0 ? DEV_ID : GPU_ID].text;
        device = device.size > 0 ? device : tsm_trace_text(trace, known.device);
        slice->track = queue_track(rocm, slice->kind, device, values[QUEUE].text);
        return;
    }
    if (lane->thread == 0)
        lane->thread = tsm_trace_track(trace, tsm_trace_track(trace, 0, TSM_TRACK_PROCESS, TSM_STR("")),
                                       TSM_TRACK_THREAD, tsm_trace_text(trace, lane->tid));
    slice->track = lane->thread;
}

/* Nothing else tells a call from a marker. */
static bool is_runtime_function(tsm_str name)
{
    return tsm_str_starts(name, "hsa_") || tsm_str_starts(name, "__hip") ||
           (tsm_str_starts(name, "hip") && name.size > 3 && name.data[3] >= 'A' && name.data[3] <= 'Z');
}

static void read_v2(tsm_rocm *rocm, const tsm_chrome_lane *lane, tsm_str name, tsm_chrome_args args,
                    tsm_rocm_slice *slice)
{
    role of_process = role_of(rocm, lane->pid, TSM_NO_STRING).role;
    slice->kind = kind_of_role(of_process, name);
    if (slice->kind == TSM_KIND_API && !is_runtime_function(name))
        slice->kind = TSM_KIND_MARKER;
    tsm_json_value cid;
    int64_t id, tid;
    tsm_json_pick(&args.json, args.object, &TSM_STR("cid"), 1, &cid);
    slice->launch = tsm_parse_int(cid.text, &id) && id > 0 ? (uint64_t)id : 0;
    if (of_process < ROLE_KERNELS)
        return;
    char digits[TSM_NUMBER_ROOM], *end = digits;
    if (of_process != ROLE_COPIES && tsm_parse_int(tsm_trace_text(rocm->trace, lane->tid), &tid) && tid >= 0)
        end = tsm_print_int(digits, tid - (of_process == ROLE_KERNELS));
    slice->track = queue_track(rocm, slice->kind, (tsm_str){digits, (size_t)(end - digits)}, TSM_STR(""));
}

static bool says(tsm_rocm *rocm, tsm_json_value value, tsm_str text)
{
    tsm_buf scratch = {0};
    bool same = is_text(value) && tsm_str_equal(tsm_json_text(value, &scratch), text);
    rocm->trace->failed |= scratch.failed;
    tsm_buf_free(&scratch);
    return same;
}

/* In a container a process can have a device's number. Its threads are known by their names. */
static tsm_kind kind_in_rpd(tsm_rocm *rocm, const tsm_chrome_lane *lane, tsm_str name, tsm_chrome_args args)
{
    tsm_json_value desc;
    tsm_json_pick(&args.json, args.object, &TSM_STR("desc"), 1, &desc);
    if (role_of(rocm, lane->pid, TSM_NO_STRING).role != ROLE_KERNELS || role_of(rocm, lane->pid, lane->tid).role)
        return !is_text(desc) ? TSM_KIND_HOST : says(rocm, desc, name) ? TSM_KIND_MARKER : TSM_KIND_API;
    if (!is_text(desc) || tsm_str_starts(desc.text, "UserMarker frame"))
        return TSM_KIND_DEVICE;
    return tsm_kind_of_operation(desc.text);
}

void tsm_rocm_read_slice(tsm_rocm *rocm, tsm_chrome_lanes *lanes, tsm_chrome_lane *lane, tsm_str name,
                         tsm_chrome_args args, tsm_rocm_slice *slice)
{
    if (rocm->form == TSM_ROCM_V1)
        read_v1(rocm, lane, name, args, slice);
    else if (rocm->form == TSM_ROCM_V2)
        read_v2(rocm, lane, name, args, slice);
    else
        slice->kind = kind_in_rpd(rocm, lane, name, args);
    if (slice->track == 0)
        slice->track = tsm_chrome_slice_track(lanes, lane, tsm_chrome_is_on_device(slice->kind));
    lane->latest = slice->track;
}

void tsm_rocm_free(tsm_rocm *rocm)
{
    tsm_map_free(&rocm->roles);
}
