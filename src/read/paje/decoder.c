#include "read/paje/decoder.h"

#include "read/paje/chunks.h"
#include "read/paje/lanes.h"
#include "read/paje/starpu.h"

#include <inttypes.h>

enum {
    /* So many steps back in time, so early, mean that the file is unsorted throughout. It is then cheaper to begin
     * again at once, and sort every lane of those types, than to read on and learn exactly which. */
    MANY_STEPS_BACK = 256,
    EARLY_LINES = 500000,
    EARLY_READINGS = 2,
    /* Each reading settles one thing for the next, so no file that stays the same needs this many. */
    MOST_READINGS = 16,
};

typedef struct {
    tsm_paje_player player;
    tsm_emitter *emitter;
    uint64_t generation; /* Grows with the catalog, whose earlier answers are then looked up again. */
    uint64_t steps_back, records;
    bool stands, gave_up;
} reading;

tsm_status tsm_paje_decoder_new(int decimals, tsm_paje_decoder **out, tsm_error *err)
{
    tsm_paje_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder || !tsm_paje_catalog_init(&decoder->catalog)) {
        tsm_paje_decoder_free(decoder);
        return tsm_fail_memory(err);
    }
    decoder->decimals = decimals;
    decoder->stop = INT64_MAX;
    *out = decoder;
    return TSM_OK;
}

static void forget_lanes(tsm_paje_decoder *decoder)
{
    for (size_t i = 0; i < decoder->lanes.count; i++) {
        tsm_paje_reset_lane(decoder->lanes.items[i]);
        free(decoder->lanes.items[i]);
    }
    tsm_vec_free(&decoder->lanes);
    tsm_map_free(&decoder->lane_ids);
}

void tsm_paje_decoder_free(tsm_paje_decoder *decoder)
{
    if (!decoder)
        return;
    forget_lanes(decoder);
    tsm_paje_catalog_free(&decoder->catalog);
    free(decoder);
}

int64_t tsm_paje_end_of(const tsm_paje_decoder *decoder, uint32_t container)
{
    int64_t last = decoder->times.first <= decoder->times.last ? decoder->times.last : 0;
    return TSM_MIN(decoder->catalog.containers.items[container].end.time, TSM_MIN(last, decoder->stop));
}

/* NULL when out of memory. */
static tsm_paje_lane *find_lane(tsm_paje_decoder *decoder, uint32_t container, uint32_t type)
{
    uint64_t index = tsm_map_get(&decoder->lane_ids, container, type);
    if (index != TSM_ABSENT)
        return decoder->lanes.items[index];
    tsm_paje_lane *lane = malloc(sizeof *lane);
    if (!lane || !tsm_vec_push(&decoder->lanes, lane)) {
        free(lane);
        return NULL;
    }
    *lane = (tsm_paje_lane){.index = (uint32_t)decoder->lanes.count - 1,
                            .container = container,
                            .type = type,
                            .nature = decoder->catalog.types.items[type].nature};
    return tsm_map_put(&decoder->lane_ids, container, type, lane->index) ? lane : NULL;
}

static void meet_lane(const reading *r, tsm_paje_lane *lane)
{
    const tsm_paje_observer *observer = r->player.observer;
    const tsm_paje_catalog *catalog = &r->player.decoder->catalog;
    const tsm_paje_type *type = &catalog->types.items[lane->type];
    lane->is_met = true;
    lane->is_held = lane->is_unsorted || type->is_unsorted || lane->nature == TSM_PAJE_LINKS ||
                    observer->held_natures & TSM_PAJE_NATURE(lane->nature);
    lane->is_misplaced = type->parent != catalog->containers.items[lane->container].type;
    lane->latest = lane->changed = INT64_MIN;
    lane->is_wanted = observer->natures & TSM_PAJE_NATURE(lane->nature) && observer->wants(observer->context, lane);
}

static bool resolve(reading *r, tsm_paje_subject *subject, tsm_paje_moment when)
{
    tsm_paje_decoder *decoder = r->player.decoder;
    tsm_paje_catalog *catalog = &decoder->catalog;
    bool is_lasting;
    uint32_t type = tsm_paje_find_type(catalog, tsm_paje_word_id(catalog, subject->type), subject->layout->nature);
    uint32_t container =
        tsm_paje_find_container(catalog, tsm_paje_word_id(catalog, subject->container), when, &is_lasting);
    if (type == TSM_PAJE_NONE || container == TSM_PAJE_NONE) {
        tsm_paje_count_fault(&decoder->faults, type == TSM_PAJE_NONE ? TSM_PAJE_NO_TYPE : TSM_PAJE_NO_CONTAINER,
                             when.line);
        return false;
    }
    if (!(subject->lane = find_lane(decoder, container, type))) {
        r->player.failed = true;
        return false;
    }
    if (!subject->lane->is_met)
        meet_lane(r, subject->lane);
    if (subject->layout->action <= TSM_PAJE_PUSH_STATE)
        subject->value_id = tsm_paje_find_value(catalog, type, subject->value);
    subject->generation = is_lasting ? r->generation : 0;
    return true;
}

