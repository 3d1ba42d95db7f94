/* Track events as the Perfetto SDK writes them: a sequence a thread, interned names and an incremental clock. */
#include "generate.h"

#include "read/perfetto/fields.h"
#include "write/trace/protobuf.h"

#include <err.h>
#include <stdio.h>

enum { THREADS = 4, NAMES = 200, DEEPEST = 8, EDGES_A_TURN = 1000, BEGIN = 1, END = 2, AFRESH = 1, USES_STATE = 2 };
enum { BOOT_CLOCK = 6, OWN_CLOCK = 64 };

typedef struct {
    int64_t now, starts[DEEPEST];
    uint32_t id, names[DEEPEST], depth;
} thread;

static void number(tsm_buf *out, uint32_t key, uint64_t value)
{
    tsm_pb_varint(out, key >> 3, value);
}

static size_t open_message(tsm_buf *out, uint32_t key)
{
    return tsm_pb_begin(out, key >> 3);
}

static void add_pair(tsm_buf *out, uint32_t key, uint32_t first_key, uint64_t first, uint32_t second_key,
                     uint64_t second)
{
    size_t message = open_message(out, key);
    number(out, first_key, first);
    number(out, second_key, second);
    tsm_pb_end(out, message);
}

static void add_state(tsm_buf *out, const thread *t, const answer *right)
{
    size_t packet = open_message(out, TRACE_PACKET), message = open_message(out, PACKET_SNAPSHOT);
    add_pair(out, SNAPSHOT_CLOCK, READING_CLOCK, BOOT_CLOCK, READING_VALUE, 0);
    add_pair(out, SNAPSHOT_CLOCK, READING_CLOCK, OWN_CLOCK, READING_IS_INCREMENTAL, 1);
    tsm_pb_end(out, message);
    message = open_message(out, PACKET_DEFAULTS);
    number(out, PACKET_CLOCK, OWN_CLOCK);
    size_t of_events = open_message(out, PACKET_EVENT);
    number(out, EVENT_TRACK, t->id);
    tsm_pb_end(out, of_events);
    tsm_pb_end(out, message);
    message = open_message(out, PACKET_TRACK);
    number(out, TRACK_UUID, t->id);
    add_pair(out, TRACK_THREAD, THREAD_PID, 1, THREAD_TID, t->id);
    tsm_pb_end(out, message);
    message = open_message(out, PACKET_INTERNED);
    for (uint32_t name = 0; name < NAMES; name++) {
        size_t entry = open_message(out, INTERNED_NAMES);
        number(out, ENTRY_ID, name + 1);
        tsm_pb_text(out, ENTRY_TEXT >> 3, tsm_str_of(right->rows[name].name));
        tsm_pb_end(out, entry);
    }
    tsm_pb_end(out, message);
    number(out, PACKET_FLAGS, AFRESH);
    number(out, PACKET_SEQUENCE, t->id);
    tsm_pb_end(out, packet);
}

static void add_edge(tsm_buf *out, thread *t, bool begins, uint64_t *seed, answer *right)
{
    int64_t delta = random_duration(seed, 100);
    size_t packet = open_message(out, TRACE_PACKET);
    number(out, PACKET_TIME, (uint64_t)delta);
    number(out, PACKET_FLAGS, USES_STATE);
    size_t event = open_message(out, PACKET_EVENT);
    number(out, EVENT_TYPE, begins ? BEGIN : END);
    t->now += delta;
    if (begins) {
        t->starts[t->depth] = t->now;
        t->names[t->depth] = random_below(seed, NAMES);
        number(out, EVENT_NAME_ID, t->names[t->depth++] + 1);
    } else {
        t->depth--;
        count_span(&right->rows[t->names[t->depth]], t->now - t->starts[t->depth]);
    }
    tsm_pb_end(out, event);
    number(out, PACKET_UID, 0);
    number(out, PACKET_SEQUENCE, t->id);
    tsm_pb_end(out, packet);
}

void generate_perfetto(int64_t spans, answer *right)
{
    thread threads[THREADS] = {0};
    tsm_buf out = {0};
    uint64_t seed = 1;
    for (int name = 0; name < NAMES; name++)
        snprintf(right->rows[name].name, LONGEST_NAME, "Module%d::Step%d", name / 10, name % 10);
    for (uint32_t i = 0; i < THREADS; i++) {
        threads[i].id = i + 1;
        add_state(&out, &threads[i], right);
    }
    while (spans > 0) {
        thread *t = &threads[random_below(&seed, THREADS)];
        for (int edges = 0; edges < EDGES_A_TURN || t->depth > 0; edges++) {
            bool begins = t->depth == 0 || (t->depth < DEEPEST && random_below(&seed, 2));
            add_edge(&out, t, begins, &seed, right);
            spans -= begins;
        }
        if (out.failed)
            errx(1, "out of memory");
        write_out(out.data, out.size);
        out.size = 0;
    }
    tsm_buf_free(&out);
}
