/* traces.h: small Paje files for the tests. */
#ifndef TSM_TESTS_PAJE_TRACES_H
#define TSM_TESTS_PAJE_TRACES_H

#include "support/support.h"

/* Each record's id is its index. An id and its fields are parted by blanks. */
static const char *const layouts[] = {
    "PajeDefineContainerType Alias Type Name",
    "PajeDefineStateType Alias Type Name",
    "PajeDefineEventType Alias Type Name",
    "PajeDefineVariableType Alias Type Name",
    "PajeDefineLinkType Alias Type StartContainerType EndContainerType Name",
    "PajeDefineEntityValue Alias Type Name",
    "PajeCreateContainer Time Alias Type Container Name",
    "PajeDestroyContainer Time Name Type",
    "PajeNewEvent Time Container Type Value",
    "PajeResetState Time Container Type",
    "PajeSetState Time Container Type Value",
    "PajePushState Time Container Type Value",
    "PajePopState Time Container Type",
    "PajeSetVariable Time Container Type Value",
    "PajeAddVariable Time Container Type Value",
    "PajeSubVariable Time Container Type Value",
    "PajeStartLink Time Container Type Value StartContainer Key",
    "PajeEndLink Time Container Type Value EndContainer Key",
    "PajeSetState Time Container Type Value JobId Params",
};

enum { HEADER_LINES = 114 };

#define PLAIN_TYPES "0 N 0 Node\n1 S N Activity\n2 E N Mark\n3 V N Bytes\n4 L 0 N N Message\n"
#define ONE_NODE PLAIN_TYPES "6 0 a N 0 a\n"

#define STARPU_TYPES \
    "0 P 0 Program\n0 Mn P \"Memory Node\"\n0 T Mn Thread\n0 W T Worker\n2 pe P \"program event type\"\n" \
    "1 S T \"Thread State\"\n1 WS W \"Worker State\"\n1 Ctx1 W InCtx1\n3 gf W GFlop/s\n4 L P W W Steal\n" \
    "5 I WS Idle\n5 Sl WS Sleeping\n5 Fi WS FetchingInput\n5 B WS Overhead\n5 Sl S Sleeping\n5 E S Executing\n" \
    "5 Fi S FetchingInput\n5 B S Overhead\n"

static inline void add_layout(tsm_buf *text, int id, tsm_str words)
{
    tsm_str word;
    tsm_str_split(&words, ' ', &word);
    tsm_buf_printf(text, "%%EventDef %.*s %d\n", TSM_STR_ARG(word), id);
    while (tsm_str_split(&words, ' ', &word))
        tsm_buf_printf(text, "%% %.*s %s\n", TSM_STR_ARG(word), tsm_str_is(word, "Time") ? "date" : "string");
    tsm_buf_add_text(text, "%EndEventDef\n");
}

/* Writes the header and `body`, and gives the path. */
static inline const char *paje(const char *body)
{
    tsm_buf text = {0};
    for (size_t id = 0; id < TSM_COUNT(layouts); id++)
        add_layout(&text, (int)id, tsm_str_of(layouts[id]));
    tsm_buf_add_text(&text, body);
    return tsm_test_write("trace.paje", tsm_test_keep(&text));
}

#endif
