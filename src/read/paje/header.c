#include "read/paje/header.h"

#include "base/number.h"

#include <inttypes.h>

enum { MOST_LAYOUTS = 4096, LONGEST_QUOTE = 60 };

#define HAS(meaning) (1u << TSM_PAJE_##meaning)
#define DEFINITION (HAS(NAME) | HAS(TYPE))
#define PLACED (HAS(TIME) | HAS(TYPE) | HAS(CONTAINER))
#define VALUED (PLACED | HAS(VALUE))

static const struct {
    const char *name;
    tsm_paje_action action;
    tsm_paje_nature nature;
    unsigned required;
} kinds[] = {
    {"a record", TSM_PAJE_UNKNOWN, TSM_PAJE_CONTAINERS, 0},
    {"PajeDefineContainerType", TSM_PAJE_DEFINE_TYPE, TSM_PAJE_CONTAINERS, DEFINITION},
    {"PajeDefineStateType", TSM_PAJE_DEFINE_TYPE, TSM_PAJE_STATES, DEFINITION},
    {"PajeDefineEventType", TSM_PAJE_DEFINE_TYPE, TSM_PAJE_EVENTS, DEFINITION},
    {"PajeDefineVariableType", TSM_PAJE_DEFINE_TYPE, TSM_PAJE_VARIABLES, DEFINITION},
    {"PajeDefineLinkType", TSM_PAJE_DEFINE_TYPE, TSM_PAJE_LINKS, DEFINITION},
    {"PajeDefineEntityValue", TSM_PAJE_DEFINE_VALUE, TSM_PAJE_CONTAINERS, DEFINITION},
    {"PajeCreateContainer", TSM_PAJE_CREATE, TSM_PAJE_CONTAINERS, PLACED | HAS(NAME)},
    {"PajeDestroyContainer", TSM_PAJE_DESTROY, TSM_PAJE_CONTAINERS, HAS(TIME) | HAS(NAME)},
    {"PajeSetState", TSM_PAJE_SET_STATE, TSM_PAJE_STATES, VALUED},
    {"PajePushState", TSM_PAJE_PUSH_STATE, TSM_PAJE_STATES, VALUED},
    {"PajePopState", TSM_PAJE_POP_STATE, TSM_PAJE_STATES, PLACED},
    {"PajeResetState", TSM_PAJE_RESET_STATE, TSM_PAJE_STATES, PLACED},
    {"PajeNewEvent", TSM_PAJE_NEW_EVENT, TSM_PAJE_EVENTS, VALUED},
    {"PajeSetVariable", TSM_PAJE_SET_VARIABLE, TSM_PAJE_VARIABLES, VALUED},
    {"PajeAddVariable", TSM_PAJE_ADD_VARIABLE, TSM_PAJE_VARIABLES, VALUED},
    {"PajeSubVariable", TSM_PAJE_SUB_VARIABLE, TSM_PAJE_VARIABLES, VALUED},
    {"PajeStartLink", TSM_PAJE_START_LINK, TSM_PAJE_LINKS, VALUED | HAS(KEY) | HAS(FROM)},
    {"PajeEndLink", TSM_PAJE_END_LINK, TSM_PAJE_LINKS, VALUED | HAS(KEY) | HAS(TO)},
    {"PajeTraceFile", TSM_PAJE_TRACE_FILE, TSM_PAJE_CONTAINERS, 0},
};

/* Today's name first, then older ones. */
static const char *const field_names[TSM_PAJE_MEANING_COUNT][3] = {
    [TSM_PAJE_TIME] = {"Time"},
    [TSM_PAJE_NAME] = {"Name"},
    [TSM_PAJE_ALIAS] = {"Alias"},
    [TSM_PAJE_TYPE] = {"Type", "ContainerType", "EntityType"},
    [TSM_PAJE_CONTAINER] = {"Container"},
    [TSM_PAJE_VALUE] = {"Value"},
    [TSM_PAJE_KEY] = {"Key"},
    [TSM_PAJE_FROM] = {"StartContainer", "SourceContainer"},
    [TSM_PAJE_TO] = {"EndContainer", "DestContainer"},
    [TSM_PAJE_FROM_TYPE] = {"StartContainerType", "SourceContainerType"},
    [TSM_PAJE_TO_TYPE] = {"EndContainerType", "DestContainerType"},
    [TSM_PAJE_UNUSED] = {"Color"},
};

