#include "read/chrome/counters.h"

#include "base/number.h"
#include "read/chrome/sites.h"
#include "read/json/text.h"

#include <math.h>

/* Of a counter's name, id and category together. Each of its series repeats them, and it can have any number. */
enum { LONGEST_LABEL = 4096 };

static const tsm_problem_type bad_sample = {TSM_LOST, "counter value is no finite number and was left out",
                                            "counter values are no finite numbers and were left out"};
static const tsm_problem_type long_label = {TSM_LOST, "counter event has a name of over 4096 bytes and was left out",
                                            "counter events have a name of over 4096 bytes and were left out"};

/* "name[id] key", without the parts that say nothing. */
static tsm_str series_name(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_json_value key)
{
    tsm_str name = tsm_chrome_text(r, event->name);
    tsm_buf *out = &r->scratch;
    out->size = 0;
    tsm_buf_add(out, name);
    if (event->id.size > 0) {
        tsm_buf_add_char(out, '[');
        tsm_buf_add(out, event->id);
        tsm_buf_add_char(out, ']');
    }
    bool key_adds = key.text.size > 0 && !tsm_str_is(key.text, "value") && !tsm_str_equal(key.text, name);
    if (key_adds && out->size > 0)
        tsm_buf_add_char(out, ' ');
    if (key_adds || out->size == 0)
        tsm_json_add_text(out, key);
    return tsm_buf_str(out);
}

void tsm_chrome_take_counter(tsm_chrome_reading *r, const tsm_chrome_event *event, const tsm_chrome_lane *lane)
{
    tsm_sample sample = {.time = event->ts, .track = tsm_chrome_process_track(&r->lanes, lane)};
    tsm_trace_cover(r->trace, event->ts, event->ts);
    if (!tsm_emitter_needs(r->emitter, TSM_NEED_SAMPLES) || event->args.size == 0)
        return;
    if (tsm_chrome_text(r, event->name).size + event->id.size + tsm_chrome_text(r, event->category).size >
        LONGEST_LABEL) {
        tsm_chrome_count(r, &long_label, event);
        return;
    }
    tsm_chrome_args args = tsm_chrome_args_of(r->json, event);
    tsm_json_walk walk = tsm_json_enter(event->args.data);
    for (tsm_json_value key, value; tsm_json_next(&args.json, &walk, &key, &value);) {
        if (value.type == TSM_JSON_BOOL)
            value.text = value.text.data[0] == 't' ? TSM_STR("1") : TSM_STR("0");
        if (tsm_parse_real(value.text, &sample.value) && isfinite(sample.value)) {
            sample.site =
                tsm_chrome_add_site(r, (tsm_site){.kind = TSM_KIND_INSTANT}, series_name(r, event, key), event);
            tsm_emit_sample(r->emitter, sample);
        } else {
            tsm_chrome_count(r, &bad_sample, event);
        }
    }
    if (!walk.at)
        tsm_chrome_count(r, &tsm_chrome_bad_args, event);
}
