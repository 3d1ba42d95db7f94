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
