/* lanes.h: applies records to their lanes, at once or after sorting. Private to the decoder. */
#ifndef TSM_READ_PAJE_LANES_H
#define TSM_READ_PAJE_LANES_H

#include "read/paje/decoder.h"

typedef struct {
    tsm_paje_decoder *decoder;
    const tsm_paje_observer *observer;
    tsm_buf held_lines;
    bool failed; /* Sticky: memory ran out. */
} tsm_paje_player;

/* A record that waits to be sorted. */
struct tsm_paje_held {
    int64_t time;
    union {
        double number;
        uint32_t value;
    };
    uint64_t action : 7, has_line : 1;
    uint64_t place : 56; /* The line's number; with `has_line`, where that and the line are kept. */
};

/* For states and variables, in order of time. */
void tsm_paje_apply(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change);
void tsm_paje_hold(tsm_paje_player *player, tsm_paje_lane *lane, const tsm_paje_change *change);
tsm_paje_change tsm_paje_recall(const tsm_paje_player *player, const tsm_paje_held *held);
/* Applies what was held, and ends whatever is open. */
void tsm_paje_finish_lane(tsm_paje_player *player, tsm_paje_lane *lane);
/* Frees what a reading left in the lane. */
void tsm_paje_reset_lane(tsm_paje_lane *lane);

/* Pairs the records of a lane of links, which are held and sorted. */
void tsm_paje_pair_links(tsm_paje_player *player, const tsm_paje_lane *lane);

#endif
