#include "read/rocprofv3/tables.h"

#include "read/json/text.h"

enum { AGENT_TYPE_CPU = 1 };

uint64_t tsm_v3_number(tsm_json_value value)
{
    int64_t number;
    return tsm_json_integer(value.text, &number) && number >= 0 ? (uint64_t)number : TSM_ABSENT;
}

uint64_t tsm_v3_handle(tsm_json *json, tsm_json_value object)
{
    return tsm_v3_number(tsm_json_find(json, object, TSM_STR("handle")));
}

static uint64_t place_of(const tsm_v3_tables *tables, tsm_v3_table table)
{
    return tables->process << 8 | table;
}

void tsm_v3_add(tsm_v3_tables *tables, tsm_v3_table table, uint64_t key, tsm_json_value text)
{
    if (key == TSM_ABSENT || text.type == TSM_JSON_MISSING)
        return;
    uint32_t id = tsm_string_pool_intern(&tables->texts, tsm_json_text(text, &tables->scratch));
    tables->failed |= !tsm_map_put(&tables->entries, place_of(tables, table), key, id) || tables->texts.failed ||
                      tables->scratch.failed;
}

uint32_t tsm_v3_find(const tsm_v3_tables *tables, tsm_v3_table table, uint64_t key)
{
    uint64_t id = tsm_map_get(&tables->entries, place_of(tables, table), key);
    return id == TSM_ABSENT ? TSM_NO_STRING : (uint32_t)id;
}

void tsm_v3_add_kernel(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place)
{
    const tsm_str keys[] = {TSM_STR("kernel_id"), TSM_STR("formatted_kernel_name"), TSM_STR("kernel_name")};
    tsm_json_value values[TSM_COUNT(keys)];
    tsm_json_pick(json, item, keys, TSM_COUNT(keys), values);
    uint64_t id = values[0].type == TSM_JSON_MISSING ? place : tsm_v3_number(values[0]);
    tsm_v3_add(tables, TSM_V3_KERNELS, id, values[1].text.size > 0 ? values[1] : values[2]);
}

void tsm_v3_add_agent(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place)
{
    (void)place;
    const tsm_str keys[] = {TSM_STR("id"), TSM_STR("type"), TSM_STR("node_id")};
    tsm_json_value values[TSM_COUNT(keys)];
    tsm_json_pick(json, item, keys, TSM_COUNT(keys), values);
    tsm_v3_add(tables, tsm_v3_number(values[1]) == AGENT_TYPE_CPU ? TSM_V3_CPUS : TSM_V3_GPUS,
               tsm_v3_handle(json, values[0]), values[2]);
}

void tsm_v3_add_domain(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place)
{
    tsm_json_value operations = tsm_json_find(json, item, TSM_STR("operations")), key, name;
    if (operations.type != TSM_JSON_ARRAY)
        return;
    tsm_json_walk walk = tsm_json_enter(operations.text.data);
    for (uint64_t operation = 0; tsm_json_next(json, &walk, &key, &name); operation++)
        tsm_v3_add(tables, TSM_V3_OPERATIONS, tsm_v3_operation_key(place, operation), name);
}

void tsm_v3_add_message(tsm_v3_tables *tables, tsm_json *json, tsm_json_value item, uint64_t place)
{
    (void)place;
    const tsm_str keys[] = {TSM_STR("key"), TSM_STR("value")};
    tsm_json_value values[TSM_COUNT(keys)];
    tsm_json_pick(json, item, keys, TSM_COUNT(keys), values);
    tsm_v3_add(tables, TSM_V3_MESSAGES, tsm_v3_number(values[0]), values[1]);
}

void tsm_v3_tables_free(tsm_v3_tables *tables)
{
    tsm_map_free(&tables->entries);
    tsm_string_pool_free(&tables->texts);
    tsm_buf_free(&tables->scratch);
}
