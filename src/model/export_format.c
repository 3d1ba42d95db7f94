#include "model/export_format.h"

#include "model/events.h"

const char *const tsm_class_words[] = {[TSM_CLASS_COMPUTE] = "compute",
                                       [TSM_CLASS_COMMUNICATION] = "communication",
                                       [TSM_CLASS_MEMORY] = "memory",
                                       [TSM_CLASS_IDLE] = "idle",
                                       [TSM_CLASS_FETCH] = "fetch",
                                       [TSM_CLASS_OVERHEAD] = "overhead",
                                       NULL};
const char *const tsm_role_words[] = {[TSM_ROLE_NONE] = "",
                                      [TSM_ROLE_FRAME] = "frame",
                                      [TSM_ROLE_STEP] = "step",
                                      [TSM_ROLE_SUMMARY] = "summary",
                                      [TSM_ROLE_DRIVER] = "driver",
                                      [TSM_ROLE_SCHEDULING] = "scheduling",
                                      NULL};
const char *const tsm_track_type_words[] = {[TSM_TRACK_OTHER] = "other",
                                            [TSM_TRACK_PROCESS] = "process",
                                            [TSM_TRACK_THREAD] = "thread",
                                            [TSM_TRACK_DEVICE] = "device",
                                            [TSM_TRACK_QUEUE] = "queue",
                                            [TSM_TRACK_WORKER] = "worker",
                                            NULL};
const char *const tsm_arg_type_words[] = {
    [TSM_ARG_TEXT] = "text",    [TSM_ARG_INT] = "integer", [TSM_ARG_REAL] = "real",
    [TSM_ARG_BOOL] = "boolean", [TSM_ARG_JSON] = "json",   NULL};
const char *const tsm_severity_words[] = {
    [TSM_LOST] = "lost", [TSM_REPAIRED] = "repaired", [TSM_REMARK] = "remark", NULL};
