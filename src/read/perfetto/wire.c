#include "read/perfetto/wire.h"

bool tsm_wire_list_next(tsm_wire_list *list, uint64_t *value)
{
    tsm_wire *packed = &list->packed, *fields = &list->fields;
    for (;;) {
        if (packed->at && (packed->at = tsm_wire_value(packed->at, packed->end, list->key & 7, value)))
            return true;
        if (!fields->at || !tsm_wire_next(fields))
            return false;
        if (fields->key == list->key) {
            *value = fields->value;
            return true;
        }
        if (fields->key == TSM_SIZED(list->key >> 3))
            *packed = tsm_wire_of(tsm_wire_bytes(fields));
    }
}

bool tsm_wire_collect(tsm_str message, uint64_t key, tsm_wire_numbers *out)
{
    tsm_wire_list list = tsm_wire_list_of(message, key);
    out->count = 0;
    for (uint64_t value; tsm_wire_list_next(&list, &value);) {
        if (!tsm_vec_push(out, value))
            return false;
    }
    return true;
}

uint64_t tsm_wire_find_number(tsm_str message, uint64_t key)
{
    uint64_t found = 0;
    for (tsm_wire w = tsm_wire_of(message); tsm_wire_next(&w);) {
        if (w.key == key)
            found = w.value;
    }
    return found;
}

tsm_str tsm_wire_find_bytes(tsm_str message, uint64_t key)
{
    tsm_str found = TSM_STR("");
    for (tsm_wire w = tsm_wire_of(message); tsm_wire_next(&w);) {
        if (w.key == key)
            found = tsm_wire_bytes(&w);
    }
    return found;
}
