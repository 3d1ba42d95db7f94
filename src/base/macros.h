/* macros.h: the few compiler conveniences used everywhere. */
#ifndef TSM_BASE_MACROS_H
#define TSM_BASE_MACROS_H

#define TSM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TSM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TSM_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for sort callbacks. */
#define TSM_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define TSM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TSM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TSM_INLINE static inline __attribute__((always_inline))

typedef __int128 tsm_i128;
typedef unsigned __int128 tsm_u128;

#endif
