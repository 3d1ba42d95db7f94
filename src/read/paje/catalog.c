#include "read/paje/catalog.h"

uint32_t tsm_paje_word_id(tsm_paje_catalog *catalog, tsm_str text)
{
    uint32_t word = tsm_string_pool_intern(&catalog->words, text);
    catalog->failed |= catalog->words.failed || !tsm_vec_extend(&catalog->meanings, (size_t)word + 1);
    return word < catalog->meanings.count ? word : 0;
}

uint32_t tsm_paje_find_type(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_nature nature)
{
    tsm_paje_word *meaning = &catalog->meanings.items[word];
    meaning->asked_as_type = true;
    uint32_t candidates[] = {meaning->type_by_alias, meaning->type_by_name};
    for (size_t i = 0; i < TSM_COUNT(candidates); i++) {
        if (candidates[i] && catalog->types.items[candidates[i] - 1].nature == nature)
            return candidates[i] - 1;
    }
    return TSM_PAJE_NONE;
}

static void add_type(tsm_paje_catalog *catalog, tsm_paje_type type)
{
    if (!tsm_vec_push(&catalog->types, type)) {
        catalog->failed = true;
        return;
    }
    tsm_paje_word *alias = &catalog->meanings.items[type.alias], *name = &catalog->meanings.items[type.name];
    alias->type_by_alias = (uint32_t)catalog->types.count;
    catalog->is_tangled |= alias->asked_as_type;
    if (!name->type_by_name) {
        name->type_by_name = alias->type_by_alias;
        bool is_hidden = name->type_by_alias && catalog->types.items[name->type_by_alias - 1].nature == type.nature;
        catalog->is_tangled |= name->asked_as_type && !is_hidden;
    }
}

static uint32_t add_value(tsm_paje_catalog *catalog, uint32_t type, uint32_t alias)
{
    uint64_t id = tsm_map_get(&catalog->value_ids, type, alias);
    if (id != TSM_ABSENT)
        return (uint32_t)id;
    if (tsm_vec_push(&catalog->values, (tsm_paje_value){.name = alias, .type = type}) &&
        tsm_map_put(&catalog->value_ids, type, alias, catalog->values.count - 1))
        return (uint32_t)catalog->values.count - 1;
    catalog->failed = true;
    return 0;
}

uint32_t tsm_paje_find_value(tsm_paje_catalog *catalog, uint32_t type, tsm_str text)
{
    return add_value(catalog, type, tsm_paje_word_id(catalog, text));
}

tsm_str tsm_paje_value_name(tsm_paje_catalog *catalog, uint32_t type, tsm_str text)
{
    uint64_t id = TSM_ABSENT;
    if (catalog->types.items[type].has_values)
        id = tsm_map_get(&catalog->value_ids, type, tsm_string_pool_find(&catalog->words, text));
    catalog->types.items[type].has_bare_values |= id == TSM_ABSENT;
    return id == TSM_ABSENT ? text : tsm_paje_text(catalog, catalog->values.items[id].name);
}

/* `words` holds the record's fields by their meaning. */
static tsm_paje_fault define_type(tsm_paje_catalog *catalog, const uint32_t *words, tsm_paje_nature nature)
{
    tsm_paje_type type = {.name = words[TSM_PAJE_NAME],
                          .alias = words[TSM_PAJE_ALIAS],
                          .parent = tsm_paje_find_type(catalog, words[TSM_PAJE_TYPE], TSM_PAJE_CONTAINERS),
                          .from_type = tsm_paje_find_type(catalog, words[TSM_PAJE_FROM_TYPE], TSM_PAJE_CONTAINERS),
                          .to_type = tsm_paje_find_type(catalog, words[TSM_PAJE_TO_TYPE], TSM_PAJE_CONTAINERS),
                          .nature = nature};
    if (type.parent == TSM_PAJE_NONE)
        return TSM_PAJE_NO_TYPE;
    uint32_t earlier = catalog->meanings.items[type.alias].type_by_alias;
    if (!earlier) {
        add_type(catalog, type);
        return TSM_PAJE_SOUND;
    }
    const tsm_paje_type *known = &catalog->types.items[earlier - 1];
    return known->name == type.name && known->nature == nature ? TSM_PAJE_SOUND : TSM_PAJE_REDEFINED;
}

static tsm_paje_fault define_value(tsm_paje_catalog *catalog, const uint32_t *words)
{
    const tsm_paje_word *meaning = &catalog->meanings.items[words[TSM_PAJE_TYPE]];
    uint32_t type = (meaning->type_by_alias ? meaning->type_by_alias : meaning->type_by_name) - 1;
    if (type == TSM_PAJE_NONE)
        return TSM_PAJE_NO_TYPE;
    size_t known = catalog->values.count;
    uint32_t id = add_value(catalog, type, words[TSM_PAJE_ALIAS]);
    tsm_paje_value *value = &catalog->values.items[id];
    if (value->is_defined)
        return value->name == words[TSM_PAJE_NAME] ? TSM_PAJE_SOUND : TSM_PAJE_REDEFINED;
    bool maybe_used = id < known || catalog->types.items[type].has_bare_values;
    catalog->is_tangled |= maybe_used && value->name != words[TSM_PAJE_NAME];
    value->name = words[TSM_PAJE_NAME];
    value->is_defined = catalog->types.items[type].has_values = true;
    return TSM_PAJE_SOUND;
}

