#include "read/perfetto/clocks.h"

#include "model/events.h"
#include "read/perfetto/fields.h"

enum {
    LAST_SEQUENCE_CLOCK = 127,
    MOST_IN_SNAPSHOT = 32,
    LONGEST_CHAIN = 16,
    MOST_CLOCKS = 4000000,
    MOST_BRIDGES = 4000000,
    MOST_MOMENTS = 16000000,
    /* A moment that lies further back than this many shows a clock that began again, so those after it are dropped. */
    FURTHEST_INSERTION = 1024,
};

typedef struct {
    uint32_t clock;
    int64_t value;
} reading;

static uint32_t trace_clock_id(const tsm_pf_clocks *c)
{
    return c->trace_clock ? c->trace_clock : TSM_PF_BOOTTIME;
}

static uint32_t find_clock(tsm_pf_clocks *c, tsm_pf_clock_name name)
{
    bool is_private = name.id >= TSM_PF_FIRST_CUSTOM_CLOCK && name.id <= LAST_SEQUENCE_CLOCK;
    uint64_t owner = (uint64_t)name.machine << 32 | (is_private ? name.sequence : 0);
    uint64_t number = tsm_map_get(&c->by_name, owner, name.id);
    if (number != TSM_ABSENT)
        return (uint32_t)number;
    number = TSM_MAX(c->clocks.count, 1);
    if (number > MOST_CLOCKS) {
        c->is_full = true;
        return 0;
    }
    if (!tsm_vec_extend(&c->clocks, number + 1) || !tsm_map_put(&c->by_name, owner, name.id, number)) {
        c->failed = true;
        return 0;
    }
    c->clocks.items[number] = (tsm_pf_clock){.unit = 1, .id = name.id, .distance = name.id == trace_clock_id(c)};
    return (uint32_t)number;
}

uint32_t tsm_pf_clock_of(tsm_pf_clocks *c, tsm_pf_clock_name name)
{
    c->trace_clock = trace_clock_id(c);
    name.id = name.id ? name.id : c->trace_clock;
    return find_clock(c, name);
}

/* Offers a clock's way to the trace clock to its neighbours, and so on. */
static void spread(tsm_pf_clocks *c, uint32_t clock) /* NOLINT(misc-no-recursion): LONGEST_CHAIN bounds it. */
{
    uint32_t distance = c->clocks.items[clock].distance;
    if (distance == 0 || distance > LONGEST_CHAIN)
        return;
    for (uint32_t at = c->clocks.items[clock].first_bridge; at != 0; at = c->bridges.items[at].sibling) {
        uint32_t to = c->bridges.items[at].to;
        tsm_pf_clock *other = &c->clocks.items[to];
        if (other->distance == 0 || other->distance > distance + 1) {
            other->distance = distance + 1;
            other->route = (uint32_t)tsm_map_get(&c->by_ends, to, clock);
            spread(c, to);
        }
    }
}

static void choose_trace_clock(tsm_pf_clocks *c, uint32_t id)
{
    c->trace_clock = id;
    for (size_t i = 1; i < c->clocks.count; i++)
        c->clocks.items[i].distance = c->clocks.items[i].id == id;
    for (uint32_t i = 1; i < c->clocks.count; i++)
        spread(c, i);
}

const tsm_pf_moment *tsm_pf_bridge_search(const tsm_pf_bridge *bridge, int64_t time)
{
    size_t low = 0, high = bridge->moments.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(bridge->moments.items[middle].from <= time ? &low : &high) = middle;
    }
    return &bridge->moments.items[low];
}

static bool add_moment(tsm_pf_bridge *bridge, tsm_pf_moment moment)
{
    if (!tsm_vec_reserve(&bridge->moments, bridge->moments.count + 1))
        return false;
    tsm_pf_moment *moments = bridge->moments.items;
    size_t at = bridge->moments.count;
    if (at > 0 && moments[at - 1].from > moment.from)
        at = moments[0].from > moment.from ? 0 : (size_t)(tsm_pf_bridge_search(bridge, moment.from) - moments) + 1;
    size_t later = bridge->moments.count - at > FURTHEST_INSERTION ? 0 : bridge->moments.count - at;
    memmove(moments + at + 1, moments + at, later * sizeof moment);
    moments[at] = moment;
    bridge->moments.count = at + 1 + later;
    return true;
}

static bool add_to_bridge(tsm_pf_clocks *c, reading from, reading to)
{
    uint64_t number = tsm_map_get(&c->by_ends, from.clock, to.clock);
    if (number == TSM_ABSENT) {
        number = TSM_MAX(c->bridges.count, 1);
        if (!tsm_vec_extend(&c->bridges, number + 1) || !tsm_map_put(&c->by_ends, from.clock, to.clock, number))
            return false;
        c->bridges.items[number] = (tsm_pf_bridge){.to = to.clock, .sibling = c->clocks.items[from.clock].first_bridge};
        c->clocks.items[from.clock].first_bridge = (uint32_t)number;
    }
    c->moment_count++;
    return add_moment(&c->bridges.items[number], (tsm_pf_moment){from.value, to.value});
}

