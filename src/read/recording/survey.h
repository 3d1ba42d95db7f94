/* survey.h: what must be known of a recording before any span can be given: what its ids mean, and each clock. */
#ifndef TSM_READ_RECORDING_SURVEY_H
#define TSM_READ_RECORDING_SURVEY_H

#include "base/map.h"
#include "clock/fit.h"
#include "read/recording/walk.h"

/* As one process sees it. */
typedef struct {
    uint32_t index, pid, name;
    uint32_t track, process; /* Its own track, and its process's. */
    uint64_t timers;
    tsm_fitter fit;
    tsm_fitter timed_fit; /* A trial that also takes the driver's own pairs of clock readings. */
} tsm_rec_seen_device;

typedef struct {
    size_t device;
    uint32_t track, waits_track;
} tsm_rec_seen_queue;

typedef struct {
    tsm_trace *trace;
    tsm_map meanings;
    TSM_VEC(tsm_rec_seen_device) devices;
    TSM_VEC(tsm_rec_seen_queue) queues;
    tsm_map queue_counts;    /* By the device's track. */
    uint64_t clocks_bracket; /* The width of the reading that the trace's other clocks come from. */
    bool defined, trying_timers;
} tsm_rec_survey;

/* Makes the survey in the first pass, and keeps it in the trace. */
TSM_MUST_USE tsm_status tsm_rec_survey_file(const tsm_pass *pass, const tsm_rec_survey **out, tsm_error *err);
/* NULL if the trace is of another format, or has had no pass. */
const tsm_rec_survey *tsm_rec_survey_of(const tsm_trace *trace);

/* A string of the trace, a process's or a thread's track, or a place among the devices or queues; or TSM_ABSENT. */
static inline uint64_t tsm_rec_meaning(const tsm_rec_survey *survey, tsm_rec_type type, uint32_t id)
{
    return tsm_map_get(&survey->meanings, type, id);
}

static inline bool tsm_rec_is_time(uint64_t time)
{
    return (int64_t)time > -TSM_TIME_LIMIT && (int64_t)time < TSM_TIME_LIMIT;
}

/* With no run unless the command completed and its host times can be used. */
tsm_stamps tsm_rec_stamps(const tsm_rec_times *times);

#endif
