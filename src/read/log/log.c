#include "read/log/log.h"

#include "read/acl/acl.h"
#include "read/chrome/chrome.h"
#include "read/log/preamble.h"

/* Each window begins with the last head's worth of the one before, so a sniffer sees as much as it would of a file. */
enum { STEP = 1 << 20, OVERLAP = TSM_INPUT_HEAD_SIZE };

/* Their readers pass over the text before the trace. */
static const tsm_reader formats[] = {
    {.sniff = tsm_chrome_sniff_log, .read = tsm_chrome_read},
    {.sniff = tsm_acl_sniff, .read = tsm_acl_read},
};

bool tsm_log_sniff(tsm_str head)
{
    return head.size == TSM_INPUT_HEAD_SIZE && !memchr(head.data, 0, head.size);
}

static tsm_status find_format(const tsm_pass *pass, char *window, const tsm_reader **format, tsm_error *err)
{
    for (size_t searched = 0, held = 0, got; searched < TSM_LONGEST_PREAMBLE; searched += got, held = OVERLAP) {
        TSM_TRY(tsm_input_read(pass->input, window + held, STEP, &got, err));
        for (*format = formats; *format < formats + TSM_COUNT(formats); ++*format) {
            if ((*format)->sniff((tsm_str){window, held + got}))
                return TSM_OK;
        }
        if (got < STEP)
            return tsm_fail(err, TSM_UNSUPPORTED,
                            "not a trace in any format that tracesum reads; after 64 KiB of other text, only Chrome "
                            "JSON and Arm Compute Library's text are looked for");
        memcpy(window, window + held + got - OVERLAP, OVERLAP);
        TSM_TRY(tsm_emitter_flush(pass->emitter, err));
    }
    return tsm_fail(err, TSM_UNSUPPORTED,
                    "not a trace in any format that tracesum reads, as far as its first %d MiB show",
                    TSM_LONGEST_PREAMBLE >> 20);
}

tsm_status tsm_log_read(const tsm_pass *pass, tsm_error *err)
{
    const tsm_reader *format = NULL;
    char *window = malloc(OVERLAP + STEP);
    tsm_status status = window ? find_format(pass, window, &format, err) : tsm_fail_memory(err);
    free(window);
    TSM_TRY(status);
    TSM_TRY(tsm_input_rewind(pass->input, err));
    return format->read(pass, err);
}
