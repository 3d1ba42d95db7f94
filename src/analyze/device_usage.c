#include "analyze/device_usage.h"

#include "analyze/steps.h"
#include "base/map.h"
#include "base/sort.h"

/* A chosen operation. Sorting these puts each group together, in order of time. */
typedef struct {
    int64_t start;
    uint32_t group, op;
} member;

typedef struct {
    const tsm_device_work *work;
    tsm_selection *selection;
    unsigned by;
    tsm_steps steps;
    tsm_map group_of;
    TSM_VEC(member) members;
    TSM_VEC(bool) counted; /* By operation: it is chosen, or is a part of one that is. */
    tsm_usage_list *groups;
} measuring;

/* The length of a union, of intervals that come in order of start. */
typedef struct {
    int64_t reach, length;
} running_union;

static inline bool member_goes_before(const member *a, const member *b)
{
    return a->group != b->group ? a->group < b->group : a->start < b->start;
}

TSM_DEFINE_SORT(sort_members, member, member_goes_before)

static bool is_chosen(const measuring *m, const tsm_op *op)
{
    tsm_span span = tsm_op_span(op);
    return tsm_selection_has_span(m->selection, &span);
}

/* By the producer's ids and not by track, since two processes may share a device. */
static bool add_member(measuring *m, uint32_t index)
{
    const tsm_trace *trace = m->work->trace;
    const tsm_op *op = &m->work->ops.items[index];
    const tsm_track *queue = &trace->tracks.items[op->track];
    const tsm_track *owner = &trace->tracks.items[queue->parent];
    uint32_t device = owner->full_id ? owner->full_id : owner->id, stream = m->by & TSM_USAGE_BY_STREAM ? queue->id : 0;
    int64_t step = m->by & TSM_USAGE_BY_STEP ? tsm_step_of(&m->steps, trace, op) : TSM_NO_STEP;
    uint64_t place = (uint64_t)device << 32 | stream, group = tsm_map_get(&m->group_of, place, (uint64_t)step);
    if (group == TSM_ABSENT) {
        group = m->groups->count;
        if (!tsm_vec_push(m->groups, (tsm_usage){.device = device, .stream = stream, .step = step}) ||
            !tsm_map_put(&m->group_of, place, (uint64_t)step, group))
            return false;
    }
    return tsm_vec_push(&m->members, (member){op->start, (uint32_t)group, index});
}

static void extend(running_union *u, tsm_interval next)
{
    u->length += next.end > u->reach ? next.end - TSM_MAX(next.start, u->reach) : 0;
    u->reach = TSM_MAX(u->reach, next.end);
}

static void explain_gap(tsm_usage *usage, const tsm_op *next, int64_t idle_from, int64_t idle_to)
{
    int64_t gap = idle_to - idle_from;
    if (next->launch && next->launch->start > idle_from) {
        usage->host_wait += gap;
        usage->host_stalls += gap >= TSM_HOST_STALL_NS ? gap : 0;
    } else if (gap < TSM_KERNEL_WAIT_NS) {
        usage->kernel_wait += gap;
    } else {
        usage->other_wait += gap;
    }
}

static void count_op(tsm_usage *usage, const tsm_op *op, const tsm_site *site)
{
    usage->ops++;
    usage->kernels += site->kind == TSM_KIND_KERNEL;
    usage->tiny_kernels += site->kind == TSM_KIND_KERNEL && op->end - op->start < TSM_TINY_KERNEL_NS;
    if (!op->launch)
        return;
    int64_t launched = TSM_MAX(op->launch->end, op->launch->start);
    usage->linked_ops++;
    usage->ops_before_launch += op->start < op->launch->start;
    usage->launch_delay += op->start > launched ? (uint64_t)(op->start - launched) : 0;
}

static void measure_group(const measuring *m, const member *from, const member *to, tsm_usage *usage)
{
    int64_t first = TSM_MAX(from->start, m->selection->from);
    running_union all = {first, 0}, compute = all, communication = all, memory = all, either = all;
    for (const member *at = from; at < to; at++) {
        const tsm_op *op = &m->work->ops.items[at->op];
        const tsm_site *site = &m->work->trace->sites.items[op->site];
        tsm_interval inside;
        tsm_op_clip(m->selection, op, &inside);
        count_op(usage, op, site);
        if (inside.start > all.reach)
            explain_gap(usage, op, all.reach, inside.start);
        extend(&all, inside);
        if (site->kind == TSM_KIND_COPY || site->work == TSM_CLASS_MEMORY) {
            extend(&memory, inside);
        } else {
            extend(site->work == TSM_CLASS_COMMUNICATION ? &communication : &compute, inside);
            extend(&either, inside);
        }
    }
    usage->span = all.reach - first;
    usage->busy = all.length;
    usage->compute = compute.length;
    usage->communication = communication.length;
    usage->memory = memory.length;
    usage->overlap = compute.length - (either.length - communication.length);
}

static tsm_status measure(measuring *m, tsm_error *err)
{
    if (m->by & TSM_USAGE_BY_STEP)
        TSM_TRY(tsm_steps_find(m->work, &m->steps, err));
    if (!tsm_vec_extend(&m->counted, m->work->ops.count) || !tsm_vec_reserve(&m->members, m->work->ops.count))
        return tsm_fail_memory(err);
    for (uint32_t i = 0; i < m->counted.count; i++) {
        const tsm_op *op = &m->work->ops.items[i];
        bool with_outer = op->outer != TSM_NO_OP && m->counted.items[op->outer];
        m->counted.items[i] = with_outer || is_chosen(m, op);
        if (m->counted.items[i] && !with_outer && !add_member(m, i))
            return tsm_fail_memory(err);
    }
    if (!sort_members(m->members.items, m->members.count))
        return tsm_fail_memory(err);
    for (size_t from = 0, to = 0; from < m->members.count; from = to) {
        uint32_t group = m->members.items[from].group;
        while (to < m->members.count && m->members.items[to].group == group)
            to++;
        measure_group(m, &m->members.items[from], &m->members.items[to], &m->groups->items[group]);
    }
    return TSM_OK;
}

tsm_status tsm_measure_usage(const tsm_device_work *work, tsm_selection *selection, unsigned by, tsm_usage_list *out,
                             tsm_error *err)
{
    measuring m = {.work = work, .selection = selection, .by = by, .groups = out};
    tsm_status status = measure(&m, err);
    tsm_vec_free(&m.steps);
    tsm_vec_free(&m.members);
    tsm_vec_free(&m.counted);
    tsm_map_free(&m.group_of);
    return status;
}