static size_t meaning_of(tsm_str name)
{
    for (size_t meaning = 0; meaning < TSM_PAJE_MEANING_COUNT; meaning++) {
        for (size_t i = 0; i < TSM_COUNT(field_names[0]) && field_names[meaning][i]; i++) {
            if (tsm_str_is(name, field_names[meaning][i]))
                return meaning;
        }
    }
    return TSM_PAJE_MEANING_COUNT;
}

static tsm_status open_block(tsm_paje_header *header, const tsm_paje_fields *words, uint64_t offset, tsm_error *err)
{
    if (header->is_open)
        return tsm_fail(err, TSM_CORRUPT, "%%EventDef comes before the %%EndEventDef of the one above");
    header->kind = TSM_COUNT(kinds) - 1;
    while (header->kind > 0 && !tsm_str_is(tsm_paje_field(words, 1), kinds[header->kind].name))
        header->kind--;
    header->draft = (tsm_paje_layout){
        .offset = offset, .action = kinds[header->kind].action, .nature = kinds[header->kind].nature, .most = 1};
    memset(header->draft.position, 0xFF, sizeof header->draft.position);
    header->extras.count = 0;
    header->is_open = true;
    if (!tsm_parse_int(tsm_paje_field(words, 2), &header->draft.id))
        return tsm_fail(err, TSM_CORRUPT, "%%EventDef needs a kind of record and a number");
    return TSM_OK;
}

static tsm_status add_field(tsm_paje_header *header, tsm_str name, tsm_str type, tsm_error *err)
{
    tsm_paje_layout *draft = &header->draft;
    if (!header->is_open)
        return tsm_fail(err, TSM_CORRUPT, "the field '%.*s' is outside any %%EventDef",
                        (int)TSM_MIN(name.size, LONGEST_QUOTE), name.data);
    if (draft->most == TSM_PAJE_MOST_FIELDS)
        return tsm_fail(err, TSM_LIMIT, "a record has more than %d fields", TSM_PAJE_MOST_FIELDS - 1);
    size_t meaning = meaning_of(name);
    if (meaning < TSM_PAJE_MEANING_COUNT) {
        if (draft->position[meaning] != TSM_PAJE_NO_FIELD)
            return tsm_fail(err, TSM_CORRUPT, "the field %s is declared twice", field_names[meaning][0]);
        draft->position[meaning] = draft->most++;
        return TSM_OK;
    }
    bool numeric = tsm_str_is(type, "int") || tsm_str_is(type, "double") || tsm_str_is(type, "float");
    tsm_paje_extra extra = {tsm_arena_copy(&header->arena, name), draft->most++, numeric};
    return extra.name.data && tsm_vec_push(&header->extras, extra) ? TSM_OK : tsm_fail_memory(err);
}

/* The lowest and the highest position of the fields in `meanings`. */
static void find_run(const tsm_paje_layout *layout, unsigned meanings, uint16_t *first, uint16_t *last)
{
    *first = TSM_PAJE_NO_FIELD;
    *last = 0;
    for (size_t meaning = 0; meaning < TSM_PAJE_MEANING_COUNT; meaning++) {
        if (meanings >> meaning & 1 && layout->position[meaning] != TSM_PAJE_NO_FIELD) {
            *first = TSM_MIN(*first, layout->position[meaning]);
            *last = TSM_MAX(*last, layout->position[meaning]);
        }
    }
}

