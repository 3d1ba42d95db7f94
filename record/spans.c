#include "spans.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct range {
    tsm_slot slot;
    struct range *outer;
} range;

_Thread_local unsigned tsm_call_depth;
static _Thread_local range *innermost;
static _Thread_local size_t unstored; /* Open ranges, inside the innermost, that there was no memory for. */

static tsm_slot begin_span(tsm_rec_type type, const char *name, uint32_t queue)
{
    uint32_t thread = tsm_file_thread(), name_id = thread ? tsm_file_string(name) : 0;
    tsm_slot slot = name_id ? tsm_file_reserve(sizeof(tsm_rec_span)) : (tsm_slot){0};
    tsm_rec_span *span = slot.record;
    if (span) {
        span->thread = thread;
        span->name = name_id;
        span->queue = queue;
        span->begin = tsm_now();
        tsm_file_publish(slot, type);
    }
    return slot;
}

static uint64_t end_span(tsm_slot slot, int32_t error)
{
    uint64_t now = tsm_now();
    tsm_rec_span *span = slot.record;
    if (span) {
        span->error = error;
        span->end = now;
    }
    tsm_file_let_go(slot);
    return now;
}

tsm_slot tsm_call_begin(const char *name, uint32_t queue)
{
    int saved = errno;
    tsm_call_depth++;
    tsm_slot slot = begin_span(TSM_REC_CALL, name, queue);
    errno = saved;
    return slot;
}

uint64_t tsm_call_end(tsm_slot call, int32_t error)
{
    int saved = errno;
    uint64_t now = end_span(call, error);
    tsm_call_depth--;
    errno = saved;
    return now;
}

/* The open ranges are the parent's to end. */
static void forget_ranges(void)
{
    while (innermost) {
        range *r = innermost;
        innermost = r->outer;
        tsm_file_let_go(r->slot);
        free(r);
    }
    unstored = 0;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_ranges);
}

static void begin_range(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    range *r = unstored ? NULL : malloc(sizeof *r);
    if (!r) {
        unstored++;
        tsm_file_count_loss(ENOMEM);
        return;
    }
    *r = (range){begin_span(TSM_REC_RANGE, name, 0), innermost};
    innermost = r;
}

static void end_range(void)
{
    range *r = innermost;
    if (unstored) {
        unstored--;
    } else if (r) {
        end_span(r->slot, 0);
        innermost = r->outer;
        free(r);
    }
}

void tsm_recorder_range(const char *name)
{
    int saved = errno;
    tsm_call_depth++;
    if (!name)
        end_range();
    else if (tsm_file_open())
        begin_range(name);
    tsm_call_depth--;
    errno = saved;
}
