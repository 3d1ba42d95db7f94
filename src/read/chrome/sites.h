/* sites.h: finds the site that an event's name and category stand for, once for each batch. */
#ifndef TSM_READ_CHROME_SITES_H
#define TSM_READ_CHROME_SITES_H

#include "read/chrome/reading.h"

/* What a name is used for. Each use has a site of its own. A slice whose kind is known is TSM_USE_KIND plus that. */
enum { TSM_USE_SLICE, TSM_USE_LOST_SLICE, TSM_USE_ASYNC, TSM_USE_POINT, TSM_USE_KIND };

/* A site and what the hot path needs to know of it, as the value of a map. */
typedef union {
    struct {
        uint32_t id;
        bool on_device, is_work, has_text, bad_utf8 : 1, is_call : 1;
    };
    uint64_t packed;
} tsm_chrome_site;

extern const tsm_problem_type tsm_chrome_bad_utf8;

/* `site`, with this name and the event's category. */
uint32_t tsm_chrome_add_site(tsm_chrome_reading *r, tsm_site site, tsm_str name, const tsm_chrome_event *event);
tsm_chrome_site tsm_chrome_learn_site(tsm_chrome_reading *r, const tsm_chrome_event *event, unsigned use);

TSM_INLINE tsm_chrome_site tsm_chrome_find_site(tsm_chrome_reading *r, const tsm_chrome_event *event, unsigned use)
{
    uint64_t texts = (uint64_t)event->category << 32 | event->name;
    tsm_chrome_site known = {.packed = tsm_map_get(&r->batch->sites, texts, use)};
    if (TSM_UNLIKELY(known.packed == TSM_ABSENT)) {
        known = tsm_chrome_learn_site(r, event, use);
        r->trace->failed |= !tsm_map_put(&r->batch->sites, texts, use, known.packed);
    }
    if (TSM_UNLIKELY(known.bad_utf8) && use != TSM_USE_LOST_SLICE)
        tsm_chrome_count(r, &tsm_chrome_bad_utf8, event);
    return known;
}

#endif
