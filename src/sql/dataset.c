#include "sql/dataset.h"

/* One trace's way into the dataset. */
typedef struct {
    tsm_dataset *to, *from;
    tsm_selection *selection;
    const tsm_trace *trace;
    bool clips;
    bool owns_strings; /* The dataset took over the gathering's pool, so its ids stand. */
    uint32_t first_span, first_site, first_file;
    uint32_t track_shift;
    tsm_map launch_ids;
    bool failed;
} move;

/* The first trace's list is taken over, so that it is never held twice. */
#define APPEND(m, list) \
    do { \
        __typeof__((m)->to->list) *into = &(m)->to->list, *rest = &(m)->from->list, was = *into; \
        if (into->count == 0) { \
            *into = *rest; \
            *rest = was; \
        } else if (!tsm_vec_reserve(into, into->count + rest->count)) { \
            (m)->failed = true; \
        } else if (rest->count > 0) { \
            memcpy(into->items + into->count, rest->items, rest->count * sizeof *rest->items); \
            into->count += rest->count; \
        } \
    } while (0)

static uint32_t own(move *m, tsm_str text)
{
    return tsm_string_pool_intern(&m->to->strings, text);
}

static uint32_t from_trace(move *m, uint32_t string)
{
    return own(m, tsm_trace_text(m->trace, string));
}

static uint32_t from_gathering(move *m, uint32_t string)
{
    return m->owns_strings ? string : own(m, tsm_string_pool_get(&m->from->strings, string));
}

/* `file` counts its times from the trace's own zero, which need not be the selection's. */
static void add_file(move *m, tsm_origin file)
{
    const tsm_selection *s = m->selection;
    tsm_i128 shift = (tsm_i128)s->zero - tsm_trace_zero(m->trace);
    if (file.first <= file.last) {
        tsm_i128 first = file.first - shift, last = file.last - shift;
        file.first = (int64_t)(m->clips ? TSM_MAX(first, (tsm_i128)s->from - s->zero) : first);
        file.last = (int64_t)(m->clips ? TSM_MIN(last, (tsm_i128)s->to - s->zero) : last);
    }
    file.zero = (int64_t)(file.zero + shift);
    m->failed |= !tsm_vec_push(&m->to->files, file);
}

static void add_files(move *m)
{
    const tsm_trace *t = m->trace;
    for (size_t i = 0; i < t->origins.count; i++) {
        tsm_origin file = t->origins.items[i];
        file.path = from_trace(m, file.path);
        file.format = from_trace(m, file.format);
        add_file(m, file);
    }
    if (t->origins.count > 0)
        return;
    int64_t zero = tsm_trace_zero(t);
    bool any = t->first <= t->last;
    add_file(m, (tsm_origin){.path = own(m, tsm_str_of(t->path)),
                             .format = own(m, tsm_str_of(t->description)),
                             .rank = t->rank,
                             .world_size = t->world_size,
                             .zero = zero,
                             .first = any ? t->first - zero : 0,
                             .last = any ? t->last - zero : -1,
                             .base_time = t->base_time,
                             .boot_offset = t->boot_offset,
                             .has_boot_offset = t->has_boot_offset,
                             .classes_unknown = t->classes_unknown,
                             .cut_off = t->cut_off});
}

/* In a trace made of several, the root is no file's, and each of its children is the root of one. */
static void add_tracks(move *m)
{
    uint32_t first = m->trace->origins.count > 1, next_file = m->first_file;
    m->track_shift = (uint32_t)m->to->tracks.count - first;
    for (uint32_t id = first; id < m->trace->tracks.count && !m->failed; id++) {
        tsm_sql_track track = {m->trace->tracks.items[id], own(m, tsm_selection_label(m->selection, id)), 0};
        bool is_root = first ? track.about.parent == 0 : id == 0;
        track.about.parent = is_root ? TSM_SQL_NONE : track.about.parent + m->track_shift;
        track.file = is_root ? next_file++ : m->to->tracks.items[track.about.parent].file;
        track.about.id = from_trace(m, track.about.id);
        track.about.name = from_trace(m, track.about.name);
        track.about.group = from_trace(m, track.about.group);
        m->failed |= !tsm_vec_push(&m->to->tracks, track);
    }
}

static void add_sites(move *m)
{
    for (size_t id = 0; id < m->trace->sites.count; id++) {
        tsm_site site = m->trace->sites.items[id];
        site.name = from_trace(m, site.name);
        site.category = from_trace(m, site.category);
        site.location_name = from_trace(m, site.location_name);
        site.file = from_trace(m, site.file);
        m->failed |= !tsm_vec_push(&m->to->sites, site);
    }
}

static void add_problems(move *m)
{
    const tsm_problems *problems = &m->trace->problems;
    tsm_buf text = {0};
    for (size_t i = 0; i < problems->list.count; i++, text.size = 0) {
        tsm_problem_describe(&problems->list.items[i], &text);
        tsm_sql_problem row = {m->first_file, own(m, tsm_buf_str(&text)), problems->list.items[i].severity};
        m->failed |= text.failed || !tsm_vec_push(&m->to->problems, row);
    }
    tsm_buf_free(&text);
}

/* The producers' own ids repeat from file to file, and need not fit SQLite's integers. */
static uint64_t launch_id(move *m, uint64_t launch)
{
    uint64_t id = tsm_map_get(&m->launch_ids, launch, 0);
    if (id == TSM_ABSENT)
        m->failed |= !tsm_map_put(&m->launch_ids, launch, 0, id = ++m->to->launch_ids);
    return id;
}

