/* What lies beneath a Tracy capture's compression. Most of that is zeros, and in the tests' captures the filler 'Z', so
 * in an input each of these two is followed by a byte that says how many more there are. */
#include "read/tracy/capture.h"
#include "read/tracy/signature.h"
#include "support/target.h"

#include <lz4.h>

enum { SIGNATURE_SIZE = 8, FACTS_SIZE = 65, LARGEST_PAYLOAD = 16 << 10 };

static void expand_runs(tsm_str bytes, tsm_buf *payload)
{
    for (size_t at = 0; at < bytes.size && payload->size < LARGEST_PAYLOAD;) {
        char byte = bytes.data[at++];
        size_t more = (byte == 0 || byte == 'Z') && at < bytes.size ? (uint8_t)bytes.data[at++] : 0;
        for (size_t i = 0; i <= more; i++)
            tsm_buf_add_char(payload, byte);
    }
}

static size_t place_of_capture_name(const uint8_t *payload)
{
    uint32_t version = TSM_TRACY_VERSION(payload[5], payload[6], payload[7]);
    return SIGNATURE_SIZE + FACTS_SIZE + (version < TSM_TRACY_VERSION(0, 12, 3) ? 8 : 0) +
           (version >= TSM_TRACY_VERSION(0, 9, 2));
}

/* So that records straddle blocks, the capture's name grows until the first block ends at the byte that the two after
 * the signature give. Nothing else reads those. */
static void move_block_boundary(tsm_buf *payload)
{
    uint16_t boundary;
    uint64_t name_size;
    if (payload->size < 2 * FACTS_SIZE)
        return;
    size_t name = place_of_capture_name((const uint8_t *)payload->data), text = name + sizeof name_size;
    memcpy(&boundary, payload->data + SIGNATURE_SIZE, sizeof boundary);
    size_t added = TSM_TRACY_BLOCK_SIZE - boundary;
    if (boundary < text || boundary > payload->size || !tsm_buf_room(payload, added))
        return;
    memcpy(&name_size, payload->data + name, sizeof name_size);
    name_size += added;
    memcpy(payload->data + name, &name_size, sizeof name_size);
    memmove(payload->data + text + added, payload->data + text, payload->size - text);
    memset(payload->data + text, 0, added);
    payload->size += added;
}

static void wrap(tsm_str bytes, tsm_buf *file)
{
    static char packed[TSM_TRACY_LARGEST_PACKED];
    tsm_buf payload = {0};
    expand_runs(bytes, &payload);
    move_block_boundary(&payload);
    tsm_buf_add_text(file, "tlZ\4");
    for (size_t at = 0; at < payload.size; at += TSM_TRACY_BLOCK_SIZE) {
        int32_t size = LZ4_compress_default(payload.data + at, packed,
                                            (int)TSM_MIN(payload.size - at, TSM_TRACY_BLOCK_SIZE), sizeof packed);
        tsm_buf_add(file, (tsm_str){(const char *)&size, sizeof size});
        tsm_buf_add(file, (tsm_str){packed, (size_t)size});
    }
    tsm_buf_free(&payload);
}

const tsm_fuzz_target tsm_target = {
    .commands =
        (const char *const[]){"csvexport {}", "csvexport -e -t 50 {}", "csvexport -u -p {}",
                              "csvexport -u -e -s :: -f e {}", "csvexport -g {}", "csvexport -m {}",
                              "stats --frames 0:1 --by site,track --format csv {}", "tree --within Step {}", NULL},
    .reader = "tracy",
    .wrap = wrap,
    .tells_cuts = true,
};
