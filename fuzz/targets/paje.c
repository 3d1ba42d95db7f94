/* Paje traces, with the commands and the stand-ins that are made for them. */
#include "support/target.h"

#include "read/paje/chunks.h"

enum { MOST_CHUNKS = 4, BYTES_BEFORE_THE_CUT = 12 };

/* Each record's id is its index. */
static const char *const layouts[] = {
    "DefineContainerType Alias Type Name",
    "DefineStateType Alias Type Name",
    "DefineEventType Alias Type Name",
    "DefineVariableType Alias Type Name",
    "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "DefineEntityValue Alias Type Name",
    "CreateContainer Time Alias Type Container Name",
    "DestroyContainer Time Name",
    "NewEvent Time Container Type Value",
    "ResetState Time Container Type",
    "SetState Time Container Type Value",
    "PushState Time Container Type Value Size",
    "PopState Time Container Type Size",
    "SetVariable Time Container Type Value",
    "AddVariable Time Container Type Value",
    "SubVariable Time Container Type Value Size",
    "StartLink Time Container Type Value StartContainer Key Size",
    "EndLink Time Container Type Value EndContainer Key",
};

static void add_header(tsm_buf *file)
{
    for (size_t id = 0; id < TSM_COUNT(layouts); id++) {
        tsm_str words = tsm_str_of(layouts[id]), word;
        tsm_str_split(&words, ' ', &word);
        tsm_buf_printf(file, "%%EventDef Paje%.*s %zu\n", TSM_STR_ARG(word), id);
        while (tsm_str_split(&words, ' ', &word))
            tsm_buf_printf(file, "%%%.*s double\n", TSM_STR_ARG(word));
        tsm_buf_add_text(file, "%EndEventDef\n");
    }
}

static void add_repeated(tsm_buf *file, char c, size_t count)
{
    char *room = tsm_buf_room(file, count);
    if (room) {
        memset(room, c, count);
        file->size += count;
    }
}

/* A small input must reach what otherwise only a large file does. So a first '!' stands for a header; a vertical tab
 * for enough empty lines that the shapes before it are known after it; and a form feed for enough blanks that the next
 * line lies across the end of a chunk. */
static void expand(tsm_str bytes, tsm_buf *file)
{
    for (size_t i = 0; i < bytes.size; i++) {
        if (i == 0 && bytes.data[i] == '!') {
            add_header(file);
        } else if (bytes.data[i] == '\v' && file->size < MOST_CHUNKS * TSM_PAJE_CHUNK_SIZE) {
            add_repeated(file, '\n', TSM_PAJE_LINES_AT_ONCE);
        } else if (bytes.data[i] == '\f' && file->size < (MOST_CHUNKS - 1) * TSM_PAJE_CHUNK_SIZE) {
            add_repeated(file, ' ', TSM_PAJE_CHUNK_SIZE - (file->size + BYTES_BEFORE_THE_CUT) % TSM_PAJE_CHUNK_SIZE);
            tsm_buf_add_char(file, '\n');
        } else {
            tsm_buf_add_char(file, bytes.data[i]);
        }
    }
}

const tsm_fuzz_target tsm_target = {
    .commands =
        (const char *const[]){"workers --format csv {}", "workers -j 3 --class =exec --by rank,type,state {}",
                              "workers --line --time-unit us --from 2us {}", "spans --links -j 3 {}", "pjdump {}",
                              "pjdump -u -h -l 9 -s 2 -e 50 {}", "pjdump -u -l 17 -a 30.5 {}", "pjdump -c {}", NULL},
    .reader = "paje",
    .wrap = expand,
};
