#include "cli/compat/pjdump/gather.h"

#include "base/number.h"
#include "base/sort.h"

enum { USUAL_DECIMALS = 9 };

static bool wants(void *context, tsm_paje_lane *lane)
{
    tsm_dump *dump = context;
    dump->failed |= !tsm_vec_extend(&dump->lanes, (size_t)lane->index + 1);
    return !dump->failed;
}

static void add_field(tsm_dump *dump, tsm_str text)
{
    tsm_buf_add(&dump->texts, TSM_STR(", "));
    tsm_buf_add(&dump->texts, text);
}

static void end_text(tsm_dump *dump, tsm_paje_line first, tsm_paje_line second)
{
    if (dump->arguments->extras) {
        tsm_paje_join_extras(first, &dump->texts);
        tsm_paje_join_extras(second, &dump->texts);
    }
    tsm_buf_add_char(&dump->texts, '\n');
}

/* Inner states end first, but their rows come after the outer one's. */
static void put_row(tsm_dump *dump, const tsm_paje_lane *from, const tsm_paje_entry *entry, tsm_dump_row row,
                    tsm_paje_line closing)
{
    tsm_dump_lane *lane = &dump->lanes.items[from->index];
    if ((dump->failed |= !tsm_vec_reserve(&lane->rows, entry->ordinal + 1)))
        return;
    lane->rows.count = TSM_MAX(lane->rows.count, entry->ordinal + 1);
    lane->rows.items[entry->ordinal] = row;
    if ((!entry->layout && !closing.layout) || (dump->failed |= !tsm_vec_extend(&lane->extras, entry->ordinal + 1)))
        return;
    lane->extras.items[entry->ordinal] = dump->texts.size;
    end_text(dump, tsm_paje_line_of(entry), closing);
}

static void take_state(void *context, const tsm_paje_lane *lane, const tsm_paje_entry *state, int64_t end,
                       const tsm_paje_change *by)
{
    put_row(context, lane, state, (tsm_dump_row){state->start, end, .state = {state->value, (uint32_t)lane->depth}},
            by && by->action == TSM_PAJE_POP_STATE ? by->line : (tsm_paje_line){0});
}

static void take_step(void *context, const tsm_paje_lane *lane, const tsm_paje_entry *step, int64_t end)
{
    put_row(context, lane, step, (tsm_dump_row){step->start, end, .number = step->number}, (tsm_paje_line){0});
}

static void begin_text_row(tsm_dump *dump, const tsm_paje_lane *lane, int64_t start, int64_t end)
{
    dump->failed |=
        !tsm_vec_push(&dump->lanes.items[lane->index].rows, (tsm_dump_row){start, end, .text = dump->texts.size});
}

static void take_event(void *context, const tsm_paje_lane *lane, const tsm_paje_change *event, tsm_str value)
{
    begin_text_row(context, lane, event->when.time, event->when.time);
    add_field(context, value);
    end_text(context, event->line, (tsm_paje_line){0});
}

static void take_link(void *context, const tsm_paje_lane *lane, const tsm_paje_link *link)
{
    tsm_dump *dump = context;
    begin_text_row(dump, lane, link->start, link->end);
    add_field(dump, link->value);
    add_field(dump, tsm_paje_container_name(&dump->decoder->catalog, link->from));
    add_field(dump, tsm_paje_container_name(&dump->decoder->catalog, link->to));
    add_field(dump, link->key);
    end_text(dump, link->first, link->second);
}

static void forget_rows(tsm_dump *dump)
{
    for (size_t i = 0; i < dump->lanes.count; i++) {
        tsm_vec_free(&dump->lanes.items[i].rows);
        tsm_vec_free(&dump->lanes.items[i].extras);
    }
    tsm_vec_free(&dump->lanes);
    tsm_buf_free(&dump->texts);
}

int64_t tsm_dump_ticks(const tsm_dump *dump, const char *time, int64_t otherwise)
{
    int64_t ticks = otherwise;
    if (time && !tsm_parse_scaled(tsm_str_of(time), dump->decoder->decimals, &ticks))
        ticks = time[0] == '-' ? INT64_MIN : INT64_MAX;
    return time ? TSM_MAX(ticks, -TSM_TIME_LIMIT) : ticks;
}

