/* format.h: the raw recording that `tracesum record` writes. docs/record.md describes it too.
 *
 * A header, then records. Numbers are little-endian and these structs have no padding, so they are the bytes.
 * Files are kept for ever: a record only grows at its end, a reader skips the types and the trailing bytes that it
 * does not know, and `version` rises only for a change that an older reader would misread.
 *
 * Each process claims stretches of the file and fills them through a shared mapping. So:
 * - eight zero bytes where a record could start are padding, and more records may follow;
 * - a record's size is stored first and its type last, so one that its writer did not live to finish has type 0;
 * - a call is stored when it begins and completed in place, so a time of 0 means that it had not happened yet;
 * - a thread's records come in the order of their beginnings, and there is no order between processes.
 *
 * Strings, processes, threads, devices and queues share one series of ids, which counts from 1 across the whole file
 * and may have gaps. 0 means none. An id's record comes before its uses. One text may have several ids.
 * Host times are nanoseconds of CLOCK_MONOTONIC_RAW. Stamps are the device's nanoseconds, as its driver gave them. */
#ifndef TSM_READ_RECORDING_FORMAT_H
#define TSM_READ_RECORDING_FORMAT_H

#include <stdint.h>

#define TSM_REC_MAGIC "\x89TSMREC\n"
#define TSM_REC_SUFFIX ".tsrec"

enum {
    TSM_REC_MAGIC_SIZE = 8,
    TSM_REC_VERSION = 1,
    TSM_REC_ALIGNMENT = 8,
    TSM_REC_LARGEST = 65536, /* No record is larger, in any version. */
};

typedef struct {
    char magic[TSM_REC_MAGIC_SIZE];
    uint32_t version;
    uint32_t size;       /* Of this header: where the first record may start. */
    uint64_t claimed;    /* The end of the last stretch claimed. A crash or a full disk can leave the file shorter. */
    uint64_t lost;       /* Records that could not be stored, or completed, for want of disk or memory. */
    uint32_t last_id;    /* No id is larger. */
    uint32_t lost_errno; /* Why the latest was lost. */
} tsm_rec_header;

typedef enum {
    TSM_REC_UNFINISHED = 0,
    TSM_REC_STRING = 1,
    TSM_REC_PROCESS = 2,
    TSM_REC_THREAD = 3,
    TSM_REC_DEVICE = 4,
    TSM_REC_QUEUE = 5,
    TSM_REC_CLOCKS = 6,
    TSM_REC_COMMAND = 7,
    TSM_REC_CALL = 8,  /* A tsm_rec_span: an OpenCL call that enqueues nothing, such as a wait or a build. */
    TSM_REC_RANGE = 9, /* A tsm_rec_span that the program named through <tracesum/range.h>. */
    TSM_REC_PROBE = 10,
    TSM_REC_TIMER = 11,
} tsm_rec_type;

typedef struct {
    uint32_t size; /* Of the whole record: a multiple of TSM_REC_ALIGNMENT. */
    uint32_t type;
} tsm_rec_head;

/* `length` bytes follow, which need not be UTF-8 and end with no NUL. */
typedef struct {
    tsm_rec_head head;
    uint32_t id, length;
} tsm_rec_string;

/* One program image: after an exec, the same pid comes again under a new id. Every `name` is a string's id. */
typedef struct {
    tsm_rec_head head;
    uint32_t id, name, pid, parent_pid;
} tsm_rec_process;

typedef struct {
    tsm_rec_head head;
    uint32_t id, name, process, tid;
} tsm_rec_thread;

/* A device as one process sees it. Its clock may have another origin in another process. */
typedef struct {
    tsm_rec_head head;
    uint32_t id, name, process;
    uint32_t index;            /* In the order of the process's platforms and their devices; a part has its whole's. */
    uint32_t platform, driver; /* Strings: the platform's name and the driver's version. */
    uint64_t resolution_ns;    /* What the driver claims for its stamps; 0 if it does not say. */
} tsm_rec_device;

typedef struct {
    tsm_rec_head head;
    uint32_t id, device;
    uint64_t properties; /* The cl_command_queue_properties that the program asked for. */
} tsm_rec_queue;

