#include "read/tracy/signature.h"

#include "base/utf8.h"
#include "read/mishandled.h"

enum { MAGIC_SIZE = 4 };

static const char magic_lz4[] = "tlZ\4", magic_zstd[] = "tZst", magic_streams[] = "tr\xFDP";

bool tsm_tracy_sniff(tsm_str head)
{
    return tsm_str_starts(head, magic_lz4) || tsm_str_starts(head, magic_zstd) || tsm_str_starts(head, magic_streams);
}

/* False if a block has an impossible size or, where `bytes` reach the end of the file, runs past that. */
static bool blocks_are_in_step(tsm_str bytes, bool reach_end)
{
    for (uint32_t size; bytes.size >= sizeof size; bytes = tsm_str_skip(bytes, sizeof size + size)) {
        memcpy(&size, bytes.data, sizeof size);
        if (size == 0 || size > TSM_TRACY_LARGEST_PACKED)
            return false;
        if (size > bytes.size - sizeof size)
            return !reach_end;
    }
    return bytes.size == 0 || !reach_end;
}

static size_t signature_size(tsm_str capture)
{
    return MAGIC_SIZE + (tsm_str_starts(capture, magic_streams) ? 2 : 0);
}

static size_t size_of_log(tsm_str head)
{
    for (size_t at = 0; tsm_next_log_line(head, &at);) {
        tsm_str rest = tsm_str_skip(head, at);
        if (tsm_tracy_sniff(rest) && rest.size >= signature_size(rest) + sizeof(uint32_t) &&
            blocks_are_in_step(tsm_str_skip(rest, signature_size(rest)), false))
            return at;
    }
    return 0;
}

/* What the magic number's third byte becomes depends on the code page. */
static bool has_reencoded_magic(tsm_str head)
{
    head = tsm_skip_byte_order_mark(head);
    if (tsm_tracy_sniff(head))
        return true;
    if (head.size < MAGIC_SIZE || !tsm_str_starts(head, "tr"))
        return false;
    head = tsm_str_skip(head, 2);
    uint32_t third = tsm_take_char(&head);
    return (third >= 0x80 || third == '?') && head.size >= 2 && head.data[0] == 'P' &&
           (uint8_t)head.data[1] <= TSM_TRACY_ZSTD;
}

bool tsm_tracy_sniff_mishandled(tsm_str head)
{
    return has_reencoded_magic(head) || size_of_log(head) > 0;
}

tsm_status tsm_tracy_parse_signature(tsm_str head, tsm_tracy_signature *out, tsm_error *err)
{
    *out = (tsm_tracy_signature){.log_size = tsm_tracy_sniff(head) ? 0 : size_of_log(head), .stream_count = 1};
    tsm_str capture = tsm_str_skip(head, out->log_size);
    if (!tsm_tracy_sniff(capture))
        return tsm_refuse_text_mode("Tracy capture", tsm_sign_of_encoding, err);
    out->size = signature_size(capture);
    if (capture.size < out->size)
        return tsm_fail(err, TSM_TRUNCATED, "the capture is cut off at byte %zu", head.size);
    uint8_t codec = tsm_str_starts(capture, magic_zstd) ? TSM_TRACY_ZSTD : TSM_TRACY_LZ4;
    if (out->size > MAGIC_SIZE) {
        codec = (uint8_t)capture.data[MAGIC_SIZE];
        out->stream_count = (uint8_t)capture.data[MAGIC_SIZE + 1];
    }
    if (codec > TSM_TRACY_ZSTD)
        return tsm_fail(err, TSM_UNSUPPORTED, "the Tracy capture uses codec %u, which is neither LZ4 nor zstd", codec);
    if (out->stream_count == 0)
        return tsm_fail(err, TSM_CORRUPT, "the capture's header states no streams at byte %zu", out->log_size + 5);
    out->codec = codec;
    bool in_step = blocks_are_in_step(tsm_str_skip(capture, out->size), head.size < TSM_INPUT_HEAD_SIZE);
    const char *signs = in_step ? NULL : tsm_signs_of_text_mode(capture);
    return signs ? tsm_refuse_text_mode("Tracy capture", signs, err) : TSM_OK;
}
