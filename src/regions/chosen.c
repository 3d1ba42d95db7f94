#include "regions/chosen.h"

#include "base/number.h"
#include "regions/profile.h"
#include "regions/small_file.h"

#include <inttypes.h>

static bool starts_with_digit(tsm_str head)
{
    head = tsm_bare_text(head);
    return head.size > 0 && head.data[0] >= '0' && head.data[0] <= '9';
}

static tsm_status parse_selection(tsm_str text, tsm_map *regions, tsm_error *err)
{
    tsm_str line;
    for (uint64_t number = 1; tsm_str_split(&text, '\n', &line); number++) {
        line = tsm_bare_text(line);
        tsm_str word = {line.data, 0};
        while (word.size < line.size && line.data[word.size] != ' ' && line.data[word.size] != '\t')
            word.size++;
        int64_t region;
        if (word.size > 0 && (!tsm_parse_int(word, &region) || region < 0))
            return tsm_fail(err, TSM_CORRUPT, "line %" PRIu64 ": expected a region's number", number);
        if (word.size > 0 && region >= TSM_MOST_REGIONS) /* Which bounds the map. */
            return tsm_fail(err, TSM_NOT_APPLICABLE, "line %" PRIu64 ": no profile has a region %" PRId64, number,
                            region);
        if (word.size > 0 && !tsm_map_put(regions, (uint64_t)region, 0, number))
            return tsm_fail_memory(err);
    }
    return TSM_OK;
}

tsm_status tsm_read_chosen_regions(const char *path, tsm_map *regions, tsm_error *err)
{
    tsm_buf text = {0};
    tsm_status status = tsm_read_small_file(path, starts_with_digit, "a list of regions, one a line", &text, err);
    if (status == TSM_OK)
        status = parse_selection(tsm_buf_str(&text), regions, err);
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", path);
    tsm_buf_free(&text);
    return status;
}
