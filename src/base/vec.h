/* vec.h: a growable array of any type. Zeroed is empty. Growing moves the items.
 * The macros evaluate `vec` more than once. On failure they leave it unchanged. */
#ifndef TSM_BASE_VEC_H
#define TSM_BASE_VEC_H

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define TSM_VEC(type) \
    struct { \
        __typeof__(type) *items; \
        size_t count, capacity; \
    }

/* Makes room for `wanted` items in all. False when out of memory. */
#define tsm_vec_reserve(vec, wanted) \
    (TSM_LIKELY((wanted) <= (vec)->capacity) || \
     ((vec)->items = tsm_vec_regrow((vec)->items, &(vec)->capacity, (wanted), sizeof *(vec)->items), \
      (wanted) <= (vec)->capacity))

/* Appends an item. False when out of memory. */
#define tsm_vec_push(vec, ...) \
    (tsm_vec_reserve(vec, (vec)->count + 1) && ((vec)->items[(vec)->count] = (__VA_ARGS__), ++(vec)->count))

/* Grows to at least `wanted` items, the new ones zeroed; for arrays indexed by id. False when out of memory. */
#define tsm_vec_extend(vec, wanted) \
    (TSM_LIKELY((wanted) <= (vec)->count) || \
     (tsm_vec_reserve(vec, wanted) && tsm_vec_zero_to((vec)->items, &(vec)->count, (wanted), sizeof *(vec)->items)))

#define tsm_vec_last(vec) (&(vec)->items[(vec)->count - 1])
#define tsm_vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

/* The macros' slow paths. When it cannot grow, tsm_vec_regrow gives `items` back and leaves `*capacity` alone. */
void *tsm_vec_regrow(void *items, size_t *capacity, size_t wanted, size_t item_size);
bool tsm_vec_zero_to(void *items, size_t *count, size_t wanted, size_t item_size);

#endif
