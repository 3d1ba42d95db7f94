/* chunks.h: parses a file in chunks on several threads, and hands over its events in the order of the file.
 *
 * A worker guesses where the first event of its chunk begins and parses from there. The calling thread reads what
 * lies between one chunk's last event and the next one's guess, which proves the guess or has the chunk read again. */
#ifndef TSM_READ_CHROME_CHUNKS_H
#define TSM_READ_CHROME_CHUNKS_H

#include "read/chrome/document.h"
#include "read/reader.h"

/* Reads to the end of the file, or until the emitter fails or the document proves foreign. */
TSM_MUST_USE tsm_status tsm_chrome_read_chunks(const tsm_pass *pass, size_t chunk_size, tsm_chrome_document *document,
                                               tsm_error *err);

#endif
