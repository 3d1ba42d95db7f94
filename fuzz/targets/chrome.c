/* Chrome JSON in all its dialects, and the joins between the chunks that threads share. */
#include "support/target.h"

#include "read/chrome/chrome.h"

enum { MOST_CHUNKS = 4, BYTES_BEFORE_EDGE = 24 };

/* A form feed becomes blanks up to just before the end of a chunk, so that what follows it lies across the edge. */
static void pad_to_edges(tsm_str bytes, tsm_buf *file)
{
    tsm_str part;
    for (size_t chunks = 0; tsm_str_split(&bytes, '\f', &part); chunks++) {
        size_t blanks = TSM_CHROME_CHUNK_SIZE - (file->size + BYTES_BEFORE_EDGE) % TSM_CHROME_CHUNK_SIZE;
        char *room = chunks > 0 && chunks < MOST_CHUNKS ? tsm_buf_room(file, blanks) : NULL;
        if (room) {
            memset(room, ' ', blanks);
            file->size += blanks;
        }
        tsm_buf_add(file, part);
    }
}

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"spans --links --format csv {}", "gpu --by stream --format csv {}",
                                      "markers --scope process --kind host,marker {}", "roctx {}", NULL},
    .reader = "chrome",
    .wrap = pad_to_edges,
};