enum { TSM_REC_OUT_OF_ORDER = 1 }; /* A bit of `properties`. */

/* The host's other clocks, all read between `before` and `after`. Each process stores one or more. */
typedef struct {
    tsm_rec_head head;
    uint64_t before, after;
    uint64_t realtime, boottime, monotonic;
} tsm_rec_clocks;

typedef enum {
    TSM_REC_PENDING = 0,  /* Its completion was never seen, so ignore its stamps. */
    TSM_REC_COMPLETE = 1, /* A stamp that the driver would not give is 0. */
    TSM_REC_FAILED = 2,   /* Enqueued, then ended with `error`. No stamps. */
    TSM_REC_REFUSED = 3,  /* The call returned `error`: there is a host call and no command. */
} tsm_rec_state;

/* What the clock fit needs: before <= QUEUED <= after, and END <= seen. */
typedef struct {
    uint64_t before, after; /* Host times around the enqueue call. A blocking call includes its wait. */
    uint64_t seen;          /* The host time when a callback or a wait first showed it complete. */
    uint64_t queued, submit, start, end;
    uint32_t state; /* A tsm_rec_state, stored after the stamps and `seen`. */
    int32_t error;  /* An OpenCL error code, or 0. */
} tsm_rec_times;

typedef enum {
    TSM_REC_OTHER = 0, /* Read an unknown kind as this one. */
    TSM_REC_KERNEL = 1,
    TSM_REC_READ = 2,  /* Device to host. */
    TSM_REC_WRITE = 3, /* Host to device. */
    TSM_REC_COPY = 4,
    TSM_REC_FILL = 5,
    TSM_REC_MAP = 6,
    TSM_REC_UNMAP = 7,
    TSM_REC_MIGRATE = 8,
    TSM_REC_SYNC = 9, /* A marker or a barrier: it does no work. */
} tsm_rec_kind;

enum { TSM_REC_BLOCKING = 1 }; /* A bit of `flags`. */

/* An enqueue call on the host, and the command that it made. */
typedef struct {
    tsm_rec_head head;
    uint32_t thread, queue;
    uint32_t call; /* A string, such as "clEnqueueReadBuffer". */
    uint32_t name; /* A string: the kernel's name, or else such as "ReadBuffer". */
    tsm_rec_times times;
    uint16_t kind, flags;
    uint32_t dimensions; /* How many of the sizes count, up to 3; 0 if it is not a kernel. */
    uint64_t bytes;      /* 0 if there are none, or they are not known. */
    uint64_t global[3];
    uint32_t local[3]; /* Zeros if the choice was left to the driver. */
    uint32_t reserved;
} tsm_rec_command;

typedef struct {
    tsm_rec_head head;
    uint32_t thread, name;
    uint64_t begin, end;
    uint32_t queue; /* The one that a call was about, or 0. */
    int32_t error;  /* What a call returned. */
} tsm_rec_span;

/* A marker that the recorder put on a queue of its own. It bounds the device's clock and is no part of the trace. */
typedef struct {
    tsm_rec_head head;
    uint32_t device, reserved;
    tsm_rec_times times;
} tsm_rec_probe;

/* The device's clock from clGetDeviceAndHostTimer, read between two host times. Some drivers get it wrong. */
typedef struct {
    tsm_rec_head head;
    uint32_t device, reserved;
    uint64_t before, after, stamp;
} tsm_rec_timer;

_Static_assert(sizeof(tsm_rec_header) == 40 && sizeof(tsm_rec_string) == 16 && sizeof(tsm_rec_process) == 24 &&
                   sizeof(tsm_rec_thread) == 24 && sizeof(tsm_rec_device) == 40 && sizeof(tsm_rec_queue) == 24 &&
                   sizeof(tsm_rec_clocks) == 48 && sizeof(tsm_rec_command) == 144 && sizeof(tsm_rec_span) == 40 &&
                   sizeof(tsm_rec_probe) == 80 && sizeof(tsm_rec_timer) == 40,
               "the structs are the file's bytes");

#endif
