/* sort.h: a stable merge sort and a search, with the comparison inlined. Trace data is nearly sorted, and then the
 * sort is linear. */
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

/* Defines `static size_t name(const type *items, size_t count, const type *key, size_t near)`: the position of the
 * first sorted item that is not before `key`. It widens from `near`, so searches in nearly sorted order are quick. */
#define TSM_DEFINE_SEARCH(name, type, before) \
    typedef type name##_item; \
    static inline size_t name(const name##_item *items, size_t count, const name##_item *key, size_t near) \
    { \
        size_t low = near, high = near; \
        for (size_t step = 1; low > 0 && !before(&items[low - 1], key); step *= 2) { \
            high = low - 1; \
            low = step < low ? low - step : 0; \
        } \
        for (size_t step = 1; high < count && before(&items[high], key); step *= 2) { \
            low = high + 1; \
            high = step < count - high ? high + step : count; \
        } \
        while (low < high) { \
            size_t middle = low + (high - low) / 2; \
            if (before(&items[middle], key)) \
                low = middle + 1; \
            else \
                high = middle; \
        } \
        return low; \
    }

#endif
