#include "read/paje/lanes.h"

#include "base/sort.h"

#include <math.h>

/* Stands before each held line. */
typedef struct {
    uint64_t number;
    const tsm_paje_layout *layout;
} line_label;

static tsm_str whole_line(const char *text)
{
    return (tsm_str){text, (size_t)((const char *)rawmemchr(text, '\n') + 1 - text)};
}

static __attribute__((noinline)) void keep_line(tsm_paje_player *player, tsm_paje_entry *entry, const char *text)
{
    entry->text.size = 0;
    tsm_buf_add(&entry->text, whole_line(text));
    player->failed |= entry->text.failed;
    entry->layout = entry->text.failed ? NULL : entry->layout;
}

TSM_INLINE tsm_paje_entry *open_entry(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change)
{
    if (TSM_UNLIKELY(!tsm_vec_extend(&lane->stack, lane->depth + 1))) {
        player->failed = true;
        return NULL;
    }
    tsm_paje_entry *entry = &lane->stack.items[lane->depth++];
    entry->start = change->when.time;
    entry->ordinal = lane->opened++;
    entry->value = change->value;
    if (TSM_UNLIKELY(entry->layout = change->line.layout))
        keep_line(player, entry, change->line.text);
    return entry;
}

/* Ends the states from `depth` inwards. */
TSM_INLINE void end_states(const tsm_paje_observer *observer, tsm_paje_lane *lane, size_t depth, int64_t time,
                           const tsm_paje_change *by)
{
    if (observer->stretch && time > lane->changed)
        observer->stretch(observer->context, lane, lane->changed, time);
    lane->changed = time;
    while (observer->state && lane->depth > depth) {
        lane->depth--;
        observer->state(observer->context, lane, &lane->stack.items[lane->depth], time, by);
    }
    lane->depth = depth;
}

static void change_state(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change)
{
    bool pushes = change->action == TSM_PAJE_PUSH_STATE, pops = change->action == TSM_PAJE_POP_STATE;
    if (TSM_UNLIKELY(pops && lane->depth == 0)) {
        tsm_paje_count_fault(&player->decoder->faults, TSM_PAJE_EMPTY_POP, change->when.line);
        return;
    }
    end_states(player->observer, lane, pushes || pops ? lane->depth - pops : 0, change->when.time, change);
    if (pushes || change->action == TSM_PAJE_SET_STATE)
        open_entry(player, lane, change);
}

static void end_step(const tsm_paje_observer *observer, tsm_paje_lane *lane, int64_t time)
{
    if (lane->depth > 0)
        observer->step(observer->context, lane, lane->stack.items, time);
    lane->depth = 0;
}

static void change_variable(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change)
{
    tsm_paje_entry *step = lane->depth > 0 ? lane->stack.items : NULL;
    double number = change->number, before = step ? step->number : 0;
    if (change->action != TSM_PAJE_SET_VARIABLE)
        number = change->action == TSM_PAJE_ADD_VARIABLE ? before + number : before - number;
    if (!isfinite(number)) {
        tsm_paje_count_fault(&player->decoder->faults, TSM_PAJE_BAD_NUMBER, change->when.line);
        return;
    }
    if (!step || step->start != change->when.time) {
        end_step(player->observer, lane, change->when.time);
        step = open_entry(player, lane, change);
    }
    if (step)
        step->number = number;
}

void tsm_paje_apply(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change)
{
    if (lane->nature == TSM_PAJE_STATES)
        change_state(player, lane, change);
    else
        change_variable(player, lane, change);
}

void tsm_paje_hold(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change)
{
    tsm_paje_held held = {.time = change->when.time, .action = change->action, .place = change->when.line};
    if (lane->nature == TSM_PAJE_VARIABLES)
        held.number = change->number;
    else
        held.value = change->value;
    if (change->line.layout) {
        line_label label = {change->when.line, change->line.layout};
        held.has_line = true;
        held.place = player->held_lines.size;
        tsm_buf_add(&player->held_lines, (tsm_str){(const char *)&label, sizeof label});
        tsm_buf_add(&player->held_lines, whole_line(change->line.text));
    }
    player->failed |= player->held_lines.failed || !tsm_vec_push(&lane->held, held);
}

tsm_paje_change tsm_paje_recall(const tsm_paje_player *player, const tsm_paje_held *held)
{
    tsm_paje_change change = {
        .when = {held->time, held->place}, .action = held->action, .value = held->value, .number = held->number};
    if (held->has_line) {
        line_label label;
        const char *kept = player->held_lines.data + held->place;
        memcpy(&label, kept, sizeof label);
        change.when.line = label.number;
        change.line = (tsm_paje_line){label.layout, kept + sizeof label};
    }
    return change;
}

static inline bool is_earlier(const tsm_paje_held *a, const tsm_paje_held *b)
{
    return a->time < b->time;
}

TSM_DEFINE_SORT(sort_held, tsm_paje_held, is_earlier)

void tsm_paje_finish_lane(tsm_paje_player *player, tsm_paje_lane *lane)
{
    if ((player->failed |= !sort_held(lane->held.items, lane->held.count)))
        return;
    for (size_t i = 0; lane->nature != TSM_PAJE_LINKS && i < lane->held.count; i++) {
        tsm_paje_change change = tsm_paje_recall(player, &lane->held.items[i]);
        tsm_paje_apply(player, lane, &change);
    }
    int64_t end = tsm_paje_end_of(player->decoder, lane->container);
    if (lane->nature == TSM_PAJE_STATES)
        end_states(player->observer, lane, 0, end, NULL);
    else if (lane->nature == TSM_PAJE_VARIABLES)
        end_step(player->observer, lane, end);
    else if (lane->nature == TSM_PAJE_LINKS)
        tsm_paje_pair_links(player, lane);
    tsm_vec_free(&lane->held);
}

void tsm_paje_reset_lane(tsm_paje_lane *lane)
{
    for (size_t i = 0; i < lane->stack.count; i++)
        tsm_buf_free(&lane->stack.items[i].text);
    tsm_vec_free(&lane->stack);
    tsm_vec_free(&lane->held);
    memset(&lane->is_met, 0, sizeof *lane - offsetof(tsm_paje_lane, is_met));
}
