#include "read/paje/adapter.h"

#include "base/number.h"
#include "read/paje/activity.h"

#include <math.h>

typedef struct {
    tsm_paje_mapping mapping;
    tsm_paje_activity activity;
    tsm_starpu_profiling found; /* The marks of this reading. */
    bool gives_instants;
    TSM_VEC(tsm_arg) args;
    TSM_VEC(uint32_t) type_sites; /* For variables, and for events and links that are named after their type. */
} adapter;

static bool wants(void *context, tsm_paje_lane *lane)
{
    adapter *a = context;
    tsm_paje_mapping *m = &a->mapping;
    tsm_paje_place place = tsm_paje_place_of(m, lane->container);
    lane->tag = place.track;
    if (m->trace->failed || lane->nature != TSM_PAJE_STATES)
        return !m->trace->failed && (lane->nature != TSM_PAJE_EVENTS || a->gives_instants || place.program != 0);
    if (tsm_emitter_needs(m->emitter, TSM_NEED_ACTIVITY))
        return tsm_paje_activity_wants(&a->activity, lane);
    if (!tsm_paje_shows_states(m, lane))
        return false;
    lane->tag = tsm_paje_state_track(m, lane);
    return true;
}

/* StarPU declares its numbers as strings, so a plain whole number is taken as one whatever its field's type. */
static tsm_arg arg_of(const tsm_paje_extra *extra, tsm_str text)
{
    tsm_arg arg = {.key = extra->name, .type = TSM_ARG_INT};
    bool is_plain = text.size == 1 || (text.size > 1 && text.data[0] != '0' && text.data[0] != '+');
    if ((extra->numeric || is_plain) && tsm_parse_int(text, &arg.integer))
        return arg;
    arg.type = TSM_ARG_REAL;
    char room[TSM_PAJE_NUMBER_ROOM];
    tsm_str number = text;
    if (extra->numeric)
        tsm_paje_mend_comma(&number, room);
    bool has_point = memchr(text.data, '.', text.size) != NULL;
    if ((extra->numeric || has_point) && tsm_parse_real(number, &arg.real) && isfinite(arg.real))
        return arg;
    return (tsm_arg){.key = extra->name, .type = TSM_ARG_TEXT, .text = text};
}

static void add_args(adapter *a, tsm_paje_line line)
{
    if (!line.layout)
        return;
    tsm_paje_fields fields;
    tsm_paje_split(line.text, &fields);
    for (size_t i = 0; i < line.layout->extra_count; i++) {
        const tsm_paje_extra *extra = &line.layout->extras[i];
        tsm_arg arg = arg_of(extra, tsm_paje_field(&fields, extra->position));
        size_t at = 0;
        while (at < a->args.count && !tsm_str_equal(a->args.items[at].key, arg.key))
            at++;
        if (tsm_vec_extend(&a->args, at + 1))
            a->args.items[at] = arg;
        else
            a->mapping.trace->failed = true;
    }
}

static void emit_with_args(adapter *a, tsm_span span, tsm_str text, tsm_paje_line first, tsm_paje_line second)
{
    a->args.count = 0;
    add_args(a, first);
    add_args(a, second);
    tsm_emit_detailed_span(a->mapping.emitter, span, (tsm_detail){text, a->args.items, a->args.count});
}

/* Recent versions of StarPU write the start of a task twice, the second time with its fields. */
static bool is_twin(const tsm_paje_mapping *m, tsm_span span, uint32_t value, const tsm_paje_change *by)
{
    return span.start == span.end && m->is_starpu && by && by->action == TSM_PAJE_SET_STATE && by->value == value &&
           m->trace->sites.items[span.site].work == TSM_CLASS_COMPUTE;
}

static void take_state(void *context, const tsm_paje_lane *lane, const tsm_paje_entry *state, int64_t end,
                       const tsm_paje_change *by)
{
    adapter *a = context;
    tsm_paje_mapping *m = &a->mapping;
    tsm_span span = {.start = state->start,
                     .end = end,
                     .site = tsm_paje_state_site(m, state->value, lane->depth > 0 ? TSM_PAJE_NESTED : 0),
                     .track = (uint32_t)lane->tag};
    tsm_starpu_windows windows = m->places.items[lane->container].windows;
    size_t window = tsm_starpu_window_after(windows, span.start);
    if (window == windows.count || span.start < windows.items[window].from || is_twin(m, span, state->value, by))
        return;
    span.end = TSM_MIN(end, windows.items[window].to);
    tsm_paje_line pop = by && by->action == TSM_PAJE_POP_STATE ? by->line : (tsm_paje_line){0};
    if (state->layout || pop.layout)
        emit_with_args(a, span, TSM_STR(""), tsm_paje_line_of(state), pop);
    else
        tsm_emit_span(m->emitter, span);
}

static void take_stretch(void *context, const tsm_paje_lane *lane, int64_t from, int64_t to)
{
    tsm_paje_activity_stretch(&((adapter *)context)->activity, lane, from, to);
}

static uint32_t make_site(adapter *a, const tsm_paje_lane *lane, tsm_str name)
{
    tsm_trace *trace = a->mapping.trace;
    tsm_str type = tsm_paje_type_name(&a->mapping.decoder->catalog, lane->type);
    return tsm_trace_site(trace, (tsm_site){.name = tsm_trace_name(trace, name),
                                            .category = tsm_trace_string(trace, type),
                                            .kind = TSM_KIND_INSTANT});
}

static uint32_t site_of_type(adapter *a, const tsm_paje_lane *lane)
{
    if ((a->mapping.trace->failed |= !tsm_vec_extend(&a->type_sites, (size_t)lane->type + 1)))
        return 0;
    uint32_t *site = &a->type_sites.items[lane->type];
    if (*site == 0)
        *site = make_site(a, lane, tsm_paje_type_name(&a->mapping.decoder->catalog, lane->type));
    return *site;
}