/* As many as the file has, or as its largest time leaves room for. */
static int best_decimals(const tsm_paje_decoder *decoder)
{
    const tsm_paje_times *times = &decoder->times;
    int64_t largest = times->first <= times->last ? TSM_MAX(llabs(times->first), llabs(times->last)) : 0;
    int64_t whole = TSM_MAX(largest / (int64_t)tsm_powers_of_ten[decoder->decimals], times->widest);
    int decimals = TSM_MIN(TSM_MAX(times->finest, USUAL_DECIMALS), TSM_MOST_DECIMALS);
    if (decimals == USUAL_DECIMALS && times->widest == 0)
        return decimals;
    while (decimals > 0 && whole >= TSM_TIME_LIMIT / (int64_t)tsm_powers_of_ten[decimals])
        decimals--;
    return decimals;
}

static tsm_status use_decimals(tsm_dump *dump, int decimals, tsm_error *err)
{
    tsm_paje_decoder_free(dump->decoder);
    dump->decoder = NULL;
    TSM_TRY(tsm_paje_decoder_new(decimals, &dump->decoder, err));
    dump->decoder->stop = tsm_dump_ticks(dump, dump->arguments->stop, INT64_MAX);
    return TSM_OK;
}

static tsm_status read_rows(tsm_dump *dump, const tsm_pass *pass, tsm_error *err)
{
    /* StarPU writes variables late, and holding them costs little beside the rows. */
    tsm_paje_observer observer = {.context = dump,
                                  .natures = ~0u,
                                  .held_natures = TSM_PAJE_NATURE(TSM_PAJE_VARIABLES),
                                  .needs_extras = dump->arguments->extras,
                                  .wants = wants,
                                  .state = take_state,
                                  .event = take_event,
                                  .step = take_step,
                                  .link = take_link};
    TSM_TRY(use_decimals(dump, USUAL_DECIMALS, err));
    for (bool stands = false;;) {
        forget_rows(dump);
        tsm_buf_add_char(&dump->texts, '\n');
        TSM_TRY(tsm_paje_decode(dump->decoder, pass, &observer, &stands, err));
        if (dump->failed || dump->texts.failed)
            return tsm_fail_memory(err);
        if (stands && dump->decoder->decimals == USUAL_DECIMALS && best_decimals(dump->decoder) != USUAL_DECIMALS)
            TSM_TRY(use_decimals(dump, best_decimals(dump->decoder), err));
        else if (stands)
            return TSM_OK;
        TSM_TRY(tsm_input_rewind(pass->input, err));
    }
}

static inline bool starts_first(const tsm_dump_row *a, const tsm_dump_row *b)
{
    return a->start < b->start;
}

TSM_DEFINE_SORT(sort_rows, tsm_dump_row, starts_first)

static tsm_status sort_events_and_links(tsm_dump *dump, tsm_error *err)
{
    for (size_t i = 0; i < dump->lanes.count; i++) {
        tsm_paje_nature nature = dump->decoder->lanes.items[i]->nature;
        if ((nature == TSM_PAJE_EVENTS || nature == TSM_PAJE_LINKS) &&
            !sort_rows(dump->lanes.items[i].rows.items, dump->lanes.items[i].rows.count))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

static void report(const tsm_dump *dump, tsm_source *source)
{
    const tsm_paje_decoder *decoder = dump->decoder;
    tsm_problems *problems = &source->trace->problems;
    tsm_paje_report(decoder, source->trace);
    if (decoder->times.finest > decoder->decimals && dump->arguments->decimals > decoder->decimals)
        tsm_problems_say(problems, TSM_REPAIRED, "times are rounded to %d decimals, so that the largest fits",
                         decoder->decimals);
    if (tsm_input_damage(source->input))
        tsm_problems_say(problems, TSM_LOST, "%s", tsm_input_damage(source->input));
}

static tsm_status show_progress(void *source, const tsm_batch *batch, tsm_error *err)
{
    (void)batch;
    return tsm_source_report_progress(source) ? TSM_OK : tsm_fail(err, TSM_STOPPED, "stopped");
}

tsm_status tsm_dump_gather(tsm_dump *dump, tsm_source *source, tsm_error *err)
{
    dump->path = source->trace->path;
    tsm_pass pass = {.input = source->input, .trace = source->trace, .threads = tsm_thread_count(source->options)};
    TSM_TRY(tsm_emitter_new(source->trace, &(tsm_sink){.take = show_progress, .context = source}, &pass.emitter, err));
    tsm_status status = read_rows(dump, &pass, err);
    tsm_emitter_free(pass.emitter);
    TSM_TRY(status);
    report(dump, source);
    TSM_TRY(sort_events_and_links(dump, err));
    return tsm_trace_check(source->trace, err);
}

void tsm_dump_free(tsm_dump *dump)
{
    forget_rows(dump);
    tsm_paje_decoder_free(dump->decoder);
}
