#include "base/map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static bool grow(tsm_map *map)
{
    tsm_map grown = {.capacity = map->capacity ? map->capacity * 2 : 4};
    grown.entries = malloc(grown.capacity * sizeof *grown.entries);
    if (!grown.entries)
        return false;
    tsm_map_clear(&grown);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value != TSM_ABSENT)
            *tsm_map_probe(&grown, map->entries[i].a, map->entries[i].b) = map->entries[i];
    }
    grown.count = map->count;
    free(map->entries);
    *map = grown;
    return true;
}

bool tsm_map_put(tsm_map *map, uint64_t a, uint64_t b, uint64_t value)
{
    assert(value != TSM_ABSENT);
    if (map->count * 8 >= map->capacity * 5 && !grow(map))
        return false;
    tsm_map_entry *entry = tsm_map_probe(map, a, b);
    map->count += entry->value == TSM_ABSENT;
    *entry = (tsm_map_entry){a, b, value};
    return true;
}

uint64_t tsm_map_take(tsm_map *map, uint64_t a, uint64_t b)
{
    if (map->count == 0)
        return TSM_ABSENT;
    tsm_map_entry *entry = tsm_map_probe(map, a, b);
    uint64_t value = entry->value;
    if (value == TSM_ABSENT)
        return TSM_ABSENT;
    /* Later entries of the run move back into the hole, so that no lookup stops short at it. */
    size_t mask = map->capacity - 1, hole = (size_t)(entry - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].value != TSM_ABSENT; at = (at + 1) & mask) {
        size_t home = tsm_map_home(map, map->entries[at].a, map->entries[at].b);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].value = TSM_ABSENT;
    map->count--;
    return value;
}

void tsm_map_clear(tsm_map *map)
{
    if (map->entries)
        memset(map->entries, 0xFF, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void tsm_map_free(tsm_map *map)
{
    free(map->entries);
    *map = (tsm_map){0};
}
