#include "read/chrome/sites.h"

#include "base/utf8.h"
#include "read/classify.h"

const tsm_problem_type tsm_chrome_bad_utf8 = {TSM_REPAIRED, "event has a name that is not UTF-8",
                                              "events have a name that is not UTF-8"};

uint32_t tsm_chrome_add_site(tsm_chrome_reading *r, tsm_site site, tsm_str name, const tsm_chrome_event *event)
{
    site.name = tsm_trace_name(r->trace, name);
    site.category = tsm_trace_string(r->trace, tsm_chrome_text(r, event->category));
    return tsm_trace_site(r->trace, site);
}

tsm_chrome_site tsm_chrome_learn_site(tsm_chrome_reading *r, const tsm_chrome_event *event, unsigned use)
{
    tsm_str name = tsm_chrome_text(r, event->name);
    tsm_chrome_site known = {.has_text = true, .bad_utf8 = !tsm_utf8_is_valid(name)};
    tsm_site site = {.kind = use == TSM_USE_ASYNC ? TSM_KIND_ASYNC : TSM_KIND_INSTANT};
    if (use == TSM_USE_SLICE)
        known.has_text = tsm_chrome_classify(&r->dialect, name, tsm_chrome_text(r, event->category), &site);
    else if (use == TSM_USE_LOST_SLICE)
        site.kind = TSM_KIND_DEVICE;
    if (use >= TSM_USE_KIND) {
        site.kind = (uint8_t)(use - TSM_USE_KIND);
        tsm_classify_by_name(name, &site);
        known.has_text = false;
    }
    known.is_work = (TSM_KINDS(site.kind) & TSM_DEVICE_WORK_KINDS) != 0;
    known.on_device = tsm_chrome_is_on_device(site.kind);
    known.is_call = tsm_chrome_may_be_call(site.kind, tsm_chrome_text(r, event->category));
    known.id = tsm_chrome_add_site(r, site, name, event);
    return known;
}
