/* messages.c: messages, and which thread each belongs to.
 *
 * The file lists all messages in order of time, and later each thread's own, by handle and in the same order. So the
 * two are merged, and only the next few handles of each thread need be in memory. */
#include "read/tracy/sections.h"

#include <errno.h>

/* How far a thread's list may stray from the common order, as it can among equal times. */
enum { LOOK_AHEAD = 256, MOST_EXPECTED = 2 * TSM_TRACY_LONGEST_TABLE };

typedef struct {
    uint64_t handle;
    int64_t time;
    uint64_t text;
} spooled_message;

void tsm_tracy_read_messages(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_enter(in, "messages");
    size_t unused = 4 + 3 + (tsm_tracy_since(c, 0, 13, 2) ? 2 : 0); /* Colour, call stack; origin and severity. */
    spooled_message message = {0};
    TSM_TRACY_EACH (in, left) {
        message.handle = tsm_tracy_uint(in, 8);
        message.time = tsm_tracy_read_time(in, message.time);
        message.text = tsm_tracy_read_string_ref(c);
        tsm_tracy_skip(in, unused);
        if (!tsm_tracy_ok(in))
            return;
        tsm_tracy_cover(c, message.time, message.time);
        if (c->visitor.message)
            tsm_spool_append(&c->messages, &message, sizeof message);
    }
}

void tsm_tracy_read_thread_messages(tsm_tracy_capture *c, uint64_t thread_id)
{
    if (!c->visitor.message) {
        tsm_tracy_skip_list(&c->in, 8);
        return;
    }
    tsm_tracy_mailbox mailbox = {.thread_id = thread_id, .next = c->message_handles.size};
    TSM_TRACY_EACH (&c->in, left) {
        const uint8_t *handle = tsm_tracy_take(&c->in, 8);
        if (tsm_tracy_ok(&c->in))
            tsm_spool_append(&c->message_handles, handle, 8);
    }
    mailbox.end = c->message_handles.size;
    if (mailbox.next < mailbox.end)
        tsm_tracy_allocated(&c->in, tsm_vec_push(&c->mailboxes, mailbox));
}

/* Enters a mailbox's next `count` handles among the `expected` ones. */
static bool expect_handles(tsm_tracy_capture *c, tsm_map *expected, size_t index, size_t count)
{
    tsm_tracy_mailbox *mailbox = &c->mailboxes.items[index];
    for (uint64_t handle; count > 0 && mailbox->next < mailbox->end; count--, mailbox->next += sizeof handle) {
        tsm_spool_read(&c->message_handles, mailbox->next, &handle, sizeof handle);
        if (!tsm_map_put(expected, handle, 0, index))
            return false;
    }
    return true;
}

static bool merge(tsm_tracy_capture *c, tsm_map *expected)
{
    for (size_t i = 0; i < c->mailboxes.count; i++) {
        if (!expect_handles(c, expected, i, TSM_MIN(LOOK_AHEAD, MOST_EXPECTED / c->mailboxes.count)))
            return false;
    }
    spooled_message spooled;
    for (uint64_t at = 0; at < c->messages.size && !c->messages.failure; at += sizeof spooled) {
        tsm_spool_read(&c->messages, at, &spooled, sizeof spooled);
        tsm_tracy_message message = {.time = spooled.time, .text = (tsm_tracy_string)spooled.text};
        uint64_t owner = tsm_map_take(expected, spooled.handle, 0);
        if (owner != TSM_ABSENT) {
            message.thread_id = c->mailboxes.items[owner].thread_id;
            if (!expect_handles(c, expected, owner, 1))
                return false;
        }
        c->visitor.message(c->visitor.context, &message);
    }
    return true;
}

/* This runs after a fault too: the messages before it are sound, even if their threads are lost. */
void tsm_tracy_visit_messages(tsm_tracy_capture *c)
{
    tsm_map expected = {0};
    if ((tsm_tracy_ok(&c->in) || tsm_tracy_is_damage(c->in.status)) && !merge(c, &expected))
        c->messages.failure = ENOMEM;
    tsm_map_free(&expected);
}
