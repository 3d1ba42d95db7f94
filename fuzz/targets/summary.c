/* Summaries. An input that starts as one does gets only its checksum. Any other is one or more records, each ended by
 * "NEXT" or by the input's end, and is compressed too. */
#include "support/target.h"

#include "summary/container.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

static void add_word(tsm_buf *out, uint64_t value)
{
    for (unsigned i = 0; i < 8; i++)
        tsm_buf_add_char(out, (char)(value >> 8 * i));
}

static void add_records(tsm_str bytes, tsm_buf *file)
{
    const tsm_str mark = TSM_STR("NEXT");
    tsm_buf content = {0};
    uint64_t count = 0;
    for (; bytes.size > 0; count++) {
        const char *end = memmem(bytes.data, bytes.size, mark.data, mark.size);
        tsm_str record = {bytes.data, end ? (size_t)(end - bytes.data) : bytes.size};
        add_word(&content, record.size);
        tsm_buf_add(&content, record);
        bytes = tsm_str_skip(bytes, record.size + (end ? mark.size : 0));
    }
    tsm_buf_add(file, TSM_STR("\x89TSUM\r\n\1"));
    size_t room = ZSTD_compressBound(content.size);
    char *frame = tsm_buf_room(file, room);
    size_t size = frame ? ZSTD_compress(frame, room, content.data, content.size, 1) : 0;
    if (ZSTD_isError(size) || content.failed)
        abort();
    file->size += size;
    add_word(file, count);
    tsm_buf_free(&content);
}

static void make_summary(tsm_str bytes, tsm_buf *file)
{
    if (tsm_summary_sniff(bytes))
        tsm_buf_add(file, bytes);
    else
        add_records(bytes, file);
    add_word(file, XXH64(tsm_buf_str(file).data, tsm_buf_str(file).size, 0));
}

const tsm_fuzz_target tsm_target = {
    .commands =
        (const char *const[]){
            "stats --format csv {}",
            "stats --self {}",
            "stats --by site,rank,file --rename [aeiou]= --percentiles 0,99.9,100 --format json {}",
            "gpu {}",
            "gpu --by step,stream --format csv {}",
            "markers --scope process --rename .+=all {}",
            "ranks {}",
            "ranks --by step --format csv {}",
            "ranks --by collective --format csv {}",
            "diff --per step {} {data}/trace.json",
            "diff --metric gpu --kind marker {} --vs {}",
            "summarize {} {data}/trace.json -o {out}/all.tsum",
            NULL,
        },
    .wrap = make_summary,
};
