#include "base/suggest.h"

#include "base/buf.h"

enum { LONGEST_WORD = 48 };

/* Edits from one word to the other, where swapping two neighbours is one edit. */
static size_t edit_distance(tsm_str a, tsm_str b)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + ((a.data[i - 1] | 0x20) != (b.data[j - 1] | 0x20));
            best = TSM_MIN(best, TSM_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = TSM_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

const char *tsm_suggest(tsm_str word, const char *const *choices, size_t count)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count && word.size <= LONGEST_WORD; i++) {
        tsm_str choice = tsm_str_of(choices[i]);
        if (choice.size > LONGEST_WORD)
            continue;
        size_t distance = edit_distance(word, choice);
        const char *unit = strrchr(choices[i], '_'); /* Tables show "total_ns" as "total". */
        if (unit) {
            size_t without_unit = edit_distance(word, (tsm_str){choice.data, (size_t)(unit - choice.data)});
            distance = TSM_MIN(distance, without_unit);
        }
        if (word.size >= 3 && word.size < choice.size && memcmp(word.data, choice.data, word.size) == 0)
            distance = 1;
        if (distance < least && distance <= 1 + word.size / 4 && distance < word.size) {
            least = distance;
            nearest = choices[i];
        }
    }
    return nearest;
}

tsm_status tsm_choose(const char *what, tsm_str word, const char *const *choices, size_t count, size_t *index,
                      tsm_error *err)
{
    for (*index = 0; *index < count; ++*index) {
        if (tsm_str_is(word, choices[*index]))
            return TSM_OK;
    }
    const char *nearest = tsm_suggest(word, choices, count);
    if (nearest)
        return tsm_fail(err, TSM_USAGE, "unknown %s '%.*s'; did you mean '%s'?", what, TSM_STR_ARG(word), nearest);
    tsm_buf all = {0};
    for (size_t i = 0; i < count; i++)
        tsm_buf_printf(&all, "%s%s", i ? ", " : "", choices[i]);
    tsm_error_set(err, TSM_USAGE, "unknown %s '%.*s'; choose from %s", what, TSM_STR_ARG(word), tsm_buf_text(&all));
    tsm_buf_free(&all);
    return TSM_USAGE;
}
