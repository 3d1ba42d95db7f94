/* sort.h: a stable merge sort with its comparison inlined. Trace data is nearly sorted, and then this is linear. */
#ifndef TSM_BASE_SORT_H
#define TSM_BASE_SORT_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Defines `static bool name(type *items, size_t count)`, which gives false when out of memory.
 * `before(const type *a, const type *b)` is true if a must come before b. */
#define TSM_DEFINE_SORT(name, type, before) \
    typedef type name##_item; \
    static void name##_with(name##_item *items, size_t count, name##_item *spare) \
    { \
        for (size_t i = 1; count <= 16 && i < count; i++) { \
            name##_item moving = items[i]; \
            size_t at = i; \
            for (; at > 0 && before(&moving, &items[at - 1]); at--) \
                items[at] = items[at - 1]; \
            items[at] = moving; \
        } \
        if (count <= 16) \
            return; \
        size_t half = count / 2, settled = half; \
        name##_with(items, half, spare); \
        name##_with(items + half, count - half, spare); \
        while (settled > 0 && before(&items[half], &items[settled - 1])) \
            settled--; \
        size_t waiting = half - settled; \
        memcpy(spare, items + settled, waiting * sizeof *items); \
        for (size_t left = 0, right = half; left < waiting; settled++) \
            items[settled] = right < count && before(&items[right], &spare[left]) ? items[right++] : spare[left++]; \
    } \
    static bool name(name##_item *items, size_t count) \
    { \
        name##_item *spare = count > 16 ? malloc(count / 2 * sizeof *items) : NULL; \
        if (count > 16 && !spare) \
            return false; \
        name##_with(items, count, spare); \
        free(spare); \
        return true; \
    }

#endif
