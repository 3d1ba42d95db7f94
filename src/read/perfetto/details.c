/* details.c: keeps what a span's annotations say from its beginning to its end. */
#include "read/perfetto/reading.h"

/* How many of a beginning's arguments its end can replace: a bound on the cost of looking. */
enum { MOST_REPLACED = 256 };

/* One allocation: the texts follow the arguments. */
typedef struct {
    uint64_t launch;
    bool is_work;
    tsm_str text;
    size_t arg_count;
    tsm_arg args[];
} details;

static tsm_str place_text(char **room, tsm_str text)
{
    tsm_str copy = {memcpy(*room, text.data, text.size), text.size};
    *room += text.size;
    return copy;
}

static details *copy_details(const details *head, const tsm_arg *args)
{
    size_t size = sizeof *head + head->arg_count * sizeof *args + head->text.size;
    for (size_t i = 0; i < head->arg_count; i++)
        size += args[i].key.size + (tsm_pf_has_text(&args[i]) ? args[i].text.size : 0);
    details *copy = malloc(size);
    if (!copy)
        return NULL;
    *copy = *head;
    char *room = (char *)(copy->args + head->arg_count);
    copy->text = place_text(&room, head->text);
    for (size_t i = 0; i < head->arg_count; i++) {
        copy->args[i] = args[i];
        copy->args[i].key = place_text(&room, args[i].key);
        if (tsm_pf_has_text(&args[i]))
            copy->args[i].text = place_text(&room, args[i].text);
    }
    return copy;
}

void *tsm_pf_keep_details(tsm_pf_reading *r, const tsm_pf_event *event, tsm_pf_site site)
{
    const char *launch_key = tsm_pf_launch_key(site), *text_key = tsm_pf_text_key(site);
    bool needs_args = tsm_emitter_needs(r->emitter, TSM_NEED_ARGS);
    bool needs_text = tsm_emitter_needs(r->emitter, TSM_NEED_TEXT);
    bool needs_launch = tsm_emitter_needs(r->emitter, TSM_NEED_LAUNCHES);
    tsm_pf_read_annotations(r, event,
                            needs_args || (needs_text && needs_launch) ? NULL
                            : needs_text                               ? text_key
                                                                       : launch_key);
    /* rocprofv3 gives its markers ids too, and they launch nothing. */
    bool launches = site.producer != TSM_PF_ROCPROF || r->trace->sites.items[site.id].kind != TSM_KIND_MARKER;
    details head = {.is_work = site.is_work, .text = TSM_STR("")};
    for (size_t i = 0; i < r->args.count; i++) {
        const tsm_arg *arg = &r->args.items[i];
        bool is_launch = arg->type == TSM_ARG_INT && tsm_str_is(arg->key, launch_key);
        if (is_launch && needs_launch && launches)
            head.launch = (uint64_t)arg->integer;
        if (needs_text && tsm_pf_has_text(arg) && tsm_str_is(arg->key, text_key))
            head.text = arg->text;
        if (needs_args && !(is_launch && site.producer != TSM_PF_ROCPROF))
            r->args.items[head.arg_count++] = *arg;
    }
    if (head.launch == 0 && head.text.size == 0 && head.arg_count == 0)
        return NULL;
    details *copy = copy_details(&head, r->args.items);
    r->trace->failed |= !copy;
    return copy;
}

static void add_args(tsm_pf_reading *r, const details *from)
{
    size_t earlier = TSM_MIN(r->args.count, MOST_REPLACED);
    for (const tsm_arg *arg = from->args; arg < from->args + from->arg_count; arg++) {
        size_t same = 0;
        while (same < earlier && !tsm_str_equal(r->args.items[same].key, arg->key))
            same++;
        if (same < earlier)
            r->args.items[same] = *arg;
        else
            r->trace->failed |= !tsm_vec_push(&r->args, *arg);
    }
}

void tsm_pf_emit_launch(tsm_pf_reading *r, tsm_span span, const void *begin)
{
    const details *kept = begin;
    if (kept && kept->launch != 0 && !kept->is_work)
        tsm_emit_launch(r->emitter,
                        (tsm_span){span.start, TSM_MAX(span.start, span.end), kept->launch, span.site, span.track});
}

void tsm_pf_emit(void *reading, tsm_span span, const void *begin, const void *end)
{
    tsm_pf_reading *r = reading;
    const details *parts[] = {begin, end};
    tsm_detail detail = {.text = TSM_STR("")};
    r->args.count = 0;
    for (size_t i = 0; i < TSM_COUNT(parts); i++) {
        if (parts[i]) {
            add_args(r, parts[i]);
            detail.text = parts[i]->text.size > 0 ? parts[i]->text : detail.text;
        }
    }
    span.launch = parts[0] ? parts[0]->launch : 0;
    tsm_pf_emit_launch(r, span, begin);
    detail.args = r->args.items;
    detail.arg_count = r->args.count;
    tsm_emit_detailed_span(r->emitter, span, detail);
}
