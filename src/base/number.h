/* number.h: numbers to and from text, exactly and whatever the locale. */
#ifndef TSM_BASE_NUMBER_H
#define TSM_BASE_NUMBER_H

#include "base/str.h"

#include <stdint.h>

/* Every printer here may write this many bytes, some of them past the end that it returns. None writes a NUL. */
enum { TSM_NUMBER_ROOM = 48 };

enum { TSM_MOST_DECIMALS = 18 };
extern const uint64_t tsm_powers_of_ten[TSM_MOST_DECIMALS + 1];

/* Each parser takes the whole of `text` or gives false. */
bool tsm_parse_int(tsm_str text, int64_t *value);
/* A decimal, with or without a fraction and an exponent, times 10^scale, taken straight from the digits.
 * Digits past the unit round to the nearest, halves away from zero. False if it does not fit. */
bool tsm_parse_scaled(tsm_str text, int scale, int64_t *value);
/* Also takes "inf" and "nan". */
bool tsm_parse_real(tsm_str text, double *value);
/* "1.5s", "200ms", "3us", "40ns", "2min", "1h" or "0", as nanoseconds. */
bool tsm_parse_duration(tsm_str text, int64_t *ns);

char *tsm_print_uint(char *out, uint64_t value);
char *tsm_print_int(char *out, int64_t value);
/* A point and `fraction` in exactly `decimals` digits, which must hold it; nothing if that is 0. */
char *tsm_print_fraction(char *out, uint64_t fraction, int decimals);
/* The shortest of 15, 16 or 17 significant digits that reads back as `value`. */
char *tsm_print_real(char *out, double value);
/* As "%.*g"; `digits` is at most 17. */
char *tsm_print_significant(char *out, double value, int digits);
/* As "%.*f"; `decimals` is at most 18. A value too large for the room is printed as by tsm_print_real. */
char *tsm_print_fixed(char *out, double value, int decimals);
/* For people: three or four digits and a unit, such as "12.5 ms". */
char *tsm_print_duration(char *out, int64_t ns);

#endif
