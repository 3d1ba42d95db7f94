/* Raw recordings, and the fit of their clocks. The fit needs more commands than mutations can write, so a short input
 * with no magic number is the story of a clock: each eight bytes of it become a stretch of commands. */
#include "support/target.h"

#include "read/recording/format.h"
#include "read/recording/recording.h"

enum { NAME = 1, PROCESS, THREAD, DEVICE, QUEUE };
enum { MOST_STRETCHES = 12 };

typedef struct {
    uint8_t commands;
    uint8_t gap_bits, noise_bits, tick_bits; /* Each is a power of two of nanoseconds. */
    int8_t drift;                            /* In steps of 15 ppm, or of 0.8% with WILD_RATE. */
    uint8_t jump_bits;                       /* Of the device's clock, before the first command. */
    uint8_t faults, seed;
} stretch;

enum { WILD_RATE = 1, JUMPS = 2, JUMPS_BACK = 4, NO_QUEUED = 8, LATE_QUEUED = 16, NEVER_SEEN = 32, TIMED = 64 };

typedef struct {
    uint64_t host, device;
} clocks;

#define ADD(file, type, ...) add(file, type, &(__VA_ARGS__), sizeof(__VA_ARGS__))

static void add(tsm_buf *file, uint32_t type, void *record, size_t size)
{
    *(tsm_rec_head *)record = (tsm_rec_head){(uint32_t)size, type};
    tsm_buf_add(file, (tsm_str){record, size});
}

static void add_definitions(tsm_buf *file)
{
    tsm_rec_header header = {.version = TSM_REC_VERSION, .size = sizeof header};
    memcpy(header.magic, TSM_REC_MAGIC, sizeof header.magic);
    tsm_buf_add(file, (tsm_str){(const char *)&header, sizeof header});
    ADD(file, TSM_REC_STRING, (tsm_rec_string){.id = NAME});
    ADD(file, TSM_REC_PROCESS, (tsm_rec_process){.id = PROCESS});
    ADD(file, TSM_REC_THREAD, (tsm_rec_thread){.id = THREAD, .process = PROCESS});
    ADD(file, TSM_REC_DEVICE, (tsm_rec_device){.id = DEVICE, .process = PROCESS});
    ADD(file, TSM_REC_QUEUE, (tsm_rec_queue){.id = QUEUE, .device = DEVICE});
}

static void add_stretch(tsm_buf *file, stretch s, clocks *now)
{
    uint64_t gap = (uint64_t)1 << s.gap_bits % 56, tick = (uint64_t)1 << s.tick_bits % 32, random = s.seed;
    uint64_t jump = s.faults & JUMPS ? (uint64_t)1 << s.jump_bits % 64 : 0;
    now->device += s.faults & JUMPS_BACK ? -jump : jump;
    for (unsigned i = 0; i <= s.commands % 32u; i++) {
        random = random * 6364136223846793005u + 1;
        uint64_t noise = random >> 1 >> (63 - s.noise_bits % 40), stamp = now->device / tick * tick;
        tsm_rec_times times = {.before = now->host - noise % 251,
                               .after = now->host + noise / 7,
                               .seen = s.faults & NEVER_SEEN ? 0 : now->host + tick + noise,
                               .queued = s.faults & NO_QUEUED ? 0 : stamp - (s.faults & LATE_QUEUED ? noise : 0),
                               .submit = stamp,
                               .start = stamp,
                               .end = stamp + tick,
                               .state = TSM_REC_COMPLETE};
        ADD(file, TSM_REC_COMMAND,
            (tsm_rec_command){.thread = THREAD, .queue = QUEUE, .call = NAME, .name = NAME, .times = times});
        now->host += gap;
        now->device += gap + (uint64_t)((int64_t)gap * s.drift / (s.faults & WILD_RATE ? 128 : 65536));
    }
    if (s.faults & TIMED)
        ADD(file, TSM_REC_TIMER,
            (tsm_rec_timer){.device = DEVICE, .before = now->host - 9, .after = now->host + 9, .stamp = now->device});
}

static void make_recording(tsm_str bytes, tsm_buf *file)
{
    if (bytes.size < TSM_REC_MAGIC_SIZE || bytes.size / sizeof(stretch) > MOST_STRETCHES ||
        tsm_recording_sniff(bytes)) {
        tsm_buf_add(file, bytes);
        return;
    }
    clocks now = {1000000, 7000000000000};
    add_definitions(file);
    for (size_t i = 0; i < bytes.size / sizeof(stretch); i++) {
        stretch s;
        memcpy(&s, bytes.data + i * sizeof s, sizeof s);
        add_stretch(file, s, &now);
    }
}

const tsm_fuzz_target tsm_target = {
    .commands = (const char *const[]){"clocks --format csv {}", "clocks --stamps --format csv {}",
                                      "clocks --method anchor --format csv {}", "spans --links --format csv {}",
                                      "convert {} -o {out}/trace.sqlite", NULL},
    .reader = "recording",
    .wrap = make_recording,
};
