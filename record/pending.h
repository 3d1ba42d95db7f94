/* pending.h: follows a command from its enqueue until its stamps are stored.
 * The driver's callback and the program's waits race to do that. Callbacks alone would not do: they may come long
 * after a wait has returned, which would loosen the clock's bounds and lose the last commands of a run. */
#ifndef TSM_RECORD_PENDING_H
#define TSM_RECORD_PENDING_H

#include "objects.h"

/* Takes over the slot of a tsm_rec_command, and one reference to the event. */
void tsm_pending_add(tsm_queue *queue, cl_event event, tsm_slot slot);
bool tsm_pending_holds(cl_event event);

/* By `seen`, every command whose enqueue had returned by `enqueued_by` was over. */
void tsm_pending_queue_done(tsm_queue *queue, uint64_t enqueued_by, uint64_t seen);
/* By `seen`, this one was over, and so were those before it on a queue that keeps order. */
void tsm_pending_event_done(cl_event event, uint64_t seen);
/* Stores those that turn out to be over, and gives up on the rest. */
void tsm_pending_sweep(tsm_queue *queue);

/* Stores the outcome of a command that was over by `seen`. Two threads may do so at once. */
void tsm_store_outcome(tsm_rec_times *times, cl_event event, uint64_t seen);
/* CL_COMPLETE, a later stage's positive number, or an error. */
cl_int tsm_event_status(cl_event event);
/* NULL for a user event, or a queue that has not been seen. */
tsm_queue *tsm_queue_of_event(cl_event event);

#endif