static void catalogue(reading *r, tsm_paje_line line, tsm_paje_moment when)
{
    tsm_paje_decoder *decoder = r->player.decoder;
    if (when.line <= decoder->catalogued_lines)
        return;
    decoder->catalogued_lines = when.line;
    tsm_paje_catalog_take(&decoder->catalog, line, when);
    r->stands &= !decoder->catalog.is_tangled;
    r->generation++;
}

TSM_INLINE void take_change(reading *r, tsm_paje_lane *lane, const tsm_paje_change *change)
{
    if (TSM_UNLIKELY(change->when.time < lane->latest) && !lane->is_held) {
        lane->is_unsorted = true;
        r->stands = false;
        r->steps_back++;
    }
    lane->latest = TSM_MAX(lane->latest, change->when.time);
    if (TSM_UNLIKELY(!r->stands))
        return;
    if (lane->is_held)
        tsm_paje_hold(&r->player, lane, change);
    else
        tsm_paje_apply(&r->player, lane, change);
}

static void take_event(const reading *r, tsm_paje_lane *lane, const tsm_paje_change *event, tsm_str value)
{
    const tsm_paje_observer *observer = r->player.observer;
    lane->latest = TSM_MAX(lane->latest, event->when.time);
    observer->event(observer->context, lane, event,
                    tsm_paje_value_name(&r->player.decoder->catalog, lane->type, value));
}

TSM_INLINE void take_record(reading *r, tsm_paje_batch *batch, const tsm_paje_record *record, uint64_t lines_before)
{
    tsm_paje_decoder *decoder = r->player.decoder;
    tsm_paje_subject *subject = &batch->subjects.items[record->subject];
    const tsm_paje_layout *layout = subject->layout;
    tsm_paje_moment when = {record->time, lines_before + record->line};
    const char *text = batch->text.data + record->offset;
    if (TSM_UNLIKELY(subject->generation != r->generation)) {
        if (layout->action < TSM_PAJE_SET_STATE)
            catalogue(r, (tsm_paje_line){layout, text}, when);
        if (layout->action < TSM_PAJE_SET_STATE || !resolve(r, subject, when))
            return;
    }
    tsm_paje_lane *lane = subject->lane;
    if (!lane->is_wanted) {
        lane->is_unsorted |= when.time < lane->latest;
        lane->latest = when.time;
        return;
    }
    if (TSM_UNLIKELY(tsm_paje_is_before(decoder->catalog.containers.items[lane->container].end, when))) {
        tsm_paje_count_fault(&decoder->faults, TSM_PAJE_DESTROYED, when.line);
        return;
    }
    if (TSM_UNLIKELY(lane->is_misplaced))
        tsm_paje_count_fault(&decoder->faults, TSM_PAJE_MISPLACED, when.line);
    bool keeps_line = lane->nature == TSM_PAJE_LINKS || (r->player.observer->needs_extras && layout->extra_count > 0);
    tsm_paje_change change = {
        when, layout->action, subject->value_id, record->number, {keeps_line ? layout : NULL, text}};
    if (lane->nature == TSM_PAJE_EVENTS)
        take_event(r, lane, &change, (tsm_str){batch->text.data + record->value.offset, record->value.size});
    else
        take_change(r, lane, &change);
}

static void take_summary(tsm_paje_decoder *decoder, const tsm_paje_batch *batch, uint64_t lines_before)
{
    tsm_paje_times *times = &decoder->times;
    times->first = TSM_MIN(times->first, batch->times.first);
    times->last = TSM_MAX(times->last, batch->times.last);
    times->finest = TSM_MAX(times->finest, batch->times.finest);
    times->widest = TSM_MAX(times->widest, batch->times.widest);
    tsm_paje_add_faults(&decoder->faults, &batch->faults, lines_before);
    if (batch->is_cut)
        decoder->cut_line = lines_before + batch->line_count;
}

static bool has_failed(const reading *r)
{
    return r->player.failed || r->player.decoder->catalog.failed || r->emitter->status != TSM_OK;
}

