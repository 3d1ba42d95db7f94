#include "read/paje/paje.h"

#include "read/paje/adapter.h"
#include "read/paje/opening.h"

#include <stdio.h>

enum { MILLISECONDS = 6, SECONDS = 9 };

/* What is kept from one pass to the next. */
typedef struct {
    tsm_paje_decoder *decoder;
    tsm_paje_premises premises;
} memory;

bool tsm_paje_sniff(tsm_str head)
{
    tsm_paje_opening opening;
    return tsm_paje_find_opening(head, &opening);
}

bool tsm_paje_follows_text(tsm_str head)
{
    tsm_paje_opening opening;
    return tsm_paje_find_opening(head, &opening) && opening.follows_text;
}

static void free_memory(void *state)
{
    memory *known = state;
    tsm_paje_decoder_free(known->decoder);
    tsm_starpu_profiling_free(&known->premises.profiling);
    free(known);
}

/* A decoder's times are in the unit that it was made for, so a wrong guess at the producer needs a new one. */
static tsm_status fit_decoder(memory *known, const tsm_pass *pass, tsm_error *err)
{
    int usual = known->premises.is_starpu ? MILLISECONDS : SECONDS;
    int decimals = pass->time_scale >= 0 ? pass->time_scale : usual;
    if (known->decoder && known->decoder->decimals == decimals)
        return TSM_OK;
    unsigned readings = known->decoder ? known->decoder->readings : 0;
    tsm_paje_decoder_free(known->decoder);
    known->decoder = NULL;
    TSM_TRY(tsm_paje_decoder_new(decimals, &known->decoder, err));
    known->decoder->readings = readings;
    return TSM_OK;
}

static tsm_status begin_again(const tsm_pass *pass, tsm_error *err)
{
    tsm_emitter_restart(pass->emitter);
    for (size_t i = 0; i < pass->trace->tracks.count; i++) /* The next reading may not use them all. */
        pass->trace->tracks.items[i].type = TSM_TRACK_OTHER;
    return tsm_input_rewind(pass->input, err);
}

static void describe(const memory *known, tsm_trace *trace)
{
    const tsm_paje_times *times = &known->decoder->times;
    tsm_trace_cover(trace, times->first, times->last);
    tsm_paje_report(known->decoder, trace);
    trace->classes_unknown = !known->premises.is_starpu;
    snprintf(trace->description, sizeof trace->description, "Paje%s", known->premises.is_starpu ? " (StarPU)" : "");
}

tsm_status tsm_paje_read(const tsm_pass *pass, tsm_error *err)
{
    memory *known = pass->trace->reader_state;
    if (!known) {
        if (!(pass->trace->reader_state = known = calloc(1, sizeof *known)))
            return tsm_fail_memory(err);
        pass->trace->free_reader_state = free_memory;
        known->premises.is_starpu = tsm_starpu_seems_likely(tsm_input_head(pass->input));
    }
    for (bool stands = false; !stands;) {
        TSM_TRY(fit_decoder(known, pass, err));
        TSM_TRY(tsm_paje_adapt(known->decoder, pass, &known->premises, &stands, err));
        if (!stands)
            TSM_TRY(begin_again(pass, err));
    }
    known->decoder->readings = 0;
    describe(known, pass->trace);
    return TSM_OK;
}