static tsm_status complete_draft(tsm_paje_header *header, tsm_error *err)
{
    tsm_paje_layout *draft = &header->draft;
    unsigned required = kinds[header->kind].required;
    if (draft->action == TSM_PAJE_DESTROY && draft->position[TSM_PAJE_NAME] == TSM_PAJE_NO_FIELD)
        draft->position[TSM_PAJE_NAME] = draft->position[TSM_PAJE_CONTAINER];
    if (!(required & HAS(TIME)))
        draft->position[TSM_PAJE_TIME] = TSM_PAJE_NO_FIELD;
    for (size_t meaning = 0; meaning < TSM_PAJE_MEANING_COUNT; meaning++) {
        if (required >> meaning & 1 && draft->position[meaning] == TSM_PAJE_NO_FIELD)
            return tsm_fail(err, TSM_CORRUPT, "%s %" PRId64 " is declared without the field %s",
                            kinds[header->kind].name, draft->id, field_names[meaning][0]);
    }
    find_run(draft, required | (draft->action < TSM_PAJE_DESTROY ? HAS(ALIAS) : 0), &draft->subject_first,
             &draft->least);
    draft->least++;
    unsigned subject = HAS(CONTAINER) | HAS(TYPE) | (draft->nature == TSM_PAJE_STATES ? HAS(VALUE) : 0);
    find_run(draft, subject & required, &draft->subject_first, &draft->subject_last);
    draft->extra_count = header->extras.count;
    return TSM_OK;
}

static bool repeats(const tsm_paje_header *header, const tsm_paje_layout *known)
{
    const tsm_paje_layout *draft = &header->draft;
    bool same = known->action == draft->action && known->nature == draft->nature && known->most == draft->most &&
                known->extra_count == draft->extra_count &&
                memcmp(known->position, draft->position, sizeof known->position) == 0;
    for (size_t i = 0; same && i < known->extra_count; i++)
        same = tsm_str_equal(known->extras[i].name, header->extras.items[i].name);
    return same;
}

static tsm_status keep_draft(tsm_paje_header *header, tsm_error *err)
{
    tsm_paje_layout *layout = tsm_arena_alloc(&header->arena, sizeof *layout);
    tsm_paje_extra *extras = tsm_arena_alloc(&header->arena, (header->extras.count + 1) * sizeof *extras);
    if (!layout || !extras)
        return tsm_fail_memory(err);
    for (size_t i = 0; i < header->extras.count; i++)
        extras[i] = header->extras.items[i];
    *layout = header->draft;
    layout->extras = extras;
    return tsm_vec_push(&header->layouts, layout) ? TSM_OK : tsm_fail_memory(err);
}

static tsm_status close_block(tsm_paje_header *header, tsm_error *err)
{
    if (!header->is_open)
        return tsm_fail(err, TSM_CORRUPT, "%%EndEventDef has no %%EventDef");
    header->is_open = false;
    TSM_TRY(complete_draft(header, err));
    for (size_t i = 0; i < header->layouts.count; i++) {
        if (header->layouts.items[i]->id != header->draft.id)
            continue;
        if (repeats(header, header->layouts.items[i])) /* As when files are joined end to end. */
            return TSM_OK;
        return tsm_fail(err, TSM_CORRUPT, "record %" PRId64 " is declared twice, in different ways", header->draft.id);
    }
    if (header->layouts.count == MOST_LAYOUTS)
        return tsm_fail(err, TSM_LIMIT, "the header declares more than %d records", MOST_LAYOUTS);
    return keep_draft(header, err);
}

tsm_status tsm_paje_header_take(tsm_paje_header *header, const char *line, uint64_t offset, tsm_error *err)
{
    tsm_paje_fields words;
    tsm_paje_split(line, &words);
    tsm_str first = tsm_paje_field(&words, 0);
    if (words.count == 0)
        return TSM_OK;
    if (tsm_str_is(first, "EventDef"))
        return open_block(header, &words, offset, err);
    if (tsm_str_is(first, "EndEventDef"))
        return close_block(header, err);
    return add_field(header, first, tsm_paje_field(&words, 1), err);
}

void tsm_paje_header_free(tsm_paje_header *header)
{
    tsm_vec_free(&header->layouts);
    tsm_vec_free(&header->extras);
    tsm_arena_free(&header->arena);
}