static bool take_batch(void *context, tsm_paje_batch *batch, uint64_t lines_before)
{
    reading *r = context;
    for (size_t i = 0; i < batch->records.count; i++)
        take_record(r, batch, &batch->records.items[i], lines_before);
    r->records += batch->records.count;
    take_summary(r->player.decoder, batch, lines_before);
    tsm_emitter_send(r->emitter);
    r->gave_up =
        r->steps_back >= MANY_STEPS_BACK && lines_before < EARLY_LINES && r->player.decoder->readings <= EARLY_READINGS;
    return !r->gave_up && !has_failed(r);
}

static void finish(reading *r)
{
    tsm_paje_decoder *decoder = r->player.decoder;
    tsm_paje_catalog *catalog = &decoder->catalog;
    for (size_t i = 0; i < decoder->lanes.count; i++) {
        const tsm_paje_lane *lane = decoder->lanes.items[i];
        catalog->types.items[lane->type].is_unsorted |= r->gave_up && lane->is_wanted && lane->is_unsorted;
        r->stands &= !lane->is_wanted || lane->latest <= catalog->containers.items[lane->container].end.time;
    }
    if (catalog->is_tangled) {
        tsm_paje_catalog_untangle(catalog);
        forget_lanes(decoder); /* Records may have gone to a wrong one, which would now seem to be in use. */
    }
    for (size_t i = 0; r->stands && !has_failed(r) && i < decoder->lanes.count; i++) {
        if (decoder->lanes.items[i]->is_wanted)
            tsm_paje_finish_lane(&r->player, decoder->lanes.items[i]);
    }
}

static tsm_status judge(const reading *r, tsm_error *err)
{
    const tsm_paje_decoder *decoder = r->player.decoder;
    if (r->player.failed || decoder->catalog.failed)
        return tsm_fail_memory(err);
    if (r->records == 0 && decoder->faults.count[TSM_PAJE_UNDECLARED] > 0)
        return tsm_fail(err, TSM_CORRUPT, "line %" PRIu64 ": the header declares none of the file's records",
                        decoder->faults.first_line[TSM_PAJE_UNDECLARED]);
    return tsm_emitter_flush(r->emitter, err);
}

tsm_status tsm_paje_decode(tsm_paje_decoder *decoder, const tsm_pass *pass, const tsm_paje_observer *observer,
                           bool *stands, tsm_error *err)
{
    if (++decoder->readings > MOST_READINGS)
        return tsm_fail(err, TSM_IO, "the file changed while it was being read");
    decoder->times = (tsm_paje_times){.first = INT64_MAX, .last = INT64_MIN};
    decoder->faults = (tsm_paje_faults){0};
    decoder->cut_line = 0;
    for (size_t i = 0; i < decoder->lanes.count; i++)
        tsm_paje_reset_lane(decoder->lanes.items[i]);
    reading r = {.player = {decoder, observer}, .emitter = pass->emitter, .generation = 1, .stands = true};
    /* A later pass cannot begin again, so this one must find every lane that is unsorted. */
    unsigned watched = pass->last_pass ? 0 : TSM_PAJE_NATURE(TSM_PAJE_STATES) | TSM_PAJE_NATURE(TSM_PAJE_VARIABLES);
    tsm_paje_chunk_plan plan = {
        .filter = {decoder->decimals, decoder->stop, observer->natures | watched}, .take = take_batch, .context = &r};
    tsm_paje_header header = {0};
    tsm_status status = tsm_paje_read_chunks(pass, &plan, &header, err);
    if (status == TSM_OK) {
        finish(&r);
        status = judge(&r, err);
    }
    tsm_buf_free(&r.player.held_lines);
    tsm_paje_header_free(&header);
    *stands = r.stands;
    return status;
}

void tsm_paje_report(const tsm_paje_decoder *decoder, tsm_trace *trace)
{
    tsm_paje_faults faults = decoder->faults;
    tsm_paje_add_faults(&faults, &decoder->catalog.faults, 0);
    tsm_paje_add_faults(&faults, &decoder->catalog.container_faults, 0);
    if (tsm_starpu_wrote(&decoder->catalog)) { /* It sets a last state on a thread that has ended. */
        faults.count[TSM_PAJE_STRAGGLER] = faults.count[TSM_PAJE_DESTROYED];
        faults.first_line[TSM_PAJE_STRAGGLER] = faults.first_line[TSM_PAJE_DESTROYED];
        faults.count[TSM_PAJE_DESTROYED] = 0;
    }
    tsm_paje_report_faults(&faults, &trace->problems);
    if (decoder->cut_line > 0) {
        trace->cut_off = true;
        tsm_problems_say(&trace->problems, TSM_LOST, "the file is cut off in line %" PRIu64 ", which is skipped",
                         decoder->cut_line);
    }
}
