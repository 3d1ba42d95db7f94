/* file.h: appends records to the recording, from any thread of any process.
 *
 * The recorder lives in someone else's program. It prints nothing, starts no thread, handles no signal and keeps no
 * descriptor open. What it cannot store is counted in the file's header, and the program goes on. */
#ifndef TSM_RECORD_FILE_H
#define TSM_RECORD_FILE_H

#include "read/recording/format.h"

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#define TSM_EXPORT __attribute__((visibility("default")))

static inline uint64_t tsm_read_clock(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec;
}

static inline uint64_t tsm_now(void)
{
    return tsm_read_clock(CLOCK_MONOTONIC_RAW);
}

/* A record's place in the file, which can be written to until it is let go. `record` is NULL if there was no room. */
typedef struct {
    void *record;
    struct tsm_stretch *stretch;
} tsm_slot;

/* False if this process is not being recorded, and then nothing else here may be called. */
bool tsm_file_open(void);
/* Zeroed. Readers pass over it until it is published. */
tsm_slot tsm_file_reserve(size_t size);
void tsm_file_publish(tsm_slot slot, tsm_rec_type type);
void tsm_file_let_go(tsm_slot slot);
/* Stores a whole record, whose head it fills in. */
bool tsm_file_put(tsm_rec_type type, const void *record, size_t size);
/* 0 keeps the cause of an earlier loss. */
void tsm_file_count_loss(int errno_value);
uint32_t tsm_file_new_id(void);

/* These give an id, storing its record the first time, or 0 if that fails. */
uint32_t tsm_file_string(const char *text);
uint32_t tsm_file_process(void);
uint32_t tsm_file_thread(void);

void tsm_file_put_clocks(void);

#endif