/* A number or an address, such as a task's id or a size, would make a name of its own for nearly every record. */
static bool is_a_name(tsm_str value)
{
    bool has_digit = value.size == 0;
    for (size_t i = 0; i < value.size; i++) {
        char c = value.data[i];
        if (c >= '0' && c <= '9')
            has_digit = true;
        else if (!strchr("abcdefx.+-", c))
            return true;
    }
    return !has_digit;
}

static void note_mark(adapter *a, const tsm_paje_lane *lane, int64_t time, tsm_str value)
{
    bool starts = tsm_str_equal(value, TSM_STR("start_profiling"));
    if (!starts && !tsm_str_equal(value, TSM_STR("stop_profiling")))
        return;
    tsm_starpu_mark mark = {time, tsm_paje_place_of(&a->mapping, lane->container).program, starts};
    if (mark.program != 0)
        a->mapping.trace->failed |= !tsm_vec_push(&a->found.marks, mark);
}

static void take_event(void *context, const tsm_paje_lane *lane, const tsm_paje_change *event, tsm_str value)
{
    adapter *a = context;
    note_mark(a, lane, event->when.time, value);
    if (!a->gives_instants)
        return;
    bool named = is_a_name(value);
    tsm_span span = {.start = event->when.time,
                     .end = event->when.time,
                     .site = named ? make_site(a, lane, value) : site_of_type(a, lane),
                     .track = (uint32_t)lane->tag};
    emit_with_args(a, span, named ? TSM_STR("") : value, event->line, (tsm_paje_line){0});
}

static void take_step(void *context, const tsm_paje_lane *lane, const tsm_paje_entry *step, int64_t end)
{
    (void)end;
    adapter *a = context;
    tsm_emit_sample(a->mapping.emitter,
                    (tsm_sample){step->start, step->number, site_of_type(a, lane), (uint32_t)lane->tag});
}

static void take_link(void *context, const tsm_paje_lane *lane, const tsm_paje_link *link)
{
    adapter *a = context;
    tsm_link arrow = {.from_time = link->start, .to_time = link->end, .key = link->key};
    arrow.from_track = tsm_paje_place_of(&a->mapping, link->from).track;
    arrow.to_track = tsm_paje_place_of(&a->mapping, link->to).track;
    arrow.site = is_a_name(link->value) ? make_site(a, lane, link->value) : site_of_type(a, lane);
    tsm_emit_link(a->mapping.emitter, arrow);
}

static tsm_paje_observer observer_for(adapter *a, const tsm_pass *pass)
{
    const tsm_emitter *emitter = pass->emitter;
    bool activity = tsm_emitter_needs(emitter, TSM_NEED_ACTIVITY);
    a->gives_instants = !activity && (!pass->last_pass || emitter->sink.kinds & TSM_KINDS(TSM_KIND_INSTANT));
    unsigned natures = TSM_PAJE_NATURE(TSM_PAJE_STATES);
    natures |= a->gives_instants || a->mapping.is_starpu ? TSM_PAJE_NATURE(TSM_PAJE_EVENTS) : 0;
    natures |= tsm_emitter_needs(emitter, TSM_NEED_SAMPLES) ? TSM_PAJE_NATURE(TSM_PAJE_VARIABLES) : 0;
    natures |= tsm_emitter_needs(emitter, TSM_NEED_LINKS) ? TSM_PAJE_NATURE(TSM_PAJE_LINKS) : 0;
    return (tsm_paje_observer){.context = a,
                               .natures = natures,
                               .needs_extras = tsm_emitter_needs(emitter, TSM_NEED_ARGS),
                               .wants = wants,
                               .state = activity ? NULL : take_state,
                               .stretch = activity ? take_stretch : NULL,
                               .event = take_event,
                               .step = take_step,
                               .link = take_link};
}

/* Leaves in `a->found` whichever marks are no longer needed. */
static bool confirm_premises(adapter *a, tsm_paje_premises *premises)
{
    bool was_starpu = premises->is_starpu;
    premises->is_starpu = tsm_starpu_wrote(&a->mapping.decoder->catalog);
    a->mapping.trace->failed |= !tsm_starpu_make_windows(&a->found);
    if (tsm_starpu_same_marks(&a->found, &premises->profiling))
        return was_starpu == premises->is_starpu;
    tsm_starpu_profiling old = premises->profiling;
    premises->profiling = a->found;
    a->found = old;
    return false;
}

tsm_status tsm_paje_adapt(tsm_paje_decoder *decoder, const tsm_pass *pass, tsm_paje_premises *premises, bool *stands,
                          tsm_error *err)
{
    adapter a = {.mapping = {pass->trace, pass->emitter, decoder, &premises->profiling, premises->is_starpu}};
    a.activity.mapping = &a.mapping;
    tsm_paje_observer observer = observer_for(&a, pass);
    tsm_status status = tsm_paje_decode(decoder, pass, &observer, stands, err);
    if (status == TSM_OK) {
        *stands &= confirm_premises(&a, premises);
        if (*stands && observer.stretch)
            *stands = tsm_paje_activity_finish(&a.activity);
        if (*stands)
            tsm_paje_settle_tracks(&a.mapping);
        status = tsm_trace_check(pass->trace, err);
    }
    if (status == TSM_OK && *stands)
        status = tsm_paje_activity_check(&a.activity, err);
    tsm_paje_activity_free(&a.activity);
    tsm_paje_mapping_free(&a.mapping);
    tsm_starpu_profiling_free(&a.found);
    tsm_vec_free(&a.args);
    tsm_vec_free(&a.type_sites);
    return status;
}
