#include "regions/small_file.h"

#include "io/input.h"
#include "regions/sniff.h"

enum { STEP = 64 * 1024, LARGEST_MIB = 1024 };

static tsm_status read_all(tsm_input *input, tsm_buf *text, tsm_error *err)
{
    TSM_TRY(tsm_check_line_ends(tsm_input_head(input), err));
    tsm_input_forgo_rewind(input);
    for (size_t got = STEP; got == STEP; text->size += got) {
        if (text->size >> 20 >= LARGEST_MIB)
            return tsm_fail(err, TSM_LIMIT, "it is larger than %d MiB", LARGEST_MIB);
        char *room = tsm_buf_room(text, STEP);
        if (!room)
            return tsm_fail_memory(err);
        TSM_TRY(tsm_input_read(input, room, STEP, &got, err));
    }
    return tsm_input_damage(input) ? tsm_fail(err, TSM_CORRUPT, "%s", tsm_input_damage(input)) : TSM_OK;
}

tsm_status tsm_read_small_file(const char *path, bool (*accepts)(tsm_str head), const char *what, tsm_buf *text,
                               tsm_error *err)
{
    tsm_input *input;
    TSM_TRY(tsm_input_open(path, &input, err));
    tsm_status status = accepts(tsm_input_head(input)) || tsm_input_damage(input)
                            ? read_all(input, text, err)
                            : tsm_fail(err, TSM_UNSUPPORTED, "line 1: not %s", what);
    tsm_input_close(input);
    return status;
}
