/* kind.h: the vocabulary in which readers describe spans, so that no analysis needs to know a vendor. */
#ifndef TSM_MODEL_KIND_H
#define TSM_MODEL_KIND_H

typedef enum {
    TSM_KIND_HOST,    /* A function, zone or operator on a thread. */
    TSM_KIND_MARKER,  /* A range that the program named. */
    TSM_KIND_API,     /* A call into CUDA, HIP, HSA or OpenCL. */
    TSM_KIND_KERNEL,  /* Device work: a kernel or a GPU zone. */
    TSM_KIND_COPY,    /* Device work: a copy or a fill. */
    TSM_KIND_DEVICE,  /* On a device's track, but not work. */
    TSM_KIND_STATE,   /* A state of a container. */
    TSM_KIND_FRAME,   /* A frame of a frame set. */
    TSM_KIND_ASYNC,   /* Tied to no thread's stack. */
    TSM_KIND_INSTANT, /* A mark or a message, of no length. */
    TSM_KIND_COUNT
} tsm_kind;

extern const char *const tsm_kind_names[TSM_KIND_COUNT];

/* Sets of kinds. */
#define TSM_KINDS(kind) (1u << (kind))
enum {
    TSM_ALL_KINDS = TSM_KINDS(TSM_KIND_COUNT) - 1,
    TSM_STACK_KINDS =
        TSM_KINDS(TSM_KIND_HOST) | TSM_KINDS(TSM_KIND_MARKER) | TSM_KINDS(TSM_KIND_API) | TSM_KINDS(TSM_KIND_STATE),
    TSM_DEVICE_WORK_KINDS = TSM_KINDS(TSM_KIND_KERNEL) | TSM_KINDS(TSM_KIND_COPY),
};

/* What a device or a worker is doing during a span. */
typedef enum {
    TSM_CLASS_COMPUTE,
    TSM_CLASS_COMMUNICATION,
    TSM_CLASS_MEMORY,
    TSM_CLASS_IDLE,
    TSM_CLASS_FETCH,
    TSM_CLASS_OVERHEAD,
    TSM_CLASS_COUNT
} tsm_class;

typedef enum {
    TSM_ROLE_NONE,
    TSM_ROLE_FRAME,      /* The main frame set. Its spans are numbered from 0, in order of time. */
    TSM_ROLE_STEP,       /* A training step, whose number is the site's `step`. */
    TSM_ROLE_SUMMARY,    /* The producer's own sum, or a span around the whole capture: not activity. */
    TSM_ROLE_DRIVER,     /* A state of the thread that drives an accelerator: launching work is not running it. */
    TSM_ROLE_SCHEDULING, /* The part of a runtime's overhead that chooses the next task. */
} tsm_role;

#endif
