#include "base/buf.h"

#include "base/number.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdio.h>

bool tsm_buf_grow(tsm_buf *buf, size_t extra)
{
    if (!buf->is_fixed && extra < SIZE_MAX / 2 - buf->size) {
        size_t wanted = TSM_MAX(buf->size + extra + 1, 64);
        buf->data = tsm_vec_regrow(buf->data, &buf->capacity, wanted, 1);
        if (wanted <= buf->capacity)
            return true;
    }
    buf->failed = true;
    return false;
}

void tsm_buf_add_int(tsm_buf *buf, int64_t value)
{
    char *room = tsm_buf_room(buf, TSM_NUMBER_ROOM);
    if (room)
        buf->size += (size_t)(tsm_print_int(room, value) - room);
}

void tsm_buf_printf(tsm_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int size = vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *room = size < 0 ? NULL : tsm_buf_room(buf, (size_t)size);
    if (!room) {
        buf->failed = true;
        return;
    }
    va_start(args, format);
    vsnprintf(room, (size_t)size + 1, format, args);
    va_end(args);
    buf->size += (size_t)size;
}

const char *tsm_buf_text(tsm_buf *buf)
{
    char *end = tsm_buf_room(buf, 0);
    if (!end || buf->failed)
        return "";
    *end = '\0';
    return buf->data;
}

void tsm_add_shell_word(tsm_buf *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,";
    bool quoted = word[strspn(word, plain)] != '\0';
    tsm_buf_add_text(out, quoted ? " '" : " ");
    for (; *word; word++)
        tsm_buf_add(out, *word == '\'' ? TSM_STR("'\\''") : (tsm_str){word, 1});
    tsm_buf_add_text(out, quoted ? "'" : "");
}

void tsm_buf_free(tsm_buf *buf)
{
    free(buf->data);
    *buf = (tsm_buf){0};
}
