/* floor bytes|tracy FILE: the least that any reader must do, on one thread. It gets every byte and drops it.
 * `bytes` reads the file, inflating it if it is gzip. `tracy` decompresses the blocks of a zstd capture. */
#include "io/input.h"

#include <err.h>
#include <stdio.h>
#include <zstd.h>

static char block[256 * 1024];

static size_t take(tsm_input *input, void *buffer, size_t size)
{
    size_t got;
    tsm_error error;
    if (tsm_input_read(input, buffer, size, &got, &error) != TSM_OK)
        errx(1, "%s", error.message);
    if (tsm_input_damage(input))
        errx(1, "%s", tsm_input_damage(input));
    return got;
}

static size_t drain_bytes(tsm_input *input)
{
    size_t total = 0;
    for (size_t got; (got = take(input, block, sizeof block)) > 0;)
        total += got;
    return total;
}

static size_t decompress_block(ZSTD_DCtx *stream, size_t size)
{
    static char plain[64 * 1024];
    ZSTD_inBuffer in = {block, size, 0};
    ZSTD_outBuffer out = {plain, sizeof plain, 0};
    if (ZSTD_isError(ZSTD_decompressStream(stream, &out, &in)) || in.pos < in.size)
        errx(1, "a block is damaged");
    return out.pos;
}

static size_t drain_tracy(tsm_input *input)
{
    static ZSTD_DCtx *streams[UINT8_MAX];
    uint8_t header[6];
    if (take(input, header, sizeof header) < sizeof header || memcmp(header, "tr\xfdP\1", 5) != 0 || header[5] == 0)
        errx(1, "not a Tracy capture with zstd streams");
    size_t total = 0;
    uint32_t size;
    for (size_t at = 0; take(input, &size, sizeof size) == sizeof size; at = (at + 1) % header[5]) {
        if (!streams[at] && !(streams[at] = ZSTD_createDCtx()))
            errx(1, "out of memory");
        if (size > sizeof block || take(input, block, size) < size)
            errx(1, "a block is cut off");
        total += decompress_block(streams[at], size);
    }
    return total;
}

int main(int argc, char **argv)
{
    if (argc != 3 || (strcmp(argv[1], "bytes") != 0 && strcmp(argv[1], "tracy") != 0))
        errx(2, "usage: floor bytes|tracy FILE");
    tsm_input *input;
    tsm_error error;
    if (tsm_input_open(argv[2], &input, &error) != TSM_OK)
        errx(1, "%s: %s", argv[2], error.message);
    printf("%zu bytes\n", strcmp(argv[1], "tracy") == 0 ? drain_tracy(input) : drain_bytes(input));
    tsm_input_close(input);
    return 0;
}
