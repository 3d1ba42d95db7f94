/* tables.h: what the numbers in a process's records stand for. The tables may follow the records, so they last from
 * one reading to the next. */
#ifndef TSM_READ_ROCPROFV3_TABLES_H
#define TSM_READ_ROCPROFV3_TABLES_H

#include "base/map.h"
#include "base/string_pool.h"
#include "read/json/parse.h"

typedef enum {
    TSM_V3_PID,        /* Its one key is 0. */
    TSM_V3_KERNELS,    /* Names, by kernel id. */
    TSM_V3_GPUS,       /* Node ids, by the agent's handle. */
    TSM_V3_CPUS,       /* The same. */
    TSM_V3_OPERATIONS, /* Names, by tsm_v3_operation_key. */
    TSM_V3_MESSAGES,   /* Markers' texts, by correlation id. */
} tsm_v3_table;

/* Zeroed is empty. */
typedef struct {
    uint64_t process; /* The place in the file of the one that is being read. */
    bool complete;    /* The whole file has been seen. */
    bool failed;      /* Sticky: memory ran out. */
    tsm_map entries;
    tsm_string_pool texts;
    tsm_buf scratch;
} tsm_v3_tables;

static inline uint64_t tsm_v3_operation_key(uint64_t kind, uint64_t operation)
{
    return kind << 32 | operation;
}

/* A whole number that is not negative, or TSM_ABSENT. */
uint64_t tsm_v3_number(tsm_json_value value);
/* The `handle` of an object such as an agent's id, or TSM_ABSENT. */
uint64_t tsm_v3_handle(tsm_json *json, tsm_json_value object);

/* Each takes one item of the list that it is named for, and that item's place in the list. */
typedef void (*tsm_v3_adder)(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place);
void tsm_v3_add_kernel(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place);
void tsm_v3_add_agent(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place);
void tsm_v3_add_domain(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place);
void tsm_v3_add_message(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place);
void tsm_v3_add(tsm_v3_tables *tables, tsm_v3_table table, uint64_t key, tsm_json_value text);

/* An id of `texts`, or TSM_NO_STRING. */
uint32_t tsm_v3_find(const tsm_v3_tables *tables, tsm_v3_table table, uint64_t key);
void tsm_v3_tables_free(tsm_v3_tables *tables);

#endif
