#include "read/mishandled.h"

#include "base/utf8.h"

enum { ESCAPE = 0x1B };

const char tsm_sign_of_encoding[] = "its bytes were encoded as text, as PowerShell's > and | do";

bool tsm_next_log_line(tsm_str head, size_t *at)
{
    while (*at < head.size) {
        uint8_t c = (uint8_t)head.data[(*at)++];
        if (c == '\n')
            return true;
        if (c < ' ' && c != '\t' && c != '\r' && c != ESCAPE)
            break;
    }
    return false;
}

tsm_status tsm_skip_log(tsm_input *input, size_t size, tsm_problems *problems, tsm_error *err)
{
    char line[256];
    for (size_t left = size, got = 1; left > 0 && got > 0; left -= got)
        TSM_TRY(tsm_input_read(input, line, TSM_MIN(left, sizeof line), &got, err));
    if (size > 0)
        tsm_problems_say(problems, TSM_REPAIRED, "%zu bytes of text before the trace were passed over", size);
    return TSM_OK;
}

/* Binary data with bytes above 127 is as good as never valid UTF-8. */
static bool is_reencoded(tsm_str head)
{
    /* The head may end within a character. */
    while (head.size > 0 && (uint8_t)head.data[head.size - 1] >= 0x80)
        head.size--;
    size_t ascii = 0;
    while (ascii < head.size && (uint8_t)head.data[ascii] < 0x80)
        ascii++;
    return ascii < head.size && tsm_utf8_is_valid(head);
}

static bool has_only_crlf(tsm_str head)
{
    bool has_lines = false;
    for (size_t i = 0; i < head.size; i++) {
        if (head.data[i] == '\n' && (i == 0 || head.data[i - 1] != '\r'))
            return false;
        has_lines |= head.data[i] == '\n';
    }
    return has_lines;
}

const char *tsm_signs_of_text_mode(tsm_str head)
{
    if (is_reencoded(head))
        return tsm_sign_of_encoding;
    return has_only_crlf(head) ? "its line feeds became CRLF, as in a text-mode transfer" : NULL;
}

tsm_status tsm_refuse_text_mode(const char *format_name, const char *signs, tsm_error *err)
{
    return tsm_fail(err, TSM_CORRUPT, "this looks like a %s, but %s; copy the original again as a binary file",
                    format_name, signs);
}
