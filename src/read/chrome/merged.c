#include "read/chrome/merged.h"

#include "base/map.h"
#include "base/sort.h"

enum {
    MOST_CANDIDATES = 1024, /* Calls with one id: a bound on the cost of looking. */
    MOST_CLAIMS = 1 << 21,  /* A device that gets none has each of its launches guessed alone. */
};

static const tsm_problem_type guessed = {
    TSM_REPAIRED, "device operation has a launch id that several processes use, so its process was guessed from times",
    "device operations have a launch id that several processes use, so their process was guessed from times"};
static const tsm_problem_type crowded = {
    TSM_LOST, "device operation has a launch id that over 1024 calls use, so it has no launch",
    "device operations have a launch id that over 1024 calls use, so they have no launch"};

/* How well the calls of one process explain the work of one device. */
typedef struct {
    uint32_t device, process;
    uint64_t ops;
    double delay;
} claim;

typedef struct {
    tsm_trace *trace;
    const tsm_arrow_targets *calls; /* By id, then by `place`, which is their process. */
    TSM_VEC(claim) claims;
    tsm_map claim_places;
    uint32_t *partners; /* By track: a device's process, and one of a process's devices. */
} scoper;

typedef struct {
    size_t first, end;
} range;

static inline bool call_goes_before(const tsm_arrow_target *a, const tsm_arrow_target *b)
{
    return a->span.launch != b->span.launch ? a->span.launch < b->span.launch : a->place < b->place;
}

TSM_DEFINE_SORT(sort_calls, tsm_arrow_target, call_goes_before)

static size_t count_before(const tsm_arrow_targets *calls, uint64_t id, uint32_t process)
{
    const tsm_arrow_target wanted = {.span.launch = id, .place = process};
    size_t low = 0, high = calls->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (call_goes_before(&calls->items[middle], &wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The new id of a process's call, or 0 if it made none. */
static uint64_t new_id(const tsm_arrow_targets *calls, uint64_t id, uint32_t process)
{
    size_t at = count_before(calls, id, process);
    return at < calls->count && calls->items[at].span.launch == id && calls->items[at].place == process ? at + 1 : 0;
}

static range candidates_of(const tsm_arrow_targets *calls, const tsm_arrow_target *op)
{
    return (range){count_before(calls, op->span.launch, 0), count_before(calls, op->span.launch, UINT32_MAX)};
}

static bool is_crowded(range candidates)
{
    return candidates.end - candidates.first > MOST_CANDIDATES;
}

/* True if the file is whole traces, one after another: each process's calls come together, and work comes with them. */
static bool is_in_sequence(const tsm_arrow_targets *calls, const tsm_arrow_targets *ops, bool *unclaimed)
{
    for (size_t i = 0; i < ops->count; i++)
        unclaimed[ops->items[i].place] = true;
    for (size_t i = 0; i < calls->count; i++) {
        uint32_t process = calls->items[i].place;
        if (i > 0 && calls->items[i - 1].place == process)
            continue;
        if (!unclaimed[process])
            return false;
        unclaimed[process] = false;
    }
    return true;
}

static uint32_t device_of(const scoper *s, const tsm_arrow_target *op)
{
    return s->trace->tracks.items[op->span.track].parent;
}

static bool add_claim(scoper *s, const tsm_arrow_target *op, const tsm_arrow_target *call)
{
    claim fresh = {.device = device_of(s, op), .process = call->place};
    uint64_t at = tsm_map_get(&s->claim_places, fresh.device, fresh.process);
    if (at == TSM_ABSENT) {
        if ((at = s->claims.count) == MOST_CLAIMS)
            return true;
        if (!tsm_vec_push(&s->claims, fresh) || !tsm_map_put(&s->claim_places, fresh.device, fresh.process, at))
            return false;
    }
    s->claims.items[at].ops++;
    s->claims.items[at].delay += (double)(op->span.start - call->span.start);
    return true;
}

static inline bool claim_goes_before(const claim *a, const claim *b)
{
    return a->ops != b->ops ? a->ops > b->ops : a->delay < b->delay;
}

TSM_DEFINE_SORT(sort_claims, claim, claim_goes_before)

/* A device is the process's that made most of its launches in time. Among equals, one that has no device yet wins. */
static bool find_partners(scoper *s, const tsm_arrow_targets *ops)
{
    for (size_t i = 0; i < ops->count; i++) {
        const tsm_arrow_target *op = &ops->items[i];
        for (range r = candidates_of(s->calls, op); r.first < r.end && !is_crowded(r); r.first++) {
            const tsm_arrow_target *call = &s->calls->items[r.first];
            if (call->span.start <= op->span.start && !add_claim(s, op, call))
                return false;
        }
    }
    if (!sort_claims(s->claims.items, s->claims.count))
        return false;
    for (size_t first = 0, end = 0; first < s->claims.count; first = end) {
        while (end < s->claims.count && s->claims.items[end].ops == s->claims.items[first].ops)
            end++;
        for (size_t i = 0; i < 2 * (end - first); i++) {
            const claim *c = &s->claims.items[first + i % (end - first)];
            if (s->partners[c->device] == 0 && (s->partners[c->process] == 0 || i >= end - first)) {
                s->partners[c->device] = c->process;
                s->partners[c->process] = c->device;
            }
        }
    }
    return true;
}

/* A process that has no device of its own may share this one. Then the latest launch before the work is taken. */
static uint64_t guess_id(const scoper *s, const tsm_arrow_target *op)
{
    const tsm_arrow_target *calls = s->calls->items, *best = NULL;
    range r = candidates_of(s->calls, op);
    if (is_crowded(r)) {
        tsm_problems_count(&s->trace->problems, &crowded, 1, TSM_NOWHERE);
        return 0;
    }
    if (r.first < r.end && calls[r.first].place != calls[r.end - 1].place)
        tsm_problems_count(&s->trace->problems, &guessed, 1, TSM_NOWHERE);
    for (; r.first < r.end; r.first++) {
        const tsm_arrow_target *call = &calls[r.first];
        if (call->place != s->partners[device_of(s, op)] && s->partners[call->place] != 0)
            continue;
        if (!best || (call->span.start <= op->span.start &&
                      (best->span.start > op->span.start || call->span.start > best->span.start)))
            best = call;
    }
    return best ? new_id(s->calls, op->span.launch, best->place) : 0;
}

static void renumber_calls(tsm_arrow_targets *calls)
{
    tsm_arrow_target first = {0};
    for (size_t i = 0, id = 0; i < calls->count; i++) {
        if (call_goes_before(&first, &calls->items[i])) {
            first = calls->items[i];
            id = i + 1;
        }
        calls->items[i].span.launch = id;
    }
}

void tsm_chrome_scope_ids(tsm_trace *trace, tsm_arrow_targets *calls, tsm_arrow_targets *ops)
{
    scoper s = {.trace = trace, .calls = calls, .partners = calloc(trace->tracks.count, sizeof *s.partners)};
    bool *flags = calloc(trace->tracks.count, sizeof *flags);
    bool in_sequence = flags && is_in_sequence(calls, ops, flags);
    if (flags && s.partners && sort_calls(calls->items, calls->count) && (in_sequence || find_partners(&s, ops))) {
        for (size_t i = 0; i < ops->count; i++) {
            tsm_arrow_target *op = &ops->items[i];
            op->span.launch = in_sequence ? new_id(calls, op->span.launch, op->place) : guess_id(&s, op);
        }
        renumber_calls(calls);
    } else {
        trace->failed = true;
    }
    free(flags);
    free(s.partners);
    tsm_vec_free(&s.claims);
    tsm_map_free(&s.claim_places);
}
