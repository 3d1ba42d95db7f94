/* The packets inside a compressed one. Such a file is always taken for Perfetto's, whatever they are. */
#include "support/target.h"
#include "write/trace/protobuf.h"

#include <zlib.h>
#include <zstd.h>

enum { PACKET = 1, ZLIB_PACKETS = 50, ZSTD_PACKETS = 133 };

static void wrap(tsm_str bytes, tsm_buf *file)
{
    bool with_zstd = bytes.size > 0 && bytes.data[bytes.size - 1] % 2 != 0;
    size_t packet = tsm_pb_begin(file, PACKET), field = tsm_pb_begin(file, with_zstd ? ZSTD_PACKETS : ZLIB_PACKETS);
    uLongf size = TSM_MAX(compressBound(bytes.size), ZSTD_compressBound(bytes.size));
    char *room = tsm_buf_room(file, size);
    if (!room)
        return;
    if (with_zstd)
        size = ZSTD_compress(room, size, bytes.data, bytes.size, 1);
    else
        compress2((Bytef *)room, &size, (const Bytef *)bytes.data, bytes.size, Z_BEST_SPEED);
    file->size += size;
    tsm_pb_end(file, field);
    tsm_pb_end(file, packet);
}

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"spans --links {}", "csvexport -g {}", "csvexport -m {}", "gpu --by stream {}",
                                      "stats --self --by site,track {}", "tree --within a {}", NULL},
    .reader = "perfetto",
    .wrap = wrap,
};
