#include "read/perfetto/stream.h"

#include "base/pipeline.h"
#include "read/mishandled.h"
#include "read/perfetto/framer.h"
#include "read/perfetto/inflater.h"
#include "read/perfetto/perfetto.h"

enum { MOST_SLOTS = 16 };

typedef struct {
    const tsm_pass *pass;
    tsm_pf_take_run take;
    void *context;
    tsm_pf_framer file;
    tsm_status status; /* Of reading the file. */
    tsm_error error;
    tsm_pf_inflater inflater;
    tsm_pf_chunk slots[MOST_SLOTS], inflated;
} stream;

static bool goes_on(const stream *s)
{
    return s->pass->emitter->status == TSM_OK;
}

static void take_damage(stream *s, uint64_t offset)
{
    s->take(s->context,
            &(tsm_pf_run){&(tsm_pf_packet){.flags = TSM_PF_DAMAGED}, &(tsm_pf_instance){0}, 1, offset, true});
}

static void end_chunk(stream *s, const tsm_pf_chunk *c)
{
    s->pass->trace->failed |= c->failed;
    tsm_emitter_send(s->pass->emitter);
}

static void take_inflated(stream *s, uint64_t offset)
{
    tsm_pf_framer inner = {.read = tsm_pf_inflater_read, .source = &s->inflater};
    tsm_pf_chunk *c = &s->inflated;
    while (goes_on(s) && tsm_pf_fill_chunk(&inner, c)) {
        tsm_pf_decode_chunk(c);
        tsm_pf_packets *packets = &c->packets;
        for (size_t i = 0; packets->has_compressed && i < packets->forms.count; i++) {
            if (packets->forms.items[i].flags & TSM_PF_COMPRESSED) /* The format does not nest them. */
                packets->forms.items[i].flags = TSM_PF_DAMAGED;
        }
        s->take(s->context,
                &(tsm_pf_run){packets->forms.items, packets->instances.items, packets->instances.count, offset, true});
        end_chunk(s, c);
    }
    s->pass->trace->failed |= s->inflater.result != TSM_CODEC_MEMBER_END;
    if (inner.carried.size > 0)
        take_damage(s, offset);
    tsm_buf_free(&inner.carried);
}

static void take_compressed(stream *s, tsm_pf_packet packet, uint64_t offset)
{
    tsm_emitter *emitter = s->pass->emitter;
    packet.offset = offset;
    tsm_status status = tsm_pf_inflater_start(&s->inflater, &packet, &emitter->error);
    if (status == TSM_OK)
        take_inflated(s, offset);
    else if (status == TSM_CORRUPT)
        take_damage(s, offset);
    else
        emitter->status = status;
}

static void take_chunk(stream *s, const tsm_pf_chunk *c)
{
    tsm_pf_packet *forms = c->packets.forms.items;
    const tsm_pf_instance *instances = c->packets.instances.items;
    size_t count = c->packets.instances.count;
    for (size_t from = 0, to = c->packets.has_compressed ? 0 : count; from < count; from = ++to) {
        while (to < count && !(forms[instances[to].form].flags & TSM_PF_COMPRESSED))
            to++;
        s->take(s->context, &(tsm_pf_run){forms, instances + from, to - from, c->offset, false});
        if (to < count && goes_on(s))
            take_compressed(s, forms[instances[to].form], c->offset + instances[to].at);
    }
    end_chunk(s, c);
}

static size_t read_file(void *source, char *buffer, size_t capacity)
{
    stream *s = source;
    size_t got = 0;
    s->status = tsm_input_read(s->pass->input, buffer, capacity, &got, &s->error);
    return s->status == TSM_OK ? got : 0;
}

static bool fill_slot(void *context, size_t slot, uint64_t number)
{
    (void)number;
    stream *s = context;
    return tsm_pf_fill_chunk(&s->file, &s->slots[slot]);
}

static void decode_slot(void *context, size_t slot, uint64_t number)
{
    (void)number;
    tsm_pf_decode_chunk(&((stream *)context)->slots[slot]);
}

static tsm_status run(stream *s, tsm_error *err)
{
    size_t start;
    TSM_TRY(tsm_perfetto_find_start(tsm_input_head(s->pass->input), &start, err));
    TSM_TRY(tsm_skip_log(s->pass->input, start, &s->pass->trace->problems, err));
    s->file.offset = start;
    /* Beyond a few threads, the one that takes the packets is the limit. */
    unsigned threads = TSM_MIN(s->pass->threads, MOST_SLOTS / 4);
    tsm_pipeline_plan plan = {s, fill_slot, decode_slot, .slot_count = threads > 1 ? 4 * threads : 2,
                              .threads = threads};
    tsm_pipeline *pipeline;
    TSM_TRY(tsm_pipeline_start(&plan, &pipeline, err));
    for (size_t slot; goes_on(s) && tsm_pipeline_next(pipeline, &slot);)
        take_chunk(s, &s->slots[slot]);
    tsm_pipeline_stop(pipeline);
    if (s->status != TSM_OK) {
        *err = s->error;
        return s->status;
    }
    TSM_TRY(tsm_emitter_flush(s->pass->emitter, err));
    if (s->file.carried.size > 0) {
        s->pass->trace->cut_off = true;
        tsm_problems_say(&s->pass->trace->problems, TSM_LOST, "the file is cut off in the packet at byte %llu",
                         (unsigned long long)s->file.offset);
    }
    return TSM_OK;
}

tsm_status tsm_pf_stream(const tsm_pass *pass, tsm_pf_take_run take, void *context, tsm_error *err)
{
    stream s = {pass, take, context, .file.read = read_file};
    s.file.source = &s;
    tsm_status status = run(&s, err);
    for (size_t i = 0; i < MOST_SLOTS; i++)
        tsm_pf_chunk_free(&s.slots[i]);
    tsm_pf_chunk_free(&s.inflated);
    tsm_buf_free(&s.file.carried);
    tsm_pf_inflater_free(&s.inflater);
    return status;
}
