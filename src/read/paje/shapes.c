#include "read/paje/shapes.h"

static bool is_same_text(tsm_str a, tsm_str b)
{
    return a.data == b.data && a.size == b.size;
}

void tsm_paje_learn_shape(tsm_paje_shapes *shapes, const tsm_paje_layout *layout, const tsm_paje_fields *fields,
                          uint32_t subject)
{
    bool varies = layout->nature == TSM_PAJE_EVENTS || layout->nature == TSM_PAJE_VARIABLES;
    tsm_paje_outline outline;
    if (layout->nature == TSM_PAJE_LINKS || fields->count != layout->most ||
        !tsm_paje_outline_line(fields->line, varies, &outline) ||
        !is_same_text(outline.time, tsm_paje_get(layout, fields, TSM_PAJE_TIME)) ||
        (varies && !is_same_text(outline.last_word, tsm_paje_get(layout, fields, TSM_PAJE_VALUE))))
        return;
    shapes->ends_in_value[tsm_paje_opening_of(fields->line)] = varies;
    shapes->known[outline.slot] = (tsm_paje_shape){outline.key, subject, layout->nature};
}
