#include "model/trace.h"

/* A label shows no more levels than this, so that its length is bounded however deep the tracks nest. */
enum { LABEL_LEVELS = 8 };

_Static_assert(sizeof(tsm_site) == 32, "a site is its own key, so it must have no padding");

tsm_status tsm_trace_new(const char *path, tsm_trace **out, tsm_error *err)
{
    tsm_trace *trace = calloc(1, sizeof *trace);
    if (!trace || !tsm_vec_extend(&trace->sites, 1) || !tsm_vec_extend(&trace->tracks, 1)) {
        tsm_trace_free(trace);
        return tsm_fail_memory(err);
    }
    trace->path = path;
    trace->rank = -1;
    trace->first = INT64_MAX;
    trace->last = INT64_MIN;
    *out = trace;
    return TSM_OK;
}

tsm_status tsm_trace_check(const tsm_trace *trace, tsm_error *err)
{
    TSM_TRY(tsm_refuse_excess(trace->excess, err));
    if (trace->failed || trace->strings.failed || trace->problems.failed)
        return tsm_fail_memory(err);
    return TSM_OK;
}

void tsm_trace_free(tsm_trace *trace)
{
    if (!trace)
        return;
    if (trace->free_reader_state)
        trace->free_reader_state(trace->reader_state);
    tsm_string_pool_free(&trace->strings);
    tsm_key_pool_free(&trace->site_keys);
    tsm_key_pool_free(&trace->track_keys);
    tsm_vec_free(&trace->sites);
    tsm_vec_free(&trace->tracks);
    tsm_vec_free(&trace->origins);
    tsm_problems_free(&trace->problems);
    free(trace);
}

void tsm_trace_exceed(tsm_trace *trace, tsm_excess excess)
{
    trace->excess = trace->failed ? trace->excess : excess;
    trace->failed = true;
}

static tsm_excess excess_of_string(const tsm_string_pool *strings, size_t size)
{
    if (size > TSM_LONGEST_STRING)
        return TSM_PAST_STRING_LENGTH;
    if (strings->bytes + size > TSM_MOST_STRING_BYTES)
        return TSM_PAST_STRING_BYTES;
    return tsm_string_pool_count(strings) > TSM_MOST_STRINGS ? TSM_PAST_STRINGS : TSM_WITHIN_LIMITS;
}

uint32_t tsm_trace_string(tsm_trace *trace, tsm_str text)
{
    tsm_excess if_new = excess_of_string(&trace->strings, text.size);
    if (TSM_LIKELY(if_new == TSM_WITHIN_LIMITS))
        return tsm_string_pool_intern(&trace->strings, text);
    uint32_t id = tsm_string_pool_find(&trace->strings, text);
    if (id != TSM_NO_STRING)
        return id;
    tsm_trace_exceed(trace, if_new);
    return 0;
}

uint32_t tsm_trace_name(tsm_trace *trace, tsm_str name)
{
    if (trace->rename) {
        name = trace->rename(trace->rename_context, name);
        if (!name.data) {
            trace->failed = true;
            return 0;
        }
    }
    return tsm_trace_string(trace, name);
}

uint32_t tsm_trace_site(tsm_trace *trace, tsm_site site)
{
    uint32_t id = tsm_key_pool_find(&trace->site_keys, site.name, &site, sizeof site);
    if (id != 0)
        return id;
    if (trace->sites.count > TSM_MOST_SITES)
        tsm_trace_exceed(trace, TSM_PAST_SITES);
    else if (tsm_vec_reserve(&trace->sites, trace->sites.count + 1) &&
             (id = tsm_key_pool_intern(&trace->site_keys, site.name, &site, sizeof site)) != 0)
        trace->sites.items[trace->sites.count++] = site;
    trace->failed |= id == 0;
    return id;
}

static tsm_excess excess_of_track(const tsm_trace *trace, uint32_t parent)
{
    size_t levels = 1;
    for (; parent != 0 && levels <= TSM_MOST_TRACK_LEVELS; levels++)
        parent = trace->tracks.items[parent].parent;
    if (levels > TSM_MOST_TRACK_LEVELS)
        return TSM_PAST_TRACK_LEVELS;
    return trace->tracks.count > TSM_MOST_TRACKS ? TSM_PAST_TRACKS : TSM_WITHIN_LIMITS;
}

uint32_t tsm_trace_track(tsm_trace *trace, uint32_t parent, tsm_track_type type, tsm_str id)
{
    uint32_t text = tsm_trace_string(trace, id), key[] = {parent, type, text};
    uint32_t track = tsm_key_pool_find(&trace->track_keys, text, key, sizeof key);
    if (track != 0)
        return track;
    tsm_excess excess = excess_of_track(trace, parent);
    if (excess != TSM_WITHIN_LIMITS)
        tsm_trace_exceed(trace, excess);
    else if (tsm_vec_reserve(&trace->tracks, trace->tracks.count + 1) &&
             (track = tsm_key_pool_intern(&trace->track_keys, text, key, sizeof key)) != 0)
        trace->tracks.items[trace->tracks.count++] = (tsm_track){.parent = parent, .id = text, .type = type};
    trace->failed |= track == 0;
    return track;
}

int64_t tsm_trace_zero(const tsm_trace *trace)
{
    if (trace->has_origin)
        return trace->origin;
    return trace->first <= trace->last ? trace->first : 0;
}

uint32_t tsm_trace_process_of(const tsm_trace *trace, uint32_t track)
{
    while (track != 0 && trace->tracks.items[track].type != TSM_TRACK_PROCESS)
        track = trace->tracks.items[track].parent;
    return track;
}

/* True if `id` stands in `name` as a word, as in "thread 12", so that showing it again would add nothing. */
static bool name_shows_id(tsm_str name, tsm_str id)
{
    for (tsm_str word; tsm_str_split(&name, ' ', &word);) {
        if (tsm_str_equal(word, id))
            return true;
    }
    return false;
}

static void label_level(const tsm_trace *trace, const tsm_track *track, tsm_buf *out)
{
    tsm_str name = tsm_str_trim(tsm_trace_text(trace, track->name)), id = tsm_trace_text(trace, track->id);
    tsm_buf_add(out, name.size > 0 ? name : id);
    if (name.size > 0 && id.size > 0 && !tsm_str_equal(name, id) && !name_shows_id(name, id)) {
        tsm_buf_add_text(out, " (");
        tsm_buf_add(out, id);
        tsm_buf_add_char(out, ')');
    }
}

void tsm_trace_label_track(const tsm_trace *trace, uint32_t track, tsm_buf *out)
{
    const tsm_track *levels[LABEL_LEVELS];
    size_t count = 0;
    for (; track != 0 && count < LABEL_LEVELS; track = trace->tracks.items[track].parent) {
        if (trace->tracks.items[track].id != 0 || trace->tracks.items[track].name != 0)
            levels[count++] = &trace->tracks.items[track];
    }
    while (count-- > 0) {
        label_level(trace, levels[count], out);
        if (count > 0)
            tsm_buf_add_char(out, '/');
    }
}