/* False if it is of no use. */
static bool take_reading(tsm_pf_clocks *c, tsm_str message, tsm_pf_clock_name name, reading *out)
{
    int64_t unit = (int64_t)tsm_wire_find_number(message, READING_UNIT);
    unit = unit != 0 ? unit : 1;
    name.id = (uint32_t)tsm_wire_find_number(message, READING_CLOCK);
    if (unit < 0 || __builtin_mul_overflow(tsm_wire_find_number(message, READING_VALUE), unit, &out->value) ||
        name.id == 0 || (out->clock = find_clock(c, name)) == 0)
        return false;
    tsm_pf_clock *clock = &c->clocks.items[out->clock];
    clock->unit = unit;
    clock->running = out->value;
    clock->is_incremental = tsm_wire_find_number(message, READING_IS_INCREMENTAL) != 0;
    if (!clock->in_snapshot)
        clock->first_reading = out->value;
    clock->in_snapshot = true;
    return true;
}

static bool offset_on(tsm_pf_clocks *c, tsm_pf_clock_name name, int64_t *offset)
{
    uint32_t number = find_clock(c, name);
    if (number == 0)
        return false;
    const tsm_pf_clock *clock = &c->clocks.items[number];
    int64_t time = clock->first_reading;
    /* A clock that reads 0 is one that the writer made up. */
    return time != 0 && clock->distance != 0 && tsm_pf_clock_convert(c, clock, &time) &&
           !__builtin_sub_overflow(clock->first_reading, time, offset) && *offset > -TSM_TIME_LIMIT &&
           *offset < TSM_TIME_LIMIT;
}

bool tsm_pf_clock_offset(tsm_pf_clocks *c, uint32_t id, int64_t *offset)
{
    return offset_on(c, (tsm_pf_clock_name){.id = id}, offset);
}

/* Machines share only the wall clock. One shift for the whole trace keeps durations as they were measured. */
static void align_machine(tsm_pf_clocks *c, uint32_t machine)
{
    int64_t first, own;
    uint32_t root = find_clock(c, (tsm_pf_clock_name){.id = trace_clock_id(c), .machine = machine});
    if (root != 0 && c->clocks.items[root].shift == 0 && tsm_pf_clock_offset(c, TSM_PF_REALTIME, &first) &&
        offset_on(c, (tsm_pf_clock_name){.id = TSM_PF_REALTIME, .machine = machine}, &own))
        c->clocks.items[root].shift = own - first;
}

/* All of a snapshot's clocks are now neighbours, so each is at most one bridge further than the nearest. */
static void route_snapshot(tsm_pf_clocks *c, const reading *readings, size_t count)
{
    uint32_t nearest = 0, least = LONGEST_CHAIN + 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t distance = c->clocks.items[readings[i].clock].distance;
        if (distance != 0 && distance < least) {
            least = distance;
            nearest = readings[i].clock;
        }
    }
    for (size_t i = 0; nearest != 0 && i < count; i++) {
        tsm_pf_clock *clock = &c->clocks.items[readings[i].clock];
        if (clock->distance == 0 || clock->distance > least + 1) {
            clock->distance = least + 1;
            clock->route = (uint32_t)tsm_map_get(&c->by_ends, readings[i].clock, nearest);
            spread(c, readings[i].clock);
        }
    }
}

bool tsm_pf_clocks_add_snapshot(tsm_pf_clocks *c, tsm_str snapshot, uint32_t machine, uint32_t sequence)
{
    c->is_full |= c->bridges.count > MOST_BRIDGES || c->moment_count > MOST_MOMENTS;
    if (c->is_full || c->failed)
        return true;
    uint32_t stated = (uint32_t)tsm_wire_find_number(snapshot, SNAPSHOT_TRACE_CLOCK);
    if (stated != 0 && c->trace_clock == 0)
        choose_trace_clock(c, stated);
    reading readings[MOST_IN_SNAPSHOT];
    size_t count = 0;
    bool is_whole = true;
    for (tsm_wire w = tsm_wire_of(snapshot); is_whole && tsm_wire_next(&w);) {
        if (w.key == SNAPSHOT_CLOCK && (is_whole = count < MOST_IN_SNAPSHOT))
            count += take_reading(c, tsm_wire_bytes(&w), (tsm_pf_clock_name){0, machine, sequence}, &readings[count]);
    }
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++)
            c->failed |= readings[from].clock != readings[to].clock && !add_to_bridge(c, readings[from], readings[to]);
    }
    c->snapshots++;
    if (!c->failed)
        route_snapshot(c, readings, count);
    if (machine != 0)
        align_machine(c, machine);
    return is_whole;
}

void tsm_pf_clocks_free(tsm_pf_clocks *c)
{
    for (size_t i = 0; i < c->bridges.count; i++)
        tsm_vec_free(&c->bridges.items[i].moments);
    tsm_vec_free(&c->bridges);
    tsm_vec_free(&c->clocks);
    tsm_map_free(&c->by_name);
    tsm_map_free(&c->by_ends);
}
