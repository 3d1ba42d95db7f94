#include "summary/coder.h"

enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS, WIDTH = 128 };

static tsm_u128 refuse(tsm_coder *c)
{
    c->malformed = true;
    c->in.size = 0;
    return 0;
}

static tsm_u128 read_number(tsm_coder *c)
{
    tsm_u128 value = 0;
    for (unsigned shift = 0; shift < WIDTH && c->in.size > 0; shift += DIGIT_BITS) {
        uint8_t byte = (uint8_t)c->in.data[0];
        tsm_u128 digit = byte % MORE;
        c->in = tsm_str_skip(c->in, 1);
        if (digit << shift >> shift != digit)
            break;
        value |= digit << shift;
        if (byte < MORE)
            return value;
    }
    return refuse(c);
}

tsm_u128 tsm_code_wide(tsm_coder *c, tsm_u128 value)
{
    if (!c->out)
        return read_number(c);
    tsm_u128 rest = value;
    for (; rest >= MORE; rest >>= DIGIT_BITS)
        tsm_buf_add_char(c->out, (char)(rest % MORE + MORE));
    tsm_buf_add_char(c->out, (char)rest);
    return value;
}

uint64_t tsm_code_up_to(tsm_coder *c, uint64_t value, uint64_t most)
{
    tsm_u128 coded = tsm_code_wide(c, value);
    return (uint64_t)(coded <= most ? coded : refuse(c));
}

uint64_t tsm_code_count(tsm_coder *c, uint64_t value)
{
    return tsm_code_up_to(c, value, INT64_MAX);
}

uint64_t tsm_code_length(tsm_coder *c, uint64_t length)
{
    length = tsm_code_count(c, length);
    /* An item takes at least a byte. */
    if (!c->out && length > c->in.size)
        return (uint64_t)refuse(c);
    c->too_long |= length > TSM_LONGEST_LIST;
    return c->too_long ? (uint64_t)refuse(c) : length;
}

int64_t tsm_code_amount(tsm_coder *c, int64_t value)
{
    return (int64_t)tsm_code_count(c, (uint64_t)value);
}

tsm_i128 tsm_code_signed(tsm_coder *c, tsm_i128 value, tsm_i128 least, tsm_i128 most)
{
    tsm_u128 doubled = (tsm_u128)value << 1, folded = tsm_code_wide(c, value < 0 ? ~doubled : doubled);
    value = folded & 1 ? -(tsm_i128)(folded >> 1) - 1 : (tsm_i128)(folded >> 1);
    return value >= least && value <= most ? value : (tsm_i128)refuse(c);
}

tsm_str tsm_code_text(tsm_coder *c, tsm_str text)
{
    uint64_t size = tsm_code_count(c, text.size);
    if (c->out) {
        tsm_buf_add(c->out, text);
        return text;
    }
    text = (tsm_str){c->in.data, (size_t)(size <= c->in.size ? size : refuse(c))};
    c->in = tsm_str_skip(c->in, text.size);
    return text;
}
