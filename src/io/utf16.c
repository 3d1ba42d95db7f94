/* Text in UTF-16 with a byte-order mark, as a redirect in Windows PowerShell writes it, becomes UTF-8. */
#include "base/macros.h"
#include "io/codec.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

/* iconv gives only whole characters, while a reader may ask for any number of bytes. */
typedef struct {
    iconv_t converter;
    bool is_open;
    size_t given, held;
    char text[16 * 1024];
} converter;

/* The mark of UTF-32 begins like one of ours. */
static bool starts_member(tsm_str bytes)
{
    bool is_utf32 = bytes.size >= 4 && memcmp(bytes.data, "\xff\xfe\0\0", 4) == 0;
    return !is_utf32 && (tsm_str_starts(bytes, "\xff\xfe") || tsm_str_starts(bytes, "\xfe\xff"));
}

static void *create(void)
{
    return calloc(1, sizeof(converter));
}

static void close_converter(converter *self)
{
    if (self->is_open)
        iconv_close(self->converter);
    self->is_open = false;
}

static bool begin(void *state)
{
    converter *self = state;
    close_converter(self);
    self->given = self->held = 0;
    return true;
}

/* The order is named outright, since C libraries differ in what plain "UTF-16" does with the mark. */
static tsm_codec_result take_mark(converter *self, tsm_codec_flow *flow)
{
    self->converter = iconv_open("UTF-8", flow->in[0] == 0xff ? "UTF-16LE" : "UTF-16BE");
    self->is_open = (intptr_t)self->converter != -1;
    tsm_codec_advance(flow, 2, 0);
    return self->is_open ? TSM_CODEC_OK : errno == ENOMEM ? TSM_CODEC_NO_MEMORY : TSM_CODEC_UNSUPPORTED;
}

static tsm_codec_result convert(converter *self, tsm_codec_flow *flow)
{
    char *in = (char *)flow->in, *out = self->text;
    size_t left = flow->in_size, room = sizeof self->text;
    bool is_invalid = iconv(self->converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ;
    tsm_codec_advance(flow, flow->in_size - left, 0);
    self->given = 0;
    self->held = sizeof self->text - room;
    return is_invalid && self->held == 0 ? TSM_CODEC_DAMAGED : TSM_CODEC_OK;
}

static tsm_codec_result decode(void *state, tsm_codec_flow *flow)
{
    converter *self = state;
    if (!self->is_open)
        return take_mark(self, flow);
    tsm_codec_result result = self->given == self->held ? convert(self, flow) : TSM_CODEC_OK;
    size_t size = TSM_MIN(self->held - self->given, flow->out_size);
    memcpy(flow->out, self->text + self->given, size);
    self->given += size;
    tsm_codec_advance(flow, 0, size);
    return result;
}

static void destroy(void *state)
{
    close_converter(state);
    free(state);
}

const tsm_codec tsm_utf16_codec = {"UTF-16", starts_member, create, begin, decode, destroy, .is_text = true};
