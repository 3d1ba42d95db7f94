#include "read/chrome/metadata.h"

#include "read/json/text.h"

/* True if `convert` wrote this metadata. */
static bool take_meaning(tsm_chrome_reading *r, tsm_chrome_lane *lane, tsm_chrome_args args)
{
    tsm_json_value meaning;
    tsm_json_pick(&args.json, args.object, &TSM_STR("tracesum"), 1, &meaning);
    if (meaning.type != TSM_JSON_STRING)
        return false;
    r->dialect.producer = TSM_PRODUCER_TRACESUM;
    tsm_chrome_note_meaning(&r->lanes, lane, meaning.text);
    return true;
}

void tsm_chrome_take_metadata(tsm_chrome_reading *r, const tsm_chrome_event *event, tsm_chrome_lane *lane)
{
    tsm_str name = tsm_chrome_text(r, event->name);
    bool labels = tsm_str_is(name, "process_labels");
    tsm_chrome_args args = tsm_chrome_args_of(r->json, event);
    tsm_json_value value;
    tsm_json_pick(&args.json, args.object, labels ? &TSM_STR("labels") : &TSM_STR("name"), 1, &value);
    tsm_str text = tsm_json_text(value, &r->scratch);
    tsm_chrome_note_metadata(&r->dialect, name, text);
    bool converted = take_meaning(r, lane, args), of_thread = tsm_str_is(name, "thread_name");
    if (text.size == 0)
        return;
    if (of_thread)
        lane->name = tsm_trace_string(r->trace, text);
    else if (tsm_str_is(name, "process_name"))
        tsm_chrome_name_owner(&r->lanes, lane, TSM_TRACK_PROCESS, text);
    else if (labels && tsm_chrome_names_device(text))
        tsm_chrome_name_owner(&r->lanes, lane, TSM_TRACK_DEVICE, text);
    /* A converted trace keeps the names of its source, but not its dialect. */
    if (!converted && (of_thread || tsm_str_is(name, "process_name")))
        tsm_rocm_note_name(r->rocm, lane, of_thread ? TSM_TRACK_THREAD : TSM_TRACK_PROCESS, text);
}
