/* map.h: a hash map from a pair of 64-bit numbers to a 64-bit number. Zeroed is empty. */
#ifndef TSM_BASE_MAP_H
#define TSM_BASE_MAP_H

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The value of a key that is not there. It cannot be stored. */
#define TSM_ABSENT UINT64_MAX

typedef struct {
    uint64_t a, b;
    uint64_t value; /* TSM_ABSENT in a free entry. */
} tsm_map_entry;

/* To visit every key, walk `entries` up to `capacity` and pass over the free ones. */
typedef struct {
    tsm_map_entry *entries;
    size_t count, capacity;
} tsm_map;

static inline size_t tsm_map_home(const tsm_map *map, uint64_t a, uint64_t b)
{
    uint64_t mixed = a * 0x9E3779B97F4A7C15u + b;
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93u;
    return (size_t)(mixed ^ mixed >> 32) & (map->capacity - 1);
}

/* The entry that holds the key, or the free one where it would go. The map must have entries. */
static inline tsm_map_entry *tsm_map_probe(const tsm_map *map, uint64_t a, uint64_t b)
{
    for (size_t at = tsm_map_home(map, a, b);; at = (at + 1) & (map->capacity - 1)) {
        tsm_map_entry *entry = &map->entries[at];
        if (entry->value == TSM_ABSENT || (entry->a == a && entry->b == b))
            return entry;
    }
}

static inline uint64_t tsm_map_get(const tsm_map *map, uint64_t a, uint64_t b)
{
    return map->count > 0 ? tsm_map_probe(map, a, b)->value : TSM_ABSENT;
}

/* Adds or replaces. False when out of memory. */
bool tsm_map_put(tsm_map *map, uint64_t a, uint64_t b, uint64_t value);
/* Removes the key and gives what it held, or TSM_ABSENT. */
uint64_t tsm_map_take(tsm_map *map, uint64_t a, uint64_t b);
void tsm_map_clear(tsm_map *map);
void tsm_map_free(tsm_map *map);

#endif
