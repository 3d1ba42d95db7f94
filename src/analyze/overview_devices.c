/* overview_devices.c: the section that says how busy the devices were, and what limits the run. */
#include "analyze/overview.h"

#include "base/number.h"

#include <inttypes.h>

enum { DEVICES_SHOWN = 4 };

/* A cause is named as the limit once it takes this much of the devices' time. */
#define LIMITING_SHARE 0.15

static const char heading[] = "GPU";

bool tsm_overview_note_devices(tsm_overview_facts *facts, const tsm_usage_list *usage, const tsm_trace *trace)
{
    for (size_t i = 0; i < usage->count; i++) {
        tsm_usage device = usage->items[i];
        device.device = tsm_string_pool_intern(&facts->device_ids, tsm_trace_text(trace, device.device));
        if (!tsm_vec_push(&facts->devices_used, device))
            return false;
    }
    return !facts->device_ids.failed;
}

/* Each is a share of the devices' time. */
typedef struct {
    double host, host_stalls, launching, unexplained, communication, copies, compute;
    uint64_t kernels, tiny_kernels;
} causes;

static causes weigh(const tsm_usage_list *devices, double whole)
{
    causes c = {0};
    for (size_t i = 0; i < devices->count; i++) {
        const tsm_usage *d = &devices->items[i];
        c.host += (double)d->host_wait / whole;
        c.host_stalls += (double)d->host_stalls / whole;
        c.launching += (double)d->kernel_wait / whole;
        c.unexplained += (double)d->other_wait / whole;
        c.communication += (double)(d->communication - d->overlap) / whole;
        c.copies += (double)(d->busy - d->compute - (d->communication - d->overlap)) / whole;
        c.compute += (double)d->compute / whole;
        c.kernels += d->kernels;
        c.tiny_kernels += d->tiny_kernels;
    }
    return c;
}

static void say_limit(const char *cause, const char *evidence, double share, tsm_table *table)
{
    tsm_overview_say(table, heading, "limited by", "%s: %s %d%% of the time", cause, evidence,
                     (int)(100 * share + 0.5));
}

static void name_limit(causes c, tsm_table *table)
{
    bool mostly_tiny = c.tiny_kernels * 2 > c.kernels && c.kernels >= 20 && c.host_stalls * 2 <= c.host + c.launching;
    double between_kernels = c.launching + (mostly_tiny ? c.host : 0);
    double worst =
        TSM_MAX(TSM_MAX(c.host, between_kernels), TSM_MAX(TSM_MAX(c.communication, c.copies), c.unexplained));
    if (worst < LIMITING_SHARE)
        say_limit("the GPU's own work", "it computes", c.compute, table);
    else if (worst == c.communication)
        say_limit("communication that is not overlapped", "it runs with no compute", worst, table);
    else if (worst == c.copies)
        say_limit("copies", "they run with no kernel", worst, table);
    else if (worst == c.host && !mostly_tiny)
        say_limit("the host", "the GPU waits for a launch", worst, table);
    else if (worst == c.unexplained)
        say_limit("waits that the trace does not explain", "the GPU is idle in long gaps", worst, table);
    else if (!mostly_tiny)
        say_limit("gaps between kernels", "the GPU is idle in short gaps", worst, table);
    else if (c.host >= c.launching)
        say_limit("the host, launching many tiny kernels", "the GPU waits for a launch", c.host, table);
    else
        say_limit("many tiny kernels", "the GPU is idle between them", worst, table);
    if (mostly_tiny && worst >= LIMITING_SHARE && worst == between_kernels)
        tsm_overview_say(table, heading, "tiny kernels", "%" PRIu64 " of %" PRIu64 " run for under %d us",
                         c.tiny_kernels, c.kernels, TSM_TINY_KERNEL_NS / 1000);
}

/* What limits the devices says nothing of a run that mostly goes by without them. */
static bool name_absence(const tsm_overview_facts *facts, tsm_table *table)
{
    int64_t span = 0;
    for (size_t i = 0; i < facts->devices_used.count; i++)
        span = TSM_MAX(span, facts->devices_used.items[i].span);
    if ((double)span >= LIMITING_SHARE * (double)facts->longest)
        return false;
    char used[TSM_NUMBER_ROOM], whole[TSM_NUMBER_ROOM];
    *tsm_print_duration(used, span) = '\0';
    *tsm_print_duration(whole, facts->longest) = '\0';
    tsm_overview_say(table, heading, "limited by", "the host: the GPU's work spans only %s of the %s", used, whole);
    return true;
}

static void put_device(const tsm_overview_facts *facts, const tsm_usage *device, tsm_table *table)
{
    tsm_buf name = {0};
    tsm_buf_printf(&name, "device %s busy", tsm_string_pool_get(&facts->device_ids, device->device).data);
    tsm_overview_put_figure(table, heading, tsm_buf_str(&name), (int64_t)device->ops, device->busy,
                            (double)device->span);
    table->failed |= name.failed;
    tsm_buf_free(&name);
}

void tsm_overview_add_devices(const tsm_overview_facts *facts, tsm_table *table)
{
    const tsm_usage_list *devices = &facts->devices_used;
    double whole = 0;
    tsm_i128 busy = 0;
    uint64_t ops = 0;
    for (size_t i = 0; i < devices->count; i++) {
        whole += (double)devices->items[i].span;
        busy += devices->items[i].busy;
        ops += devices->items[i].ops;
    }
    if (whole == 0)
        return;
    bool each = facts->traces == 1 && devices->count <= DEVICES_SHOWN;
    for (size_t i = 0; each && i < devices->count; i++)
        put_device(facts, &devices->items[i], table);
    if (!each && busy <= INT64_MAX)
        tsm_overview_put_figure(table, heading, TSM_STR("all devices busy"), (int64_t)ops, (int64_t)busy, whole);
    if (!facts->work_is_picked && !name_absence(facts, table))
        name_limit(weigh(devices, whole), table);
}