void tsm_paje_join_extras(tsm_paje_line line, tsm_buf *out)
{
    if (!line.layout || line.layout->extra_count == 0)
        return;
    tsm_paje_fields fields;
    tsm_paje_split(line.text, &fields);
    for (size_t i = 0; i < line.layout->extra_count; i++) {
        tsm_buf_add(out, TSM_STR(", "));
        tsm_buf_add(out, tsm_paje_field(&fields, line.layout->extras[i].position));
    }
}

static void create(tsm_paje_catalog *catalog, const uint32_t *words, tsm_paje_line line, tsm_paje_moment when)
{
    tsm_buf extras = {0};
    tsm_paje_join_extras(line, &extras);
    catalog->failed |= extras.failed;
    tsm_paje_create(catalog, (tsm_paje_container){
                                 .name = words[TSM_PAJE_NAME],
                                 .alias = words[TSM_PAJE_ALIAS],
                                 .start = when,
                                 .type_word = words[TSM_PAJE_TYPE],
                                 .parent_word = words[TSM_PAJE_CONTAINER],
                                 .extras = tsm_paje_text(catalog, tsm_paje_word_id(catalog, tsm_buf_str(&extras)))});
    tsm_buf_free(&extras);
}

static bool has_long_name(const tsm_paje_layout *layout, const tsm_paje_fields *fields)
{
    return tsm_paje_get(layout, fields, TSM_PAJE_NAME).size > TSM_PAJE_LONGEST_NAME;
}

void tsm_paje_catalog_take(tsm_paje_catalog *catalog, tsm_paje_line line, tsm_paje_moment when)
{
    tsm_paje_fields fields;
    tsm_paje_split(line.text, &fields);
    if (has_long_name(line.layout, &fields)) {
        tsm_paje_count_fault(&catalog->faults, TSM_PAJE_LONG_NAME, when.line);
        return;
    }
    uint32_t words[TSM_PAJE_MEANING_COUNT] = {0};
    for (tsm_paje_meaning meaning = TSM_PAJE_NAME; meaning < TSM_PAJE_UNUSED; meaning++)
        words[meaning] = tsm_paje_word_id(catalog, tsm_paje_get(line.layout, &fields, meaning));
    if (words[TSM_PAJE_ALIAS] == 0)
        words[TSM_PAJE_ALIAS] = words[TSM_PAJE_NAME];
    tsm_paje_fault fault = TSM_PAJE_SOUND;
    switch (line.layout->action) {
    case TSM_PAJE_DEFINE_TYPE:
        fault = define_type(catalog, words, line.layout->nature);
        break;
    case TSM_PAJE_DEFINE_VALUE:
        fault = define_value(catalog, words);
        break;
    case TSM_PAJE_CREATE:
        create(catalog, words, line, when);
        break;
    case TSM_PAJE_DESTROY:
        tsm_paje_destroy(catalog, (tsm_paje_destruction){words[TSM_PAJE_NAME], when});
        break;
    default:
        fault = TSM_PAJE_OTHER_FILE;
    }
    if (fault != TSM_PAJE_SOUND)
        tsm_paje_count_fault(&catalog->faults, fault, when.line);
}

bool tsm_paje_catalog_init(tsm_paje_catalog *catalog)
{
    uint32_t root = tsm_paje_word_id(catalog, TSM_STR("0"));
    if (catalog->failed || !tsm_vec_extend(&catalog->values, 1))
        return false;
    add_type(catalog, (tsm_paje_type){.name = root, .alias = root});
    tsm_paje_create(catalog, (tsm_paje_container){.name = root, .alias = root, .extras = TSM_STR("")});
    return !catalog->failed;
}

void tsm_paje_catalog_free(tsm_paje_catalog *catalog)
{
    for (size_t i = 0; i < catalog->namesakes.count; i++)
        tsm_vec_free(&catalog->namesakes.items[i].list);
    tsm_vec_free(&catalog->namesakes);
    tsm_map_free(&catalog->latest_created);
    tsm_string_pool_free(&catalog->words);
    tsm_vec_free(&catalog->meanings);
    tsm_vec_free(&catalog->types);
    tsm_vec_free(&catalog->values);
    tsm_map_free(&catalog->value_ids);
    tsm_vec_free(&catalog->containers);
    tsm_vec_free(&catalog->destructions);
}
