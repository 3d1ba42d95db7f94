/* buf.h: growable text. Zeroed is empty. Running out of memory is sticky: append freely, check `failed` once. */
#ifndef TSM_BASE_BUF_H
#define TSM_BASE_BUF_H

#include "base/error.h"
#include "base/macros.h"
#include "base/str.h"

#include <stdint.h>

typedef struct {
    char *data;
    size_t size, capacity;
    bool failed;
    bool is_fixed;
} tsm_buf;

/* A buffer in an array of the caller's, for a message that must get out when memory has run out. It fails when full,
 * and is not freed. */
#define TSM_FIXED_BUF(array) ((tsm_buf){.data = (array), .capacity = sizeof(array), .is_fixed = true})

bool tsm_buf_grow(tsm_buf *buf, size_t extra);

/* Room for `extra` bytes at the end, or NULL. The caller writes there and advances `size` itself. */
static inline char *tsm_buf_room(tsm_buf *buf, size_t extra)
{
    if (TSM_UNLIKELY(extra >= buf->capacity - buf->size) && !tsm_buf_grow(buf, extra))
        return NULL;
    return buf->data + buf->size;
}

static inline void tsm_buf_add(tsm_buf *buf, tsm_str text)
{
    char *room = tsm_buf_room(buf, text.size);
    if (room && text.size > 0) {
        memcpy(room, text.data, text.size);
        buf->size += text.size;
    }
}

static inline void tsm_buf_add_char(tsm_buf *buf, char c)
{
    char *room = tsm_buf_room(buf, 1);
    if (room) {
        *room = c;
        buf->size++;
    }
}

static inline void tsm_buf_add_text(tsm_buf *buf, const char *text)
{
    tsm_buf_add(buf, tsm_str_of(text));
}

static inline tsm_str tsm_buf_str(const tsm_buf *buf)
{
    return buf->data ? (tsm_str){buf->data, buf->size} : TSM_STR("");
}

void tsm_buf_add_int(tsm_buf *buf, int64_t value);
/* No "%f" or "%g" here: they follow the locale. Use number.h. */
void tsm_buf_printf(tsm_buf *buf, const char *format, ...) TSM_PRINTF(2, 3);
/* Appends a space and `word`, quoted if need be so that the line can be pasted into a shell. */
void tsm_add_shell_word(tsm_buf *out, const char *word);
/* The text with a NUL after it; "" if memory ran out. Borrowed until the next change. */
const char *tsm_buf_text(tsm_buf *buf);
void tsm_buf_free(tsm_buf *buf);

#endif
