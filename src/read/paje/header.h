/* header.h: the layouts of records, as the file's %EventDef blocks declare them. */
#ifndef TSM_READ_PAJE_HEADER_H
#define TSM_READ_PAJE_HEADER_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vec.h"
#include "read/paje/fields.h"

/* What a type describes. */
typedef enum {
    TSM_PAJE_CONTAINERS,
    TSM_PAJE_STATES,
    TSM_PAJE_EVENTS,
    TSM_PAJE_VARIABLES,
    TSM_PAJE_LINKS
} tsm_paje_nature;

#define TSM_PAJE_NATURE(nature) (1u << (nature))

typedef enum {
    TSM_PAJE_DEFINE_TYPE,
    TSM_PAJE_DEFINE_VALUE,
    TSM_PAJE_CREATE,
    TSM_PAJE_DESTROY,
    TSM_PAJE_TRACE_FILE,
    TSM_PAJE_UNKNOWN,
    /* The rest happen in a container. */
    TSM_PAJE_SET_STATE,
    TSM_PAJE_PUSH_STATE,
    TSM_PAJE_POP_STATE,
    TSM_PAJE_RESET_STATE,
    TSM_PAJE_NEW_EVENT,
    TSM_PAJE_SET_VARIABLE,
    TSM_PAJE_ADD_VARIABLE,
    TSM_PAJE_SUB_VARIABLE,
    TSM_PAJE_START_LINK,
    TSM_PAJE_END_LINK,
} tsm_paje_action;

/* What a standard field means. */
typedef enum {
    TSM_PAJE_TIME,
    TSM_PAJE_NAME,
    TSM_PAJE_ALIAS,
    TSM_PAJE_TYPE,
    TSM_PAJE_CONTAINER,
    TSM_PAJE_VALUE,
    TSM_PAJE_KEY,
    TSM_PAJE_FROM,
    TSM_PAJE_TO,
    TSM_PAJE_FROM_TYPE,
    TSM_PAJE_TO_TYPE,
    TSM_PAJE_UNUSED,
    TSM_PAJE_MEANING_COUNT
} tsm_paje_meaning;

enum { TSM_PAJE_NO_FIELD = UINT16_MAX };

/* A field of the producer's own. */
typedef struct {
    tsm_str name;
    size_t position;
    bool numeric;
} tsm_paje_extra;

/* Positions count the record's id as field 0. */
typedef struct {
    int64_t id;
    uint64_t offset; /* Of its declaration in the file. */
    tsm_paje_action action;
    tsm_paje_nature nature;
    uint16_t position[TSM_PAJE_MEANING_COUNT];
    uint16_t least, most; /* A record's number of fields. */
    uint16_t subject_first,
        subject_last; /* The run of fields that holds the container, the type and a state's value. */
    const tsm_paje_extra *extras;
    size_t extra_count;
} tsm_paje_layout;

/* A record as it was written. */
typedef struct {
    const tsm_paje_layout *layout;
    const char *text; /* Ends with '\n'. */
} tsm_paje_line;

/* Zeroed is empty. Layouts never move or change once they are listed. */
typedef struct {
    TSM_VEC(const tsm_paje_layout *) layouts;
    tsm_arena arena;
    bool is_open; /* Inside a block, which the rest describes. */
    size_t kind;
    tsm_paje_layout draft;
    TSM_VEC(tsm_paje_extra) extras;
} tsm_paje_header;

/* Takes a line, given from just after its '%'. The caller adds the line's number to an error. */
TSM_MUST_USE tsm_status tsm_paje_header_take(tsm_paje_header *header, const char *line, uint64_t offset,
                                             tsm_error *err);
void tsm_paje_header_free(tsm_paje_header *header);

static inline tsm_str tsm_paje_get(const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                                   tsm_paje_meaning meaning)
{
    return tsm_paje_field(fields, layout->position[meaning]);
}

#endif
