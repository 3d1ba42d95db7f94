/* chrome.h: reads Chrome's Trace Event JSON, as PyTorch, Chrome, clang and many others write it. */
#ifndef TSM_READ_CHROME_CHROME_H
#define TSM_READ_CHROME_CHROME_H

#include "read/reader.h"

enum { TSM_CHROME_CHUNK_SIZE = 256 * 1024 };

/* True for any JSON that might be a trace: `traceEvents` can begin anywhere, so only reading can tell. */
bool tsm_chrome_sniff(tsm_str head);
bool tsm_chrome_follows_text(tsm_str head);
/* True if a trace seems to begin on a later line of `text`. */
bool tsm_chrome_sniff_log(tsm_str text);
TSM_MUST_USE tsm_status tsm_chrome_read(const tsm_pass *pass, tsm_error *err);
/* The same, with the size of the chunks that threads share, which changes nothing but the speed. */
TSM_MUST_USE tsm_status tsm_chrome_read_in_chunks(const tsm_pass *pass, size_t chunk_size, tsm_error *err);

#endif
