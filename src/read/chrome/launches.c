#include "read/chrome/launches.h"

#include "read/json/text.h"

uint64_t tsm_chrome_correlation(const tsm_chrome_args *args)
{
    tsm_json json = args->json;
    int64_t id;
    tsm_json_value value = tsm_json_find(&json, args->object, TSM_STR("correlation"));
    return tsm_json_integer(value.text, &id) && id >= 0 ? (uint64_t)id + 1 : 0;
}

void tsm_chrome_hold_call(tsm_chrome_launches *launches, tsm_arrow_target call)
{
    launches->details->emitter->trace->failed |= !tsm_vec_push(&launches->held.calls, call);
}

void tsm_chrome_hold_work(tsm_chrome_launches *launches, tsm_arrow_target op, const tsm_chrome_args *args)
{
    op.owned = args ? tsm_chrome_keep_args(args) : NULL;
    if ((args && !op.owned) || !tsm_vec_push(&launches->held.ops, op)) {
        launches->details->emitter->trace->failed = true;
        free(op.owned);
    }
}

void tsm_chrome_launches_emit(tsm_chrome_launches *launches)
{
    const tsm_arrows *held = &launches->held;
    for (size_t i = 0; i < held->calls.count; i++) {
        if (held->calls.items[i].span.launch != 0)
            tsm_emit_launch(launches->details->emitter, held->calls.items[i].span);
    }
    for (size_t i = 0; i < held->ops.count; i++)
        tsm_chrome_emit(launches->details, held->ops.items[i].span, held->ops.items[i].owned, NULL);
}

void tsm_chrome_launches_free(tsm_chrome_launches *launches)
{
    for (size_t i = 0; i < launches->held.ops.count; i++)
        free(launches->held.ops.items[i].owned);
    tsm_vec_free(&launches->held.calls);
    tsm_vec_free(&launches->held.ops);
    tsm_vec_free(&launches->held.arrows);
}