static void translate_spans(move *m, tsm_span_list *list, bool with_launches)
{
    for (size_t i = 0; i < list->count; i++) {
        tsm_span *span = &list->items[i];
        if (tsm_span_is_finished(span))
            span->end -= m->selection->zero;
        span->start -= m->selection->zero;
        span->launch = with_launches && span->launch ? launch_id(m, span->launch) : 0;
        span->site += m->first_site;
        span->track += m->track_shift;
    }
}

/* A call stays if it is chosen, or if what it launched is and no window cuts the call away. */
static void translate_launches(move *m)
{
    tsm_span_list *calls = &m->from->launches;
    tsm_selection *s = m->selection;
    size_t kept = 0;
    for (size_t i = 0; i < calls->count; i++) {
        tsm_span call = calls->items[i];
        bool cut_away = m->clips && (call.start >= s->to || tsm_span_reach(&call) < s->from);
        if (tsm_selection_has_span(s, &call) ||
            (!cut_away && tsm_map_get(&m->launch_ids, call.launch, 0) != TSM_ABSENT))
            calls->items[kept++] = m->clips ? tsm_selection_cut(s, call) : call;
    }
    calls->count = kept;
    translate_spans(m, calls, true);
    for (size_t i = 0; i < calls->count; i++) {
        if (calls->items[i].site == m->first_site)
            calls->items[i].site = TSM_SQL_NONE;
    }
}

static void translate_details(move *m)
{
    tsm_dataset *rows = m->from;
    for (size_t i = 0; i < rows->texts.count; i++)
        rows->texts.items[i] = from_gathering(m, rows->texts.items[i]);
    for (size_t i = 0; i < rows->nesting.count; i++) {
        if (rows->nesting.items[i].parent != TSM_SQL_NONE)
            rows->nesting.items[i].parent += m->first_span;
    }
    for (size_t i = 0; i < rows->args.count; i++) {
        tsm_sql_arg *arg = &rows->args.items[i];
        uint32_t key = from_gathering(m, arg->key);
        arg->key = key;
        m->failed |= arg->key != key;
        arg->span += m->first_span;
        if (arg->type == TSM_ARG_TEXT || arg->type == TSM_ARG_JSON)
            arg->text = from_gathering(m, arg->text);
    }
}

static void translate_links_and_samples(move *m)
{
    int64_t zero = m->selection->zero;
    for (size_t i = 0; i < m->from->links.count; i++) {
        tsm_sql_link *link = &m->from->links.items[i];
        *link = (tsm_sql_link){
            link->from_time - zero,          link->to_time - zero,       link->from_track + m->track_shift,
            link->to_track + m->track_shift, link->site + m->first_site, from_gathering(m, link->key)};
    }
    for (size_t i = 0; i < m->from->samples.count; i++) {
        tsm_sample *sample = &m->from->samples.items[i];
        *sample = (tsm_sample){sample->time - zero, sample->value, sample->site + m->first_site,
                               sample->track + m->track_shift};
    }
}

static void append_spans(move *m)
{
    APPEND(m, spans);
    APPEND(m, texts);
    APPEND(m, nesting);
    APPEND(m, args);
}

static void append_others(move *m)
{
    APPEND(m, launches);
    APPEND(m, activity);
    APPEND(m, links);
    APPEND(m, samples);
}

static tsm_status check_size(const tsm_dataset *d, tsm_error *err)
{
    size_t counts[] = {d->spans.count, d->args.count,     d->links.count,  d->samples.count,
                       d->sites.count, d->launches.count, d->tracks.count, d->activity.count};
    for (size_t i = 0; i < TSM_COUNT(counts); i++) {
        if (counts[i] >= TSM_SQL_NONE)
            return tsm_fail(err, TSM_LIMIT, "a table passes 4 billion rows; choose fewer with a filter or a window");
    }
    return TSM_OK;
}

tsm_status tsm_dataset_add(tsm_dataset *d, tsm_gathering *g, tsm_error *err)
{
    move m = {.to = d,
              .from = &g->rows,
              .selection = g->selection,
              .trace = g->selection->trace,
              .clips = g->clips,
              .owns_strings = d->files.count == 0,
              .first_span = (uint32_t)d->spans.count,
              .first_site = (uint32_t)d->sites.count,
              .first_file = (uint32_t)d->files.count};
    if (m.owns_strings) {
        d->strings = g->rows.strings;
        g->rows.strings = (tsm_string_pool){0};
    }
    add_files(&m);
    add_tracks(&m);
    add_sites(&m);
    add_problems(&m);
    translate_spans(&m, &g->rows.spans, g->needs & TSM_NEED_LAUNCHES);
    translate_spans(&m, &g->rows.activity, false);
    translate_launches(&m);
    translate_details(&m);
    translate_links_and_samples(&m);
    append_spans(&m);
    append_others(&m);
    tsm_map_free(&m.launch_ids);
    return m.failed || d->strings.failed ? tsm_fail_memory(err) : check_size(d, err);
}

void tsm_dataset_clear(tsm_dataset *d)
{
    void *lists[] = {d->spans.items,   d->launches.items, d->activity.items, d->texts.items,
                     d->nesting.items, d->args.items,     d->links.items,    d->samples.items,
                     d->sites.items,   d->tracks.items,   d->files.items,    d->problems.items};
    for (size_t i = 0; i < TSM_COUNT(lists); i++)
        free(lists[i]);
    tsm_string_pool_free(&d->strings);
    *d = (tsm_dataset){
        .cleared = {d->cleared.spans + (int64_t)d->spans.count, d->cleared.sites + (int64_t)d->sites.count,
                    d->cleared.tracks + (int64_t)d->tracks.count, d->cleared.files + (int64_t)d->files.count},
        .launch_ids = d->launch_ids};
}
