#include "model/events.h"

static tsm_status take_both(void *context, const tsm_batch *batch, tsm_error *err)
{
    tsm_sink_pair *pair = context;
    TSM_TRY(pair->first.take(pair->first.context, batch, err));
    return pair->second.take(pair->second.context, batch, err);
}

static void restart_both(void *context)
{
    tsm_sink_pair *pair = context;
    pair->first.restart(pair->first.context);
    pair->second.restart(pair->second.context);
}

tsm_sink tsm_sink_both(tsm_sink_pair *pair)
{
    return (tsm_sink){pair->first.needs | pair->second.needs, pair->first.kinds | pair->second.kinds, take_both,
                      restart_both, pair};
}

tsm_str tsm_args_as_text(const tsm_arg *args, size_t count, tsm_buf *text)
{
    text->size = 0;
    for (size_t i = 0; i < count; i++) {
        tsm_buf_add_text(text, i > 0 ? " " : "");
        tsm_buf_add(text, args[i].key);
        tsm_buf_add_char(text, '=');
        if (args[i].type == TSM_ARG_INT)
            tsm_buf_add_int(text, args[i].integer);
        else
            tsm_buf_add(text, args[i].text);
    }
    return tsm_buf_str(text);
}
