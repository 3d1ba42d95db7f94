/* activity.h: says what each worker is doing at every instant, for TSM_NEED_ACTIVITY. docs/paje.md has the rules. */
#ifndef TSM_READ_PAJE_ACTIVITY_H
#define TSM_READ_PAJE_ACTIVITY_H

#include "read/paje/mapping.h"

typedef struct tsm_paje_actor tsm_paje_actor;

/* Set `mapping`, and zero the rest. */
typedef struct {
    tsm_paje_mapping *mapping;
    TSM_VEC(tsm_paje_actor) actors; /* By container. */
    size_t lanes_seen;
    uint32_t containers_seen;
    uint64_t quiet_windows;
    bool workers_have_states;
    bool misled; /* A choice was made before a later line that changes it. */
} tsm_paje_activity;

/* For a lane of states; as in tsm_paje_observer. */
bool tsm_paje_activity_wants(tsm_paje_activity *activity, const tsm_paje_lane *lane);
void tsm_paje_activity_stretch(tsm_paje_activity *activity, const tsm_paje_lane *lane, int64_t from, int64_t to);
/* Emits the rest, once the decoder's reading stands. False if this one does not; the next will. */
bool tsm_paje_activity_finish(tsm_paje_activity *activity);
/* Fails if the work was given up at a limit. */
TSM_MUST_USE tsm_status tsm_paje_activity_check(const tsm_paje_activity *activity, tsm_error *err);
void tsm_paje_activity_free(tsm_paje_activity *activity);

#endif
